//! What a coverage tells of itself: its legs, and the aisles that it left out.

use std::fmt;

use serde::Serialize;

use super::block::End;
use super::ladder::Turn;
use super::space::Hit;
use super::turn::Refusal;

/// An aisle that is not covered from end to end.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Refused {
    /// The aisle, counting from 0.
    pub aisle: usize,
    /// The kind of reason.
    pub kind: RefusedKind,
    /// What stands on the aisle's centre line.
    pub hit: Option<Hit>,
    /// How much of the aisle was driven all the same.
    pub driven_m: f64,
    /// The reason in words, for each end.
    pub reason: String,
}

/// The kind of reason for which an aisle is not covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RefusedKind {
    /// Something stands where the body would have to be.
    Blocked,
    /// No path was found into either end.
    Unreachable,
    /// The run ended first.
    CutShort,
}

/// The approach to an aisle, and the drive along it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Leg {
    /// The aisle, counting from 0.
    pub aisle: usize,
    /// The end at which the vehicle goes in, or backs out.
    pub end: End,
    /// How the vehicle gets to the aisle.
    #[serde(flatten)]
    pub approach: Approach,
    /// Whether the aisle was covered before, and only leads to the other headland.
    pub is_passage: bool,
    /// What the ladder refused while this leg was chosen.
    pub refusals: Vec<Refusal>,
    /// What ended the leg early.
    pub halted_by: Option<String>,
    /// When the leg began.
    pub time_s: f64,
    /// The wall time of choosing and planning the leg.
    pub plan_seconds: f64,
}

/// How the vehicle gets into an aisle, or out of it. Reports have it under the key `way`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "way", rename_all = "snake_case")]
pub enum Approach {
    /// The vehicle is in line with the aisle already, as at the start.
    Straight,
    /// By a turn of the ladder.
    Turn {
        /// The turn that was chosen.
        #[serde(flatten)]
        turn: Turn,
        /// The length of the straight before the turn.
        entry_m: f64,
    },
    /// By a manoeuvre that a search found.
    Search {
        /// The length of the manoeuvre, up to the end of the aisle.
        length_m: f64,
        /// Whether all the manoeuvre's ground was seen. If not, the scans must open it first.
        is_seen: bool,
    },
    /// The vehicle reverses along the aisle.
    BackOut,
}

impl fmt::Display for Approach {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Straight => write!(formatter, "straight in"),
            Self::Turn { turn, .. } => {
                write!(formatter, "{}, radius {:.2} m", turn.kind, turn.radius_m)
            }
            Self::Search { length_m, .. } => write!(formatter, "searched, {length_m:.1} m"),
            Self::BackOut => write!(formatter, "backed out"),
        }
    }
}
