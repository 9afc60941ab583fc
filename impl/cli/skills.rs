//! `fieldproof skills`

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use fieldproof::drive::{self, ScenarioFile, Shadowed, Sketch};
use fieldproof::fleet::Job;
use fieldproof::fleet::skills::{Server, Settings, SkillDrive};
use fieldproof::harness::shadow::Compared;
use fieldproof::log::Log;
use fieldproof::map::Pose;
use fieldproof::project;
use fieldproof::skills::{Listener, Reply, Talk};
use serde_json::json;

use crate::conditions::GivenConditions;
use crate::driving::{Records, Site};
use crate::options::{self, Common, stop_flag};
use crate::skills_script::Script;
use crate::{Outcome, output, plan, run};

#[derive(Args)]
pub struct Skills {
    /// One JSON request a line [default: standard input]
    script: Option<PathBuf>,
    #[command(flatten)]
    site: Site,
    #[command(flatten)]
    conditions: GivenConditions,
    /// Objects with scripts. Those along the path are laid along the first plan
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
    /// The mission's plan, from `plan --json`, so that its skills follow each other without a stop
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// Start here, in map metres and radians, and not at home
    #[arg(long, value_name = "X,Y,YAW", allow_hyphen_values = true, value_parser = options::pose)]
    start: Option<Pose>,
    /// No skill drives faster than this, in m/s
    #[arg(long, value_name = "MPS")]
    speed_cap: Option<f64>,
    /// A skill is blocked when the shield or the guard has held the vehicle for this long
    #[arg(long, value_name = "SECONDS", default_value_t = Settings::default().blocked_s)]
    blocked_s: f64,
    /// Decides the noise and the build of the vehicle
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Compare each checked call of a control step with its Lean model
    #[arg(long)]
    shadow: bool,
    #[command(flatten)]
    records: Records,
}

impl Skills {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let inputs = [&self.script, &self.scenario, &self.plan];
        self.site.check_outputs(&inputs, self.records.outputs(), common.force)?;
        let mut script = Script::open(self.script.as_deref())?;
        let (params, conditions) = (self.site.params()?, self.conditions.conditions(self.seed)?);
        let (speed_cap_mps, grip) = (self.speed_cap, self.conditions.grip());
        let settings = Settings { speed_cap_mps, blocked_s: self.blocked_s, grip };
        settings.check(&params)?;
        let scenario = self.scenario.as_deref().map(ScenarioFile::read).transpose()?;
        let spinner = output::spinner("Mapping and pricing");
        let mut map = self.site.map(&params)?;
        let visits =
            self.plan.as_deref().map(|path| plan::read_visits(path, &mut map)).transpose()?;
        let prices = drive::prices(&map, &params, &conditions, grip)?;
        drop(spinner);
        for note in drive::report::notes(&map, &params) {
            output::note(&format!("Note: {note}"));
        }
        let mut server = Server::new(&map, prices.into(), &params, settings)?;
        server.intend(visits.unwrap_or_default());
        let standing = Job::standing(&map.land, self.start.unwrap_or(map.home.pose), &params)?;
        let job = Job { conditions, seed: self.seed, ..standing };
        let outcome = self.drive(server, job, scenario, &mut script, common)?;
        script.fault.map_or(Ok(outcome), |fault| Err(anyhow!(fault)))
    }

    /// Carries the script out, with all who look on, and writes what they saw.
    fn drive(
        &self,
        server: Server,
        job: Job,
        scenario: Option<ScenarioFile>,
        script: &mut Script,
        common: &Common,
    ) -> Result<Outcome> {
        let (map, params) = (server.map(), server.params());
        let models =
            self.shadow.then(|| run::models(&project::here()?, params, common)).transpose()?;
        let (trace, setting) = (self.records.trace()?, self.site.setting(map, params));
        let mut log =
            self.records.log.as_deref().map(|path| Log::create(path, &setting)).transpose()?;
        log.iter_mut().for_each(|log| log.start_job(&job));
        let shadow = models.as_ref().map(|models| models.watch(0));
        let rows = trace.as_ref().map(|trace| trace.part(map, 0));
        let mut watch = ((shadow, log), (rows, self.records.draws().then(Sketch::default)));
        let mut vehicle = SkillDrive::new(server, job, &mut watch)?;
        scenario.map(|file| vehicle.set_scenario(file.scenario)).transpose()?;

        let mut talk = Talk { vehicle, watch };
        let mut printer = Printer { stop: &*stop_flag()?, has_finding: false };
        let ended = script.converse(&mut talk, &mut printer);
        let is_cut_short = printer.stop.load(Ordering::Relaxed);
        let is_whole = ended.is_ok() && talk.vehicle.drive().steps() > 0;
        if !is_cut_short {
            ended?;
        }
        let ((shadow, log), (rows, sketch)) = talk.watch;
        // A log that is dropped says that it was interrupted.
        log.filter(|_| is_whole).map(Log::finish).transpose()?;
        if let Some((trace, rows)) = trace.zip(rows) {
            trace.append(rows)?;
            trace.finish()?;
        }
        self.records.draw(&sketch.unwrap_or_default().picture(), map)?;
        let agrees = shadow.map_or(Ok(true), report_shadow)?;
        Ok(run::outcome(agrees && !printer.has_finding, is_cut_short))
    }
}

/// Prints what Lean compared, and tells whether it agrees.
fn report_shadow(shadow: Shadowed) -> Result<bool> {
    let Compared { calls, divergences } = shadow.finish()?;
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
    fn hear(&mut self, reply: &Reply) -> Result<()> {
        self.has_finding |= matches!(reply, Reply::Event(event) if event.is_finding());
        let written = writeln!(io::stdout().lock(), "{}", serde_json::to_string(reply)?);
        let has_gone = written.as_ref().is_err_and(|it| it.kind() == io::ErrorKind::BrokenPipe);
        self.stop.fetch_or(has_gone, Ordering::Relaxed);
        written.context("cannot write the output")
    }

    fn go_on(&mut self) -> Result<()> {
        ensure!(!self.stop.load(Ordering::Relaxed), "interrupted");
        Ok(())
    }
}
