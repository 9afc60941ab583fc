//! `fieldproof skills`

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use fieldproof::drive::{self, ScenarioFile, Sketch, Trace};
use fieldproof::fleet::skills::{Server, Settings, SkillDrive};
use fieldproof::fleet::{Job, Watch};
use fieldproof::harness::cases::Lines;
use fieldproof::log::Log;
use fieldproof::map::Pose;
use fieldproof::skills::{Listener, Reply, Talk};
use fieldproof::{Project, store};
use serde_json::json;

use crate::conditions::GivenConditions;
use crate::farm::Farm;
use crate::options::{self, Common, stop_flag};
use crate::params::DrivingParams;
use crate::{Outcome, output, plan, run};

/// The wait for a line is broken this often, to look for Ctrl-C.
const PATIENCE: Duration = Duration::from_millis(100);

#[derive(Args)]
#[command(after_help = r#"Examples:
  fieldproof skills examples/skills/wait.jsonl --log wait.mcap
  echo '{"skill":"scout","field":"F01","speed_cap_mps":2}' | fieldproof skills"#)]
pub struct Skills {
    /// One JSON request a line [default: standard input]
    script: Option<PathBuf>,
    /// GeoJSON, KML, or a Shapefile, loose or zipped [default: the built-in synthetic farm]
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    #[command(flatten)]
    farm: Farm,
    #[command(flatten)]
    params: DrivingParams,
    #[command(flatten)]
    conditions: GivenConditions,
    /// Objects with scripts. Those along the path are laid along the first plan
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
    /// The mission's plan, from `plan --json`, so that its skills follow each other without a stop
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// Start here, in map metres and radians, and not at home
    #[arg(long, value_name = "X,Y,YAW", allow_hyphen_values = true, value_parser = pose)]
    start: Option<Pose>,
    /// No skill drives faster than this, in m/s
    #[arg(long, value_name = "MPS")]
    speed_cap: Option<f64>,
    /// A skill is blocked when the shield has held the vehicle for this long
    #[arg(long, value_name = "SECONDS", default_value_t = Settings::default().blocked_s)]
    blocked_s: f64,
    /// Decides the noise and the build of the vehicle
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Compare each checked call of a control step with its Lean model
    #[arg(long)]
    shadow: bool,
    /// Write a CSV with a row for each control step
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Write an MCAP log, for Foxglove and for `replay`
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Draw the routes, the driven track and the objects
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

fn pose(text: &str) -> Result<Pose> {
    let numbers =
        text.split(',').map(|part| part.trim().parse().ok().filter(|x: &f64| x.is_finite()));
    let numbers = numbers.collect::<Option<Vec<f64>>>().and_then(|all| all.try_into().ok());
    let [x, y, yaw] = numbers.context("expected three numbers, as in 12.5,-40,1.57")?;
    Ok(Pose { x, y, yaw })
}

impl Skills {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let inputs = [&self.script, &self.map, &self.params.file.path, &self.scenario, &self.plan];
        output::refuse_overwrites(&inputs, self.trace.iter().chain(&self.log).chain(&self.svg))?;
        let (name, lines) = read_lines(self.script.clone().unwrap_or("-".into()))?;
        let (params, conditions) = (self.params.read()?, self.conditions.conditions(self.seed)?);
        let (speed_cap_mps, grip) = (self.speed_cap, self.conditions.grip());
        let settings = Settings { speed_cap_mps, blocked_s: self.blocked_s, grip };
        settings.check(&params)?;
        let scenario = self.scenario.as_deref().map(ScenarioFile::read).transpose()?;
        let spinner = output::spinner("Mapping and pricing");
        let map = self.farm.map(self.map.clone(), params.turning())?;
        let prices = drive::prices(&map, &params, &conditions, grip)?;
        drop(spinner);
        drive::report::notes(&map, &params)
            .iter()
            .for_each(|note| output::note(&format!("Note: {note}")));
        let mut server = Server::new(&map, &prices, &params, settings)?;
        let visits = self.plan.as_deref().map(|path| plan::read_visits(path, &map)).transpose()?;
        server.intend(visits.unwrap_or_default());
        let standing = Job::standing(&map.land, self.start.unwrap_or(map.home.pose), &params)?;
        let job = Job { conditions, seed: self.seed, ..standing };

        let models =
            self.shadow.then(|| run::models(&Project::here()?, &params, common)).transpose()?;
        let trace = self.trace.as_deref().map(Trace::new).transpose()?;
        let setting = self.farm.setting(self.map.clone(), &map, &params);
        let mut log = self.log.as_deref().map(|path| Log::create(path, &setting)).transpose()?;
        log.iter_mut().for_each(|log| log.start_job(&job));
        let shadow = models.as_ref().map(|models| models.watch(0));
        let rows = trace.as_ref().map(|trace| trace.part(&map, 0));
        let mut watch = ((shadow, log), (rows, self.svg.as_ref().map(|_| Sketch::default())));
        let mut vehicle = SkillDrive::new(server, job, &mut watch)?;
        scenario.map(|file| vehicle.set_scenario(file.scenario)).transpose()?;

        let mut talk = Talk { vehicle, watch };
        let mut printer = Printer { stop: &*stop_flag()?, has_finding: false, is_cut_off: false };
        let ended = printer.converse(&mut talk, &name, &lines);
        let is_interrupted = printer.stop.load(Ordering::Relaxed);
        let is_whole = ended.is_ok() && talk.vehicle.drive().steps() > 0;
        if !(is_interrupted || printer.is_cut_off) {
            ended?;
        }
        let ((shadow, log), (rows, sketch)) = talk.watch;
        // A log that is dropped says that it was interrupted.
        log.filter(|_| is_whole).map(Log::finish).transpose()?;
        if let Some((trace, rows)) = trace.zip(rows) {
            trace.append(rows)?;
            trace.finish()?;
        }
        if let Some((path, sketch)) = self.svg.zip(sketch) {
            store::replace([(path, sketch.picture().svg(&map).as_bytes())])?;
        }
        let compared = shadow.map(|shadow| shadow.finish()).transpose()?;
        let agrees = compared.as_ref().is_none_or(|compared| compared.divergences.is_empty());
        if let Some(compared) = compared {
            let (calls, divergences) = (compared.calls.values().sum::<u64>(), compared.divergences);
            let line =
                json!({"event": "shadow", "shadow_calls": calls, "divergences": divergences});
            output::print(&line.to_string())?;
        }
        let is_well = agrees && !printer.has_finding;
        Ok(if is_interrupted && is_well { Outcome::Interrupted } else { Outcome::well_if(is_well) })
    }
}

type NumberedLine = (usize, Result<String, String>);

/// Reads on a thread of its own, so that Ctrl-C is heard while a planner thinks.
fn read_lines(path: PathBuf) -> Result<(String, Receiver<NumberedLine>)> {
    ensure!(!Path::is_dir(&path), "{} is a folder, not a script", path.display());
    let (name, source) = options::open(&path)?;
    let (sender, receiver) = mpsc::sync_channel(1);
    std::thread::spawn(move || Lines::new(source).try_for_each(|line| sender.send(line)));
    Ok((name, receiver))
}

struct Printer<'a> {
    stop: &'a AtomicBool,
    has_finding: bool,
    /// Whether the planner has stopped listening.
    is_cut_off: bool,
}

impl Printer<'_> {
    fn converse(
        &mut self,
        talk: &mut Talk<impl Watch>,
        name: &str,
        lines: &Receiver<NumberedLine>,
    ) -> Result<()> {
        loop {
            self.go_on()?;
            match lines.recv_timeout(PATIENCE) {
                Ok((number, Ok(text))) => {
                    talk.say(&text, &format!("{name}, line {number}"), self)?
                }
                Ok((number, Err(cause))) => {
                    talk.refuse(format!("{name}, line {number}: {cause}"), self)?
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return talk.finish(self),
            }
        }
    }
}

impl Listener for Printer<'_> {
    fn hear(&mut self, reply: &Reply) -> Result<()> {
        self.has_finding |= matches!(reply, Reply::Event(event) if event.is_finding());
        let written = writeln!(std::io::stdout().lock(), "{}", serde_json::to_string(reply)?);
        self.is_cut_off |=
            written.as_ref().is_err_and(|cause| cause.kind() == std::io::ErrorKind::BrokenPipe);
        written.context("cannot write the output")
    }

    fn go_on(&mut self) -> Result<()> {
        ensure!(!self.stop.load(Ordering::Relaxed), "interrupted");
        Ok(())
    }
}
