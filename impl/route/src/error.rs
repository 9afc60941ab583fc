//! The limits of a request for a route, and why it may get none.

use fieldproof_checked::Refusal;

use crate::tour;

/// The most fields of one mission. Their table takes up to 1.2 GB.
pub const MAX_FIELDS: usize = 1000;
/// The longest reverse stretch before a route.
pub const LONGEST_BACK_OFF_M: f64 = 50.0;

/// A route for a real vehicle runs over ground that the map does not show.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error(
    "{metres:.0} m of the route are on ground that the map does not show and is only assumed to be \
     open, as at {places}. Add that ground to the map as `verge`, `yard` or `lane`, or check it and \
     accept it with --accept-assumed (`accept_assumed` in Python, C and Rust)"
)]
pub struct Assumed {
    /// The length of the route on such ground.
    pub metres: f64,
    /// Some places on such ground, by longitude and latitude.
    pub places: String,
}

/// Why a mission has no plan, or a plan no legs.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// The index of a field is past the map's last one.
    #[error("the map has no field with the index {0}")]
    NoSuchField(usize),
    /// A field was asked for twice.
    #[error("the field {0} is named twice")]
    Repeated(String),
    /// More than [`MAX_FIELDS`] fields were asked for.
    #[error("a mission has at most {MAX_FIELDS} fields, not {0}")]
    TooManyFields(usize),
    /// The edge costs are not for this map, or one is NaN or negative.
    #[error("the costs must be one for each edge and loop of the map, and none NaN or negative")]
    BadCosts,
    /// A number of the start is not usable.
    #[error("the start must be finite, with a reverse stretch of 0 to {LONGEST_BACK_OFF_M} m")]
    BadStart,
    /// The start, or its reverse stretch, is in an obstacle.
    #[error("the vehicle would touch an obstacle where it starts or reverses")]
    Touching,
    /// No drivable line leads from the start to the goal.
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
