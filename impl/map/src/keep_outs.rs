//! The keep-outs that follow from a survey: its boundary, its public roads and its steep ground.

use fieldproof_geometry::coord;
use fieldproof_geometry::line::Station;
use geo::{BooleanOps, Buffer, LineString, MultiLineString, MultiPolygon};

use crate::Turning;
use crate::land::Land;
use crate::survey::{Access, Obstacle, ObstacleKind, Survey};

/// The band outside a boundary is this wide. No line or vehicle can get past it.
const OUTSIDE_M: f64 = 16.0;
/// A crossing of a road is open this far beyond the clearance of its line.
const CROSSING_SPARE_M: f64 = 1.5;

/// A band round the outside of the boundary, if there is one.
pub(crate) fn outside(survey: &Survey) -> impl Iterator<Item = Obstacle> {
    let band =
        survey.boundary.iter().flat_map(|inside| inside.buffer(OUTSIDE_M).difference(inside));
    band.map(|shape| Obstacle::keep_out(shape, ObstacleKind::Outside))
}

/// The ground that is too steep for a vehicle, and a band round the ground that has heights.
pub(crate) fn steep(survey: &Survey, turning: &Turning) -> impl Iterator<Item = Obstacle> {
    let shapes = survey.terrain.steeper_than(turning.vehicle.max_slope).into_iter();
    shapes.map(|shape| Obstacle::keep_out(shape, ObstacleKind::Steep))
}

/// The surface of each public road.
pub(crate) fn roads(survey: &Survey) -> Vec<Obstacle> {
    let roads = survey.lanes.iter().filter(|lane| lane.access == Access::Public);
    let shapes = roads.flat_map(|road| road.surface_shape().into_iter());
    shapes.map(|shape| Obstacle::keep_out(shape, ObstacleKind::Road)).collect()
}

/// What is left of some roads beside the places where some lines cross them.
pub(crate) fn beside_crossings<'a>(
    roads: Vec<Obstacle>,
    land: &Land,
    lines: impl Iterator<Item = &'a [Station]>,
) -> Vec<Obstacle> {
    let half_width_m = land.turning.clearance_m + CROSSING_SPARE_M;
    let mut runs = Vec::new();
    for line in lines {
        let is_on_road = |at: usize| land.rules.is_near_road(line[at].at, 1.0);
        let on_road: Vec<usize> = (0..line.len()).filter(|&at| is_on_road(at)).collect();
        for run in on_road.chunk_by(|a, b| a + 1 == *b) {
            let last = (run[run.len() - 1] + 1).min(line.len() - 1);
            let stations = &line[run[0].saturating_sub(1)..=last];
            runs.push(stations.iter().map(|station| coord(station.at)).collect::<LineString>());
        }
    }
    let open: MultiPolygon = MultiLineString(runs).buffer(half_width_m);
    let left = roads.into_iter().flat_map(|road| road.shape.difference(&open));
    left.map(|shape| Obstacle::keep_out(shape, ObstacleKind::Road)).collect()
}
