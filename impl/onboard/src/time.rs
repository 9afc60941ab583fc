//! The control period, and time in whole control steps.

/// The time of a control step.
pub const STEP_S: f64 = 0.1;
/// The ticks of the drive-by-wire in a control step.
pub const TICKS: usize = fieldproof_checked::command_path::STEP_TICKS;
/// The time of one tick of the drive-by-wire.
pub const TICK_S: f64 = STEP_S / TICKS as f64;

/// The time of some steps. It prints as tenths, which a product with [`STEP_S`] would not.
#[inline]
pub fn time_of(steps: u64) -> f64 {
    steps as f64 / (1.0 / STEP_S)
}

/// Whether some steps make up a time, to the nearest step.
#[inline]
pub fn have_lasted(steps: u32, seconds: f64) -> bool {
    f64::from(steps) + 0.5 > seconds / STEP_S
}
