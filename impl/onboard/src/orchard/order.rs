//! The order of the aisles.

/// The count of aisles that a plain U-turn spans.
pub fn skip(least_radius_m: f64, pitch_m: f64) -> usize {
    ((2.0 * least_radius_m / pitch_m).ceil() as usize).max(1)
}

/// The order of the aisles: a pass for each remainder of the skip, there and back in turn. So only
/// the `skip - 1` turns between two passes are tighter than a U-turn, and none is wider.
pub fn order(aisles: usize, skip: usize) -> Vec<usize> {
    let pass = |first: usize| {
        let mut pass: Vec<usize> = (first..aisles).step_by(skip).collect();
        if first % 2 == 1 {
            pass.reverse();
        }
        pass
    };
    (0..skip.min(aisles)).flat_map(pass).collect()
}
