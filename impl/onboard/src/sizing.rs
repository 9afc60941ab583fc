//! What follows from the parameters for maps, paths, time limits and the shield's corridor.

use fieldproof_checked::{guard, shield};
use fieldproof_map::rules::Slowing;
use fieldproof_map::{Geometry, Turning};
use fieldproof_route::{Grip, Limits, Pace, Path};

use crate::contract::open_speed_mps;
use crate::corridor::{Corridor, obstacle_distance};
use crate::params::{Contract, MIN_TIME_LIMIT_S, Params};
use crate::sensors::Scan;
use crate::time::STEP_S;

/// The share of the guard's speed on open ground that is used. The rest is for steering and noise.
const CRUISE_SHARE: f64 = 0.95;
/// The share of the steering's rate that a path uses. The rest is room to correct with.
const STEERING_SHARE: f64 = 0.8;
/// The steps in which the steepest ground with a contract is sought.
const SLOPE_STEP: f64 = 0.01;

impl Params {
    /// The time that a whole path may take.
    pub fn time_limit_s(&self, path: &Path) -> f64 {
        (self.time_limit_factor() * path.reference_time_s).max(MIN_TIME_LIMIT_S)
    }

    /// The radius of the rear axle's tightest turn within the shield's limit.
    pub fn least_radius_m(&self) -> f64 {
        1.0 / self.shield.max_curvature
    }

    /// Whether the shield lets through a speed for which the gear logic shifts to reverse.
    pub fn can_reverse(&self) -> bool {
        self.shield.min_speed < -self.gear.band
    }

    /// The time limit, as a multiple of a path's reference time. A short-sighted scan makes it longer.
    pub fn time_limit_factor(&self) -> f64 {
        let empty =
            Scan::new(&vec![f64::INFINITY; self.vehicle.scan.beams], self.vehicle.scan.reach_m);
        let free_m = obstacle_distance(&empty, 0.0, false, &self.corridor());
        let cap_mps = shield::stop_cap(&self.shield, free_m - self.shield.obstacle_margin);
        // A vehicle that sees too little to move at all runs out of time like any other.
        let slowdown = (self.cruise_mps() / cap_mps.max(self.driver.creep_mps)).max(1.0);
        self.task.time_limit_ratio * slowdown
    }

    /// The body that the shield sweeps through a scan.
    pub fn corridor(&self) -> Corridor {
        let mut corridor = Corridor::new(&self.vehicle, &self.shield);
        corridor.stale_after_s = self.driver.stale_scan_s;
        corridor.zero_is_no_return = self.driver.zero_is_no_return;
        corridor
    }

    /// The room that the lines of a map leave for this vehicle.
    pub fn turning(&self) -> Turning {
        let Self { shield, vehicle, driver, pace, .. } = self;
        let body = &vehicle.body;
        let of_shield = shield.vehicle_margin.max(0.5 * body.width_m) + shield.fence_margin;
        let of_guard = self.contract.of(self).map_or(0.0, |it| it.half_width + errors_m(&it));
        let speed_mps = pace.cruise_mps.min(shield.max_speed).min(Pace::default().cruise_mps);
        Turning::of(Geometry {
            nose_m: body.front_m,
            tail_m: body.rear_m,
            width_m: body.width_m,
            wheelbase_m: body.wheelbase_m,
            track_m: body.track_m,
            over_tyres_m: body.over_tyres_m(),
            max_curvature: shield.max_curvature,
            half_corridor_m: of_shield.max(of_guard),
            obstacle_margin_m: shield.obstacle_margin,
            look_ahead_m: driver.look_ahead_m + driver.look_ahead_s * speed_mps,
            max_slope: self.max_slope(),
        })
    }

    /// The side slope that the vehicle may be on, or less if its brakes have no contract there.
    fn max_slope(&self) -> f64 {
        let limit = self.vehicle.body.max_side_slope;
        let holds = |slope: f64| Contract { slope, ..self.contract }.of(self).is_ok();
        let slopes = (0..).map(|step| limit - SLOPE_STEP * f64::from(step));
        let mut steeper = slopes.take_while(|&slope| slope > self.contract.slope);
        steeper.find(|&slope| holds(slope)).unwrap_or(self.contract.slope.min(limit))
    }

    /// What a path for this vehicle depends on. Its pace asks for no more than the vehicle can do.
    pub fn limits(&self, grip: Grip) -> Limits {
        let (steering, drive) = (&self.vehicle.steering, &self.vehicle.drive);
        let lock_s = steering.lock_deg / steering.rate_deg_s;
        let pace = Pace {
            cruise_mps: self.cruise_mps(),
            acceleration_mps2: self.pace.acceleration_mps2.min(drive.acceleration_mps2),
            steering_rate: (STEERING_SHARE * steering.max_curvature / lock_s)
                .min(self.pace.steering_rate),
            cusp_s: self.pace.cusp_s.max(drive.shift_s + 1.5 * lock_s),
            ..self.pace
        };
        let slowing = self.contract.of(self).map_or(Slowing::default(), |it| slowing(&it));
        Limits { shield: self.shield, shaping: self.shaping, pace, grip, slowing }
    }

    /// The reference driver's speed where nothing limits it, which the guard must let it keep.
    pub fn cruise_mps(&self) -> f64 {
        let open_mps = self.contract.of(self).map(|contract| {
            let open_mps = open_speed_mps(&contract, 0.0);
            if open_mps < contract.max_speed { CRUISE_SHARE * open_mps } else { open_mps }
        });
        self.pace.cruise_mps.min(open_mps.unwrap_or(f64::INFINITY).max(self.driver.creep_mps))
    }
}

/// How far the nose may be from where the sensors have it.
fn errors_m(contract: &guard::Params) -> f64 {
    contract.position_error + contract.heading_error * contract.front.max(contract.rear)
}

/// How a vehicle with some contract gets down to a speed limit.
#[inline]
pub(crate) fn slowing(contract: &guard::Params) -> Slowing {
    let length_m = contract.front.max(contract.rear);
    Slowing {
        // After three lags a speed has made up 95 % of the gap to its command.
        reaction_s: STEP_S + contract.delay + 3.0 * contract.speed_lag,
        braking_mps2: contract.braking,
        reach_m: (length_m * length_m + contract.half_width * contract.half_width).sqrt()
            + errors_m(contract),
        overspeed_mps: contract.overspeed,
        top_speed_mps: contract.max_speed,
    }
}
