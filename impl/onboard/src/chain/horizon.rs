//! How far from the scanner anything can matter to the guard.
//!
//! It only saves work. The guard takes the scan and the map to end there, so a horizon that was too
//! near would slow the vehicle, and could not make it unsafe.

use fieldproof_checked::chain::monitor::Reading;
use fieldproof_checked::guard;
use fieldproof_checked::residual::Command;
use fieldproof_map::Point;

/// The steps in which a speed, a curvature and the age of a scan are rounded up.
const GRAINS: [f64; 3] = [0.125, 0.015625, 0.03125];

/// The last horizon. It serves for as long as the motion stays within the same grains.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Horizon {
    /// The grains of each of the three, and whether the vehicle may go backwards.
    of: ([u16; 3], bool),
    distance_m: f64,
}

impl Horizon {
    /// The horizon for a reading, and for any command up to `fastest`.
    #[inline]
    pub fn distance_m(
        &mut self,
        p: &guard::Params,
        now: &Reading,
        scan_age: f64,
        fastest: Command,
    ) -> f64 {
        let speed = now.speed.abs().max(fastest.speed.abs());
        let sizes = [speed, now.steering.abs().max(fastest.curvature.abs()), scan_age];
        // A NaN counts as 0, since the guard refuses it whatever the horizon.
        let grains = [0, 1, 2].map(|at| ((sizes[at] / GRAINS[at]) as u16).saturating_add(1));
        let of = (grains, now.speed < 0.0 || fastest.speed < 0.0);
        if of != self.of {
            *self = Self { of, distance_m: furthest_m(p, of) };
        }
        self.distance_m
    }
}

fn furthest_m(p: &guard::Params, (grains, may_reverse): ([u16; 3], bool)) -> f64 {
    let [speed, curvature, scan_age] = [0, 1, 2].map(|at| f64::from(grains[at]) * GRAINS[at]);
    let motion = guard::Motion { speed, steering: curvature, scan_age };
    let stop = guard::stop(p, &motion, Command { curvature, speed });
    let backward = if may_reverse { stop.forward } else { stop.backward };
    let stop = guard::Stop { backward, right: stop.left, ..stop };
    let region = guard::region(p, &stop, 0.0);
    let along_m = (region.ahead - p.scan_origin).max(region.behind + p.scan_origin) + p.standoff;
    let corner_m = Point::new(along_m, region.left.width).length();
    let errors_m = p.range_error + 2.0 * (p.position_error + 2.0 * p.heading_error * corner_m);
    (corner_m + guard::person_reach(p, &stop) + errors_m).min(0.25 * guard::MAX_DISTANCE)
}
