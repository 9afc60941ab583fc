//! Boolean operations whose results are valid, and have the inside on the left of each ring.
//!
//! Polygons that overlap within one operand count as their union.

use geo::bool_ops::FillRule;
use geo::orient::Direction;
use geo::{BooleanOps, Coord, LineString, MultiPolygon, OpType, Orient, Polygon};
use rustc_hash::FxHashMap;

use crate::Point;
use crate::geometry::coord;

/// The operations work on a binary grid. From coordinates on one, they come back without the
/// rounding that would push a hole that touches an outline across it.
pub fn snapped(at: Point) -> Coord {
    const STEPS_PER_M: f64 = 65_536.0;
    coord((at * STEPS_PER_M).round() / STEPS_PER_M)
}

/// All that some rings wind round, either way and however often.
pub fn merged(shape: &impl BooleanOps<Scalar = f64>) -> MultiPolygon {
    apply(shape, &MultiPolygon::empty(), OpType::Union, FillRule::NonZero)
}

/// All that lies within an odd number of rings.
pub fn alternating(rings: &MultiPolygon) -> MultiPolygon {
    apply(rings, &MultiPolygon::empty(), OpType::Union, FillRule::EvenOdd)
}

pub fn without(shape: &impl BooleanOps<Scalar = f64>, other: &MultiPolygon) -> MultiPolygon {
    apply(shape, other, OpType::Difference, FillRule::NonZero)
}

pub fn within(shape: &MultiPolygon, other: &MultiPolygon) -> MultiPolygon {
    apply(shape, other, OpType::Intersection, FillRule::NonZero)
}

fn apply(
    shape: &impl BooleanOps<Scalar = f64>,
    other: &MultiPolygon,
    operation: OpType,
    rule: FillRule,
) -> MultiPolygon {
    // `geo` 0.33 joins holes that touch each other, and winds one that touches its outline wrongly.
    let repaired = |polygon: Polygon| {
        let (outline, holes) = polygon.into_inner();
        Polygon::new(outline, holes.iter().flat_map(loops).collect()).orient(Direction::Default)
    };
    shape.boolean_op_with_fill_rule(other, operation, rule).into_iter().map(repaired).collect()
}

/// A closed ring, cut at each vertex that it comes back to.
fn loops(ring: &LineString) -> Vec<LineString> {
    let (mut loops, mut path, mut seen) = (Vec::new(), Vec::new(), FxHashMap::default());
    for at in ring.coords() {
        let first = seen.entry([at.x.to_bits(), at.y.to_bits()]).or_insert(path.len());
        if path.get(*first) == Some(at) {
            loops.push(LineString::new(path.split_off(*first)));
        }
        *first = path.len();
        path.push(*at);
    }
    loops
}
