//! Episodes to train on: segments of missions, or whole ones, with observations and rewards.
//!
//! [`Episodes`] holds the planned missions and draws a [`Job`] for each episode. An [`Env`] drives
//! one after another, and [`Envs`] many at once. A [`Layout`] reads the controller's
//! observation, so a trained policy sees on a vehicle what it saw in training.
//!
//! ```
//! use fieldproof_fleet::Params;
//! use fieldproof_map::Map;
//! use fieldproof_synthetic as synthetic;
//! use fieldproof_training::{Env, Episodes, Settings};
//! use fieldproof_route::EdgeCosts;
//!
//! let params = Params::default();
//! let map = Map::build(synthetic::farm_of(1, 4), params.turning())?;
//! let edge_costs = EdgeCosts::lengths(&map);
//! let episodes = Episodes::new(map.into(), &params, &edge_costs, Settings::default())?;
//! let mut observation = vec![0.0; episodes.layout().size()];
//! let mut env = Env::new(&episodes);
//! env.reset(Some(7), &mut observation)?;
//! while env.step(Default::default(), &mut observation)?.ending.is_none() {}
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod env;
mod envs;
pub mod frame;
mod segment;
mod settings;

use std::sync::Arc;

pub use env::{Env, Transition};
pub use envs::{Envs, MAX_ENVS};
use fieldproof_checked::Refusal;
use fieldproof_fleet::observation;
pub use fieldproof_fleet::observation::{Group, Layout};
use fieldproof_map::Map;
use fieldproof_route::tour::{Planner, Search};
use fieldproof_route::{EdgeCosts, Grip, Mission, Path, Start};
use fieldproof_sim::{Conditions, OutOfRange};
use rand::Rng;
use rayon::prelude::*;
pub use settings::{Extent, Missions, Settings};

use fieldproof_fleet::{BadParams, Course, Job, Params};

/// Why there is no episode, or no step.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// The parameters cannot be driven with.
    #[error(transparent)]
    Params(#[from] BadParams),
    /// A setting, or a place, is not one of the model's.
    #[error(transparent)]
    OutOfRange(#[from] OutOfRange),
    /// A mission that was asked for has no plan.
    #[error(transparent)]
    Route(#[from] fieldproof_route::Error),
    /// A checked function refused a path, or the reward of a step.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// There is nothing to draw from.
    #[error("no field of this split or list has a mission that can be driven")]
    NoMissions,
    /// The groups, or the length of a slice, do not fit.
    #[error(transparent)]
    Layout(#[from] observation::Error),
    /// A step was asked for before the first episode, or after the last step of one.
    #[error("no episode is under way: call reset first")]
    NotReset,
}

/// Planned missions, and the rules by which episodes are drawn from them.
#[derive(Debug)]
pub struct Episodes {
    map: Arc<Map>,
    params: Params,
    settings: Settings,
    layout: Layout,
    courses: Vec<Arc<Course>>,
}

impl Episodes {
    /// Plans each mission once, at some prices. A field of a split that has no plan is left out.
    pub fn new(
        map: Arc<Map>,
        params: &Params,
        edge_costs: &EdgeCosts,
        settings: Settings,
    ) -> Result<Self, Error> {
        let params = settings.applied_to(params)?;
        let layout = Layout::new(&settings.groups, &params)?;
        let missions = settings.missions.of(&map);
        let planned: Vec<_> =
            missions.par_iter().map(|fields| course(&map, &params, edge_costs, fields)).collect();
        let is_kept = |planned: &Result<_, Error>| match planned {
            Err(Error::Route(cause)) if cause.is_no_plan() => {
                matches!(settings.missions, Missions::Listed(_))
            }
            _ => true,
        };
        let courses: Vec<_> = planned.into_iter().filter(is_kept).collect::<Result<_, _>>()?;
        if courses.is_empty() {
            return Err(Error::NoMissions);
        }
        Ok(Self { map, params, settings, layout, courses })
    }

    /// The farm.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The parameters, with what the settings changed.
    pub fn params(&self) -> &Params {
        &self.params
    }

    /// What is observed.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The missions that episodes are drawn from.
    pub fn courses(&self) -> &[Arc<Course>] {
        &self.courses
    }

    /// The job of one episode.
    pub fn draw(&self, random: &mut impl Rng) -> Result<Job, Error> {
        let Settings { extent, stages, gain, noise, soil_water: [driest, wettest], .. } =
            self.settings;
        let (course, segment) = match extent {
            Extent::Mission => (self.any_course(random), None),
            Extent::Segment => {
                segment::draw(self, random).map(|(course, it)| (course, Some(it)))?
            }
        };
        let soil_water = random.random_range(driest..=wettest);
        let calm = Conditions { soil_water, ..Conditions::DRY };
        let (hardware_seed, seed) = random.random();
        let conditions = if noise { calm.noisy(hardware_seed) } else { calm };
        Ok(Job { conditions, seed, gain, stages, segment, ..Job::new(course.clone()) })
    }

    fn any_course(&self, random: &mut impl Rng) -> &Arc<Course> {
        &self.courses[random.random_range(0..self.courses.len())]
    }
}

fn course(
    map: &Map,
    params: &Params,
    edge_costs: &EdgeCosts,
    fields: &[usize],
) -> Result<Arc<Course>, Error> {
    let mission = Mission::new(map, edge_costs, fields, &Start::Home)?;
    let legs = mission.legs(&mission.plan(Planner::Best, &Search::default())?)?;
    let path = Path::new(&map.land, &legs, &params.limits(Grip::Unknown))?;
    Ok(Arc::new(Course::new(map, path)))
}
