//! Files that are damaged or too large.

use fieldproof_map::import::limits;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::formats::{fields, kml, zip};
use super::*;

#[test]
fn what_is_no_map_is_refused() {
    assert_refused(" ", &["empty"]);
    assert_refused("a,b\n1,2", &["not GeoJSON, KML"]);
    assert_refused(r#"{"type": "Topology"}"#, &["Topology"]);
    assert_refused(collection(&[]), &["no field"]);
    assert_refused(&zip(&fields())[..99], &["zip cannot be read"]);
    assert_eq!(import::read("no/such.shp").unwrap_err().file, "no/such.shp");
}

#[test]
fn sizes_are_limited() {
    let folder = tempfile::tempdir().unwrap();
    let huge = folder.path().join("huge.kml");
    std::fs::File::create(&huge).unwrap().set_len(limits::BYTES + 1).unwrap();
    assert!(import::read(huge).unwrap_err().cause.contains("128 MiB"));
    let mut bomb = zip(&[("a.kml".into(), kml().into())]);
    let entry = bomb.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    bomb[entry + 24..][..4].copy_from_slice(&(1u32 << 30).to_le_bytes());
    assert_refused(bomb, &["a.kml", "128 MiB"]);

    let nested = r#"{"type": "GeometryCollection", "geometries": ["#.repeat(99) + &"]}".repeat(99);
    assert_refused(nested, &["nesting"]);
    assert_refused("<Folder>".repeat(99), &["nesting"]);
    let brackets = vec![("fields.prj".into(), "A[".repeat(100_000).into())];
    assert_refused(zip(&[fields(), brackets].concat()), &["fields.prj", "brackets"]);
    let many = "null,".repeat(limits::FEATURES);
    assert_refused(format!(r#"{{"features": [{many} null]}}"#), &["200000 features"]);
    let long = "[0,0],".repeat(limits::VERTICES);
    assert_refused(
        format!(r#"{{"type": "LineString", "coordinates": [{long}[0,0]]}}"#),
        &["vertices"],
    );
}

#[test]
fn areas_and_tangles_are_limited() {
    let large = |row, side| feature(row, polygon(&[square([0.0, 0.0], side)]));
    assert_refused(collection(&[large(json!({}), 15e3)]), &["the fields", "km²"]);
    let wood = large(json!({"natural": "wood"}), 11e3);
    assert_refused(collection(&[large(json!({}), 11e3), wood]), &["other ground", "km²"]);
    let star = (0..999).map(|n| fieldproof_map::geometry::unit(f64::from(n) * 3.0) * 100.0);
    let star = feature(json!({}), polygon(&[star.map(Into::into).collect()]));
    assert!(farm(&[plot(2, json!({})), star]).skipped[0].reason.contains("crosses itself"));
}

#[test]
fn damage_gives_a_survey_or_a_message() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let geojson = collection(&[plot(0, json!({"barrier": "fence", "landuse": "meadow"}))]);
    let lone = |name: &str, text: String| vec![(name.to_owned(), text.into_bytes())];
    for whole in [fields(), lone("a.kml", kml()), lone("a.json", geojson)] {
        let mut refused = 0;
        for _ in 0..ROUNDS {
            let mut files = whole.clone();
            let (_, bytes) = &mut files[random.random_range(0..whole.len())];
            for _ in 0..random.random_range(1..4) {
                let [to, from] = [(); 2].map(|()| random.random_range(0..bytes.len()));
                bytes[to] = if random.random() { bytes[from] } else { random.random() };
            }
            refused += usize::from(import::read_bytes("farm", &zip(&files)).is_err());
        }
        assert!((1..ROUNDS).contains(&refused));
    }
}

const ROUNDS: usize = 500;
