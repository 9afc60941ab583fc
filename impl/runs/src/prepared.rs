//! Opens the files that a description names, drives its missions, and writes its outputs.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, bail};
use fieldproof_files::{Output, replace};
use fieldproof_fleet::Policy;
use fieldproof_fleet::traffic::Generator;
use fieldproof_inputs::farm::Farm;
use fieldproof_inputs::scenario::{ScenarioFile, scenario_text};
use fieldproof_log::{FleetLog, LOG};
use fieldproof_map::Map;
use fieldproof_map::survey::Skipped;
use fieldproof_picture::Picture;
use serde_json::{Value, json};

use crate::description::{Cost, Description, Outputs, RunOptions};
use crate::drive::report::{self, MissionReport, Summary};
use crate::drive::{Ground, Objects, Request, Run, SAVED_SCENARIO, TRACE, Trace};
use crate::farm::{FORMAT, PICTURE};
use crate::policy::LoadedPolicy;
use crate::world::{Site, World};

/// Missions that are ready to be driven.
pub struct PreparedRun {
    /// Where the missions are driven.
    pub world: Arc<World>,
    /// How the missions are driven and recorded.
    pub options: RunOptions,
    /// The fields or the plan of each mission.
    pub requests: Vec<Request>,
    /// The objects that the missions meet.
    pub objects: Option<Objects>,
    /// Whether all fields were asked for, so that the report names those which the map skips.
    pub is_whole_farm: bool,
}

impl Description {
    /// Checks the options and the outputs, reads the inputs, and maps the farm. With `force`, an
    /// output may replace a file of another kind.
    pub fn open(self, force: bool) -> Result<(PreparedRun, LoadedPolicy)> {
        let Self { fields, each_field, site, plan, conditions, run: options } = self;
        options.check()?;
        let inputs = [&site.params.path, &plan, &options.scenario, &options.policy.file()];
        site.farm.check_outputs(&inputs, options.files(), force)?;
        let params = site.read_params()?;
        let (conditions, grip) = (conditions.draw(options.seed)?, conditions.grip()?);
        let (objects, policy) = (options.objects(None)?, options.policy.load(&params)?);

        let has_route =
            objects.as_ref().and_then(Objects::given).is_some_and(|it| it.route.is_some());
        let names_no_field = fields.is_empty() && plan.is_none();
        let drives_route = has_route && names_no_field && !each_field;
        let farm = Farm { for_scenario_routes: drives_route, ..site.farm };
        let mut site = match each_field || plan.is_some() || drives_route {
            true => Site::open(farm, params)?,
            false => Site::for_mission(farm, params, fields.len())?,
        };
        let visits = plan.map(|path| site.adopt_plan(&path)).transpose()?;
        let requests = match drives_route {
            true => vec![Request::default()],
            false => Request::new(&site.map, &fields, visits)?.missions(each_field)?,
        };
        let cost = if has_route { Cost::Length } else { Cost::Energy };
        let world = World::new(site, conditions, grip, cost)?.into();
        let is_whole_farm = names_no_field && !has_route;
        Ok((PreparedRun { world, options, requests, objects, is_whole_farm }, policy))
    }
}

impl RunOptions {
    /// Each file that the run writes.
    pub fn files(&self) -> impl Iterator<Item = Output<'_>> {
        self.outputs.files().chain(SAVED_SCENARIO.at(&self.save_scenario))
    }

    /// The objects that the missions meet. `parsed` is a scenario that has no file.
    pub fn objects(&self, parsed: Option<ScenarioFile>) -> Result<Option<Objects>> {
        Ok(match (self.read_scenario(parsed)?, self.traffic.clone()) {
            (Some(_), Some(_)) => bail!("give a scenario or traffic, not both"),
            (given, None) => given.map(Objects::Given),
            (None, Some(scripts)) => {
                Some(Objects::Generated(Generator { scripts, ..Generator::default() }))
            }
        })
    }

    /// The scenario of the file, if one is named, or else `parsed`.
    pub fn read_scenario(&self, parsed: Option<ScenarioFile>) -> Result<Option<ScenarioFile>> {
        Ok(self.scenario.as_deref().map(ScenarioFile::read).transpose()?.or(parsed))
    }
}

impl Outputs {
    /// The named files, with the kinds that they have for a drive on a farm.
    pub fn files(&self) -> impl Iterator<Item = Output<'_>> {
        TRACE.at(&self.trace).chain(LOG.at(&self.log)).chain(PICTURE.at(&self.svg))
    }

    /// Starts the trace, if one is named.
    pub fn start_trace(&self, ground: Ground) -> Result<Option<Trace>> {
        self.trace.as_deref().map(|path| Trace::new(path, ground)).transpose()
    }

    /// Writes the picture, if one is named.
    pub fn draw(&self, picture: &Picture, map: &Map) -> Result<()> {
        self.svg.clone().map_or(Ok(()), |path| replace([(path, picture.svg(map).as_bytes())]))
    }
}

/// The trace and the log of a run, before they move into place.
#[must_use]
pub struct Drafts(Option<Trace>, Option<FleetLog>);

impl PreparedRun {
    /// The run with some policy, and with no shadow and no files.
    pub fn run<'a>(&'a self, policy: &'a dyn Policy) -> Result<Run<'a>> {
        Ok(Run { policy, objects: self.objects.as_ref(), ..self.world.run(&self.options)? })
    }

    /// Does [`Run::drive`] with a trace and a log, which [`Self::write_outputs`] completes.
    pub fn drive(
        &self,
        run: Run,
        stop: &AtomicBool,
        report: impl FnMut(MissionReport) -> Result<()>,
    ) -> Result<(Summary, Drafts)> {
        let (outputs, setting) = (&self.options.outputs, self.world.site.setting());
        let trace = outputs.start_trace(Ground::Farm(run.map))?;
        let log = outputs.log.as_deref().map(|it| FleetLog::create(it, &setting)).transpose()?;
        let recorded = Run { trace: trace.as_ref(), log: log.as_ref(), ..run };
        match recorded.drive(&self.world.edge_costs, &self.requests, stop, report) {
            Ok(summary) => Ok((summary, Drafts(trace, log))),
            Err(cause) => {
                _ = log.map(|log| log.finish(true));
                Err(cause)
            }
        }
    }

    /// Moves the outputs into place. Of a run that was interrupted, only the log is kept.
    pub fn write_outputs(&self, summary: &Summary, Drafts(trace, log): Drafts) -> Result<()> {
        let logged = log.map_or(Ok(()), |log| log.finish(summary.interrupted));
        if !summary.interrupted {
            trace.map(Trace::finish).transpose()?;
            if let (Some(path), Some(scenario)) = (&self.options.save_scenario, &summary.scenario) {
                let text = SAVED_SCENARIO.seal(scenario_text(scenario)?);
                replace([(path.clone(), text.as_bytes())])?;
            }
            self.options.outputs.draw(&summary.picture, &self.world.site.map)?;
        }
        logged
    }

    /// The fields that no mission can take, if the whole farm was asked for.
    pub fn skipped(&self) -> &[Skipped] {
        if self.is_whole_farm { &self.world.site.map.skipped } else { &[] }
    }

    /// Drives each mission, writes the outputs, and gives the report of `fieldproof run --json`.
    pub fn report(&self, policy: &dyn Policy, stop: &AtomicBool) -> Result<Value> {
        let (run, mut missions) = (self.run(policy)?, Vec::new());
        let (summary, drafts) = self.drive(run, stop, |mission| {
            missions.push(mission);
            Ok(())
        })?;
        self.write_outputs(&summary, drafts)?;
        let mut report = run.totals(&summary, self.skipped(), &report::notes(run.map, run.params));
        (report["format"], report["missions"]) = (json!(FORMAT), json!(missions));
        Ok(report)
    }
}
