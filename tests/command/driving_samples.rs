//! What earlier versions of `run`, `skills`, `traffic` and `evaluate` read or wrote. The samples are
//! frozen.

use fieldproof::drive::{ScenarioFile, params, scenario_text};
use serde_json::Value;

use crate::common::Folder;
use crate::run::small_farm;

/// Each key of the sample is still there, with the same type. Of a list, the first item counts.
#[track_caller]
fn assert_keeps_keys(sample: &Value, today: &Value, place: &str) {
    assert_eq!(std::mem::discriminant(sample), std::mem::discriminant(today), "{place}");
    for (key, inner) in sample.as_object().into_iter().flatten() {
        assert_keeps_keys(inner, &today[key], &format!("{place}.{key}"));
    }
    if let Some(first) = sample.get(0) {
        assert_keeps_keys(first, &today[0], &format!("{place}[0]"));
    }
}

#[test]
fn each_value_of_a_parameter_file_is_read() {
    let sample = include_str!("samples/params.toml");
    let written = params::to_toml(&params::parse("sample", sample).unwrap());
    let mut today = written.lines();
    assert!(sample.lines().all(|line| today.any(|same| same == line)), "{written}");
}

#[test]
fn each_value_of_a_scenario_is_read() {
    let file = ScenarioFile::parse("sample", include_str!("samples/scenario.json")).unwrap();
    let saved = scenario_text(&file.scenario).unwrap();
    let tank = r#"{"name":"tank","kind":"tank","script":"static","x":500.0,"y":-40.5,"yaw":1.0,"length_m":3.0,"width_m":2.0,"height_m":2.5}"#;
    let walker = r#"{"script":"walk","along_m":60.0,"side_m":0.5,"speed_mps":1.1,"trigger_m":30.0,"leave_s":2.0,"clear_m":7.0,"travel_m":20.0,"against":true,"gap_m":9.0,"reactive":true}"#;
    assert!(saved.contains(tank) && saved.contains(walker), "{saved}");
}

#[test]
fn each_line_of_the_sample_script_is_executed() {
    let folder = Folder::empty();
    small_farm(&folder);
    folder.write("sample.jsonl", include_str!("samples/skills.jsonl"));
    let ran = folder.run("skills sample.jsonl --map farm.geojson").exits(0);
    let events = ran.out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let results: Vec<_> = events.filter_map(|event| event.get("result").cloned()).collect();
    assert_eq!(results, ["stopped", "done", "done", "done", "done", "done"]);
    ran.says(&[r#""verdict":"late""#, r#""objects":[{"kind":"bin""#, r#""scouted":["007"]"#]);
}

#[test]
fn the_reports_and_the_trace_keep_their_keys() {
    let folder = Folder::empty();
    small_farm(&folder);
    folder.write("hidden.json", include_str!("../../examples/scenarios/hidden-worker.json"));
    for (sample, command) in [
        (
            include_str!("samples/run-report.json"),
            "run F39 --scenario hidden.json --unguarded --trace t.csv",
        ),
        (
            include_str!("samples/traffic-report.json"),
            "traffic --map farm.geojson --scenarios 1 --scripts stand --unshielded",
        ),
        (include_str!("samples/evaluation-report.json"), "evaluate --map farm.geojson"),
    ] {
        let sample: Value = serde_json::from_str(sample).unwrap();
        let today = folder.run(&format!("{command} --json")).json();
        assert_eq!(sample["format"], today["format"]);
        assert_keeps_keys(&sample, &today, command);
    }
    let columns = include_str!("samples/trace.csv").lines().next().unwrap();
    assert!(folder.read("t.csv").starts_with(columns));
}
