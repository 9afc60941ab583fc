//! Episodes to train on: segments of missions, or whole ones, with observations and rewards.
//!
//! [`Episodes`] holds the planned missions and draws a job for each episode. An [`Env`] drives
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

mod draw;
mod env;
mod envs;
mod error;
pub mod frame;
mod settings;

use std::sync::Arc;

pub use env::{Env, Transition};
pub use envs::{Envs, MAX_ENVS};
pub use error::Error;
pub use fieldproof_fleet::observation::{Group, Layout};
use fieldproof_fleet::{Course, Params};
use fieldproof_map::Map;
use fieldproof_route::tour::{Planner, Search};
use fieldproof_route::{EdgeCosts, Grip, Mission, Path, Start};
use rayon::prelude::*;
pub use settings::{Extent, Missions, Settings};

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
    /// Plans each mission once, with some edge costs. A field of a split with no plan is left out.
    pub fn new(
        map: Arc<Map>,
        params: &Params,
        edge_costs: &EdgeCosts,
        settings: Settings,
    ) -> Result<Self, Error> {
        let params = settings.applied_to(params)?;
        let layout = Layout::new(&settings.groups, &params)?;
        let course = |fields: &Vec<usize>| {
            let mission = Mission::new(&map, edge_costs, fields, &Start::Home)?;
            let legs = mission.legs(&mission.plan(Planner::Best, &Search::default())?)?;
            let path = Path::new(&map.land, &legs, &params.limits(Grip::Unknown))?;
            Ok(Arc::new(Course::new(&map, path)))
        };
        let planned: Vec<_> = settings.missions.of(&map).par_iter().map(course).collect();
        let is_listed = matches!(settings.missions, Missions::Listed(_));
        let is_kept = |planned: &Result<_, Error>| {
            is_listed || !matches!(planned, Err(Error::Route(cause)) if cause.is_no_plan())
        };
        let courses: Vec<_> = planned.into_iter().filter(is_kept).collect::<Result<_, _>>()?;
        if courses.is_empty() {
            return Err(Error::NoMissions);
        }
        Ok(Self { map, params, settings, layout, courses })
    }

    /// The map of the farm.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The parameters, with what the settings changed.
    pub fn params(&self) -> &Params {
        &self.params
    }

    /// The layout of an observation.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The missions that episodes are drawn from.
    pub fn courses(&self) -> &[Arc<Course>] {
        &self.courses
    }
}
