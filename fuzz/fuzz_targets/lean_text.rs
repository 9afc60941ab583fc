//! The readers of Lean's source and of its messages take any text, and name only lines that exist.
#![no_main]

use fieldproof::gate::{Finding, forbidden_words};
use fieldproof::lean::Files;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for (line, word) in forbidden_words(text) {
        assert!(text.lines().nth(line - 1).unwrap().contains(word));
    }
    let spec = Files([("A.lean".into(), text.into())].into());
    let _ = Finding::of_lean(&format!("A.lean:{text}"), &spec);
});
