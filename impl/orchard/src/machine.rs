//! The short description of a machine in an orchard's file, from which its [`Params`] follow.

use fieldproof_checked::{Refusal, shield};
use fieldproof_fleet::Params;
use fieldproof_fleet::contract::Contract;
use fieldproof_map::Point;
use fieldproof_onboard::orchard::{self, Turn, corners};
use fieldproof_sim::params::{Body, Scanner, Steering, within};
use fieldproof_sim::{Conditions, OutOfRange};
use serde::{Deserialize, Serialize};

/// What the shield keeps free along the commanded arc, after the stopping distance. It is short, since
/// the machine passes trunks at arm's length and walking pace, and the speed follows within 0.3 s.
const OBSTACLE_MARGIN_M: f64 = 0.2;
/// What the shield keeps free beside each flank.
const FLANK_MARGIN_M: f64 = 0.05;

/// An Ackermann machine. Lengths count from the rear axle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Machine {
    /// The distance to the nose.
    pub front_m: f64,
    /// The distance to the tail.
    pub rear_m: f64,
    /// The width of the body.
    pub width_m: f64,
    /// The distance to the front axle.
    pub wheelbase_m: f64,
    /// The angle of the front wheels at full lock.
    pub max_steer_rad: f64,
    /// The fastest that the front wheels turn.
    pub steer_rate_rad_s: f64,
    /// The time constant of the steering, below its rate limit.
    pub steer_lag_s: f64,
    /// The speed on a straight.
    pub row_speed_mps: f64,
    /// The speed on an arc, and backwards.
    pub turn_speed_mps: f64,
    /// The longest range of the scanner, which sits above the front axle.
    pub scan_reach_m: f64,
}

impl Default for Machine {
    fn default() -> Self {
        Self {
            front_m: 2.5,
            rear_m: 0.6,
            width_m: 0.9,
            wheelbase_m: 2.2,
            max_steer_rad: 0.7,
            steer_rate_rad_s: 0.8,
            steer_lag_s: 0.15,
            row_speed_mps: 1.5,
            turn_speed_mps: 0.5,
            scan_reach_m: 15.0,
        }
    }
}

impl Machine {
    /// Names the first value that is out of its range.
    pub fn check(&self) -> Result<(), OutOfRange> {
        within("machine.front_m", self.front_m, 0.3..=8.0)?;
        within("machine.rear_m", self.rear_m, 0.0..=4.0)?;
        within("machine.width_m", self.width_m, 0.3..=4.0)?;
        within("machine.wheelbase_m", self.wheelbase_m, 0.3..=8.0)?;
        within("machine.max_steer_rad", self.max_steer_rad, 0.1..=1.3)?;
        within("machine.steer_rate_rad_s", self.steer_rate_rad_s, 0.1..=10.0)?;
        within("machine.steer_lag_s", self.steer_lag_s, 0.02..=0.5)?;
        within("machine.row_speed_mps", self.row_speed_mps, 0.3..=3.0)?;
        within("machine.turn_speed_mps", self.turn_speed_mps, 0.3..=1.5)?;
        within("machine.scan_reach_m", self.scan_reach_m, 10.0..=50.0)?;
        let radii_m = (500.0 * self.width_m + 500.0).round() / 1e3..=15.0;
        within("the turning radius in metres", self.least_radius_m(), radii_m)
    }

    /// The radius of the rear axle at full lock.
    pub fn least_radius_m(&self) -> f64 {
        self.wheelbase_m / libm::tan(self.max_steer_rad)
    }

    /// The angle of the front wheels at a curvature.
    pub fn steer_rad(&self, curvature: f64) -> f64 {
        libm::atan(curvature * self.wheelbase_m)
    }

    /// The corners of the body, for a rear axle at a place and a heading.
    pub fn corners(&self, at: Point, heading: Point) -> [Point; 4] {
        let half_m = 0.5 * self.width_m;
        let body = [Point::new(-self.rear_m, -half_m), Point::new(self.front_m, half_m)];
        corners(body).map(|corner| at + heading.rotate(corner))
    }

    pub(crate) fn body(&self) -> Body {
        Body {
            front_m: self.front_m,
            rear_m: self.rear_m,
            width_m: self.width_m,
            wheelbase_m: self.wheelbase_m,
            track_m: 0.8 * self.width_m,
            tyre_width_m: 0.2 * self.width_m,
            mass_kg: 600.0,
            ..Body::default()
        }
    }

    /// All of the machine's parameters, for its controller and for the simulator. The speeds become
    /// the shield's limits.
    pub fn params(&self) -> Result<Params, Refusal> {
        let (mut params, max_curvature) = (Params::default(), 1.0 / self.least_radius_m());
        params.shield = shield::check(shield::Params {
            max_curvature,
            min_speed: -self.turn_speed_mps,
            max_speed: self.row_speed_mps,
            vehicle_margin: 0.5 * self.width_m,
            fence_margin: FLANK_MARGIN_M,
            obstacle_margin: OBSTACLE_MARGIN_M,
            envelope_deceleration: 0.4,
            ..*params.shield
        })?;
        let vehicle = &mut params.vehicle;
        vehicle.body = self.body();
        vehicle.steering = Steering {
            max_curvature,
            lock_deg: self.max_steer_rad.to_degrees(),
            rate_deg_s: self.steer_rate_rad_s.to_degrees(),
            acceleration_deg_s2: 6.0 * self.steer_rate_rad_s.to_degrees(),
            lag_s: self.steer_lag_s,
        };
        vehicle.drive.lag_s = 0.2;
        let origin_m = self.wheelbase_m.min(self.front_m);
        vehicle.scan = Scanner { reach_m: self.scan_reach_m, origin_m, ..vehicle.scan };
        // An orchard is level, and a run widens the rest to its own conditions.
        params.contract = Contract {
            soil_water: Conditions::DRY.soil_water,
            wire_spread: 0.0,
            hardware_shift: 0.0,
            sensor_noise: 0.0,
            slope: 0.0,
            ..params.contract
        };
        params.guard.standoff_m = FLANK_MARGIN_M;
        // The reference driver is the shield's backup, so it must not cut these tight turns.
        (params.driver.look_ahead_m, params.driver.astray_m) = (1.0, 0.5);
        Ok(params)
    }
}

/// Each turn of a machine that ends `offset_m` to the left and reaches at most `room_m` up the
/// headland, the gentlest first.
pub fn ladder(machine: &Machine, offset_m: f64, room_m: f64) -> impl Iterator<Item = Turn> {
    orchard::ladder(machine.body(), machine.least_radius_m(), offset_m, room_m)
}
