//! A farm on the antimeridian, which GeoJSON has in two parts.

use fieldproof_import::export::Features;
use fieldproof_map::Map;

use super::*;

fn paths(value: &Value) -> Vec<Vec<[f64; 2]>> {
    let nested = || value.as_array().into_iter().flatten().flat_map(paths).collect();
    serde_json::from_value(value.clone()).map_or_else(|_| nested(), |path| vec![path])
}

#[test]
fn an_export_is_cut_at_the_antimeridian_and_reads_back_whole() {
    let ring = |west: f64, south: f64, side: f64| {
        let (east, north) = (west + side - 360.0, south + side);
        json!([[west, south], [east, south], [east, north + 1e-4], [west, north], [west, south]])
    };
    let rings = [ring(179.9993, -16.8, 0.002), ring(179.9999, -16.799, 0.0002)];
    let lane = [[179.999, -16.8001], [-179.998, -16.8002], [179.999, -16.801]];
    let survey = farm(&[
        feature(json!({"name": "A"}), json!({"type": "Polygon", "coordinates": rings})),
        feature(json!({"fieldproof": "lane"}), json!({"type": "LineString", "coordinates": lane})),
    ]);
    let map = Map::build(survey.clone(), Default::default()).unwrap();
    let export = Features::of_map(&map).finish();
    let features = serde_json::from_str::<Value>(&export).unwrap()["features"].take();
    let lines = features.as_array().unwrap().iter().map(|it| &it["geometry"]);
    for path in
        lines.filter(|it| it["type"] != "MultiPoint").flat_map(|it| paths(&it["coordinates"]))
    {
        assert!(path.iter().all(|at| at[0].abs() <= 180.0 && at[0] * path[0][0] > 0.0), "{path:?}");
    }
    let back = read(&export);
    assert_eq!((names(&back), back.lanes.len()), (vec!["A"], 1));
    assert_eq!(back.fields[0].boundary.interiors().len(), 1);
    assert!(areas_m2(&back)[0].abs_diff(areas_m2(&survey)[0]) <= 1);
}

#[test]
fn the_halves_of_a_field_that_was_cut_at_the_antimeridian_are_joined() {
    let half =
        |west: f64, east: f64| vec![[west, -16.8], [east, -16.8], [east, -16.799], [west, -16.799]];
    let halves = vec![half(179.999, 180.0), half(-180.0, -179.999)];
    let parts = json!({"type": "MultiPolygon", "coordinates": [[halves[0]], [halves[1]]]});
    let shapefile = formats::zip(&formats::layer("a", &[(b" A", halves)]));
    for survey in [farm(&[feature(json!({"name": "A"}), parts)]), read(shapefile)] {
        assert_eq!((names(&survey), areas_m2(&survey)[0] / 100), (vec!["A"], 235));
    }
}
