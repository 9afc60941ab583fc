//! The geofence of a route, in polygons without holes and with few corners.

use anyhow::{Context, Result};
use fieldproof_map::geometry::{coord, point};
use fieldproof_map::{Geometry, Map, Point};
use fieldproof_route::{Path, PathPoint};
use geo::buffer::{BufferStyle, LineJoin};
use geo::{
    BooleanOps, BoundingRect, Buffer, Contains, ConvexHull, Distance, Euclidean, Intersects, Line,
    LineString, MultiPolygon, Polygon, Rect, Simplify, Validation, unary_union,
};

use super::stretches::TOLERANCE_M;
use crate::farm::ground_report::Place;

/// Each outline grows by at least this, which covers an autopilot's rounding of degrees.
const MIN_GROWTH_M: f64 = 0.1;
/// The tolerances that are tried. An outline grows by up to about twice as much.
const INCLUSION_TOLERANCES_M: [f64; 4] = [2.0, 1.0, 0.25, 0.0];
const EXCLUSION_TOLERANCES_M: [f64; 5] = [0.0, 0.25, 0.5, 1.0, 2.0];
/// Simplifying brings no exclusion nearer than this to the lines between the waypoints.
const MIN_GAP_M: f64 = 1.5;
/// An obstacle is cut off this far outside the bounds of the inclusion.
const REACH_M: f64 = 50.0;
/// A corner that is sharper than this is cut, where its tip would reach far out.
const SHARPEST_CORNER_RAD: f64 = 1.0;

pub struct Geofence {
    /// The outline round the corridor and the body, with all that they enclose.
    pub inclusion: Polygon,
    /// Outlines that together cover each obstacle which reaches into the inclusion.
    pub exclusions: Vec<Polygon>,
}

impl Geofence {
    /// The geofence for a vehicle that drives straight between waypoints, which index the path.
    pub fn new(map: &Map, path: &Path, waypoints: &[usize]) -> Result<Self> {
        let ends = waypoints.iter().chain(waypoints.last()).skip(1);
        let pieces = waypoints.iter().zip(ends).map(|(&from, &to)| &path.points[from..=to]);
        let line = |it: &[PathPoint]| Line::new(coord(it[0].at), coord(it[it.len() - 1].at));
        let route: Vec<Line> = pieces.clone().map(line).collect();
        let inclusion =
            inclusion(pieces, &map.turning.vehicle).context("no geofence encloses the route")?;

        let window = widened(&inclusion, REACH_M).to_polygon();
        let shapes = map.land.obstacles.all().iter().map(|obstacle| &obstacle.shape);
        let reaching = unary_union(shapes.filter(|shape| shape.intersects(&inclusion)));
        let parts = reaching.intersection(&window).into_iter();
        let exclusions = parts.flat_map(|part| without_holes(part, &route)).map(|part| {
            exclusion(&part, &route).with_context(|| {
                let place = Place::of(map, point(widened(&part, 0.0).center()));
                format!("no geofence parts the route from the obstacle near {place}")
            })
        });
        Ok(Self { exclusions: exclusions.collect::<Result<_>>()?, inclusion })
    }
}

/// The edges of the corridor at a point, and the corners of the body.
fn extent(point: &PathPoint, body: &Geometry) -> [Point; 6] {
    let (nose, tail) =
        (point.at + point.heading * body.nose_m, point.at - point.heading * body.tail_m);
    let left = if point.backwards { -point.heading.perp() } else { point.heading.perp() };
    let flank = left * (0.5 * body.width_m + TOLERANCE_M);
    let edges = [point.half_width_left_m, -point.half_width_right_m].map(|m| point.at + left * m);
    [edges[0], edges[1], nose + flank, nose - flank, tail + flank, tail - flank]
}

fn inclusion<'a>(
    pieces: impl Iterator<Item = &'a [PathPoint]>,
    body: &Geometry,
) -> Option<Polygon> {
    let hull = |points: &[PathPoint]| {
        let corners = points.iter().flat_map(|point| extent(point, body));
        corners.map(coord).collect::<LineString>().convex_hull()
    };
    let corridor = unary_union(&pieces.map(hull).collect::<Vec<_>>());
    INCLUSION_TOLERANCES_M.into_iter().find_map(|tolerance_m| grown(&corridor, tolerance_m))
}

/// The outline with the fewest corners that covers a shape and leaves the route free.
fn exclusion(shape: &Polygon, route: &[Line]) -> Option<Polygon> {
    let shapes = MultiPolygon::from(shape.clone());
    let outlines = EXCLUSION_TOLERANCES_M.into_iter().filter_map(|tolerance_m| {
        let gap_m = if tolerance_m > 0.0 { MIN_GAP_M } else { TOLERANCE_M };
        grown(&shapes, tolerance_m).filter(|outline| !comes_within(outline, route, gap_m))
    });
    outlines.min_by_key(|outline| outline.exterior().0.len())
}

/// One simple outline round some shapes, if this tolerance gives one.
fn grown(shapes: &MultiPolygon, tolerance_m: f64) -> Option<Polygon> {
    let style = BufferStyle::new(tolerance_m + MIN_GROWTH_M);
    let wider = shapes.buffer_with_style(style.line_join(LineJoin::Miter(SHARPEST_CORNER_RAD)));
    let mut outlines = wider.into_iter().map(|part| filled(part.exterior()).simplify(tolerance_m));
    outlines.find(|outline| outline.is_valid() && outline.contains(shapes))
}

/// Fills the holes that the route keeps out of, and cuts the shape through each other one.
fn without_holes(shape: Polygon, route: &[Line]) -> Vec<Polygon> {
    let Some(hole) = shape.interiors().iter().map(filled).find(|it| comes_within(it, route, 0.0))
    else {
        return vec![filled(shape.exterior())];
    };
    let (bounds, cut_x) = (widened(&shape, 1.0), widened(&hole, 0.0).center().x);
    let halves = [bounds.min().x, bounds.max().x]
        .map(|far_x| Rect::new((cut_x, bounds.min().y), (far_x, bounds.max().y)).to_polygon());
    let parts = halves.iter().flat_map(|half| shape.intersection(half));
    parts.flat_map(|part| without_holes(part, route)).collect()
}

fn comes_within(shape: &Polygon, route: &[Line], gap_m: f64) -> bool {
    let around = widened(shape, gap_m);
    let mut near = route.iter().filter(|line| line.bounding_rect().intersects(&around));
    near.any(|line| Euclidean.distance(line, shape) <= gap_m)
}

fn filled(ring: &LineString) -> Polygon {
    Polygon::new(ring.clone(), Vec::new())
}

/// The bounds of a shape, with a margin.
fn widened(shape: &Polygon, margin_m: f64) -> Rect {
    let bounds = shape.bounding_rect().unwrap_or(Rect::new((0.0, 0.0), (0.0, 0.0)));
    Rect::new(coord(point(bounds.min()) - margin_m), coord(point(bounds.max()) + margin_m))
}
