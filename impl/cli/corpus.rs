//! `fieldproof corpus`

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use fieldproof::Project;
use fieldproof::harness::{fuzz, registry};

use crate::Outcome;
use crate::output::{self, count};

#[derive(Args)]
pub struct Corpus {
    /// It gets a folder for each target, and keeps what is in it
    #[arg(value_name = "DIR", default_value = "fuzz/corpus")]
    folder: PathBuf,
}

impl Corpus {
    pub fn run(self) -> Result<Outcome> {
        let cases = Project::here()?.cases(&registry::all().iter().collect::<Vec<_>>())?;
        let seeds = fuzz::seeds(&cases);
        for (target, bytes) in &seeds {
            let folder = self.folder.join(target);
            let path = folder.join(&blake3::hash(bytes).to_hex()[..16]);
            if !fs::read(&path).is_ok_and(|present| present == *bytes) {
                let written = fs::create_dir_all(folder).and_then(|()| fs::write(&path, bytes));
                written.with_context(|| format!("cannot write {}", path.display()))?;
            }
        }
        output::print(&format!(
            "Wrote {} to {}.",
            count(seeds.len(), "seed"),
            self.folder.display()
        ))?;
        Ok(Outcome::Well)
    }
}
