//! Joins what a writer has cut at the antimeridian, as RFC 7946 asks it to.

use fieldproof_geometry::overlay;
use geo::orient::Direction;
use geo::{BooleanOps, LineString, MultiPolygon, Orient, Polygon};

use crate::feature::{Feature, Part, Path};
use crate::repair;

/// Joins the parts of a feature that was cut, whose longitudes then run on past 180.
pub fn join(feature: &mut Feature) {
    if ![180.0, -180.0].iter().all(|seam| feature.coords().any(|at| at.x == *seam)) {
        return;
    }
    let coords = feature.parts.iter_mut().flat_map(Part::coords_mut);
    coords.filter(|at| at.x < 0.0).for_each(|at| at.x += 360.0);
    let (mut parts, mut halves) = (Vec::new(), Vec::new());
    for part in std::mem::take(&mut feature.parts) {
        let is_cut = part.coords().any(|at| at.x.abs() == 180.0);
        match (part, parts.last_mut()) {
            (Part::Line(path), Some(Part::Line(before)))
                if is_cut && before.last() == path.first() =>
            {
                before.extend(&path[1..]);
            }
            (Part::Polygon(rings), _) if is_cut => halves.push(rings),
            (part, _) => parts.push(part),
        }
    }
    // A ring with too many self-intersections stays as it is, to be refused with its reason.
    if repair::check_crossings(&Part::Rings(halves.concat())).is_ok() {
        let shape: MultiPolygon = halves.into_iter().filter_map(polygon).collect();
        let rings = |one: Polygon| one.rings().map(|ring| ring.0.clone()).collect();
        halves = overlay::merged(&shape).into_iter().map(rings).collect();
    }
    feature.parts = parts.into_iter().chain(halves.into_iter().map(Part::Polygon)).collect();
}

fn polygon(rings: Vec<Path>) -> Option<Polygon> {
    let mut rings = rings.into_iter().map(LineString);
    Some(Polygon::new(rings.next()?, rings.collect()).orient(Direction::Default))
}
