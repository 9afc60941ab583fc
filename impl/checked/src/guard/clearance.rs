//! The region against the returns of a scan, and against the walls and corners of the map.
//!
//! The region is convex and holds the scanner, so whatever a return outside it hides is outside it
//! too.

use super::contract::{Params, SLACK};
use super::region::{MAX_DISTANCE, Point, Region, beyond, far_from, padded, right_of};
use crate::number::{clamp, max, min};

/// A beam that gave a return, or no usable range.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Beam {
    /// A unit vector in the frame of the vehicle.
    pub direction: Point,
    /// The distance from the scanner.
    pub range: f64,
}

/// A planar range scan.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scan<'a> {
    /// The count of all beams, with or without a return.
    pub beams: u32,
    /// The beams that are not in `returns` met nothing within this range.
    pub reach: f64,
    /// The beams that gave a return, or no usable range.
    pub returns: &'a [Beam],
}

/// Where a vehicle is on the map.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// The rear axle.
    pub position: Point,
    /// The unit vector towards the nose.
    pub heading: Point,
}

/// A piece of the outline of forbidden ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wall {
    /// The point at which the wall starts.
    pub start: Point,
    /// The point at which the wall ends.
    pub finish: Point,
    /// Whether a scan shows the wall. It does not show water.
    pub solid: bool,
}

/// The map round the measured position.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Surroundings<'a> {
    /// The lists are whole up to this distance.
    pub reach: f64,
    /// The outlines of forbidden ground.
    pub walls: &'a [Wall],
    /// The corners that may hide a person.
    pub corners: &'a [Point],
}

/// No map reaches further than this from its origin.
pub(super) const MAX_COORDINATE: f64 = 1e7;

/// Neither coordinate is larger in size than `bound`, or NaN.
#[inline]
pub(super) fn in_square(q: Point, bound: f64) -> bool {
    q.x.abs() <= bound && q.y.abs() <= bound
}

/// A place of the map in the frame of the vehicle.
#[inline]
pub fn to_vehicle(pose: &Pose, q: Point) -> Point {
    let x = q.x - pose.position.x;
    let y = q.y - pose.position.y;
    Point { x: pose.heading.x * x + pose.heading.y * y, y: pose.heading.x * y - pose.heading.y * x }
}

/// A place in the frame of the vehicle, on the map.
#[inline]
pub fn to_map(pose: &Pose, q: Point) -> Point {
    Point {
        x: pose.position.x + (pose.heading.x * q.x - pose.heading.y * q.y),
        y: pose.position.y + (pose.heading.y * q.x + pose.heading.x * q.y),
    }
}

/// How far the errors of the pose can move a point of the region against the map.
#[inline]
pub(super) fn map_error(p: &Params, r: &Region) -> f64 {
    let extent = max(r.ahead, r.behind) + max(r.left.width, r.right.width);
    (p.position_error + p.heading_error * extent) * (1.0 + p.heading_error) + SLACK
}

/// A wall keeps out of a region that is already padded for the errors of the pose.
#[inline]
pub(super) fn wall_clear(r: &Region, pose: &Pose, w: &Wall) -> bool {
    let a = to_vehicle(pose, w.start);
    let b = to_vehicle(pose, w.finish);
    in_square(w.start, MAX_COORDINATE)
        && in_square(w.finish, MAX_COORDINATE)
        && in_square(a, MAX_DISTANCE)
        && in_square(b, MAX_DISTANCE)
        && (beyond(r, a, b) || right_of(r, a, b) || right_of(r, b, a))
}

/// A corner is further than `distance` from a region that is padded in the same way.
#[inline]
pub(super) fn corner_clear(r: &Region, pose: &Pose, distance: f64, corner: Point) -> bool {
    let q = to_vehicle(pose, corner);
    in_square(corner, MAX_COORDINATE) && in_square(q, MAX_DISTANCE) && far_from(r, q, distance)
}

/// A place of the map is within the tolerance of a solid wall.
#[inline]
fn on_wall(p: &Params, q: Point, w: &Wall) -> bool {
    let x = q.x - w.start.x;
    let y = q.y - w.start.y;
    let along_x = w.finish.x - w.start.x;
    let along_y = w.finish.y - w.start.y;
    let length = along_x * along_x + along_y * along_y;
    let share =
        if 0.0 < length { clamp((x * along_x + y * along_y) / length, 0.0, 1.0) } else { 0.0 };
    let off_x = x - share * along_x;
    let off_y = y - share * along_y;
    w.solid && off_x * off_x + off_y * off_y <= p.map_tolerance * p.map_tolerance
}

/// The place at `range` along a beam, in the frame of the vehicle.
#[inline]
fn along_beam(p: &Params, b: &Beam, range: f64) -> Point {
    Point { x: p.scan_origin + range * b.direction.x, y: range * b.direction.y }
}

/// The map explains a return. The search starts at the wall `first`, and leaves there the wall that
/// it found, which most often explains the next beam too. That changes no answer.
#[inline]
pub(super) fn explained(
    p: &Params,
    pose: &Pose,
    walls: &[Wall],
    b: &Beam,
    first: &mut usize,
) -> bool {
    let q = to_map(pose, along_beam(p, b, b.range));
    let found = (*first..walls.len()).chain(0..*first).find(|&wall| on_wall(p, q, &walls[wall]));
    *first = found.unwrap_or(*first);
    found.is_some()
}

/// A beam has a direction, and a range above 0.
#[inline]
pub(super) fn usable(b: &Beam) -> bool {
    0.0 < b.range && in_square(b.direction, 1.0)
}

/// A beam leaves through the end of the body that trails, where a scanner may be blind.
#[inline]
pub(super) fn trails(p: &Params, backwards: bool, b: &Beam) -> bool {
    if backwards {
        b.direction.y.abs() * (p.front - p.scan_origin) < p.blind_width * b.direction.x
    } else {
        b.direction.y.abs() * (p.rear + p.scan_origin) < p.blind_width * -b.direction.x
    }
}

/// The least range that a usable beam may truly have.
#[inline]
fn least_range(p: &Params, b: &Beam) -> f64 {
    max(0.0, min(b.range, MAX_DISTANCE) - p.range_error - SLACK)
}

/// How far from its beam the thing of a return may reach, between this beam and the next.
#[inline]
fn beam_pad(p: &Params, b: &Beam) -> f64 {
    p.beam_spread * least_range(p, b) + SLACK
}

/// The thing of a usable return is outside the region.
#[inline]
pub(super) fn return_clear(p: &Params, r: &Region, b: &Beam) -> bool {
    let q = along_beam(p, b, least_range(p, b));
    beyond(&padded(r, beam_pad(p, b)), q, q)
}

/// The thing of a usable return is further than `distance` from the region.
#[inline]
pub(super) fn return_far(p: &Params, r: &Region, distance: f64, b: &Beam) -> bool {
    far_from(r, along_beam(p, b, least_range(p, b)), distance + beam_pad(p, b))
}

/// How far from the scanner a scan is sure to show a thing that is seen up to `sight`.
#[inline]
pub(super) fn sight_of(p: &Params, scan: &Scan, sight: f64) -> f64 {
    min(sight, min(scan.reach, MAX_DISTANCE) - p.range_error) - SLACK
}

/// How far from the axle the map's lists are sure to be whole.
#[inline]
pub(super) fn reach_of(map: &Surroundings) -> f64 {
    min(map.reach, MAX_DISTANCE) - SLACK
}
