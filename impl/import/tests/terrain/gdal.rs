//! Files that GDAL wrote, by the commands in `gdal/write`.

use super::*;

/// Curved ground, so that a file that is out of place has the wrong slopes.
fn valley(at: Point) -> f64 {
    plane(at) + 0.0002 * at.x * at.x
}

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("tests/terrain/gdal/{name}.tif")).unwrap()
}

#[test]
fn each_layout_system_and_unit_gives_the_same_valley() {
    let in_germany =
        "utm-strips utm-cloud degrees-points gauss-scaled web-mercator own-cone own-utm";
    let files = in_germany.split(' ').map(|name| (name, farm_at(11.0, 50.0)));
    for (name, survey) in files.chain([("plane-feet", farm_at(-120.0, 46.0))]) {
        let terrain = read(&fixture(name), &survey).expect(name);
        let error = slope_error(&terrain, valley);
        assert!(error < 0.003, "{name}: {error}");
        // Half a pixel to the east or west would change this by 0.2 m.
        let rise_m = terrain.height_m(Point::X * 100.0) - terrain.height_m(Point::ZERO);
        assert!((rise_m - 8.0).abs() < 0.05, "{name}: {rise_m}");
    }
}

#[test]
fn an_unknown_datum_is_refused_by_name() {
    let cause = read(&fixture("own-datum"), &farm_at(11.0, 50.0)).unwrap_err();
    assert!(cause.contains("Bessel") && cause.contains("is unknown"), "{cause}");
}
