//! Turns map metres into the units of a page.

use fieldproof_geometry::{Point, coord, extremes, point};
use geo::{BooleanOps, Intersects, LineString, MapCoords, Polygon, Rect, Simplify};

/// The longer side of the map on the page.
const LONGER_SIDE: f64 = 1100.0;
/// The shorter side is at least this long, so that the legend and the title have room.
const SHORTER_SIDE: f64 = 640.0;

/// A view of the map, with north up.
pub(super) struct Canvas {
    centre: Point,
    /// Units of the page for each metre.
    pub scale: f64,
    pub size: Point,
}

impl Canvas {
    /// The view that holds some points, and at least a square of some size.
    pub fn around(points: impl Iterator<Item = Point>, least_view_m: f64) -> Self {
        let (low, high) = extremes(points);
        let view_m = (high - low).max(Point::splat(least_view_m));
        let view_m = view_m + 0.08 * view_m.max_element();
        let scale = LONGER_SIDE / view_m.max_element();
        let size = (view_m * scale).max(Point::splat(SHORTER_SIDE)).round();
        Self { centre: low.midpoint(high), scale, size }
    }

    pub fn place(&self, at: Point) -> Point {
        0.5 * self.size + (at - self.centre) * Point::new(self.scale, -self.scale)
    }

    /// Whether a place of the page is in the view.
    pub fn shows(&self, place: Point) -> bool {
        place.cmpge(Point::ZERO).all() && place.cmple(self.size).all()
    }

    /// The path data of a line, or nothing if it cannot be seen.
    pub fn line(&self, points: impl IntoIterator<Item = Point>) -> String {
        let places: LineString = points.into_iter().map(|at| coord(self.place(at))).collect();
        if self.can_see(&places) { data(&places) } else { String::new() }
    }

    /// The path data of a polygon with its holes, or nothing if it cannot be seen.
    pub fn shape(&self, shape: &Polygon) -> String {
        let shape = shape.map_coords(|at| coord(self.place(point(at))));
        if self.can_see(&shape) { shape.rings().map(data).collect() } else { String::new() }
    }

    fn can_see(&self, drawn: &impl Intersects<Rect>) -> bool {
        drawn.intersects(&Rect::new([0.0; 2], self.size.into()))
    }

    /// A round number of metres that takes at most so many units of the page.
    pub fn round_metres(&self, longest: f64) -> f64 {
        let steps = (0..7).flat_map(|power| [1.0, 2.0, 5.0].map(|it| it * 10_f64.powi(power)));
        steps.take_while(|metres| metres * self.scale <= longest).last().unwrap_or(1.0)
    }
}

fn data(places: &LineString) -> String {
    let commands = std::iter::once('M').chain(std::iter::repeat(' '));
    // Well below a pixel, so that the picture can be enlarged.
    let steps = commands.zip(places.simplify(0.05));
    steps.map(|(command, at)| format!("{command}{:.2} {:.2}", at.x, at.y)).collect()
}
