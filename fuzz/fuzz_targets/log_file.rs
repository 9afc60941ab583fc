//! Any bytes read as a log or are refused, and so does the sample with any of its bytes changed.
#![no_main]

use std::io::Cursor;
use std::sync::LazyLock;

use fieldproof::log::{Reader, replay};

/// With no compression and no checksum, so that a changed byte reaches the replay.
static PLAIN: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let options = mcap::WriteOptions::new().use_chunks(false).calculate_data_section_crc(false);
    let mut writer = options.create(Cursor::new(Vec::new())).unwrap();
    let sample = include_bytes!("../../tests/command/logs/sample.mcap");
    for message in mcap::MessageStream::new(sample).unwrap() {
        writer.write(&message.unwrap()).unwrap();
    }
    writer.finish().unwrap();
    writer.into_inner().into_inner()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut changed = PLAIN.clone();
    for &[low, middle, high, byte] in bytes.as_chunks().0 {
        changed[u32::from_le_bytes([low, middle, high, 0]) as usize % PLAIN.len()] = byte;
    }
    for reader in [bytes, &changed].into_iter().flat_map(Reader::new) {
        let report = replay(reader, None).unwrap();
        assert!(!report.ok || (report.decisions > 0 && report.differing == 0));
    }
});
