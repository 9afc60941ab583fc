//! What the theorems on the command chain assume of the vehicle.

use fieldproof_checked::command_path::TICK_BEATS;
use fieldproof_checked::guard;
use fieldproof_checked::residual::Command;
use fieldproof_fleet::Params;
use fieldproof_fleet::contract::open_speed_mps;
use fieldproof_map::Map;
use fieldproof_map::line::Station;
use fieldproof_sim::TICK_S;
use rayon::prelude::*;

use super::hypothesis::Hypothesis;

/// The longest delay of the link for which the watchdog is proved to stay engaged.
const MAX_DELAY_BEATS: f64 = 45.0;
/// A clearance is measured up to this far beyond what is needed.
const MEASURED_M: f64 = 1.0;
/// The theorems that take the guard's check to accept the contract.
pub const CONTRACT_THEOREMS: &[&str] = &[
    "stop_region_covers",
    "never_hits_standing",
    "never_enters_forbidden",
    "contact_only_at_creep",
    "guard_lets_move",
];

pub(super) fn contract(params: &Params, map: &Map) -> Hypothesis {
    let checked = params.contract.on(&map.land).of(params);
    let figures = checked.map(|contract| {
        let speed = open_speed_mps(&contract, 0.0);
        let motion = guard::Motion { speed, ..Default::default() };
        let stop = guard::stop(&contract, &motion, Command { curvature: 0.0, speed });
        format!(
            "with brakes of {} m/s² and a lag of {} s the guard allows {speed:.1} m/s on open ground, \
             stops from that within {:.1} m, and sees a thing of {} m from {:.1} m",
            contract.braking, contract.speed_lag, stop.forward, contract.smallest_thing, contract.sight
        )
    });
    Hypothesis {
        name: "contract",
        holds: checked.is_ok(),
        figures: figures.unwrap_or_else(|refusal| refusal.to_string()),
        otherwise: "nothing drives this vehicle",
        theorems: CONTRACT_THEOREMS,
    }
}

pub(super) fn link(Params { driver, .. }: &Params) -> Hypothesis {
    let beat_s = TICK_S / f64::from(TICK_BEATS);
    Hypothesis {
        name: "link",
        holds: (driver.link_delay_s / beat_s).round() <= MAX_DELAY_BEATS,
        figures: format!(
            "driver.link_delay_s is {} s, and the watchdog is proved for up to {:.3} s",
            driver.link_delay_s,
            MAX_DELAY_BEATS * beat_s
        ),
        otherwise: "it may stop a vehicle whose controller is alive",
        theorems: &["watchdog_no_timeout"],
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
        theorems: &[],
    }
}

/// Measures each line of the map against the obstacles, whichever vehicle it was made for.
pub(super) fn clearances(params: &Params, map: &Map) -> Hypothesis {
    let needed_m = params.turning().vehicle.half_corridor_m;
    let edges = map.graph.edges.par_iter().map(|edge| &edge.line);
    let least_m = |line: &Vec<Station>| {
        // A cell knows when nothing is near, which is far quicker.
        let near =
            line.iter().filter(|station| !map.land.is_clear(station.at, needed_m + MEASURED_M));
        near.map(|station| map.land.obstacles.distance_m(station.at)).fold(f64::INFINITY, f64::min)
    };
    let least_m = edges.map(least_m).reduce(|| f64::INFINITY, f64::min).min(needed_m + MEASURED_M);
    Hypothesis {
        name: "clearances",
        holds: least_m >= needed_m,
        figures: format!(
            "the map's lines keep at least {:.2} m from each obstacle, and the body with its margins needs {needed_m:.2} m",
            (100.0 * least_m).floor() / 100.0
        ),
        otherwise: "a line passes too near an obstacle, where the shield or the guard stops the vehicle",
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
