//! What the functions that take a value for each arc length share.

use fieldproof_cases::generate::draw::{SPECIAL, TINY};
use fieldproof_cases::{Boundary, Checked, Draw};

/// An input with a table.
pub(super) trait Columns {
    /// The arc lengths and the values.
    fn columns(&mut self) -> (&mut Vec<f64>, &mut Vec<f64>);
}

pub(super) const EMPTY: &str = "the table is empty";
pub(super) const RAGGED: &str = "the table's columns differ";
pub(super) const NOT_FINITE: &str = "the table holds";
pub(super) const UNSORTED: &str = "the table's arcs decrease";

/// Two zeros, with each combination of signs.
pub(super) const ZEROS: [[f64; 2]; 4] = [[0.0, 0.0], [0.0, -0.0], [-0.0, 0.0], [-0.0, -0.0]];

/// More than the blocks in which libraries sum, and than a byte counts.
const MISSION_POINTS: usize = 300;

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

/// The boundary generators of any table, followed by those that `F` declares.
pub(super) fn boundaries<F: Checked<In: Columns>>() -> Vec<Boundary<F>> {
    let shared: &[Boundary<F>] = &[
        ("a table of one point or none", |draw, _, i| {
            let ((arcs, values), points) = (i.columns(), draw.pick(&[0, 1, 1]));
            arcs.truncate(points);
            values.truncate(points);
            for value in arcs.iter_mut().chain(values) {
                *value = if draw.one_in(4) { draw.pick(&SPECIAL) } else { *value };
            }
        }),
        ("a ragged table", |draw, _, i| {
            let (arcs, values) = i.columns();
            if draw.one_in(2) { arcs } else { values }.pop();
        }),
        ("a repeated arc", |draw, _, i| {
            with_neighbours(draw, i.columns().0, |draw, pair| pair[1] = draw.near(pair[0]));
        }),
        ("arcs that start or end with both zeros", |draw, _, i| {
            let (arcs, zeros) = (i.columns().0, [draw.signed(0.0), draw.near_either(0.0)]);
            let first = draw.pick(&[0, arcs.len().saturating_sub(2)]);
            let origin = arcs.get(first).copied().unwrap_or(0.0);
            arcs.iter_mut().for_each(|arc| *arc -= origin);
            arcs[first..].iter_mut().zip(zeros).for_each(|(arc, zero)| *arc = zero);
        }),
        ("evenly spaced arcs, or nearly", |draw, _, i| {
            let spacing = draw.pick(&[1.0, 1.0, 0.5, 0.1]);
            for (arc, index) in i.columns().0.iter_mut().zip(0..) {
                *arc = draw.near(f64::from(index) * spacing);
            }
        }),
        ("arcs at an end of the range of doubles", |draw, _, i| {
            let (arcs, scale) = (i.columns().0, draw.pick(&[TINY, 1e-305, 1.5e307]));
            let middle = (arcs.first().unwrap_or(&0.0) + arcs.last().unwrap_or(&0.0)) / 2.0;
            arcs.iter_mut().for_each(|arc| *arc = (*arc - middle) * scale);
        }),
        ("values that are zeros", |draw, _, i| {
            i.columns().1.iter_mut().for_each(|value| *value = draw.pick(&[0.0, -0.0, *value]));
        }),
        ("values near the largest double", |draw, _, i| {
            with_neighbours(draw, i.columns().1, |draw, pair| {
                *pair = [draw.magnitude(1023, 1024), draw.magnitude(1023, 1024)];
                pair[1] *= draw.pick(&[1.0, -1.0]);
            });
        }),
        // Long enough for a library to sum in pairs or in vector lanes.
        ("a long table", |draw, _, i| {
            let points = 8 + draw.below(24);
            lengthen(draw, i, points);
        }),
    ];
    [shared, F::BOUNDARIES].concat()
}

/// Adds points at the end of a table.
pub(super) fn lengthen(draw: &mut Draw, input: &mut impl Columns, points: usize) {
    let (arcs, values) = input.columns();
    for _ in 0..points {
        arcs.push(arcs.last().unwrap_or(&0.0) + draw.uniform(0.1, 3.0));
        values.push(draw.uniform(0.0, 6.0));
    }
}

/// Now and then, makes a table as long as a mission's. More often would slow a campaign down.
pub(super) fn lengthen_to_mission(draw: &mut Draw, input: &mut impl Columns) {
    let points = if draw.one_in(32) { MISSION_POINTS } else { draw.pick(&[4, 4, 24]) };
    lengthen(draw, input, points);
}

/// A table as long as a mission's.
pub(super) fn mission() -> (Vec<f64>, Vec<f64>) {
    let point = |index| (f64::from(index as u32) * 0.7, f64::from(index as u32 % 47) * 0.13);
    (0..MISSION_POINTS).map(point).unzip()
}

/// Adds the smallest tables with each flaw at each place, and with zeros of both signs.
pub(super) fn edges(mut add: impl FnMut(&str, &[f64], &[f64])) {
    let (arcs, values) = ([0.0, 1.0, 2.0, 3.0], [5.0, 3.0, 2.0, 0.5]);
    for arc_count in 0..3 {
        (0..3).for_each(|count| add("short columns", &arcs[..arc_count], &values[..count]));
    }
    for broken in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        add("one point that is not finite", &[broken], &[1.0]);
        add("one point that is not finite", &[1.0], &[broken]);
    }
    for place in 1..arcs.len() {
        let mut falling = arcs;
        falling[place] = arcs[place - 1].next_down();
        add("an arc 1 ULP below the one before", &falling, &values);
    }
    ZEROS.iter().for_each(|zeros| add("arcs that are zeros", zeros, &values[..2]));
    add("arcs whose sum overflows", &[f64::MAX; 2], &values[..2]);
    add("values whose sum overflows", &arcs[..2], &[f64::MAX; 2]);
}
