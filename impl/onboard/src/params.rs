//! All that decides how a mission is driven and judged.

use fieldproof_checked::{WellFormed, gear, launch_hold, residual, reward, shaping, shield};
use fieldproof_route::{Pace, Path};
use serde::{Deserialize, Serialize};

use crate::contract::{Contract, Guard, Unguardable};
use crate::corridor::{Corridor, obstacle_distance};
use crate::range::{OutOfRange, within};
use crate::sensors::Scan;
use crate::time::STEP_S;
use crate::vehicle;

/// Even the shortest path may take this long, since the vehicle may have to steer and shift first.
pub const MIN_TIME_LIMIT_S: f64 = 20.0;

/// The parameters of the vehicle and of the task. [`Params::check`] judges the parts that are not
/// [`WellFormed`] already.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Params {
    /// The limits that the shield holds.
    pub shield: WellFormed<shield::Params>,
    /// How far a policy may move the base command.
    pub residual: WellFormed<residual::Params>,
    /// The wait for the steering at a launch.
    pub launch_hold: WellFormed<launch_hold::Params>,
    /// The changes of gear.
    pub gear: WellFormed<gear::Params>,
    /// The potential.
    pub shaping: WellFormed<shaping::Params>,
    /// The terms of the reward.
    pub reward: WellFormed<reward::Params>,
    /// The description of the vehicle.
    pub vehicle: vehicle::Params,
    /// The worst that it is declared to meet.
    pub contract: Contract,
    /// The limits that the guard holds.
    pub guard: Guard,
    /// The speeds of a path.
    pub pace: Pace,
    /// The reference driver, and what it trusts.
    pub driver: Driver,
    /// When a mission is complete, and when it has failed.
    pub task: Task,
}

/// The reference driver, and what it trusts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Driver {
    /// How far ahead it aims when it stands.
    pub look_ahead_m: f64,
    /// It aims further by the way of this time.
    pub look_ahead_s: f64,
    /// And further by this many times its cross-track error, so that it comes back gently.
    pub look_ahead_per_error: f64,
    /// It slows down when the steering is further than this from its command, in 1/m.
    pub steering_slack: f64,
    /// It reads the speed, and the shield its cap, this long ahead.
    pub preview_s: f64,
    /// The least speed that it asks for, other than 0.
    pub creep_mps: f64,
    /// It stops when its pose is this far outside the corridor, since that pose is not to be trusted.
    pub astray_m: f64,
    /// The time that a command takes to reach the actuators.
    pub link_delay_s: f64,
    /// An older scan gives a stop.
    pub stale_scan_s: f64,
    /// Whether the scanner writes 0 for no return. If not, a 0 gives a stop.
    pub zero_is_no_return: bool,
}

/// When a mission is complete, and when it has failed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Task {
    /// The time limit, as a multiple of the reference time.
    pub time_limit_ratio: f64,
    /// An entry is reached, and a loop closed, from this near.
    pub entry_m: f64,
    /// A mission ends this near to home.
    pub home_m: f64,
    /// It ends this near to the heading of home, or to its opposite.
    pub home_deg: f64,
    /// Below this speed the vehicle is stopped.
    pub stopped_mps: f64,
    /// A mission fails with the centre of the vehicle deeper in the crop.
    pub deep_in_crop_m: f64,
    /// The vehicle is stuck with more slip than this,
    pub stuck_slip: f64,
    /// at less speed than this,
    pub stuck_mps: f64,
    /// for this long.
    pub stuck_s: f64,
    /// A plan avoids what the reference driver drives with more sustained slip.
    pub plan_slip: f64,
    /// A plan avoids what it drives with deeper ruts.
    pub plan_rut_m: f64,
    /// For training: a mission fails this far outside the corridor.
    pub lost_m: Option<f64>,
    /// For training: a mission fails after a stand of this long.
    pub stalled_s: Option<f64>,
}

/// Parameters that cannot be driven with.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BadParams {
    /// One of the vehicle's.
    #[error("vehicle.{0}")]
    Vehicle(OutOfRange),
    /// The vehicle fails the check of its contract.
    #[error(transparent)]
    Contract(#[from] Unguardable),
    /// Any other.
    #[error(transparent)]
    Other(#[from] OutOfRange),
}

impl Default for Params {
    fn default() -> Self {
        Self {
            shield: shield::defaults(),
            residual: residual::defaults(),
            launch_hold: launch_hold::defaults(),
            gear: gear::defaults(),
            shaping: shaping::defaults(),
            reward: reward::defaults(),
            vehicle: vehicle::Params::default(),
            contract: Contract::default(),
            guard: Guard::default(),
            pace: Pace::default(),
            driver: Driver::default(),
            task: Task::default(),
        }
    }
}

impl Default for Driver {
    fn default() -> Self {
        Self {
            look_ahead_m: 2.0,
            look_ahead_s: 0.8,
            look_ahead_per_error: 1.0,
            steering_slack: 0.04,
            preview_s: 0.5,
            creep_mps: 0.4,
            astray_m: 10.0,
            link_delay_s: 0.02,
            stale_scan_s: 0.3,
            zero_is_no_return: false,
        }
    }
}

impl Default for Task {
    fn default() -> Self {
        Self {
            time_limit_ratio: 1.5,
            entry_m: 2.0,
            home_m: 3.0,
            home_deg: 20.0,
            stopped_mps: 0.1,
            deep_in_crop_m: 6.0,
            stuck_slip: 0.4,
            stuck_mps: 0.3,
            stuck_s: 3.0,
            plan_slip: 0.3,
            plan_rut_m: 0.08,
            lost_m: None,
            stalled_s: None,
        }
    }
}

impl Params {
    /// Names the first value that missions cannot be driven with.
    pub fn check(&self) -> Result<(), BadParams> {
        self.check_ranges()?;
        Ok(self.contract.of(self).map(drop)?)
    }

    /// The same without the check of the contract, for a log that was written without the guard.
    pub fn check_ranges(&self) -> Result<(), BadParams> {
        let Self { shield, pace, driver, task, .. } = self;
        self.vehicle.check().map_err(BadParams::Vehicle)?;
        self.contract.check()?;
        self.guard.check()?;
        within("shaping.control_step", self.shaping.control_step, STEP_S..=STEP_S)?;
        within(
            "shield.max_curvature",
            shield.max_curvature,
            0.02..=self.vehicle.steering.max_curvature,
        )?;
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

    /// The time that a whole path may take.
    pub fn time_limit_s(&self, path: &Path) -> f64 {
        (self.patience() * path.reference_time_s).max(MIN_TIME_LIMIT_S)
    }

    /// The radius of the rear axle's tightest turn within the shield's limit.
    pub fn least_radius_m(&self) -> f64 {
        1.0 / self.shield.max_curvature
    }

    /// Whether the shield lets through a speed for which the gear logic shifts to reverse.
    pub fn can_reverse(&self) -> bool {
        self.shield.min_speed < -self.gear.band
    }

    /// The time limit, as a multiple of a path's reference time.
    pub fn patience(&self) -> f64 {
        self.task.time_limit_ratio * self.sight_delay()
    }

    /// How many times its reference time a drive takes because the scan is short-sighted.
    fn sight_delay(&self) -> f64 {
        let empty =
            Scan::new(&vec![f64::INFINITY; self.vehicle.scan.beams], self.vehicle.scan.reach_m);
        let free_m = obstacle_distance(&empty, 0.0, false, &self.corridor());
        let cap_mps = shield::stop_cap(&self.shield, free_m - self.shield.obstacle_margin);
        // A vehicle that sees too little to move at all runs out of time like any other.
        (self.cruise_mps() / cap_mps.max(self.driver.creep_mps)).max(1.0)
    }

    /// The body that the shield sweeps through a scan.
    pub fn corridor(&self) -> Corridor {
        let mut corridor = Corridor::new(&self.vehicle, &self.shield);
        corridor.stale_after_s = self.driver.stale_scan_s;
        corridor.zero_is_no_return = self.driver.zero_is_no_return;
        corridor
    }
}
