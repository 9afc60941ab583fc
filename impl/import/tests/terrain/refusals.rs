//! Files that give no terrain.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::gdal::fixture;
use super::*;

#[track_caller]
fn assert_refused(bytes: &[u8], survey: &Survey, words: &str) {
    let cause = read(bytes, survey).unwrap_err();
    assert!(cause.contains(words), "{cause}");
}

#[test]
fn a_field_without_heights_is_named() {
    let farm = farm_at(11.0, 50.0);
    assert_refused(&Dem { side: 90, ..DEM }.bytes(plane), &farm, "not cover the field Top");
    assert_refused(&fixture("utm-cloud"), &farm_at(12.0, 50.0), "not cover the field Top");
    let half = DEM.bytes(|at| if at.x < 50.0 { -1.0 } else { plane(at) });
    assert_refused(&half, &farm, "% of the field Top");
}

#[test]
fn a_file_without_usable_heights_is_refused() {
    let mut farm = farm_at(11.0, 50.0);
    assert_refused(b"ncols 4", &farm, "cannot be read as a GeoTIFF");
    assert_refused(&fixture("utm-strips")[..2000], &farm, "cannot be read as a GeoTIFF");
    let metadata = r#"<Item name="UNITTYPE" sample="0" role="unittype">Kelvin</Item>"#;
    assert_refused(&Dem { metadata, ..DEM }.bytes(plane), &farm, "kelvin");
    assert_refused(&Dem { pixel_m: 250.0, side: 9, ..DEM }.bytes(plane), &farm, "100 m");
    farm.home = Some(fieldproof_map::survey::Home { at: Point::splat(4e4), yaw: None });
    assert_refused(&DEM.bytes(plane), &farm, "km², and the limit is 1024");
}

#[test]
fn chunks_away_from_the_farm_are_not_decoded() {
    let (farm, mut bytes) = (farm_at(11.0, 50.0), Dem { side: 800, ..DEM }.bytes(plane));
    let whole = read(&bytes, &farm).unwrap();
    let mut decoder = tiff::decoder::Decoder::new(Cursor::new(&bytes)).unwrap();
    let offsets = decoder.get_tag_u32_vec(Tag::StripOffsets).unwrap();
    let mut lose_strip = |strip: usize| {
        let entry =
            bytes.windows(4).rposition(|word| word == offsets[strip].to_ne_bytes()).unwrap();
        bytes[entry..entry + 4].fill(0x7f);
        read(&bytes, &farm)
    };
    assert_eq!(lose_strip(20), Ok(whole));
    assert!(lose_strip(50).is_err());
}

#[test]
fn a_damaged_geotiff_gives_finite_heights_or_a_message() {
    let (farm, mut random) = (farm_at(11.0, 50.0), Xoshiro256PlusPlus::seed_from_u64(0));
    let mut refused = 0;
    for name in ["utm-strips", "utm-cloud", "degrees-points", "gauss-scaled", "own-cone"] {
        for _ in 0..400 {
            let mut bytes = fixture(name);
            // GDAL writes the tags first.
            bytes[random.random_range(0..900)] =
                [0, 1, 255, random.random()][random.random_range(0..4)];
            match read(&bytes, &farm) {
                Ok(terrain) => {
                    assert!((terrain.height_m(Point::ZERO) + terrain.steepest()).is_finite())
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 200, "{refused}");
}
