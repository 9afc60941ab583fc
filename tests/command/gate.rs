//! The gate turns red and names the cause.

use std::fs;

use fieldproof::lean::Files;
use fieldproof::statements::Statements;

use crate::common::{Folder, Ran};

#[test]
fn the_gate_is_green_on_this_checkout_and_on_the_embedded_copies() {
    let gate = Folder::checkout().run("verify --json").exits(0).json();
    assert_eq!(gate["ok"], true);
    assert!(
        gate["steps"]
            .as_array()
            .unwrap()
            .iter()
            .all(|step| step["ok"] == true && step["detail"].is_string())
    );
    Folder::empty().run("verify").exits(0).says(&["no checkout here", "The gate is green."]);
}

#[test]
fn an_edited_golden_fails_the_gate() {
    let checkout = Folder::checkout();
    checkout.edit("golden/fence.jsonl", r#""distance":"0x3ffe666666666667""#, r#""distance":1.9"#);
    let ran =
        Ran::of(checkout.command("verify").env("GITHUB_ACTIONS", "true"), "").exits(1).says(&[
            "golden/fence.jsonl:1: Lean gives another answer",
            "distance: 1.9 -> 1.9000000000000001 (1 ULP)",
            "::error file=golden/fence.jsonl,line=1,title=fieldproof verify%3A goldens::",
        ]);
    assert_eq!(ran.failed_steps(), ["goldens", "replay"]);
    checkout.run("export").exits(0);
    assert_eq!(checkout.files("golden"), Folder::checkout().files("golden"));
}

#[test]
fn a_missing_empty_cut_or_stray_golden_file_fails_the_gate() {
    let checkout = Folder::checkout();
    fs::remove_file(checkout.path("golden/reward.jsonl")).unwrap();
    checkout.write("golden/shield.jsonl", "");
    checkout.write(
        "golden/residual.jsonl",
        checkout.read("golden/residual.jsonl").lines().next().unwrap(),
    );
    checkout.write("golden/plan.jsonl", &checkout.read("golden/plan.jsonl")[..50]);
    checkout.write("golden/brake.jsonl", "");
    checkout.run("verify").exits(1).says(&[
        "golden/reward.jsonl is missing",
        "golden/shield.jsonl is empty",
        "golden/residual.jsonl: its answers stand, but it lacks 635 of the 636 inputs",
        "golden/plan.jsonl:1: the line is not a JSON object",
        "golden/brake.jsonl: no checked function has this name",
    ]);
    checkout.run("check reward").exits(2).says(&["golden/reward.jsonl is missing"]);
    checkout.run("check shield").exits(2).says(&["golden/shield.jsonl is empty"]);
}

#[test]
fn a_checkout_without_goldens_does_not_pass_on_the_embedded_ones() {
    let checkout = Folder::checkout();
    fs::remove_dir_all(checkout.path("golden")).unwrap();
    assert_eq!(checkout.run("verify").exits(1).failed_steps(), ["statements", "goldens", "replay"]);
}

#[test]
fn a_broken_proof_fails_the_gate_the_export_and_the_audit() {
    let checkout = Folder::checkout();
    checkout.append(
        "spec/Fieldproof/Proofs/Automaton.lean",
        "\ntheorem too_good : 1 = 2 := by\n  decide\n",
    );
    let ran = checkout
        .run("verify")
        .exits(1)
        .says(&["spec/Fieldproof/Proofs/Automaton.lean:", "in `too_good`"]);
    assert_eq!(ran.failed_steps(), ["proofs", "axioms", "statements", "mirrors"]);
    checkout.run("export --check").exits(1).says(&["the gate is red until the proofs build"]);
    checkout.run("export").exits(1).says(&["in `too_good`"]);
    let audit = checkout.run("audit --html audit.html").exits(1);
    assert!(audit.out.starts_with("The gate is red. Failed: proofs"), "{audit:?}");
    let page = checkout.read("audit.html");
    assert!(page.find("The gate is red").unwrap() < page.find("<h1>").unwrap());
    assert_eq!(checkout.run("audit --json").json()["theorems"], serde_json::json!([]));
}

#[test]
fn a_model_or_a_mirror_without_its_counterpart_fails_the_gate() {
    let checkout = Folder::checkout();
    checkout.write("spec/Fieldproof/GearBox.lean", "def Fieldproof.GearBox.topGear : Nat := 2\n");
    checkout.append("spec/Fieldproof.lean", "import Fieldproof.GearBox\n");
    checkout.write("impl/checked/src/horn.rs", "");
    checkout.run("verify").exits(1).says(&[
        "spec/Fieldproof/GearBox.lean: this model has no mirror impl/checked/src/gear_box.rs",
        "`GearBox.topGear` has no mirror",
        "no checked function runs `GearBox.topGear`",
        "impl/checked/src/horn.rs: this module has no model",
    ]);
}

#[test]
fn a_program_built_from_other_mirrors_refuses_to_check() {
    let checkout = Folder::checkout();
    checkout.edit("impl/checked/src/shield.rs", "0.0 < room", "0.0 > room");
    let ran = checkout
        .run("verify")
        .exits(1)
        .says(&["impl/checked/src/shield.rs: this program was built from another"]);
    assert_eq!(ran.failed_steps(), ["build"]);
    checkout.run("check").exits(2).says(&["rebuild"]);
    checkout.run("hunt --cases 1").exits(2).says(&["rebuild"]);
}

#[test]
fn goldens_that_windows_saved_are_still_fresh() {
    let checkout = Folder::checkout();
    for path in ["golden/fence.jsonl", "golden/theorems.toml"] {
        checkout.write(path, checkout.read(path).replace('\n', "\r\n"));
    }
    checkout.run("verify").exits(0);
}

#[test]
fn pinned_statements_are_read_in_their_version_and_size_alone() {
    let pinned =
        |bytes: &[u8]| Statements::pinned(&Files([("theorems.toml".into(), bytes.into())].into()));
    let sample = include_str!("samples/theorems.toml");
    let utf16: Vec<u8> =
        format!("\u{feff}{sample}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [sample.as_bytes(), &utf16] {
        assert_eq!(pinned(bytes).unwrap().render().unwrap(), sample);
    }
    let refusal = |text: &str| format!("{:#}", pinned(text.as_bytes()).unwrap_err());
    assert!(refusal("format = 2\nclaims = []").ends_with("reads format 1, not 2"));
    assert!(refusal(&"#".repeat(5 << 20)).ends_with("larger than 4 MiB"));
}

#[test]
fn many_divergences_are_named_and_few_are_shown() {
    let checkout = Folder::checkout();
    for name in ["min", "max", "clamp", "fence"] {
        let path = format!("golden/{name}.jsonl");
        let key = if name == "fence" { "distance" } else { "value" };
        checkout.edit(&path, &format!(r#""{key}":"0x3"#), &format!(r#""{key}":"0x4"#));
    }
    let ran = checkout.run("verify").exits(1).says(&["clamp: logic in", "fence: logic in"]);
    assert_eq!(ran.out.matches("check --file -").count(), 2);
}
