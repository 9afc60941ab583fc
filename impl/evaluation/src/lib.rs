//! Judges a policy: the [`Protocol`] with its acceptance rules, the suite with its tracks, and its
//! [`Safety`] among objects.
//!
//! ```
//! use fieldproof_evaluation::{Evaluator, Settings};
//! use fieldproof_fleet::{BuiltIn, Params, simulated_costs};
//! use fieldproof_map::Map;
//! use fieldproof_synthetic as synthetic;
//! use fieldproof_route::Grip;
//!
//! let params = Params::default();
//! let map = Map::build(synthetic::farm_of(1, 4), params.turning())?;
//! let settings = Settings { missions: 1.try_into().ok(), ..Settings::default() };
//! let evaluator = Evaluator::new(&map, &params, settings, |conditions| {
//!     Ok::<_, Box<dyn std::error::Error>>(simulated_costs(&map, &params, conditions, Grip::Unknown)?)
//! })?;
//! let evaluation = evaluator.evaluate(&BuiltIn::Random, |_done, _all| ())?;
//! assert!(evaluation.protocol.unwrap().rules.reproduces.answer);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod evaluation;
mod evaluator;
mod metrics;
pub mod missions;
mod protocol;
pub mod rules;
mod runner;
mod safety;
mod settings;
mod shards;
pub mod statistics;
mod study;
mod suite;
mod summary;

pub use evaluation::Evaluation;
pub use evaluator::Evaluator;
pub use fieldproof_fleet::Error;
pub use fieldproof_fleet::score::Ended;
pub use metrics::{Metric, metrics};
pub use protocol::{Cell, Protocol, Shown};
pub use safety::{Safety, SafetyCell};
pub use settings::{Condition, GAINS, NOISY_RUNS, Part, SOILS, Settings};
pub use shards::ShardDrives;
pub use suite::{ENTRANTS, Entrant, Group, Row, Suite, Track};
pub use summary::Summary;
