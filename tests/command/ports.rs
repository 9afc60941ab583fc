//! Other programs under test: right ones, wrong ones and broken ones.

use serde_json::{Value, json};

use crate::common::{Folder, PROGRAM};

/// A port that gets its answers from the Rust, and lets some Python change `out` for the case `i`.
fn port(change: &str) -> Folder {
    let folder = Folder::empty();
    let script = format!(
        r#"
import json, math, os, struct, subprocess, sys, time
def plain(value):
    if isinstance(value, list): return [plain(item) for item in value]
    if isinstance(value, str) and value.startswith("0x"): return struct.unpack(">d", bytes.fromhex(value[2:]))[0]
    return value
cases = sys.stdin.read()
replies = subprocess.run([{PROGRAM:?}, "eval", "--bits"], input=cases, capture_output=True, text=True).stdout
for number, (case, reply) in enumerate(zip(cases.splitlines(), replies.splitlines())):
    i, reply = {{key: plain(value) for key, value in json.loads(case)["in"].items()}}, json.loads(reply)
    out = {{key: plain(value) for key, value in reply.get("out", {{}}).items()}}
    {change}
    if "out" in reply: reply["out"] = {{key: repr(value) if isinstance(value, float) else value for key, value in out.items()}}
    print(json.dumps(reply))
"#
    );
    folder.write("port.py", script);
    folder
}

const AGAINST: &str = "--against 'python3 port.py'";

/// The one divergence that a campaign finds.
#[track_caller]
fn hunted(folder: &Folder, arguments: &str) -> Value {
    let mut report =
        folder.run(&format!("hunt {arguments} --cases 8000 --json {AGAINST}")).exits(1).json();
    assert_eq!(report["divergences"].as_array().unwrap().len(), 1, "{report:#}");
    report["divergences"][0].take()
}

#[test]
fn the_example_port_passes_what_it_supports() {
    let folder = Folder::empty();
    folder.copy(&["docs/port.py"]);
    let result = folder.run("check --json --against 'python3 docs/port.py'").exits(0).json();
    assert!(
        result["passed"].as_u64() > Some(1_000) && result["skipped"].as_u64() > Some(1_000),
        "{result}"
    );
    folder
        .run("check shield plan --against 'python3 docs/port.py'")
        .exits(0)
        .says(&["Not supported at all: plan\n", " cases of shield\n"]);
    folder.run("hunt shield reward --against 'python3 docs/port.py'").exits(0);
    for command in ["check", "hunt --cases 100"] {
        folder
            .run(&format!("{command} plan --against 'python3 docs/port.py'"))
            .exits(1)
            .says(&["Nothing was compared"]);
    }
}

#[test]
fn eval_is_a_port_of_each_function() {
    for flags in ["", "--lean --bits"] {
        let result = Folder::empty()
            .run(&format!("check --json --against '{PROGRAM} eval {flags}'"))
            .exits(0)
            .json();
        assert_eq!(result["skipped"], 0);
    }
}

#[test]
fn a_divergence_is_shrunk_saved_and_replayed() {
    let folder = port(
        r#"if "params" not in i and i["half_width"] > 1.1: out["distance"] = i["half_width"] - 1.1"#,
    );
    let divergence = hunted(&folder, "fence");
    assert_eq!(
        (&divergence["class"], &divergence["in"]),
        (&json!("rounding"), &json!({ "half_width": 9.0 }))
    );
    assert!(divergence["count"].as_u64() > Some(100) && divergence["ulps"].as_u64() >= Some(1));
    let replayed = folder.shell(divergence["replay"].as_str().unwrap()).exits(1);
    insta::assert_snapshot!(replayed.out.replace(PROGRAM, "fieldproof"));

    let file = divergence["file"].as_str().unwrap();
    folder.run(&format!("check --file {file} {AGAINST}")).exits(1);
    folder.edit(file, r#""distance":"0x4"#, r#""distance":"0x3"#);
    folder.run("verify").exits(1).says(&[&format!("{file}:1")]);
}

#[test]
fn a_long_table_shrinks_to_the_rows_that_matter() {
    let folder = port(r#"if len(i["arcs"]) > 7 and "out" in reply: reply = {"error": "too long"}"#);
    let input = hunted(&folder, "cost_to_go")["in"].take();
    assert_eq!(input["speeds"], json!(vec![0.0; 8]), "{input}");
}

#[test]
fn each_class_of_divergence_is_told_apart() {
    let classes = [
        ("nan", r#"if i["a"] > 5 and i["b"] > 5: out["value"] = math.nan"#),
        ("sign_of_zero", r#"if out["value"] == 0: out["value"] = 0.0"#),
        ("logic", r#"if 1 < out["value"] < 9: out["value"] += 1"#),
        ("refusal", r#"if i["a"] > 5: reply = {"error": "too large"}"#),
        (
            "rounding",
            r#"if 1 < out["value"] < 9: out["value"] = struct.unpack("f", struct.pack("f", out["value"]))[0]"#,
        ),
    ];
    for (class, change) in classes {
        assert_eq!(hunted(&port(change), "min")["class"], class);
    }
}

#[test]
fn a_case_on_a_computed_threshold_shrinks_along_it() {
    let folder = port(
        r#"if "params" not in i and out["violated"] < 4 and 0 < i["cross_track"] == i["half_width_left"] - 0.8 - 0.3: out["violated"] += 4"#,
    );
    let input = hunted(&folder, "shield")["in"].take();
    let half_width = input["half_width_left"].as_f64().unwrap();
    assert_eq!(input["cross_track"], half_width - 0.8 - 0.3);
    assert_eq!(input["half_width_left"].to_string().len(), 3, "{input}");
}

#[test]
fn a_port_that_compensates_its_sum_is_caught() {
    let folder = port(
        r#"if "params" not in i and out and sum(i["terms"]) >= -2: out["reward"] = math.fsum(i["terms"]) + i["events"] + 0.0 + (-0.5 if i["intervened"] else 0.0) + i["shaping"]"#,
    );
    folder.copy(&["golden/reward.jsonl"]);
    let worked = format!(
        "grep -F '{:#018x}\",\"{:#018x}' golden/reward.jsonl",
        2.5392f64.to_bits(),
        0.4608f64.to_bits()
    );
    let check = format!("{worked} | fieldproof check --file - {AGAINST}");
    folder.shell(&check).exits(1).says(&["[2.5392,0.4608,-3.0,"]);
    folder.run(&format!("check reward {AGAINST}")).exits(1).says(&["rounding in reward"]);
}

#[test]
fn a_broken_port_is_reported_with_the_case_although_it_never_flushed() {
    let breakages = [
        ("os._exit(3)", "it ended with exit status: 3"),
        ("raise ValueError('no such room')", "ValueError: no such room"),
        ("print('hello')", "it printed `hello`"),
        ("os._exit(0)", "it answered too few lines"),
        (
            "reply = {'out': {'wrong': 1}}; print(json.dumps(reply)); continue",
            "has no field `wrong`",
        ),
    ];
    for (breakage, message) in breakages {
        let folder = port(&format!(r#"if i["room"] == -math.inf: {breakage}"#));
        folder.run(&format!("check stop_cap {AGAINST}")).exits(1).says(&[
            "stop_cap: crash",
            r#"input     {"room":"-inf"}"#,
            message,
        ]);
    }
    let divergence = hunted(&port(r#"if i["room"] < -1: os.abort()"#), "stop_cap");
    assert_eq!(
        (&divergence["class"], &divergence["in"]),
        (&json!("crash"), &json!({ "room": "-inf" })).clone()
    );
}

#[test]
fn a_port_that_hangs_is_reported_with_the_case() {
    let folder = Folder::empty();
    let script = r#"while read -r case; do case $case in *fff0000000000000*) sleep 60;; esac; echo '{"unsupported":true}'; done"#;
    folder.write("port.sh", script);
    folder
        .run("check stop_cap --timeout 2 --against 'sh port.sh'")
        .exits(1)
        .says(&["it hung", r#"{"room":"-inf"}"#]);
}

#[test]
fn a_slow_port_and_one_that_leaves_a_child_have_not_hung() {
    let folder = port("time.sleep(0.02)");
    folder.run(&format!("check min --timeout 1 {AGAINST}")).exits(0);
    folder.write("port.sh", format!("sleep 60 & exec {PROGRAM} eval"));
    folder.run("check min --against 'sh port.sh'").exits(0);
}

#[test]
fn a_port_that_fails_only_late_in_a_batch_does_not_pass() {
    let folder = Folder::empty();
    for ending in ["exit 0", "exec sleep 60"] {
        folder.write(
            "port.sh",
            format!("head -n 50 | {PROGRAM} eval; [ $(wc -l < /dev/stdin) -le 50 ] || {ending}"),
        );
        folder
            .run("check min --timeout 3 --against 'sh port.sh'")
            .exits(1)
            .says(&["no single case does it alone"]);
    }
}

#[test]
fn a_divergence_of_the_rust_in_the_evidence_makes_the_audit_red() {
    let folder = port(r#"out["value"] = 7.0"#);
    folder.write(
        "report.json",
        folder.run(&format!("hunt min --cases 9 --no-save --json {AGAINST}")).exits(1).out,
    );
    folder.run("audit --campaign report.json").exits(0).says(&["Lean against python3 port.py"]);
    folder.edit("report.json", r#""subject": "python3 port.py""#, r#""subject": "rust""#);
    assert!(
        folder
            .run("audit --campaign report.json")
            .exits(1)
            .out
            .starts_with("The gate is red. Failed: evidence")
    );
}

#[test]
fn a_port_that_compares_nothing_does_not_pass() {
    let folder = Folder::empty();
    for command in ["true", "false", "cat", "yes"] {
        folder.run(&format!("check fence --against '{command}'")).exits(1);
        folder.run(&format!("hunt fence --cases 300 --against '{command}'")).exits(1);
    }
    folder.run("check --against no-such-program").exits(2).says(&["cannot run `no-such-program`"]);
    assert!(!folder.path("fieldproof-saved").exists());
}
