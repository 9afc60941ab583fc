//! A [`Site`] is a farm mapped for a vehicle, and a [`World`] adds conditions and edge costs.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use fieldproof_evaluation::{self as evaluation, Evaluator};
use fieldproof_fleet::skills::{Server, SkillDrive};
use fieldproof_fleet::{DriveObserver, Job, Params, length_costs};
use fieldproof_inputs::farm::Farm;
use fieldproof_inputs::scenario::ScenarioFile;
use fieldproof_log::{Log, Setting};
use fieldproof_map::Map;
use fieldproof_route::{EdgeCosts, Grip, Visit};
use fieldproof_sim::Conditions;

use crate::description::{ConditionOptions, Cost, RunOptions, SkillOptions, TimedFault};
use crate::drive::{self, Run};
use crate::farm::plan_file::PlanFile;
use crate::skills::Session;

/// A farm with its map, and the vehicle that drives on it. Clones share the map.
#[derive(Clone)]
pub struct Site {
    /// The file and the options that the map was made of.
    pub farm: Farm,
    /// The ground, the loops and the lanes.
    pub map: Arc<Map>,
    /// The vehicle and the task.
    pub params: Params,
}

impl Site {
    /// Maps a farm for a vehicle.
    pub fn open(farm: Farm, params: Params) -> Result<Self> {
        Ok(Self { map: farm.map(params.turning())?.into(), farm, params })
    }

    /// Maps a farm for one mission. See [`Farm::map_for_mission`].
    pub fn for_mission(farm: Farm, params: Params, fields: usize) -> Result<Self> {
        Ok(Self { map: farm.map_for_mission(params.turning(), fields)?.into(), farm, params })
    }

    /// Reads the visits of a plan's file, and gives the map each of their entries that it lacks.
    pub fn adopt_plan(&mut self, path: &Path) -> Result<Vec<Visit>> {
        let file = PlanFile::open(path)?;
        file.add_entries(Arc::make_mut(&mut self.map));
        file.resolve(&self.map).with_context(|| format!("the plan in {}", path.display()))
    }

    /// What the header of a log says of this farm and vehicle.
    pub fn setting(&self) -> Setting<'_> {
        Setting::new(&self.params).on_farm(&self.farm, &self.map)
    }

    /// Starts the log of one simulated job, if a file is named.
    pub fn start_log(&self, file: Option<&Path>, job: &Job) -> Result<Option<Log>> {
        let mut log = file.map(|file| Log::create(file, &self.setting())).transpose()?;
        log.iter_mut().for_each(|log| log.start_job(job));
        Ok(log)
    }

    /// An evaluator of policies, with the cached edge costs of each of its conditions.
    pub fn evaluator(&self, settings: evaluation::Settings) -> Result<Evaluator<'_>> {
        let Self { map, params, .. } = self;
        let edge_costs = |it: &Conditions| drive::edge_costs(map, params, it, Grip::Unknown);
        Evaluator::new(map, params, settings, edge_costs)
    }

    /// The world under some conditions, whose vehicle the seed draws.
    pub fn under(self, conditions: ConditionOptions, seed: u64, cost: Cost) -> Result<World> {
        World::new(self, conditions.draw(seed)?, conditions.grip()?, cost)
    }
}

/// A site under fixed conditions, with the edge costs that plans minimise.
pub struct World {
    /// The farm and the vehicle.
    pub site: Site,
    /// The soil, the build of the vehicle and the noise.
    pub conditions: Conditions,
    /// How well the tyres are taken to hold.
    pub grip: Grip,
    /// The cost of each edge and loop of the map.
    pub edge_costs: Arc<EdgeCosts>,
}

impl World {
    /// Finds the edge costs. Unless they are lengths or in the cache, that can take many seconds.
    pub fn new(site: Site, conditions: Conditions, grip: Grip, cost: Cost) -> Result<Self> {
        let edge_costs = match cost {
            Cost::Energy => drive::edge_costs(&site.map, &site.params, &conditions, grip)?,
            Cost::Length => length_costs(&site.map, &site.params),
        };
        Ok(Self { site, conditions, grip, edge_costs: edge_costs.into() })
    }

    /// A run with these options. The caller adds what has to be opened: the policy and the objects.
    pub fn run(&self, options: &RunOptions) -> Result<Run<'_>> {
        options.check()?;
        Ok(Run {
            conditions: self.conditions,
            grip: self.grip,
            gain: options.gain(),
            stages: options.baseline.stages(),
            fault: options.fault.map(TimedFault::onset).transpose()?,
            seed: options.seed,
            repeat: (options.repeat as usize).try_into()?,
            slots: (options.slots as usize).try_into()?,
            order: options.order,
            draws: options.outputs.svg.is_some(),
            ..Run::new(&self.site.map, &self.site.params)
        })
    }

    /// The skill server of one vehicle, real or simulated.
    pub fn server(&self, options: SkillOptions) -> Result<Server<'_>> {
        let Site { map, params, .. } = &self.site;
        Ok(Server::new(map, self.edge_costs.clone(), params, options.settings(params, self.grip)?)?)
    }

    /// Starts a simulated vehicle that takes skills. `observe` is called once the options have
    /// passed their checks, so that a refusal replaces no file.
    pub fn simulate<W: DriveObserver>(
        &self,
        options: SkillOptions,
        scenario: Option<ScenarioFile>,
        observe: impl FnOnce(&Job) -> Result<W>,
    ) -> Result<Session<'_, W>> {
        let (Site { map, params, .. }, server) = (&self.site, self.server(options)?);
        let standing = Job::standing(&map.land, options.start.unwrap_or(map.home.pose), params)?;
        let job = Job { conditions: self.conditions, seed: options.seed, ..standing };
        let mut observer = observe(&job)?;
        let mut vehicle = SkillDrive::new(server, job, &mut observer)?;
        scenario.map(|file| vehicle.set_scenario(file.scenario)).transpose()?;
        Ok(Session { vehicle, observer })
    }
}
