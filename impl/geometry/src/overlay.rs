//! Boolean operations whose results are valid, and have the inside on the left of each ring.
//!
//! Polygons that overlap within one operand count as their union. These call a newer
//! `i_overlay` than that of `geo` 0.33, which winds a hole wrongly if it touches its outline.

use geo::{BooleanOps, Coord, LineString, MultiPolygon, Polygon};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::overlay::{FloatOverlay, OverlayOptions};

use crate::{Point, coord};

/// A point snapped to a binary grid. The operations keep such coordinates exact, where rounding
/// would push a hole that touches an outline across it.
pub fn snapped(at: Point) -> Coord {
    const STEPS_PER_M: f64 = 65_536.0;
    coord((at * STEPS_PER_M).round() / STEPS_PER_M)
}

/// The union of all that some rings wind round, by the non-zero fill rule.
pub fn merged(shape: &impl BooleanOps<Scalar = f64>) -> MultiPolygon {
    apply(shape, &MultiPolygon::empty(), OverlayRule::Union, FillRule::NonZero)
}

/// All that lies within an odd number of rings: the even-odd fill rule.
pub fn alternating(rings: &MultiPolygon) -> MultiPolygon {
    apply(rings, &MultiPolygon::empty(), OverlayRule::Union, FillRule::EvenOdd)
}

/// The part of a shape that is outside another.
pub fn without(shape: &impl BooleanOps<Scalar = f64>, other: &MultiPolygon) -> MultiPolygon {
    apply(shape, other, OverlayRule::Difference, FillRule::NonZero)
}

/// The part of a shape that is inside another.
pub fn within(shape: &impl BooleanOps<Scalar = f64>, other: &MultiPolygon) -> MultiPolygon {
    apply(shape, other, OverlayRule::Intersect, FillRule::NonZero)
}

fn apply(
    shape: &impl BooleanOps<Scalar = f64>,
    other: &MultiPolygon,
    operation: OverlayRule,
    rule: FillRule,
) -> MultiPolygon {
    let contour = |ring: &LineString| ring.coords().skip(1).map(|at| [at.x, at.y]).collect();
    let shape: Vec<Vec<_>> = shape.rings().map(contour).collect();
    let other: Vec<Vec<_>> = other.rings().map(contour).collect();
    let (options, solver) = (OverlayOptions::ogc(), Default::default());
    let polygon = |contours: Vec<Vec<[f64; 2]>>| {
        let mut rings = contours.into_iter().map(LineString::from);
        Some(Polygon::new(rings.next()?, rings.collect()))
    };
    let mut overlay = FloatOverlay::with_subj_and_clip_custom(&shape, &other, options, solver);
    overlay.overlay(operation, rule).into_iter().filter_map(polygon).collect()
}
