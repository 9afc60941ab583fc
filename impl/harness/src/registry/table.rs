//! What the functions that take a value for each arc length share.

use super::{Aim, Checked};
use crate::generate::draw::{Draw, TINY};

/// An input with a table.
pub(super) trait Columns {
    /// The arc lengths and the values.
    fn columns(&mut self) -> (&mut Vec<f64>, &mut Vec<f64>);
}

pub(super) const EMPTY: &str = "the table is empty";
pub(super) const RAGGED: &str = "the table's columns differ";
pub(super) const NOT_FINITE: &str = "the table holds";
pub(super) const UNSORTED: &str = "the table's arcs decrease";

/// The arc lengths of a short path.
pub(super) fn arcs(draw: &mut Draw) -> Vec<f64> {
    let (points, mut arc) = (2 + draw.below(5), draw.uniform(-1.0, 5.0));
    let next = |_| {
        arc += draw.uniform(0.1, 3.0);
        arc
    };
    (0..points).map(next).collect()
}

/// Changes two neighbours of a column, if it has as many.
pub(super) fn with_neighbours(
    draw: &mut Draw,
    column: &mut [f64],
    change: impl FnOnce(&mut Draw, &mut [f64; 2]),
) {
    let first = draw.below(column.len().saturating_sub(1));
    if let Some(pair) = column[first..].first_chunk_mut() {
        change(draw, pair);
    }
}

pub(super) fn aims<F: Checked<In: Columns>>() -> Vec<Aim<F>> {
    vec![
        Aim::new("a table of one point or none", |draw, _, i: &mut F::In| {
            let ((arcs, values), points) = (i.columns(), draw.below(2));
            arcs.truncate(points);
            values.truncate(points);
        }),
        Aim::new("a ragged table", |draw, _, i: &mut F::In| {
            let (arcs, values) = i.columns();
            if draw.one_in(2) { arcs } else { values }.pop();
        }),
        Aim::new("a repeated arc", |draw, _, i: &mut F::In| {
            with_neighbours(draw, i.columns().0, |draw, pair| pair[1] = draw.near(pair[0]));
        }),
        Aim::new("arcs that start with both zeros", |draw, _, i: &mut F::In| {
            let start = [draw.signed(0.0), draw.near_either(0.0)];
            i.columns().0.iter_mut().zip(start).for_each(|(arc, zero)| *arc = zero);
        }),
        Aim::new("arcs at an end of the range of doubles", |draw, _, i: &mut F::In| {
            let (arcs, scale) = (i.columns().0, draw.pick(&[TINY, 1e-305, 1.5e307]));
            let middle = (arcs.first().unwrap_or(&0.0) + arcs.last().unwrap_or(&0.0)) / 2.0;
            arcs.iter_mut().for_each(|arc| *arc = (*arc - middle) * scale);
        }),
        Aim::new("values that are zeros", |draw, _, i: &mut F::In| {
            i.columns().1.iter_mut().for_each(|value| *value = draw.pick(&[0.0, -0.0, *value]));
        }),
        Aim::new("values near the largest double", |draw, _, i: &mut F::In| {
            with_neighbours(draw, i.columns().1, |draw, pair| {
                *pair = [
                    draw.magnitude(1023, 1024),
                    draw.magnitude(1023, 1024) * draw.pick(&[1.0, -1.0]),
                ];
            });
        }),
        // Long enough for a library to sum in pairs or in vector lanes.
        Aim::new("a long table", |draw, _, i: &mut F::In| {
            let (arcs, values) = i.columns();
            for _ in 0..8 + draw.below(24) {
                arcs.push(arcs.last().unwrap_or(&0.0) + draw.uniform(0.1, 3.0));
                values.push(draw.uniform(0.0, 6.0));
            }
        }),
    ]
}
