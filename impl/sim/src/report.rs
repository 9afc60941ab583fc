//! The true state of a simulated vehicle.

use fieldproof_map::{Point, Pose};

use crate::{Energy, Gear};

/// The true state after a control step, and what happened in it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Report {
    /// The pose of the rear axle.
    pub pose: Pose,
    /// The unit vector towards the nose.
    pub heading: Point,
    /// The speed over the ground, negative backwards.
    pub speed_mps: f64,
    /// The curvature that the steering wheel shows. The track's differs by slip and hardware.
    pub curvature: f64,
    /// The engaged gear.
    pub gear: Gear,
    /// The anticlockwise rate of turn, in radians a second.
    pub yaw_rate: f64,
    /// The acceleration towards the left, without gravity.
    pub lateral_acceleration_mps2: f64,
    /// The rise of the ground for each metre towards the nose, and towards the left.
    pub slope: Point,
    /// The distance driven in this step, in either direction.
    pub distance_m: f64,
    /// The energy balance of this step.
    pub energy: Energy,
    /// The mean slip of the wheels: 1 when they spin on the spot, negative under braking.
    pub slip: f64,
    /// The depth of the ruts made in this step.
    pub rut_m: f64,
    /// The crop outside the edge band that this step newly crushed.
    pub crushed_crop_m2: f64,
    /// The crop in the edge band that this step newly crushed.
    pub crushed_edge_m2: f64,
    /// Whether a part of the shrunk footprint is on crop, crushed or not.
    pub on_crop: bool,
    /// The distance from the footprint's centre to the nearest ground that is not crop.
    pub crop_depth_m: f64,
    /// Whether the footprint touched an obstacle in this step, or is inside one.
    pub contact: bool,
    /// The distance from the footprint's centre to the nearest obstacle, and 0 in contact.
    pub obstacle_distance_m: f64,
    /// Whether a wheel is beyond the edge of the map.
    pub off_edge: bool,
}

impl Report {
    /// An obstacle further off than this is at `+inf`.
    pub const OBSTACLE_REACH_M: f64 = 10.0;

    /// The pitch in radians, positive with the nose up.
    pub fn pitch(&self) -> f64 {
        libm::atan(self.slope.x)
    }

    /// The roll in radians, positive with the left side up.
    pub fn roll(&self) -> f64 {
        libm::atan(self.slope.y)
    }

    /// Folds the state into a running hash, which is the same on each platform.
    #[inline]
    pub fn fold_into(&self, hash: u64) -> u64 {
        let Self { pose, speed_mps, curvature, energy, .. } = *self;
        let state = [pose.x, pose.y, pose.yaw, speed_mps, curvature, energy.fuel_j];
        state.iter().fold(hash ^ self.gear as u64, |hash, value| {
            (hash ^ value.to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
        })
    }
}
