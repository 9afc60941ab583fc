//! Whatever reads as a port's reply agrees with itself when it is written and read again.
#![no_main]

use fieldproof::checks::registry;
use fieldproof::harness::cases::{Style, parse_reply};
use fieldproof::harness::{divergence, fuzz};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(function) = fuzz::function(registry(), bytes) else { return };
    if let Ok(answer) = parse_reply(function, &String::from_utf8_lossy(&bytes[1..])) {
        let again = parse_reply(function, &answer.json(function, Style::Decimal)).unwrap();
        assert_eq!(divergence::compare(function, &answer, &again), None);
    }
});
