//! All that decides how a mission is driven and judged.

use fieldproof_checked::{WellFormed, gear, launch_hold, residual, reward, shaping, shield};
use fieldproof_route::Pace;
use serde::{Deserialize, Serialize};

use crate::vehicle::{self, Scanner};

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
    /// The potential of the reward shaping.
    pub shaping: WellFormed<shaping::Params>,
    /// The terms of the reward.
    pub reward: WellFormed<reward::Params>,
    /// The description of the vehicle.
    pub vehicle: vehicle::Params,
    /// The worst conditions that the vehicle is declared to meet.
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
    /// The look-ahead distance of a vehicle that stands.
    pub look_ahead_m: f64,
    /// The look-ahead grows by the distance that is driven in this time.
    pub look_ahead_s: f64,
    /// The look-ahead grows by this many times the cross-track error, for a gentle return.
    pub look_ahead_per_error: f64,
    /// The driver slows down when the steering is further than this from its command, in 1/m.
    pub steering_slack: f64,
    /// The driver reads the path's speed, and the shield its cap, this long ahead.
    pub preview_s: f64,
    /// The least speed that the driver asks for, other than 0.
    pub creep_mps: f64,
    /// A pose this far outside the corridor is not trusted, and gives a stop.
    pub astray_m: f64,
    /// The time that a command takes to reach the actuators.
    pub link_delay_s: f64,
    /// A scan that is older than this gives a stop.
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
    /// A mission ends this near to the heading of home, or to its opposite.
    pub home_deg: f64,
    /// Below this speed the vehicle is stopped.
    pub stopped_mps: f64,
    /// A mission fails with the centre of the vehicle deeper in the crop.
    pub deep_in_crop_m: f64,
    /// The slip above which a slow vehicle may be stuck.
    pub stuck_slip: f64,
    /// The speed below which a slipping vehicle may be stuck.
    pub stuck_mps: f64,
    /// The vehicle is stuck when it has slipped and been slow for this long.
    pub stuck_s: f64,
    /// A plan avoids what the reference driver drives with more sustained slip.
    pub plan_slip: f64,
    /// A plan avoids what the reference driver drives with deeper ruts.
    pub plan_rut_m: f64,
    /// For training: a mission fails this far outside the corridor.
    pub lost_m: Option<f64>,
    /// For training: a mission fails after a stand of this long.
    pub stalled_s: Option<f64>,
}

/// The limits that the guard holds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Guard {
    /// The hard cap on the speed. If it is not set, it is the shield's.
    pub max_speed_mps: Option<f64>,
    /// The hard limit on the lateral acceleration. If it is not set, it is twice the shield's.
    pub max_lateral_mps2: Option<f64>,
    /// How fast a thing that is not on the map may move.
    pub person_speed_mps: f64,
    /// The speed that the vehicle is down to before such a thing can reach it. 0 is at rest.
    pub creep_mps: f64,
    /// The extra room that the guard keeps at the end which the vehicle drives towards.
    pub standoff_m: f64,
    /// A return this near to a wall of the map is that wall, and no person. If it is not set, it
    /// follows from the errors of the sensors.
    pub map_tolerance_m: Option<f64>,
}

impl Default for Guard {
    fn default() -> Self {
        Self {
            max_speed_mps: None,
            max_lateral_mps2: None,
            person_speed_mps: 2.5,
            creep_mps: 0.3,
            standoff_m: 0.1,
            map_tolerance_m: None,
        }
    }
}

/// The worst that the vehicle of [`Params::vehicle`] is declared to meet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Contract {
    /// The wettest soil: 0.5 is dry, 1.15 wet, and 2 a bog.
    pub soil_water: f64,
    /// The scale of the spread in lags and steering: 0 for none, 1 for the full spread.
    pub wire_spread: f64,
    /// The scale of the shift in mass, tyres and engine.
    pub hardware_shift: f64,
    /// The scale of the noise of the sensors. An error is at most 3.5 times its standard deviation.
    pub sensor_noise: f64,
    /// The steepest ground, as its rise for each metre.
    pub slope: f64,
    /// The drive-by-wire stops by itself when a command is this old.
    pub command_timeout_s: f64,
    /// The most by which the vehicle speeds up beyond a command.
    pub overspeed_mps: f64,
    /// The largest error of the measured steering, in 1/m.
    pub steering_error: f64,
    /// The width of the smallest standing thing that the vehicle must see in time.
    pub smallest_thing_m: f64,
}

impl Default for Contract {
    fn default() -> Self {
        Self {
            soil_water: 1.15,
            wire_spread: 1.0,
            hardware_shift: 1.0,
            sensor_noise: 1.0,
            slope: 0.1,
            command_timeout_s: 0.2,
            overspeed_mps: 0.02,
            steering_error: 0.001,
            smallest_thing_m: Scanner::SMALLEST_SEEN_M,
        }
    }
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
