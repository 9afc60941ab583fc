//! Geometry repair: from rings as people and GPS trackers draw them to valid polygons.

use fieldproof_geometry::frame::geocentric;
use fieldproof_geometry::{Point, coord, nearest_on_segment, overlay, point, unit};
use geo::sweep::Intersections;
use geo::{Area, BooleanOps, Intersects, Line, LineString, LinesIter, MultiPolygon, Polygon};

use crate::feature::{Part, Path};
use crate::limits;

/// A point of a ring that is thinner than this is a slip of the hand.
const SPIKE_WIDTH_M: f64 = 0.1;

/// A lobe of a ring is a tail if it is smaller than this, and than a tenth of the largest lobe.
const LARGEST_TAIL_M2: f64 = 400.0;

/// Whether a part is a line, in degrees, that ends about where it began.
pub fn is_loop(part: &Part) -> bool {
    let Part::Line(path) = part else { return false };
    let places: Vec<_> = path.iter().map(|at| geocentric(at.x, at.y)).collect();
    let length_m: f64 = places.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
    let [first, _, _, .., last] = places[..] else { return false };
    first.distance(last) <= (0.05 * length_m).min(25.0)
}

/// The lines of a part, with each ring closed and no vertex repeated.
pub fn lines(part: &Part) -> Vec<LineString> {
    let line = |path: &Path| {
        let mut line = LineString::new(path.clone());
        if part.is_area() {
            line.close();
        }
        line.0.dedup();
        line
    };
    match part {
        Part::Point(at) => vec![LineString::new(vec![*at])],
        Part::Line(path) => vec![line(path)],
        Part::Polygon(rings) | Part::Rings(rings) => rings.iter().map(line).collect(),
    }
}

/// Refuses a part with so many self-intersections that its repair would take very long.
pub fn check_crossings(part: &Part) -> Result<(), String> {
    let sides: Vec<Line> = lines(part).iter().flat_map(LineString::lines).collect();
    if meet_more_often(sides, limits::CROSSINGS) {
        return Err(format!("it crosses itself more than {} times, the limit", limits::CROSSINGS));
    }
    Ok(())
}

/// Whether the sides of some lines meet at more places than a limit.
pub fn meet_more_often(sides: Vec<Line>, limit: usize) -> bool {
    // Each side meets the next, and those meetings do not count.
    let allowed = limit + sides.len();
    sides.len().pow(2) / 2 > allowed && Intersections::from_iter(sides).nth(allowed).is_some()
}

/// The ground that a part encloses.
pub fn enclosed(part: &Part) -> MultiPolygon {
    let fill = |ring| overlay::merged(&Polygon::new(ring, vec![]));
    let mut rings: Vec<_> = lines(part).into_iter().map(fill).collect();
    rings.retain(|ring| !ring.0.is_empty());
    rings.sort_by_cached_key(|ring| std::cmp::Reverse(ring.unsigned_area().to_bits()));
    rings.dedup();
    if rings.len() <= 1 {
        return rings.pop().unwrap_or_else(MultiPolygon::empty);
    }
    if matches!(part, Part::Rings(_)) {
        return overlay::alternating(&rings.into_iter().flatten().collect());
    }
    // The largest ring is the outline wherever it is listed, and one that lies apart is no hole.
    let mut outlines = rings.remove(0);
    let is_hole = |ring: &Polygon| ring.exterior().coords().any(|at| outlines.intersects(at));
    let (holes, apart): (Vec<_>, Vec<_>) = rings.into_iter().flatten().partition(is_hole);
    outlines.0.extend(apart);
    overlay::without(&outlines, &MultiPolygon(holes))
}

/// The small lobes that a ring makes where it runs past its start and crosses itself.
pub fn tails(part: &Part) -> MultiPolygon {
    let of_ring = |ring| {
        let mut lobes = overlay::merged(&Polygon::new(ring, vec![])).0;
        let largest_m2 = lobes.iter().map(Area::unsigned_area).fold(0.0, f64::max);
        lobes.retain(|lobe| lobe.unsigned_area() < LARGEST_TAIL_M2.min(0.1 * largest_m2));
        lobes
    };
    lines(part).into_iter().flat_map(of_ring).collect()
}

/// Which spikes to take out.
#[derive(Clone, Copy, PartialEq)]
pub enum Spikes {
    All,
    /// The spikes that point out of the polygon, so that it can only shrink.
    Outward,
}

/// Valid polygons without their spikes.
pub fn despiked(shape: MultiPolygon, spikes: Spikes) -> MultiPolygon {
    let ring = |ring: &LineString| despiked_ring(ring, spikes);
    let polygon = |one: &Polygon| {
        Polygon::new(ring(one.exterior()), one.interiors().iter().map(ring).collect())
    };
    let trimmed: MultiPolygon = shape.iter().map(polygon).collect();
    if trimmed.lines_iter().count() == shape.lines_iter().count() {
        return shape;
    }
    overlay::merged(&trimmed)
}

/// The inside must be on the left of the ring, as it is after each boolean operation.
fn despiked_ring(ring: &LineString, spikes: Spikes) -> LineString {
    let is_spike = |a: Point, tip: Point, b: Point| {
        let gap_m = |end: Point, other: Point| nearest_on_segment(tip, other, end).distance(end);
        (a - tip).dot(b - tip) >= 0.0
            && gap_m(a, b).min(gap_m(b, a)) < SPIKE_WIDTH_M
            && (spikes == Spikes::All || (tip - a).perp_dot(b - tip) >= 0.0)
    };
    let mut kept: Vec<Point> = Vec::new();
    for next in ring.coords().skip(1).copied().map(point) {
        while matches!(kept[..], [.., a, tip] if is_spike(a, tip, next)) {
            kept.pop();
        }
        kept.push(next);
    }
    let mut kept = &kept[..];
    loop {
        kept = match *kept {
            [b, .., a, tip] if is_spike(a, tip, b) => &kept[..kept.len() - 1],
            [tip, b, .., a] if is_spike(a, tip, b) => &kept[1..],
            _ => return kept.iter().copied().map(coord).collect(),
        }
    }
}

pub fn length_m(line: &LineString) -> f64 {
    line.lines().map(|side| point(side.delta()).length()).sum()
}

pub fn perimeter_m(shape: &Polygon) -> f64 {
    shape.rings().map(length_m).sum()
}

/// The ground within half a width of some lines, of which one vertex gives a disc.
pub fn footprint(lines: &[LineString], width_m: f64) -> MultiPolygon {
    let radius_m = 0.5 * width_m;
    let stadium = |a: Point, b: Point| {
        let ahead = (b - a).normalize_or(Point::X) * radius_m;
        let cap = |end: Point, ahead: Point| {
            [-2.0, -1.0, 0.0, 1.0, 2.0].map(|eighths| {
                overlay::snapped(end + unit(eighths * std::f64::consts::FRAC_PI_4).rotate(ahead))
            })
        };
        Polygon::new(cap(b, ahead).into_iter().chain(cap(a, -ahead)).collect(), vec![])
    };
    let mut pieces = Vec::new();
    for line in lines {
        // Vertices much closer than the width add nothing, and their pieces would all overlap.
        let mut path: Vec<_> = line.coords().copied().map(point).collect();
        let last = path.last().copied();
        path.dedup_by(|next, kept| next.distance(*kept) < 0.1 * width_m);
        path.extend(last);
        pieces.extend(path.windows(2).map(|ends| stadium(ends[0], ends[1])));
    }
    overlay::merged(&MultiPolygon(pieces))
}
