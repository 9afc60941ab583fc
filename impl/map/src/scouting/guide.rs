//! The line that a loop would follow if the vehicle could turn on the spot.

use std::ops::Add;

use fieldproof_geometry::Point;
use fieldproof_geometry::line::{Station, smoothed};

use crate::Turning;
use crate::ground::Class;
use crate::land::{Land, Purpose};

const STEP_M: f64 = 0.25;
/// Outside the field, the body keeps up to this far from the crop.
const WIDEST_SPARE_M: f64 = 1.5;
/// What to try outside the field beyond the clearance, best first. The last is room for smoothing.
const OUTSIDE_SPARES_M: [f64; 3] = [2.0, 1.0, 0.25];
/// In the field nothing confines the line, so it keeps the room that a turn needs.
const INSIDE_SPARE_M: f64 = 0.75;
/// Further in than this, no checkpoint would be covered.
const DEEPEST_M: f64 = 7.5;
/// How fast the offset may change along the outline.
const OFFSET_SLOPE: f64 = 0.3;

/// For a point of an outline and its outward normal, the point midway to a neighbouring field.
pub(crate) type Midway<'a> = dyn Fn(Point, Point) -> Option<Point> + 'a;

/// One station for each point of an outline: outside it where there is room, on a boundary that it
/// shares, and else inside.
pub(super) fn guide(land: &Land, outline: &[Point], midway: &Midway) -> Vec<Station> {
    let count = outline.len();
    let outward = |index: usize| {
        let chord = outline[(index + count - 1) % count] - outline[(index + 1) % count];
        chord.perp().normalize_or_zero()
    };
    let (wanted, shared): (Vec<f64>, Vec<bool>) =
        (0..count).map(|at| offset_m(land, outline[at], outward(at), midway)).unzip();
    // A short chance to leave the field is not worth the swerve, and each move inwards starts early.
    let mut offsets = over_window(&over_window(&wanted, 10, f64::min), 7, f64::max);
    // Both neighbours have to follow the small bends of their boundary, or their lines would part.
    for at in (0..count).filter(|&at| shared[at]) {
        offsets[at] = if (offsets[at] - wanted[at]).abs() < 1.0 { wanted[at] } else { offsets[at] };
    }
    limit_rise(&mut offsets, OFFSET_SLOPE, f64::min);
    smoothed((0..count).map(|at| outline[at] + outward(at) * offsets[at]).collect(), true)
}

fn over_window(ring: &[f64], reach: usize, pick: fn(f64, f64) -> f64) -> Vec<f64> {
    let count = ring.len();
    let window = |index: usize| {
        let near = (0..=2 * reach).map(|step| ring[(index + step + reach * (count - 1)) % count]);
        near.fold(ring[index], pick)
    };
    (0..count).map(window).collect()
}

/// How far outside the outline the centre line should be at one point, and whether a neighbour's
/// runs there too.
fn offset_m(land: &Land, at: Point, outward: Point, midway: &Midway) -> (f64, bool) {
    let Turning { clearance_m, off_crop_m, .. } = land.turning;
    let place = |offset_m: f64| at + outward * offset_m;
    let inwards = |from_m: f64, to_m: f64| {
        let offsets = (0..).map(move |step| from_m - STEP_M * f64::from(step));
        offsets.take_while(move |&at_m| at_m >= to_m)
    };
    let strip = open_strip_m(|offset_m| land.ground.at(place(offset_m)).class);
    let outside = strip.and_then(|[near_m, far_m]| {
        let widest_m = (off_crop_m + WIDEST_SPARE_M).min(0.5 * (near_m + far_m));
        OUTSIDE_SPARES_M.into_iter().find_map(|spare_m| {
            inwards(widest_m, near_m + off_crop_m)
                .find(|&offset_m| land.is_clear(place(offset_m), clearance_m + spare_m))
        })
    });
    let fits = |&offset_m: &f64| {
        land.is_clear(place(offset_m), clearance_m + INSIDE_SPARE_M)
            && land.axle_cost(place(offset_m), outward.perp(), Purpose::Loop).is_some()
    };
    let shared = || midway(at, outward).map(|middle| (middle - at).dot(outward)).filter(fits);
    let inside = || inwards(-off_crop_m, -DEEPEST_M).find(fits).unwrap_or(-off_crop_m);
    let is_shared = outside.is_none();
    outside.or_else(shared).map_or_else(|| (inside(), false), |offset_m| (offset_m, is_shared))
}

/// The offsets between which lane or verge runs along the outline, if any does.
fn open_strip_m(class_at: impl Fn(f64) -> Class) -> Option<[f64; 2]> {
    /// A lane that is drawn on the boundary itself has its middle on the outline.
    const NARROWEST_LANE_M: f64 = 3.0;
    let is_open = |&offset_m: &f64| class_at(offset_m).is_permitted();
    let start_m = [0.75, 1.25].into_iter().find(is_open)?;
    let end = |step_m: f64| {
        let offsets = (0..24).map(|step| start_m + step_m * f64::from(step));
        offsets.take_while(is_open).last().unwrap_or(start_m) + 0.5 * step_m
    };
    let far_m = end(STEP_M);
    // Across the mouth of a notch the ground is open on both sides, and the line keeps its course.
    Some([end(-STEP_M).max((far_m - NARROWEST_LANE_M).min(0.0)), far_m])
}

/// Lowers the values of a ring until none is more than a step above its neighbours.
pub fn limit_rise<T: Copy + Add<Output = T>>(ring: &mut [T], step: T, min: impl Fn(T, T) -> T) {
    let count = ring.len();
    for index in 1..2 * count {
        let forward = (index % count, (index - 1) % count);
        for (here, last) in [forward, (count - 1 - forward.0, count - 1 - forward.1)] {
            ring[here] = min(ring[here], ring[last] + step);
        }
    }
}
