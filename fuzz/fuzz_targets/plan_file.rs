//! Any text is read as a plan or refused with a reason, and nothing panics.
#![no_main]

use fieldproof::farm::plan_file::PlanFile;
use fieldproof::route::MAX_FIELDS;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match PlanFile::read(bytes) {
        Ok(plan) => assert!(plan.visits.len() <= MAX_FIELDS),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
