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
            let bytes = format!("include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {file:?}))");
            writeln!(source, "({path:?}, {bytes}),")?;
        }
        writeln!(source, "];")?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("embedded.rs"), source)?)
}
