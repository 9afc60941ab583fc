//! `fieldproof skills`

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use fieldproof::cases::divergence::Compared;
use fieldproof::description::{ConditionOptions, Cost, Outputs, SiteOptions, SkillOptions};
use fieldproof::drive::{self, Comparison, Ground, ScenarioFile, Shadow, Sketch};
use fieldproof::log::Log;
use fieldproof::route::Visit;
use fieldproof::skills::{Listener, Reply};
use fieldproof::world::{Site, World};
use serde_json::json;

use crate::options::{Common, stop_flag};
use crate::output::{self, Outcome};
use crate::shadow;
use crate::skills_script::Script;

#[derive(Args)]
pub struct Skills {
    /// One JSON request a line [default: standard input]
    script: Option<PathBuf>,
    #[command(flatten)]
    site: SiteOptions,
    #[command(flatten)]
    conditions: ConditionOptions,
    /// Objects with scripts. Those along the path are laid along the first plan
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
    /// The mission's plan, from `plan --json`, so that its skills follow each other without a stop
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    #[command(flatten)]
    options: SkillOptions,
    /// Compare each checked call of a control step with its Lean model
    #[arg(long)]
    shadow: bool,
    #[command(flatten)]
    outputs: Outputs,
}

impl Skills {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let inputs = [&self.site.params.path, &self.script, &self.scenario, &self.plan];
        self.site.farm.check_outputs(&inputs, self.outputs.files(), common.force)?;
        let mut script = Script::open(self.script.as_deref())?;
        let params = self.site.read_params()?;
        self.options.settings(&params, self.conditions.grip()?)?;
        let scenario = self.scenario.as_deref().map(ScenarioFile::read).transpose()?;
        let spinner = output::spinner(output::MAPPING);
        let mut site = Site::open(self.site.farm.clone(), params)?;
        let visits = self.plan.as_deref().map(|path| site.adopt_plan(path)).transpose()?;
        let world = site.under(self.conditions, self.options.seed, Cost::Energy)?;
        drop(spinner);
        for note in drive::report::notes(&world.site.map, &params) {
            output::note(&format!("Note: {note}"));
        }
        let outcome = self.drive(&world, visits, scenario, &mut script, common)?;
        script.bad_line.map_or(Ok(outcome), |cause| Err(anyhow!(cause)))
    }

    /// Executes the script, and writes the outputs.
    fn drive(
        &self,
        world: &World,
        visits: Option<Vec<Visit>>,
        scenario: Option<ScenarioFile>,
        script: &mut Script,
        common: &Common,
    ) -> Result<Outcome> {
        let (Site { map, params, .. }, outputs) = (&world.site, &self.outputs);
        let models = self.shadow.then(|| shadow::models(common)).transpose()?;
        let trace = outputs.start_trace(Ground::Farm(map))?;
        let mut session = world.simulate(self.options, scenario, |job| {
            let shadow = models.map(|(_, models)| models.start(params, 0));
            let log = world.site.start_log(outputs.log.as_deref(), job)?;
            let rows = trace.as_ref().map(|trace| trace.part(Ground::Farm(map), 0));
            Ok(((shadow, log), (rows, outputs.svg.is_some().then(Sketch::default))))
        })?;
        session.vehicle.controller().intend(visits.unwrap_or_default());

        let mut printer = Printer { stop: &*stop_flag()?, has_finding: false };
        let ended = script.execute(&mut session, &mut printer);
        let is_cut_short = printer.stop.load(Ordering::Relaxed);
        let is_whole = ended.is_ok() && session.vehicle.drive().steps() > 0;
        if !is_cut_short {
            ended?;
        }
        let ((shadow, log), (rows, sketch)) = session.observer;
        // A log that is dropped says that it was interrupted.
        log.filter(|_| is_whole).map(Log::finish).transpose()?;
        if let Some((trace, rows)) = trace.zip(rows) {
            trace.append(rows)?;
            trace.finish()?;
        }
        outputs.draw(&sketch.unwrap_or_default().picture(), map)?;
        let agrees = shadow.map_or(Ok(true), report_shadow)?;
        Ok(Outcome::of_drive(agrees && !printer.has_finding, is_cut_short))
    }
}

/// Prints what Lean compared, and tells whether it agrees.
fn report_shadow(shadow: Box<dyn Comparison>) -> Result<bool> {
    let Compared { calls, divergences } = shadow.compared()?;
    let calls: u64 = calls.values().sum();
    let line = json!({"event": "shadow", "shadow_calls": calls, "divergences": divergences});
    output::print(&line.to_string())?;
    Ok(divergences.is_empty())
}

struct Printer<'a> {
    /// Set by Ctrl-C, and when the planner has stopped listening.
    stop: &'a AtomicBool,
    has_finding: bool,
}

impl Listener for Printer<'_> {
    fn receive(&mut self, reply: &Reply) -> Result<()> {
        self.has_finding |= matches!(reply, Reply::Event(event) if event.is_finding());
        let written = writeln!(io::stdout().lock(), "{}", serde_json::to_string(reply)?);
        let has_gone = written.as_ref().is_err_and(|it| it.kind() == io::ErrorKind::BrokenPipe);
        self.stop.fetch_or(has_gone, Ordering::Relaxed);
        written.context("cannot write the output")
    }

    fn before_step(&mut self) -> Result<()> {
        ensure!(!self.stop.load(Ordering::Relaxed), "interrupted");
        Ok(())
    }
}
