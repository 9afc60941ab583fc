//! What the audit says of this project.

use serde_json::{Value, json};

use crate::common::Folder;

fn theorem<'a>(audit: &'a Value, name: &str) -> &'a Value {
    audit["theorems"].as_array().unwrap().iter().find(|theorem| theorem["name"] == name).unwrap()
}

#[test]
fn the_summary_matches_its_snapshot() {
    insta::assert_snapshot!(Folder::empty().run("audit").exits(0).out);
}

#[test]
fn a_theorem_is_tied_to_its_domain_its_source_its_rust_and_its_goldens() {
    let checkout = Folder::checkout();
    let audit = checkout.run("audit --json").exits(0).json();
    let corner = theorem(&audit, "shield_corner");
    assert_eq!(
        (&corner["module"], &corner["domain"], &corner["counterexample"]),
        (&json!("Shield"), &json!("binary64"), &json!(false))
    );
    assert!(corner["rust"].as_array().unwrap().contains(&json!("shield::corner_cap")));
    assert!(corner["goldens"].as_array().unwrap().contains(&json!("golden/shield.jsonl")));
    assert_eq!(theorem(&audit, "solve_optimal")["domain"], "exact");
    assert_eq!(theorem(&audit, "checkProposal_iff")["domain"], "discrete");
    assert_eq!(theorem(&audit, "stopCap_rounding")["counterexample"], true);
    for theorem in audit["theorems"].as_array().unwrap() {
        let (name, (file, line)) = (
            theorem["name"].as_str().unwrap(),
            theorem["source"].as_str().unwrap().split_once(':').unwrap(),
        );
        let source = checkout.read(file);
        assert!(
            source.lines().nth(line.parse::<usize>().unwrap() - 1).unwrap().contains(name),
            "{name}"
        );
        assert!(theorem["claim"].as_str().unwrap().len() > 20, "{name} has no plain words");
        assert!(
            theorem["hypotheses"] == json!([]) || theorem["witnessed"] == true,
            "{name} has no example"
        );
        assert_ne!(theorem["rules"], json!([]), "{name} is about no rule");
    }
    assert!(
        audit["definitions"].as_array().unwrap().iter().all(|definition| definition["doc"] != "")
    );
}

#[test]
fn the_audit_names_the_commit_and_a_dirty_tree() {
    let checkout = Folder::checkout();
    let identity = "-c user.name=A -c user.email=a@example.org -c commit.gpgsign=false";
    let commit = checkout
        .shell(&format!(
            "git init -q; git add -A; git {identity} commit -qm Start; git rev-parse HEAD"
        ))
        .exits(0)
        .out;
    let audit = checkout.run("audit --json").exits(0).json();
    assert_eq!((&audit["commit"], &audit["dirty"]), (&json!(commit.trim()), &json!(false)));
    checkout.write("notes.txt", "");
    checkout.run("audit").exits(0).says(&["with uncommitted changes"]);
}

#[test]
fn an_invalid_or_missing_earlier_report_is_refused() {
    let folder = Folder::empty();
    folder.write("old.json", "{\"format\": 1,\n \"theorems\": 3}");
    folder
        .run("audit --since old.json")
        .exits(2)
        .says(&["old.json is not a JSON report of `audit`", "line 2"]);
    folder.run("audit --since lost.json").exits(2).says(&["cannot read lost.json"]);
}

#[test]
fn a_stored_report_is_compared_and_never_written_over() {
    let (folder, sample) = (Folder::empty(), "tests/command/samples/audit.json");
    folder.copy(&[sample]);
    let before = folder.read(sample);
    folder.run(&format!("audit --since {sample} --html {sample}")).exits(2).says(&["would lose"]);
    assert_eq!(folder.read(sample), before);
    let since =
        folder.run(&format!("audit --since {sample} --json")).exits(0).json()["since"].take();
    assert_eq!(since["removed"], json!(["shield_ladder"]));
    let added = since["added"].as_array().unwrap();
    assert!(added.contains(&json!("shield_corner")) && !added.contains(&json!("shield_actuator")));
}

#[test]
fn a_changed_default_is_named_with_both_values() {
    let folder = Folder::empty();
    let report = folder.run("audit --json").exits(0).out;
    folder.write("old.json", report.replace("fenceMargin := 0.3\\n", "fenceMargin := 0.25\\n"));
    let change = "Shield.defaults (fenceMargin := 0.25 -> fenceMargin := 0.3)\n";
    folder.run("audit --since old.json --html audit.html").exits(0).says(&[change]);
    assert!(folder.read("audit.html").contains("was: fenceMargin := 0.25"));
}

#[test]
fn the_page_says_what_each_step_of_the_gate_asks() {
    let folder = Folder::empty();
    let audit = folder.run("audit --json --html audit.html").exits(0).json();
    let questions = folder.read("audit.html").matches("?<div class=\"detail\">").count();
    assert_eq!(questions, audit["gate"]["steps"].as_array().unwrap().len());
}
