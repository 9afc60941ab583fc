//! Reads the small files that say how to drive.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::store;

/// The name of a file, for messages, and its text. An empty one is refused, since a failed export
/// leaves such a file, and it must not pass for the defaults.
pub fn read(path: &Path) -> Result<(String, String)> {
    let name = path.display().to_string();
    let text = File::open(path).map_err(Into::into).and_then(store::read_text);
    let text = text.with_context(|| format!("cannot read {name}"))?;
    ensure!(!text.trim().is_empty(), "{name} is empty");
    Ok((name, text))
}

/// Refuses a text before it is parsed, which takes many times its size.
pub fn limit(name: &str, text: &str, most_mib: usize) -> Result<()> {
    ensure!(text.len() <= most_mib << 20, "{name} is larger than {most_mib} MiB");
    Ok(())
}
