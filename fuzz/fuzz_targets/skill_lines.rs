//! Any line reads as a request or is refused, and a request waits only for events that there are.
#![no_main]

use fieldproof::fleet::skills::Event;
use fieldproof::skills::Line;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for line in String::from_utf8_lossy(bytes).lines().flat_map(Line::parse) {
        assert!(line.until.iter().flatten().all(|name| Event::NAMES.contains(&name.as_str())));
    }
});
