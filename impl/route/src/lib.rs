//! Tours, legs and prepared paths.
//!
//! ```
//! use fieldproof_map::{Map, Turning};
//! use fieldproof_synthetic as synthetic;
//! use fieldproof_route::tour::{Planner, Search};
//! use fieldproof_route::{Limits, Mission, Path, Prices, Start};
//!
//! let map = Map::build(synthetic::farm_of(1, 8), Turning::default())?;
//! let mission = Mission::new(&map, &Prices::lengths(&map), &[0, 3, 5], &Start::Home)?;
//! let plan = mission.plan(Planner::Best, &Search::default())?;
//! let path = Path::new(&map.land, &mission.legs(&plan)?, &Limits::default())?;
//! assert!(plan.tour.exact);
//! assert_eq!(path.legs.len(), 7);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod detour;
mod mission;
mod pace;
mod passage;
mod path;
mod prices;
mod start;
mod table;
pub mod tour;
mod ways;

pub use detour::Detour;
use fieldproof_checked::Refusal;
pub use fieldproof_map::curves;
pub use mission::{Goal, Leg, MOST_FIELDS, Mission, Plan, TourPlanner, Visit};
pub use pace::{Grip, Pace};
pub use passage::{Assumed, Passage};
pub use path::{Limits, Path, PathLeg, PathPoint};
pub use prices::{Prices, U_TURN_M};
pub use start::{LONGEST_BACK_OFF_M, Start};

/// Why a mission has no plan, or a plan no legs.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// An index is past the map's fields.
    #[error("the map has no field with the index {0}")]
    NoSuchField(usize),
    /// A field was asked for twice.
    #[error("the field {0} is named twice")]
    Repeated(String),
    /// More than [`MOST_FIELDS`] were asked for.
    #[error("a mission has at most {MOST_FIELDS} fields, not {0}")]
    TooManyFields(usize),
    /// The prices are not for this map, or one is NaN or negative.
    #[error("the prices must be one for each edge and loop of the map, and none NaN or negative")]
    BadPrices,
    /// A number of the start is not usable.
    #[error("the start must be finite, with a reverse stretch of 0 to {LONGEST_BACK_OFF_M} m")]
    BadStart,
    /// The start, or its reverse stretch, is in an obstacle.
    #[error("the vehicle would touch an obstacle where it starts or reverses")]
    Touching,
    /// No line leads on.
    #[error(
        "no drivable line leads from the start to the goal: it is closed in, or far from any way"
    )]
    Stranded,
    /// Each line passes too near to an obstacle that is not on the map.
    #[error("no line to the goal keeps clear of what the scan shows")]
    Obstructed,
    /// The route is for a real vehicle, and its ground is not known.
    #[error(transparent)]
    Assumed(#[from] Assumed),
    /// No planner could give a plan.
    #[error(transparent)]
    Tour(#[from] tour::Error),
    /// A checked function refused the costs or the plan.
    #[error(transparent)]
    Refused(#[from] Refusal),
}

impl Error {
    /// Whether the request is sound, and the planner has no feasible tour for it.
    pub fn is_no_plan(&self) -> bool {
        use tour::Error::{Infeasible, NoneFound};
        matches!(self, Self::Tour(Infeasible | NoneFound) | Self::Stranded)
    }
}
