//! Regenerating goldens, and pinning cases of one's own.

use fieldproof::checks::registry;
use std::fs;

use crate::common::Folder;

const CASE: &str = r#"{"fn":"stop_cap","in":{"room":4.3}}"#;

#[test]
fn an_export_from_nothing_gives_the_committed_bytes() {
    let checkout = Folder::checkout();
    let committed = checkout.files("golden").filter(|path| !path.starts_with("saved/"));
    fs::remove_dir_all(checkout.path("golden")).unwrap();
    checkout.run("export --check").exits(1);
    assert!(!checkout.path("golden").exists());
    checkout.run("export --threads 1").exits(0);
    assert_eq!(checkout.files("golden"), committed);
    checkout.run("export --check").exits(0).says(&["0 of "]);
}

#[test]
fn an_export_outside_a_checkout_needs_a_folder() {
    let folder = Folder::empty();
    folder.run("export").exits(2).says(&["--to"]);
    folder.run("export --to vectors").exits(0);
    assert_eq!(folder.files("vectors"), Folder::checkout().files("golden"));
}

#[test]
fn a_failed_export_leaves_the_old_goldens_whole() {
    let checkout = Folder::checkout();
    checkout.write("golden/min.jsonl", "");
    checkout.write("golden/shield.jsonl", "");
    let before = checkout.files("golden");
    // The size limit lets the first file be written, and kills the process in the middle of the second.
    assert_ne!(checkout.shell("ulimit -f 200; exec fieldproof export").code, 0);
    assert_eq!(checkout.files("golden"), before);
    checkout
        .shell("trap '' XFSZ; ulimit -f 200; fieldproof export")
        .exits(2)
        .says(&["cannot write", "shield.jsonl"]);
    assert_eq!(checkout.files("golden"), before);

    checkout.append("spec/Fieldproof/Automaton.lean", "def broken : Nat := true\n");
    checkout
        .run("export")
        .exits(1)
        .says(&["Fieldproof/Automaton.lean", "building the models failed"]);
    assert_eq!(checkout.files("golden"), before);
}

#[test]
fn a_pinned_case_gets_its_answer_from_lean_and_is_replayed() {
    let checkout = Folder::checkout();
    let passed =
        || checkout.run("check stop_cap --json").exits(0).json()["passed"].as_u64().unwrap();
    let before = passed();
    let with_a_wrong_answer = CASE.replace("}}", r#"},"out":{"speed":99}}"#);
    let file = checkout.pipe(with_a_wrong_answer, "pin --json").exits(0).json()["file"]
        .as_str()
        .unwrap()
        .to_owned();
    assert_eq!(passed(), before + 1);
    checkout.run("export --check").exits(0);
    checkout.edit(&file, r#""speed":"0x4"#, r#""speed":"0x3"#);
    checkout.run("check stop_cap").exits(1).says(&[&format!("{file}:1")]);
    checkout.run("export").exits(0).says(&["1 case changed"]);
    assert_eq!(passed(), before + 1);
}

#[test]
fn what_is_typed_into_a_golden_file_is_kept() {
    let checkout = Folder::checkout();
    let copied = checkout
        .read("golden/stop_cap.jsonl")
        .lines()
        .next()
        .unwrap()
        .replace("0x4010000000000000", "4.5");
    checkout.append(
        "golden/stop_cap.jsonl",
        &format!("{}\n{copied}\n", CASE.replace("}}", r#"},"ticket":[12]}"#)),
    );
    checkout.run("check stop_cap").exits(2).says(&["the case has no `out`"]);
    checkout.append("golden/fence.jsonl", r#"{"fn":"fence","in":{"halfwidth":4.31}}"#);
    checkout.run("export").exits(0).says(&["added by hand", "keeps the unreadable file"]);
    let kept = checkout.shell("cat golden/saved/* golden/.unreadable/*").exits(0);
    kept.says(&[
        r#""0x4011333333333333"},"out""#,
        r#""ticket":[12]"#,
        r#""0x4012000000000000"},"out""#,
        "halfwidth",
    ]);
    checkout.run("export --check").exits(0);
}

#[test]
fn an_unreadable_golden_file_is_kept_byte_for_byte() {
    let (checkout, latin1) = (Folder::checkout(), b"{\"why\":\"Gr\xfcnland\"}\n");
    checkout.write("golden/min.jsonl", latin1);
    checkout.run("export").exits(0);
    assert_eq!(checkout.files("golden/.unreadable").0.into_values().collect::<Vec<_>>(), [latin1]);
}

#[test]
fn a_crash_of_a_fuzzer_becomes_a_saved_case() {
    let folder = Folder::empty();
    let line = fieldproof::harness::cases::Line::parse(registry(), CASE).unwrap();
    folder.write("crash-1", fieldproof::harness::fuzz::encode(registry(), &line.case));
    folder.run("pin --crash crash-1").exits(0).says(&["fieldproof-saved/stop_cap-"]);
    folder.write("crash-2", [255]);
    folder.run("pin --crash crash-2").exits(2).says(&["crash-2 is not an input"]);
}

#[test]
fn pins_of_another_format_are_kept() {
    let checkout = Folder::checkout();
    checkout.edit("golden/theorems.toml", "format = 1", "format = 2");
    let newer = checkout.read("golden/theorems.toml");
    checkout.run("export").exits(0).says(&["keeps the unreadable file"]);
    assert_eq!(checkout.shell("cat golden/.unreadable/*-theorems.toml").exits(0).out, newer);
}

#[test]
fn a_huge_golden_file_is_refused_unread() {
    let checkout = Folder::checkout();
    std::fs::File::create(checkout.path("golden/min.jsonl")).unwrap().set_len(1 << 40).unwrap();
    checkout.run("check").exits(2).says(&["min.jsonl", "larger than 256 MiB"]);
}
