//! Where a vehicle is on its path.
//!
//! The projection walks along the path from where it was, and never past a cusp. So it cannot jump
//! to another branch where the path crosses itself or runs back beside itself.

use fieldproof_map::Point;
use fieldproof_route::PathPoint;

use crate::course::Course;

/// The most segments, of about a metre, that one projection walks. It keeps the progress of a step
/// below the 14 m that the reward theorems assume.
pub const LONGEST_WALK: usize = 10;

/// A place on one segment of a path.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Projection {
    /// The index of the segment's first point.
    pub segment: usize,
    /// The distance along the path.
    pub arc_m: f64,
    /// How far the vehicle is left of the path, looking in the direction of travel. It is NaN for a
    /// position that is not finite.
    pub cross_track_m: f64,
    /// The distance from the vehicle to the path. Beyond an end it is more than the cross-track.
    pub distance_m: f64,
}

impl Projection {
    /// The place of one point of a course.
    pub fn at_point(course: &Course, point: usize) -> Self {
        Self { segment: point, arc_m: course.arcs_m[point], ..Self::default() }
    }

    /// The projection of a position on to one stretch, found from this one.
    #[inline]
    pub fn next(&self, course: &Course, stretch: usize, at: Point) -> Self {
        if !at.is_finite() {
            return self.without_position();
        }
        let (points, segments) = (&course.path.points, &course.stretches[stretch]);
        let travel = if points[segments.start].backwards { -1.0 } else { 1.0 };
        let past_m = |index: usize| (at - points[index].at).dot(points[index].heading) * travel;
        let mut segment = self.segment.clamp(segments.start, segments.end - 1);
        for _ in 0..LONGEST_WALK {
            if segment + 1 < segments.end && past_m(segment + 1) >= 0.0 {
                segment += 1;
            } else if segment > segments.start && past_m(segment) < 0.0 {
                segment -= 1;
            } else {
                break;
            }
        }
        // Between the two points' normals, so that the arc length runs on evenly beside a bend.
        let (from, to) = (&points[segment], &points[segment + 1]);
        let (behind_m, ahead_m) = (past_m(segment).max(0.0), (-past_m(segment + 1)).max(0.0));
        let share = if behind_m > 0.0 { (behind_m / (behind_m + ahead_m)).min(1.0) } else { 0.0 };
        let offset = at - from.at.lerp(to.at, share);
        Self {
            segment,
            arc_m: (from.arc_m + share * (to.arc_m - from.arc_m)).min(to.arc_m),
            cross_track_m: from.heading.lerp(to.heading, share).perp_dot(offset) * travel,
            distance_m: offset.length(),
        }
    }

    /// This place on the path, for a vehicle whose position is not known.
    #[inline]
    pub(crate) fn without_position(&self) -> Self {
        Self { cross_track_m: f64::NAN, distance_m: f64::NAN, ..*self }
    }

    /// The point that gives the direction and the corridor here.
    #[inline]
    pub fn point<'a>(&self, course: &'a Course) -> &'a PathPoint {
        &course.path.points[self.segment]
    }

    /// The drivable ground on the vehicle's side of the path.
    #[inline]
    pub fn half_width_m(&self, course: &Course) -> f64 {
        let point = self.point(course);
        if self.cross_track_m > 0.0 { point.half_width_left_m } else { point.half_width_right_m }
    }
}
