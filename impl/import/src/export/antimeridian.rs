//! Cuts lines and polygons at the antimeridian, as RFC 7946 asks.

use geo::orient::Direction;
use geo::{BooleanOps, BoundingRect, Coord, LineString, Orient, Polygon, Rect};
use serde_json::{Value, json};

/// The geometry of a type and its coordinates, in several parts if it crosses the antimeridian.
pub fn geometry(kind: &str, coordinates: Value) -> Value {
    let parts = match kind {
        "LineString" if crosses(&coordinates) => Some(("MultiLineString", cut_line(&coordinates))),
        "Polygon" if list(&coordinates).iter().any(crosses) => {
            Some(("MultiPolygon", cut_polygon(&coordinates)))
        }
        _ => None,
    };
    let (kind, coordinates) = parts.unwrap_or((kind, coordinates));
    let mut geometry = json!({"type": kind});
    geometry["coordinates"] = coordinates;
    geometry
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn coord(position: &Value) -> Coord {
    [0, 1].map(|axis| position[axis].as_f64().unwrap_or_default()).into()
}

fn crosses(path: &Value) -> bool {
    list(path).windows(2).any(|ends| (coord(&ends[0]).x - coord(&ends[1]).x).abs() > 180.0)
}

/// With longitudes from 0 to 360, which have no jump at 180.
fn unwrapped(path: &Value) -> LineString {
    list(path).iter().map(coord).map(|at| Coord { x: at.x.rem_euclid(360.0), ..at }).collect()
}

/// A path that keeps to one side, with longitudes from -180 to 180 again.
fn wrapped(path: &LineString, is_past: bool) -> Value {
    let lon = |x: f64| if is_past { x.max(180.0) - 360.0 } else { x.min(180.0) };
    path.coords().map(|at| json!([rounded(lon(at.x)), rounded(at.y)])).collect()
}

fn cut_line(path: &Value) -> Value {
    let mut parts: Vec<(LineString, bool)> = Vec::new();
    for side in unwrapped(path).lines() {
        let (start, end) = (side.start, side.end);
        let is_cut = (start.x - 180.0) * (end.x - 180.0) < 0.0;
        let cut = is_cut.then(|| Coord { x: 180.0, y: start.y + side.slope() * (180.0 - start.x) });
        let stops = Vec::from_iter([start].into_iter().chain(cut).chain([end]));
        for ends in stops.windows(2) {
            let is_past = ends[0].x.max(ends[1].x) > 180.0;
            match parts.last_mut() {
                Some((part, was_past)) if *was_past == is_past => part.0.push(ends[1]),
                _ => parts.push((ends.to_vec().into(), is_past)),
            }
        }
    }
    parts.iter().map(|(part, is_past)| wrapped(part, *is_past)).collect()
}

fn cut_polygon(rings: &Value) -> Value {
    let shape =
        Polygon::new(unwrapped(&rings[0]), list(rings)[1..].iter().map(unwrapped).collect());
    let Some(bounds) = shape.bounding_rect() else { return json!([]) };
    // The operation rounds to a grid that grows with its operands, so the stencil stays small.
    let (low, high, margin) = (bounds.min(), bounds.max(), 1e-3);
    let mut parts = Vec::new();
    for (far_lon, is_past) in [(low.x - margin, false), (high.x + margin, true)] {
        let stencil = Rect::new((far_lon, low.y - margin), (180.0, high.y + margin));
        for part in shape.intersection(&stencil.to_polygon()).orient(Direction::Default) {
            parts.push(Value::from_iter(part.rings().map(|ring| wrapped(ring, is_past))));
        }
    }
    parts.into()
}

/// Degrees to eight decimals, which is about a millimetre.
pub fn rounded(degrees: f64) -> f64 {
    (degrees * 1e8).round() / 1e8
}
