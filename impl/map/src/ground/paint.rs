//! Changes the cells under a shape, or near a segment.

use std::ops::RangeInclusive;

use fieldproof_geometry::{Point, ends, nearest_on_segment};
use geo::{LinesIter, Polygon};

use super::{
    CELL_M, Cell, Class, Ground, Mark, TILE_BITS, TILE_SIDE, UNMAPPED_TILE, cell_centre,
    within_tile,
};

impl Ground {
    /// Visits each cell whose centre is inside a polygon.
    pub fn paint(&mut self, shape: &Polygon, mut paint: impl FnMut(&mut Cell)) {
        let mut crossings = Vec::new();
        for [a, b] in shape.lines_iter().map(ends) {
            for row in first_centre_from(a.y.min(b.y))..first_centre_from(a.y.max(b.y)) {
                let share = (cell_centre([0, row]).y - a.y) / (b.y - a.y);
                crossings.push((row, first_centre_from(a.x + share * (b.x - a.x))));
            }
        }
        crossings.sort_unstable();
        for [(row, first), (_, past)] in crossings.as_chunks().0 {
            self.paint_row(*row, *first..=past - 1, |cell, _| paint(cell));
        }
    }

    /// Visits each cell whose centre is within a distance of a segment, with that distance.
    pub fn paint_near(
        &mut self,
        segment: [Point; 2],
        reach_m: f64,
        paint: impl FnMut(&mut Cell, f64),
    ) {
        self.paint_some_near(segment, reach_m, |_| true, paint);
    }

    /// Marks the cells under an obstacle, and the clearance of those near it.
    pub(crate) fn paint_obstacle(&mut self, shape: &Polygon) {
        self.paint(shape, |cell| (cell.class, cell.clearance) = (Class::Obstacle, 0));
        for side in shape.lines_iter() {
            self.paint_near(ends(side), Cell::CLEARANCE_REACH_M, Cell::note_obstacle);
        }
    }

    /// Gives the cells of one class another, within a distance of a segment. For unmapped ones
    /// that is an assumption.
    pub(crate) fn repaint_near(&mut self, side: [Point; 2], reach_m: f64, [from, to]: [Class; 2]) {
        let marks = if from == Class::Unmapped { Mark::Assumed as u8 } else { 0 };
        let paint = |cell: &mut Cell, _| (cell.class, cell.marks) = (to, cell.marks | marks);
        self.paint_some_near(side, reach_m, |cell| cell.class == from, paint);
    }

    /// Takes the unmapped ground near a segment as verge.
    pub(crate) fn assume_verge(&mut self, segment: [Point; 2], reach_m: f64) {
        self.repaint_near(segment, reach_m, [Class::Unmapped, Class::Verge]);
    }

    fn paint_some_near(
        &mut self,
        [a, b]: [Point; 2],
        reach_m: f64,
        is_wanted: impl Fn(&Cell) -> bool,
        mut paint: impl FnMut(&mut Cell, f64),
    ) {
        let rows =
            first_centre_from(a.y.min(b.y) - reach_m)..first_centre_from(a.y.max(b.y) + reach_m);
        for row in rows {
            let y = cell_centre([0, row]).y;
            let x_at = |y: f64| a.x + ((y - a.y) / (b.y - a.y)).clamp(0.0, 1.0) * (b.x - a.x);
            let (one, other) =
                if a.y == b.y { (a.x, b.x) } else { (x_at(y - reach_m), x_at(y + reach_m)) };
            let columns = first_centre_from(one.min(other) - reach_m)
                ..=first_centre_from(one.max(other) + reach_m) - 1;
            self.paint_row(row, columns, |cell, column| {
                if !is_wanted(cell) {
                    return;
                }
                let centre = cell_centre([column, row]);
                let distance_m = nearest_on_segment(a, b, centre).distance(centre);
                if distance_m <= reach_m {
                    paint(cell, distance_m);
                }
            });
        }
    }

    fn paint_row(
        &mut self,
        row: i32,
        columns: RangeInclusive<i32>,
        mut paint: impl FnMut(&mut Cell, i32),
    ) {
        let (mut column, last) = columns.into_inner();
        while column <= last {
            let tile = self.tiles.entry([column >> TILE_BITS, row >> TILE_BITS]);
            let tile = tile.or_insert_with(|| Box::new(UNMAPPED_TILE));
            let end = last.min(column | (TILE_SIDE - 1));
            let cells = &mut tile[within_tile(row)][within_tile(column)..=within_tile(end)];
            cells.iter_mut().zip(column..).for_each(|(cell, column)| paint(cell, column));
            column = end + 1;
        }
    }
}

/// The first column, or row, whose centre is at or past a coordinate.
fn first_centre_from(metres: f64) -> i32 {
    (metres / CELL_M - 0.5).ceil() as i32
}
