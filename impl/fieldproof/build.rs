//! Lists the sources of `spec/` and `golden/` for embedding, without what Lake builds beside them.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut source = String::new();
    for folder in ["spec", "golden"] {
        println!("cargo::rerun-if-changed={folder}");
        writeln!(source, "static {}: &[(&str, &[u8])] = &[", folder.to_uppercase())?;
        for path in lean_export::Files::read(Path::new(folder))?.0.keys() {
            let file = format!("/{folder}/{path}");
            writeln!(
                source,
                "({path:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {file:?}))),"
            )?;
        }
        writeln!(source, "];")?;
    }
    println!("cargo::rustc-env=SIMULATOR_DIGEST={}", simulator_digest()?);
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("embedded.rs"), source)?)
}

/// A hash of the code that simulated costs come from, so that no build reads those of another. A
/// package holds none of that code, and its manifest names the exact versions.
fn simulator_digest() -> Result<String, Box<dyn std::error::Error>> {
    let mut sources = lean_export::Files::default();
    let folders =
        ["checked", "fleet", "geometry", "map", "route", "sim"].map(|it| format!("impl/{it}/src"));
    for folder in folders.into_iter().filter(|folder| Path::new(folder).exists()) {
        println!("cargo::rerun-if-changed={folder}");
        let digest = lean_export::Files::read(Path::new(&folder))?.digest();
        sources.0.insert(folder, digest.into());
    }
    for file in ["Cargo.toml", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={file}");
        sources.0.insert(file.into(), fs::read(file)?);
    }
    Ok(sources.digest())
}
