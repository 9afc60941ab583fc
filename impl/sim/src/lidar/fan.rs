//! The rays of one column, cast together. No loop over rings branches, so each runs on vector
//! instructions.
//!
//! Each top follows the ground, and the ground is a top of height 0. So one search serves for
//! ground, walls and tops: where, over a footprint, is a ray first no higher than this?

#![allow(clippy::needless_range_loop, reason = "a ring indexes several arrays")]

use fieldproof_checked::number::{max, min};
use fieldproof_map::Point;
use fieldproof_map::terrain::Terrain;
use glam::DVec3;

use super::relief::Relief;
use super::sides::Side;
use super::{Column, DECK_M, MOUNT_M, RINGS, Sweep};

/// The rings that step together.
const LANES: usize = 8;
/// A ray has landed when it can have no more than this to go.
const LANDED_M: f64 = 1e-6;
/// A ray that skims the ground for this many steps has landed too.
const MAX_STEPS: usize = 500;
/// Two crossings this near are one corner, whose order rounding may have swapped.
const CORNER_M: f64 = 1e-9;
/// A box has no more sides than this.
const FEW_SIDES: usize = 4;
const NEVER: f64 = f64::INFINITY;

pub struct Fan<'a> {
    /// The nearest hit so far, or a little more than the reach.
    pub ranges_m: Column,
    terrain: &'a Terrain,
    origin: DVec3,
    x: Column,
    y: Column,
    z: Column,
    /// The height of the origin above the ground.
    clearance_m: f64,
    /// How fast each ray gains on that at first.
    climb: Column,
    /// The most that the climb changes in a metre.
    bend: Column,
}

impl<'a> Fan<'a> {
    /// The rays of a column, which end on the vehicle's body or else at a range.
    #[inline(always)]
    pub fn new(sweep: &Sweep, column: usize, terrain: &'a Terrain, bend: f64, end_m: f64) -> Self {
        let pose = &sweep.poses[column];
        let (origin, up, out) = (pose.origin, pose.up, pose.outward(sweep.azimuths[column]));
        let under = Relief::at(terrain, [origin.x], [origin.y]);
        let [x, y, z, climb, bends, ranges_m] = [[0.0; RINGS]; 6];
        let clearance_m = origin.z - under.height_m[0];
        let mut fan = Self { ranges_m, terrain, origin, x, y, z, clearance_m, climb, bend: bends };
        let on_body = sweep.on_body[column];
        for i in 0..RINGS {
            let ray = out * sweep.cosines[i] + up * sweep.sines[i];
            (fan.x[i], fan.y[i], fan.z[i]) = (ray.x, ray.y, ray.z);
            fan.climb[i] = ray.z - under.east[0] * ray.x - under.north[0] * ray.y;
            fan.bend[i] = bend * (ray.x * ray.x + ray.y * ray.y);
            let deck_m = min((DECK_M - MOUNT_M) / sweep.sines[i], end_m);
            fan.ranges_m[i] = if i < on_body { deck_m } else { end_m };
        }
        fan
    }

    /// Ends each ray where it is surely under the ground, which spares it the solids beyond.
    #[inline(always)]
    pub fn end_underground(&mut self) {
        for i in 0..RINGS {
            let under_m = safe_step_m(self.clearance_m + 0.01, self.climb[i], -self.bend[i]);
            let is_sooner = (0.0 < under_m) & (under_m < self.ranges_m[i]);
            self.ranges_m[i] = if is_sooner { under_m } else { self.ranges_m[i] };
        }
    }

    #[inline(always)]
    pub fn meet_ground(&mut self) {
        self.land(0.0, &[0.0; RINGS], &[NEVER; RINGS]);
    }

    /// Meets a solid as it was some share of a step ago, one stretch over its footprint after the
    /// other. A ray that first leaves the footprint started over it; `is_over` says so for a
    /// footprint that it may never leave.
    #[inline(always)]
    pub fn meet_solid(&mut self, sides: &[Side], height_m: f64, ago: f64, is_over: bool) {
        let mut from_m = [0.0; RINGS];
        // A ragged outline has many stretches, and most pass under the rays.
        if sides.len() > FEW_SIDES {
            for i in 0..RINGS {
                from_m[i] = safe_step_m(self.clearance_m - height_m, self.climb[i], self.bend[i]);
            }
        }
        loop {
            let [enters_m, leaves_m, last_m] = self.stretch(sides, ago, is_over, &from_m);
            if enters_m.iter().fold(false, |any, &enters_m| any | (enters_m < NEVER)) {
                self.land(height_m, &enters_m, &leaves_m);
            }
            let mut has_more = false;
            for i in 0..RINGS {
                from_m[i] = leaves_m[i] + 2.0 * CORNER_M;
                has_more |= from_m[i] < min(last_m[i], self.ranges_m[i]);
            }
            if !has_more {
                return;
            }
        }
    }

    /// Where each ray, from some range on, enters a footprint, leaves it, and last crosses it.
    #[inline(always)]
    fn stretch(&self, sides: &[Side], ago: f64, is_over: bool, from_m: &Column) -> [Column; 3] {
        let [mut enters_m, mut leaves_m, mut last_m] =
            [[NEVER; RINGS], [NEVER; RINGS], [0.0; RINGS]];
        // How much more often a ray has entered than left before that range.
        let mut depths = [f64::from(is_over); RINGS];
        for side in sides {
            let [a, b] = side.seen(self.origin.truncate(), ago);
            let moment = a.perp_dot(b);
            let (firsts_m, change) =
                if moment < 0.0 { (&mut enters_m, 1.0) } else { (&mut leaves_m, -1.0) };
            for i in 0..RINGS {
                let ray = Point::new(self.x[i], self.y[i]);
                let (a_left, b_left) = (ray.perp_dot(a), ray.perp_dot(b));
                let range_m = moment / (b_left - a_left);
                let crosses = ((a_left > 0.0) != (b_left > 0.0))
                    & (0.0 <= range_m)
                    & (range_m < self.ranges_m[i]);
                let is_ahead = crosses & (from_m[i] <= range_m);
                depths[i] += if crosses & !is_ahead { change } else { 0.0 };
                firsts_m[i] = min(firsts_m[i], if is_ahead { range_m } else { NEVER });
                last_m[i] = max(last_m[i], if is_ahead { range_m } else { 0.0 });
            }
        }
        for i in 0..RINGS {
            let starts_over = (depths[i] > 0.0) | (leaves_m[i] + CORNER_M < enters_m[i]);
            enters_m[i] = if starts_over { from_m[i] } else { enters_m[i] };
        }
        [enters_m, leaves_m, last_m]
    }

    /// Ends each ray where it is first no higher above the ground than a height, between two ranges.
    #[inline(always)]
    fn land(&mut self, height_m: f64, from_m: &Column, to_m: &Column) {
        // The bound on the bend settles most rays, and gives the rest their first step.
        let (gap_m, mut at_m) = (self.clearance_m - height_m, [NEVER; RINGS]);
        for i in 0..RINGS {
            let (from_m, climb, bend) = (from_m[i], self.climb[i], self.bend[i]);
            let end_m = min(to_m[i], self.ranges_m[i]);
            let gap_at = |range_m: f64, bend: f64| gap_m + range_m * (climb + 0.5 * bend * range_m);
            let is_open = from_m < end_m;
            let is_below = is_open & (gap_at(from_m, bend) <= 0.0);
            let is_above = (gap_at(from_m, -bend) > 0.0) & (gap_at(end_m, -bend) > 0.0);
            let first_m = max(from_m, safe_step_m(gap_m, climb, bend));
            self.ranges_m[i] = if is_below { from_m } else { self.ranges_m[i] };
            at_m[i] = if is_open & !is_below & !is_above { first_m } else { NEVER };
        }
        for step in 1..=MAX_STEPS {
            let mut is_done = true;
            for (group, at_m) in at_m.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
                if at_m.iter().fold(false, |any, &at_m| any | (at_m < NEVER)) {
                    self.step(group * LANES, at_m, to_m, height_m, step == MAX_STEPS);
                    is_done = false;
                }
            }
            if is_done {
                return;
            }
        }
    }

    /// Takes some rings a step further. One that has landed or passed its end is then at `NEVER`.
    #[inline(always)]
    fn step(
        &mut self,
        first: usize,
        at_m: &mut [f64; LANES],
        to_m: &Column,
        height_m: f64,
        is_last: bool,
    ) {
        let lanes = |column: &Column| column.as_chunks::<LANES>().0[first / LANES];
        let (x, y, z, bend) = (lanes(&self.x), lanes(&self.y), lanes(&self.z), lanes(&self.bend));
        let (to_m, mut ranges_m) = (lanes(to_m), lanes(&self.ranges_m));
        let [mut east_m, mut north_m] = [[0.0; LANES]; 2];
        for i in 0..LANES {
            east_m[i] = self.origin.x + x[i] * at_m[i];
            north_m[i] = self.origin.y + y[i] * at_m[i];
        }
        let under = Relief::at(self.terrain, east_m, north_m);
        for i in 0..LANES {
            let gap_m = self.origin.z + z[i] * at_m[i] - under.height_m[i] - height_m;
            let climb = z[i] - under.east[i] * x[i] - under.north[i] * y[i];
            let step_m = safe_step_m(gap_m, climb, bend[i]);
            let next_m = at_m[i] + step_m;
            let is_within = next_m < min(to_m[i], ranges_m[i]);
            let most_gap_m = bend[i] * step_m * step_m;
            let has_landed = (most_gap_m <= LANDED_M * max(-climb, 0.0)) | is_last;
            ranges_m[i] = if is_within & has_landed { next_m } else { ranges_m[i] };
            at_m[i] = if is_within & !has_landed { next_m } else { NEVER };
        }
        self.ranges_m[first..first + LANES].copy_from_slice(&ranges_m);
    }
}

/// How far a ray can go before a gap closes, if the ground bends towards it all that it can.
#[inline(always)]
fn safe_step_m(gap_m: f64, climb: f64, bend: f64) -> f64 {
    let step_m = 2.0 * gap_m / ((climb * climb + 2.0 * bend * gap_m).sqrt() - climb);
    if gap_m > 0.0 { step_m } else { 0.0 }
}
