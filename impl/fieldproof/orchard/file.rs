//! The file of an orchard: TOML, in which each key is optional.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use fieldproof_orchard::{Block, LongLine, Machine, Orchard, StrayTree};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::store;

/// The version of the file.
pub const FORMAT: u32 = 1;
/// The most stray trees take half of this, and reading takes up to a hundred times as much.
const LARGEST_MIB: usize = 2;

#[derive(Deserialize)]
struct Versioned {
    format: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Tables {
    format: IgnoredAny,
    block: Block,
    machine: Machine,
    stray_trees: Vec<StrayTree>,
    long_lines: Vec<LongLine>,
}

/// The orchard of a file. [`Orchard::check`] judges its values.
pub fn read(path: &Path) -> Result<Orchard> {
    let name = path.display().to_string();
    let text = File::open(path).map_err(Into::into).and_then(store::read_text);
    parse(&name, &text.with_context(|| format!("cannot read {name}"))?)
}

/// The same for a text. An error starts with `name` and the line.
pub fn parse(name: &str, text: &str) -> Result<Orchard> {
    ensure!(!text.trim().is_empty(), "{name} is empty");
    ensure!(text.len() <= LARGEST_MIB << 20, "{name} is larger than {LARGEST_MIB} MiB");
    // First, since another format may have other keys.
    let format = tables::<Versioned>(name, text)?.format.unwrap_or(FORMAT);
    ensure!(format == FORMAT, "{name}: this version reads format {FORMAT}, not {format}");
    let Tables { format: IgnoredAny, block, machine, stray_trees, long_lines } =
        tables(name, text)?;
    Ok(Orchard { block, machine, stray_trees, long_lines })
}

fn tables<T: DeserializeOwned>(name: &str, text: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let before = error.span().map_or(0, |span| span.start);
        let line = 1 + text.bytes().take(before).filter(|&byte| byte == b'\n').count();
        // The message may quote the file.
        anyhow!("{name}:{line}: {:.400}", error.message().replace(char::is_control, "\u{fffd}"))
    })
}
