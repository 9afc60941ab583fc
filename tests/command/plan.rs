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
    folder.run("plan --map farm.geojson").exits(0).says(&["ways that are not in the map"]);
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
    folder.run("plan A a --map farm.geojson").exits(2).says(&["named twice"]);
}

#[test]
fn an_instance_of_gtsplib_gets_its_tour() {
    let folder = Folder::empty();
    let header = "NAME: t\nTYPE: GTSP\nDIMENSION: 4\nGTSP_SETS: 3\nEDGE_WEIGHT_TYPE: EUC_2D\n";
    let nodes = "NODE_COORD_SECTION\n1 0 0\n2 3 0\n3 90 90\n4 3 4\n";
    let sets = "GTSP_SET_SECTION\n1 1 -1\n2 2 -1\n3 3 4 -1\nEOF\n";
    folder.write("t.gtsp", [header, nodes, sets].concat());
    let solution = folder.run("plan --gtsp t.gtsp --json").exits(0).json();
    let mut tour: Vec<u64> = serde_json::from_value(solution["tour"].clone()).unwrap();
    tour.sort_unstable();
    assert_eq!(tour, [1, 2, 4]);
    assert_eq!([&solution["cost"], &solution["lower_bound"]].map(Value::as_f64), [Some(12.0); 2]);
    folder.write("t.gtsp", header);
    folder.run("plan --gtsp t.gtsp").exits(2).says(&["t.gtsp"]);
}
