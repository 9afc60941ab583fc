//! Judges a user's own parameters and map against what the theorems assume.

use fieldproof_checked::command_path::TICK_BEATS;
use fieldproof_checked::{reward, shield};
use fieldproof_fleet::{LONGEST_WALK, Params};
use fieldproof_map::MappedField;
use fieldproof_map::scouting::most_checkpoints_at_once;
use fieldproof_sim::{STEP_S, TICK_S};
use heck::ToUpperCamelCase;
use rayon::prelude::*;

use super::{Finding, Step};
use crate::Project;
use crate::drive::params::Refused;
use crate::statements::{self, Statements};

/// The longest delay of the link for which the watchdog is proved to stay engaged.
const LONGEST_DELAY_BEATS: f64 = 45.0;
/// A line of two or more segments is divided into none that is longer.
const LONGEST_SEGMENT_M: f64 = 1.25;
/// Stops are compared at each multiple of this speed. Below it a vehicle counts as standing.
const SPEED_STEP_MPS: f64 = 0.1;
/// The theorems that take the guards of the dense terms to accept each step.
const GUARDED: &[&str] =
    &["dense_le_of_limits", "checked_failure_cross_step", "checked_failure_shaped"];

/// One thing that theorems assume, as it stands for some parameters and fields.
#[derive(Clone, Debug)]
pub struct Hypothesis {
    /// The name of its step.
    pub name: &'static str,
    /// Whether it is met.
    pub holds: bool,
    /// The figures that decide it.
    pub figures: String,
    /// What follows if it is not met.
    pub otherwise: &'static str,
    /// The theorems that do not apply then.
    pub theorems: &'static [&'static str],
}

impl Hypothesis {
    /// What a user should know, if it is not met.
    pub fn warning(&self) -> Option<String> {
        let Self { figures, otherwise, theorems, .. } = self;
        (!self.holds).then(|| format!("{figures}, so {otherwise}.{}", void(theorems)))
    }
}

fn void(theorems: &[&str]) -> String {
    match theorems {
        [] => String::new(),
        _ => format!(" These theorems no longer apply: {}.", theorems.join(", ")),
    }
}

/// Each hypothesis beyond the modules' own checks.
pub fn all(params: &Params, fields: &[MappedField]) -> Vec<Hypothesis> {
    let of_params =
        [latency, stopping, link, scan, width, clearances, gear, failures, crop, progress];
    of_params.iter().map(|judge| judge(params)).chain([checkpoints(params, fields)]).collect()
}

/// The steps of the gate for parameters that the checks accept.
pub fn steps(params: &Params, fields: &[MappedField]) -> Vec<Step> {
    let judged = all(params, fields).into_iter().map(|hypothesis| {
        let findings = hypothesis.warning().map(Finding::general).into_iter().collect();
        Step::new(hypothesis.name, hypothesis.figures, findings)
    });
    let accepted = Step::new("parameters", "each module's check accepts them".into(), Vec::new());
    [accepted].into_iter().chain(judged).collect()
}

/// The one step for parameters that a check refuses.
pub fn refused(refused: &Refused, project: &Project) -> Step {
    let pinned = project.golden.text(statements::PATH).and_then(|text| toml::from_str(text).ok());
    let Statements { theorems, .. } = pinned.unwrap_or_default();
    let module = refused.module.map(|table| format!("{}.", table.to_upper_camel_case()));
    // Within its own module the predicate prints without the module's name.
    let assuming = theorems.iter().filter(|(name, pinned)| {
        module.as_ref().is_some_and(|module| {
            pinned.statement.split([' ', '\n', '(']).any(|word| {
                word.strip_prefix(module) == Some("WellFormed")
                    || word == "WellFormed" && name.starts_with(module)
            })
        })
    });
    let names: Vec<&str> = assuming.filter_map(|(name, _)| name.rsplit('.').next()).collect();
    let message = format!("{refused}. Nothing else was judged.{}", void(&names));
    Step::new("parameters", String::new(), vec![Finding::general(message)])
}

fn latency(Params { shield, .. }: &Params) -> Hypothesis {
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

fn stopping(params: &Params) -> Hypothesis {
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

fn link(Params { driver, .. }: &Params) -> Hypothesis {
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

fn scan(Params { shield, vehicle, .. }: &Params) -> Hypothesis {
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

fn width(Params { shield, vehicle, .. }: &Params) -> Hypothesis {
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

fn clearances(params: &Params) -> Hypothesis {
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

fn gear(Params { gear, vehicle, .. }: &Params) -> Hypothesis {
    let hold_s = f64::from(gear.hold_steps.max(1)) / (1.0 / STEP_S);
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

fn failures(params: &Params) -> Hypothesis {
    let (checked, defaults) =
        (reward::check_failures(&params.reward, &params.shaping), Params::default());
    let is_default = (params.reward, params.shaping) == (defaults.reward, defaults.shaping);
    let caveat = if is_default {
        ""
    } else {
        "; that driving beats standing is proved for the default reward only"
    };
    Hypothesis {
        name: "failures",
        holds: checked.is_ok(),
        figures: checked.map_or_else(
            |refusal| format!("the reward's check says \"{refusal}\""),
            |margins| {
                format!(
                    "a failing step earns at least {:.2} less than going on{caveat}",
                    margins.any_step
                )
            },
        ),
        otherwise: "a policy may learn to fail",
        theorems: &[
            "checked_failure_never_pays",
            "checked_failure_cross_step",
            "checked_failure_shaped",
        ],
    }
}

fn crop(Params { reward, .. }: &Params) -> Hypothesis {
    Hypothesis {
        name: "crop",
        holds: reward.energy_weight < reward.presence_cost,
        figures: format!(
            "a step in crop costs {}, and the energy of a step on a dry lane {}",
            reward.presence_cost, reward.energy_weight
        ),
        otherwise: "a way through the crop may pay",
        theorems: &["presence_term_fix", "spec_crop_never_pays"],
    }
}

fn progress(Params { reward, .. }: &Params) -> Hypothesis {
    let most_m = (LONGEST_WALK + 1) as f64 * LONGEST_SEGMENT_M;
    Hypothesis {
        name: "progress",
        holds: most_m <= reward.max_progress,
        figures: format!(
            "the projection can advance {most_m} m in a step, and reward.max_progress is {} m",
            reward.max_progress
        ),
        otherwise: "the reward may refuse a step",
        theorems: GUARDED,
    }
}

fn checkpoints(Params { reward, .. }: &Params, fields: &[MappedField]) -> Hypothesis {
    let counts = fields
        .par_iter()
        .map(|field| (most_checkpoints_at_once(&field.scouting.checkpoints), &*field.name));
    let (most, field) = counts.max().unwrap_or((0, "no field"));
    Hypothesis {
        name: "checkpoints",
        holds: most <= reward.max_checkpoints as usize,
        figures: format!(
            "a step can cover {most} checkpoints of {field}, and reward.max_checkpoints is {}",
            reward.max_checkpoints
        ),
        otherwise: "the reward may refuse a step",
        theorems: GUARDED,
    }
}
