//! `fieldproof corpus`

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use fieldproof::checks::registry;
use fieldproof::harness::fuzz;
use fieldproof::project;
use fieldproof::store::{self, Kind};

use crate::options::Common;
use crate::output::{self, Outcome, count};

/// An input of a fuzz target. Its bytes give its name, so no other bytes are an earlier one.
const SEED: Kind = Kind::by_start("seed", |_| false);

#[derive(Args)]
pub struct Corpus {
    /// It gets a folder for each target, and keeps what is in it
    #[arg(value_name = "DIR", default_value = "fuzz/corpus")]
    folder: PathBuf,
}

impl Corpus {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let cases = project::here()?.cases(&registry().all())?;
        let seeds = fuzz::seeds(registry(), &cases);
        let named = seeds.iter().map(|(target, bytes)| {
            (self.folder.join(target).join(&blake3::hash(bytes).to_hex()[..16]), bytes)
        });
        let mut missing: BTreeMap<_, _> = named.collect();
        missing.retain(|path, bytes| !fs::read(path).is_ok_and(|present| present == **bytes));
        for path in missing.keys() {
            store::check_outputs(&[], [(SEED, path)], common.force)?;
        }
        for (path, bytes) in missing {
            let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
            let written = folder.and_then(|()| fs::write(&path, bytes));
            written.with_context(|| format!("cannot write {}", path.display()))?;
        }
        let seeds = count(seeds.len(), "seed");
        output::print(&format!("Wrote {seeds} to {}.", self.folder.display()))?;
        Ok(Outcome::Success)
    }
}
