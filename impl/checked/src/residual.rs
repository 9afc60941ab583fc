//! A learned policy's bounded correction of the base command.
//!
//! A NaN gain or action counts as 0. The result is not clipped, and a base command that is not
//! finite stays so: it goes to the shield.

use crate::number::{clamp, min, non_negative, require};
use crate::{Refusal, WellFormed};

/// How far the policy may move the base command.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Params {
    /// The largest change of curvature, in 1/m.
    pub curvature_range: f64,
    /// The largest change of speed.
    pub speed_range: f64,
    /// The largest change of speed as a share of the base speed.
    pub speed_share: f64,
    /// Below this measured speed the policy cannot change the speed.
    pub standstill_speed: f64,
}

/// The base command, the policy's action, its gain, and the speed that the vehicle measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Input {
    /// The curvature of the base driver.
    pub base_curvature: f64,
    /// The speed of the base driver.
    pub base_speed: f64,
    /// The policy's first output, from -1 to 1.
    pub action_curvature: f64,
    /// The policy's second output, from -1 to 1.
    pub action_speed: f64,
    /// How much of the action applies, from 0 to 1.
    pub gain: f64,
    /// The forward speed of the vehicle.
    pub measured_speed: f64,
}

/// A curvature and a signed speed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Command {
    /// The curvature in 1/m, positive to the left.
    pub curvature: f64,
    /// The speed, negative backwards.
    pub speed: f64,
}

/// The ranges that policies train with.
pub const fn defaults() -> WellFormed<Params> {
    WellFormed(Params {
        curvature_range: 0.05,
        speed_range: 1.0,
        speed_share: 0.3,
        standstill_speed: 0.3,
    })
}

/// Accepts the parameters for which the theorems hold.
pub fn check(p: Params) -> Result<WellFormed<Params>, Refusal> {
    require(non_negative(p.curvature_range), "curvature_range must be finite and not negative")?;
    require(non_negative(p.speed_range), "speed_range must be finite and not negative")?;
    require(
        non_negative(p.speed_share) && p.speed_share <= 0.5,
        "speed_share must be from 0 to 0.5",
    )?;
    require(non_negative(p.standstill_speed), "standstill_speed must be finite and not negative")?;
    Ok(WellFormed(p))
}

/// The gain from 0 to 1. NaN counts as 0.
fn clip_gain(gain: f64) -> f64 {
    if gain.is_nan() { 0.0 } else { clamp(gain, 0.0, 1.0) }
}

/// The action from -1 to 1. NaN counts as 0.
#[inline]
pub(crate) fn clip_action(action: f64) -> f64 {
    if action.is_nan() { 0.0 } else { clamp(action, -1.0, 1.0) }
}

/// How far the speed may move: not at all at a standstill, and never past a share of the base.
#[expect(clippy::if_same_then_else, reason = "the branches are those of the model")]
fn speed_allowance(p: &Params, base_speed: f64, measured_speed: f64) -> f64 {
    if !(measured_speed.is_finite() && base_speed.is_finite()) {
        0.0
    } else if measured_speed.abs() < p.standstill_speed {
        0.0
    } else {
        min(p.speed_range, p.speed_share * base_speed.abs())
    }
}

/// One channel. Without gain nothing is added, so that even `-0.0` passes.
fn compose(base: f64, gain: f64, action: f64, range: f64) -> f64 {
    if 0.0 < clip_gain(gain) { base + clip_gain(gain) * clip_action(action) * range } else { base }
}

/// The base command with the policy's correction.
pub fn residual_command(p: &WellFormed<Params>, i: &Input) -> Command {
    let allowance = speed_allowance(p, i.base_speed, i.measured_speed);
    Command {
        curvature: compose(i.base_curvature, i.gain, i.action_curvature, p.curvature_range),
        speed: compose(i.base_speed, i.gain, i.action_speed, allowance),
    }
}
