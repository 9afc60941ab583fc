//! The straight lines through the gates and over the bridges that no lane takes.

use geo::{Centroid, Intersects, Polygon};

use crate::Point;
use crate::classes::assume_verge;
use crate::geometry::point;
use crate::land::Land;
use crate::obstacles::Obstacles;
use crate::survey::{Crossing, Survey};

/// A line for each such crossing, square to its obstacle and with room to line up at each end.
pub(crate) fn threads(survey: &Survey, land: &mut Land) -> Vec<[Point; 2]> {
    let has_lane = |crossing: &&Crossing| {
        let mut open = survey.lanes.iter().filter(|lane| survey.may_drive(lane));
        open.any(|lane| lane.centre.intersects(&crossing.shape))
    };
    let alone: Vec<&Crossing> = survey.crossings.iter().filter(|it| !has_lane(it)).collect();
    if alone.is_empty() {
        return Vec::new();
    }
    let uncut = Obstacles::new(survey.obstacles.clone());
    let lead_m = land.turning.vehicle.nose_m + land.turning.transit_radius_m;
    let thread = |crossing: &Crossing| {
        let middle = point(crossing.shape.centroid()?.0);
        let wall = uncut.nearest_wall(middle)?;
        let along = nearest_side(&crossing.shape, (wall.to - wall.from).perp().normalize())?;
        let corners = crossing.shape.exterior().coords();
        let half_m = corners.map(|&at| (point(at) - middle).dot(along).abs()).fold(0.0, f64::max);
        Some([-1.0, 1.0].map(|end| middle + along * end * (half_m + lead_m)))
    };
    let threads: Vec<[Point; 2]> = alone.into_iter().filter_map(thread).collect();
    threads.iter().for_each(|&ends| assume_verge(&mut land.ground, ends, lead_m));
    threads
}

/// The direction of the side of a shape that runs most nearly a given way.
fn nearest_side(shape: &Polygon, way: Point) -> Option<Point> {
    let sides = shape.exterior().lines().filter_map(|side| point(side.delta()).try_normalize());
    sides.max_by(|a, b| a.dot(way).abs().total_cmp(&b.dot(way).abs()))
}
