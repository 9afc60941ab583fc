//! Whether a real vehicle's clock, pose and scan can be believed.

use fieldproof_map::geometry::wrap;
use fieldproof_sim::corridor::obstacle_distance;
use fieldproof_sim::{Measured, STEP_S, Scan};

use super::{TimedScan, Trouble};
use crate::Params;

/// One missed step passes. A loop that is any slower does not brake as soon as the shield assumes.
const LATE_S: f64 = 2.5 * STEP_S;
/// A longer gap between two readings counts as this, which bounds the work of a step.
const LONGEST_GAP_S: f64 = 1.0;
/// A scan may be stamped this much after the reading that it comes with.
const SCAN_LEAD_S: f64 = 0.5 * STEP_S;
/// A pose may move this much further than the speed explains.
const LEAP_M: f64 = 1.0;
const LEAP_RAD: f64 = 0.35;
/// Down a slope a vehicle may roll at this many times its top speed.
const MOST_OVERSPEED: f64 = 1.5;
/// No farm reaches this far from its origin.
const FURTHEST_M: f64 = 1e6;

/// The caller's clock, which may do anything.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    /// The last finite time.
    pub time_s: f64,
    is_running: bool,
    /// The time that has passed, less the periods that were counted.
    owed_s: f64,
    scan_time_s: f64,
}

/// From one reading to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    pub seconds: f64,
    /// The control periods that ended in it: 0 for an early step, and several for a late one.
    pub periods: u32,
    pub trouble: Option<Trouble>,
}

impl Clock {
    pub fn new(time_s: f64) -> Self {
        Self { time_s, is_running: false, owed_s: 0.0, scan_time_s: f64::NAN }
    }

    /// A clock that was set goes on from its new time, so it costs one step.
    pub fn tick(&mut self, time_s: f64) -> Gap {
        let (passed_s, was_running) = (time_s - self.time_s, self.is_running);
        let trouble = match passed_s {
            _ if !time_s.is_finite() => Some(Trouble::Clock),
            _ if !was_running => None,
            ..=0.0 => Some(Trouble::Clock),
            ..=LATE_S => None,
            _ => Some(Trouble::Late),
        };
        if !time_s.is_finite() || passed_s < 0.0 {
            // Nothing tells how old the last scan is by now.
            self.scan_time_s = f64::NAN;
        }
        if time_s.is_finite() {
            (self.time_s, self.is_running) = (time_s, true);
        }
        let seconds = if passed_s > 0.0 { passed_s.min(LONGEST_GAP_S) } else { 0.0 };
        let periods = ((self.owed_s + seconds) / STEP_S).round().max(0.0);
        self.owed_s += seconds - periods * STEP_S;
        Gap { seconds, periods: periods as u32, trouble }
    }

    /// Notes a new scan.
    pub fn scanned(&mut self, scan: &TimedScan) {
        self.scan_time_s = scan.believed_time_s(self.time_s);
    }

    /// NaN if that is not known.
    pub fn scan_age_s(&self) -> f64 {
        self.time_s - self.scan_time_s
    }
}

impl TimedScan<'_> {
    /// How far the body can follow an arc from where this was taken. It is NaN for a scan that a
    /// controller would not believe at `now_s`. It allocates.
    pub fn obstacle_distance_m(
        &self,
        params: &Params,
        now_s: f64,
        curvature: f64,
        backwards: bool,
    ) -> f64 {
        let mut scan = Scan::new(self.believed_ranges_m(params), self.reach_m);
        scan.age_s = now_s - self.believed_time_s(now_s);
        obstacle_distance(&scan, curvature, backwards, &params.corridor())
    }

    /// A scan from the future never becomes fresh.
    fn believed_time_s(&self, now_s: f64) -> f64 {
        if self.time_s <= now_s + SCAN_LEAD_S { self.time_s.min(now_s) } else { f64::NAN }
    }

    /// A coarser scan than the parameters count on would miss what they take to be seen.
    pub(super) fn believed_ranges_m(&self, params: &Params) -> &[f64] {
        if self.ranges_m.len() >= params.vehicle.scan.beams { self.ranges_m } else { &[] }
    }
}

/// Whether each number of a measurement is one that a vehicle on a farm can have.
pub(super) fn is_possible(Measured { pose, speed_mps, curvature, .. }: &Measured) -> bool {
    [pose.x, pose.y, pose.yaw, *speed_mps, *curvature].iter().all(|it| it.abs() <= FURTHEST_M)
}

/// Whether a measurement follows from the one before. So after a bad one it takes two that agree.
pub(super) fn follows(params: &Params, before: &Measured, now: &Measured, gap_s: f64) -> bool {
    let speed_mps = before.speed_mps.abs().max(now.speed_mps.abs());
    let way_m = speed_mps * gap_s;
    speed_mps <= MOST_OVERSPEED * params.vehicle.drive.top_speed_mps
        && is_possible(before)
        && is_possible(now)
        && before.pose.at().distance(now.pose.at()) <= way_m + LEAP_M
        && wrap(now.pose.yaw - before.pose.yaw).abs()
            <= way_m * params.shield.max_curvature + LEAP_RAD
}
