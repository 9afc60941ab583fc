//! Where the fuel of a control step goes.

use fieldproof_checked::number::max;
use fieldproof_onboard::vehicle::soil::Soil;
use serde::Serialize;

use crate::motion::Travel;
use crate::params::Params;
use crate::{GRAVITY_MPS2, STEP_S};

/// The energy balance of one control step. The fuel is the sum of all the other entries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Energy {
    /// The fuel burnt, at its lower heating value.
    pub fuel_j: f64,
    /// Lost in the engine and the driveline, idling included.
    pub engine_j: f64,
    /// Lost in the brakes.
    pub brake_j: f64,
    /// Lost in flexing the tyres.
    pub rolling_j: f64,
    /// Lost to the air.
    pub air_j: f64,
    /// Lost to the slip of the wheels.
    pub slip_j: f64,
    /// Lost to side slip.
    pub lateral_j: f64,
    /// Lost in making ruts.
    pub soil_j: f64,
    /// The gain in kinetic energy, which can be negative.
    pub kinetic_j: f64,
    /// The gain in potential energy, which can be negative.
    pub potential_j: f64,
}

impl Energy {
    /// The energy in a litre of petrol.
    pub const LITRE_J: f64 = 43.4e6 * 0.745;
    /// The energy in a kilowatt-hour.
    pub const KWH_J: f64 = 3.6e6;

    /// What is lost at the ground: slip, side slip and ruts.
    pub fn ground_j(&self) -> f64 {
        self.slip_j + self.lateral_j + self.soil_j
    }

    pub(crate) fn of(travel: &Travel, params: &Params, soil: &Soil) -> Self {
        let weight_n = params.body.mass_kg * GRAVITY_MPS2;
        let rutting = soil.rutting(travel.slip.abs());
        let mut energy = Self {
            rolling_j: weight_n * soil.rolling * travel.distance_m,
            air_j: weight_n * travel.drag * travel.distance_m,
            lateral_j: weight_n * travel.scrub_m,
            soil_j: weight_n * rutting * travel.distance_m,
            kinetic_j: params.body.mass_kg * travel.kinetic_j_kg,
            potential_j: weight_n * travel.climb_m,
            ..Self::default()
        };
        let thrust_j = energy.rolling_j
            + energy.air_j
            + energy.ground_j()
            + energy.kinetic_j
            + energy.potential_j;
        let thrust_n = if travel.spinning {
            weight_n * (soil.pull(travel.slip) + rutting + soil.rolling)
        } else {
            thrust_j / max(travel.distance_m, f64::MIN_POSITIVE)
        };
        energy.slip_j = max(0.0, thrust_n * (travel.tread_m - travel.distance_m));

        let (drive, wheels_j) = (&params.drive, thrust_j + energy.slip_j);
        let driving_j = max(0.0, wheels_j);
        let running_j =
            drive.idle_w * STEP_S + drive.spin_w * travel.tread_m * travel.tread_m * (1.0 / STEP_S);
        energy.fuel_j = running_j + driving_j / drive.efficiency;
        energy.engine_j = energy.fuel_j - driving_j;
        energy.brake_j = driving_j - wheels_j;
        energy
    }
}
