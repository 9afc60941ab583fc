//! `fieldproof run`

use anyhow::Result;
use clap::Args;
use fieldproof::description::{Description, RunOptions};
use fieldproof::drive::Run;
use fieldproof::drive::report::notes;
use indicatif::{ProgressBar, ProgressStyle};

use crate::options::{Common, stop_flag};
use crate::output::{self, Outcome};
use crate::run_report::Printer;
use crate::shadow::ShadowOptions;

const PROGRESS: &str = "{spinner} {human_pos} of {human_len} missions in {elapsed}";

#[derive(Args)]
pub struct Drive {
    #[command(flatten)]
    description: Description,
    #[command(flatten)]
    shadow: ShadowOptions,
}

impl Drive {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let spinner = output::spinner(output::MAPPING);
        let (prepared, policy) = self.description.open(common.force)?;
        drop(spinner);
        let (lean, stop) = (self.shadow.load(common)?, stop_flag()?);
        let run = Run { shadow: lean.shadow(), ..prepared.run(policy.policy())? };
        let bar = ProgressBar::new((prepared.requests.len() * run.repeat.get()) as u64);
        let bar = output::ticking(bar.with_style(ProgressStyle::with_template(PROGRESS)?));
        let mut printer = Printer::new(common.json, &run, &stop);
        let (mut summary, drafts) = prepared.drive(run, &stop, |mission| {
            bar.inc(1);
            printer.mission(&mission, &bar)
        })?;
        drop(bar);
        policy.check()?;

        lean.save(&mut summary.divergences);
        let written = prepared.write_outputs(&summary, drafts);
        let RunOptions { outputs, save_scenario, .. } = &prepared.options;
        let dropped = [&outputs.trace, &outputs.svg, save_scenario];
        if summary.interrupted && dropped.into_iter().any(Option::is_some) {
            output::note("The run was cut short, so no trace, picture or scenario was written.");
        }
        // The report comes first, so that a file that cannot be written does not lose it.
        printer.finish(&summary, prepared.skipped(), notes(run.map, run.params))?;
        written.map(|()| Outcome::of_drive(summary.ok(), summary.interrupted))
    }
}
