//! The check that a parameter lies in its range.

use std::ops::RangeInclusive;

/// A value that is outside its range.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{key} must be from {} to {}, but is {}", short(range.start()), short(range.end()), short(value))]
pub struct OutOfRange {
    /// The parameter's key, with its table before a dot.
    pub key: &'static str,
    /// The value that was given.
    pub value: f64,
    /// The values that are accepted.
    pub range: RangeInclusive<f64>,
}

/// A number that has an exponent if its digits would fill the line.
fn short(number: &f64) -> String {
    format!("{number:?}").trim_end_matches(".0").into()
}

/// Accepts a value in a range, which a NaN is not.
pub fn within(key: &'static str, value: f64, range: RangeInclusive<f64>) -> Result<(), OutOfRange> {
    if range.contains(&value) { Ok(()) } else { Err(OutOfRange { key, value, range }) }
}
