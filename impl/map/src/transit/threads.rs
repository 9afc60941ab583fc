//! The straight lines through the gates and over the bridges that no lane takes.

use std::ops::Range;

use geo::{Centroid, Intersects};

use crate::classes::assume_verge;
use crate::geometry::{nearest_on_segment, point};
use crate::land::Land;
use crate::survey::{Crossing, Survey};
use crate::{Point, Turning};

/// How far a thread runs on beyond its crossing.
fn lead_m(turning: &Turning) -> f64 {
    turning.vehicle.nose_m + 1.5 * turning.transit_radius_m.max(6.0)
}

/// The stations of a thread that are in its crossing. A link there could join it after another
/// has left it.
pub(super) fn within_crossing(stations: usize, turning: &Turning) -> Range<usize> {
    let free = ((lead_m(turning) - 1.0) as usize).min(stations / 2);
    free..stations - free
}

/// A line for each such crossing, with room to line up at each end.
pub(crate) fn threads(survey: &Survey, land: &mut Land) -> Vec<[Point; 2]> {
    let narrow_clearance_m = land.turning.narrow_clearance_m;
    let lead_m = lead_m(&land.turning);
    let thread = |crossing: &Crossing| {
        let (middle, axis) = (point(crossing.shape.centroid()?.0), crossing.axis);
        let lanes = survey.lanes.iter().filter(|lane| survey.may_drive(lane));
        let mut sides = lanes.flat_map(|lane| lane.centre.lines());
        // One that passes off the middle may not fit where the thread does.
        let is_taken = sides.any(|side| {
            let nearest = nearest_on_segment(point(side.start), point(side.end), middle);
            side.intersects(&crossing.shape) && land.is_clear(nearest, narrow_clearance_m)
        });
        let corners = crossing.shape.exterior().coords();
        let half_m = corners.map(|&at| (point(at) - middle).dot(axis).abs()).fold(0.0, f64::max);
        (!is_taken).then(|| [-1.0, 1.0].map(|end| middle + axis * end * (half_m + lead_m)))
    };
    let threads: Vec<[Point; 2]> = survey.crossings.iter().filter_map(thread).collect();
    threads.iter().for_each(|&ends| assume_verge(&mut land.ground, ends, lead_m));
    threads
}
