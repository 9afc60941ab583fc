//! `plan`, on small farms that the tests write.

use serde_json::{Value, json};

use crate::common::Folder;
use crate::map::{each, farm};

#[test]
fn a_plan_is_the_optimum_and_passes_its_own_check() {
    let folder = farm(&["A", "B", "C"]);
    let ran = folder.run("plan c a b --map farm.geojson --json --geojson legs.geojson").exits(0);
    let plan = ran.json();
    assert_eq!(plan["cost"], plan["lower_bound"]);
    assert!(plan["solve_seconds"].is_f64() && plan["assumed_m"].as_f64().unwrap() > 100.0);
    assert!(each(&plan["planners"], "regret").iter().all(|regret| regret.as_f64().unwrap() >= 0.0));
    assert_eq!(folder.read("legs.geojson").matches(r#""phase":"scout""#).count(), 3);

    folder.write("plan.json", ran.out);
    let checked = folder.run("plan --map farm.geojson --check plan.json --json").exits(0).json();
    assert_eq!((&checked["accepted"], &checked["cost"]), (&json!(true), &plan["cost"]));
    folder.run("plan --map farm.geojson --svg plan.svg").exits(0).says(&["not in the map"]);
    let picture = folder.read("plan.svg");
    let drawn_at = |colour| picture.find(&format!("stroke=\"{colour}\"")).unwrap();
    assert!(drawn_at("#8a4fa8") > drawn_at("#d9480f"), "the drive hides the assumed lanes");
}

#[test]
fn a_plan_costs_the_energy_that_run_plans_with_or_else_its_length() {
    let folder = farm(&["A", "B"]);
    let plan = |options: &str| folder.run(&format!("plan --map farm.geojson --json {options}"));
    let cost = |options| plan(options).exits(0).json()["cost"].as_f64().unwrap();
    let driven = folder.run("run --map farm.geojson --json").exits(0).json();
    assert_eq!(driven["missions"][0]["planned_j"], cost(""));
    assert!(cost("--conditions wet") > 1.1 * cost(""));
    let by_length = plan("--cost length").exits(0).json();
    assert_eq!(by_length["cost_unit"], "m");
    let [cost_m, length_m, turns] =
        ["cost", "length_m", "u_turns"].map(|key| by_length[key].as_f64().unwrap());
    assert!((-1.0..60.0 * turns + 1.0).contains(&(cost_m - length_m)));
    folder.write("soft.toml", "[task]\nplan_rut_m = 0\n");
    plan("--params soft.toml").exits(1).says(&["no feasible plan exists"]);
}

#[test]
fn a_wrong_plan_is_a_finding_and_an_unreadable_one_is_bad_input() {
    let folder = farm(&["A", "B"]);
    let check = |visits: &[(&str, usize, &str)]| {
        let visit = |&(field, entry, direction): &(&str, usize, &str)| json!({"field": field, "entry": entry, "direction": direction});
        let visits: Vec<Value> = visits.iter().map(visit).collect();
        folder.write("plan.json", json!({"visits": visits}).to_string());
        folder.run("plan A B --map farm.geojson --check plan.json")
    };
    let a = ("A", 1, "clockwise");
    check(&[a, ("B", 1, "ccw")]).exits(0).says(&["accepts"]);
    check(&[a]).exits(1).says(&["Refused"]);
    check(&[a, a]).exits(1).says(&["Refused"]);
    check(&[a, ("Z", 1, "cw")]).exits(1).says(&["Refused: visit 2", "no field \"Z\""]);
    check(&[a, ("B", 7, "cw")]).exits(1).says(&["Refused", "no entry 7"]);
    check(&[a, ("B", 1, "sideways")]).exits(2).says(&["plan.json", "visit 2"]);
    folder.run("plan Z --map farm.geojson").exits(2).says(&["no field \"Z\""]);
    folder.run("plan farm.geojson").exits(2).says(&["farm.geojson is no field", "--map"]);
    folder.run("plan A a --map farm.geojson").exits(2).says(&["named twice"]);
}

#[test]
fn a_plan_may_be_typed_as_people_and_spreadsheets_do() {
    let folder = farm(&["15", "\u{c5}s"]);
    let check = |plan: &str| folder.pipe(plan, "plan --map farm.geojson --cost length --check -");
    let visits = json!([
        {"field": 15, "entry": 1.0, "direction": "CW"},
        {"field": " a\u{30a}s", "entry": "1", "direction": "counter-clockwise"},
    ]);
    check(&json!({"format": 1.0, "visits": visits}).to_string()).exits(0).says(&["2 fields"]);
    check(r#"{"format": 2, "visits": {}}"#).exits(2).says(&["reads format 1, not 2"]);
    check(r#"{"visits": [{"entry": 1.5}]}"#).exits(2).says(&["whole number", "line 1"]);
    check("").exits(2).says(&["it is empty"]);
    check(&" ".repeat((8 << 20) + 1)).exits(2).says(&["larger than 8 MiB"]);
    let long = "x".repeat(5000);
    for (field, direction, status) in [(&long[..], "cw", 1), ("15", &long[..], 2)] {
        let visit = json!({"field": field, "entry": 1, "direction": direction});
        let ran = check(&json!({"visits": [visit]}).to_string()).exits(status);
        assert!(ran.out.len() + ran.err.len() < 300);
    }
}

#[test]
fn the_sample_plan_is_accepted() {
    let folder = Folder::empty();
    folder.copy(&["examples/farm.geojson", "examples/plan.json"]);
    let check = "plan --map examples/farm.geojson --check examples/plan.json";
    folder.run(check).exits(0).says(&["accepts the plan: 3 fields"]);
}

#[test]
fn an_instance_of_gtsplib_gets_its_tour() {
    let folder = Folder::empty();
    folder.copy(&["examples/gates.gtsp"]);
    let solution = folder.run("plan --gtsp examples/gates.gtsp --json").exits(0).json();
    let mut tour: Vec<u64> = serde_json::from_value(solution["tour"].clone()).unwrap();
    tour.sort_unstable();
    assert_eq!(tour, [1, 2, 5, 6]);
    assert_eq!([&solution["cost"], &solution["lower_bound"]].map(Value::as_f64), [Some(140.0); 2]);
    folder.edit("examples/gates.gtsp", "4 6 7 -1", "");
    folder.run("plan --gtsp examples/gates.gtsp").exits(2).says(&["gates.gtsp", "line 18"]);
}

#[test]
fn a_plan_starts_at_a_pose() {
    let folder = farm(&["A", "B"]);
    let home = folder.run("map farm.geojson --json").exits(0).json()["home"].take();
    let [x, y, yaw] = ["x", "y", "yaw"].map(|key| home[key].as_f64().unwrap());
    let from = |pose: String| folder.run(&format!("plan B --map farm.geojson --json {pose}"));
    let length_m = |pose| from(pose).exits(0).json()["length_m"].as_f64().unwrap();
    let ahead = |m: f64| format!("--start {},{},{yaw}", x + m * yaw.cos(), y + m * yaw.sin());
    let [default_m, at_home_m, ahead_m] = [String::new(), ahead(0.0), ahead(5.0)].map(length_m);
    assert!((default_m - at_home_m).abs() < 1.0 && (default_m - ahead_m).abs() > 4.0);
    assert_eq!(from(String::new()).json()["off_ways_m"], 0.0);
    let in_the_open = format!("--svg start.svg --start {x},{},1.57", y - 150.0);
    assert!(from(in_the_open).exits(0).json()["off_ways_m"].as_f64().unwrap() > 20.0);
    assert!(folder.read("start.svg").contains(">Start<"));
    for far in ["-5000,0,0", "1e9,0,0", "1e300,-1e300,1e300"] {
        from(format!("--start {far}")).exits(1).says(&["far from any way"]);
    }
    from("--start 1,2".into()).exits(2).says(&["three numbers"]);
}

#[test]
fn a_vehicle_that_cannot_reverse_gets_no_plan_that_does() {
    let folder = Folder::empty();
    folder.write("forwards.toml", "shield.min_speed = 0");
    let plan = |more| folder.run(&format!("plan F03 F15 F24 --cost length --json {more}")).json();
    assert_ne!(plan("")["u_turns"], 0);
    assert_eq!(plan("--params forwards.toml")["u_turns"], 0);
}
