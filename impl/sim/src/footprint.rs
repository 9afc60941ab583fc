//! A rectangle on the ground: how far it is from another, and whether a scan shows it.

use std::f64::consts::{PI, TAU};

use fieldproof_checked::number::min;
use fieldproof_map::Point;
use fieldproof_map::geometry::angle;

use crate::Scan;
use crate::params::Body;

/// A return this near to a footprint is taken to come from it, since ranges are noisy.
const RETURN_M: f64 = 0.25;

/// The oriented rectangle of ground under an object or under the vehicle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Footprint {
    /// The centre of the rectangle.
    pub centre: Point,
    /// The unit vector along its length.
    pub heading: Point,
    /// Half its length and half its width.
    pub half_size_m: Point,
}

impl Footprint {
    /// The footprint of a vehicle whose rear axle is at a point.
    pub fn of_body(body: &Body, axle: Point, heading: Point) -> Self {
        Self { centre: axle + heading * body.centre_m(), heading, half_size_m: body.half_size_m() }
    }

    /// The four corners, anticlockwise.
    #[inline]
    pub fn corners(&self) -> [Point; 4] {
        let left = self.heading.rotate(self.half_size_m);
        let right = self.heading.rotate(self.half_size_m * Point::new(1.0, -1.0));
        [self.centre + left, self.centre - right, self.centre - left, self.centre + right]
    }

    /// The distance from the centre to a corner.
    pub fn radius_m(&self) -> f64 {
        self.half_size_m.length()
    }

    /// The distance to a point, which is 0 inside.
    #[inline]
    pub fn distance_m(&self, to: Point) -> f64 {
        self.squared_distance_m2(to).sqrt()
    }

    #[inline]
    fn squared_distance_m2(&self, to: Point) -> f64 {
        (self.local(to - self.centre).abs() - self.half_size_m).max(Point::ZERO).length_squared()
    }

    /// Whether all of another footprint lies within this one.
    #[inline]
    pub(crate) fn contains(&self, other: &Self) -> bool {
        let furthest_m = self.local(other.centre - self.centre).abs() + self.extent_m(other);
        furthest_m.cmple(self.half_size_m).all()
    }

    /// The separation from another footprint along the best separating axis. It is never more than
    /// their distance, and it is 0 or less exactly when they touch.
    pub fn separation_m(&self, other: &Self) -> f64 {
        let along_sides = |a: &Self, b: &Self| {
            (a.local(b.centre - a.centre).abs() - a.half_size_m - a.extent_m(b)).max_element()
        };
        along_sides(self, other).max(along_sides(other, self))
    }

    /// The distance to another footprint, which is 0 when they touch.
    pub fn gap_m(&self, other: &Self) -> f64 {
        if self.separation_m(other) <= 0.0 {
            return 0.0;
        }
        let nearest_m2 = |a: &Self, b: &Self| {
            b.corners().into_iter().map(|at| a.squared_distance_m2(at)).fold(f64::INFINITY, min)
        };
        min(nearest_m2(self, other), nearest_m2(other, self)).sqrt()
    }

    /// Interpolates towards a later footprint, which must have turned by less than half a turn.
    pub fn lerp(&self, later: &Self, share: f64) -> Self {
        let heading = self.heading.lerp(later.heading, share).normalize_or(later.heading);
        Self { centre: self.centre.lerp(later.centre, share), heading, ..*self }
    }

    /// This footprint in the frame of a scanner with an origin and a heading.
    pub fn seen_from(&self, origin: Point, heading: Point) -> Self {
        let frame = Self { heading, ..*self };
        let (centre, heading) = (frame.local(self.centre - origin), frame.local(self.heading));
        Self { centre, heading, ..*self }
    }

    /// Whether a scan has a return from this footprint, which is in the scanner's frame.
    pub fn shows_in(&self, scan: &Scan) -> bool {
        self.beams(scan).any(|(towards, range_m)| {
            range_m > 0.0 && range_m.is_finite() && self.distance_m(towards * range_m) <= RETURN_M
        })
    }

    /// Whether this footprint is within the reach of a scan and not occluded. A post between two
    /// beams is in view, though it gives no return.
    pub fn is_in_view_of(&self, scan: &Scan) -> bool {
        let distance_m = self.distance_m(Point::ZERO);
        let half_spacing = PI / scan.ranges_m().len() as f64;
        let is_met = |towards: Point| {
            let across = self.local(towards.perp()).abs().dot(self.half_size_m);
            towards.perp_dot(self.centre).abs() <= across + half_spacing * self.centre.length()
        };
        distance_m <= scan.reach_m
            && self
                .beams(scan)
                .any(|(towards, range_m)| range_m + RETURN_M >= distance_m && is_met(towards))
    }

    /// The direction and the range of each beam that may meet it, and of one more on each side.
    fn beams<'a>(&self, scan: &'a Scan) -> impl Iterator<Item = (Point, f64)> + 'a {
        let (count, sine) = (scan.ranges_m().len() as i64, self.radius_m() / self.centre.length());
        let half_rad = if sine < 1.0 { libm::asin(sine) } else { PI };
        let middle_rad = angle(self.centre);
        let [first, last] =
            [-half_rad, half_rad].map(|side| ((middle_rad + side) / TAU * count as f64).floor());
        (first as i64..=last as i64 + 1).take(count as usize).map(move |beam| {
            let beam = beam.rem_euclid(count) as usize;
            (Point::from(scan.directions().map(|parts| parts[beam])), scan.ranges_m()[beam])
        })
    }

    /// How far another reaches from its own centre, along this one's length and across it.
    #[inline]
    fn extent_m(&self, other: &Self) -> Point {
        let turn = self.local(other.heading).abs();
        turn * other.half_size_m.x + Point::new(turn.y, turn.x) * other.half_size_m.y
    }

    /// A vector of the map in this footprint's frame: along its length, and to its left.
    #[inline]
    pub fn local(&self, step: Point) -> Point {
        Point::new(self.heading.dot(step), self.heading.perp_dot(step))
    }
}
