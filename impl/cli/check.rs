//! `fieldproof check`

use std::path::PathBuf;
use std::sync::atomic::Ordering;

use anyhow::Result;
use clap::Args;
use fieldproof::Project;
use fieldproof::gate::Finding;
use fieldproof::harness::golden;

use crate::options::{Common, Compared, open, stop_flag};
use crate::{Outcome, output};

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    compared: Compared,
    /// Replay this file of answered cases in place of the goldens; - is standard input
    #[arg(long)]
    file: Option<PathBuf>,
}

impl Check {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let (project, functions) = (Project::here()?, self.compared.functions()?);
        let mut cases = match &self.file {
            Some(path) => open(path).and_then(|(name, source)| Ok(golden::read(&name, source)?))?,
            None => project.cases(&functions)?,
        };
        cases.retain(|golden| functions.contains(&golden.line.case.function));
        let stop = stop_flag()?;
        let result = golden::replay(&cases, &self.compared.subject(&project, &stop)?)?;
        let findings: Vec<Finding> = result.divergences.iter().map(Finding::of_golden).collect();
        findings.iter().for_each(|finding| output::annotate("fieldproof check", finding));
        output::report(common.json, &result, || {
            let mut lines: Vec<String> =
                findings.iter().map(|finding| format!("{finding}\n")).collect();
            let skipped = result
                .skipped_by_function
                .iter()
                .map(|(function, count)| format!("{function} {count}"));
            lines.extend(
                (result.skipped > 0)
                    .then(|| format!("Not supported: {}", skipped.collect::<Vec<_>>().join(", "))),
            );
            lines.extend(
                (result.not_run > 0).then(|| {
                    format!("The run ended early: {} cases were not run.", result.not_run)
                }),
            );
            lines.extend(
                (result.passed + result.failed == 0)
                    .then(|| "Nothing was compared, so nothing passed.".into()),
            );
            lines.push(format!(
                "{} passed, {} failed, {} skipped",
                result.passed, result.failed, result.skipped
            ));
            lines
        })?;
        let interrupted = !result.ok && result.failed == 0 && stop.load(Ordering::Relaxed);
        Ok(if interrupted { Outcome::Interrupted } else { Outcome::well_if(result.ok) })
    }
}
