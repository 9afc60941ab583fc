//! Steers the rear axle along a stretch, and judges the result by the nose.

use fieldproof_checked::residual::Command;
use fieldproof_map::Pose;
use fieldproof_map::geometry::wrap;
use fieldproof_route::Path;
use fieldproof_sim::{Gear, Measured, STEP_S};

use crate::Machine;
use crate::line::Stretch;

/// The share of a new measurement in the estimate of the pose.
const BLEND: f64 = 0.25;
/// A measurement this far from where the wheels have taken the machine is a lost pose.
const JUMP_M: f64 = 0.5;
/// An error dies away over about this way, or over the way of this time if that is longer.
const SETTLING_M: f64 = 0.9;
const SETTLING_S: f64 = 1.2;
/// From a command to the steering servo, on average.
const DELAY_S: f64 = 0.07;
/// The speed is read this far ahead, for its own lag.
const PREVIEW_S: f64 = 0.4;
/// The machine sets off once its steering is this near to what the line needs, in 1/m.
const STEERED: f64 = 0.02;
/// The braking for a stop, the speed for each metre that is left near it, and the least speed.
const BRAKING_MPS2: f64 = 0.5;
const APPROACH_PER_S: f64 = 1.2;
const CREEP_MPS: f64 = 0.06;
/// A request must be above the gear logic's band to change the gear.
const SHIFT_MPS: f64 = 0.25;

/// How far from its line a machine is judged to be, from the error of its axle to the left and the
/// drift of its heading. One that points back at the line is no worse off than its axle.
pub fn nose_offset_m(across_m: f64, drift_rad: f64, front_m: f64) -> f64 {
    across_m.abs().max((across_m + front_m * libm::sin(drift_rad)).abs())
}

/// The next estimate of the pose, unless the measurement cannot be trusted.
pub(crate) fn estimate(last: Pose, pose: Pose, [before, now]: [&Measured; 2]) -> Option<Pose> {
    let curvature = before.curvature.midpoint(now.curvature);
    let rolled = last.advance(curvature, before.speed_mps.midpoint(now.speed_mps) * STEP_S);
    let turn_rad = wrap(pose.yaw - rolled.yaw);
    (rolled.at().distance(pose.at()) + turn_rad.abs() <= JUMP_M)
        .then(|| Pose::new(rolled.at().lerp(pose.at(), BLEND), wrap(rolled.yaw + BLEND * turn_rad)))
}

/// Where the machine is on one stretch.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tracking {
    pub arc_m: f64,
    across_m: f64,
    drift_rad: f64,
    is_under_way: bool,
}

impl Tracking {
    /// Moves on to a pose.
    pub fn locate(&mut self, stretch: &Stretch, pose: Pose) {
        let last = stretch.pose(self.arc_m);
        self.arc_m += last.heading().dot(pose.at() - last.at()) * stretch.direction;
        let line = stretch.ramped_pose(self.arc_m);
        self.across_m = line.heading().perp_dot(pose.at() - line.at());
        self.drift_rad = wrap(pose.yaw - line.yaw);
    }

    pub fn nose_offset_m(&self, machine: &Machine) -> f64 {
        nose_offset_m(self.across_m, self.drift_rad, machine.front_m)
    }

    /// The command that follows the stretch and stops at a place on it.
    pub fn command(
        &mut self,
        machine: &Machine,
        (stretch, path): (&Stretch, &Path),
        measured: &Measured,
        stop_m: f64,
    ) -> Command {
        let speed_mps = measured.speed_mps.abs();
        let ahead = stretch.curvature(self.arc_m + speed_mps * (machine.steer_lag_s + DELAY_S));
        let settling_m = SETTLING_M.max((SETTLING_S + machine.steer_lag_s) * speed_mps);
        // Backwards, the error of the heading changes its sense, and that of the place does not.
        let trim =
            (self.across_m / settling_m + 2.0 * stretch.direction * self.drift_rad) / settling_m;
        let lock = 1.0 / machine.least_radius_m();
        let curvature = (ahead - trim).clamp(-lock, lock);

        self.is_under_way |= speed_mps > 0.15 || (curvature - measured.curvature).abs() < STEERED;
        let gear = if stretch.direction < 0.0 { Gear::Reverse } else { Gear::Low };
        let wanted_mps = match (measured.gear == gear, self.is_under_way) {
            (false, _) => SHIFT_MPS,
            (true, false) => 0.0,
            (true, true) => self.speed_mps(path, speed_mps, stop_m),
        };
        Command { curvature, speed: wanted_mps * stretch.direction }
    }

    fn speed_mps(&self, path: &Path, speed_mps: f64, stop_m: f64) -> f64 {
        let last = path.points.len() - 1;
        let index = |arc_m: f64| ((arc_m / path.length_m() * last as f64) as usize).min(last - 1);
        let near = &path.points[index(self.arc_m)..=index(self.arc_m + PREVIEW_S * speed_mps) + 1];
        let left_m = (stop_m - self.arc_m).max(0.0);
        let stopping_mps = (2.0 * BRAKING_MPS2 * left_m).sqrt().min(APPROACH_PER_S * left_m);
        near.iter().map(|point| point.cap_mps).fold(stopping_mps.max(CREEP_MPS), f64::min)
    }
}
