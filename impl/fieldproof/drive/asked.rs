//! Conditions and faults, as a user asks for them.

use anyhow::{Result, ensure};
use fieldproof_evaluation::Condition;
use fieldproof_fleet::Fault;
use fieldproof_sim::{Conditions, OutOfRange, STEP_S};

/// A named set of conditions, perhaps with other water in the soil and with noise. The seed draws
/// the vehicle.
pub fn conditions(
    kind: Condition,
    soil_water: Option<f64>,
    noise: bool,
    seed: u64,
) -> Result<Conditions, OutOfRange> {
    let mut conditions = kind.conditions(seed);
    conditions.soil_water = soil_water.unwrap_or(conditions.soil_water);
    if noise {
        let noisy = conditions.noisy(seed);
        let wire_spread = noisy.wire_spread.max(conditions.wire_spread);
        conditions = Conditions { wire_spread, ..noisy };
    }
    conditions.check().map(|()| conditions)
}

/// A fault with the control step from which it acts.
pub fn fault(kind: Fault, seconds: f64) -> Result<(Fault, u64)> {
    ensure!(seconds >= 0.0 && seconds.is_finite(), "the time must be finite and not negative");
    Ok((kind, (seconds / STEP_S).round() as u64))
}
