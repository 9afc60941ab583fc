//! The file of an orchard: TOML, in which each key is optional.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use fieldproof_files::format::Versioned;
use fieldproof_files::{limit_size, read_input};
use fieldproof_orchard::{Block, LongLine, Machine, Orchard, StrayTree};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

/// The version of the file.
pub const FORMAT: u32 = 1;
/// The largest file. The most stray trees take half of it, and reading up to 100 times its size.
const MAX_MIB: usize = 2;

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
    let (name, text) = read_input(path)?;
    parse(&name, &text)
}

/// The orchard of a TOML text. An error starts with `name` and the line.
pub fn parse(name: &str, text: &str) -> Result<Orchard> {
    ensure!(!text.trim().is_empty(), "{name} is empty");
    limit_size(name, text, MAX_MIB)?;
    tables::<Versioned>(name, text)?.check(FORMAT).map_err(|cause| anyhow!("{name}: {cause}"))?;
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
