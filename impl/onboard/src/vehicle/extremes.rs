//! The worst that a vehicle does within the conditions that it is declared for, on any surface.

use super::soil::Soils;
use super::{GRAVITY_MPS2, Params};

/// The least braking under a stop command, so that the lag ends at rest.
pub const FINAL_BRAKING_MPS2: f64 = 0.5;
/// No error of a sensor is larger than this many standard deviations.
pub const MAX_DEVIATIONS: f64 = 3.5;

/// By which share each part of a vehicle differs at most, at a spread or a shift of 1.
#[expect(missing_docs, reason = "each is named after its parameter")]
pub mod spread {
    pub const STEERING_LAG: f64 = 0.25;
    pub const STEERING_RATE: f64 = 0.1;
    pub const STEERING_GAIN: f64 = 0.04;
    /// Of full lock.
    pub const STEERING_OFFSET: f64 = 0.01;
    pub const SPEED_LAG: f64 = 0.2;
    /// The limits of speeding up and of braking.
    pub const PEDALS: f64 = 0.15;
    pub const MASS: f64 = 0.2;
    pub const TYRE: f64 = 0.03;
    pub const EFFICIENCY: f64 = 0.1;
}

/// Bounds on the rates and the errors of a vehicle. The guard's contract follows from them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Extremes {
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
    /// The largest error of the heading.
    pub heading_error_rad: f64,
    /// The largest error of the speed.
    pub speed_error_mps: f64,
    /// The largest error of a range.
    pub range_error_m: f64,
}

impl Extremes {
    /// The bounds of a vehicle at a soil water, at the scales of its spread, its shift and its
    /// noise, and on ground that rises by up to `slope` for each metre.
    pub fn of(
        params: &Params,
        [soil_water, wire, shift, noise_scale]: [f64; 4],
        slope: f64,
    ) -> Self {
        let Params { mut body, steering, drive, noise, .. } = *params;
        body.mass_kg *= 1.0 + spread::MASS * shift;
        body.tyre_diameter_m *= 1.0 - spread::TYRE * shift;
        let soils = Soils::new(&body, soil_water);
        let cornering = soils.least(|soil| soil.cornering());
        let braking_mps2 = f64::min(
            drive.braking_mps2 * (1.0 - spread::PEDALS * wire),
            (soils.least(|soil| soil.hold()) - slope) * GRAVITY_MPS2,
        );
        let per_degree = steering.max_curvature / steering.lock_deg;
        let rate_deg_s = steering.rate_deg_s * (1.0 + spread::STEERING_RATE * wire);
        let run_on_deg = rate_deg_s * rate_deg_s / (2.0 * steering.acceleration_deg_s2);
        let error = |deviation: f64| MAX_DEVIATIONS * noise_scale * deviation;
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
