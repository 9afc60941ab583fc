//! The surveyed block: its row frame, its geofence, its tree lines and its slow bands.
//!
//! In the row frame `x` runs along the rows from the mouth of aisle 0, and `y` across them to the
//! left. The planner works in it, and only what it reports is in map metres.

use std::f64::consts::PI;
use std::fmt;

use fieldproof_map::geometry::{unit, wrap};
use fieldproof_map::{Point, Pose};
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::range::{OutOfRange, within};
use crate::vehicle::Body;

/// What a plan keeps free all round the body: the shield's margin, the ramps and the tracking.
pub const PADDING_M: f64 = 0.15;
/// The longest side of a geofence.
const LONGEST_SIDE_M: f64 = 2000.0;
const LARGEST_HA: f64 = 100.0;

/// All that the planner knows before it has seen anything.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Block {
    /// The count of aisles. A tree line stands between each two.
    pub aisles: usize,
    /// From the centre of one aisle to that of the next, which lies to its left.
    pub pitch_m: f64,
    /// From the mouth of an aisle to its far end.
    pub row_length_m: f64,
    /// From each end of the rows to the geofence.
    pub headland_m: f64,
    /// The centre of the mouth of aisle 0, in map metres.
    #[serde(deserialize_with = "pair")]
    pub origin: [f64; 2],
    /// From the mouth into the rows, anticlockwise from the map's x axis.
    pub heading_deg: f64,
    /// The width of the strip that a tree line closes.
    pub tree_line_width_m: f64,
    /// How far a slow band reaches into the rows from each end.
    pub slow_inside_m: f64,
    /// How far a slow band reaches on to the headland.
    pub slow_outside_m: f64,
    /// The speed in a slow band, as a share of the speed in the rows.
    pub slow_percent: u8,
}

/// TOML would drop what follows the second number, and so misread decimal commas.
fn pair<'de, D: Deserializer<'de>>(numbers: D) -> Result<[f64; 2], D::Error> {
    let wrong = |all: Vec<f64>| de::Error::invalid_length(all.len(), &"two numbers, x and y");
    Vec::deserialize(numbers)?.try_into().map_err(wrong)
}

impl Default for Block {
    fn default() -> Self {
        Self {
            aisles: 18,
            pitch_m: 3.5,
            row_length_m: 43.0,
            headland_m: 10.0,
            origin: [-63.25, 42.0],
            heading_deg: -90.0,
            tree_line_width_m: 0.5,
            slow_inside_m: 8.0,
            slow_outside_m: 2.0,
            slow_percent: 40,
        }
    }
}

/// Why a vehicle does not fit into a block.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum Unfit {
    #[error(
        "block.pitch_m is {pitch_m}, but the padded machine and a tree line need {needed_m:.2}"
    )]
    Narrow { pitch_m: f64, needed_m: f64 },
    #[error("block.headland_m is {headland_m}, but the machine needs {needed_m:.2} to leave a row")]
    Shallow { headland_m: f64, needed_m: f64 },
}

/// One end of the rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    /// The end at which the origin of the row frame is.
    #[serde(alias = "Mouth", alias = "MOUTH")]
    Mouth,
    /// The end opposite the mouth.
    #[serde(alias = "Far", alias = "FAR")]
    Far,
}

impl End {
    /// Both ends, in the order of their indices.
    pub const BOTH: [Self; 2] = [Self::Mouth, Self::Far];

    /// The sign of a step along the rows that leads out on to this end's headland.
    pub fn outwards(self) -> f64 {
        [-1.0, 1.0][self as usize]
    }
}

impl fmt::Display for End {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(["mouth", "far end"][*self as usize])
    }
}

/// One end of an aisle, with the direction in which the vehicle faces there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Gate {
    pub aisle: usize,
    pub end: End,
    pub nose_out: bool,
}

impl Gate {
    /// Where a coverage begins: in the mouth of aisle 0, facing in.
    pub const FIRST: Self = Self { aisle: 0, end: End::Mouth, nose_out: false };

    /// Where the vehicle comes out if it goes through from here, or went in to come out here.
    pub fn opposite(self) -> Self {
        let end = if self.end == End::Mouth { End::Far } else { End::Mouth };
        Self { aisle: self.aisle, end, nose_out: !self.nose_out }
    }

    /// The sign of the travel that leads in.
    pub fn inwards(self) -> f64 {
        if self.nose_out { -1.0 } else { 1.0 }
    }
}

impl Block {
    /// Names the first value that is out of its range.
    pub fn check(&self) -> Result<(), OutOfRange> {
        within("block.aisles", self.aisles as f64, 1.0..=500.0)?;
        within("block.pitch_m", self.pitch_m, 0.5..=30.0)?;
        within("block.row_length_m", self.row_length_m, 5.0..=LONGEST_SIDE_M)?;
        within("block.headland_m", self.headland_m, 0.5..=50.0)?;
        self.origin
            .iter()
            .try_for_each(|&metres| within("block.origin", metres, -9.995e6..=9.995e6))?;
        within("block.heading_deg", self.heading_deg, -360.0..=360.0)?;
        within("block.tree_line_width_m", self.tree_line_width_m, 0.1..=10.0)?;
        within("block.slow_inside_m", self.slow_inside_m, 0.0..=LONGEST_SIDE_M)?;
        within("block.slow_outside_m", self.slow_outside_m, 0.0..=50.0)?;
        within("block.slow_percent", self.slow_percent.into(), 10.0..=100.0)?;
        let [low, high] = self.fence();
        within("the width of the block in metres", high.y - low.y, 0.0..=LONGEST_SIDE_M)?;
        let hectares = (high - low).element_product() / 1e4;
        within("the area of the block in hectares", hectares, 0.0..=LARGEST_HA)
    }

    /// Refuses a block in which a body cannot pass between the tree lines, or cannot leave a row.
    pub fn check_fit(&self, body: &Body) -> Result<(), Unfit> {
        // The next whole centimetre, since a body that only just fits meets a line by rounding.
        let taken_m = body.width_m + 2.0 * PADDING_M + self.tree_line_width_m;
        let needed_m = (100.0 * taken_m + 1.001).floor() / 100.0;
        if self.pitch_m < needed_m {
            return Err(Unfit::Narrow { pitch_m: self.pitch_m, needed_m });
        }
        let needed_m = body.front_m.max(body.rear_m) + 0.75;
        if self.headland_m < needed_m {
            return Err(Unfit::Shallow { headland_m: self.headland_m, needed_m });
        }
        Ok(())
    }

    /// A point of the row frame in map metres.
    pub fn to_map(&self, at: Point) -> Point {
        Point::from(self.origin) + self.along().rotate(at)
    }

    /// A point of the map in the row frame.
    pub fn to_rows(&self, at: Point) -> Point {
        let (along, step) = (self.along(), at - Point::from(self.origin));
        Point::new(along.dot(step), along.perp_dot(step))
    }

    /// A pose of the row frame on the map.
    pub fn pose_to_map(&self, pose: Pose) -> Pose {
        Pose::new(self.to_map(pose.at()), wrap(pose.yaw + self.heading_deg.to_radians()))
    }

    /// A pose of the map in the row frame.
    pub fn pose_to_rows(&self, pose: Pose) -> Pose {
        Pose::new(self.to_rows(pose.at()), wrap(pose.yaw - self.heading_deg.to_radians()))
    }

    /// The unit vector along the rows, on the map.
    pub fn along(&self) -> Point {
        unit(self.heading_deg.to_radians())
    }

    /// The least and the greatest corner of the geofence, in the row frame.
    pub fn fence(&self) -> [Point; 2] {
        let (last_m, side_m) = (self.across_m(self.aisles - 1), 0.5 * self.pitch_m);
        [
            Point::new(-self.headland_m, -side_m),
            Point::new(self.row_length_m + self.headland_m, last_m + side_m),
        ]
    }

    /// The least and the greatest corner of the tree line that follows an aisle.
    pub fn tree_line(&self, after_aisle: usize) -> [Point; 2] {
        let across_m = self.across_m(after_aisle) + 0.5 * self.pitch_m;
        let half_m = 0.5 * self.tree_line_width_m;
        [Point::new(0.0, across_m - half_m), Point::new(self.row_length_m, across_m + half_m)]
    }

    /// The tree lines that reach within a distance of a place across the rows.
    pub fn tree_lines_near(&self, y_m: f64, within_m: f64) -> impl Iterator<Item = [Point; 2]> {
        let reach_m = within_m + 0.5 * self.tree_line_width_m;
        // The cast rounds down and stops at 0, so it counts the lines before a place.
        let before = |y_m: f64| (y_m / self.pitch_m + 0.5) as usize;
        let lines = before(y_m - reach_m)..before(y_m + reach_m).min(self.aisles - 1);
        lines.map(|line| self.tree_line(line))
    }

    /// Whether a point of the row frame is on a tree line that is grown by a margin.
    pub fn is_on_tree_line(&self, at: Point, margin_m: f64) -> bool {
        (-margin_m..=self.row_length_m + margin_m).contains(&at.x)
            && self.tree_lines_near(at.y, margin_m).next().is_some()
    }

    /// Whether a place along the rows is in a slow band that is grown by a margin.
    pub fn is_slow(&self, along_m: f64, margin_m: f64) -> bool {
        let band = -self.slow_inside_m - margin_m..=self.slow_outside_m + margin_m;
        self.slow_inside_m + self.slow_outside_m > 0.0
            && End::BOTH.iter().any(|&end| band.contains(&self.out_m(end, along_m)))
    }

    /// The centre of an aisle, across the rows.
    pub fn across_m(&self, aisle: usize) -> f64 {
        aisle as f64 * self.pitch_m
    }

    /// The place along the rows that is so far out on an end's headland.
    pub fn along_m(&self, end: End, out_m: f64) -> f64 {
        [-out_m, self.row_length_m + out_m][end as usize]
    }

    /// How far out on an end's headland a place along the rows is. It is negative in the rows.
    pub fn out_m(&self, end: End, along_m: f64) -> f64 {
        [-along_m, along_m - self.row_length_m][end as usize]
    }

    /// The vehicle on the centre line of a gate, with its rear axle so far out.
    pub(super) fn pose(&self, gate: Gate, out_m: f64) -> Pose {
        let yaw = if gate.nose_out == (gate.end == End::Far) { 0.0 } else { -PI };
        Pose { x: self.along_m(gate.end, out_m), y: self.across_m(gate.aisle), yaw }
    }
}

/// The corners of a rectangle with a least and a greatest one, anticlockwise.
pub fn corners([low, high]: [Point; 2]) -> [Point; 4] {
    [low, Point::new(high.x, low.y), high, Point::new(low.x, high.y)]
}
