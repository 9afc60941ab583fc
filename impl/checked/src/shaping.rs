//! Reward shaping by the time that the reference driver still needs.
//!
//! The potential reads the furthest progress along the episode's path, never the position. Build
//! the steps once with [`cost_to_go`], check them once with [`table`], and call [`shaping`] on each
//! control step: that takes logarithmic time and does not allocate.

use alloc::{vec, vec::Vec};

use crate::number::{check_table, max, non_negative, positive, require};
use crate::{Refusal, WellFormed};

/// The weight of the potential, the discount, and how a path becomes a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Params {
    /// What each remaining control step costs.
    pub cost_per_step: f64,
    /// The discount factor, which must equal that of the trainer.
    pub discount: f64,
    /// The length of a control step, in seconds.
    pub control_step: f64,
    /// The floor of a segment's mean speed.
    pub min_speed: f64,
}

/// The control steps that remain at each arc length of a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Table<'a> {
    arcs: &'a [f64],
    steps: &'a [f64],
}

/// The constants that policies train with.
pub const fn defaults() -> WellFormed<Params> {
    WellFormed(Params { cost_per_step: 0.55, discount: 0.995, control_step: 0.1, min_speed: 0.3 })
}

/// Accepts the parameters for which the theorems hold.
pub fn check(p: Params) -> Result<WellFormed<Params>, Refusal> {
    require(non_negative(p.cost_per_step), "cost_per_step must be finite and not negative")?;
    require(non_negative(p.discount) && p.discount < 1.0, "discount must be from 0 to below 1")?;
    require(positive(p.control_step), "control_step must be finite and above 0")?;
    require(positive(p.min_speed), "min_speed must be finite and above 0")?;
    Ok(WellFormed(p))
}

/// The time of one segment at its mean speed, which has a floor so that a stop takes finite time.
fn segment_time(p: &Params, length: f64, speed: f64, next_speed: f64) -> f64 {
    length / max(0.5 * (speed.abs() + next_speed.abs()), p.min_speed)
}

/// The time of each segment of a path.
fn segment_times(p: &Params, arcs: &[f64], speeds: &[f64]) -> Vec<f64> {
    let segments = arcs.windows(2).zip(speeds.windows(2));
    segments
        .map(|(arcs, speeds)| segment_time(p, arcs[1] - arcs[0], speeds[0], speeds[1]))
        .collect()
}

/// The time left at each point, summed from the end. The last point has 0.
fn times_to_go(times: &[f64]) -> Vec<f64> {
    let mut totals = vec![0.0; times.len() + 1];
    for (point, time) in times.iter().enumerate().rev() {
        totals[point] = totals[point + 1] + time;
    }
    totals
}

/// The control steps left at each point, from the times of the segments.
fn cost_to_go_of_steps(p: &Params, times: &[f64]) -> Vec<f64> {
    times_to_go(times).into_iter().map(|total| total / p.control_step).collect()
}

/// The control steps left at each point of a path with a speed profile.
///
/// Refuses a table that is empty, ragged, unsorted or not finite, and a result that overflows.
pub fn cost_to_go(
    p: &WellFormed<Params>,
    arcs: &[f64],
    speeds: &[f64],
) -> Result<Vec<f64>, Refusal> {
    check_table(arcs, speeds)?;
    let steps = cost_to_go_of_steps(p, &segment_times(p, arcs, speeds));
    require(steps.iter().all(|steps| steps.is_finite()), "the cost to go is not finite")?;
    Ok(steps)
}

/// A table, unless it is empty, ragged, unsorted or not finite. Arcs may repeat.
pub fn table<'a>(arcs: &'a [f64], steps: &'a [f64]) -> Result<Table<'a>, Refusal> {
    check_table(arcs, steps)?;
    Ok(Table { arcs, steps })
}

/// The steps left at `progress`: linear between the knots, and level beyond both ends.
pub fn remaining(t: &Table, progress: f64) -> f64 {
    let passed = t.arcs.partition_point(|&arc| arc <= progress);
    let knot = passed.saturating_sub(1);
    let arc = t.arcs[knot];
    let steps = t.steps[knot];
    if passed == 0 || passed == t.arcs.len() || arc == progress {
        steps
    } else {
        let slope = (t.steps[passed] - steps) / (t.arcs[passed] - arc);
        slope * (progress - arc) + steps
    }
}

/// The potential at `progress`. Unlike [`shaping`] it takes a NaN, as a place before the path.
pub fn potential(p: &WellFormed<Params>, t: &Table, progress: f64) -> f64 {
    -p.cost_per_step * remaining(t, progress)
}

/// The discounted potential after a step, less the one before. It is 0 after a termination, but
/// not after a truncation.
fn shaping_step(
    p: &WellFormed<Params>,
    t: &Table,
    before: f64,
    after: f64,
    terminated: bool,
) -> f64 {
    let next = if terminated { 0.0 } else { potential(p, t, after) };
    p.discount * next - potential(p, t, before)
}

/// The shaping term of one control step. An infinite progress is at an end of the table.
///
/// Refuses a NaN progress, also after a termination, and a term that is not finite.
pub fn shaping(
    p: &WellFormed<Params>,
    t: &Table,
    before: f64,
    after: f64,
    terminated: bool,
) -> Result<f64, Refusal> {
    require(!(before.is_nan() || after.is_nan()), "the progress is NaN")?;
    let term = shaping_step(p, t, before, after, terminated);
    require(term.is_finite(), "the shaping term is not finite")?;
    Ok(term)
}
