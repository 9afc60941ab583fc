//! `run --log`

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use fieldproof::fleet::Params;
use fieldproof::log::{Log, Setting};

use super::replayed;
use crate::common::{Folder, Ran};
use crate::run::small_farm;

fn on_small_farm() -> Folder {
    let folder = Folder::empty();
    small_farm(&folder);
    folder.write("log", "old");
    folder
}

fn count_files(folder: &Folder) -> usize {
    fs::read_dir(folder.path("")).unwrap().count()
}

#[test]
fn a_run_writes_the_same_bytes_on_any_threads_and_slots_and_they_replay() {
    let folder = on_small_farm();
    folder.write("short.toml", "task.stalled_s = 3");
    let run = |options: &str| {
        let run = "run --map farm.geojson --params short.toml --fault dead-scan@20 --each-field";
        let ran = folder.run(&format!("{run} --repeat 2 --noise --policy random --json {options}"));
        ran.exits(1).json()
    };
    let report = run("--log log --force --threads 1 --order as-queued");
    run("--log again --threads 2 --slots 3");
    assert!(fs::read(folder.path("log")).unwrap() == fs::read(folder.path("again")).unwrap());
    assert_eq!(run("")["digest"], report["digest"]);

    let driven = folder.run("replay log --drive --json").exits(0).json();
    assert_eq!((&driven["states"], &driven["missions"]), (&report["steps"], &4.into()));
    fs::rename(folder.path("farm.geojson"), folder.path("moved.geojson")).unwrap();
    assert_eq!(folder.run("replay log --json").exits(0).json()["decisions"], report["steps"]);
    folder.run("replay log --drive").exits(2).says(&["farm.geojson", "--map"]);
    folder.run("replay log --drive --map moved.geojson").exits(0);
}

#[test]
fn a_run_that_is_interrupted_or_killed_leaves_its_log_and_loses_no_earlier_one() {
    for signal in ["INT", "KILL"] {
        let folder = on_small_farm();
        folder.write("log.partial-1.mcap", "left by a kill");
        let mut command =
            folder.command("run 007 --map farm.geojson --repeat 100000 --log log --force");
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let started = (0..6000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            fs::metadata(folder.path("log.partial-2.mcap")).is_ok_and(|file| file.len() > 100_000)
        });
        folder.shell(&format!("kill -{signal} {}", child.id())).exits(0);
        let ran = Ran::from(child.wait_with_output().unwrap());
        let (name, files) = if signal == "INT" { ("log", 3) } else { ("log.partial-2.mcap", 4) };
        let report = replayed(&fs::read(folder.path(name)).unwrap());
        assert!(started && report.ok && count_files(&folder) == files, "{ran:?} {report:?}");
        assert!(signal == "INT" || folder.read("log") == "old");
        assert_eq!(folder.read("log.partial-1.mcap"), "left by a kill");
        assert_eq!((report.interrupted, report.cut_off), (signal == "INT", signal == "KILL"));
    }
}

#[test]
fn a_run_that_does_not_start_keeps_the_old_file() {
    let folder = on_small_farm();
    for (options, cause) in [
        ("nowhere --log log", "no field"),
        ("007 007 --log log", "named twice"),
        ("--log log --trace log", "named twice"),
        ("--log farm.geojson", "farm.geojson"),
        ("--log .", "not a regular file"),
    ] {
        folder.run(&format!("run --map farm.geojson --force {options}")).exits(2).says(&[cause]);
        assert_eq!((folder.read("log"), count_files(&folder)), ("old".into(), 2));
    }
}

#[test]
fn a_log_that_cannot_be_written_is_an_error_and_one_without_a_decision_a_finding() {
    let folder = on_small_farm();
    folder.run("run 007 --map farm.geojson").exits(0);
    let full =
        "trap '' XFSZ; ulimit -f 100; fieldproof run 007 --map farm.geojson --log log --force";
    folder.shell(full).exits(2).says(&["cannot write the log", "log.partial-1.mcap"]);
    assert_eq!(folder.read("log"), "old");

    let params = Params::default();
    folder.shell("chmod 600 log").exits(0);
    Log::create(&folder.path("log"), &Setting::new(&params)).unwrap().finish().unwrap();
    folder.run("replay log").exits(1).says(&["no decision", "1 problem"]);
    folder.shell("ls -l log").says(&["-rw-------"]);
}
