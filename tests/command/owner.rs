//! The options by which the owner of a farm decides, and plans that outlive a map.

use serde_json::{Value, json};

use crate::common::{Folder, ROOT};

/// A box in ten-thousandths of a degree from 11 E, 50 N, which are 7 m by 11 m.
fn plot(properties: Value, [west, south, east, north]: [i32; 4]) -> Value {
    let at = |x: i32, y: i32| [11.0 + f64::from(x) / 1e4, 50.0 + f64::from(y) / 1e4];
    let ring =
        [at(west, south), at(east, south), at(east, north), at(west, north), at(west, south)];
    json!({"type": "Feature", "properties": properties, "geometry": {"type": "Polygon", "coordinates": [ring]}})
}

fn folder_with(features: Vec<Value>) -> Folder {
    let folder = Folder::empty();
    folder.write(
        "farm.geojson",
        json!({"type": "FeatureCollection", "features": features}).to_string(),
    );
    folder
}

/// Two fields with a road and a stream between them. Home is by the first.
fn parted() -> Folder {
    let line = |properties: Value, ends: [[f64; 2]; 2]| json!({"type": "Feature", "properties": properties, "geometry": {"type": "LineString", "coordinates": ends}});
    folder_with(vec![
        plot(json!({"name": "A"}), [0, 1, 10, 7]),
        plot(json!({"name": "B"}), [30, 1, 40, 7]),
        plot(json!({"fieldproof": "home"}), [-4, -1, -2, 1]),
        line(json!({"highway": "track"}), [[10.999, 50.0], [11.005, 50.0]]),
        line(json!({"highway": "primary"}), [[11.0018, 49.99], [11.0018, 50.01]]),
        line(json!({"waterway": "stream"}), [[11.0024, 49.999], [11.0024, 50.001]]),
    ])
}

#[test]
fn reports_give_roads_gaps_and_crop() {
    let folder = parted();
    let said = ["Skipped B", "--roads cross", "Implied gap at 11.0024"];
    folder.run("map farm.geojson").exits(0).says(&said);
    let said = ["m on public roads, which it crosses 2 times, at 11.001", "ha of crop"];
    folder.run("plan --map farm.geojson --roads cross").exits(0).says(&said);
    let run = "run B --map farm.geojson --roads CROSS";
    folder.run(run).exits(0).says(&["Crop, m²", "crosses 2 times"]);
    let mission = &folder.run(&format!("{run} --json --log b.mcap")).exits(0).json()["missions"][0];
    assert!((13.0..17.0).contains(&mission["road_m"].as_f64().unwrap()), "{mission}");
    assert_eq!(mission["road_crossings"].as_array().unwrap().len(), 2);
    // With the road closed, the same commands would run into it.
    folder.run("replay b.mcap --drive").exits(0);
    folder.run("map farm.geojson --roads maybe").exits(2).says(&["closed, cross or use"]);
}

#[test]
fn a_route_over_assumed_ground_is_written_only_with_accept_assumed() {
    let (folder, plan) = (parted(), "plan A --map farm.geojson --route a.csv --svg a.svg");
    folder.run(plan).exits(2).says(&["a.csv", "--accept-assumed", "`verge`"]);
    assert!(!folder.path("a.csv").exists());
    folder.run(&format!("{plan} --accept-assumed")).exits(0);
    assert!(folder.read("a.csv").lines().count() > 300);
}

/// Three strips that touch.
fn strips(more: &[Value]) -> Folder {
    let strip = |(name, x): (&str, i32)| plot(json!({"name": name}), [x, 0, x + 8, 30]);
    folder_with([&[("A", 0), ("B", 8), ("C", 16)].map(strip), more].concat())
}

#[test]
fn neighbours_share_one_line_and_the_plan_knows_what_it_crushes() {
    let folder = strips(&[]);
    let planned =
        folder.run("plan --map farm.geojson --json").exits(0).json()["crushed_m2"].as_f64();
    let driven = &folder.run("run --map farm.geojson --json").exits(0).json()["missions"][0];
    let driven = ["crop_m2", "edge_band_m2"].map(|key| driven[key].as_f64().unwrap());
    // One pass along each of the two common boundaries.
    let least_m2 = 2.0 * 333.7 * 1.59;
    for crushed_m2 in [planned.unwrap(), driven[0] + driven[1]] {
        assert!((least_m2..1.15 * least_m2).contains(&crushed_m2), "{crushed_m2}");
    }
}

#[track_caller]
fn assert_same_places(visits: &Value, expected: &[[f64; 2]]) {
    let visits = visits.as_array().unwrap();
    assert_eq!(visits.len(), expected.len());
    for (visit, [lon, lat]) in visits.iter().zip(expected) {
        let off = |key: &str, degrees: f64| (visit[key].as_f64().unwrap() - degrees).abs();
        assert!(off("lon", *lon) < 2e-4 && off("lat", *lat) < 1.3e-4, "{visit}");
    }
}

#[test]
fn a_plan_finds_its_entries_on_a_changed_map() {
    let plan = strips(&[]).run("plan --map farm.geojson --cost length --json").exits(0).json();
    let place = |visit: &Value| ["lon", "lat"].map(|key| visit[key].as_f64().unwrap());
    let places: Vec<_> = plan["visits"].as_array().unwrap().iter().map(place).collect();
    let changed = strips(&[
        plot(json!({"name": "D"}), [-10, 10, -1, 20]),
        plot(json!({"fieldproof": "home"}), [28, 14, 30, 16]),
    ]);
    changed.write("plan.json", plan.to_string());
    let checked = changed.run("plan --map farm.geojson --check plan.json --json").exits(0).json();
    assert_same_places(&checked["visits"], &places);

    // A number that is changed by hand counts instead of the place beside it.
    let (mut edited, same) = (plan.clone(), strips(&[]));
    edited["visits"][0]["entry"] = json!(1 + u64::from(plan["visits"][0]["entry"] == 1));
    same.write("plan.json", edited.to_string());
    let checked = same.run("plan --map farm.geojson --check plan.json --json").exits(0).json();
    assert_eq!(checked["visits"][0]["entry"], edited["visits"][0]["entry"]);

    // A place needs no entry of the map's own, but it has to be at its field.
    let at = |lon: f64| json!({"visits": [{"field": "B", "lon": lon, "lat": 50.0011, "direction": "cw"}]});
    changed.write("plan.json", at(11.0008).to_string());
    let run = changed.run("run --map farm.geojson --plan plan.json --json").exits(0).json();
    assert_same_places(&run["missions"][0]["visits"], &[[11.0008, 50.0011]]);
    changed.write("plan.json", at(11.01).to_string());
    changed.run("plan --map farm.geojson --check plan.json").exits(1).says(&["from the loop of B"]);
}

#[test]
fn a_plan_of_the_first_release_keeps_its_places() {
    let folder = crate::released::stored(&["built-in-plan.json", "built-in-entries.json"]);
    let places: Vec<[f64; 2]> =
        serde_json::from_str(&folder.read("built-in-entries.json")).unwrap();
    let checked =
        folder.run("plan --check built-in-plan.json --cost length --json").exits(0).json();
    assert_same_places(&checked["visits"], &places);
    // Some of its numbers mean other places today.
    let stored: Value = serde_json::from_str(&folder.read("built-in-plan.json")).unwrap();
    assert!(
        (0..places.len()).any(|at| stored["visits"][at]["entry"] != checked["visits"][at]["entry"])
    );
}

#[test]
fn a_map_is_made_for_the_vehicle_of_its_parameters() {
    let folder = Folder::empty();
    folder.write(
        "wide.toml",
        "shield.fence_margin = 1.5\nshield.obstacle_margin = 4\nshield.max_curvature = 0.15",
    );
    let map = format!("{ROOT}/examples/farm.geojson");
    let graph = |more: &str| {
        folder.run(&format!("map {map} --json {more}")).exits(0).json()["graph"].clone()
    };
    assert_ne!(graph(""), graph("--params wide.toml"));
    let run =
        folder.run(&format!("run --each-field --map {map} --params wide.toml --json")).exits(0);
    assert!(!run.json()["notes"].to_string().contains("too near"));
}

#[test]
fn a_mission_to_too_many_fields_is_refused_before_any_is_mapped() {
    let fields = (0..1001).map(|at| plot(json!({}), [at % 40, at / 40, at % 40 + 1, at / 40 + 1]));
    // Mapping would end in another error, since home is far away.
    let (folder, options) = (folder_with(fields.collect()), "--map farm.geojson --home 12,50");
    for command in ["plan", "run"] {
        folder
            .run(&format!("{command} {options}"))
            .exits(2)
            .says(&["at most 1000 fields, not 1001"]);
    }
}
