//! Time in whole control steps.

use fieldproof_sim::STEP_S;

/// The time of some steps. It prints as tenths, which a product with [`STEP_S`] would not.
#[inline]
pub fn time_of(steps: u64) -> f64 {
    steps as f64 / (1.0 / STEP_S)
}

/// Whether some steps make up a time, to the nearest step.
#[inline]
pub(crate) fn have_lasted(steps: u32, seconds: f64) -> bool {
    f64::from(steps) + 0.5 > seconds / STEP_S
}
