//! Things that stand or move near the vehicle and are not on the map.

use std::sync::Arc;

use fieldproof_map::Point;
use fieldproof_map::geometry::unit;
use serde::{Deserialize, Serialize};

use crate::OutOfRange;
use crate::params::within;

/// An upright box on the ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Object {
    /// What it is, such as `person` or `bin`.
    pub kind: Arc<str>,
    /// Its centre, east of the map's origin.
    pub x: f64,
    /// And north of it.
    pub y: f64,
    /// The direction of its length.
    #[serde(default)]
    pub yaw: f64,
    /// Along that direction.
    pub length_m: f64,
    /// Across it.
    pub width_m: f64,
    /// Above the ground.
    pub height_m: f64,
    /// Its speed to the east.
    #[serde(default)]
    pub vx: f64,
    /// And to the north.
    #[serde(default)]
    pub vy: f64,
}

impl Object {
    /// Names the first value that no object can have.
    pub fn check(&self) -> Result<(), OutOfRange> {
        within("x", self.x, -1e7..=1e7)?;
        within("y", self.y, -1e7..=1e7)?;
        within("yaw", self.yaw, -1e6..=1e6)?;
        within("length_m", self.length_m, 0.01..=100.0)?;
        within("width_m", self.width_m, 0.01..=100.0)?;
        within("height_m", self.height_m, 0.01..=100.0)?;
        within("vx", self.vx, -100.0..=100.0)?;
        within("vy", self.vy, -100.0..=100.0)
    }

    /// Its centre.
    pub fn at(&self) -> Point {
        Point::new(self.x, self.y)
    }

    /// Half its length and half its width.
    pub fn half_size_m(&self) -> Point {
        0.5 * Point::new(self.length_m, self.width_m)
    }

    /// Whether a part of it may be within a distance of a point.
    pub fn may_be_within(&self, distance_m: f64, of: Point) -> bool {
        let reach_m = distance_m + self.half_size_m().element_sum();
        self.at().distance_squared(of) <= reach_m * reach_m
    }

    /// The corners of its footprint, anticlockwise.
    pub fn corners(&self) -> [Point; 4] {
        let (heading, half_m) = (unit(self.yaw), self.half_size_m());
        [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)]
            .map(|corner| self.at() + heading.rotate(half_m * Point::from(corner)))
    }
}
