//! The goldens alone, with no Lean. This is all that `cargo mutants` runs on a mutant.

use std::fs::File;

use fieldproof_harness::golden::{read, replay};
use fieldproof_harness::{Subject, registry};

#[test]
fn the_mirrors_give_the_bits_of_each_golden() {
    for function in registry::all() {
        let path = format!("{}/../../golden/{}.jsonl", env!("CARGO_MANIFEST_DIR"), function.name);
        let cases = read(&path, File::open(&path).unwrap()).unwrap();
        let result = replay(&cases, &Subject::Rust).unwrap();
        assert!(result.ok, "{path}: {:#?}", result.divergences);
    }
}
