//! `fieldproof orchard`

use std::path::Path;
use std::sync::atomic::AtomicBool;

use fieldproof::description::Outputs;
use fieldproof::log::{self, Reader};
use fieldproof::orchard::{self, Orchard, Settings, file};
use serde_json::{Value, json};

use crate::common::{Folder, ROOT};

const SMALL: &str = "orchard run --aisles 2 --row-length 8 --headland 7.5";

#[test]
fn a_turn_is_given_and_drawn() {
    let folder = Folder::empty();
    let turn =
        folder.run("orchard turn --offset -7 --room 6.4 --svg turn.svg --json").exits(0).json();
    assert_eq!((&turn["kind"], &turn["radius_m"]), (&json!("u-turn"), &json!(3.5)));
    assert!((turn["reach_m"].as_f64().unwrap() - 4.674579).abs() < 1e-6);
    assert!(
        ["Swept body", "Reach", "Trunk"]
            .iter()
            .all(|label| folder.read("turn.svg").contains(label))
    );
    let none = folder.run("orchard turn --offset 7 --room 3.2 --json").exits(0).json();
    assert_eq!((&none["kind"], &none["length_m"]), (&json!("none"), &Value::Null));
    folder.run("orchard turn --offset nan --room 5").exits(2).says(&["the offset must be"]);
}

#[test]
fn the_trace_bears_out_the_report_and_lean_and_the_log_each_decision() {
    let folder = Folder::empty();
    let files = "--trace run.csv --log run.mcap --svg run.svg";
    let report = folder.run(&format!("{SMALL} {files} --shadow --json")).exits(0).json();
    assert_eq!([&report["aisles"], &report["covered"], &report["contacts"]], [2, 2, 0]);
    assert_eq!(report["shadow_functions"]["shield"], report["steps"]);
    assert_eq!(folder.run("replay run.mcap --json").exits(0).json()["decisions"], report["steps"]);
    assert!(folder.read("run.svg").contains("2 of 2 aisles covered"));

    let trace = folder.read("run.csv");
    assert!(trace.starts_with("mission,t,x,y,yaw,speed,"));
    let cross_track_m = |row: &str| {
        let [x, y] = [2, 3].map(|at| row.split(',').nth(at).unwrap().parse::<f64>().unwrap());
        (34.0..=42.0).contains(&y).then(|| (x + 63.25).abs().min((x + 59.75).abs()))
    };
    let worst_m = trace.lines().skip(1).filter_map(cross_track_m).fold(0.0, f64::max);
    assert!((report["worst_cross_track_m"].as_f64().unwrap() - worst_m).abs() < 1e-9);
}

#[test]
fn an_aisle_that_is_not_covered_is_a_finding_with_a_reason() {
    let ran = Folder::empty().run(&format!("{SMALL} --stray -59.75,38"));
    ran.exits(1).says(&["Aisle 1 is not covered", "an obstacle at (-59.", "1 of 2 aisles covered"]);
}

#[test]
fn the_examples_read_and_the_surveyed_one_has_the_defaults() {
    let read =
        |name: &str| file::read(&Path::new(ROOT).join("examples/orchards").join(name)).unwrap();
    assert_eq!(read("surveyed.toml"), Orchard::default());
    for name in ["long-line.toml", "obstructed.toml"] {
        assert_eq!((read(name).check(), read(name).long_lines.len()), (Ok(()), 1));
    }
}

#[test]
fn bad_blocks_are_refused_with_their_place() {
    let folder = Folder::empty();
    for (text, said) in [
        ("[block]\npich_m = 3", "block.toml:2: unknown field `pich_m`"),
        ("[block]\naisles = 0", "block.aisles must be from 1"),
        ("[block]\npitch_m = nan", "block.pitch_m must be"),
        ("[block]\npitch_m = 1.2", "the padded machine and a tree line need 1.71"),
        ("[block]\npitch_m = 1.7", "need 1.71"),
        ("[block]\norigin = [1,5, 2,5]", "block.toml:2: invalid length 4, expected two numbers"),
        ("\"\\u001b[2J\" = 1", "unknown field `\u{fffd}[2J`"),
        (&format!("x = [{}]", "1,".repeat(1 << 20)), "larger than 2 MiB"),
        ("\n", "is empty"),
        ("format = 2\n[rows]", "reads format 1, not 2"),
        ("[[stray_trees]]\nx = -63.25\ny = 41", "stands where the machine starts"),
        ("[[stray_trees]]\nx = -62.57\ny = 42", "or within its padding"),
        ("[[long_lines]]\nafter_aisle = 17\nend = 'far'\npast_m = 1", "no tree line follows"),
    ] {
        folder.write("block.toml", text);
        folder.run("orchard run block.toml").exits(2).says(&["block.toml", said]);
    }
}

#[test]
fn masks_follow_the_file_and_the_options() {
    let folder = Folder::empty();
    folder.write("block.toml", "\u{feff}[block]\r\norigin = [0, 0]\r\naisles = 9\r\n");
    folder.run("orchard masks block.toml --aisles 2 --heading 0 --out maps").exits(0);
    assert!(folder.read("maps/speed_mask.yaml").contains("origin: [-35.0, -26.75, 0.0]"));
    let image = std::fs::read(folder.path("maps/keepout_mask.pgm")).unwrap();
    assert!(image.starts_with(b"P5\n452 228\n255\n"));
    let masks =
        |pitch| folder.run(&format!("orchard masks --heading 0 --out maps --pitch {pitch}"));
    masks(1.8).exits(0).says(&["only 0.80 m of an aisle"]);
    assert_eq!(masks(2.0).exits(0).err, "");
}

#[test]
fn the_least_pitch_is_covered_and_a_level_of_grip_is_refused() {
    let folder = Folder::empty();
    folder.run("orchard run --pitch 1.71 --aisles 3 --row-length 5").exits(0);
    folder.run(&format!("{SMALL} --grip 2")).exits(2).says(&["no levels of grip"]);
}

#[test]
fn a_run_that_is_stopped_closes_its_log_and_writes_nothing_else() {
    let (folder, stop) = (Folder::empty(), AtomicBool::new(false));
    let paths = ["trace", "log", "svg"].map(|name| folder.path(name));
    let mut long = Orchard::default();
    long.block.row_length_m = 2000.0;
    let outcome = std::thread::scope(|scope| {
        let [trace, log, svg] = paths.clone().map(Some);
        let outputs = Outputs { trace, log, svg };
        let (long, stop) = (&long, &stop);
        let run =
            scope.spawn(move || orchard::run(long, &Settings::default(), &outputs, None, stop));
        while !(paths[1].exists() || run.is_finished()) {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        stop.store(true, std::sync::atomic::Ordering::Relaxed);
        run.join().unwrap().unwrap()
    });
    assert!(!outcome.ok && outcome.report.ending == orchard::report::Ending::Interrupted);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
    let replayed = log::replay(Reader::open(&paths[1]).unwrap(), None).unwrap();
    assert!(replayed.ok && replayed.interrupted && !replayed.cut_off);
}
