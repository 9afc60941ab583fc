//! Drives whole missions on the checked modules, and scores them.
//!
//! A [`Drive`] puts the [`Controller`] that ships on a simulated vehicle, and judges the true
//! motion. A [`Fleet`] does that for a [`Queue`] of missions, with a [`Policy`]. The names of
//! `fieldproof-onboard` resolve here too.
//!
//! ```
//! use std::sync::Arc;
//!
//! use fieldproof_fleet::{BuiltIn, Course, Fleet, Job, Params};
//! use fieldproof_map::Map;
//! use fieldproof_synthetic as synthetic;
//! use fieldproof_route::tour::{Planner, Search};
//! use fieldproof_route::{Grip, Mission, Path, EdgeCosts, Start};
//!
//! let params = Params::default();
//! let map = Map::build(synthetic::farm_of(1, 8), params.turning())?;
//! let mission = Mission::new(&map, &EdgeCosts::lengths(&map), &[0, 3], &Start::Home)?;
//! let legs = mission.legs(&mission.plan(Planner::Best, &Search::default())?)?;
//! let course = Course::new(&map, Path::new(&map.land, &legs, &params.limits(Grip::Unknown))?);
//!
//! let fleet = Fleet::new(&map.land, &params)?;
//! let score = fleet.drive_all([Job::new(Arc::new(course))], &BuiltIn::Zero)?.remove(0)?;
//! assert!(score.success);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adversary;
mod built_in;
pub mod chunk;
mod costs;
mod drive;
mod error;
mod fleet;
mod holds;
mod job;
mod observer;
mod perception;
mod queue;
mod returns;
mod reward;
pub mod score;
mod segment;
pub mod skills;
mod slot;
pub mod traffic;
mod trail;
mod widening;

pub use built_in::BuiltIn;
pub use costs::{costing_params, length_costs, simulated_costs};
pub use drive::Drive;
pub use error::Error;
pub use fieldproof_onboard::*;
pub use fleet::{Fleet, Outcome};
pub use holds::Cause;
pub use job::{Fault, Job, mix};
pub use observer::{DriveObserver, Step};
pub use queue::{NotQueued, Order, Queue};
pub use returns::Returns;
pub use reward::StepReward;
pub use score::{Digest, Score};
pub use segment::Segment;
pub use slot::Slot;
pub use traffic::Traffic;
pub use trail::Trail;
pub use widening::contract_under;
