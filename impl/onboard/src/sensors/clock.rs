//! The periods of a real vehicle's clock, and the age of its scan.

use super::{Reading, Scan, TimedScan};
use crate::corridor::obstacle_distance;
use crate::params::Params;
use crate::time::STEP_S;

/// A longer gap between two readings counts as this, which bounds the work of a step.
const LONGEST_GAP_S: f64 = 1.0;
/// A scan may be stamped this much after the reading that it comes with.
const SCAN_LEAD_S: f64 = 0.5 * STEP_S;

/// The caller's clock, which may do anything.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    /// The last finite time.
    pub time_s: f64,
    /// The time that has passed, less the periods that were counted.
    owed_s: f64,
    scan_time_s: f64,
}

impl Clock {
    pub fn new(time_s: f64) -> Self {
        Self { time_s, owed_s: 0.0, scan_time_s: f64::NAN }
    }

    /// The control periods that have ended since the last reading: 0 for an early step, and several
    /// for a late one.
    #[inline]
    pub fn tick(&mut self, time_s: f64) -> u32 {
        let passed_s = time_s - self.time_s;
        if !time_s.is_finite() || passed_s < 0.0 {
            // Nothing tells how old the last scan is by now.
            self.scan_time_s = f64::NAN;
        }
        if time_s.is_finite() {
            self.time_s = time_s;
        }
        let seconds = if passed_s > 0.0 { passed_s.min(LONGEST_GAP_S) } else { 0.0 };
        let periods = ((self.owed_s + seconds) / STEP_S + 0.5) as u32;
        self.owed_s += seconds - f64::from(periods) * STEP_S;
        periods
    }

    /// Takes any new scan of a reading into the kept one, and sets its age: NaN if that is unknown.
    #[inline]
    pub fn update_scan(&mut self, kept: &mut Scan, reading: &Reading, params: &Params) {
        if let Some(new) = reading.scan {
            kept.set_ranges(new.believed_ranges_m(params));
            kept.reach_m = new.reach_m;
            self.scan_time_s = new.believed_time_s(self.time_s);
        }
        kept.age_s = self.time_s - self.scan_time_s;
    }
}

impl TimedScan<'_> {
    /// How far the body can follow an arc from the scan's place. It is NaN for a scan that a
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
    fn believed_ranges_m(&self, params: &Params) -> &[f64] {
        if self.ranges_m.len() >= params.vehicle.scan.beams { self.ranges_m } else { &[] }
    }
}
