//! Whether the vehicle is on crop.

use fieldproof_map::Point;
use fieldproof_map::ground::{CELL_M, Class, Ground};

use crate::Footprint;
use crate::raster::rows;

/// The area that is checked at once reaches this much further ahead than the vehicle.
const AHEAD_M: f64 = 5.0;
/// The area that is checked at once reaches this much further on each side.
const AROUND_M: f64 = 0.2;
/// A crop-free area counts as smaller by this, which covers the rounding.
const SLACK_M: f64 = 1e-3;
/// If the area has crop, the next try waits for this many steps.
const RETRY_STEPS: u32 = 8;

/// Caches a crop-free area ahead of the vehicle, so that most steps on a lane read no cell.
#[derive(Debug, Default)]
pub struct Presence {
    clear: Option<Footprint>,
    retry_steps: u32,
}

impl Presence {
    /// Whether a box overlaps a cell of crop.
    pub fn is_on_crop(&mut self, ground: &Ground, body: &Footprint) -> bool {
        if self.clear.is_some_and(|clear| clear.contains(body)) {
            return false;
        }
        self.retry_steps = self.retry_steps.saturating_sub(1);
        if self.retry_steps == 0 {
            let centre = body.centre + body.heading * (0.5 * AHEAD_M);
            let half_size_m = body.half_size_m + Point::X * (0.5 * AHEAD_M) + AROUND_M;
            if !overlaps_crop(ground, &Footprint { centre, half_size_m, ..*body }) {
                self.clear =
                    Some(Footprint { centre, half_size_m: half_size_m - SLACK_M, ..*body });
                return false;
            }
            self.retry_steps = RETRY_STEPS;
        }
        overlaps_crop(ground, body)
    }
}

fn overlaps_crop(ground: &Ground, at: &Footprint) -> bool {
    let (centre, half_size) = (at.centre * (1.0 / CELL_M), at.half_size_m * (1.0 / CELL_M));
    // A cell overlaps the box when its centre is in the box grown by the cell, both along the
    // axes of the box and along those of the grid.
    let (along, across) = (at.heading.abs(), at.heading.perp().abs());
    let extent = along * half_size.x + across * half_size.y + 0.5;
    let grown = half_size + 0.5 * along.element_sum();
    let corners = Footprint { centre, half_size_m: grown, ..*at }.corners();
    rows(corners, [centre - extent, centre + extent]).any(|(row, mut columns)| {
        columns.any(|column| ground.cell([column, row]).class == Class::Crop)
    })
}
