//! Tours, legs and prepared paths.
//!
//! ```
//! use fieldproof_map::{Map, Turning};
//! use fieldproof_synthetic as synthetic;
//! use fieldproof_route::tour::{Planner, Search};
//! use fieldproof_route::{Limits, Mission, Path, EdgeCosts, Start};
//!
//! let map = Map::build(synthetic::farm_of(1, 8), Turning::default())?;
//! let mission = Mission::new(&map, &EdgeCosts::lengths(&map), &[0, 3, 5], &Start::Home)?;
//! let plan = mission.plan(Planner::Best, &Search::default())?;
//! let path = Path::new(&map.land, &mission.legs(&plan)?, &Limits::default())?;
//! assert!(plan.tour.exact);
//! assert_eq!(path.legs.len(), 7);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod detour;
mod edge_costs;
mod error;
mod mission;
mod pace;
mod passage;
mod path;
mod path_point;
mod start;
mod table;
pub mod tour;
mod walks;

pub use detour::Detour;
pub use edge_costs::{EdgeCosts, U_TURN_M};
pub use error::{Assumed, Error, LONGEST_BACK_OFF_M, MAX_FIELDS};
pub use mission::{Goal, Leg, Mission, Plan, TourPlanner, Visit};
pub use pace::{Grip, Limits, Pace};
pub use passage::Passage;
pub use path::{Path, PathLeg};
pub use path_point::PathPoint;
pub use start::Start;
