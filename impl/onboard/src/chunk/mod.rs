//! Trajectories that a model proposes, and what becomes of them.
//!
//! The checked [`first_breach`](fieldproof_checked::chunk::first_breach) judges each chunk of a
//! [`ControlRequest`](crate::ControlRequest). The first that it accepts gives the command of one
//! step, which then passes the chain like any other.

pub(crate) mod checker;
mod default;
mod double;
pub(crate) mod observation;
mod stretch;

pub use fieldproof_checked::chunk::{MOST_STATIONS, Quantity, RULES, Rule, Station};
pub use observation::{BaseCommand, GroundLimits, Observation, PathAhead, Place, Ranges, State};
use serde::{Deserialize, Serialize};

/// The most chunks that are checked in one step.
pub const MAX_CHUNKS: usize = 32;

/// A side offset and a speed at 2 to 64 stations of the mission path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chunk {
    /// The chunk is late for a step whose sensors were read after this mission time.
    #[serde(default = "never", skip_serializing_if = "is_never", with = "double")]
    pub deadline_s: f64,
    /// The stations, in order. Between two, the offset and the square of the speed change evenly.
    pub stations: Vec<Station>,
}

fn never() -> f64 {
    f64::INFINITY
}

fn is_never(deadline_s: &f64) -> bool {
    *deadline_s == never()
}

impl Chunk {
    /// A chunk with no deadline.
    pub fn new(stations: Vec<Station>) -> Self {
        Self { deadline_s: never(), stations }
    }
}

/// What became of one chunk.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub enum Verdict {
    /// The chunk keeps each rule.
    Accepted {
        /// Whether the chunk gave the command. Only the first does, and none under a stop.
        drives: bool,
    },
    /// The chunk's deadline has passed, or is NaN. It was not checked.
    Late,
    /// [`MAX_CHUNKS`] came before the chunk. It was not checked.
    TooMany,
    /// The chunk breaks a rule.
    Refused(Refusal),
}

/// The first bound that a chunk breaks. In JSON, a number that is not finite is `"NaN"`, `"inf"` or
/// `"-inf"`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    /// The first rule that fails.
    pub rule: Rule,
    /// The first station at which the rule fails, from 0.
    pub index: usize,
    /// The failing station on the map, unless it has no finite place.
    pub point: Option<[f64; 2]>,
    /// The quantity that is beyond its limit.
    pub quantity: Quantity,
    /// The value of the quantity.
    #[serde(with = "double")]
    pub value: f64,
    /// The limit that the quantity is beyond.
    #[serde(with = "double")]
    pub limit: f64,
}
