//! Drives whole missions on the checked modules, and scores them.
//!
//! A control step reads the sensors, asks the reference driver ([`Base`]) and the [`Policy`],
//! passes the checked chain, moves the simulated vehicle and judges the result. A [`Drive`] does that for
//! one mission, and a [`Fleet`] for a [`Queue`] of them.
//!
//! ```
//! use std::sync::Arc;
//!
//! use fieldproof_fleet::{BuiltIn, Course, Fleet, Job, Params};
//! use fieldproof_map::Map;
//! use fieldproof_synthetic as synthetic;
//! use fieldproof_route::tour::{Planner, Search};
//! use fieldproof_route::{Grip, Mission, Path, Prices, Start};
//!
//! let params = Params::default();
//! let map = Map::build(synthetic::farm_of(1, 8), params.turning())?;
//! let mission = Mission::new(&map, &Prices::lengths(&map), &[0, 3], &Start::Home)?;
//! let legs = mission.legs(&mission.plan(Planner::Best, &Search::default())?)?;
//! let course = Course::new(&map, Path::new(&map.land, &legs, &params.limits(Grip::Unknown))?);
//!
//! let fleet = Fleet::new(&map.land, &params)?;
//! let score = fleet.drive_all([Job::new(Arc::new(course))], &BuiltIn::Zero)?.remove(0)?;
//! assert!(score.success);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adversary;
mod chain;
pub mod chunk;
mod clock;
pub mod contract;
pub mod controller;
mod costs;
mod course;
mod coverage;
mod drive;
mod driver;
pub mod episodes;
mod error;
pub mod evaluation;
mod fleet;
mod hindrance;
mod horizon;
mod job;
pub mod params;
mod pay;
mod pilot;
mod policy;
mod projection;
mod queue;
mod returns;
pub mod score;
mod sizing;
pub mod skills;
mod slot;
mod tracker;
pub mod traffic;
mod trail;
mod vicinity;
mod watch;

pub use chain::{Decision, Senses, Stages};
pub use chunk::{Chunk, Observation, Verdict};
pub use clock::time_of;
pub use costs::{length_prices, simulated_prices};
pub use course::Course;
pub use drive::{Drive, Step};
pub use driver::Base;
pub use error::Error;
pub use fieldproof_checked::chain::Proposal;
pub use fleet::{Fleet, Outcome};
pub use hindrance::{Cause, Hindrance};
pub use job::{Fault, Job};
pub use params::{BadParams, Params};
pub use pay::Pay;
pub use pilot::{Inputs, Memory, Pilot, Wish};
pub use policy::{ActionKind, BuiltIn, Policy};
pub use projection::{LONGEST_WALK, Projection};
pub use queue::{NotQueued, Order, Queue};
pub use returns::Returns;
pub use score::{Digest, Score};
pub use slot::Slot;
pub use tracker::{Ending, Progress};
pub use traffic::Traffic;
pub use trail::Trail;
pub use vicinity::{Corner, Forbidden, MOST_WALLS, Vicinity};
pub use watch::{Call, Watch};
