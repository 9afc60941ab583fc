//! GeoJSON geometry, with lines and polygons cut at the antimeridian as RFC 7946 asks.

use geo::orient::Direction;
use geo::{
    BooleanOps, BoundingRect, Coord, CoordsIter, Geometry, LineString, MapCoords, Orient, Polygon,
    Rect,
};
use serde_json::{Value, json};

/// A point, a line, a polygon or several points. One that crosses the antimeridian comes in parts.
pub fn to_json(shape: &Geometry) -> Value {
    let position = |at: Coord| json!([at.x, at.y]);
    let path = |line: &LineString| Value::from_iter(line.coords_iter().map(position));
    let crosses = |line: &LineString| line.lines().any(|side| side.dx().abs() > 180.0);
    let (kind, coordinates) = match shape {
        Geometry::Point(at) => ("Point", position(at.0)),
        Geometry::LineString(line) if crosses(line) => ("MultiLineString", cut_line(line)),
        Geometry::LineString(line) => ("LineString", path(line)),
        Geometry::Polygon(it) if it.rings().any(crosses) => ("MultiPolygon", cut_polygon(it)),
        Geometry::Polygon(it) => ("Polygon", it.rings().map(path).collect()),
        points => ("MultiPoint", points.coords_iter().map(position).collect()),
    };
    let mut geometry = json!({"type": kind});
    geometry["coordinates"] = coordinates;
    geometry
}

/// A position with its longitude from 0 to 360, which has no jump at 180.
fn unwrapped(at: Coord) -> Coord {
    Coord { x: at.x.rem_euclid(360.0), ..at }
}

/// A path that keeps to one side, with longitudes from -180 to 180 again.
fn wrapped(path: &LineString, is_past: bool) -> Value {
    let lon = |x: f64| if is_past { x.max(180.0) - 360.0 } else { x.min(180.0) };
    path.coords().map(|at| json!([rounded(lon(at.x)), rounded(at.y)])).collect()
}

fn cut_line(line: &LineString) -> Value {
    let mut parts: Vec<(LineString, bool)> = Vec::new();
    for side in line.map_coords(unwrapped).lines() {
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

fn cut_polygon(shape: &Polygon) -> Value {
    let shape = shape.map_coords(unwrapped);
    let Some(bounds) = shape.bounding_rect() else { return json!([]) };
    // The operation rounds to a grid that grows with its operands, so the mask stays small.
    let (low, high, margin) = (bounds.min(), bounds.max(), 1e-3);
    let mut parts = Vec::new();
    for (far_lon, is_past) in [(low.x - margin, false), (high.x + margin, true)] {
        let mask = Rect::new((far_lon, low.y - margin), (180.0, high.y + margin));
        for part in shape.intersection(&mask.to_polygon()).orient(Direction::Default) {
            parts.push(Value::from_iter(part.rings().map(|ring| wrapped(ring, is_past))));
        }
    }
    parts.into()
}

/// Degrees to eight decimals, which is about a millimetre.
pub fn rounded(degrees: f64) -> f64 {
    (degrees * 1e8).round() / 1e8
}
