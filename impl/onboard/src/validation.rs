//! The check that a vehicle can be driven with its parameters.

use crate::contract::Unguardable;
use crate::params::Params;
use crate::range::{OutOfRange, within};
use crate::time::STEP_S;

/// Parameters that cannot be driven with.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BadParams {
    /// A value of the vehicle's description is out of its range.
    #[error("vehicle.{0}")]
    Vehicle(OutOfRange),
    /// The vehicle fails the check of its contract.
    #[error(transparent)]
    Contract(#[from] Unguardable),
    /// A value outside the vehicle's description is out of its range.
    #[error(transparent)]
    Other(#[from] OutOfRange),
}

impl Params {
    /// Names the first value that missions cannot be driven with.
    pub fn check(&self) -> Result<(), BadParams> {
        self.check_ranges()?;
        Ok(self.contract.of(self).map(drop)?)
    }

    /// Checks each range but not the contract, for a log that was written without the guard.
    pub fn check_ranges(&self) -> Result<(), BadParams> {
        let Self { shield, contract, guard, pace, driver, task, .. } = self;
        self.vehicle.check().map_err(BadParams::Vehicle)?;
        within("contract.soil_water", contract.soil_water, 0.0..=2.0)?;
        within("contract.wire_spread", contract.wire_spread, 0.0..=2.0)?;
        within("contract.hardware_shift", contract.hardware_shift, 0.0..=2.0)?;
        within("contract.sensor_noise", contract.sensor_noise, 0.0..=10.0)?;
        within("contract.slope", contract.slope, 0.0..=1.0)?;
        // The proved watchdog lets a command act for this long.
        within("contract.command_timeout_s", contract.command_timeout_s, 0.18..=2.0)?;
        within("contract.overspeed_mps", contract.overspeed_mps, 0.0..=1.0)?;
        within("contract.steering_error", contract.steering_error, 0.0..=1.0)?;
        within("contract.smallest_thing_m", contract.smallest_thing_m, 0.01..=5.0)?;
        within("guard.max_speed_mps", guard.max_speed_mps.unwrap_or(1.0), 0.3..=30.0)?;
        within("guard.max_lateral_mps2", guard.max_lateral_mps2.unwrap_or(1.0), 0.1..=20.0)?;
        within("guard.person_speed_mps", guard.person_speed_mps, 0.0..=20.0)?;
        within("guard.creep_mps", guard.creep_mps, 0.0..=2.0)?;
        within("guard.map_tolerance_m", guard.map_tolerance_m.unwrap_or(0.0), 0.0..=5.0)?;
        within("guard.standoff_m", guard.standoff_m, 0.0..=5.0)?;
        within("shaping.control_step", self.shaping.control_step, STEP_S..=STEP_S)?;
        let full_lock = self.vehicle.steering.max_curvature;
        within("shield.max_curvature", shield.max_curvature, 0.02..=full_lock)?;
        within("shield.max_speed", shield.max_speed, 0.3..=self.vehicle.drive.top_speed_mps)?;
        within("pace.lane_limit_mps", pace.lane_limit_mps, 0.3..=30.0)?;
        within("pace.edge_band_limit_mps", pace.edge_band_limit_mps, 0.3..=30.0)?;
        within("pace.cruise_mps", pace.cruise_mps, 0.3..=30.0)?;
        within("pace.acceleration_mps2", pace.acceleration_mps2, 0.05..=10.0)?;
        within("pace.steering_rate", pace.steering_rate, 0.005..=100.0)?;
        within("pace.cusp_s", pace.cusp_s, 0.0..=60.0)?;
        within("driver.look_ahead_m", driver.look_ahead_m, 0.2..=20.0)?;
        within("driver.look_ahead_s", driver.look_ahead_s, 0.0..=5.0)?;
        within("driver.look_ahead_per_error", driver.look_ahead_per_error, 0.0..=10.0)?;
        within("driver.steering_slack", driver.steering_slack, 0.001..=10.0)?;
        within("driver.preview_s", driver.preview_s, 0.0..=5.0)?;
        // A slower request would never change the gear.
        within("driver.creep_mps", driver.creep_mps, self.gear.band.next_up()..=2.0)?;
        within("driver.astray_m", driver.astray_m, 0.0..=1000.0)?;
        within("driver.link_delay_s", driver.link_delay_s, 0.0..=0.2)?;
        within("driver.stale_scan_s", driver.stale_scan_s, 0.0..=5.0)?;
        within("task.time_limit_ratio", task.time_limit_ratio, 0.1..=100.0)?;
        within("task.entry_m", task.entry_m, 0.5..=20.0)?;
        within("task.home_m", task.home_m, 0.1..=100.0)?;
        within("task.home_deg", task.home_deg, 0.1..=90.0)?;
        within("task.stopped_mps", task.stopped_mps, 0.001..=1.0)?;
        within("task.deep_in_crop_m", task.deep_in_crop_m, 0.0..=9.0)?;
        within("task.stuck_slip", task.stuck_slip, 0.0..=1.0)?;
        within("task.stuck_mps", task.stuck_mps, 0.0..=5.0)?;
        within("task.stuck_s", task.stuck_s, STEP_S..=600.0)?;
        within("task.plan_slip", task.plan_slip, 0.0..=1.0)?;
        within("task.plan_rut_m", task.plan_rut_m, 0.0..=10.0)?;
        within("task.lost_m", task.lost_m.unwrap_or(0.0), 0.0..=1000.0)?;
        Ok(within("task.stalled_s", task.stalled_s.unwrap_or(STEP_S), STEP_S..=3600.0)?)
    }
}
