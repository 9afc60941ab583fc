//! The straight lines through the gates and over the bridges that no lane takes.

use std::ops::Range;

use fieldproof_geometry::{Point, nearest_on_segment, point};
use geo::{Centroid, Intersects};

use crate::Turning;
use crate::land::Land;
use crate::survey::{Crossing, Survey};

/// How far a gate line runs on beyond its crossing.
fn lead_m(turning: &Turning) -> f64 {
    turning.vehicle.nose_m + 1.5 * turning.search_radius_m()
}

/// The stations of a gate line that are in its crossing. A link there could join it after another
/// has left it.
pub(super) fn within_crossing(stations: usize, turning: &Turning) -> Range<usize> {
    let free = ((lead_m(turning) - 1.0) as usize).min(stations / 2);
    free..stations - free
}

/// A line for each gate or bridge that no lane takes, with room to line up at each end.
pub(super) fn gate_lines(survey: &Survey, land: &mut Land) -> Vec<[Point; 2]> {
    let narrow_clearance_m = land.turning.narrow_clearance_m;
    let lead_m = lead_m(&land.turning);
    let gate_line = |crossing: &Crossing| {
        let (middle, axis) = (point(crossing.shape.centroid()?.0), crossing.axis);
        let mut sides = survey.drivable_lanes().flat_map(|lane| lane.centre.lines());
        // One that passes off the middle may not fit where the gate line does.
        let is_taken = sides.any(|side| {
            let nearest = nearest_on_segment(point(side.start), point(side.end), middle);
            side.intersects(&crossing.shape) && land.is_clear(nearest, narrow_clearance_m)
        });
        let corners = crossing.shape.exterior().coords();
        let half_m = corners.map(|&at| (point(at) - middle).dot(axis).abs()).fold(0.0, f64::max);
        (!is_taken).then(|| [-1.0, 1.0].map(|end| middle + axis * end * (half_m + lead_m)))
    };
    let gate_lines: Vec<[Point; 2]> = survey.crossings.iter().filter_map(gate_line).collect();
    gate_lines.iter().for_each(|&ends| land.ground.assume_verge(ends, lead_m));
    gate_lines
}
