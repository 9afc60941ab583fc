//! What a run tells of itself.

use std::fmt;

use fieldproof_map::Pose;
use serde::Serialize;

use crate::{End, Hit, Refusal, Turn};

/// All of a run. It is the same for the same orchard and settings, but for `plan_seconds`.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The count of the block's aisles.
    pub aisles: usize,
    /// Those along which the true rear axle went from end to end.
    pub covered: usize,
    /// Each of the others.
    pub refused: Vec<Refused>,
    /// Why the run ended.
    pub ending: Ending,
    /// What the simulator measured.
    #[serde(flatten)]
    pub figures: Figures,
    /// The simulated time.
    pub time_s: f64,
    /// In the order of driving.
    pub legs: Vec<Leg>,
    /// True poses on the map, each with whether the machine went backwards.
    #[serde(skip)]
    pub track: Vec<(Pose, bool)>,
}

impl Report {
    /// Whether each aisle is covered, with no contact and inside the geofence.
    pub fn ok(&self) -> bool {
        self.covered == self.aisles
            && self.ending == Ending::Finished
            && self.figures.least_fence_gap_m >= 0.0
    }
}

/// Measured on the true state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Figures {
    /// How often the body touched a tree. The first contact ends a run.
    pub contacts: u32,
    /// The furthest that the rear axle was from an aisle's centre line, anywhere in the rows.
    pub worst_cross_track_m: f64,
    /// The same for the middle of the nose, while the axle was in the rows.
    pub worst_nose_offset_m: f64,
    /// The nearest that a corner came to the geofence. It is negative outside.
    pub least_fence_gap_m: f64,
    /// Between the angles of the front wheels in two commands that follow each other.
    pub largest_steering_step_rad: f64,
    /// The changes of direction.
    pub cusps: u32,
    /// The steps in which the shield changed the command.
    pub interventions: u64,
    /// The control steps.
    pub steps: u64,
    /// Forwards and backwards alike.
    pub distance_m: f64,
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// Nothing is left that the machine can get to.
    Finished,
    /// The body touched a tree.
    Contact,
    /// The pose could not be trusted.
    LostPose,
    /// The scan could not be trusted.
    UnusableScan,
    /// The machine did not move when it was asked to.
    Stalled,
    /// It could not hold its line in an aisle.
    Astray,
    /// Its caller stopped it.
    Interrupted,
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Finished => "nothing was left to drive",
            Self::Contact => "the machine touched a tree",
            Self::LostPose => "the machine lost its pose, and stopped",
            Self::UnusableScan => "the scan could not be trusted, and the machine stopped",
            Self::Stalled => "the machine did not move when it was asked to",
            Self::Astray => "the machine could not hold its line in an aisle, and stopped",
            Self::Interrupted => "the run was interrupted",
        })
    }
}

/// An aisle that is not covered from end to end.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Refused {
    /// Counting from 0.
    pub aisle: usize,
    /// The kind of reason.
    pub kind: Why,
    /// What stands on its centre line.
    pub hit: Option<Hit>,
    /// How much of it was driven all the same.
    pub driven_m: f64,
    /// The reason in words, for each end.
    pub reason: String,
}

/// The kind of a reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Why {
    /// Something stands where the body would have to be.
    Blocked,
    /// No way was found into either end.
    Unreachable,
    /// The run ended first.
    CutShort,
}

/// A way into an aisle, and along it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Leg {
    /// Counting from 0.
    pub aisle: usize,
    /// The end at which the machine goes in, or backs out.
    pub end: End,
    /// How it gets there.
    #[serde(flatten)]
    pub way: Way,
    /// Whether the aisle was covered before, and only leads to the other headland.
    pub is_passage: bool,
    /// What the ladder refused while this leg was chosen.
    pub refusals: Vec<Refusal>,
    /// What ended it early.
    pub halted_by: Option<String>,
    /// When it began.
    pub time_s: f64,
    /// The wall time of choosing and planning it.
    pub plan_seconds: f64,
}

/// How the machine gets into an aisle, or out of it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "way", rename_all = "snake_case")]
pub enum Way {
    /// It stands there already, as at the start.
    Straight,
    /// By a turn of the ladder.
    Turn {
        /// Which one.
        #[serde(flatten)]
        turn: Turn,
        /// The straight before it.
        entry_m: f64,
    },
    /// By a manoeuvre that a search found.
    Search {
        /// Up to the end of the aisle.
        length_m: f64,
        /// If not, the machine goes only as far as its scans open the ground.
        is_seen: bool,
    },
    /// It reverses along the aisle.
    BackOut,
}

impl fmt::Display for Way {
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
