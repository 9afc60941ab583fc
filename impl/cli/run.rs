//! `fieldproof run`

use anyhow::Result;
use clap::Args;
use fieldproof::description::{Description, Outputs, RunOptions};
use fieldproof::drive::Run;
use fieldproof::drive::report::notes;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::options::{Common, stop_flag};
use crate::run_report::Printer;
use crate::shadow::ShadowOptions;
use crate::{Outcome, output};

#[derive(Args)]
pub struct Drive {
    #[command(flatten)]
    description: Description,
    #[command(flatten)]
    shadow: ShadowOptions,
}

impl Drive {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let spinner = output::spinner("Mapping and pricing the farm");
        let (prepared, policy) = self.description.open(common.force)?;
        drop(spinner);
        let (lean, stop) = (self.shadow.load(common)?, stop_flag()?);
        let run = Run { shadow: lean.shadow(), ..prepared.run(policy.policy())? };
        let bar = progress_bar(prepared.requests.len() * run.repeat.get())?;
        let mut printer = Printer::new(common.json, &run, &stop);
        let (mut summary, drafts) = prepared.drive(run, &stop, |mission| {
            bar.inc(1);
            printer.mission(&mission, &bar)
        })?;
        drop(bar);
        policy.check()?;

        lean.save(&mut summary.divergences);
        let written = prepared.write_outputs(&summary, drafts);
        let RunOptions { outputs: Outputs { trace, svg, .. }, save_scenario, .. } =
            &prepared.options;
        if summary.interrupted && [trace, svg, save_scenario].iter().any(|file| file.is_some()) {
            output::note("The run was cut short, so no trace, picture or scenario was written.");
        }
        // The report comes first, so that a file that cannot be written does not lose it.
        printer.finish(&summary, prepared.skipped(), notes(run.map, run.params))?;
        written.map(|()| Outcome::of_drive(summary.ok(), summary.interrupted))
    }
}

fn progress_bar(missions: usize) -> Result<ProgressBar> {
    let style =
        ProgressStyle::with_template("{spinner} {human_pos} of {human_len} missions in {elapsed}")?;
    let bar =
        ProgressBar::new(missions as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(std::time::Duration::from_millis(120));
    Ok(bar)
}
