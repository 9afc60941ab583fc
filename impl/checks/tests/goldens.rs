//! The goldens alone, with no Lean. This is all that `cargo mutants` runs on a mutant.

use std::fs::File;

use fieldproof_cases::{Answer, Line};
use fieldproof_checked::shield;
use fieldproof_checks::registry;
use fieldproof_harness::Subject;
use fieldproof_harness::golden::{read, replay};

#[test]
fn the_mirrors_give_the_bits_of_each_golden() {
    for function in registry().all() {
        let path = format!("{}/../../golden/{}.jsonl", env!("CARGO_MANIFEST_DIR"), function.name);
        let cases = read(registry(), &path, File::open(&path).unwrap()).unwrap();
        let result = replay(cases.iter().cloned().map(Ok), &Subject::Rust).unwrap();
        assert!(result.ok, "{path}: {:#?}", result.divergences);
        // A port may use other words, but a mirror has those of its model.
        for Line { case, answer, .. } in cases.into_iter().map(|golden| golden.line) {
            if let (Some(Answer::Refusal(lean)), Answer::Refusal(rust)) = (answer, case.call()) {
                assert_eq!(rust, lean);
            }
        }
    }
}

#[test]
fn a_refusal_prints_as_its_reason() {
    let params = shield::Params { latency: -1.0, ..*shield::defaults() };
    let refusal = shield::check(params).unwrap_err();
    assert_eq!(refusal.to_string(), refusal.reason());
}
