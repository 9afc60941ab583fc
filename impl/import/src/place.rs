//! Where the farm is, and what lies near it.

use fieldproof_geometry::frame::{Frame, geocentric};
use fieldproof_geometry::{Bounds, bounds, overlay};
use geo::{BooleanOps, Coord, MultiLineString, MultiPolygon, Rect};
use glam::DVec3;
use rstar::{AABB, Envelope, RTreeObject};

use crate::limits::{EXTENT_M, SURROUNDINGS_M};
use crate::role::Item;

/// How many fields are tried as the centre of the farm.
const CANDIDATES: usize = 64;
/// The surroundings follow a grid of this step, so that many fields share one box.
const GRID_M: f64 = 250.0;

/// The frame in the middle of the largest group of fields, to a hundredth of a degree.
pub fn frame(fields: &[Item]) -> Frame {
    let on_earth = |at: &Coord| geocentric(at.x, at.y);
    let starts: Vec<_> =
        fields.iter().filter_map(|one| one.part.coords().next()).map(on_earth).collect();
    let is_near = |a: DVec3, b: DVec3| a.distance(b) <= EXTENT_M;
    let support = |at: &DVec3| {
        // Devices without a fix write 0, 0, where there is only sea.
        let is_ashore = !is_near(*at, geocentric(0.0, 0.0));
        (is_ashore, starts.iter().filter(|other| is_near(*at, **other)).count())
    };
    let candidates = starts.iter().step_by(starts.len() / CANDIDATES + 1).rev();
    let Some(centre) = candidates.copied().max_by_key(support) else { return Frame::at(0.0, 0.0) };
    let (mut low, mut high) = (centre, centre);
    let places = fields.iter().flat_map(|field| field.part.coords()).map(on_earth);
    for at in places.filter(|at| is_near(*at, centre)) {
        (low, high) = (low.min(at), high.max(at));
    }
    let middle = low.midpoint(high);
    // The vertical leans from the line to the centre of the Earth by the square of this ratio.
    let flattened = geocentric(0.0, 90.0).z / geocentric(0.0, 0.0).x;
    let lat = libm::atan2(middle.z, middle.truncate().length() * flattened * flattened);
    let rounded = |radians: f64| (radians.to_degrees() * 100.0).round() / 100.0;
    Frame::at(rounded(libm::atan2(middle.y, middle.x)), rounded(lat))
}

/// The box of ground outside of which nothing is kept.
pub struct Region(AABB<[f64; 2]>);

impl Region {
    /// The one box round some boxes and their surroundings.
    pub fn around(boxes: impl IntoIterator<Item = Bounds>) -> Self {
        let all = boxes.into_iter().fold(AABB::new_empty(), |all, one| all.merged(&one.envelope()));
        let low = all.lower().map(|m| ((m - SURROUNDINGS_M) / GRID_M).floor() * GRID_M);
        let high = all.upper().map(|m| ((m + SURROUNDINGS_M) / GRID_M).ceil() * GRID_M);
        Self(AABB::from_corners(low, high))
    }

    /// The ground that something must be cut to, unless it lies wholly inside.
    fn stencil(&self, of: Bounds) -> Option<MultiPolygon> {
        let polygon = || Rect::new(self.0.lower(), self.0.upper()).to_polygon().into();
        (!self.0.contains_envelope(&of.envelope())).then(polygon)
    }

    pub fn clip_shape(&self, shape: MultiPolygon) -> MultiPolygon {
        let stencil = self.stencil(bounds(&shape));
        stencil.map(|stencil| overlay::within(&shape, &stencil)).unwrap_or(shape)
    }

    pub fn clip_lines(&self, mut lines: MultiLineString) -> MultiLineString {
        let Some(stencil) = self.stencil(bounds(&lines)) else { return lines };
        lines.0.retain(|line| line.0.len() > 1);
        stencil.clip(&lines, false)
    }
}
