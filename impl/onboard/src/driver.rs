//! The reference driver: pure pursuit at the speed of the profile, with a stop at each cusp.

use fieldproof_checked::number::clamp;
use fieldproof_checked::residual::Command;
use fieldproof_map::Point;
use fieldproof_route::PathPoint;

use crate::course::Course;
use crate::params::Params;
use crate::projection::Projection;
use crate::sensors::Measured;

/// The driver brakes for the end of a stretch from this far, plus the lag of the speed.
const BRAKING_POINT_M: f64 = 0.05;
/// A vehicle that stands this near to a cusp has reached it.
const AT_CUSP_M: f64 = 0.25;

/// What the reference driver asks for, and where it takes the vehicle to be.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Base {
    /// The base command. It is NaN for an unusable measurement, which the shield turns into a stop.
    pub command: Command,
    /// The measured position on the path.
    pub projection: Projection,
    /// The index of the stretch between two changes of direction.
    pub stretch: usize,
    /// The path's speed cap at the place where the driver reads its speed.
    pub cap_mps: f64,
}

/// Steers a vehicle along a path. It is a small value, of which each measurement gives the next.
pub trait PathFollower {
    /// The form of path that the follower takes.
    type Path;

    /// The follower's state after one more measurement, with the command for it.
    fn next(&self, params: &Params, path: &Self::Path, measured: &Measured) -> Self;
}

impl Base {
    /// The state of a driver that looks for the vehicle at one point of a course first.
    pub fn at_point(course: &Course, point: usize) -> Self {
        let stretch = course.stretches.partition_point(|stretch| stretch.end <= point);
        Self { projection: Projection::at_point(course, point), stretch, ..Self::default() }
    }
}

impl PathFollower for Base {
    type Path = Course;

    #[inline]
    fn next(&self, params: &Params, course: &Course, measured: &Measured) -> Self {
        let (at, speed_mps) = (measured.pose.at(), measured.speed_mps.abs());
        let (mut stretch, mut projection) =
            (self.stretch, self.projection.next(course, self.stretch, at));
        let others = [measured.pose.yaw, speed_mps, measured.curvature];
        let is_known = at.is_finite() && others.iter().all(|value| value.is_finite());
        let max_distance_m = projection.half_width_m(course) + params.driver.astray_m;
        if !(is_known && projection.distance_m <= max_distance_m) {
            // The last good projection is kept, so that one wild pose does not move it along.
            let command = Command { curvature: f64::NAN, speed: f64::NAN };
            return Self { command, projection: self.projection.without_position(), ..*self };
        }
        let stands = speed_mps < params.gear.standstill_speed;
        let left_m = course.arcs_m[course.stretches[stretch].end] - projection.arc_m;
        if stands && stretch + 1 < course.stretches.len() && left_m <= AT_CUSP_M {
            stretch += 1;
            projection = projection.next(course, stretch, at);
        }

        let segments = &course.stretches[stretch];
        let ahead = &course.path.points[projection.segment..=segments.end];
        let look_m = look_ahead_m(params, measured, &projection);
        let curvature = pursuit(params, measured, aim(ahead, projection.arc_m + look_m));
        let (speed, cap_mps) = speed_and_cap(params, measured, ahead, projection.arc_m, curvature);
        Self { command: Command { curvature, speed }, projection, stretch, cap_mps }
    }
}

/// The speed to ask for beside a curvature, and the path's cap where it is read. `ahead` is what is
/// left of the stretch.
#[inline]
pub(crate) fn speed_and_cap(
    params: &Params,
    measured: &Measured,
    ahead: &[PathPoint],
    arc_m: f64,
    curvature: f64,
) -> (f64, f64) {
    let (driver, speed_mps, end) =
        (&params.driver, measured.speed_mps.abs(), &ahead[ahead.len() - 1]);
    let (from, to, share) = between(ahead, arc_m + driver.preview_s * speed_mps);
    let read = |of: fn(&PathPoint) -> f64| of(from) + share.min(1.0) * (of(to) - of(from));
    let braking_m = BRAKING_POINT_M + 0.8 * params.vehicle.drive.lag_s * speed_mps;
    // A steering that has fallen behind its command gets the time to catch up: at full speed its
    // rate limit would make each swerve wider than the last.
    let speed_share = (driver.steering_slack / (curvature - measured.curvature).abs()).min(1.0);
    let speed = match end.speed_mps == 0.0 && end.arc_m - arc_m <= braking_m {
        true => 0.0,
        false => (read(|point| point.speed_mps) * speed_share).max(driver.creep_mps),
    };
    let speed = if ahead[0].backwards {
        (0.0 - speed).max(params.shield.min_speed)
    } else {
        speed.min(params.shield.max_speed)
    };
    (speed, read(|point| point.cap_mps))
}

/// How far along the path the driver aims.
#[inline]
pub(crate) fn look_ahead_m(params: &Params, measured: &Measured, projection: &Projection) -> f64 {
    params.driver.look_ahead_m
        + params.driver.look_ahead_s * measured.speed_mps.abs()
        + params.driver.look_ahead_per_error * projection.cross_track_m.abs()
}

/// The arc from the vehicle to a point, within the steering limit.
#[inline]
pub(crate) fn pursuit(params: &Params, measured: &Measured, aim: Point) -> f64 {
    let (aim, lock) = (aim - measured.pose.at(), params.shield.max_curvature);
    clamp(2.0 * measured.pose.heading().perp_dot(aim) / aim.length_squared(), -lock, lock)
}

/// The segment of some points that holds an arc length, and how far along it that is. Past the
/// last point the share is above 1.
#[inline]
pub(crate) fn between(points: &[PathPoint], arc_m: f64) -> (&PathPoint, &PathPoint, f64) {
    let inner = &points[1..points.len() - 1];
    let segment = inner.iter().take_while(|point| point.arc_m <= arc_m).count();
    let (from, to) = (&points[segment], &points[segment + 1]);
    let length_m = to.arc_m - from.arc_m;
    (from, to, if length_m > 0.0 { (arc_m - from.arc_m) / length_m } else { f64::INFINITY })
}

/// The point of a stretch at an arc length. Past its end the last arc goes on, so that the vehicle
/// keeps its steering up to a cusp.
#[inline]
pub(crate) fn aim(points: &[PathPoint], arc_m: f64) -> Point {
    let (from, to, share) = between(points, arc_m);
    if share <= 1.0 {
        return from.at.lerp(to.at, share);
    }
    let beyond_m = (arc_m - to.arc_m) * if from.backwards { -1.0 } else { 1.0 };
    to.station().arc(from.curvature, beyond_m).nth(1).map_or(to.at, |station| station.at)
}
