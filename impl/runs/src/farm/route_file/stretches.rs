//! Cuts a path at its cusps, and thins it to waypoints.

use std::iter::once;
use std::ops::RangeInclusive;

use fieldproof_map::geometry::coord;
use fieldproof_route::Path;
use geo::{LineString, SimplifyIdx};

/// No point of a path is further than this from the straight lines between its waypoints.
pub const TOLERANCE_M: f64 = 0.25;

/// The points that are driven in one direction. It shares its first one with the stretch before it.
pub struct Stretch {
    pub points: RangeInclusive<usize>,
    pub backwards: bool,
}

pub fn stretches(path: &Path) -> Vec<Stretch> {
    let ends: Vec<usize> = once(0).chain(path.cusps()).chain([path.points.len() - 1]).collect();
    let stretch = |ends: &[usize]| Stretch {
        points: ends[0]..=ends[1],
        backwards: path.points[ends[0]].backwards,
    };
    ends.windows(2).map(stretch).collect()
}

/// The points to drive to from the first of some, up to the last and at most so many points apart.
pub fn waypoints(path: &Path, points: RangeInclusive<usize>, max_apart: usize) -> Vec<usize> {
    let (first, last) = points.into_inner();
    let pieces = (last - first).div_ceil(max_apart);
    let cut = |piece: usize| first + (last - first) * piece / pieces;
    let thinned = (0..pieces).flat_map(|piece| {
        let points = &path.points[cut(piece)..=cut(piece + 1)];
        let line: LineString = points.iter().map(|point| coord(point.at)).collect();
        // Less what the rounding of degrees may add.
        let kept = line.simplify_idx(TOLERANCE_M - 0.002);
        kept.into_iter().skip(1).map(move |index| cut(piece) + index)
    });
    thinned.collect()
}
