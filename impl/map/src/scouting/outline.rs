//! The outline that a field is scouted along, and its checkpoints.

use std::collections::BTreeSet;

use geo::orient::Direction;
use geo::{
    Area, BooleanOps, BoundingRect, Buffer, Distance, Euclidean, Length, Line, LineString,
    MultiPolygon, Orient, Polygon, Simplify, unary_union,
};

use crate::Point;
use crate::geometry::{coord, point};
use crate::obstacles::Obstacles;

const SIMPLIFY_M: f64 = 0.5;
/// Notches narrower than twice this are bridged: the vehicle cannot drive into them.
const CLOSING_RADIUS_M: f64 = 7.5;
/// Obstacles nearer to each other than twice this leave no way between them.
const OBSTACLE_GAP_M: f64 = 1.75;
/// Checkpoints are this far apart along the outline.
pub const CHECKPOINT_SPACING_M: f64 = 10.0;
/// A checkpoint is covered from this far away.
pub const COVER_RADIUS_M: f64 = 8.0;

/// A boundary without its holes and narrow notches.
pub(super) fn outline(boundary: &Polygon) -> Polygon {
    let whole = Polygon::new(boundary.exterior().clone(), Vec::new());
    let simple = whole.simplify(SIMPLIFY_M);
    let closed = largest(simple.buffer(CLOSING_RADIUS_M).buffer(-CLOSING_RADIUS_M));
    // A sliver can vanish, or fall apart, in the rounding of the two offsets.
    let kept = closed.filter(|part| part.unsigned_area() > 0.98 * simple.unsigned_area());
    kept.map_or(whole, |part| Polygon::new(part.exterior().simplify(0.05), Vec::new()))
}

/// The largest part of an outline that obstacles leave. A hedge or a ditch that runs into the field
/// is then a notch, which the loop goes round.
pub(super) fn free_part(outline: &Polygon, obstacles: &Obstacles) -> Option<Polygon> {
    let around = outline.bounding_rect()?;
    let reach_m = point(around.max()).distance(point(around.center())) + OBSTACLE_GAP_M;
    let mut near = BTreeSet::new();
    obstacles.for_walls_near(point(around.center()), reach_m, |wall| {
        let side = Line::new(coord(wall.from), coord(wall.to));
        if !near.contains(&wall.obstacle) && Euclidean.distance(&side, outline) < OBSTACLE_GAP_M {
            near.insert(wall.obstacle);
        }
    });
    let padded =
        near.into_iter().flat_map(|index| obstacles.all()[index].shape.buffer(OBSTACLE_GAP_M));
    largest(outline.difference(&unary_union(&padded.collect::<Vec<_>>())))
}

fn largest(parts: MultiPolygon) -> Option<Polygon> {
    parts.into_iter().max_by(|a, b| a.unsigned_area().total_cmp(&b.unsigned_area()))
}

/// The closed, anticlockwise ring round a shape. It starts at its westernmost corner, so that the
/// checkpoints do not depend on where a file starts the ring.
pub(super) fn ring(shape: &Polygon) -> Vec<Point> {
    let oriented = shape.orient(Direction::Default);
    let mut corners: Vec<Point> =
        oriented.exterior().coords().skip(1).copied().map(point).collect();
    // A little from the south, since many fields have a side that runs due north.
    let westing = |&index: &usize| corners[index].x + 0.3 * corners[index].y;
    let first = (0..corners.len()).min_by(|a, b| westing(a).total_cmp(&westing(b)));
    corners.rotate_left(first.unwrap_or(0));
    corners.extend(corners.first().copied());
    corners
}

/// Points of a closed ring, 10 m apart. The gap from the last to the first is 5 to 15 m.
pub(super) fn checkpoints(ring: &[Point]) -> Vec<Point> {
    let line: LineString = ring.iter().copied().map(coord).collect();
    let count = (Euclidean.length(&line) / CHECKPOINT_SPACING_M).round().max(1.0);
    let mut sides = ring.windows(2).peekable();
    let mut passed_m = 0.0;
    let at = |index: usize| {
        let arc_m = CHECKPOINT_SPACING_M * index as f64;
        while let Some(side) = sides.next_if(|side| passed_m + side[0].distance(side[1]) < arc_m) {
            passed_m += side[0].distance(side[1]);
        }
        sides.peek().map(|side| side[0].move_towards(side[1], arc_m - passed_m))
    };
    (0..count as usize).filter_map(at).collect()
}

/// The most checkpoints that any one place covers, and so the most that one control step can.
pub fn most_checkpoints_at_once(checkpoints: &[Point]) -> usize {
    const RADIUS_M: f64 = COVER_RADIUS_M;
    let index = rstar::RTree::bulk_load(checkpoints.iter().map(Point::to_array).collect());
    let within = |at: Point, reach_m: f64| {
        index.locate_within_distance(at.into(), reach_m * reach_m + 1e-6).map(|&at| Point::from(at))
    };
    // A fullest disc can slide until two checkpoints are on its rim.
    let discs = checkpoints.iter().flat_map(|&one| {
        within(one, 2.0 * RADIUS_M).map(move |other| {
            let half = 0.5 * (other - one);
            let rise_m = (RADIUS_M * RADIUS_M - half.length_squared()).max(0.0).sqrt();
            one + half + half.perp().normalize_or_zero() * rise_m
        })
    });
    discs.map(|centre| within(centre, RADIUS_M).count()).max().unwrap_or(0)
}
