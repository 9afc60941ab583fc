//! `fieldproof export`

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use fieldproof::export::{self, GoldenFile};
use fieldproof::gate::Finding;
use fieldproof::harness::Oracle;
use fieldproof::project::{self, Project};
use fieldproof::statements::Statements;
use serde_json::json;

use crate::options::{Common, stop_flag};
use crate::output::{self, Outcome, count};

/// The changed cases and the notes of a file that are shown without `--all`.
const SHOWN: usize = 3;

#[derive(Args)]
pub struct Export {
    /// Write nothing, and exit with 1 if anything would change
    #[arg(long)]
    check: bool,
    /// Show each changed case, not only the first few
    #[arg(long)]
    all: bool,
    /// Write to this folder, and leave golden/ as it is
    #[arg(long, value_name = "DIR", conflicts_with = "check")]
    to: Option<PathBuf>,
}

impl Export {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let project = project::here()?;
        let folder = self.to.clone().or_else(|| Some(project.checkout.as_ref()?.join("golden")));
        let folder = (!self.check)
            .then(|| folder.context("there is no checkout here: name a folder with --to"))
            .transpose()?;
        if let Some(folder) = &self.to {
            export::check_outputs(&project, folder, common.force)?;
        }
        let lean = project.lean(&common.settings()?)?;
        let mut files = export::goldens(&project, Oracle(lean.model()?))?;
        // While a change of a model is under way its proofs may be broken. Its goldens still help.
        let broken = match lean.inventory() {
            Ok(inventory) => {
                let statements = Statements::of(&inventory, project.spec());
                let (pins, copy) = export::statements(&project, &statements)?;
                files.extend(copy.into_iter().chain([pins]));
                None
            }
            Err(error @ fieldproof::lean::Error::Failed { .. }) => {
                let found = Finding::of_error(&error.into(), &project.spec().files);
                Some(found.iter().map(Finding::to_string).collect::<Vec<_>>().join("\n"))
            }
            Err(error) => return Err(error.into()),
        };
        if let Some(folder) = &folder {
            // From here on Ctrl-C waits, so that the files are all old or all new.
            stop_flag()?;
            export::write(&files, folder)?;
        }
        let fresh = files.iter().all(GoldenFile::is_fresh) && broken.is_none();
        let report = json!({ "fresh": fresh, "written": folder.is_some(), "broken_proofs": broken, "files": files });
        output::report(common.json, &report, || self.summary(&project, &files, broken.as_deref()))?;
        Ok(Outcome::success_if(fresh || (!self.check && broken.is_none())))
    }

    fn summary(
        &self,
        project: &Project,
        files: &[GoldenFile],
        broken: Option<&str>,
    ) -> Vec<String> {
        let stale: Vec<&GoldenFile> = files.iter().filter(|file| !file.is_fresh()).collect();
        let mut lines: Vec<_> =
            stale.iter().flat_map(|file| self.describe(project, file)).collect();
        if let Some(errors) = broken {
            lines.push(format!("\nThese proofs do not build:\n{errors}\n"));
            lines.push("The pinned statements stay as they are, and the gate is red until the proofs build.".into());
        }
        let verb = if self.check { "would change" } else { "changed" };
        lines.push(match &self.to {
            Some(to) => format!("Wrote {} to {}.", count(files.len(), "file"), to.display()),
            None => format!("{} of {} {verb}.", stale.len(), count(files.len(), "golden file")),
        });
        lines
    }

    fn describe(&self, project: &Project, file: &GoldenFile) -> Vec<String> {
        let shown = if self.all { usize::MAX } else { SHOWN };
        let name = project.golden_name(&file.path);
        let mut lines = vec![match file.changed.len() {
            0 => name,
            changed => format!("{name}: {} changed", count(changed, "case")),
        }];
        for changed in file.changed.iter().take(shown) {
            lines.push(format!("  line {}: {}", changed.line, changed.input));
            lines.extend(changed.fields.iter().map(|field| format!("    {field}")));
        }
        let notes = file.notes.iter().take(shown);
        lines.extend(notes.map(|note| format!("  {}", note.replace('\n', "\n  "))));
        let hidden =
            file.changed.len().saturating_sub(shown) + file.notes.len().saturating_sub(shown);
        lines.extend((hidden > 0).then(|| format!("  and {hidden} more; --all shows them")));
        lines
    }
}
