//! Campaigns: the same cases however they are run, and reports that add up.

use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::common::{Folder, PROGRAM, Ran};

/// What does not depend on the clock.
fn counts(report: &Value) -> Value {
    let functions = report["functions"].as_array().unwrap().iter();
    functions
        .map(|function| json!([function["name"], function["cases"], function["hits"]]))
        .collect()
}

#[test]
fn a_short_campaign_hits_each_branch() {
    let report = Folder::empty().run("hunt --cases 20000 --json").exits(0).json();
    assert_eq!((&report["never_hit"], &report["divergences"]), (&json!([]), &json!([])));
    assert_eq!(report["cases"], 20_000 * fieldproof::checks::registry().all().len());
}

#[test]
fn a_branch_that_was_never_hit_is_flagged() {
    Folder::empty()
        .run("hunt shield --cases 1000 --inputs uniform")
        .exits(0)
        .says(&["NEVER HIT  rule 0: unusable inputs"]);
}

#[test]
fn threads_and_shards_change_no_case() {
    let folder = Folder::empty();
    let hunt = |more: &str| {
        folder.run(&format!("hunt shield shaping --cases 140001 --json {more}")).exits(0)
    };
    let whole = counts(&hunt("--threads 1").json());
    assert_eq!(counts(&hunt("--threads 5").json()), whole);
    assert_ne!(counts(&hunt("--seed 2").json()), whole);
    for shard in 1..=3 {
        folder.write(&format!("{shard}.json"), hunt(&format!("--shard {shard}/3")).out);
    }
    let merged = folder.run("merge 3.json 1.json 2.json --json").exits(0);
    assert_eq!(counts(&merged.json()), whole);
    folder.write("all.json", merged.out);
    folder
        .run("audit --campaign all.json")
        .exits(0)
        .says(&["cases 280002, functions 2, divergences 0.\n"]);

    folder.run("merge 1.json 3.json").exits(1).says(&["Missing shards: 2/3"]);
    folder.run("merge 1.json 1.json").exits(2).says(&["1.json: shard 1/3 is given twice"]);
    folder.write("few.json", folder.run("hunt shield shaping --cases 999 --shard 2/3 --json").out);
    folder.run("merge 1.json few.json").exits(2).says(&["another count of cases"]);
    folder.edit("2.json", "\"seed\": 1", "\"seed\": 2");
    folder.run("merge 1.json 2.json").exits(2).says(&["another seed"]);
    folder.edit("all.json", "\"models\": \"", "\"models\": \"0");
    folder.run("audit --campaign all.json").exits(0).says(&["It ran on other models"]);
    folder.edit("all.json", "\"format\": 1", "\"format\": 2");
    folder.run("merge all.json").exits(2).says(&["all.json", "reads format 1, not 2"]);
}

#[test]
fn a_time_limit_gives_each_function_a_turn() {
    let report = Folder::empty().run("hunt --time 1ms --json").exits(0).json();
    assert!(
        report["functions"]
            .as_array()
            .unwrap()
            .iter()
            .all(|function| function["cases"].as_u64() > Some(0))
    );
}

#[test]
fn bad_usage_exits_with_2() {
    for arguments in [
        "hunt brake",
        "hunt --cases 0",
        "hunt --time soon",
        "hunt --shard 3/2",
        "hunt --threads 0",
        "check --against ''",
    ] {
        Folder::empty().run(arguments).exits(2);
    }
}

#[test]
fn ctrl_c_prints_what_was_found() {
    let folder = Folder::empty();
    // Wrong for each case. It signals the campaign when it is started for a second batch.
    let port = r#"if [ -e started ]; then kill -INT $PPID; exec sleep 60; fi; touch started; sed 's/.*/{"error":"no"}/'"#;
    folder.write("port.sh", port);
    let report = folder
        .run("hunt fence --time 1h --threads 1 --against 'sh port.sh' --json")
        .exits(1)
        .json();
    assert_eq!((&report["interrupted"], &report["cases"]), (&json!(true), &json!(4096)));
    assert_eq!(report["divergences"][0]["class"], "refusal");
}

/// The most memory that a campaign held, in kB.
#[cfg(target_os = "linux")]
fn peak_memory(cases: &str) -> u64 {
    let folder = Folder::empty();
    let mut child = folder
        .program(PROGRAM)
        .args(["hunt", "shield", "--cases", cases])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut peak = 0;
    while child.try_wait().unwrap().is_none() {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        peak = line.map_or(peak, |line| line.trim_end_matches("kB").trim().parse().unwrap());
        std::thread::sleep(Duration::from_millis(2));
    }
    Ran::from(child.wait_with_output().unwrap()).exits(0);
    peak
}

/// A leak of the replies alone would take 40 bytes for each case.
#[test]
#[cfg(target_os = "linux")]
fn memory_does_not_grow_with_the_cases() {
    let (few, many) =
        (peak_memory("3e5"), peak_memory(if cfg!(debug_assertions) { "3e6" } else { "1e8" }));
    assert!(many < few + 20_000, "{few} kB, then {many} kB");
}

#[test]
fn a_stored_report_is_read_whole_and_its_words_stay_text() {
    let (folder, sample) = (Folder::empty(), "tests/command/samples/hunt.json");
    folder.copy(&[sample]);
    let stored: Value = serde_json::from_str(&folder.read(sample)).unwrap();
    let merge = format!("merge {sample} --no-save");
    assert_eq!(folder.run(&format!("{merge} --json")).exits(1).json(), stored);

    folder.write(sample, folder.read(sample).replace("port.py", r"<script>\u001b[2J"));
    let audit = format!("audit --campaign {sample} --html audit.html");
    for (arguments, code) in [(merge, 1), (audit, 0)] {
        assert!(!folder.run(&arguments).exits(code).says(&["<script> [2J"]).out.contains('\x1b'));
    }
    assert_eq!(folder.read("audit.html").matches("<script>").count(), 1);
    assert!(!folder.read("audit.html").contains('\x1b'));
}
