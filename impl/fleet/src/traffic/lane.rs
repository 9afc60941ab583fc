//! The Frenet frame in which a script is written: metres along the vehicle's path, and to its left.

use fieldproof_map::Point;
use fieldproof_map::geometry::nearest_on_segment;
use fieldproof_route::PathPoint;

use crate::Course;

/// A place that is further than this from a course is not on it.
const BESIDE_M: f64 = 15.0;
/// Of two passes, the later one has to be nearer by this to count.
const NEARER_M: f64 = 2.0;

/// A stretch of a course round a place. It goes on straight beyond its ends.
#[derive(Clone, Copy, Debug)]
pub(super) enum Lane<'a> {
    Stretch { points: &'a [PathPoint], place_m: f64 },
    Straight { place: Point, travel: Point },
}

impl<'a> Lane<'a> {
    pub fn on(course: &'a Course, place_m: f64) -> Self {
        let earlier = course.stretches().partition_point(|it| course.arcs_m()[it.end] < place_m);
        let stretch = &course.stretches()[earlier.min(course.stretches().len() - 1)];
        Self::Stretch { points: &course.path.points[stretch.start..=stretch.end], place_m }
    }

    /// The point so far ahead of the place, and so far to the left.
    pub fn at(&self, ahead_m: f64, left_m: f64) -> Point {
        let (at, travel) = self.frame(ahead_m);
        at + travel.perp() * left_m
    }

    /// The middle of the lane so far ahead of the place, and the direction of travel there.
    pub fn frame(&self, ahead_m: f64) -> (Point, Point) {
        let (points, arc_m) = match *self {
            Self::Straight { place, travel } => return (place + travel * ahead_m, travel),
            Self::Stretch { points, place_m } => (points, place_m + ahead_m),
        };
        let next = points.partition_point(|point| point.arc_m <= arc_m).clamp(1, points.len() - 1);
        let (from, to) = (&points[next - 1], &points[next]);
        let within_m = arc_m.clamp(from.arc_m, to.arc_m);
        let share = (within_m - from.arc_m) / (to.arc_m - from.arc_m).max(f64::MIN_POSITIVE);
        let heading = from.heading.lerp(to.heading, share).normalize_or(from.heading);
        let travel = if points[0].backwards { -heading } else { heading };
        (from.at.lerp(to.at, share) + travel * (arc_m - within_m), travel)
    }
}

/// The arc length at which a course first passes a point, if it does.
pub(super) fn first_pass_m(course: &Course, at: Point) -> Option<f64> {
    let passes = || {
        course.path.points.windows(2).map(|pair| {
            let nearest = nearest_on_segment(pair[0].at, pair[1].at, at);
            (pair[0].arc_m + nearest.distance(pair[0].at), nearest.distance(at))
        })
    };
    let least_m = passes().map(|(_, distance_m)| distance_m).fold(f64::INFINITY, f64::min);
    if least_m > BESIDE_M || course.path.length_m() == 0.0 {
        return None;
    }
    let is_near = |&(_, distance_m): &(f64, f64)| distance_m <= least_m + NEARER_M;
    let first = passes().skip_while(|pass| !is_near(pass)).take_while(is_near);
    first.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(arc_m, _)| arc_m)
}
