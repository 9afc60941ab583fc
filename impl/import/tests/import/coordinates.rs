//! The frame, and the systems that files come in.

use std::path::PathBuf;

use geo::{Distance, Euclidean, Geodesic};

use super::*;

#[test]
fn the_frame_is_true_to_scale_and_inverts_anywhere() {
    for [lon, lat] in [[0.0, 0.0], [-117.08, 46.78], [179.99, -16.8], [25.0, 70.0], [10.0, -90.0]] {
        let frame = Frame::at(lon, lat);
        assert_eq!(frame.to_map(lon, lat), Point::ZERO);
        for step in [Point::new(600.0, 800.0), Point::new(-800.0, 600.0)] {
            let ends = [Point::new(40e3, -28e3), Point::new(40e3, -28e3) + step];
            let [a, b] = ends.map(|at| frame.to_wgs84(at));
            let length_m: f64 = Geodesic.distance(a.into(), b.into());
            assert!((length_m - 1000.0).abs() < 0.02, "{length_m} at {lon}, {lat}");
            assert!(frame.to_map(a[0], a[1]).distance(ends[0]) < 1e-6);
        }
    }
    let at = Frame::at(0.0, 0.0).to_map(0.001, 0.002);
    assert!(at.distance(Point::new(111.319, 221.149)) < 1e-3, "{at}");
}

#[test]
fn a_field_may_cross_the_antimeridian() {
    for east in [-179.999, 180.001] {
        let ring = [[179.999, 0.0], [east, 0.0], [east, 0.001], [179.999, 0.001]];
        let survey = read(json!({"type": "Polygon", "coordinates": [ring]}).to_string());
        assert_eq!(areas_m2(&survey), [24618]);
    }
}

fn projected(crs: Value, [x, y]: Metres) -> String {
    let ring = square([x - 50.0, y - 50.0], 100.0);
    json!({"type": "Polygon", "crs": crs, "coordinates": [ring]}).to_string()
}

/// The grid positions here and in `formats.rs` were computed with pyproj 3.7.2.
#[test]
fn projected_geojson_lands_where_pyproj_puts_it() {
    let named = |name: &str| json!({"type": "name", "properties": {"name": name}});
    let utm = ([500276.528, 6682594.828], [9.005, 60.28]);
    for (crs, (grid, place)) in [
        (named("urn:ogc:def:crs:EPSG::25832"), utm),
        (named("urn:ogc:def:crs:EPSG:6.18:25832"), utm),
        (named("http://www.opengis.net/def/crs/EPSG/0/25832"), utm),
        (named("urn:ogc:def:crs,crs:EPSG::25832,crs:EPSG::5799"), utm),
        (json!({"type": "EPSG", "properties": {"code": 25832}}), utm),
        (json!("epsg:25832"), utm),
        (named("EPSG:28992"), ([142894.909, 471896.483], [5.21, 52.235])),
        (named("EPSG:2056"), ([2660002.408, 1186283.611], [8.225, 46.825])),
        (named("EPSG:2154"), ([489392.116, 6588662.068], [0.26, 46.365])),
        (named("EPSG:900913"), ([1113194.908, 6446275.841], [10.0, 50.0])),
    ] {
        let miss_m = miss_m(&read(projected(crs.clone(), grid)), place);
        assert!(miss_m < 0.02, "{crs}: {miss_m} m");
    }
}

#[test]
fn impossible_coordinates_are_named_in_the_refusal() {
    let second = |ring: Value| {
        let geometry = json!({"type": "Polygon", "coordinates": [ring]});
        collection(&[plot(0, json!({})), feature(json!({"name": "Top"}), geometry)])
    };
    let place = "feature 2 (Top)";
    assert_refused(second(json!(square([5e5, 6e6], 100.0))), &[place, "metres"]);
    assert_refused(second(json!(square([46.7, -117.0], 0.01))), &[place, "longitude must come"]);
    assert_refused(second(json!(square([100.0, 95.0], 0.01))), &[place, "past 90"]);
    assert_refused(second(json!([[1, null]])), &[place, "not a number"]);
    assert_refused(second(json!([[1, 777]])).replace("777]", "NaN]"), &["feature 2", "NaN"]);
    assert_refused(projected(json!(null), [60.0, 20.0]), &["F01", "metres"]);
    assert_refused(projected(json!("EPSG:25832"), [6e6, 5e5]), &["feature 1", "swapped"]);
    assert_refused(projected(json!("EPSG:1"), [5e5, 6e6]), &["EPSG:1", "not a known"]);
    let mut in_degrees = plot(0, json!({}));
    in_degrees["crs"] = json!("EPSG:25832");
    assert_refused(in_degrees.to_string(), &["feature 1", "degrees"]);
    let swapped = json!({"type": "Polygon", "coordinates": [square([40.0, -76.0], 0.01)]});
    assert_noted(&read(swapped.to_string()), "swapped");
}

#[test]
fn far_outliers_are_skipped_and_leave_the_other_fields_unchanged() {
    let stray =
        |at| feature(json!({}), json!({"type": "Polygon", "coordinates": [square(at, 0.01)]}));
    let alone = farm(&[plot(0, json!({"name": "a"}))]);
    let survey = farm(&[stray([0.0, 0.0]), plot(0, json!({"name": "a"})), stray([-169.0, -50.0])]);
    assert_eq!((&survey.frame, &survey.fields), (&alone.frame, &alone.fields));
    assert_eq!(survey.skipped.len(), 2);
    assert!(survey.skipped.iter().all(|one| one.reason.contains("100 km")));
    let survey = farm(&[stray([15.0, 50.0]), plot(0, json!({})), plot(400, json!({}))]);
    assert_eq!(names(&survey), ["F02", "F03"]);
}

mod with_test_data {
    use super::*;

    #[test]
    #[ignore = "needs FIELDPROOF_TEST_DATA"]
    fn published_farms_are_read_whole_and_agree_across_formats() {
        let data = std::env::var_os("FIELDPROOF_TEST_DATA").expect("FIELDPROOF_TEST_DATA is set");
        let read = |name| import::read(PathBuf::from(&data).join("farms").join(name)).unwrap();
        for (name, count) in [("bayreuth.geojson", 61), ("denmark.geojson", 24), ("cook", 25)] {
            assert_eq!((read(name).fields.len(), read(name).skipped), (count, vec![]));
        }
        let (shapefile, geojson) = (read("cook"), read("cook.geojson"));
        assert_eq!((&shapefile.frame, names(&shapefile)), (&geojson.frame, names(&geojson)));
        for (a, b) in shapefile.fields.iter().zip(&geojson.fields) {
            for (from, to) in [(&a.boundary, &b.boundary), (&b.boundary, &a.boundary)] {
                let gaps_m =
                    from.exterior().points().map(|at| Euclidean.distance(&at, to.exterior()));
                let gap_m = gaps_m.fold(0.0, f64::max);
                assert!(gap_m < 0.01, "{}: {gap_m} m", a.name);
            }
        }
    }
}
