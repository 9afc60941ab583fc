//! An output replaces only an earlier one of its kind, and a kill leaves nothing hidden.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use fieldproof::drive::{SAVED_SCENARIO, TRACE};
use fieldproof::farm::{MAP_EXPORT, PICTURE, PLAN_EXPORT};
use fieldproof::log::LOG;
use fieldproof::store::{self, Kind};

use crate::common::{Folder, ROOT};
use crate::released::stored;
use crate::run::small_farm;

const PLAN: &str = "plan 007 --map farm.geojson --cost length --accept-assumed";
const RUN: &str = "run 007 --map farm.geojson";
const ORCHARD: &str = "orchard run --aisles 1 --row-length 5";
/// A command, its option, and a file of a kind that no other row writes.
const WRITERS: [(&str, &str, &str); 13] = [
    ("map farm.geojson", "--geojson", "map.geojson"),
    ("map farm.geojson", "--svg", "picture.svg"),
    (PLAN, "--geojson", "plan.geojson"),
    (PLAN, "--route", "route.csv"),
    (PLAN, "--route", "route.gpx"),
    (PLAN, "--route", "route.plan"),
    (PLAN, "--route", "route.yaml"),
    (RUN, "--trace", "trace.csv"),
    (RUN, "--log", "log.mcap"),
    ("run 007 --map farm.geojson --traffic=walk", "--save-scenario", "scenario.json"),
    (ORCHARD, "--trace", "orchard.csv"),
    ("evaluate --map farm.geojson --only safety --missions 1", "--html", "page.html"),
    ("audit", "--html", "audit.html"),
];
const FOREIGN: [&[u8]; 9] = [
    include_bytes!("../../examples/farm.geojson"),
    include_bytes!("../../examples/vehicle.toml"),
    include_bytes!("../../examples/plan.json"),
    include_bytes!("../../examples/scenarios/busy-lane.json"),
    include_bytes!("samples/params.toml"),
    b"<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 9 9\"><title>farm</title></svg>",
    b"<!DOCTYPE html><html lang=\"en\"><head><meta charset=\"utf-8\"><title>fieldproof audit</title>",
    b"mission,t,x,y\n0,0,0,0\n",
    b"\x89MCAP0\r\n\x01\x13\0\0\0\0\0\0\0\x04\0\0\0ros2\x07\0\0\0libmcap",
];

/// The command ends before it reads its map, which is why none needs to be there.
#[track_caller]
fn assert_keeps(folder: &Folder, command: &str, file: &str, bytes: &[u8]) {
    folder.write(file, bytes);
    let ran = folder.run(command).exits(2).says(&[file, "--force"]);
    assert!(ran.out.is_empty() && fs::read(folder.path(file)).unwrap() == bytes, "{command}");
}

fn may_replace(folder: &Folder, kind: Kind, file: &str) -> bool {
    store::check_outputs(&[], [(kind, &folder.path(file))], false).is_ok()
}

#[test]
fn an_output_replaces_its_own_kind_and_no_other() {
    let (folder, bare) = (Folder::empty(), Folder::empty());
    small_farm(&folder);
    let written = WRITERS.map(|(command, option, file)| {
        folder.write(file, "");
        for _ in 0..2 {
            let ran = folder.run(&format!("{command} {option} {file}"));
            assert!(ran.code < 2, "{ran:?}");
        }
        fs::read(folder.path(file)).unwrap()
    });
    for ((command, option, file), own) in WRITERS.into_iter().zip(&written) {
        let others = written.iter().filter(|&other| other != own).map(Vec::as_slice);
        for bytes in others.chain(FOREIGN) {
            assert_keeps(&bare, &format!("{command} {option} {file}"), file, bytes);
        }
    }
}

#[test]
fn each_output_option_keeps_a_foreign_file() {
    for (command, file) in [
        ("plan --svg out", "out"),
        ("run --svg out", "out"),
        ("skills --svg out", "out"),
        ("skills --log out", "out"),
        ("skills --trace out", "out"),
        ("traffic --save-scenario out.json", "out.json"),
        ("traffic --save-scenario out.json", "out.toml"),
        ("orchard run --log out", "out"),
        ("orchard run --svg out", "out"),
        ("orchard turn --offset 3.5 --room 8.2 --svg out", "out"),
        ("orchard masks --aisles 1", "keepout_mask.pgm"),
        ("orchard masks --aisles 1", "speed_mask.yaml"),
        ("export --to out", "out/fence.jsonl"),
        ("export --to out", "out/theorems.toml"),
    ] {
        let folder = Folder::empty();
        FOREIGN.iter().for_each(|bytes| assert_keeps(&folder, command, file, bytes));
    }
}

#[test]
fn an_edited_output_is_replaced_only_by_force() {
    let folder = Folder::empty();
    small_farm(&folder);
    let masks = "orchard masks --aisles 1";
    for (command, file, old, new) in [
        ("map farm.geojson --geojson out.json", "out.json", "[11.0014,", "[11.0015,"),
        (&format!("{PLAN} --route out.plan"), "out.plan", "\"frame\": 3", "\"frame\": 0"),
        (&format!("{PLAN} --route out.csv"), "out.csv", "forward", "reverse"),
        (masks, "speed_mask.yaml", "negate: 0", "negate: 1"),
    ] {
        folder.run(command).exits(0);
        let written = folder.read(file);
        folder.edit(file, old, new);
        folder.run(command).exits(2).says(&[file, "edited", "--force"]);
        folder.run(&format!("--force {command}")).exits(0);
        assert_eq!(folder.read(file), written);
    }
    let mut image = fs::read(folder.path("keepout_mask.pgm")).unwrap();
    *image.last_mut().unwrap() ^= u8::MAX;
    assert_keeps(&folder, masks, "keepout_mask.pgm", &image);
}

#[test]
fn a_violation_is_saved_again_until_its_vehicle_is_edited() {
    let folder = Folder::empty();
    small_farm(&folder);
    let command = "traffic --map farm.geojson --scenarios 1 --scripts stand --unshielded --save-scenario v.json";
    folder.run(command).exits(1);
    folder.run(command).exits(1);
    folder.edit("v.toml", "max_speed = 6", "max_speed = 5");
    folder.run(command).exits(2).says(&["v.toml", "edited"]);
}

#[test]
fn pinning_again_keeps_the_cases_that_a_user_added() {
    let (folder, case) = (Folder::empty(), r#"{"fn":"stop_cap","in":{"room":4.3}}"#);
    let pin = || folder.pipe(case, "pin --json").exits(0).json()["file"].take();
    let file = pin();
    assert_eq!(pin(), file);
    folder.append(file.as_str().unwrap(), &case.replace("4.3", "5"));
    assert_ne!(pin(), file);
    assert_eq!(folder.read(file.as_str().unwrap()).lines().count(), 2);
}

#[test]
fn outputs_of_the_released_version_may_be_replaced() {
    let folder = stored(&["map.geojson", "scenario.json", "skills.mcap"]);
    folder.copy(&["docs/farm.svg", "golden", "tests/command/samples/trace.csv"]);
    for (kind, file) in [
        (MAP_EXPORT, "map.geojson"),
        (SAVED_SCENARIO, "scenario.json"),
        (LOG, "skills.mcap"),
        (PICTURE, "docs/farm.svg"),
        (TRACE, "tests/command/samples/trace.csv"),
    ] {
        assert!(
            may_replace(&folder, kind, file) && !may_replace(&folder, PLAN_EXPORT, file),
            "{file}"
        );
    }
    let project = fieldproof::project::find(ROOT.as_ref()).unwrap();
    fieldproof::export::check_outputs(&project, &folder.path("golden"), false).unwrap();

    let field = folder.read("map.geojson").lines().nth(2).unwrap().to_owned();
    folder.edit("map.geojson", &field, &format!("{field}\n{}", field.replace("Côte", "Added")));
    assert!(!may_replace(&folder, MAP_EXPORT, "map.geojson"));

    // Those versions wrote the same, but for the checksum.
    small_farm(&folder);
    folder.run(&format!("{PLAN} --geojson plan.geojson")).exits(0);
    folder.run("orchard masks --aisles 1").exits(0);
    let unsealed = r#"sed -i.sealed -e '/^#/d' -e 's/"checksum":"[^"]*",//' plan.geojson *.yaml"#;
    folder.shell(unsealed).exits(0);
    assert!(!may_replace(&folder, MAP_EXPORT, "plan.geojson"));
    folder.run(&format!("{PLAN} --geojson plan.geojson")).exits(0);
    folder.run("orchard masks --aisles 2").exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_killed_run_leaves_only_its_log() {
    for signal in ["KILL", "TERM"] {
        let folder = Folder::empty();
        small_farm(&folder);
        let options = "--repeat 100000 --slots 3 --json --trace t.csv --log l.mcap --svg p.svg";
        let mut command = folder.command(&format!("{RUN} {options}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains("\"mission\":1")));
        folder.shell(&format!("kill -{signal} {}", child.id())).exits(0);
        lines.for_each(drop);
        assert!(!child.wait().unwrap().success());
        assert_eq!(folder.shell("ls -A").out, "farm.geojson\nl.mcap\n", "{signal}");
    }
}
