//! One point of a prepared path.

use fieldproof_map::Point;
use fieldproof_map::ground::Class;
use fieldproof_map::line::Station;

/// One point of a path. Points are a metre apart, as nearly as each stretch divides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PathPoint {
    /// The middle of the rear axle.
    pub at: Point,
    /// The unit vector towards the nose.
    pub heading: Point,
    /// The distance from the start of the path.
    pub arc_m: f64,
    /// The steering, positive to the left, in 1/m.
    pub curvature: f64,
    /// Whether the path goes on from here in reverse.
    pub backwards: bool,
    /// The class of the ground.
    pub class: Class,
    /// The drivable ground to the left of the direction of travel.
    pub half_width_left_m: f64,
    /// The drivable ground to the right of the direction of travel.
    pub half_width_right_m: f64,
    /// The least of the limits of the ground, the map, the gear and the corner.
    pub limit_mps: f64,
    /// The checked braking envelope of the limits, which the shield reads.
    pub cap_mps: f64,
    /// The speed of the reference driver, without a sign.
    pub speed_mps: f64,
}

impl PathPoint {
    /// The point's place, heading, steering and gear.
    pub fn station(&self) -> Station {
        let Self { at, heading, curvature, backwards, .. } = *self;
        Station { at, heading, curvature, backwards }
    }
}
