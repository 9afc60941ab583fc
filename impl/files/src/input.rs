//! Reads files of bounded size.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytes;
use serde::de::DeserializeOwned;

use crate::format::{self, Versioned};

/// The largest text that is read. An audit takes less than 1 MiB.
const MAX_TEXT_MIB: usize = 64;

/// Reads a text of up to 64 MiB, in UTF-8 or in the UTF-16 that its byte order mark names.
pub fn read_text(source: impl Read) -> Result<String> {
    let mut text = String::new();
    let limit = ((MAX_TEXT_MIB as u64) << 20) + 1;
    DecodeReaderBytes::new(source).take(limit).read_to_string(&mut text)?;
    limit_size("it", &text, MAX_TEXT_MIB)?;
    Ok(text)
}

/// The name of a file, for messages, and its text. An empty one is refused, since a failed export
/// leaves such a file, and it must not pass for the defaults.
pub fn read_input(path: &Path) -> Result<(String, String)> {
    let name = path.display().to_string();
    let text = File::open(path).map_err(Into::into).and_then(read_text);
    let text = text.with_context(|| format!("cannot read {name}"))?;
    ensure!(!text.trim().is_empty(), "{name} is empty");
    Ok((name, text))
}

/// Refuses a large text before it is parsed, which takes many times its size.
pub fn limit_size(name: &str, text: &str, max_mib: usize) -> Result<()> {
    ensure!(text.len() <= max_mib << 20, "{name} is larger than {max_mib} MiB");
    Ok(())
}

/// Reads the JSON report of a campaign or an audit.
pub fn read_report<T: DeserializeOwned>(source: impl Read) -> Result<T> {
    let text = read_text(source)?;
    serde_json::from_str::<Versioned>(&text)?.check(format::REPORT)?;
    Ok(serde_json::from_str(&text)?)
}

/// The first bytes of a file. All but a regular file reads as empty, since opening a pipe would wait.
pub fn read_bytes(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if path.is_file() {
        File::open(path)?.take(max_bytes).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// Opens a file, or standard input for `-`, and gives its name for messages.
pub fn open(path: &Path) -> Result<(String, Box<dyn Read + Send>)> {
    if path == Path::new("-") {
        return Ok(("standard input".into(), Box::new(io::stdin())));
    }
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok((path.display().to_string(), Box::new(file)))
}
