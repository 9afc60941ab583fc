//! Bounds on what a vehicle within the contract does from the time of its scan, if it gets one more
//! command and after that only stops with the same curvature.

use super::contract::{Params, SLACK};
use crate::number::{max, min};
use crate::residual::Command;

/// The measured speed and steering, and the time since the scan was taken.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    /// The speed, negative backwards.
    pub speed: f64,
    /// The steering, as a curvature.
    pub steering: f64,
    /// The time since the scan was taken.
    pub scan_age: f64,
}

/// The most that the vehicle does until it stands. No bound is negative.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    /// The distance that the vehicle drives forwards in all.
    pub forward: f64,
    /// The distance that the vehicle drives backwards in all.
    pub backward: f64,
    /// The curvature of the track to the left.
    pub left: f64,
    /// The curvature of the track to the right.
    pub right: f64,
    /// How far the vehicle slides sideways for each metre.
    pub slip: f64,
    /// The time from the first beam of the scan until the vehicle is down to the creep.
    pub time: f64,
}

/// The speed in one direction until a new command arrives. `measured` counts in that direction.
#[inline]
pub(super) fn start_speed(p: &Params, measured: f64) -> f64 {
    max(0.0, measured + p.speed_error) + p.surge
}

/// The speed in one direction from now on. `commanded` counts in that direction too.
#[inline]
fn peak_speed(p: &Params, measured: f64, commanded: f64) -> f64 {
    if 0.0 < commanded {
        max(start_speed(p, measured), commanded + p.overspeed)
    } else {
        start_speed(p, measured)
    }
}

/// The time until the brakes work against a direction.
#[inline]
fn reaction_time(p: &Params, commanded: f64) -> f64 {
    if 0.0 < commanded { p.delay + p.command_timeout } else { p.delay }
}

/// The distance from `speed` to rest: at full braking until the lag asks for less, and never with
/// less than the final braking.
#[inline]
fn braking_distance(p: &Params, speed: f64) -> f64 {
    let excess = max(0.0, speed - p.braking * p.speed_lag);
    min(
        speed * speed / (2.0 * p.final_braking),
        p.speed_lag * speed + excess * excess / (2.0 * p.braking),
    )
}

/// The lag is not counted on below this speed, so that no ratio of speeds is huge.
const LEAST_LAG_SPEED: f64 = 0.05;

/// A Padé bound from above on the logarithm of `x`, for `x` from 1 on.
#[inline]
fn log_bound(x: f64) -> f64 {
    (x - 1.0) * (x + 1.0 + 2.0 + 2.0) / (2.0 * (2.0 * x + 1.0))
}

/// The time from `speed` to the creep: at full braking, then by the lag, then at the final braking.
#[inline]
fn braking_time(p: &Params, speed: f64) -> f64 {
    let low = max(max(p.creep_speed, LEAST_LAG_SPEED), p.final_braking * p.speed_lag);
    let high = max(low, p.braking * p.speed_lag);
    max(0.0, speed - high) / p.braking
        + p.speed_lag * log_bound(max(low, min(speed, high)) / low)
        + max(0.0, min(speed, low) - p.creep_speed) / p.final_braking
}

/// The distance in one direction: since the scan, until the brakes work, and under them.
#[inline]
fn travel(p: &Params, measured: f64, commanded: f64, scan_age: f64) -> f64 {
    let peak = peak_speed(p, measured, commanded);
    (start_speed(p, measured) + p.hardest_braking * scan_age) * scan_age
        + peak * reaction_time(p, commanded)
        + braking_distance(p, peak)
        + SLACK
}

/// The curvature of the track to one side. `measured` and `commanded` count towards that side.
#[inline]
fn sharpest(p: &Params, measured: f64, commanded: f64, scan_age: f64) -> f64 {
    let steering = measured + p.steering_error + p.steering_rate * (scan_age + p.delay);
    p.steering_gain * max(0.0, max(steering, commanded) + p.steering_overshoot)
        + p.steering_offset
        + SLACK
}

/// The bounds for one command.
#[inline]
pub fn stop(p: &Params, m: &Motion, c: Command) -> Stop {
    let left = sharpest(p, m.steering, c.curvature, m.scan_age);
    let right = sharpest(p, -m.steering, -c.curvature, m.scan_age);
    let peak = peak_speed(p, m.speed.abs(), c.speed.abs());
    let fastest = peak + p.hardest_braking * m.scan_age;
    Stop {
        forward: travel(p, m.speed, c.speed, m.scan_age),
        backward: travel(p, -m.speed, -c.speed, m.scan_age),
        left,
        right,
        slip: p.side_slip + p.cornering_slip * (fastest * fastest) * max(left, right) + SLACK,
        time: p.scan_duration
            + m.scan_age
            + reaction_time(p, c.speed.abs())
            + braking_time(p, peak)
            + SLACK,
    }
}
