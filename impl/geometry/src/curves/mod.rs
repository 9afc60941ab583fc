//! The shortest paths of a vehicle with a least turning radius.
//!
//! Dubins curves only go forwards, and Reeds-Shepp curves may reverse. Nothing here allocates.
//! A curve ends within about 1e-11 of the radius, or of its length if that is more, from its goal.

mod curve;
#[cfg(test)]
mod tests;
mod words;

pub use curve::{Curve, Segment};
pub use words::{dubins, dubins_all, reeds_shepp, reeds_shepp_all};
