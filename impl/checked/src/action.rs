//! A policy's action is two numbers from -1 to 1, which span the shield's actuator limits.
//!
//! The speed has two linear pieces, so that 0 is a stop. A NaN counts as 0 throughout.

use crate::WellFormed;
use crate::residual::{Command, clip_action};
use crate::shield::{Params, limit_curvature, limit_speed};

/// A command as shares of the actuator limits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Normalised {
    /// From -1, full lock to the right, to 1.
    pub curvature: f64,
    /// From -1, the fastest speed backwards, to 1.
    pub speed: f64,
}

/// The size of the speed limit on the side of 0 that `x` is on.
#[inline]
fn speed_range(p: &Params, x: f64) -> f64 {
    if x < 0.0 { -p.min_speed } else { p.max_speed }
}

/// The command that an action stands for.
#[inline]
pub fn to_command(p: &WellFormed<Params>, a: Normalised) -> Command {
    Command {
        curvature: clip_action(a.curvature) * p.max_curvature,
        speed: clip_action(a.speed) * speed_range(p, a.speed),
    }
}

/// `x` as a share of `range`, from -1 to 1. Of no range the share is 0.
#[inline]
fn share(x: f64, range: f64) -> f64 {
    if 0.0 < range { clip_action(x / range) } else { 0.0 }
}

/// The action that stands for a command.
#[inline]
pub fn to_action(p: &WellFormed<Params>, c: Command) -> Normalised {
    Normalised {
        curvature: share(c.curvature, p.max_curvature),
        speed: share(c.speed, speed_range(p, c.speed)),
    }
}

/// 0 in place of a NaN.
#[inline]
pub(crate) fn number_or_zero(x: f64) -> f64 {
    if x.is_nan() { 0.0 } else { x }
}

/// The last stage before the actuators: the command inside their limits.
#[inline]
pub fn clip(p: &WellFormed<Params>, c: Command) -> Command {
    Command {
        curvature: limit_curvature(p, number_or_zero(c.curvature)),
        speed: limit_speed(p, number_or_zero(c.speed)),
    }
}
