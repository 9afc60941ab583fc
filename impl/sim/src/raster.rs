//! Rasterises a convex quadrilateral: the squares of a grid whose centres lie in it.

use std::ops::Range;

use fieldproof_checked::number::{max, min};
use fieldproof_map::Point;

/// The first square whose centre is at or past a coordinate, which counts in squares.
#[inline]
fn first_from(coordinate: f64) -> i32 {
    // The offset makes the cast round up without a call of `ceil`.
    const OFFSET: i32 = 1 << 30;
    OFFSET - (f64::from(OFFSET) + 0.5 - coordinate) as i32
}

/// The least and the greatest coordinates of the corners.
#[inline]
pub fn bounds([a, b, c, d]: [Point; 4]) -> [Point; 2] {
    [a.min(b).min(c.min(d)), a.max(b).max(c.max(d))]
}

/// Each row with its columns. The corners run anticlockwise, and nothing outside the bounds
/// counts. Two figures with a side in common share no square.
#[inline]
pub fn rows(
    corners: [Point; 4],
    [least, most]: [Point; 2],
) -> impl Iterator<Item = (i32, Range<i32>)> {
    // A side that rises bounds each row on the right, and one that falls on the left.
    let sides = [0, 1, 2, 3].map(|index| {
        let (from, to) = (corners[index], corners[(index + 1) % 4]);
        let low = if from.y < to.y { from } else { to };
        let lean = if from.y == to.y { 0.0 } else { (to.x - from.x) / (to.y - from.y) };
        let left = if to.y < from.y { low.x } else { f64::NEG_INFINITY };
        let right = if from.y < to.y { low.x } else { f64::INFINITY };
        (low.y, lean, left, right)
    });
    (first_from(least.y)..first_from(most.y)).map(move |row| {
        let (mut first, mut last) = (least.x, most.x);
        for (low_y, lean, left, right) in sides {
            let shift = lean * (f64::from(row) + 0.5 - low_y);
            (first, last) = (max(first, left + shift), min(last, right + shift));
        }
        (row, first_from(min(first, most.x))..first_from(max(last, least.x)))
    })
}
