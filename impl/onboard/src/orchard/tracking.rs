//! Steers the rear axle along a stretch by its curvature, with feedback on the errors.

use fieldproof_checked::residual::Command;
use fieldproof_map::geometry::wrap;

use super::line::Stretch;
use crate::driver::PathFollower;
use crate::params::Params;
use crate::sensors::{Gear, Measured};

/// An error dies away over about this distance, or over that driven in this time if that is longer.
const SETTLING_M: f64 = 0.9;
const SETTLING_S: f64 = 1.2;
/// From a command to the steering servo, on average.
const DELAY_S: f64 = 0.07;
/// The speed is read this far ahead, for its own lag.
const PREVIEW_S: f64 = 0.4;
/// The vehicle sets off once its steering is this near to what the line needs, in 1/m.
const STEERED: f64 = 0.02;
/// The braking for a stop, the speed for each metre that is left near it, and the least speed.
const BRAKING_MPS2: f64 = 0.5;
const APPROACH_PER_S: f64 = 1.2;
const CREEP_MPS: f64 = 0.06;
/// A request must be above the gear logic's band to change the gear.
const SHIFT_MPS: f64 = 0.25;

/// How far from its line a vehicle is judged to be, from the error of its axle to the left and the
/// drift of its heading. One that points back at the line is no worse off than its axle.
pub fn nose_offset_m(across_m: f64, drift_rad: f64, front_m: f64) -> f64 {
    across_m.abs().max((across_m + front_m * libm::sin(drift_rad)).abs())
}

/// The rear-wheel feedback follower. It holds a line to millimetres, which pure pursuit cannot.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RearWheelFeedback {
    pub command: Command,
    pub arc_m: f64,
    pub nose_offset_m: f64,
    has_set_off: bool,
}

impl PathFollower for RearWheelFeedback {
    type Path = Stretch;

    fn next(&self, params: &Params, stretch: &Stretch, measured: &Measured) -> Self {
        let (pose, last) = (measured.pose, stretch.pose(self.arc_m));
        let arc_m = self.arc_m + last.heading().dot(pose.at() - last.at()) * stretch.direction;
        let line = stretch.ramped_pose(arc_m);
        let across_m = line.heading().perp_dot(pose.at() - line.at());
        let drift_rad = wrap(pose.yaw - line.yaw);
        let nose_offset_m = nose_offset_m(across_m, drift_rad, params.vehicle.body.front_m);

        let (speed_mps, lag_s) = (measured.speed_mps.abs(), params.vehicle.steering.lag_s);
        let ahead = stretch.curvature(arc_m + speed_mps * (lag_s + DELAY_S));
        let settling_m = SETTLING_M.max((SETTLING_S + lag_s) * speed_mps);
        // Backwards, the error of the heading changes its sense, and that of the place does not.
        let trim = (across_m / settling_m + 2.0 * stretch.direction * drift_rad) / settling_m;
        let lock = params.shield.max_curvature;
        let curvature = (ahead - trim).clamp(-lock, lock);

        let has_set_off = self.has_set_off
            || speed_mps > 0.15
            || (curvature - measured.curvature).abs() < STEERED;
        let wanted_mps = match (measured.gear == gear(stretch), has_set_off) {
            (false, _) => SHIFT_MPS,
            (true, false) => 0.0,
            (true, true) => stretch.cap_mps(arc_m, arc_m + PREVIEW_S * speed_mps),
        };
        let command = Command { curvature, speed: wanted_mps * stretch.direction };
        Self { command, arc_m, nose_offset_m, has_set_off }
    }
}

/// A command that is slow enough to stop within a distance. A request to change gear stays.
pub(super) fn stopping(command: Command, stretch: &Stretch, engaged: Gear, left_m: f64) -> Command {
    let stopping_mps = (2.0 * BRAKING_MPS2 * left_m).sqrt().min(APPROACH_PER_S * left_m);
    let most_mps = if engaged == gear(stretch) { stopping_mps.max(CREEP_MPS) } else { SHIFT_MPS };
    Command { speed: command.speed.abs().min(most_mps) * stretch.direction, ..command }
}

fn gear(stretch: &Stretch) -> Gear {
    if stretch.direction < 0.0 { Gear::Reverse } else { Gear::Low }
}
