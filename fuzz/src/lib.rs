//! What the fuzz targets of the models share.

#[path = "../../impl/cli/allocator.rs"]
mod allocator;

use std::sync::LazyLock;

use fieldproof::checks::registry;
use fieldproof::harness::{Oracle, fuzz};
use fieldproof::lean::Settings;
use fieldproof::project;
use libfuzzer_sys::Corpus;

static ORACLE: LazyLock<Oracle> = LazyLock::new(|| {
    let load = || -> Result<_, Box<dyn std::error::Error>> {
        Ok(project::here()?.lean(&Settings::from_env()?)?.model()?)
    };
    // Not a panic, which the fuzzer would save as a crash of its input.
    Oracle(load().unwrap_or_else(|error| {
        eprintln!("error: {error}");
        std::process::exit(2)
    }))
});

/// Panics if Lean and Rust differ on these bytes, read as a case of one of a model's functions.
pub fn compare(model: &str, bytes: &[u8]) -> Corpus {
    if fuzz::run(registry(), model, bytes, *ORACLE) { Corpus::Keep } else { Corpus::Reject }
}
