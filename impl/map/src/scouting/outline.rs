//! The outline that a field is scouted along, and its checkpoints.

use geo::orient::Direction;
use geo::{Area, Buffer, Orient, Polygon, Simplify};

use crate::Point;
use crate::geometry::point;

const SIMPLIFY_M: f64 = 0.5;
/// Notches narrower than twice this are bridged: the vehicle cannot drive into them.
const CLOSING_RADIUS_M: f64 = 7.5;
/// Checkpoints are this far apart along the outline.
pub const CHECKPOINT_SPACING_M: f64 = 10.0;
/// A checkpoint is covered from this far away.
pub const COVER_RADIUS_M: f64 = 8.0;

/// The closed, anticlockwise outline of a boundary, without its holes and narrow notches.
pub(super) fn outline(boundary: &Polygon) -> Vec<Point> {
    let whole = Polygon::new(boundary.exterior().clone(), Vec::new());
    let simple = whole.simplify(SIMPLIFY_M);
    let closed = simple.buffer(CLOSING_RADIUS_M).buffer(-CLOSING_RADIUS_M);
    let largest = closed.into_iter().max_by(|a, b| a.unsigned_area().total_cmp(&b.unsigned_area()));
    // A sliver can vanish, or fall apart, in the rounding of the two offsets.
    let kept = largest.filter(|part| part.unsigned_area() > 0.98 * simple.unsigned_area());
    let ring = kept.map_or(whole, |part| part.simplify(0.05)).orient(Direction::Default);
    ring.exterior().coords().copied().map(point).collect()
}

/// Each tenth of the outline's points, which are a metre apart.
pub(super) fn checkpoint_indices(points: usize) -> impl Iterator<Item = usize> {
    let spacing = CHECKPOINT_SPACING_M as usize;
    (0..((points + spacing / 2) / spacing).max(1)).map(move |index| index * spacing)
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
