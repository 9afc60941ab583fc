//! Whatever reads as a shard or as the report of a campaign can be merged without a panic.
#![no_main]

use fieldproof::harness::campaign::{Report, Shard};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(shard) = String::from_utf8_lossy(bytes).parse::<Shard>() {
        assert_eq!(shard.to_string().parse(), Ok(shard));
    }
    let reports = bytes.split(|&byte| byte == 0).map(fieldproof::store::read_report::<Report>);
    let merged = reports.flatten().reduce(|mut merged, report| {
        let _ = merged.merge(report);
        merged
    });
    let _ = merged.map(|report| report.missing_shards());
});
