//! Real farms, from the folder that `FIELDPROOF_TEST_DATA` names.

use std::path::PathBuf;

use fieldproof_import as import;
use fieldproof_import::export::Features;
use fieldproof_map::survey::Roads;
use fieldproof_map::{Map, Survey};

use crate::draw::{mapped, turned};
use crate::generated::check;

fn folder() -> PathBuf {
    let data = std::env::var_os("FIELDPROOF_TEST_DATA").expect("FIELDPROOF_TEST_DATA is set");
    PathBuf::from(data).join("farms")
}

/// The same fields, with loops of the same length but for the cells that they happen to meet.
#[track_caller]
fn assert_agree(one: &Map, other: &Map) {
    assert_eq!(one.fields.len(), other.fields.len());
    for field in &one.fields {
        let twin = &other.fields[other.field(&field.name).unwrap()];
        assert!((field.area_m2 / twin.area_m2 - 1.0).abs() < 1e-3, "{}", field.name);
        assert!((field.loop_m() / twin.loop_m() - 1.0).abs() < 0.03, "{}", field.name);
    }
}

#[test]
#[ignore = "needs FIELDPROOF_TEST_DATA"]
fn nine_real_fields_in_ten_have_a_route_and_the_export_reads_back() {
    let folder = folder();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let with_roads = |survey| Survey { roads: Roads::Use, ..survey };
        let map = check(with_roads(import::read(&path).unwrap()), 90)
            .unwrap_or_else(|why| panic!("{path:?}: {why}"));
        let export = Features::of_map(&map).finish();
        assert_agree(
            &map,
            &mapped(with_roads(import::read_bytes("export", export.as_bytes()).unwrap())),
        );
    }
}

#[test]
#[ignore = "needs FIELDPROOF_TEST_DATA"]
fn the_shapefile_and_the_geojson_of_one_farm_agree() {
    let folder = folder();
    let [shapefile, geojson] =
        ["cook", "cook.geojson"].map(|name| mapped(import::read(folder.join(name)).unwrap()));
    assert_agree(&shapefile, &geojson);
}

#[test]
#[ignore = "needs FIELDPROOF_TEST_DATA"]
fn half_of_a_bare_farm_is_mapped_when_it_is_mirrored_and_turned() {
    let folder = folder();
    for name in ["cook.geojson", "denmark.geojson"] {
        let survey = import::read(folder.join(name)).unwrap();
        let fields = survey.fields.iter().step_by(2).cloned().collect();
        check(turned(Survey { fields, ..survey }, 1.0, true), 100).unwrap();
    }
}
