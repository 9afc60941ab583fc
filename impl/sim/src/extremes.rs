//! The worst that a simulated vehicle does under any draw of some conditions, on any surface.

use crate::conditions::{Conditions, spread};
use crate::motion::FINAL_BRAKING_MPS2;
use crate::noise::MOST_DEVIATIONS;
use crate::soil::Soils;
use crate::{GRAVITY_MPS2, Params};

/// Bounds on the rates and the errors of a vehicle. The guard's contract follows from them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extremes {
    /// The longest time constant of the speed.
    pub speed_lag_s: f64,
    /// The fastest that it speeds up.
    pub acceleration_mps2: f64,
    /// The weakest of its full braking, on the worst ground and downhill.
    pub braking_mps2: f64,
    /// The least that a stop command slows it.
    pub final_braking_mps2: f64,
    /// The fastest that the steering's curvature changes, in 1/m each second.
    pub steering_rate: f64,
    /// How far the steering runs on from that rate before it has stopped, in 1/m.
    pub steering_overshoot: f64,
    /// The largest true curvature for each unit that the steering shows.
    pub steering_gain: f64,
    /// The largest true curvature when it shows straight ahead.
    pub steering_offset: f64,
    /// The largest side slip across the slope, in radians.
    pub side_slip: f64,
    /// What each m/s² of lateral acceleration adds to that.
    pub cornering_slip: f64,
    /// The largest error of the position.
    pub position_error_m: f64,
    /// Of the heading.
    pub heading_error_rad: f64,
    /// Of the speed.
    pub speed_error_mps: f64,
    /// Of a range.
    pub range_error_m: f64,
}

impl Extremes {
    /// Those of a vehicle on ground that rises by up to `slope` for each metre.
    pub fn of(params: &Params, conditions: &Conditions, slope: f64) -> Self {
        let Params { mut body, steering, drive, noise, .. } = *params;
        let (wire, shift) = (conditions.wire_spread, conditions.hardware_shift);
        body.mass_kg *= 1.0 + spread::MASS * shift;
        body.tyre_diameter_m *= 1.0 - spread::TYRE * shift;
        let soils = Soils::new(&body, conditions.soil_water);
        let cornering = soils.least(|soil| soil.cornering());
        let braking_mps2 = f64::min(
            drive.braking_mps2 * (1.0 - spread::PEDALS * wire),
            (soils.least(|soil| soil.hold()) - slope) * GRAVITY_MPS2,
        );
        let per_degree = steering.max_curvature / steering.lock_deg;
        let rate_deg_s = steering.rate_deg_s * (1.0 + spread::STEERING_RATE * wire);
        let run_on_deg = rate_deg_s * rate_deg_s / (2.0 * steering.acceleration_deg_s2);
        let error = |deviation: f64| MOST_DEVIATIONS * conditions.sensor_noise * deviation;
        Self {
            speed_lag_s: drive.lag_s * (1.0 + spread::SPEED_LAG * wire),
            acceleration_mps2: drive.acceleration_mps2 * (1.0 + spread::PEDALS * wire),
            braking_mps2,
            final_braking_mps2: braking_mps2.min(FINAL_BRAKING_MPS2),
            steering_rate: rate_deg_s * per_degree,
            steering_overshoot: run_on_deg.min(2.0 * steering.lock_deg) * per_degree,
            steering_gain: 1.0 + spread::STEERING_GAIN * wire,
            steering_offset: spread::STEERING_OFFSET * wire * steering.max_curvature,
            side_slip: slope / cornering,
            cornering_slip: 1.0 / (GRAVITY_MPS2 * cornering),
            position_error_m: error(noise.position_m) * std::f64::consts::SQRT_2,
            heading_error_rad: error(noise.yaw_deg.to_radians()),
            speed_error_mps: error(noise.speed_mps),
            range_error_m: error(noise.range_m),
        }
    }
}
