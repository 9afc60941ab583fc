//! What follows from the declared vehicle for its map and its paths.

use fieldproof_checked::guard;
use fieldproof_map::rules::Slowing;
use fieldproof_map::{Geometry, Turning};
use fieldproof_route::{Grip, Limits, Pace};

use crate::contract::{Contract, open_speed_mps};
use crate::params::Params;
use crate::time::STEP_S;

/// Of the speed that the guard allows on open ground. The rest is room for steering and noise.
const CRUISE_SHARE: f64 = 0.95;
/// Of the rate of the steering. The rest is room to correct with.
const STEERING_SHARE: f64 = 0.8;
/// The steps in which the steepest ground with a contract is sought.
const SLOPE_STEP: f64 = 0.01;

impl Params {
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
        // After three lags a speed has gone 95 % of the way to its command.
        reaction_s: STEP_S + contract.delay + 3.0 * contract.speed_lag,
        braking_mps2: contract.braking,
        reach_m: (length_m * length_m + contract.half_width * contract.half_width).sqrt()
            + errors_m(contract),
        overspeed_mps: contract.overspeed,
        top_speed_mps: contract.max_speed,
    }
}
