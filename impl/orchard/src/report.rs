//! What a run tells of itself.

use fieldproof_map::Pose;
pub use fieldproof_onboard::Ending;
pub use fieldproof_onboard::orchard::{Approach, Leg, Refused, RefusedKind};
use serde::{Serialize, Serializer};

/// All of a run. It is the same for the same orchard and settings, but for `plan_seconds`.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The count of the block's aisles.
    pub aisles: usize,
    /// The count of the aisles along which the true rear axle went from end to end.
    pub covered: usize,
    /// Each aisle that is not covered.
    pub refused: Vec<Refused>,
    /// Why the run ended.
    #[serde(serialize_with = "orchard_word")]
    pub ending: Ending,
    /// What the simulator measured.
    #[serde(flatten)]
    pub figures: Figures,
    /// The simulated time.
    pub time_s: f64,
    /// The legs, in the order of driving.
    pub legs: Vec<Leg>,
    /// True poses on the map, each with whether the machine went backwards.
    #[serde(skip)]
    pub track: Vec<(Pose, bool)>,
}

/// The report of an orchard has words of its own for three endings.
fn orchard_word<S: Serializer>(ending: &Ending, serializer: S) -> Result<S::Ok, S::Error> {
    match ending {
        Ending::Complete => serializer.serialize_str("finished"),
        Ending::Collision => serializer.serialize_str("contact"),
        Ending::Lost => serializer.serialize_str("astray"),
        _ => ending.serialize(serializer),
    }
}

impl Report {
    /// Whether each aisle is covered, with no contact and inside the geofence.
    pub fn ok(&self) -> bool {
        self.covered == self.aisles
            && self.ending == Ending::Complete
            && self.figures.least_fence_gap_m >= 0.0
    }
}

/// The figures of a run, measured on the true state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Figures {
    /// How often the body touched a tree. The first contact ends a run.
    pub contacts: u32,
    /// The furthest that the rear axle was from an aisle's centre line, anywhere in the rows.
    pub worst_cross_track_m: f64,
    /// The furthest that the nose was from an aisle's centre line, while the axle was in the rows.
    pub worst_nose_offset_m: f64,
    /// The nearest that a corner came to the geofence. It is negative outside.
    pub least_fence_gap_m: f64,
    /// The largest change in the angle of the front wheels from one command to the next.
    pub largest_steering_step_rad: f64,
    /// The count of the changes of direction.
    pub cusps: u32,
    /// The steps in which the shield changed the command.
    pub interventions: u64,
    /// The count of the control steps.
    pub steps: u64,
    /// The distance driven, forwards and backwards alike.
    pub distance_m: f64,
}
