//! Refuses a file in a format that this version does not read.

use std::fmt::Display;

use anyhow::{Result, ensure};
use serde::Deserialize;

/// The format of the JSON reports of campaigns, audits and replays.
pub const REPORT: u32 = 1;

/// Refuses a stated version other than the known one. `1.0` counts as `1`.
pub fn check(stated: impl Display, known: u32) -> Result<()> {
    let stated = stated.to_string();
    let is_known = stated.parse() == Ok(f64::from(known));
    ensure!(is_known, "this version reads format {known}, not {stated:.80}");
    Ok(())
}

/// The key `format` of a JSON or TOML document. Read it first, since another format may have other keys.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
pub struct Versioned {
    format: Option<serde_json::Value>,
}

impl Versioned {
    /// Refuses a version other than the known one. A document that states none passes.
    pub fn check(self, known: u32) -> Result<()> {
        self.format.map_or(Ok(()), |stated| check(stated, known))
    }
}
