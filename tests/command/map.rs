//! `map`, on small farms that the tests write.

use serde_json::{Value, json};

use crate::common::{Folder, ROOT};

/// A folder with `farm.geojson`: a row of bare fields of about 70 by 110 m.
pub fn farm(names: &[&str]) -> Folder {
    let field = |(index, name): (u32, &&str)| {
        let (west, east) = (11.0 + 0.002 * f64::from(index), 11.001 + 0.002 * f64::from(index));
        let ring = [[west, 50.0], [east, 50.0], [east, 50.001], [west, 50.001], [west, 50.0]];
        let geometry = json!({"type": "Polygon", "coordinates": [ring]});
        json!({"type": "Feature", "properties": {"name": name}, "geometry": geometry})
    };
    let features: Vec<Value> = (0..).zip(names).map(field).collect();
    let folder = Folder::empty();
    folder.write(
        "farm.geojson",
        json!({"type": "FeatureCollection", "features": features}).to_string(),
    );
    folder
}

pub fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| &item[key]).collect()
}

#[test]
fn the_built_in_farm_has_59_fields() {
    let report = Folder::empty().run("map --json").exits(0).json();
    let names: Vec<String> = (1..=59).map(|number| format!("F{number:02}")).collect();
    assert_eq!(json!(each(&report["fields"], "name")), json!(names));
    assert_eq!(report["skipped"], json!([]));
    assert!(report["checkpoint_limit_holds"].is_boolean() && report["zero_fence_share"].is_f64());
}

#[test]
fn a_bare_file_says_what_was_assumed_and_its_export_reads_back() {
    let folder = farm(&["A", "B"]);
    folder.run("map farm.geojson --geojson out.geojson").exits(0).says(&[
        "2 of 2 fields",
        "has no home",
        "not in the map",
    ]);
    let again = folder.run("map out.geojson --json").exits(0).json();
    assert_eq!(each(&again["fields"], "name"), ["A", "B"]);
}

#[test]
fn the_sample_maps_open_whole() {
    let read = |path| fieldproof::map::import::read(format!("{ROOT}/{path}")).unwrap();
    for (path, name, counts) in [
        ("examples/farm.geojson", "Paddock", [6, 3, 1, 4, 1]),
        ("tests/command/samples/exported.geojson", "Plot", [1; 5]),
        ("tests/command/samples/farm.kml", "Top & Tail", [1, 0, 0, 0, 0]),
    ] {
        let farm = read(path);
        let found = [
            farm.fields.len(),
            farm.lanes.len(),
            farm.areas.len(),
            farm.obstacles.len(),
            farm.home.iter().len(),
        ];
        assert_eq!((&farm.fields[0].name[..], found), (name, counts));
    }
}

#[test]
fn markup_in_a_name_stays_text() {
    let folder = farm(&["<script>a&b</script>"]);
    for command in ["map farm.geojson", "plan --map farm.geojson"] {
        folder.run(&format!("{command} --svg farm.svg")).exits(0);
        let svg = folder.read("farm.svg");
        assert!(svg.contains("&lt;script&gt;a&amp;b") && !svg.contains("<script"));
    }
}

#[test]
fn a_home_is_taken_moved_or_refused() {
    let folder = farm(&["A"]);
    let home =
        &folder.run("map farm.geojson --json --home 11.0005,49.9995,0").exits(0).json()["home"];
    assert!((home["lat"].as_f64().unwrap() - 49.9995).abs() < 1e-8);
    folder.run("map farm.geojson --home 11.0005,50.0005").exits(0).says(&["is in a field"]);
    folder.run("map farm.geojson --home 50,11").exits(2).says(&["longitude, then latitude"]);
    folder.run("map farm.geojson --home here").exits(2);
}

#[test]
fn no_output_replaces_an_input() {
    let folder = farm(&["A"]);
    let before = folder.read("farm.geojson");
    folder.write("farm.dbf", "a table");
    for arguments in [
        "farm.geojson --geojson ./farm.geojson",
        ". --geojson farm.geojson",
        "farm.geojson --svg farm.dbf",
    ] {
        folder
            .run(&format!("map {arguments} --force"))
            .exits(2)
            .says(&["would lose what it holds"]);
    }
    for command in ["run --trace", "run --svg", "plan --svg", "evaluate --html"] {
        folder
            .run(&format!("{command} farm.dbf --map farm.geojson"))
            .exits(2)
            .says(&["would lose"]);
    }
    folder.write("farm.csv", include_str!("samples/trace.csv"));
    folder.run("run --map farm.geojson --trace farm.csv").exits(0);
    assert_eq!((folder.read("farm.geojson"), &folder.read("farm.dbf")[..]), (before, "a table"));
    folder.run("map missing.geojson").exits(2).says(&["missing.geojson"]);
}
