//! Chooses the origin of the map's frame, so that outliers do not move it.

use fieldproof_geometry::frame::{Frame, geocentric};
use geo::Coord;
use glam::DVec3;

use crate::limits::EXTENT_M;
use crate::role::Item;

/// How many fields are tried as the centre of the farm.
const CANDIDATES: usize = 64;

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
    let places = fields.iter().flat_map(|field| field.part.coords()).map(on_earth);
    let near = places.filter(|at| is_near(*at, centre));
    let (low, high) = near.fold((centre, centre), |(low, high), at| (low.min(at), high.max(at)));
    let middle = low.midpoint(high);
    // The vertical leans from the line to the centre of the Earth by the square of this ratio.
    let flattened = geocentric(0.0, 90.0).z / geocentric(0.0, 0.0).x;
    let lat = libm::atan2(middle.z, middle.truncate().length() * flattened * flattened);
    let rounded = |radians: f64| (radians.to_degrees() * 100.0).round() / 100.0;
    Frame::at(rounded(libm::atan2(middle.y, middle.x)), rounded(lat))
}
