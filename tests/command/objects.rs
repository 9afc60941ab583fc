//! Scenarios from the command line: files, generated ones, and the campaign.

use serde_json::json;

use crate::common::Folder;
use crate::run::small_farm;

fn with_examples() -> Folder {
    let folder = Folder::empty();
    folder.write("busy.json", include_str!("../../examples/scenarios/busy-lane.json"));
    folder.write("hidden.json", include_str!("../../examples/scenarios/hidden-worker.json"));
    folder
}

#[test]
fn the_examples_end_as_the_manual_says() {
    let folder = with_examples();
    folder.run("run F39 --scenario busy.json --svg busy.svg").exits(0).says(&["Nearest person"]);
    assert!(folder.read("busy.svg").contains("s track<"));
    folder.run("run F39 --scenario hidden.json").exits(0);
    let report = folder.run("run F39 --scenario hidden.json --unguarded --json").exits(1).json();
    let contact = &report["missions"][0]["traffic"]["contacts"][0];
    assert_eq!(contact["object"]["name"], "worker");
    assert_eq!(contact["stood_in_view"], false);
    assert_eq!(contact["severity"], "above_creep");
}

#[test]
fn a_saved_scenario_drives_as_the_generated_one_did() {
    let folder = Folder::empty();
    small_farm(&folder);
    let mission = |options: &str| {
        folder.run(&format!("run --map farm.geojson --json {options}")).json()["missions"].clone()
    };
    let generated = mission("--traffic=Stand,crossing --save-scenario saved.json");
    assert!(generated[0]["traffic"]["seen"].as_u64().unwrap() > 0);
    assert_eq!(generated, mission("--scenario saved.json"));
}

#[test]
fn a_bad_scenario_is_refused_with_its_file_place_and_cause() {
    let folder = Folder::empty();
    small_farm(&folder);
    let second = |entry| json!({"objects": [{"along_m": 20}, entry]});
    let cases = [
        (json!({"format": 2, "actors": []}), ["reads format 1", "not 2"]),
        (json!({"format": 2, "objects": {}}), ["reads format 1", "not 2"]),
        (second(json!({"along": 5})), ["unknown field `along`", "line 1"]),
        (second(json!({"along_m": 5, "script": "fly"})), ["\"fly\" is none of", "line 1"]),
        (second(json!({"along_m": "n/a"})), ["objects[1].along_m", "\"n/a\""]),
        (second(json!({"x": 5})), ["objects[1]", "x and y"]),
        (second(json!({"along_m": 5, "kind": "drone"})), ["objects[1]", "length_m"]),
        (second(json!({"along_m": 5, "speed_mps": 1})), ["objects[1]", "static has no speed_mps"]),
        (second(json!({"along_m": 1e6})), ["objects[1]", "the path ends"]),
    ];
    for (scenario, words) in cases {
        folder.write("bad.json", format!("\u{feff}{scenario}\r\n"));
        let ran = folder.run("run --map farm.geojson --scenario bad.json");
        ran.exits(2).says(&["bad.json"]).says(&words);
    }
}

#[test]
fn an_empty_a_cut_or_an_oversized_scenario_is_refused() {
    let folder = Folder::empty();
    let many = |count| format!("{{\"objects\":[{}{{}}]}}", "{},".repeat(count));
    for (text, cause) in [
        (String::new(), "bad.json is empty"),
        (many(5)[..20].into(), "bad.json: it is not JSON: EOF"),
        (many(10_000), "bad.json: it has 10001 objects, and the most is 10000"),
        (many(6_000_000), "bad.json is larger than 16 MiB"),
    ] {
        folder.write("bad.json", text);
        folder.run("run --scenario bad.json").exits(2).says(&[cause]);
    }
}

#[test]
fn the_campaign_is_the_same_on_any_threads_and_fails_without_the_shield() {
    let folder = Folder::empty();
    small_farm(&folder);
    let traffic = |options: &str| folder.run(&format!("traffic --map farm.geojson {options}"));
    let [one, two] = [1, 2].map(|it| traffic(&format!("--scenarios 22 --threads {it}")).exits(0));
    assert_eq!(one.out, two.out);
    traffic("--scenarios 2 --scripts stand --unshielded --save-scenario hit.json")
        .exits(1)
        .says(&["class vehicle", "2 avoidable contacts"]);
    assert!(folder.read("hit.json").contains("\"stand\""));
}

#[test]
fn the_attacks_are_the_same_on_any_threads_and_hit_nothing() {
    let folder = Folder::empty();
    small_farm(&folder);
    let traffic = |options: &str| folder.run(&format!("traffic --map farm.geojson {options}"));
    let [one, two] =
        [1, 2].map(|it| traffic(&format!("--attacks 60 --vehicles 3 --threads {it}")).exits(0));
    assert_eq!(one.out, two.out);
    one.says(&["0 hits in 60 attacks", "3 accepted"]);
    traffic("--attacks 2 --vehicles 3").exits(2).says(&["--vehicles"]);
}

#[test]
fn the_printed_command_replays_the_very_contact() {
    let folder = Folder::empty();
    small_farm(&folder);
    for (options, found) in [
        ("--attacks 60 --vehicles 3 --unguarded", "/search/hits/0/contact"),
        (
            "--scenarios 1 --scripts stand --unshielded --noise --policy hostile",
            "/violations/0/contact",
        ),
    ] {
        let command =
            format!("traffic --map farm.geojson {options} --save-scenario hit.json --json");
        let report = folder.run(&command).exits(1).json();
        let replay = report["replay"].as_str().unwrap().strip_prefix("fieldproof ").unwrap();
        let again = folder.run(&format!("{replay} --json")).exits(1).json();
        assert_eq!(again.pointer("/missions/0/traffic/contacts/0"), report.pointer(found));
        assert_eq!(again["missions"][0]["ending"], "collision");
    }
}
