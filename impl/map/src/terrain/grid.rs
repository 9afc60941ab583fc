//! A surface over a grid of heights: the quadratic B-spline that has them as its control points.
//!
//! Over the cell round each height, the surface depends on nine heights. Its derivatives there are
//! weighted means of their differences, so the largest differences bound its slope and its bend.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use fieldproof_geometry::Point;

use super::heights::Heights;
use super::voids;

/// Heights at the middles of square cells. Past its edges, the outermost heights go on.
#[derive(PartialEq)]
pub struct Grid {
    pub(super) origin: Point,
    pub(super) cell_m: f64,
    pub(super) heights: Heights,
    pub(super) is_known: Vec<bool>,
    pub(super) steepest: f64,
}

impl Grid {
    /// A grid of heights in rows that run east from an origin, the southmost first. NaN is unknown.
    ///
    /// # Panics
    ///
    /// Unless the heights make one or more whole rows.
    pub fn new(origin: Point, cell_m: f64, columns: usize, heights_m: Vec<f32>) -> Self {
        assert!(!heights_m.is_empty() && heights_m.len().is_multiple_of(columns));
        let mut heights = Heights { columns, values: heights_m };
        let is_known: Vec<_> = heights.values.iter().map(|height_m| height_m.is_finite()).collect();
        let known = || heights.values.iter().filter(|height_m| height_m.is_finite());
        let sum_m: f64 = known().copied().map(f64::from).sum();
        let mean_m = (sum_m / known().count().max(1) as f64) as f32;
        heights.values.iter_mut().for_each(|height_m| *height_m -= mean_m);
        voids::extend(&mut heights);
        let grid = Self { origin, cell_m, heights, is_known, steepest: 0.0 };
        let slopes = grid.heights.places().map(|(column, row)| grid.steepest_in(column, row));
        Self { steepest: slopes.fold(0.0, f64::max), ..grid }
    }

    /// The height above the mean level, and the rise for each metre east and north.
    pub fn height_and_gradient(&self, at: Point) -> (f64, Point) {
        let place = self.place(at);
        let (middle, offset) = (place.round(), place - place.round());
        let rows = self.heights.around(middle.x as isize, middle.y as isize);
        let along = rows.map(|row| spline(row, offset.x));
        let (height_m, north) = spline(along.map(|(height_m, _)| height_m), offset.y);
        let (east, _) = spline(along.map(|(_, rise)| rise), offset.y);
        (height_m, Point::new(east, north) / self.cell_m)
    }

    /// In cells from the origin, and no more than one past an edge.
    fn place(&self, at: Point) -> Point {
        let size = Point::new(self.heights.columns as f64, self.heights.rows() as f64);
        ((at - self.origin) / self.cell_m).max(Point::NEG_ONE).min(size)
    }

    /// A bound on the slope over one cell, with room for the rounding of a gradient.
    pub(super) fn steepest_in(&self, column: isize, row: isize) -> f64 {
        let rows = self.heights.around(column, row);
        let step = |[a, b, c]: [f64; 3]| (b - a).abs().max((c - b).abs());
        let rise = Point::new(largest(rows.map(step)), largest(transposed(rows).map(step)));
        rise.length() / self.cell_m * (1.0 + 1e-9)
    }

    pub(super) fn sharpest_bend(&self, near: Point, reach_m: f64) -> f64 {
        let [from, to] = [-reach_m, reach_m].map(|step_m| self.place(near + step_m).round());
        let bend = |column, row| {
            let rows = self.heights.around(column, row);
            let curve = |[a, b, c]: [f64; 3]| (a - 2.0 * b + c).abs();
            let twist = |(x, y): (usize, usize)| {
                (rows[y][x] - rows[y][x + 1] - rows[y + 1][x] + rows[y + 1][x + 1]).abs()
            };
            largest(rows.map(curve)).max(largest(transposed(rows).map(curve)))
                + largest([(0, 0), (0, 1), (1, 0), (1, 1)].map(twist))
        };
        let in_row = |row| (from.x as isize..=to.x as isize).map(move |column| bend(column, row));
        largest((from.y as isize..=to.y as isize).flat_map(in_row)) / (self.cell_m * self.cell_m)
    }
}

/// The value and the derivative at up to half a cell from the middle one of three control points.
fn spline([a, b, c]: [f64; 3], offset: f64) -> (f64, f64) {
    let (before, after) = (0.5 - offset, 0.5 + offset);
    let (first, second) = (b - a, c - b);
    (b + 0.5 * (second * after * after - first * before * before), first * before + second * after)
}

fn transposed(rows: [[f64; 3]; 3]) -> [[f64; 3]; 3] {
    [0, 1, 2].map(|column| rows.map(|row| row[column]))
}

fn largest(sizes: impl IntoIterator<Item = f64>) -> f64 {
    sizes.into_iter().fold(0.0, f64::max)
}

/// Caches take this text as a key, so it holds a hash of all heights.
impl fmt::Debug for Grid {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { origin, cell_m, heights, is_known, .. } = self;
        let mut hasher = DefaultHasher::new();
        heights.values.iter().for_each(|height_m| hasher.write_u32(height_m.to_bits()));
        is_known.hash(&mut hasher);
        let (columns, rows, hash) = (heights.columns, heights.rows(), hasher.finish());
        write!(out, "{columns} by {rows} cells of {cell_m} m from {origin}, hash {hash:016x}")
    }
}
