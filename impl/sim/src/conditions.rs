//! What differs from one mission to the next: the soil, the build of the vehicle, and noise.

use fieldproof_onboard::vehicle::extremes::spread;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use crate::params::{OutOfRange, Params, within};

/// The soil, hardware variation and noise of a mission. They stay the same while it runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Conditions {
    /// The soil's water content: 0.5 is dry, 1.15 wet, and 2 a bog.
    pub soil_water: f64,
    /// The scale of the spread in lags and steering: 0 for none, 1 for the full spread.
    pub wire_spread: f64,
    /// The scale of the shift in mass, tyres and engine.
    pub hardware_shift: f64,
    /// Decides the spread and the shift, so that equal conditions give the same vehicle.
    pub hardware_seed: u64,
    /// The scale of the noise of the sensors.
    pub sensor_noise: f64,
}

impl Default for Conditions {
    fn default() -> Self {
        Self::DRY
    }
}

/// One vehicle's true parameters, after the random spread and shift.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hardware {
    pub params: Params,
    /// The true curvature for each unit that the steering wheel shows.
    pub steering_gain: f64,
    /// The true curvature when the wheel shows straight ahead.
    pub steering_offset: f64,
}

impl Conditions {
    /// Dry soil, the nominal vehicle and exact sensors.
    pub const DRY: Self = Self {
        soil_water: 0.5,
        wire_spread: 0.0,
        hardware_shift: 0.0,
        hardware_seed: 0,
        sensor_noise: 0.0,
    };
    /// Wet soil, the nominal vehicle and exact sensors.
    pub const WET: Self = Self { soil_water: 1.15, ..Self::DRY };

    /// Dry soil, and a vehicle drawn from the full spread and shift.
    pub fn shifted(hardware_seed: u64) -> Self {
        Self { wire_spread: 1.0, hardware_shift: 1.0, hardware_seed, ..Self::DRY }
    }

    /// These conditions with full sensor noise and half the spread of the drive-by-wire.
    pub fn noisy(self, hardware_seed: u64) -> Self {
        Self { sensor_noise: 1.0, wire_spread: 0.5, hardware_seed, ..self }
    }

    /// Refuses the first value that is outside its range.
    pub fn check(&self) -> Result<(), OutOfRange> {
        within("soil_water", self.soil_water, 0.0..=2.0)?;
        within("wire_spread", self.wire_spread, 0.0..=2.0)?;
        within("hardware_shift", self.hardware_shift, 0.0..=2.0)?;
        within("sensor_noise", self.sensor_noise, 0.0..=10.0)
    }

    pub(crate) fn hardware(&self, mut params: Params) -> Hardware {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self.hardware_seed);
        let mut up_to = |share: f64| share * (2.0 * random.random::<f64>() - 1.0);
        let (wire, shift) = (self.wire_spread, self.hardware_shift);
        params.steering.lag_s *= 1.0 + up_to(spread::STEERING_LAG * wire);
        params.steering.rate_deg_s *= 1.0 + up_to(spread::STEERING_RATE * wire);
        params.drive.lag_s *= 1.0 + up_to(spread::SPEED_LAG * wire);
        params.drive.acceleration_mps2 *= 1.0 + up_to(spread::PEDALS * wire);
        params.drive.braking_mps2 *= 1.0 + up_to(spread::PEDALS * wire);
        params.body.mass_kg *= 1.0 + up_to(spread::MASS * shift);
        params.body.tyre_diameter_m *= 1.0 + up_to(spread::TYRE * shift);
        // The fuel for each joule of work never falls below that joule.
        params.drive.efficiency =
            (params.drive.efficiency * (1.0 + up_to(spread::EFFICIENCY * shift))).min(1.0);
        Hardware {
            steering_gain: 1.0 + up_to(spread::STEERING_GAIN * wire),
            steering_offset: up_to(spread::STEERING_OFFSET * wire) * params.steering.max_curvature,
            params,
        }
    }
}
