//! Takes rounding and noise out of heights, which would read as cliffs, and fills small voids.
//!
//! No height moves by much more than the error that the file shows, so a true bank keeps its slope.

use fieldproof_map::terrain::Heights;

/// Bounds the time. It is enough for whole metres on cells of 2 m.
const MAX_PASSES: f64 = 100.0;
/// The false slope that may be left of one step of rounding.
const STEP_SLOPE: f64 = 0.03;
/// The standard deviation of the false slope that may be left of noise.
const NOISE_SLOPE: f64 = 0.005;
/// Half a step is the error of rounding. The rest lets a crest sink without its steps showing.
const TOLERANCE_STEPS: f64 = 0.75;
const BANK_STEPS: f64 = 1.5;
/// Noise is taken to stay within so many standard deviations.
const DEVIATIONS: f64 = 4.0;

/// The standard deviation of noise, from a fourth difference, which smooth ground hardly has.
pub fn noise_m(heights: &Heights) -> f64 {
    /// The median size of that difference for noise of 1.
    const MEDIAN: f64 = 6.0 * 0.6745;
    let curve = |[a, b, c]: [f64; 3]| a - 2.0 * b + c;
    let places = heights.places().step_by((heights.values.len() / 100_000) | 1);
    let sizes = places.map(|(column, row)| curve(heights.around(column, row).map(curve)).abs());
    let mut sizes: Vec<_> = sizes.filter(|size| size.is_finite()).collect();
    sizes.sort_unstable_by(f64::total_cmp);
    sizes.get(sizes.len() / 2).map_or(0.0, |median| median / MEDIAN)
}

/// Smooths heights that were measured `spacing_m` apart, with noise of the standard deviation
/// `noise_m`, and rounded to `step_m` unless that is 0.
pub fn apply(heights: &mut Heights, cell_m: f64, spacing_m: f64, noise_m: f64, step_m: f64) {
    // Under a Gaussian blur of width w, a step s has the slope 0.4 s / w, and noise n on a spacing
    // d has the slope 0.2 n d / w². Each pass adds half a cell squared to w².
    let for_steps_m2 = (0.4 * step_m / STEP_SLOPE).powi(2);
    let for_noise_m2 = 0.2 * noise_m * spacing_m / NOISE_SLOPE;
    let passes = (2.0 * for_steps_m2.max(for_noise_m2) / (cell_m * cell_m)).round().min(MAX_PASSES);
    let tolerance_m = (TOLERANCE_STEPS * step_m).max(DEVIATIONS * noise_m) as f32;
    let (measured, mut half_done) = (heights.values.clone(), heights.values.clone());
    // Rounding alone parts neighbours by one step at most, so a larger jump is a bank, and stays.
    let tolerance_at = |(column, row)| {
        let [south, middle, north] = heights.around(column, row);
        let jump_m = (middle[2] - middle[0]).abs().max((north[1] - south[1]).abs());
        let is_bank = jump_m > BANK_STEPS * step_m.max(noise_m * DEVIATIONS);
        if step_m > 0.0 && is_bank { 0.0 } else { tolerance_m }
    };
    let limits_m: Vec<f32> = heights.places().map(tolerance_at).collect();
    for _ in 0..passes as usize {
        let rows =
            heights.values.chunks(heights.columns).zip(half_done.chunks_mut(heights.columns));
        rows.for_each(|(from, to)| blur(from, to, 1));
        blur(&half_done, &mut heights.values, heights.columns);
        for ((value, measured), limit_m) in heights.values.iter_mut().zip(&measured).zip(&limits_m)
        {
            *value = value.max(measured - limit_m).min(measured + limit_m);
        }
    }
}

/// A height that lacks a neighbour stays, since a mean to one side would flatten a slope.
fn blur(from: &[f32], to: &mut [f32], stride: usize) {
    to.copy_from_slice(from);
    let (Some(inner), Some(after)) = (to.get_mut(stride..), from.get(2 * stride..)) else { return };
    for ((value, before), after) in inner.iter_mut().zip(from).zip(after) {
        let mean = 0.5 * *value + 0.25 * (before + after);
        *value = if mean.is_nan() { *value } else { mean };
    }
}

/// Fills each gap of up to some cells in a row or a column with a straight line.
pub fn bridge_voids(heights: &mut Heights, widest: usize) {
    heights.edit_lines(|line| {
        let mut last_known = None;
        for end in 0..line.len() {
            if line[end].is_nan() {
                continue;
            }
            if let Some(start) = last_known.replace(end).filter(|start| end - start <= widest + 1) {
                let step = (line[end] - line[start]) / (end - start) as f32;
                for index in start + 1..end {
                    line[index] = line[start] + step * (index - start) as f32;
                }
            }
        }
    });
}
