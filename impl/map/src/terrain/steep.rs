//! Polygons round the ground that is too steep or unknown.

use fieldproof_geometry::{Point, coord, overlay};
use geo::{MapCoordsInPlace, MultiPolygon, Polygon, Rect, Simplify};

use super::grid::Grid;

/// The least width of the band round the grid.
const BAND_M: f64 = 20.0;
/// Cells grow by one to each side, so an outline that moves by less still covers them.
const SHORTCUT_CELLS: f64 = 0.99;

pub fn polygons(grid: &Grid, limit: f64) -> Vec<Polygon> {
    let (columns, rows) = (grid.heights.columns, grid.heights.rows());
    let is_open =
        |((column, row), is_known): (_, &bool)| *is_known && grid.steepest_in(column, row) <= limit;
    let is_open: Vec<bool> = grid.heights.places().zip(&grid.is_known).map(is_open).collect();
    let cells = |from: [usize; 2], to: [usize; 2], grown: f64| {
        let corner = |[column, row]: [usize; 2]| Point::new(column as f64, row as f64) - 0.5;
        Rect::new(coord(corner(from) - grown), coord(corner(to) + grown)).to_polygon()
    };
    let all = |grown| cells([0, 0], [columns, rows], grown);
    let band = overlay::without(&all((BAND_M / grid.cell_m).ceil()), &all(-1.0).into());
    let mut closed = band.0;
    for (row, line) in is_open.chunks(columns).enumerate() {
        let mut start = 0;
        for run in line.chunk_by(bool::eq) {
            if !run[0] {
                closed.push(cells([start, row], [start + run.len(), row + 1], 1.0));
            }
            start += run.len();
        }
    }
    let mut outlines = overlay::merged(&MultiPolygon(closed)).simplify(SHORTCUT_CELLS);
    outlines.map_coords_in_place(|at| {
        overlay::snapped(grid.origin + Point::new(at.x, at.y) * grid.cell_m)
    });
    overlay::merged(&outlines).0
}
