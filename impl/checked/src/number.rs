//! Comparisons with one meaning for NaN and for the sign of zero.
//!
//! The built-in `min`, `max` and `clamp` are never used: they drop a NaN or panic on one, and may
//! return either zero.

use crate::Refusal;

/// The smaller number. On a tie or a NaN it is `a`.
#[inline]
pub fn min(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

/// The larger number. On a tie or a NaN it is `a`.
#[inline]
pub fn max(a: f64, b: f64) -> f64 {
    if a < b { b } else { a }
}

/// `x` moved into the interval from `lo` to `hi`. A NaN passes, and a NaN bound does not bind.
#[inline]
pub fn clamp(x: f64, lo: f64, hi: f64) -> f64 {
    if x < lo {
        lo
    } else if hi < x {
        hi
    } else {
        x
    }
}

/// Whether `x` is outside the interval from `lo` to `hi`.
pub(crate) fn outside(x: f64, lo: f64, hi: f64) -> bool {
    x < lo || hi < x
}

/// Finite and not below 0.
pub(crate) fn non_negative(x: f64) -> bool {
    x.is_finite() && 0.0 <= x
}

/// Finite and not above 0.
pub(crate) fn non_positive(x: f64) -> bool {
    x.is_finite() && x <= 0.0
}

/// Finite and above 0.
pub(crate) fn positive(x: f64) -> bool {
    x.is_finite() && 0.0 < x
}

/// No value is below the one before it.
fn sorted(values: &[f64]) -> bool {
    values.is_sorted_by(|a, b| a <= b)
}

/// Refuses with `reason` unless `holds`.
pub(crate) fn require(holds: bool, reason: &'static str) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Refusal(reason)) }
}

/// Accepts one finite value for each of some finite arc lengths that do not decrease.
pub(crate) fn check_table(arcs: &[f64], values: &[f64]) -> Result<(), Refusal> {
    require(!arcs.is_empty(), "the table is empty")?;
    require(arcs.len() == values.len(), "the table's columns differ in length")?;
    require(
        arcs.iter().all(|arc| arc.is_finite()) && values.iter().all(|value| value.is_finite()),
        "the table holds a value that is not finite",
    )?;
    require(sorted(arcs), "the table's arcs decrease")
}
