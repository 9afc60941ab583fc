//! A convex polygon that holds the body for the whole of a [`Stop`]: a box, less a wedge on each
//! side, which the nose passes before it has swung out.
//!
//! It counts on no curvature to be reached, so it always holds the road straight ahead. Angles
//! appear only as bounds on the sine of the heading.

use super::contract::{Params, SLACK};
use super::stop::Stop;
use crate::number::max;

/// A place, or a direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// Ahead in the frame of the vehicle, and east on the map.
    pub x: f64,
    /// To the left in the frame of the vehicle, and north on the map.
    pub y: f64,
}

/// One side of the region.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flank {
    /// A point of the region that is `y` to this side has `y ≤ width`.
    pub width: f64,
    /// A point of the region that is `y` to this side has `y ≤ wedge + slope * x`.
    pub wedge: f64,
    /// A bound on the sine of the turn to this side.
    pub slope: f64,
}

/// The points from `-behind` to `ahead` that are within both flanks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    /// From the rear axle to the front of the region.
    pub ahead: f64,
    /// From the rear axle to the back of the region.
    pub behind: f64,
    /// The left side of the region.
    pub left: Flank,
    /// The right side of the region.
    pub right: Flank,
}

/// No stop is longer than this, and no distance that the guard computes with.
pub const MAX_DISTANCE: f64 = 1000.0;

/// The sine of the most that the heading may turn in a stop.
pub(super) const MAX_TURN: f64 = 0.75;

/// Up to `MAX_TURN`, the cosine is below 1 by at most this times the square of the sine.
const COSINE_LOSS: f64 = 0.625;

/// The largest curvature that the guard computes with.
pub(crate) const MAX_CURVATURE: f64 = 10.0;

/// The same stop in a mirror, with left and right exchanged.
#[inline]
fn mirrored(s: &Stop) -> Stop {
    Stop { left: s.right, right: s.left, ..*s }
}

/// A bound on the sine of the heading's turn to the left.
#[inline]
fn left_turn(s: &Stop) -> f64 {
    s.left * s.forward + s.right * s.backward + SLACK
}

/// A bound on the sine of the heading's turn to either side.
#[inline]
pub(super) fn turn(s: &Stop) -> f64 {
    max(left_turn(s), left_turn(&mirrored(s)))
}

/// How far the vehicle slides sideways in all.
#[inline]
fn drift(s: &Stop) -> f64 {
    s.slip * (s.forward + s.backward)
}

/// The stop is short and straight enough for its region to hold it.
#[inline]
pub fn bounded(s: &Stop) -> bool {
    s.forward <= MAX_DISTANCE
        && s.backward <= MAX_DISTANCE
        && s.left <= MAX_CURVATURE
        && s.right <= MAX_CURVATURE
        && s.slip <= 1.0
        && s.time <= MAX_DISTANCE
        && turn(s) <= MAX_TURN
}

/// The left side of the region: the axle's track, its drift, and the swing of nose or tail.
#[inline]
fn left_flank(p: &Params, s: &Stop) -> Flank {
    let left = left_turn(s);
    let right = left_turn(&mirrored(s));
    let bend = COSINE_LOSS * (turn(s) * turn(s));
    let track = s.left * (s.forward * s.forward + s.backward * s.backward) / 2.0
        + s.right * s.forward * s.backward;
    Flank {
        width: p.half_width + drift(s) + track + max(p.front * left, p.rear * right) + SLACK,
        wedge: (p.half_width + drift(s)) * (1.0 + bend)
            + (p.front + s.forward) * left * bend
            + (p.rear + s.backward) * (left + right)
            + SLACK,
        slope: left,
    }
}

/// The region of a stop. The end that the command drives towards has the standoff, so that a
/// vehicle which the guard has stopped has room to back away.
#[inline]
pub fn region(p: &Params, s: &Stop, commanded: f64) -> Region {
    let swing = (p.half_width + drift(s)) * turn(s) + SLACK;
    Region {
        ahead: p.front + s.forward + swing + if 0.0 < commanded { p.standoff } else { 0.0 },
        behind: p.rear + s.backward + swing + if commanded < 0.0 { p.standoff } else { 0.0 },
        left: left_flank(p, s),
        right: left_flank(p, &mirrored(s)),
    }
}

/// The region with each side moved out by at least `pad`.
#[inline]
pub(super) fn padded(r: &Region, pad: f64) -> Region {
    let flank = |f: Flank| Flank {
        width: f.width + pad + SLACK,
        wedge: f.wedge + pad * (1.0 + f.slope) + SLACK,
        slope: f.slope,
    };
    Region {
        ahead: r.ahead + pad + SLACK,
        behind: r.behind + pad + SLACK,
        left: flank(r.left),
        right: flank(r.right),
    }
}

/// Two points are both beyond the same side of the region, and so is the line between them.
#[inline]
pub(super) fn beyond(r: &Region, a: Point, b: Point) -> bool {
    let ends = [a, b];
    ends.iter().all(|q| r.ahead < q.x)
        || ends.iter().all(|q| r.behind < -q.x)
        || ends.iter().all(|q| r.left.width < q.y)
        || ends.iter().all(|q| r.right.width < -q.y)
        || ends.iter().all(|q| r.left.wedge < q.y - r.left.slope * q.x)
        || ends.iter().all(|q| r.right.wedge < -q.y - r.right.slope * q.x)
}

/// All of the region's box is to the right of the line from `a` through `b`.
#[inline]
pub(super) fn right_of(r: &Region, a: Point, b: Point) -> bool {
    let x = a.y - b.y;
    let y = b.x - a.x;
    max(x * r.ahead, -x * r.behind) + max(y * r.left.width, -y * r.right.width) + SLACK
        < x * a.x + y * a.y
}

/// A point is further than `distance` from the region's box.
#[inline]
pub(super) fn far_from(r: &Region, q: Point, distance: f64) -> bool {
    let x = max(0.0, max(q.x - r.ahead, -q.x - r.behind));
    let y = max(0.0, max(q.y - r.left.width, -q.y - r.right.width));
    distance * distance + SLACK < x * x + y * y
}

/// All of the region's box is nearer than `distance` to the point `origin` ahead of the axle.
#[inline]
pub(super) fn in_range(r: &Region, origin: f64, distance: f64) -> bool {
    let x = max(r.ahead - origin, r.behind + origin);
    let y = max(r.left.width, r.right.width);
    0.0 < distance && x * x + y * y + SLACK < distance * distance
}
