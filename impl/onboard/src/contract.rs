//! The guard's contract, as it follows from the declared vehicle.

use std::f64::consts::SQRT_2;

use fieldproof_checked::guard::{self, Motion};
use fieldproof_checked::residual::Command;
use fieldproof_checked::{Refusal, WellFormed};
use fieldproof_map::land::Land;

use crate::params::Params;
pub use crate::params::{Contract, Guard};
use crate::time::{STEP_S, TICK_S};
use crate::vehicle::extremes::{FINAL_BRAKING_MPS2, MAX_DEVIATIONS, spread};
use crate::vehicle::soil::{Soil, Soils};
use crate::vehicle::{self, GRAVITY_MPS2, ScanSource};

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

/// The guard's check refuses the contract of a vehicle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{keys} leaves the guard no contract that it can hold: in the worst case its {refusal}")]
pub struct Unguardable {
    /// The keys of the parameter file that the refused bound follows from, the likeliest first.
    pub keys: &'static str,
    /// Why the guard's check refuses the contract.
    pub refusal: Refusal,
}

impl Unguardable {
    fn new(refusal: Refusal, params: &Params, weakest_braking_mps2: f64) -> Self {
        let scanner = &params.vehicle.scan;
        let is_short = scanner.sight_m(params.contract.smallest_thing_m) > 0.9 * scanner.reach_m
            || scanner.source == ScanSource::Sweep;
        let slides = weakest_braking_mps2 < 0.5 * params.vehicle.drive.braking_mps2;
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

    /// The guard's parameters for a vehicle under this contract, if its check accepts them.
    pub fn of(&self, params: &Params) -> Result<WellFormed<guard::Params>, Unguardable> {
        let Params { vehicle, shield, driver, guard: limits, .. } = params;
        let vehicle::Params { body, steering, drive, scan: scanner, noise } = vehicle;
        let (wire, soils) = (self.wire_spread, self.softest_soils(*body));
        let (hold, cornering) = (soils.least(Soil::hold), soils.least(Soil::cornering));

        let brakes_mps2 = drive.braking_mps2 * (1.0 - spread::PEDALS * wire);
        let downhill_mps2 = |slope: f64| brakes_mps2.min((hold - slope) * GRAVITY_MPS2);
        // The brakes are declared for the declared slope. On steeper ground they hold its pull too.
        let pull_mps2 = GRAVITY_MPS2 * (self.slope - params.contract.slope).max(0.0);
        let braking_mps2 =
            downhill_mps2(self.slope).min(downhill_mps2(params.contract.slope) - pull_mps2);

        let per_degree = steering.max_curvature / steering.lock_deg;
        let rate_deg_s = steering.rate_deg_s * (1.0 + spread::STEERING_RATE * wire);
        let run_on_deg = rate_deg_s * rate_deg_s / (2.0 * steering.acceleration_deg_s2);

        let error = |deviation: f64| MAX_DEVIATIONS * self.sensor_noise * deviation;
        let position_error_m = error(noise.position_m) * SQRT_2;
        let heading_error_rad = error(noise.yaw_deg.to_radians());
        let mismatch_m = position_error_m + error(noise.range_m) + heading_error_rad * MATCHED_AT_M;

        let delay = up(driver.link_delay_s + TICK_S);
        guard::check(guard::Params {
            front: body.front_m,
            rear: body.rear_m,
            half_width: 0.5 * body.width_m,
            scan_origin: scanner.origin_m,
            delay,
            command_timeout: self.command_timeout_s,
            top_speed: MAX_OVERSPEED * drive.top_speed_mps,
            surge: up(drive.acceleration_mps2 * (1.0 + spread::PEDALS * wire) * delay),
            overspeed: self.overspeed_mps,
            speed_lag: up(drive.lag_s * (1.0 + spread::SPEED_LAG * wire)),
            braking: down(braking_mps2),
            final_braking: down(braking_mps2.min(FINAL_BRAKING_MPS2)),
            hardest_braking: HARDEST_BRAKING_MPS2,
            steering_rate: up(rate_deg_s * per_degree),
            steering_overshoot: up(run_on_deg.min(2.0 * steering.lock_deg) * per_degree),
            steering_gain: up(1.0 + spread::STEERING_GAIN * wire),
            steering_offset: up(spread::STEERING_OFFSET * wire * steering.max_curvature),
            side_slip: up(self.slope / cornering + CHORD_SLIP),
            cornering_slip: up(1.0 / (GRAVITY_MPS2 * cornering)),
            position_error: up(position_error_m),
            heading_error: up(heading_error_rad),
            speed_error: up(error(noise.speed_mps)),
            steering_error: self.steering_error,
            range_error: up(error(noise.range_m)),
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
        .map_err(|refusal| Unguardable::new(refusal, params, braking_mps2))
    }

    /// The wettest soils, under the heaviest body on the smallest tyres.
    fn softest_soils(&self, mut body: vehicle::Body) -> Soils {
        body.mass_kg *= 1.0 + spread::MASS * self.hardware_shift;
        body.tyre_diameter_m *= 1.0 - spread::TYRE * self.hardware_shift;
        Soils::new(&body, self.soil_water)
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

/// A bound from below in whole thousandths.
fn down(bound: f64) -> f64 {
    (1e3 * bound + 1e-9).floor() / 1e3
}
