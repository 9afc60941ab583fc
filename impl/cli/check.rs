//! `fieldproof check`

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use anyhow::Result;
use clap::Args;
use fieldproof::checks::registry;
use fieldproof::gate::Finding;
use fieldproof::harness::golden::{self, Located, Replay};
use fieldproof::project;

use crate::options::{Common, Compared, open, stop_flag};
use crate::output::{self, Outcome};

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    compared: Compared,
    /// Replay this file of answered cases in place of the goldens; - is standard input
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
}

impl Check {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let (project, functions) = (project::here()?, self.compared.functions()?);
        // Only a port has anything to wind up after Ctrl-C.
        let stop = if self.compared.against.is_some() { stop_flag()? } else { Arc::default() };
        let subject = self.compared.subject(&project, &stop)?;
        let result = match self.file.as_deref().map(open).transpose()? {
            Some((name, source)) => {
                let is_other = |case: &Located| !functions.contains(&case.line.case.function);
                let cases = golden::stream(registry(), &name, source);
                golden::replay(cases.filter(|case| !case.as_ref().is_ok_and(is_other)), &subject)?
            }
            None => golden::replay(project.cases(&functions)?.into_iter().map(Ok), &subject)?,
        };
        let findings: Vec<Finding> = result.divergences.iter().map(Finding::of_golden).collect();
        findings.iter().for_each(|finding| output::annotate("fieldproof check", finding));
        output::report(common.json, &result, || {
            findings.iter().map(|finding| format!("{finding}\n")).chain(summary(&result)).collect()
        })?;
        let interrupted = !result.ok && result.failed == 0 && stop.load(Ordering::Relaxed);
        Ok(if interrupted { Outcome::Interrupted } else { Outcome::success_if(result.ok) })
    }
}

fn summary(result: &Replay) -> Vec<String> {
    let Replay { passed, failed, skipped, not_run, .. } = *result;
    let (mut lines, mut whole) = (Vec::new(), Vec::new());
    for (&function, skipped) in &result.skipped_by_function {
        match result.compared_by_function.get(function) {
            Some(compared) => lines.push(format!(
                "Not supported: {skipped} of the {} cases of {function}",
                skipped + compared
            )),
            None => whole.push(function),
        }
    }
    if !whole.is_empty() {
        lines.insert(0, format!("Not supported at all: {}", whole.join(", ")));
    }
    if not_run > 0 {
        lines.push(format!("The run ended early: {not_run} cases were not run."));
    }
    if passed + failed == 0 {
        lines.push("Nothing was compared, so nothing passed.".into());
    }
    lines.push(format!("{passed} passed, {failed} failed, {skipped} skipped"));
    lines
}
