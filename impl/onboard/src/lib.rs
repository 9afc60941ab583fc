//! All that runs on a vehicle, and nothing else.
//!
//! A [`Controller`] turns each [`Reading`](sensors::Reading) into a command. Its [`skills`] choose
//! a [`Course`], the reference driver and any [`Policy`] propose how to follow it, and the checked
//! chain makes that safe. The simulator drives this very controller.
//!
//! The feature `simulation` adds what no real vehicle may have: a start under way, and the
//! baselines without the guard.

mod chain;
mod checkpoints;
pub mod chunk;
pub mod contract;
pub mod controller;
pub mod corridor;
mod course;
mod decision;
mod driver;
mod ending;
pub mod hindrance;
pub mod observation;
mod observer;
pub mod orchard;
pub mod params;
mod pilot;
pub mod planning;
mod policy;
mod projection;
mod range;
pub mod sensors;
mod sizing;
pub mod skills;
pub mod time;
pub mod tracker;
mod validation;
pub mod vehicle;
mod watchdog;

pub use chain::Stages;
pub use chain::vicinity::{Corner, Forbidden, MAX_WALLS, Vicinity};
pub use chunk::{Chunk, Verdict};
pub use controller::Controller;
pub use course::Course;
pub use decision::{ActionKind, ControlRequest, Decision, Inputs, Senses};
pub use driver::{Base, PathFollower};
pub use ending::Ending;
pub use fieldproof_checked::chain::Proposal;
pub use hindrance::Hindrance;
pub use observation::Observation;
pub use observer::{Call, Observer};
pub use params::Params;
pub use pilot::{Memory, Pilot};
pub use policy::{Agent, Policy, PolicyState};
pub use projection::{LONGEST_WALK, Projection};
pub use range::{OutOfRange, within};
pub use sensors::{Gear, Measured, Scan};
pub use time::time_of;
pub use tracker::Progress;
pub use validation::BadParams;
pub use watchdog::Watchdog;
