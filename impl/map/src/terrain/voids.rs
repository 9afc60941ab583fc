//! Heights for the places that have none.

use super::heights::Heights;

/// Gives all unknown ground a height, without a cliff that would count as the steepest slope.
///
/// It lies midway between the lowest and the highest ground that could be there, if no step east
/// or north is larger than the largest known one.
pub fn extend(heights: &mut Heights) {
    let largest_step = |across, up| {
        let step = |(column, row)| heights.at(column + across, row + up) - heights.at(column, row);
        let steps = heights.places().map(step).filter(|step| step.is_finite());
        steps.map(f64::abs).fold(0.0, f64::max) as f32
    };
    let (steps, rows) = ([largest_step(1, 0), largest_step(0, 1)], heights.rows());
    let highest = |sign: f32| {
        let bound = |value: &f32| if value.is_finite() { sign * value } else { f32::INFINITY };
        let mut bounds = Heights { values: heights.values.iter().map(bound).collect(), ..*heights };
        let mut lines = 0;
        bounds.edit_lines(|line| {
            limit_rises(line, steps[usize::from(lines >= rows)]);
            lines += 1;
        });
        bounds.values
    };
    let bounds = highest(1.0).into_iter().zip(highest(-1.0));
    for (value, (high, negated_low)) in heights.values.iter_mut().zip(bounds) {
        if !value.is_finite() {
            *value = if high.is_finite() { 0.5 * (high - negated_low) } else { 0.0 };
        }
    }
}

fn limit_rises(line: &mut [f32], step: f32) {
    let limit = |last: f32, value: &mut f32| {
        *value = value.min(last + step);
        *value
    };
    line.iter_mut().fold(f32::INFINITY, limit);
    line.iter_mut().rev().fold(f32::INFINITY, limit);
}
