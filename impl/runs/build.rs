//! Hashes the code that simulated costs come from, so that no build reads the cached costs of another.
//!
//! A package holds none of that code, but its manifest names the exact versions.

use std::path::Path;

const CRATES: [&str; 8] =
    ["checked", "geometry", "map", "route", "onboard", "sim", "fleet", "evaluation"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sources = CRATES.map(|name| format!("../{name}/src"));
    let inputs = sources.iter().map(String::as_str).chain(["Cargo.toml", "../../Cargo.lock"]);
    let mut hasher = blake3::Hasher::new();
    for input in inputs.filter(|input| Path::new(input).exists()) {
        println!("cargo::rerun-if-changed={input}");
        for entry in walkdir::WalkDir::new(input).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                hasher.update(blake3::hash(&std::fs::read(entry.path())?).as_bytes());
            }
        }
    }
    println!("cargo::rustc-env=SIMULATOR_DIGEST={}", hasher.finalize());
    Ok(())
}
