//! The pinned statements of the headline theorems, so that a weakened one shows in review.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use fieldproof_files::format::Versioned;
use fieldproof_files::read_text;
use lean_export::inventory::{Place, module_path};
use lean_export::{Files, Inventory, Package};
use serde::{Deserialize, Serialize};

/// The path of the pinned statements below `golden/`.
pub const PATH: &str = "theorems.toml";

/// The format version of the pinned statements.
const FORMAT: u32 = 1;

/// The largest file that is read. It holds some thousands of statements.
const MAX_BYTES: usize = 4 << 20;

pub(crate) const HEADER: &str =
    "# Written by `fieldproof export`. The gate fails when a statement differs from its pin.\n";

/// Each statement, and each definition that one uses, by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Statements {
    format: u32,
    /// The headline theorems.
    pub theorems: BTreeMap<String, Statement>,
    #[serde(default)]
    definitions: BTreeMap<String, String>,
}

/// A theorem as it prints, and a hash that also covers what does not print.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    /// The formal statement.
    pub statement: String,
    fingerprint: String,
}

/// The source of a declaration, without its docstring.
pub(crate) fn source(spec: &Package, place: &Place) -> String {
    let lines = spec.files.text(&module_path(&place.module)).unwrap_or_default().lines();
    lines.take(place.last_line).skip(place.line.saturating_sub(1)).collect::<Vec<_>>().join("\n")
}

impl Statements {
    /// The statements as they are now.
    pub fn of(inventory: &Inventory, spec: &Package) -> Self {
        let theorems = inventory.claims.iter().filter(|claim| claim.proved).map(|claim| {
            let (statement, fingerprint) = (claim.statement.clone(), claim.fingerprint.clone());
            (spec.short(&claim.name).into(), Statement { statement, fingerprint })
        });
        let used = inventory.definitions.iter();
        let definitions = used.map(|it| (spec.short(&it.name).into(), source(spec, &it.place)));
        Self { format: FORMAT, theorems: theorems.collect(), definitions: definitions.collect() }
    }

    /// The statements that the files of `golden/` pin.
    pub fn pinned(golden: &Files) -> Result<Self> {
        let bytes = golden.0.get(PATH).with_context(|| format!("golden/{PATH} is missing"))?;
        Self::parse(bytes).with_context(|| format!("golden/{PATH}"))
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        ensure!(bytes.len() <= MAX_BYTES, "it is larger than {} MiB", MAX_BYTES >> 20);
        let text = read_text(bytes)?.replace("\r\n", "\n");
        toml::from_str::<Versioned>(&text)?.check(FORMAT)?;
        Ok(toml::from_str(&text)?)
    }

    /// The statements as the text of their file.
    pub fn render(&self) -> Result<String> {
        Ok(format!("{HEADER}{}", toml::to_string_pretty(self)?))
    }

    /// A sentence for each theorem and each definition that is not as in `old`.
    pub fn changes_since(&self, old: &Self) -> Vec<String> {
        let mut changes = Vec::new();
        for (name, pinned) in &old.theorems {
            changes.push(match self.theorems.get(name) {
                None => format!("the theorem {name} was removed"),
                Some(now) if now == pinned => continue,
                Some(now) if now.statement != pinned.statement => format!(
                    "the statement of {name} changed\n  was: {}\n  now: {}",
                    pinned.statement, now.statement
                ),
                Some(_) => format!("the statement of {name} changed, in a definition that it uses"),
            });
        }
        let new = self.theorems.keys().filter(|name| !old.theorems.contains_key(*name));
        changes.extend(new.map(|name| format!("the theorem {name} is new")));
        for (name, text) in &old.definitions {
            if self.definitions.get(name) != Some(text) {
                changes.push(format!("the definition {name} changed, or is no longer used"));
            }
        }
        if changes.is_empty() && self != old {
            changes.push("a definition that a statement uses is not pinned".into());
        }
        changes
    }
}
