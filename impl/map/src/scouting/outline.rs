//! The outline that a field is scouted along, and its checkpoints.

use std::collections::BTreeSet;

use fieldproof_geometry::{Point, coord, largest, point};
use geo::orient::Direction;
use geo::{
    Area, BooleanOps, BoundingRect, Buffer, Euclidean, Intersects, Length, Line, LineString,
    Orient, Polygon, Simplify, unary_union,
};

use crate::land::Land;
use crate::obstacles::Obstacles;

const SIMPLIFY_M: f64 = 0.5;
/// Notches narrower than twice this are bridged: the vehicle cannot drive into them.
const CLOSING_RADIUS_M: f64 = 7.5;
/// The guide passes inside an obstacle that reaches no further than this into a field.
const SHALLOW_M: f64 = 4.0;
/// Checkpoints are this far apart along the outline.
pub const CHECKPOINT_SPACING_M: f64 = 10.0;
/// A checkpoint is covered from this far away.
pub const COVER_RADIUS_M: f64 = 8.0;
/// A loop counts on a checkpoint only this near, since no driver keeps exactly to the line.
pub const SURE_COVER_M: f64 = COVER_RADIUS_M - 0.4;

/// A boundary without its holes and narrow notches.
pub(super) fn outline(boundary: &Polygon) -> Polygon {
    let whole = Polygon::new(boundary.exterior().clone(), Vec::new());
    let simple = whole.simplify(SIMPLIFY_M);
    let closed = largest(simple.buffer(CLOSING_RADIUS_M).buffer(-CLOSING_RADIUS_M));
    // A sliver can vanish, or fall apart, in the rounding of the two offsets.
    let kept = closed.filter(|part| part.unsigned_area() > 0.98 * simple.unsigned_area());
    kept.map_or(whole, |part| Polygon::new(part.exterior().simplify(0.05), Vec::new()))
}

/// A boundary less what stands on it, since ground under a wood or a pond is no crop. If obstacles
/// cut off more than a sliver it stays whole, so that no part of the field is dropped in silence.
pub(super) fn cropped_part(boundary: &Polygon, obstacles: &Obstacles) -> Polygon {
    let oriented = |index: usize| obstacles.all()[index].shape.orient(Direction::Default);
    let standing = Vec::from_iter(reaching_into(boundary, obstacles).into_iter().map(oriented));
    if standing.is_empty() {
        return boundary.clone();
    }
    let left = boundary.difference(&unary_union(&standing));
    let least_m2 = 0.98 * left.unsigned_area();
    largest(left).filter(|part| part.unsigned_area() > least_m2).unwrap_or_else(|| boundary.clone())
}

/// The shapes for a loop to follow, best first: what obstacles leave of an outline.
///
/// A hedge or a ditch that runs into the field is a notch, which the loop goes round. What hardly
/// reaches in, such as a row of trees on the boundary, is at first left to the guide, which passes
/// inside all of it in one line.
pub(super) fn free_parts(outline: &Polygon, land: &Land) -> impl Iterator<Item = Polygon> {
    // Obstacles nearer to each other than twice this leave no passage between them.
    let (obstacles, gap_m) = (&land.obstacles, land.turning.clearance_m - 0.25);
    let cutting = |offset_m: f64| -> BTreeSet<usize> {
        outline.buffer(offset_m).iter().flat_map(|part| reaching_into(part, obstacles)).collect()
    };
    // A hedge that cuts a field in two may still leave a passage round its ends.
    let mut cut_by = vec![cutting(-SHALLOW_M), cutting(gap_m), BTreeSet::new()];
    cut_by.dedup();
    if cut_by.len() > 1 && cut_by[0].is_empty() {
        cut_by.pop();
    }
    cut_by.into_iter().filter_map(move |indices| {
        if indices.is_empty() {
            return Some(outline.clone());
        }
        let padded =
            indices.into_iter().flat_map(|index| obstacles.all()[index].shape.buffer(gap_m));
        largest(outline.difference(&unary_union(&padded.collect::<Vec<_>>())))
    })
}

/// The indices of the obstacles that have a wall in a shape.
fn reaching_into(shape: &Polygon, obstacles: &Obstacles) -> BTreeSet<usize> {
    let mut found = BTreeSet::new();
    let Some(around) = shape.bounding_rect() else { return found };
    let reach_m = point(around.max()).distance(point(around.center()));
    obstacles.for_walls_near(point(around.center()), reach_m, |wall| {
        let side = Line::new(coord(wall.from), coord(wall.to));
        if !found.contains(&wall.obstacle) && shape.intersects(&side) {
            found.insert(wall.obstacle);
        }
    });
    found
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
pub fn max_checkpoints_at_once(checkpoints: &[Point]) -> usize {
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
