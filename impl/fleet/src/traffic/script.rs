//! The eleven scripts: their names, their usual values, and the acts that each is made of.

use std::f64::consts::{FRAC_PI_2, PI};
use std::fmt;
use std::str::FromStr;

use fieldproof_map::Point;
use fieldproof_map::geometry::unit;
use serde::{Deserialize, Serialize};

use super::lane::Lane;

/// The length of lane over which a machine pulls out or pulls off.
const MERGE_M: f64 = 14.0;
/// The radius of a turn on the headland, and of backing out.
const TURN_M: f64 = 4.0;
/// The points of a turn.
const TURN_POINTS: u32 = 16;

/// What an object does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub enum Script {
    /// Stands for good.
    #[default]
    Static,
    /// Stands for a time once the vehicle is near, moves aside, and goes.
    Temporary,
    /// Goes across the path.
    Crossing,
    /// Moves along the path. Against the vehicle it stops at a gap, waits and leaves.
    Along,
    /// A person walks along the path, or against the vehicle as in [`Self::Along`].
    Walk,
    /// A person stands on the lane for a time.
    Stand,
    /// A person comes out from behind a parked machine, and crosses.
    Emerge,
    /// A tractor comes out of a field, turns across the lane, and goes back.
    Headland,
    /// A truck backs into the lane, waits, and drives off ahead.
    BackOut,
    /// A vehicle drives ahead, slowly, and pulls off.
    Lead,
    /// A parked vehicle starts, drives ahead, and pulls off.
    PullOut,
}

/// One thing that an object does.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Act {
    /// Stands for good.
    Stay,
    /// Stands until the vehicle has so many metres to its place.
    Await(f64),
    /// Stands for so many seconds.
    Pause(f64),
    /// Goes through some points, or only until it is within a gap of the vehicle.
    Go { waypoints: Vec<Point>, until_gap_m: Option<f64> },
    /// Moves without turning, by a step on the map.
    Shift(Point),
    /// Moves sideways, to the left of its heading or by a negative distance to the right.
    Aside(f64),
}

impl Act {
    /// The step by which it takes an object with a heading out of the lane.
    pub fn step_aside(&self, heading: Point) -> Point {
        match *self {
            Self::Shift(step) => step,
            Self::Aside(left_m) => heading.perp() * left_m,
            _ => Point::ZERO,
        }
    }
}

/// The values of a script.
#[derive(Clone, Copy, Debug)]
pub(super) struct Values {
    pub side_m: f64,
    pub speed_mps: f64,
    pub trigger_m: f64,
    pub leave_s: f64,
    pub clear_m: f64,
    pub travel_m: f64,
    pub gap_m: f64,
    pub against: bool,
}

impl Script {
    /// Each script, in the order of a report.
    pub const ALL: [Self; 11] = {
        use Script::*;
        [Static, Temporary, Crossing, Along, Walk, Stand, Emerge, Headland, BackOut, Lead, PullOut]
    };

    /// The script's name in a file.
    pub fn name(self) -> &'static str {
        self.row().0
    }

    /// The kind of its object, unless another is named.
    pub(super) fn kind(self) -> &'static str {
        self.row().1
    }

    pub(super) fn usual(self) -> Values {
        let [side_m, speed_mps, trigger_m, leave_s] = self.row().2;
        let (clear_m, travel_m, gap_m, against) = (6.0, 40.0, 8.0, false);
        Values { side_m, speed_mps, trigger_m, leave_s, clear_m, travel_m, gap_m, against }
    }

    /// The name, the kind, and the side, speed, trigger and wait.
    fn row(self) -> (&'static str, &'static str, [f64; 4]) {
        match self {
            Self::Static => ("static", "bin", [0.0, 1.0, 0.0, 0.0]),
            Self::Temporary => ("temporary", "car", [0.0, 1.5, 15.0, 20.0]),
            Self::Crossing => ("crossing", "person", [-5.0, 1.4, 25.0, 0.0]),
            Self::Along => ("along", "tractor", [0.0, 2.0, 30.0, 5.0]),
            Self::Walk => ("walk", "person", [0.0, 1.3, 25.0, 3.0]),
            Self::Stand => ("stand", "person", [0.0, 1.3, 15.0, 8.0]),
            Self::Emerge => ("emerge", "person", [-3.5, 1.4, 18.0, 0.0]),
            Self::Headland => ("headland", "tractor", [-8.0, 2.0, 35.0, 0.0]),
            Self::BackOut => ("back_out", "truck", [-8.0, 1.5, 40.0, 3.0]),
            Self::Lead => ("lead", "car", [0.0, 2.0, 25.0, 0.0]),
            Self::PullOut => ("pull_out", "car", [-3.2, 2.5, 20.0, 0.0]),
        }
    }

    /// Whether it reads a key that not each script has.
    pub(super) fn reads(self, key: &str) -> bool {
        use Script::*;
        match key {
            "leave_s" => matches!(self, Temporary | Stand | Along | Walk | BackOut),
            "travel_m" => matches!(self, Along | Walk | BackOut | Lead | PullOut),
            "gap_m" | "against" => matches!(self, Along | Walk),
            _ => self != Static,
        }
    }

    /// The direction in which its object faces at first: ahead along the lane, and to the left.
    pub(super) fn facing(self, values: &Values) -> Point {
        match self {
            Self::Crossing | Self::Emerge | Self::Headland => Point::new(0.0, -values.side()),
            Self::BackOut => Point::new(0.0, values.side()),
            _ if values.against => Point::NEG_X,
            _ => Point::X,
        }
    }

    pub(super) fn acts(self, values: &Values, lane: &Lane) -> Vec<Act> {
        let Values { side_m, leave_s, clear_m, travel_m, .. } = *values;
        let (side, cue) = (values.side(), Act::Await(values.trigger_m));
        let go = |waypoints: Vec<Point>| Act::Go { waypoints, until_gap_m: None };
        // A line along the lane, whose offset follows from the distance so far.
        let line = |from_m: f64, length_m: f64, left_m: &dyn Fn(f64) -> f64| {
            let count = length_m.abs().ceil().max(1.0);
            let gone = (1..=count as u32).map(|point| length_m * f64::from(point) / count);
            gone.map(|gone_m| lane.at(from_m + gone_m, left_m(gone_m))).collect::<Vec<_>>()
        };
        let drive_off = |from_m: f64, start_m: f64, middle_m: f64| {
            let left_m = |gone_m: f64| {
                let joined_m = start_m + (middle_m - start_m) * smoothstep(gone_m / MERGE_M);
                joined_m + side * clear_m * smoothstep((gone_m - travel_m) / MERGE_M)
            };
            go(line(from_m, travel_m + MERGE_M, &left_m))
        };
        // A turn that starts towards the lane from `TURN_M` beside its apex, and bends ahead or back.
        let (place, travel) = lane.frame(0.0);
        let turn = |apex_m: f64, turn_rad: f64, ahead: f64| {
            (0..=TURN_POINTS).map(move |point| {
                let round = TURN_M * unit(turn_rad * f64::from(point) / f64::from(TURN_POINTS));
                let local = (ahead * (TURN_M - round.x), apex_m + side * (TURN_M - round.y));
                place + travel.rotate(local.into())
            })
        };
        match self {
            Self::Static => vec![Act::Stay],
            Self::Temporary | Self::Stand => {
                vec![cue, Act::Pause(leave_s), Act::Shift(travel.perp() * side * clear_m)]
            }
            Self::Crossing | Self::Emerge => vec![cue, go(vec![lane.at(0.0, -side * clear_m)])],
            Self::Along | Self::Walk if values.against => {
                let waypoints = line(0.0, -travel_m, &|_| side_m);
                let meet = Act::Go { waypoints, until_gap_m: Some(values.gap_m) };
                vec![cue, meet, Act::Pause(leave_s), Act::Aside(-side * clear_m)]
            }
            Self::Along | Self::Walk => {
                vec![cue, go(line(0.0, travel_m, &|_| side_m)), Act::Aside(side * clear_m)]
            }
            Self::Headland => {
                let back =
                    place + travel.rotate(Point::new(2.0 * TURN_M, side * (TURN_M + clear_m)));
                vec![cue, go(turn(-side, PI, 1.0).chain([back]).collect())]
            }
            Self::BackOut => {
                let out = go(turn(0.0, FRAC_PI_2, -1.0).collect());
                vec![cue, out, Act::Pause(leave_s), drive_off(-TURN_M, 0.0, 0.0)]
            }
            Self::Lead => vec![cue, drive_off(0.0, side_m, side_m)],
            Self::PullOut => vec![cue, drive_off(0.0, side_m, 0.0)],
        }
    }
}

impl Values {
    /// 1 for an object on the left of the path, and else -1.
    pub fn side(&self) -> f64 {
        if self.side_m > 0.0 { 1.0 } else { -1.0 }
    }
}

/// From 0 to 1, with no corner at either end.
fn smoothstep(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

impl FromStr for Script {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().to_ascii_lowercase().replace(['-', ' '], "_");
        Self::ALL.into_iter().find(|script| script.name() == name).ok_or_else(|| {
            format!("the script {text:?} is none of {}", Self::ALL.map(Self::name).join(", "))
        })
    }
}

impl TryFrom<String> for Script {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Script> for &str {
    fn from(script: Script) -> Self {
        script.name()
    }
}

impl fmt::Display for Script {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}
