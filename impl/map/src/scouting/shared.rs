//! The boundaries that fields have in common, along which their loops share one line.

use fieldproof_geometry::{Point, coord, ends, nearest_on_segment, point};
use geo::{Line, Polygon};
use rstar::RTree;
use rstar::primitives::GeomWithData;

/// Fields that are further apart than this have no common boundary.
const WIDEST_GAP_M: f64 = 2.5;
/// An outline is this near to the boundary that it was simplified from.
const SIMPLIFIED_M: f64 = 1.0;

/// The sides of all fields, each with the index of its field.
pub(crate) struct Boundaries(RTree<GeomWithData<Line, usize>>);

impl Boundaries {
    pub fn new<'a>(fields: impl Iterator<Item = &'a Polygon>) -> Self {
        let sides = fields.enumerate().flat_map(|(field, boundary)| {
            geo::LinesIter::lines_iter(boundary).map(move |side| GeomWithData::new(side, field))
        });
        Self(RTree::bulk_load(sides.collect()))
    }

    /// The point midway between a field and its neighbour, at a point of the field's outline.
    /// Both fields get the same line from it, however their outlines were simplified.
    pub fn midway(&self, field: usize, at: Point, outward: Point) -> Option<Point> {
        let own = self.nearest(at, SIMPLIFIED_M, |other, _| other == field)?;
        let faces = |side: Point| side.normalize_or_zero().dot(outward).abs() < 0.7;
        let other = self.nearest(own, WIDEST_GAP_M, |other, side| other != field && faces(side))?;
        Some(own.midpoint(other))
    }

    fn nearest(
        &self,
        to: Point,
        reach_m: f64,
        is_wanted: impl Fn(usize, Point) -> bool,
    ) -> Option<Point> {
        let near = self.0.locate_within_distance(coord(to).into(), reach_m * reach_m);
        let sides = near.filter(|side| is_wanted(side.data, point(side.geom().delta())));
        let points = sides.map(|it| ends(*it.geom())).map(|[a, b]| nearest_on_segment(a, b, to));
        points.min_by(|a, b| a.distance_squared(to).total_cmp(&b.distance_squared(to)))
    }
}
