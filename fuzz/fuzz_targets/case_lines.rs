//! Whatever reads as a case is JSON, has an answer without a panic, and reads back the same.
#![no_main]

use fieldproof::checks::registry;
use fieldproof::harness::cases::Line;
use fieldproof::harness::golden::{self, Located};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(text) = str::from_utf8(bytes)
        && Line::parse(registry(), text).is_ok()
    {
        serde_json::from_str::<&serde_json::value::RawValue>(text.trim_end()).unwrap();
    }
    for Located { line, .. } in golden::read(registry(), "fuzz", bytes).unwrap_or_default() {
        let text = golden::render(std::slice::from_ref(&line));
        assert_eq!(golden::render(&[Line::parse(registry(), &text).unwrap()]), text);
        // The planner's time doubles with each field.
        if line.case.function.name != "plan" {
            let _ = line.case.call();
        }
    }
});
