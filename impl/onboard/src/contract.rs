//! The guard's contract, as it follows from the declared vehicle.

use fieldproof_checked::guard::{self, Motion};
use fieldproof_checked::residual::Command;
use fieldproof_checked::{Refusal, WellFormed};
use fieldproof_map::land::Land;
use serde::{Deserialize, Serialize};

use crate::params::Params;
use crate::range::{OutOfRange, within};
use crate::time::{STEP_S, TICK_S};
use crate::vehicle::extremes::Extremes;
use crate::vehicle::{GRAVITY_MPS2, ScanSource, Scanner};

/// The width of a child, the smallest person who is counted on.
const PERSON_M: f64 = 0.3;
/// A corner of a thing can stick out between two beams by this many times their spacing.
const SPACINGS: f64 = 1.5;
/// Nothing slows a wheeled vehicle by more than its weight does.
const HARDEST_BRAKING_MPS2: f64 = 10.0;
/// Down a slope a vehicle may roll at this many times its top speed.
const MAX_OVERSPEED: f64 = 1.5;
/// The chord of a short arc leaves the heading as a side slip of up to this does.
const CHORD_SLIP: f64 = 0.005;
/// A return is matched with the map within the errors that it has at this range.
const MATCHED_AT_M: f64 = 6.0;
/// No map is surveyed better than this.
const MIN_TOLERANCE_M: f64 = 0.1;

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
    /// The extra room that it keeps at the end which it drives towards.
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
    /// The width of the smallest standing thing that it must see in time.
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

/// The guard's check refuses the contract of a vehicle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{keys} leaves the guard no contract that it can hold: in the worst case its {refusal}")]
pub struct Unguardable {
    /// The keys of the parameter file that the refused bound follows from, the likeliest first.
    pub keys: &'static str,
    /// What the check says.
    pub refusal: Refusal,
}

impl Unguardable {
    fn new(refusal: Refusal, params: &Params, worst: &Extremes) -> Self {
        let scanner = &params.vehicle.scan;
        let is_short = scanner.sight_m(params.contract.smallest_thing_m) > 0.9 * scanner.reach_m
            || scanner.source == ScanSource::Sweep;
        let slides = worst.braking_mps2 < 0.5 * params.vehicle.drive.braking_mps2;
        let keys = match refusal.reason().split(' ').next().unwrap_or_default() {
            "braking" | "final_braking" if slides => "contract.slope (with soil_water)",
            "braking" | "final_braking" => "vehicle.drive.braking_mps2 (less contract.wire_spread)",
            "sight" if is_short => "vehicle.scan.reach_m",
            "steering_rate" => "vehicle.steering.rate_deg_s",
            "steering_overshoot" => "vehicle.steering.acceleration_deg_s2 (with rate_deg_s)",
            "side_slip" | "cornering_slip" => "contract.soil_water (with slope and the tyres)",
            "position_error" | "map_tolerance" => "vehicle.noise.position_m",
            "heading_error" => "vehicle.noise.yaw_deg",
            "speed_error" => "vehicle.noise.speed_mps",
            "range_error" => "vehicle.noise.range_m",
            "beam_spread" => "vehicle.scan.beams",
            "sight" => "vehicle.scan.beams (with beam_width_deg and contract.smallest_thing_m)",
            "person_sight" => "vehicle.scan.reach_m (with beams and guard.person_speed_mps)",
            "max_speed" => "guard.max_speed_mps",
            "max_lateral" => "guard.max_lateral_mps2",
            "blind_width" => "shield.vehicle_margin (with fence_margin)",
            _ => "[vehicle]",
        };
        Self { keys, refusal }
    }
}

impl Contract {
    /// This contract, widened to the slopes of some land.
    pub fn on(self, land: &Land) -> Self {
        Self { slope: self.slope.max(land.steepest()), ..self }
    }

    pub(crate) fn check(&self) -> Result<(), OutOfRange> {
        within("contract.soil_water", self.soil_water, 0.0..=2.0)?;
        within("contract.wire_spread", self.wire_spread, 0.0..=2.0)?;
        within("contract.hardware_shift", self.hardware_shift, 0.0..=2.0)?;
        within("contract.sensor_noise", self.sensor_noise, 0.0..=10.0)?;
        within("contract.slope", self.slope, 0.0..=1.0)?;
        // The proved watchdog lets a command act for this long.
        within("contract.command_timeout_s", self.command_timeout_s, 0.18..=2.0)?;
        within("contract.overspeed_mps", self.overspeed_mps, 0.0..=1.0)?;
        within("contract.steering_error", self.steering_error, 0.0..=1.0)?;
        within("contract.smallest_thing_m", self.smallest_thing_m, 0.01..=5.0)
    }

    /// The guard's parameters for a vehicle under this contract, if its check accepts them.
    pub fn of(&self, params: &Params) -> Result<WellFormed<guard::Params>, Unguardable> {
        let Params { vehicle, shield, driver, guard: limits, .. } = params;
        let conditions =
            [self.soil_water, self.wire_spread, self.hardware_shift, self.sensor_noise];
        let mut worst = Extremes::of(vehicle, conditions, self.slope);
        // The brakes are declared for the declared slope. On steeper ground they hold its pull too.
        let pull_mps2 = GRAVITY_MPS2 * (self.slope - params.contract.slope).max(0.0);
        let declared = Extremes::of(vehicle, conditions, params.contract.slope);
        worst.braking_mps2 = worst.braking_mps2.min(declared.braking_mps2 - pull_mps2);
        worst.final_braking_mps2 = worst.final_braking_mps2.min(worst.braking_mps2);
        let (body, scanner) = (&vehicle.body, &vehicle.scan);
        let delay = up(driver.link_delay_s + TICK_S);
        let mismatch_m =
            worst.position_error_m + worst.range_error_m + worst.heading_error_rad * MATCHED_AT_M;
        guard::check(guard::Params {
            front: body.front_m,
            rear: body.rear_m,
            half_width: 0.5 * body.width_m,
            scan_origin: scanner.origin_m,
            delay,
            command_timeout: self.command_timeout_s,
            top_speed: MAX_OVERSPEED * vehicle.drive.top_speed_mps,
            surge: up(worst.acceleration_mps2 * delay),
            overspeed: self.overspeed_mps,
            speed_lag: up(worst.speed_lag_s),
            braking: down(worst.braking_mps2),
            final_braking: down(worst.final_braking_mps2),
            hardest_braking: HARDEST_BRAKING_MPS2,
            steering_rate: up(worst.steering_rate),
            steering_overshoot: up(worst.steering_overshoot),
            steering_gain: up(worst.steering_gain),
            steering_offset: up(worst.steering_offset),
            side_slip: up(worst.side_slip + CHORD_SLIP),
            cornering_slip: up(worst.cornering_slip),
            position_error: up(worst.position_error_m),
            heading_error: up(worst.heading_error_rad),
            speed_error: up(worst.speed_error_mps),
            steering_error: self.steering_error,
            range_error: up(worst.range_error_m),
            beams: scanner.beams as u32,
            beam_spread: up(SPACINGS * scanner.spacing_rad()),
            smallest_thing: self.smallest_thing_m,
            sight: down(scanner.sight_m(self.smallest_thing_m)),
            person_sight: down(scanner.sight_m(PERSON_M)),
            max_scan_age: driver.stale_scan_s,
            scan_duration: if scanner.source == ScanSource::Sweep { STEP_S } else { 0.0 },
            max_speed: limits.max_speed_mps.unwrap_or(shield.max_speed.max(-shield.min_speed)),
            max_lateral: limits.max_lateral_mps2.unwrap_or(2.0 * shield.lateral_acceleration),
            person_speed: limits.person_speed_mps,
            creep_speed: limits.creep_mps,
            standoff: limits.standoff_m,
            map_tolerance: limits.map_tolerance_m.unwrap_or(up(mismatch_m.max(MIN_TOLERANCE_M))),
            blind_width: up(shield.vehicle_margin.max(0.5 * body.width_m) + shield.fence_margin),
        })
        .map_err(|refusal| Unguardable::new(refusal, params, &worst))
    }
}

impl Guard {
    pub(crate) fn check(&self) -> Result<(), OutOfRange> {
        within("guard.max_speed_mps", self.max_speed_mps.unwrap_or(1.0), 0.3..=30.0)?;
        within("guard.max_lateral_mps2", self.max_lateral_mps2.unwrap_or(1.0), 0.1..=20.0)?;
        within("guard.person_speed_mps", self.person_speed_mps, 0.0..=20.0)?;
        within("guard.creep_mps", self.creep_mps, 0.0..=2.0)?;
        within("guard.map_tolerance_m", self.map_tolerance_m.unwrap_or(0.0), 0.0..=5.0)?;
        within("guard.standoff_m", self.standoff_m, 0.0..=5.0)
    }
}

/// The highest steady speed along an arc that the guard accepts on open ground, with a fresh scan.
pub fn open_speed_mps(p: &WellFormed<guard::Params>, curvature: f64) -> f64 {
    let accepts = |speed: f64| {
        let input = guard::Input {
            trusted: true,
            pose: guard::Pose::default(),
            motion: Motion { speed, steering: curvature, scan_age: 0.0 },
            scan: guard::Scan { beams: p.beams, reach: p.sight.max(p.person_sight), returns: &[] },
            map: guard::Surroundings { reach: f64::INFINITY, walls: &[], corners: &[] },
        };
        guard::broken_rule(p, Default::default(), &input, Command { curvature, speed }).is_none()
    };
    let (mut low, mut high) = (0.0, p.max_speed);
    if accepts(high) {
        return high;
    }
    while high - low > 0.01 {
        let middle = 0.5 * (low + high);
        *(if accepts(middle) { &mut low } else { &mut high }) = middle;
    }
    low
}

/// A bound from above in whole thousandths, so that a person can read it. What rounding has added
/// to a whole thousandth does not count.
fn up(bound: f64) -> f64 {
    (1e3 * bound - 1e-9).ceil() / 1e3 + 0.0
}

/// The same from below.
fn down(bound: f64) -> f64 {
    (1e3 * bound + 1e-9).floor() / 1e3
}
