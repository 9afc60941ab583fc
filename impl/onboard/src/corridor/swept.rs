//! A box that goes forwards and turns left, against one point.
//!
//! Seen from the box, the point goes round the centre of the turn. It can come in through the
//! leading end, through the inner flank ahead of the axle, or through the outer flank behind it.

use std::f64::consts::TAU;

use fieldproof_checked::number::{max, min};
use fieldproof_map::Point;

/// A straight line is an arc of this curvature, which the formulas take without loss.
const MIN_CURVATURE: f64 = 1e-12;
/// A point this near the box counts as on it, since rounding may put it on either side.
const TOUCH_M: f64 = 1e-6;

/// An angle from 0 to a full turn, which can be compared without trigonometry.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// Rises with the angle, by 1 in each quarter.
    order: f64,
    towards: Point,
}

impl Turn {
    pub const NEVER: Self = Self { order: f64::INFINITY, towards: Point::ZERO };
    const NOW: Self = Self { order: 0.0, towards: Point::X };

    fn new(towards: Point) -> Self {
        let rise = towards.y / (towards.x.abs() + towards.y.abs());
        let order = match (towards.x < 0.0, towards.y < 0.0) {
            (true, _) => 2.0 - rise,
            (false, true) => 4.0 + rise,
            (false, false) => rise,
        };
        Self { order, towards }
    }

    pub fn sooner(self, other: Self) -> Self {
        if other.order < self.order { other } else { self }
    }
}

#[derive(Debug)]
pub struct SweptBox {
    curvature: f64,
    lead_m: f64,
    trail_m: f64,
    half_width_m: f64,
    /// The offsets of the circles between which the box stays.
    band_m: [f64; 2],
}

impl SweptBox {
    /// The ends count from the rear axle. The centre of the turn must lie beyond the flank.
    pub fn new(lead_m: f64, trail_m: f64, half_width_m: f64, curvature: f64) -> Self {
        let curvature = max(curvature, MIN_CURVATURE);
        let sweep = Self { curvature, lead_m, trail_m, half_width_m, band_m: [0.0; 2] };
        let flank_m = half_width_m + TOUCH_M;
        let (inner, outer) = (Point::new(0.0, flank_m), Point::new(max(lead_m, trail_m), -flank_m));
        Self { band_m: [inner, outer].map(|point| sweep.offset_m(point)), ..sweep }
    }

    /// Names the circle of a point: near the arc of the axle, it is the distance outside it.
    #[inline]
    fn offset_m(&self, point: Point) -> f64 {
        0.5 * self.curvature * point.length_squared() - point.y
    }

    /// Whether a point is in the band that the box sweeps. A point at infinity is not.
    #[inline]
    pub fn may_meet(&self, point: Point) -> bool {
        let offset_m = self.offset_m(point);
        (self.band_m[0] <= offset_m) & (offset_m <= self.band_m[1])
    }

    /// The turn after which the box first meets a point that is in its band.
    pub fn meets(&self, point: Point) -> Turn {
        let (k, lead_m, flank_m) = (self.curvature, self.lead_m, self.half_width_m);
        if (-self.trail_m - TOUCH_M..=lead_m + TOUCH_M).contains(&point.x)
            && point.y.abs() <= flank_m + TOUCH_M
        {
            return Turn::NOW;
        }
        let offset_m = self.offset_m(point);
        let inside = |x: f64, y: f64| offset_m < self.offset_m(Point::new(x, y));
        let along_flank_m = |y: f64| max(0.0, 2.0 * (offset_m + y) / k - y * y).sqrt();
        let turn_to = |x: f64, y: f64| {
            let (from, to) = (1.0 - k * point.y, 1.0 - k * y);
            Turn::new(Point::new(from * to + k * point.x * k * x, k * (point.x * to - x * from)))
        };
        let ahead = if inside(lead_m, flank_m) {
            turn_to(min(along_flank_m(flank_m), lead_m), flank_m)
        } else if inside(lead_m, -flank_m - TOUCH_M) {
            let term = k * lead_m * lead_m - 2.0 * offset_m;
            turn_to(lead_m, term / (1.0 + max(0.0, 1.0 - k * term).sqrt()))
        } else {
            Turn::NEVER
        };
        if inside(0.0, -flank_m) || !inside(self.trail_m, -flank_m) {
            return ahead;
        }
        ahead.sooner(turn_to(-min(along_flank_m(-flank_m), self.trail_m), -flank_m))
    }

    /// How far the rear axle goes in a turn.
    pub fn distance_m(&self, turn: Turn) -> f64 {
        if turn.order == f64::INFINITY {
            return f64::INFINITY;
        }
        let angle = libm::atan2(turn.towards.y, turn.towards.x);
        (if angle < 0.0 { angle + TAU } else { angle }) / self.curvature
    }
}
