//! What version 0.1.0 wrote opens whole. `released/make.sh` says how each file was made.
//!
//! The files are frozen. A test here allows for added keys, and for any outcome of a new drive.

use std::collections::BTreeSet;
use std::fs;

use fieldproof::drive::{ScenarioFile, params, scenario_text};
use fieldproof::fleet::episodes::{Group, Layout};
use fieldproof::fleet::{ActionKind, Params};
use fieldproof::log::Reader;
use fieldproof::log::records::Record;
use prost::Message;
use serde_json::{Value, json};

use crate::common::{Folder, ROOT};
use crate::map::each;

/// A folder with some stored files, unpacked if they are stored with zstd.
pub fn stored(names: &[&str]) -> Folder {
    let folder = Folder::empty();
    for name in names {
        let path = format!("{ROOT}/tests/command/released/{name}");
        let unpacked = |_| zstd::decode_all(fs::File::open(format!("{path}.zst"))?);
        folder.write(name, fs::read(&path).or_else(unpacked).unwrap());
    }
    folder
}

fn read_json(folder: &Folder, name: &str) -> Value {
    serde_json::from_str(&folder.read(name)).unwrap()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

/// Each stored value is at its place today, where there may be more keys.
#[track_caller]
fn assert_kept(stored: &Value, today: &Value, place: &str) {
    assert_kept_within(0.0, stored, today, place);
}

#[track_caller]
fn assert_kept_within(tolerance: f64, stored: &Value, today: &Value, place: &str) {
    match stored {
        Value::Object(members) => {
            for (key, inner) in members {
                let kept = today.get(key).unwrap_or_else(|| panic!("{place}.{key} is lost"));
                assert_kept_within(tolerance, inner, kept, &format!("{place}.{key}"));
            }
        }
        Value::Array(list) => {
            assert_eq!(Some(list.len()), today.as_array().map(Vec::len), "the length of {place}");
            for (index, inner) in list.iter().enumerate() {
                assert_kept_within(tolerance, inner, &today[index], &format!("{place}[{index}]"));
            }
        }
        _ => {
            let numbers = stored.as_f64().zip(today.as_f64());
            let is_near = numbers.is_some_and(|(was, now)| (was - now).abs() < tolerance);
            assert!(stored == today || is_near, "{place} was {stored}, and is {today}");
        }
    }
}

/// The one mission of a run, which has driven and may have failed.
#[track_caller]
fn driven(folder: &Folder, arguments: &str) -> Value {
    let mission = folder.run(&format!("run {arguments} --json")).json()["missions"][0].take();
    assert!(mission["steps"].as_u64() > Some(0), "{mission}");
    mission
}

/// A log replays to its end with its own parameters, in Rust and with Lean.
#[track_caller]
fn assert_replays(name: &str, steps: u64, events: u64, checked_each_step: &str) {
    let folder = stored(&[name]);
    let reader = Reader::open(&folder.path(name)).unwrap();
    let written = toml::from_str(&reader.header.params).unwrap();
    assert_kept(&written, &params::named(&reader.params), "params");

    let whole = json!({
        "ok": true, "missions": 1, "decisions": steps, "events": events, "unchecked": 0,
        "divergences": [], "problems": [], "cut_off": false, "interrupted": false,
        "written_by": "0.1.0",
    });
    let replay = |option| folder.run(&format!("replay {name} --json {option}")).exits(0).json();
    assert_kept(&whole, &replay(""), name);
    let with_lean = replay("--lean");
    assert_kept(&whole, &with_lean, name);
    assert!(with_lean["lean_functions"][checked_each_step].as_u64() >= Some(steps), "{with_lean}");
}

#[test]
fn a_log_of_a_hostile_policy_among_objects_replays() {
    assert_replays("hostile.mcap", 62, 1, "shield");
}

#[test]
fn an_unshielded_log_replays() {
    assert_replays("unshielded.mcap", 38, 2, "actuator_clip");
}

#[test]
fn a_log_with_a_fault_replays() {
    assert_replays("fault.mcap", 61, 1, "shield");
}

#[test]
fn a_log_with_chunks_replays() {
    assert_replays("chunks.mcap", 48, 1, "chunk");
}

#[test]
fn a_log_of_skills_with_speed_caps_replays() {
    assert_replays("skills.mcap", 64, 8, "shield");
}

#[test]
fn a_log_of_the_controller_replays() {
    assert_replays("controller.mcap", 80, 2, "shield");
}

#[test]
fn a_log_of_an_orchard_replays() {
    assert_replays("orchard.mcap", 100, 0, "shield");
}

#[test]
fn each_parameter_comes_back() {
    let folder = stored(&["params.toml"]);
    let text = folder.read("params.toml");
    assert_eq!(text.matches(" = ").count(), 113);
    let printed = folder.run("params --params params.toml").exits(0).out;
    assert_kept(&toml::from_str(&text).unwrap(), &toml::from_str(&printed).unwrap(), "params");
}

/// Entries count too, since a plan names them by number.
#[test]
fn each_feature_and_entry_of_a_map_comes_back() {
    let folder = stored(&["map.geojson"]);
    folder.run("map map.geojson --geojson again.geojson").exits(0);
    let features = |name| {
        let is_lasting = |feature: &&Value| {
            let properties = &feature["properties"];
            properties["fieldproof"] != "ignore" || properties["product"] == "entry"
        };
        items(&read_json(&folder, name)["features"]).iter().filter(is_lasting).cloned().collect()
    };
    let (mut stored, mut today): (Value, Value) =
        (features("map.geojson"), features("again.geojson"));
    assert_eq!(items(&stored).len(), 18);
    let heading = |features: &mut Value| features[0]["properties"]["heading"].take();
    assert_kept_within(0.01, &heading(&mut stored), &heading(&mut today), "the heading of home");
    let centimetre_deg = 1e-7;
    assert_kept_within(centimetre_deg, &stored, &today, "features");
}

#[test]
fn the_visits_of_a_plan_are_checked_and_driven() {
    let folder = stored(&["map.geojson", "plan.json"]);
    let plan = read_json(&folder, "plan.json");
    assert_eq!(each(&plan["visits"], "field"), ["007", "Côte"]);
    let checked = folder.run("plan --map map.geojson --check plan.json --json").exits(0).json();
    assert_kept(&json!({"accepted": true, "visits": plan["visits"]}), &checked, "checked");
    let mission = driven(&folder, "--map map.geojson --plan plan.json");
    assert_kept(&plan["visits"], &mission["visits"], "driven");
}

#[test]
fn each_object_of_a_scenario_comes_back_and_is_laid() {
    let folder = stored(&["scenario.json"]);
    let scenario = read_json(&folder, "scenario.json");
    assert_eq!(items(&scenario["objects"]).len(), 28);
    let file = ScenarioFile::read(&folder.path("scenario.json")).unwrap();
    let saved = serde_json::from_str(&scenario_text(&file.scenario).unwrap()).unwrap();
    assert_kept(&scenario, &saved, "scenario");

    folder.write("short.toml", "task.stalled_s = 1");
    let short = "--params short.toml --fault dead-scan@0";
    driven(&folder, &format!("F39 F12 F07 --scenario scenario.json {short} --log log"));
    let objects = |record| if let Ok(Record::Objects(it)) = record { Some(it) } else { None };
    let mut laid = Reader::open(&folder.path("log")).unwrap().find_map(objects).unwrap().objects;
    for kind in each(&scenario["objects"], "kind") {
        let found = laid.iter().position(|object| *kind == object.kind);
        laid.remove(found.unwrap_or_else(|| panic!("a {kind} is not laid")));
    }
}

#[test]
fn the_shards_of_a_campaign_are_merged_and_audited() {
    let names = ["hunt-1.json", "hunt-2.json"];
    let folder = stored(&names);
    let shards = names.map(|name| read_json(&folder, name));
    let audit = folder.run("audit --campaign hunt-1.json --campaign hunt-2.json --json").exits(0);
    assert_kept(&json!(shards), &json!(each(&audit.json()["campaigns"], "report")), "campaigns");

    let merged = folder.run("merge hunt-1.json hunt-2.json --json").exits(0).json();
    let whole = json!({"cases": 8000, "shards": ["1/2", "2/2"], "hashes": shards[0]["hashes"]});
    assert_kept(&whole, &merged, "merged");
    let hits = |report: &Value, function: &Value, branch: &Value| {
        let counted = &named(&named(&report["functions"], function).unwrap()["hits"], branch);
        counted.unwrap()["count"].as_u64().unwrap()
    };
    for function in items(&shards[0]["functions"]) {
        for branch in each(&function["hits"], "name") {
            let sum: u64 = shards.iter().map(|it| hits(it, &function["name"], branch)).sum();
            assert_eq!(hits(&merged, &function["name"], branch), sum, "{branch}");
        }
    }
}

fn named<'a>(list: &'a Value, name: &Value) -> Option<&'a Value> {
    items(list).iter().find(|item| item["name"] == *name)
}

#[test]
fn each_theorem_and_rule_of_an_audit_is_compared() {
    let folder = stored(&["audit.json"]);
    let mut then = read_json(&folder, "audit.json");
    assert_eq!(items(&then["theorems"]).len(), 171);
    let today = folder.run("audit --since audit.json --json").exits(0).json();
    let names = |list: &Value| each(list, "name").into_iter().map(Value::to_string).collect();
    let (old, new): (BTreeSet<_>, _) = (names(&then["theorems"]), names(&today["theorems"]));
    for (key, expected) in [("added", &new - &old), ("removed", &old - &new)] {
        let found: BTreeSet<_> = items(&today["since"][key]).iter().map(Value::to_string).collect();
        assert_eq!(found, expected, "{key}");
    }

    // Only what differs is reported, so each theorem and each rule is made to differ.
    for theorem in then["theorems"].as_array_mut().unwrap() {
        theorem["fingerprint"] = json!("another");
    }
    for rule in then["rules"].as_array_mut().unwrap() {
        rule["text"] = json!(format!("{}\n-- another", rule["text"].as_str().unwrap()));
    }
    folder.write("other.json", then.to_string());
    let since = folder.run("audit --since other.json --json").exits(0).json()["since"].take();
    let remaining = |key| {
        let today = &today[key];
        items(&then[key]).iter().filter(move |it| named(today, &it["name"]).is_some())
    };
    for theorem in remaining("theorems") {
        let restated = named(&since["restated"], &theorem["name"]).unwrap();
        assert_eq!(restated["was"], theorem["statement"]);
        assert_eq!(restated["claims"][0], theorem["claim"]);
    }
    for rule in remaining("rules") {
        assert!(named(&since["changed_rules"], &rule["name"]).is_some(), "{rule}");
    }
}

#[test]
fn a_saved_divergence_and_pinned_cases_are_replayed() {
    let folder = Folder::empty();
    let check = || folder.run("check fence stop_cap shield --json").exits(0).json();
    let goldens = check();
    for file in fs::read_dir(format!("{ROOT}/tests/command/released/saved")).unwrap() {
        let file = file.unwrap();
        let name = format!("fieldproof-saved/{}", file.file_name().display());
        folder.write(&name, fs::read(file.path()).unwrap());
    }
    let with_saved = check();
    for function in ["fence", "stop_cap", "shield"] {
        let count = |report: &Value| report["compared_by_function"][function].as_u64().unwrap();
        assert_eq!(count(&with_saved), count(&goldens) + 1, "{function}");
    }
}

/// As much of an ONNX model as holds its metadata.
#[derive(Message)]
struct Model {
    #[prost(message, repeated, tag = "14")]
    metadata: Vec<Property>,
}

#[derive(Message)]
struct Property {
    #[prost(string, tag = "1")]
    key: String,
    #[prost(string, tag = "2")]
    value: String,
}

#[test]
fn the_default_vehicle_has_what_an_actor_observes() {
    let bytes = fs::read(stored(&["actor.onnx"]).path("actor.onnx")).unwrap();
    let metadata = Model::decode(&bytes[..]).unwrap().metadata;
    let text = &metadata.iter().find(|property| property.key == "fieldproof").unwrap().value;
    let (described, params) = (serde_json::from_str::<Value>(text).unwrap(), Params::default());
    let groups = [Group::Proprioception, Group::Path, Group::Scan];
    let observation = groups.map(|group| (group, group.shape(&params)));
    let action: ActionKind = serde_json::from_value(described["action"].clone()).unwrap();
    assert_eq!((action, &described["observation"]), (ActionKind::Residual, &json!(observation)));
    assert_eq!(Layout::new(&groups, &params).unwrap().size(), 509);
}

#[test]
#[cfg(feature = "onnx")]
fn a_released_actor_drives() {
    let folder = stored(&["map.geojson", "actor.onnx"]);
    let digest =
        |policy| driven(&folder, &format!("007 --map map.geojson {policy}"))["digest"].take();
    assert_ne!(digest("--policy actor.onnx"), digest(""));
}
