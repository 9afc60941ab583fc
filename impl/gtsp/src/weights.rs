//! The weight types and the matrix layouts of TSPLIB.

use std::ops::Range;

/// A node's coordinates. The third is 0 in the plane.
pub(super) type Point = [f64; 3];

/// The name of a weight type, how many coordinates it takes, and its weight.
pub(super) type Metric = (&'static str, usize, fn(Point, Point) -> f64);

pub(super) const METRICS: [Metric; 9] = [
    ("EUC_2D", 2, |a, b| squared(a, b).sqrt().round()),
    ("EUC_3D", 3, |a, b| squared(a, b).sqrt().round()),
    ("CEIL_2D", 2, |a, b| squared(a, b).sqrt().ceil()),
    ("MAN_2D", 2, manhattan),
    ("MAN_3D", 3, manhattan),
    ("MAX_2D", 2, maximum),
    ("MAX_3D", 3, maximum),
    ("ATT", 2, |a, b| (squared(a, b) / 10.0).sqrt().ceil()),
    ("GEO", 2, geographic),
];

/// The name of a layout, and the columns that it lists for a row, given the count of nodes.
pub(super) type Layout = (&'static str, fn(usize, usize) -> Range<usize>);

/// A triangle stands for a symmetric matrix, so its columns are the rows of the other triangle.
pub(super) const LAYOUTS: [Layout; 9] = [
    ("FULL_MATRIX", |_, nodes| 0..nodes),
    ("UPPER_ROW", |row, nodes| row + 1..nodes),
    ("LOWER_COL", |row, nodes| row + 1..nodes),
    ("UPPER_DIAG_ROW", |row, nodes| row..nodes),
    ("LOWER_DIAG_COL", |row, nodes| row..nodes),
    ("LOWER_ROW", |row, _| 0..row),
    ("UPPER_COL", |row, _| 0..row),
    ("LOWER_DIAG_ROW", |row, _| 0..row + 1),
    ("UPPER_DIAG_COL", |row, _| 0..row + 1),
];

fn offsets(a: Point, b: Point) -> impl Iterator<Item = f64> {
    (0..3).map(move |axis| (a[axis] - b[axis]).abs())
}

fn squared(a: Point, b: Point) -> f64 {
    offsets(a, b).map(|offset| offset * offset).sum()
}

fn manhattan(a: Point, b: Point) -> f64 {
    offsets(a, b).sum::<f64>().round()
}

fn maximum(a: Point, b: Point) -> f64 {
    offsets(a, b).fold(0.0, f64::max).round()
}

/// Kilometres between two places, each as latitude and longitude in the form `degrees.minutes`.
#[expect(clippy::approx_constant, reason = "the published costs use TSPLIB's short pi")]
fn geographic(a: Point, b: Point) -> f64 {
    const RADIUS_KM: f64 = 6378.388;
    let radians = |angle: f64| 3.141592 * (angle.trunc() + 5.0 * angle.fract() / 3.0) / 180.0;
    let (a, b) = (a.map(radians), b.map(radians));
    let [across, apart, together] = [a[1] - b[1], a[0] - b[0], a[0] + b[0]].map(libm::cos);
    let cosine = 0.5 * ((1.0 + across) * apart - (1.0 - across) * together);
    (RADIUS_KM * libm::acos(cosine.clamp(-1.0, 1.0)) + 1.0).trunc()
}
