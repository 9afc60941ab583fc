//! Holds the speed at 0 while the vehicle stands and the steering is far from its command.
//!
//! The hold has a budget of control steps, which only a moving vehicle renews. The speed passes as
//! it is, or becomes `+0.0`.

use crate::number::{non_negative, require};
use crate::{Refusal, WellFormed};

/// When the speed is held, and for how many control steps at most.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Params {
    /// How far the steering may be from its command at a launch, in 1/m.
    pub curvature_tolerance: f64,
    /// Below this measured speed the vehicle stands.
    pub standstill_speed: f64,
    /// From this measured speed on, the budget is renewed.
    pub rearm_speed: f64,
    /// The budget of held control steps. 0 turns the hold off.
    pub max_steps: u32,
}

/// The proposed command, and what the vehicle measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Input {
    /// The curvature that the steering is sent to. One that it cannot reach uses up the budget.
    pub curvature: f64,
    /// The proposed speed.
    pub speed: f64,
    /// The curvature that the steering has now.
    pub measured_curvature: f64,
    /// The forward speed of the vehicle.
    pub measured_speed: f64,
}

/// The steps held since the vehicle last moved, the speed to pass on, and whether it is held.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Output {
    /// The state for the next control step.
    pub held_steps: u32,
    /// The proposed speed, or 0.
    pub speed: f64,
    /// Whether the speed was replaced.
    pub holding: bool,
}

/// A budget of 5 s, for a steering that takes 4.2 s from lock to lock.
pub const fn defaults() -> WellFormed<Params> {
    WellFormed(Params {
        curvature_tolerance: 0.02,
        standstill_speed: 0.1,
        rearm_speed: 0.2,
        max_steps: 50,
    })
}

/// Accepts the parameters for which the theorems hold.
pub fn check(p: Params) -> Result<WellFormed<Params>, Refusal> {
    require(
        non_negative(p.curvature_tolerance),
        "curvature_tolerance must be finite and not negative",
    )?;
    require(non_negative(p.standstill_speed), "standstill_speed must be finite and not negative")?;
    require(
        p.rearm_speed.is_finite() && p.standstill_speed <= p.rearm_speed,
        "rearm_speed must be finite and not below the standstill speed",
    )?;
    Ok(WellFormed(p))
}

/// The steering is near its command. With a NaN it is not.
#[inline]
fn steered(p: &Params, i: &Input) -> bool {
    (i.curvature - i.measured_curvature).abs() <= p.curvature_tolerance
}

/// The vehicle stands and is asked to set off. A NaN asks too: the shield would replace it.
#[inline]
fn launching(p: &Params, i: &Input) -> bool {
    i.measured_speed.abs() < p.standstill_speed && i.speed != 0.0
}

/// One control step. A vehicle starts with no steps held.
#[inline]
pub fn step(p: &WellFormed<Params>, held_steps: u32, i: &Input) -> Output {
    if launching(p, i) && !steered(p, i) && held_steps < p.max_steps {
        Output { held_steps: held_steps + 1, speed: 0.0, holding: true }
    } else if p.rearm_speed <= i.measured_speed.abs() {
        Output { held_steps: 0, speed: i.speed, holding: false }
    } else {
        Output { held_steps, speed: i.speed, holding: false }
    }
}
