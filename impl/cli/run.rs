//! `fieldproof run`

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use fieldproof::drive::report::{Summary, notes};
use fieldproof::drive::{self, Models, Objects, Request, Run, SAVED_SCENARIO, ScenarioFile, Trace};
use fieldproof::farm;
use fieldproof::fleet::traffic::{Generator, Script};
use fieldproof::fleet::{BuiltIn, Fault, Order, Params, length_prices};
use fieldproof::gate::Finding;
use fieldproof::harness::shadow::Diverged;
use fieldproof::log::FleetLog;
use fieldproof::map::Map;
use fieldproof::policy::Named;
use fieldproof::project::{self, Project};
use fieldproof::route::Visit;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::de::{DeserializeOwned, value};

use crate::conditions::GivenConditions;
use crate::driving::{Records, Shielding, Site};
use crate::options::{Common, stop_flag};
use crate::run_report::Printer;
use crate::{Outcome, output, plan};

#[derive(Args)]
pub struct Drive {
    /// The fields to scout [default: all, or those of the plan]
    #[arg(value_name = "FIELD")]
    fields: Vec<String>,
    /// Drive a mission for each field, in place of one for all
    #[arg(long, conflicts_with = "plan")]
    each_field: bool,
    #[command(flatten)]
    site: Site,
    /// Drive a plan from elsewhere, if the checker accepts it
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// Compare each call of a checked function with its Lean model
    #[arg(long)]
    shadow: bool,
    /// Do not save the shadow's divergences for the gate
    #[arg(long, requires = "shadow")]
    no_save: bool,
    #[command(flatten)]
    conditions: GivenConditions,
    /// What corrects the reference driver: zero, random, hostile, or the ONNX file of a trained actor.
    /// Or what proposes chunks: chunks (the default one) or weave. Or adversary, whose whole commands
    /// aim at the nearest object or forbidden ground
    #[arg(long, value_name = "NAME|FILE", default_value = "zero")]
    policy: Named,
    /// How much of the policy's action applies, from 0 to 1 [default: 1, and 0 for zero]
    #[arg(long, value_name = "X", value_parser = gain, allow_negative_numbers = true)]
    gain: Option<f64>,
    #[command(flatten)]
    shielding: Shielding,
    /// From this time on: empty-scan, dead-scan, nan-scan, stale-scan, nan-pose, silent-controller
    /// or weak-brakes
    #[arg(long, value_name = "KIND@SECONDS", value_parser = fault)]
    fault: Option<(Fault, u64)>,
    /// Lay the objects of a file along each mission. If the file has a route, that is the mission
    #[arg(long, value_name = "FILE", conflicts_with = "traffic")]
    scenario: Option<PathBuf>,
    /// Generate objects for each mission: of each script, or of some, as in --traffic=walk,lead
    #[arg(long, value_name = "SCRIPTS", num_args = 0..=1, require_equals = true, value_delimiter = ',')]
    traffic: Option<Vec<Script>>,
    /// Write the generated scenario of the first mission that fails, or else of the first
    #[arg(long, value_name = "FILE", requires = "traffic", conflicts_with = "scenario")]
    save_scenario: Option<PathBuf>,
    /// Decides the noise, the objects, the policy's dice and the build of the vehicle
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Drive each mission so many times, each with a seed of its own
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    repeat: u32,
    /// How many vehicles each thread drives in turn. It changes no result
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=4096))]
    slots: u32,
    /// Which waiting mission is driven next. It changes no result
    #[arg(long, default_value = "longest-first")]
    order: GivenOrder,
    #[command(flatten)]
    records: Records,
}

#[derive(Clone, Copy, ValueEnum)]
enum GivenOrder {
    LongestFirst,
    AsQueued,
}

/// A variant by its name in JSON, with `-` for `_` and in any letter case.
pub fn word<T: DeserializeOwned>(text: &str) -> Result<T> {
    let name = text.trim().to_lowercase().replace('-', "_");
    Ok(T::deserialize(value::StringDeserializer::<value::Error>::new(name))?)
}

fn gain(text: &str) -> Result<f64> {
    text.parse().ok().filter(|gain| (0.0..=1.0).contains(gain)).context("a gain is from 0 to 1")
}

pub fn fault(text: &str) -> Result<(Fault, u64)> {
    let (kind, time) =
        text.split_once('@').context("expected a kind and a time, as in dead-scan@20")?;
    let seconds: f64 =
        time.trim().trim_end_matches('s').parse().context("the time is in seconds")?;
    drive::asked::fault(word(kind)?, seconds)
}

impl Drive {
    pub fn run(mut self, common: &Common) -> Result<Outcome> {
        let inputs = [&self.plan, &self.scenario, &self.policy.file()];
        let outputs = self.records.outputs().chain(SAVED_SCENARIO.at(&self.save_scenario));
        self.site.check_outputs(&inputs, outputs, common.force)?;
        let (params, conditions) = (self.site.params()?, self.conditions.conditions(self.seed)?);
        let (objects, policy) = (self.objects()?, self.policy.open(&params)?);
        let spinner = output::spinner("Mapping");
        let has_route = matches!(&objects, Some(Objects::Given(it)) if it.scenario.route.is_some());
        let is_whole_farm = self.fields.is_empty() && self.plan.is_none();
        let drives_route = has_route && is_whole_farm && !self.each_field;
        self.site.farm.for_scenario_routes = drives_route;
        let mut map = match self.each_field || self.plan.is_some() || drives_route {
            true => self.site.map(&params)?,
            false => self.site.map_for_mission(&params, self.fields.len())?,
        };
        let requests =
            if drives_route { vec![Request::default()] } else { self.requests(&mut map)? };
        drop(spinner);
        let project = self.shadow.then(project::here).transpose()?;
        let models =
            project.as_ref().map(|project| models(project, &params, common)).transpose()?;
        let spinner = output::spinner("Pricing the lanes and the loops");
        let prices = match has_route {
            true => length_prices(&map, &params),
            false => drive::prices(&map, &params, &conditions, self.conditions.grip())?,
        };
        drop(spinner);

        let stop = stop_flag()?;
        let trace = self.records.trace()?;
        let setting = self.site.setting(&map, &params);
        let log =
            self.records.log.as_deref().map(|path| FleetLog::create(path, &setting)).transpose()?;
        let run = Run {
            conditions,
            policy: policy.policy(),
            objects: objects.as_ref(),
            shadow: models.as_ref(),
            ..self.settings(&map, &params)?
        };
        let bar = progress_bar(requests.len() * run.repeat.get())?;
        let mut printer = Printer::new(common.json, &run, &stop);
        let traced = Run { trace: trace.as_ref(), log: log.as_ref(), ..run };
        let mut summary = traced.drive(&prices, &requests, &stop, |mission| {
            bar.inc(1);
            printer.mission(&mission, &bar)
        })?;
        drop(bar);
        policy.check()?;

        if let Some(project) = &project {
            save_divergences(project, &mut summary.divergences, self.no_save);
        }
        let logged = log.map_or(Ok(()), |log| log.finish(summary.interrupted));
        let written = self.write(trace, &mut summary, &map);
        let skipped = if is_whole_farm && !has_route { &map.skipped[..] } else { &[] };
        printer.finish(&summary, skipped, notes(&map, &params))?;
        written.and(logged)?;
        Ok(outcome(summary.ok(), summary.interrupted))
    }

    fn objects(&self) -> Result<Option<Objects>> {
        let given = self.scenario.as_deref().map(ScenarioFile::read).transpose()?;
        let generator = |scripts| Objects::Generated(Generator { scripts, ..Generator::default() });
        Ok(given.map(Objects::Given).or(self.traffic.clone().map(generator)))
    }

    fn requests(&self, map: &mut Map) -> Result<Vec<Request>> {
        let visits = self.plan.as_deref().map(|path| plan::read_visits(path, map)).transpose()?;
        let fields = match &visits {
            Some(visits) if self.fields.is_empty() => Visit::fields(visits),
            _ => farm::fields(map, &self.fields)?,
        };
        Ok(match self.each_field {
            true => {
                fields.iter().map(|&field| Request { fields: vec![field], visits: None }).collect()
            }
            false => vec![Request { fields, visits }],
        })
    }

    fn settings<'a>(&'a self, map: &'a Map, params: &'a Params) -> Result<Run<'a>> {
        Ok(Run {
            grip: self.conditions.grip(),
            gain: self.gain.unwrap_or(f64::from(self.policy != Named::BuiltIn(BuiltIn::Zero))),
            stages: self.shielding.stages(),
            fault: self.fault,
            seed: self.seed,
            repeat: NonZero::try_from(self.repeat as usize)?,
            slots: NonZero::try_from(self.slots as usize)?,
            order: match self.order {
                GivenOrder::LongestFirst => Order::LongestFirst,
                GivenOrder::AsQueued => Order::AsQueued,
            },
            draws: self.records.draws(),
            ..Run::new(map, params)
        })
    }

    fn write(&self, trace: Option<Trace>, summary: &mut Summary, map: &Map) -> Result<()> {
        if summary.interrupted {
            if trace.is_some() || self.records.draws() || self.save_scenario.is_some() {
                output::note(
                    "The run was cut short, so no trace, picture or scenario was written.",
                );
            }
            return Ok(());
        }
        trace.map(Trace::finish).transpose()?;
        if let Some((path, scenario)) = self.save_scenario.as_ref().zip(summary.scenario.as_ref()) {
            output::write_files([(
                path.clone(),
                SAVED_SCENARIO.seal(drive::scenario_text(scenario)?),
            )])?;
        }
        summary.picture.caption = crate::run_report::verdict(summary);
        self.records.draw(&summary.picture, map)
    }
}

/// A drive that was cut short has not shown that all is well.
pub fn outcome(is_well: bool, is_cut_short: bool) -> Outcome {
    if is_well && is_cut_short { Outcome::Interrupted } else { Outcome::well_if(is_well) }
}

/// A failure to save loses no finding.
pub fn save_divergences(project: &Project, divergences: &mut [Diverged], no_save: bool) {
    for divergence in divergences.iter_mut().map(|diverged| &mut diverged.divergence) {
        let saved = (!no_save).then(|| project.save_divergence(divergence, "a drive"));
        divergence.file = saved.transpose().unwrap_or_else(|error| {
            output::note(&format!("error: {error:#}"));
            None
        });
        output::annotate("fieldproof run", &Finding::of_campaign(divergence));
    }
}

pub fn models<'a>(project: &Project, params: &'a Params, common: &Common) -> Result<Models<'a>> {
    project.require_own_mirrors()?;
    Ok(Models::new(common.oracle(project)?, params))
}

fn progress_bar(missions: usize) -> Result<ProgressBar> {
    let style =
        ProgressStyle::with_template("{spinner} {human_pos} of {human_len} missions in {elapsed}")?;
    let bar =
        ProgressBar::new(missions as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(std::time::Duration::from_millis(120));
    Ok(bar)
}
