//! The goldens alone, with no Lean. This is all that `cargo mutants` runs on a mutant.

use std::fs::File;

use fieldproof_harness::cases::Line;
use fieldproof_harness::golden::{read, replay};
use fieldproof_harness::{Answer, Subject, registry};

#[test]
fn the_mirrors_give_the_bits_of_each_golden() {
    for function in registry::all() {
        let path = format!("{}/../../golden/{}.jsonl", env!("CARGO_MANIFEST_DIR"), function.name);
        let cases = read(&path, File::open(&path).unwrap()).unwrap();
        let result = replay(cases.iter().cloned().map(Ok), &Subject::Rust).unwrap();
        assert!(result.ok, "{path}: {:#?}", result.divergences);
        // A port may use other words, but a mirror has those of its model.
        for Line { case, answer, .. } in cases.into_iter().map(|golden| golden.line) {
            if let (Some(Answer::Refusal(lean)), Err(rust)) =
                (answer, function.call(&case.params, &case.input))
            {
                assert_eq!((rust.reason(), rust.to_string()), (lean.as_str(), lean.clone()));
            }
        }
    }
}
