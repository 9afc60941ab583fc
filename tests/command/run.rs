//! Missions from the command line: their reports, their files and their endings.

use std::io::Read;
use std::process::Stdio;

use fieldproof::drive;
use fieldproof::fleet::{Params, simulated_costs};
use fieldproof::map::{Map, synthetic};
use fieldproof::route::Grip;
use fieldproof::sim::Conditions;
use serde_json::{Value, json};

use crate::common::{Folder, Ran};

/// A farm of two small fields, whose names a spreadsheet would take for a formula and a number.
pub fn small_farm(folder: &Folder) {
    let field = |name: &str, west: f64| {
        let (east, south, north) = (west + 0.0012, 50.0, 50.0008);
        let ring = [[west, south], [east, south], [east, north], [west, north], [west, south]];
        let geometry = json!({"type": "Polygon", "coordinates": [ring]});
        json!({"type": "Feature", "properties": {"name": name}, "geometry": geometry})
    };
    let features = [field("=1+\"1\",2", 11.0), field("007", 11.0014)];
    folder.write(
        "farm.geojson",
        json!({"type": "FeatureCollection", "features": features}).to_string(),
    );
}

fn on_small_farm() -> Folder {
    let folder = Folder::empty();
    small_farm(&folder);
    folder
}

fn each(report: &Value, key: &str) -> Vec<Value> {
    report["missions"].as_array().unwrap().iter().map(|mission| mission[key].clone()).collect()
}

#[test]
fn each_field_of_the_built_in_farm_is_scouted() {
    let report = Folder::empty().run("run --each-field --json").exits(0).json();
    assert_eq!(each(&report, "success"), vec![json!(true); 59]);
    assert_eq!((&report["skipped"], &report["shadow_calls"]), (&json!([]), &json!(0)));
    let steps: u64 = each(&report, "steps").iter().filter_map(Value::as_u64).sum();
    assert_eq!(report["steps"], steps);
    assert!(report["step_seconds"].as_f64().unwrap() > 0.0);
}

#[test]
fn results_and_trace_do_not_depend_on_threads_slots_or_order() {
    let folder = on_small_farm();
    let run = |options: &str| {
        let common =
            "run --map farm.geojson --noise --policy random --gain 0.3 --trace t.csv --json";
        (folder.run(&format!("{common} {options}")).json(), folder.read("t.csv"))
    };
    let (one, trace) = run("--each-field --repeat 2 --threads 1");
    let (many, same_trace) = run("--each-field --repeat 2 --threads 3 --slots 2 --order as-queued");
    assert_eq!((&one["missions"], &one["digest"]), (&many["missions"], &many["digest"]));
    assert!(trace == same_trace);

    let digests = each(&one, "digest");
    assert_ne!(digests[2], digests[3], "each repeat has its own seed");
    assert_eq!(each(&run("007").0, "digest"), digests[2..3], "a mission can be driven alone");
    assert_ne!(each(&run("007 --seed 1").0, "digest"), digests[2..3]);
}

#[test]
fn the_trace_and_the_picture_show_the_drive() {
    let folder = on_small_farm();
    let report = folder
        .run("run --map farm.geojson --trace out/t.csv --svg out/t.svg --json")
        .exits(0)
        .json();
    assert_eq!(each(&report, "fields")[0].as_array().unwrap().len(), 2);
    let trace = folder.read("out/t.csv");
    assert!(trace.starts_with("mission,t,x,y,yaw,speed,lon,lat,"));
    assert_eq!(report["steps"], trace.lines().count() - 1);
    assert!(trace.contains(",\"scout =1+\"\"1\"\",2\",\n") && trace.contains(",\"goto 007\",\n"));
    let first: Vec<f64> =
        trace.lines().nth(1).unwrap().split(',').map_while(|cell| cell.parse().ok()).collect();
    assert_eq!(first[..2], [0.0, 0.1]);
    assert!((first[6] - 11.001).abs() < 0.005 && (first[7] - 50.0).abs() < 0.005);
    assert!(folder.read("out/t.svg").contains("Driven track"));
    assert_eq!(std::fs::read_dir(folder.path("out")).unwrap().count(), 2);

    folder
        .run("run 007 --map farm.geojson --fault dead-scan@5 --svg f.svg")
        .exits(1)
        .says(&["Failed 007: the time ran out"]);
    assert!(folder.read("f.svg").contains("Shield: unusable input"));
}

#[test]
fn a_plan_from_elsewhere_is_driven_only_if_the_checker_accepts_it() {
    let folder = on_small_farm();
    let visit = json!({"field": "007", "entry": 1, "direction": "clockwise"});
    folder.write("good.json", json!({"visits": [visit]}).to_string());
    folder.write("twice.json", json!({"visits": [visit, visit]}).to_string());
    let report = folder.run("run --map farm.geojson --plan good.json --json").exits(0).json();
    let driven = &report["missions"][0]["visits"];
    assert!(driven.as_array().unwrap().len() == 1 && driven[0]["lon"].is_f64());
    assert!(["field", "entry", "direction"].iter().all(|key| driven[0][key] == visit[key]));
    let report = folder
        .run("run --map farm.geojson --plan twice.json --json")
        .exits(1)
        .says(&["a field twice"])
        .json();
    assert_eq!((each(&report, "ending"), &report["steps"]), (vec![json!("refused")], &json!(0)));
}

#[test]
fn a_mission_without_a_feasible_plan_fails_and_is_not_skipped() {
    let folder = on_small_farm();
    folder.write("strict.toml", "task.plan_slip = 0");
    let report = folder
        .run("run --each-field --map farm.geojson --params strict.toml --json")
        .exits(1)
        .json();
    assert_eq!(each(&report, "ending"), ["no_plan", "no_plan"]);
    assert_eq!((each(&report, "success"), &report["skipped"]), (vec![json!(false); 2], &json!([])));
}

#[test]
fn more_missions_than_the_window_holds_are_reported_in_order() {
    let folder = on_small_farm();
    folder.write("brief.toml", "task.stalled_s = 0.5");
    let options = "--each-field --repeat 400 --fault silent-controller@0 --params brief.toml";
    let report = folder.run(&format!("run --map farm.geojson {options} --json")).exits(1).json();
    assert_eq!(each(&report, "mission"), (0..800).collect::<Vec<_>>());
    assert_eq!(each(&report, "ending"), ["stalled"; 800]);
}

#[test]
fn ctrl_c_reports_what_was_driven_and_keeps_the_old_trace() {
    let folder = on_small_farm();
    folder.write("t.csv", "old");
    let mut command =
        folder.command("run 007 --map farm.geojson --repeat 100000 --trace t.csv --json --force");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let count_files = || std::fs::read_dir(folder.path("")).unwrap().count();
    // The report starts after the handler is set.
    let mut first = [0];
    child.stdout.as_mut().unwrap().read_exact(&mut first).unwrap();
    folder.shell(&format!("kill -INT {}", child.id())).exits(0);
    let mut ran = Ran::from(child.wait_with_output().unwrap()).exits(130);
    ran.out.insert(0, first[0].into());
    assert_eq!(ran.json()["interrupted"], true);
    assert_eq!((folder.read("t.csv"), count_files()), ("old".into(), 2));
}

#[test]
fn a_run_whose_reader_has_gone_stops() {
    let folder = on_small_farm();
    let mut command = folder.command("run 007 --map farm.geojson --repeat 3000 --json");
    let (_, unread) = std::io::pipe().unwrap();
    let ran = Ran::of(command.stdout(unread), "").exits(130);
    assert_eq!(ran.err, "");
}

#[test]
fn a_full_disk_leaves_the_old_trace_picture_and_page() {
    let folder = on_small_farm();
    folder.write("lines", r#"{"skill":"scout","field":"007"}"#);
    for writer in [
        "run --trace out",
        "run --svg out",
        "skills lines --trace out",
        "skills lines --svg out",
        "evaluate --only safety --missions 1 --html out",
    ] {
        folder.write("out", "old");
        let limited =
            format!("trap '' XFSZ; ulimit -f 2; fieldproof {writer} --map farm.geojson --force");
        folder.shell(&limited).exits(2).says(&["cannot write", "/out: File too large"]);
        assert_eq!((folder.read("out"), folder.files("").0.len()), ("old".into(), 3), "{writer}");
    }
}

#[test]
fn bad_usage_is_refused_with_its_cause() {
    let folder = on_small_farm();
    for (options, cause) in [
        ("nowhere", "no field \"nowhere\""),
        ("007 007", "named twice"),
        ("--gain 1.5", "from 0 to 1"),
        ("--gain nan", "from 0 to 1"),
        ("--soil-water -1", "from 0 to 2"),
        ("--fault dead-scan", "a kind and a time"),
        ("--fault rain@3", "stale_scan"),
        ("--policy bold", "hostile"),
        ("--policy no.onnx", if cfg!(feature = "onnx") { "no.onnx" } else { "--features onnx" }),
        ("--trace farm.geojson", "would lose what it holds"),
        ("--params missing.toml", "cannot read missing.toml"),
    ] {
        folder.run(&format!("run --map farm.geojson {options}")).exits(2).says(&[cause]);
    }
}

#[test]
fn the_cache_of_costs_changes_no_bit_whatever_its_state() {
    let (folder, params) = (Folder::empty(), Params::default());
    let map = Map::build(synthetic::farm_of(1, 4), params.turning()).unwrap();
    let cached = |name: &str, params: &Params, conditions: &Conditions| {
        drive::edge_costs_in(&folder.path(name), &map, params, conditions, Grip::Unknown).unwrap()
    };
    let dry = simulated_costs(&map, &params, &Conditions::DRY, Grip::Unknown).unwrap();
    assert_eq!(cached("costs", &params, &Conditions::DRY), dry);
    let (name, bytes) = folder.files("costs").0.pop_first().unwrap();
    let path = format!("costs/{name}");
    let inode = || std::os::unix::fs::MetadataExt::ino(&folder.path(&path).metadata().unwrap());
    let written = inode();
    assert_eq!(cached("costs", &params, &Conditions::DRY), dry);
    assert_eq!(inode(), written, "it was read, and not made again");

    let mut flipped = bytes.clone();
    flipped[20] ^= 1;
    for damaged in [&flipped[..], &bytes[..bytes.len() / 2]] {
        folder.write(&path, damaged);
        assert_eq!(cached("costs", &params, &Conditions::DRY), dry);
    }
    assert_eq!(cached(&format!("{path}/below-a-file"), &params, &Conditions::DRY), dry);

    (0..300).for_each(|number| folder.write(&format!("costs/{number}"), ""));
    let mut heavy = params;
    heavy.vehicle.body.mass_kg *= 1.5;
    assert_ne!(cached("costs", &heavy, &Conditions::DRY), dry);
    assert_ne!(cached("costs", &params, &Conditions::WET), dry);
    assert_eq!(folder.files("costs").0.len(), 256);
}
