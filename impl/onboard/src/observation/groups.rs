//! The values of each group. Pose, speed and scan are the measured ones, as on a real vehicle.

use fieldproof_checked::action::Normalised;
use fieldproof_checked::automaton::phase_one_hot;
use fieldproof_map::Point;
use fieldproof_map::geometry::{angle, wrap};
use fieldproof_map::ground::Class;
use fieldproof_route::PathPoint;

use super::Observation;
use crate::decision::Senses;
use crate::sensors::Gear;

/// No value of an observation is larger in size.
pub(super) const LARGEST: f32 = 1e6;
pub(super) const WAYPOINTS: usize = 16;
const WAYPOINT_GAP_M: f64 = 2.0;
pub(super) const CROP_SIDE: usize = 64;
const CROP_CELL_M: f64 = 0.5;
/// From the rear axle to the centre of the map crop, which leaves 8 m behind the vehicle.
const CROP_AHEAD_M: f64 = 8.0;

pub(super) fn proprioception(seen: &Observation, previous: Normalised, values: &mut [f32]) {
    let (measured, steering) = (seen.senses().measured, &seen.params().vehicle.steering);
    let motion = seen.auxiliary.motion();
    let wheel_rad = measured.curvature / steering.max_curvature * steering.lock_deg.to_radians();
    let gear = match measured.gear {
        Gear::Low => 1.0,
        Gear::Neutral => 0.0,
        Gear::Reverse => -1.0,
    };
    put(&mut values[..3], [measured.speed_mps, motion.yaw_rate, motion.lateral_acceleration_mps2]);
    put(&mut values[3..6], [wheel_rad, motion.pitch, motion.roll]);
    put(&mut values[6..10], motion.wheel_speeds_mps);
    let [curvature, speed] = [previous.curvature, previous.speed].map(|it| it.clamp(-1.0, 1.0));
    put(&mut values[10..], [gear, curvature, speed]);
}

pub(super) fn path(seen: &Observation, values: &mut [f32]) {
    let (rows, rest) = values.split_at_mut(WAYPOINTS * 8);
    for (row, (at, point)) in rows.chunks_exact_mut(8).zip(body_waypoints(seen)) {
        let distance_m = at.length();
        let direction = if distance_m > 0.0 { at / distance_m } else { Point::X };
        put(&mut row[..3], [direction.x, direction.y, libm::log1p(distance_m)]);
        put(&mut row[3..], ground(point));
    }
    let (Senses { base, measured, .. }, course) = (seen.senses(), seen.course());
    let (from, to) =
        (base.projection.point(course), &course.path.points[base.projection.segment + 1]);
    let nose = from.heading.lerp(to.heading, share(from, to, base.projection.arc_m));
    let heading_error = wrap(measured.pose.yaw - angle(nose * travel(from)));
    put(&mut rest[..2], [base.projection.cross_track_m, heading_error]);
    put(&mut rest[2..5], [base.command.curvature, base.command.speed, base.cap_mps]);
    put(&mut rest[5..], phase_one_hot(seen.phase()).map(f64::from));
}

pub(super) fn flat_path(seen: &Observation, values: &mut [f32]) {
    let (rows, rest) = values.split_at_mut(WAYPOINTS * 7);
    for (row, (at, point)) in rows.chunks_exact_mut(7).zip(body_waypoints(seen)) {
        put(&mut row[..2], at.to_array());
        put(&mut row[2..], ground(point));
    }
    let (course, tracker) = (seen.course(), &seen.navigator.tracker);
    let leg = course.path.legs.get(course.leg_in(seen.phase()));
    let left_m = leg.map_or(0.0, |leg| course.arcs_m[*leg.points.end()] - tracker.furthest.arc_m);
    let steps_left = tracker.steps_left as f64;
    put(&mut rest[..1], [left_m.max(0.0)]);
    put(&mut rest[1..4], phase_one_hot(seen.phase()).map(f64::from));
    put(&mut rest[4..], [steps_left / (steps_left + seen.steps() as f64)]);
}

/// Each waypoint on the map, with the point of the path before it. They stop at the path's end.
pub fn waypoints<'a>(
    seen: &Observation<'a>,
) -> impl Iterator<Item = (Point, &'a PathPoint)> + use<'a> {
    let (points, furthest) = (&seen.course().path.points, seen.navigator.tracker.furthest);
    let mut segment = furthest.segment;
    (1..=WAYPOINTS).map(move |count| {
        let arc_m = furthest.arc_m + WAYPOINT_GAP_M * count as f64;
        while segment + 2 < points.len() && points[segment + 1].arc_m <= arc_m {
            segment += 1;
        }
        let (from, to) = (&points[segment], &points[segment + 1]);
        (from.at.lerp(to.at, share(from, to, arc_m)), from)
    })
}

/// The waypoints with x ahead of the rear axle, and y to its left.
fn body_waypoints<'a>(
    seen: &Observation<'a>,
) -> impl Iterator<Item = (Point, &'a PathPoint)> + use<'a> {
    let pose = seen.senses().measured.pose;
    let turn_back = pose.heading() * Point::new(1.0, -1.0);
    waypoints(seen).map(move |(at, point)| (turn_back.rotate(at - pose.at()), point))
}

fn share(from: &PathPoint, to: &PathPoint, arc_m: f64) -> f64 {
    if arc_m < to.arc_m { (arc_m - from.arc_m) / (to.arc_m - from.arc_m) } else { 1.0 }
}

fn travel(point: &PathPoint) -> f64 {
    if point.backwards { -1.0 } else { 1.0 }
}

fn ground(point: &PathPoint) -> [f64; 5] {
    let is = |class| f64::from(point.class == class);
    [is(Class::Lane), is(Class::Verge), is(Class::EdgeBand), point.limit_mps, travel(point)]
}

/// Four channels of ground.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub(super) fn map_crop(seen: &Observation, values: &mut [f32]) {
    use Class::{Crop, EdgeBand, Lane, Obstacle, Verge};
    let pose = seen.senses().measured.pose;
    let ahead = pose.heading();
    let centre = pose.at() + ahead * CROP_AHEAD_M;
    if !centre.is_finite() {
        return values.fill(0.0);
    }
    let right_and_back = [-ahead.perp() * CROP_CELL_M, -ahead * CROP_CELL_M];
    let classes = seen.land().ground.sample::<CROP_SIDE>(centre, right_and_back);
    let channels = values.chunks_exact_mut(CROP_SIDE * CROP_SIDE);
    let shown = [[Crop; 2], [EdgeBand; 2], [Lane, Verge], [Obstacle; 2]];
    for ([one, other], channel) in shown.into_iter().zip(channels) {
        for (value, &class) in channel.iter_mut().zip(classes.as_flattened()) {
            *value = f32::from((class == one) | (class == other));
        }
    }
}

/// The four channels of ground, and one of the water in the soil.
pub(super) fn flat_map_crop(seen: &Observation, soil_water: f64, values: &mut [f32]) {
    let (ground, water) = values.split_at_mut(4 * CROP_SIDE * CROP_SIDE);
    map_crop(seen, ground);
    water.fill(soil_water as f32);
}

/// No return reads as the reach, and a range that cannot be trusted as 0.
pub(super) fn scan(seen: &Observation, values: &mut [f32]) {
    let (ranges_m, params) = (seen.senses().scan.ranges_m(), seen.params());
    if ranges_m.len() != values.len() {
        return values.fill(0.0);
    }
    let reach_m = params.vehicle.scan.reach_m as f32;
    let for_zero_m = if params.driver.zero_is_no_return { reach_m } else { 0.0 };
    for (value, &range_m) in values.iter_mut().zip(ranges_m) {
        let range_m = range_m as f32;
        let near_m = if range_m > reach_m { reach_m } else { range_m };
        *value = if near_m == 0.0 { for_zero_m } else { near_m.max(0.0) };
    }
}

/// Writes doubles as values of an observation. What is not known reads as 0.
#[inline]
pub(super) fn put<const N: usize>(values: &mut [f32], doubles: [f64; N]) {
    let single =
        |value: f64| if value.is_nan() { 0.0 } else { (value as f32).clamp(-LARGEST, LARGEST) };
    values.copy_from_slice(&doubles.map(single));
}
