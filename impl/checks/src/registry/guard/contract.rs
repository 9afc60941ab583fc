//! The guard's parameters.

use fieldproof_cases::params::Overrides;
use fieldproof_cases::{Boundary, Draw, record};
use fieldproof_checked::WellFormed;
use fieldproof_checked::guard::{self, Params};

use crate::params::{Check, ModelParams, ParamsCheck};

record! {
    Params {
        front, rear, half_width, scan_origin, delay, command_timeout, top_speed, surge, overspeed,
        speed_lag, braking, final_braking, hardest_braking, steering_rate, steering_overshoot,
        steering_gain, steering_offset, side_slip, cornering_slip, position_error, heading_error,
        speed_error, steering_error, range_error, beams, beam_spread, smallest_thing, sight,
        person_sight, max_scan_age, scan_duration, max_speed, max_lateral, person_speed, creep_speed,
        standoff, map_tolerance, blind_width,
    }
}

type Given = Overrides<WellFormed<Params>>;

pub(crate) type Contract = WellFormed<Params>;

impl ModelParams for Params {
    const FUNCTION: (&str, &[&str]) = ("guard_params", &["Guard.check", "Guard.defaults"]);
    const DEFAULTS: WellFormed<Self> = guard::defaults();
    const PRESETS: &[&[(&str, f64)]] = &[
        // A slow vehicle with a turning lidar, whose commands take more than a step to arrive.
        &[("delay", 0.25), ("scan_duration", 0.1), ("max_speed", 2.0), ("max_lateral", 0.5)],
        // One that tracks without error, and is at rest before a person can reach it.
        &[
            ("surge", 0.0),
            ("steering_rate", 0.0),
            ("steering_overshoot", 0.0),
            ("steering_offset", 0.0),
            ("cornering_slip", 0.0),
            ("speed_error", 0.0),
            ("steering_error", 0.0),
            ("creep_speed", 0.0),
        ],
    ];
    const BOUNDS: &[(&str, f64)] = &[
        ("front", 20.0),
        ("rear", 20.0),
        ("half_width", 10.0),
        ("delay", 1.0),
        ("command_timeout", 2.0),
        ("top_speed", 50.0),
        ("surge", 5.0),
        ("overspeed", 1.0),
        ("speed_lag", 0.01),
        ("speed_lag", 10.0),
        ("braking", 0.1),
        ("braking", 20.0),
        ("final_braking", 0.1),
        ("hardest_braking", 20.0),
        ("steering_rate", 100.0),
        ("steering_overshoot", 4.0),
        ("steering_gain", 2.0),
        ("steering_offset", 1.0),
        ("side_slip", 0.4),
        ("cornering_slip", 1.0),
        ("position_error", 5.0),
        ("heading_error", 0.25),
        ("speed_error", 1.0),
        ("steering_error", 1.0),
        ("range_error", 2.0),
        ("beam_spread", 0.5),
        ("smallest_thing", 5.0),
        ("sight", 300.0),
        ("person_sight", 300.0),
        ("max_scan_age", 5.0),
        ("scan_duration", 1.0),
        ("max_speed", 0.1),
        ("max_speed", 50.0),
        ("max_lateral", 0.1),
        ("max_lateral", 20.0),
        ("person_speed", 20.0),
        ("creep_speed", 2.0),
        ("standoff", 5.0),
        ("map_tolerance", 5.0),
        ("blind_width", 20.0),
    ];
    const REFUSALS: &[&str] = &["beams"];
    const CHECK: Check<Self> = guard::check;

    const BOUNDARIES: &[Boundary<ParamsCheck<Self>>] = &[
        ("no beams", |_, _, i| *i = Given::of(&[("beams", 0.0)])),
        ("one beam", |_, _, i| *i = Given::of(&[("beams", 1.0)])),
        ("the scanner at the nose", |draw, _, i| {
            *i = Given::of(&[("front", 3.0), ("scan_origin", draw.near(3.0))]);
        }),
        ("the scanner at the tail", |draw, _, i| {
            *i = Given::of(&[("rear", 0.5), ("scan_origin", draw.near(-0.5))]);
        }),
        ("a final braking as hard as the braking", |draw, _, i| {
            *i = Given::of(&[("braking", 2.0), ("final_braking", draw.near(2.0))]);
        }),
        ("a hardest braking as weak as the braking", |draw, _, i| {
            *i = Given::of(&[("braking", 2.0), ("hardest_braking", draw.near(2.0))]);
        }),
        ("the least sight", |draw, _, i| at_limit(draw, i, &[], "sight", (0.0, 300.0))),
        ("the least sight of a person", |draw, _, i| {
            at_limit(draw, i, &[], "person_sight", (0.0, 300.0));
        }),
        ("the most turn of a launch", |draw, _, i| {
            at_limit(draw, i, &[("surge", 1.0)], "steering_overshoot", (0.0, 4.0));
        }),
        ("the most slip of a launch", |draw, _, i| {
            let sliding = [("surge", 1.0), ("side_slip", 0.4), ("cornering_slip", 1.0)];
            at_limit(draw, i, &sliding, "steering_overshoot", (0.0, 4.0));
        }),
        ("the most curvature of a launch", |draw, _, i| {
            let prompt = [("delay", 0.1), ("command_timeout", 0.0), ("surge", 0.0)];
            at_limit(draw, i, &prompt, "steering_rate", (0.0, 100.0));
        }),
    ];
}

/// Moves one parameter to where the check changes its verdict, with some others given.
fn at_limit(draw: &mut Draw, i: &mut Given, others: &[(&str, f64)], name: &str, range: (f64, f64)) {
    *i = Given::of(&[others, &[(name, 0.0)]].concat());
    // Overrides are a count, and then pairs of index and value.
    let index = Given::of(&[(name, 0.0)]).0[1];
    let Some(pair) = i.0[1..].chunks_exact(2).position(|pair| pair[0] == index) else { return };
    let set = |i: &mut Given, value| i.0[2 + 2 * pair] = value;
    draw.solve(i, range, set, |draw, i| draw.ask::<ParamsCheck<Params>>(&(), i).is_some());
}
