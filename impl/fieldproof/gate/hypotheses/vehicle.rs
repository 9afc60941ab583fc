//! What the theorems on the command chain assume of the vehicle.

use std::f64::consts::TAU;

use fieldproof_checked::command_path::TICK_BEATS;
use fieldproof_checked::shield;
use fieldproof_fleet::Params;
use fieldproof_sim::{STEP_S, TICK_S};

use super::Hypothesis;

/// The longest delay of the link for which the watchdog is proved to stay engaged.
const LONGEST_DELAY_BEATS: f64 = 45.0;
/// Stops are compared at each multiple of this speed. Below it a vehicle counts as standing.
const SPEED_STEP_MPS: f64 = 0.1;
/// The width of a person, who must not fit between two beams.
const THIN_M: f64 = 0.5;

pub(super) fn latency(Params { shield, .. }: &Params) -> Hypothesis {
    Hypothesis {
        name: "latency",
        holds: STEP_S <= shield.latency,
        figures: format!(
            "a control step takes {STEP_S} s, and shield.latency is {} s",
            shield.latency
        ),
        otherwise: "one step can take the vehicle inside the obstacle margin",
        theorems: &["capRun_never_passes"],
    }
}

/// The way to a stop on ground that holds: a step and the link at full speed, then braking at the
/// vehicle's limit until its lag asks for less.
fn vehicle_stop_m(Params { vehicle, driver, .. }: &Params, speed_mps: f64) -> f64 {
    let (lag_s, braking_mps2) = (vehicle.drive.lag_s, vehicle.drive.braking_mps2);
    let easing_mps = speed_mps.min(braking_mps2 * lag_s);
    let braking_m = (speed_mps.powi(2) - easing_mps.powi(2)) / (2.0 * braking_mps2);
    speed_mps * (STEP_S + driver.link_delay_s) + braking_m + easing_mps * lag_s
}

pub(super) fn stopping(params: &Params) -> Hypothesis {
    let top_mps = params
        .shield
        .max_speed
        .max(-params.shield.min_speed)
        .min(params.vehicle.drive.top_speed_mps);
    let speeds =
        (1..=(top_mps / SPEED_STEP_MPS) as u32).map(|step| f64::from(step) * SPEED_STEP_MPS);
    let stops = |speed| {
        (speed, vehicle_stop_m(params, speed), shield::stop_distance(&params.shield, speed))
    };
    let overruns = speeds.chain([top_mps]).map(stops).filter(|(_, taken, allowed)| taken > allowed);
    let worst = overruns.max_by(|a, b| (a.1 - a.2).total_cmp(&(b.1 - b.2)));
    let (speed_mps, taken_m, allowed_m) = worst.unwrap_or(stops(top_mps));
    Hypothesis {
        name: "stopping",
        holds: worst.is_none(),
        figures: format!(
            "from {speed_mps:.1} m/s the link's delay and the vehicle's lag and brakes take {taken_m:.3} m to \
             a stop, and the shield's latency and deceleration allow {allowed_m:.3} m"
        ),
        otherwise: "the vehicle can stop later than the shield counts on",
        theorems: &["stops_before_margin", "capRun_never_passes"],
    }
}

pub(super) fn link(Params { driver, .. }: &Params) -> Hypothesis {
    let beat_s = TICK_S / f64::from(TICK_BEATS);
    Hypothesis {
        name: "link",
        holds: (driver.link_delay_s / beat_s).round() <= LONGEST_DELAY_BEATS,
        figures: format!(
            "driver.link_delay_s is {} s, and the watchdog is proved for up to {:.3} s",
            driver.link_delay_s,
            LONGEST_DELAY_BEATS * beat_s
        ),
        otherwise: "it may stop a vehicle whose controller is alive",
        theorems: &["watchdog_no_timeout"],
    }
}

pub(super) fn scan(Params { shield, vehicle, .. }: &Params) -> Hypothesis {
    let (body, scan) = (&vehicle.body, &vehicle.scan);
    let way = |name, end_m: f64, speed_mps| {
        (
            name,
            scan.reach_m - end_m,
            shield.obstacle_margin + shield::stop_distance(shield, speed_mps),
        )
    };
    let ahead = way("nose", body.front_m - scan.origin_m, shield.max_speed);
    let behind = way("tail", body.rear_m + scan.origin_m, -shield.min_speed);
    let (end, sight_m, needed_m) =
        if behind.1 - behind.2 < ahead.1 - ahead.2 { behind } else { ahead };
    Hypothesis {
        name: "scan",
        holds: needed_m <= sight_m,
        figures: format!(
            "the scan sees {sight_m:.1} m beyond the {end}, and the margin and a stop from top speed take {needed_m:.1} m"
        ),
        otherwise: "no return counts as an obstacle at the reach, which slows the vehicle",
        theorems: &["no_return_is_safe"],
    }
}

pub(super) fn beams(Params { shield, vehicle, .. }: &Params) -> Hypothesis {
    let (body, scan) = (&vehicle.body, &vehicle.scan);
    let ahead_m = body.front_m - scan.origin_m + shield::stop_distance(shield, shield.max_speed);
    let behind_m = body.rear_m + scan.origin_m + shield::stop_distance(shield, -shield.min_speed);
    let range_m = (ahead_m.max(behind_m) + shield.obstacle_margin).min(scan.reach_m);
    let gap_m = range_m * TAU / scan.beams as f64;
    Hypothesis {
        name: "beams",
        holds: gap_m <= THIN_M,
        figures: format!(
            "{} beams are {gap_m:.2} m apart at {range_m:.1} m, where a stop from top speed must begin, and a person is {THIN_M} m wide",
            scan.beams
        ),
        otherwise: "a person can stand between two beams until it is too late to stop",
        theorems: &["no_return_is_safe"],
    }
}

pub(super) fn width(Params { shield, vehicle, .. }: &Params) -> Hypothesis {
    let half_m = 0.5 * vehicle.body.width_m;
    Hypothesis {
        name: "width",
        holds: half_m <= shield.vehicle_margin,
        figures: format!(
            "half the body is {half_m} m wide, and shield.vehicle_margin is {} m",
            shield.vehicle_margin
        ),
        otherwise: "the body can be outside the corridor while the shield takes it to be inside",
        theorems: &["fence_one_step"],
    }
}

pub(super) fn clearances(params: &Params) -> Hypothesis {
    let sizes = |Params { shield, vehicle, .. }: &Params| {
        [
            ("vehicle.body.front_m", vehicle.body.front_m),
            ("vehicle.body.rear_m", vehicle.body.rear_m),
            ("vehicle.body.width_m", vehicle.body.width_m),
            ("shield.vehicle_margin", shield.vehicle_margin),
            ("shield.fence_margin", shield.fence_margin),
            ("shield.obstacle_margin", shield.obstacle_margin),
        ]
    };
    let larger: Vec<String> = (sizes(params).into_iter().zip(sizes(&Params::default())))
        .filter(|((_, own_m), (_, default_m))| own_m > default_m)
        .map(|((key, own_m), (_, default_m))| format!("{key} is {own_m} m, not {default_m}"))
        .collect();
    let own = if larger.is_empty() { "none here is larger".into() } else { larger.join("; ") };
    Hypothesis {
        name: "clearances",
        holds: larger.is_empty(),
        figures: format!("the map's lines leave room for the default body and margins, and {own}"),
        otherwise: "a line may pass too near an obstacle, where the shield stops the vehicle or it touches",
        theorems: &[],
    }
}

pub(super) fn gear(Params { gear, vehicle, .. }: &Params) -> Hypothesis {
    let hold_s = fieldproof_fleet::time_of(gear.hold_steps.max(1).into());
    Hypothesis {
        name: "gear",
        holds: vehicle.drive.shift_s <= hold_s,
        figures: format!(
            "a shift takes {} s, and gear.hold_steps waits for {hold_s} s",
            vehicle.drive.shift_s
        ),
        otherwise: "speed is asked for before the gear is engaged",
        theorems: &["gear_never_against", "gear_liveness"],
    }
}
