//! The launch hold.

use fieldproof_cases::{Boundary, Branch, Checked, Draw, record};
use fieldproof_checked::launch_hold::{self, Input, Output, Params};
use fieldproof_checked::{Refusal, WellFormed};

use crate::params::{Check, ModelParams};
use crate::tag::Local;

record! { Params { curvature_tolerance, standstill_speed, rearm_speed, max_steps } }
record! {
    struct Launch {
        held_steps: u32, curvature: f64, speed: f64, measured_curvature: f64, measured_speed: f64,
    }
}
record! { Output { held_steps, speed, holding } }

impl ModelParams for Params {
    const FUNCTION: (&str, &[&str]) =
        ("launch_hold_params", &["LaunchHold.check", "LaunchHold.defaults"]);
    const DEFAULTS: WellFormed<Self> = launch_hold::defaults();
    const PRESETS: &[&[(&str, f64)]] =
        &[&[("curvature_tolerance", 0.0), ("rearm_speed", 0.1)], &[("max_steps", 0.0)]];
    const BOUNDS: &[(&str, f64)] = &[("standstill_speed", 0.2), ("rearm_speed", 0.1)];
    const CHECK: Check<Self> = launch_hold::check;
}

/// Makes each condition of a hold true, so that a generator can put one of them on its edge.
fn hold(p: &Params, i: &mut Launch) {
    (i.held_steps, i.measured_speed) = (p.max_steps / 2, 0.0);
    i.measured_curvature = i.curvature + 2.0 * p.curvature_tolerance + 0.1;
}

pub(super) struct LaunchHold;

impl Checked for LaunchHold {
    const NAME: &str = "launch_hold";
    const RULES: &[&str] = &["LaunchHold.step"];
    const EXAMPLES: &[(&str, &str)] = &[
        (
            "the wheels still point the other way",
            r#"{"held_steps":3,"curvature":0.15,"speed":1.5,"measured_curvature":-0.1,"measured_speed":0}"#,
        ),
        (
            "the budget is spent",
            r#"{"held_steps":50,"curvature":0.15,"speed":1.5,"measured_curvature":-0.1,"measured_speed":0}"#,
        ),
    ];
    const BRANCHES: &[Branch<Self>] = &[
        ("a hold", |_, _, o| o.holding),
        ("a spent budget", |p, _, o| !o.holding && o.held_steps >= p.max_steps),
        ("a renewed budget", |_, i, o| o.held_steps < i.held_steps),
        ("no request", |_, i, _| i.speed == 0.0),
        ("steered", |p, i, _| (i.curvature - i.measured_curvature).abs() <= p.curvature_tolerance),
        ("creeping", |p, i, _| {
            (p.standstill_speed..p.rearm_speed).contains(&i.measured_speed.abs())
        }),
    ];
    type Tag = Local;
    type Params = WellFormed<Params>;
    type In = Launch;
    type Out = Output;

    fn call(p: &Self::Params, i: &Launch) -> Result<Output, Refusal> {
        let Launch { held_steps, curvature, speed, measured_curvature, measured_speed } = *i;
        let input = Input { curvature, speed, measured_curvature, measured_speed };
        Ok(launch_hold::step(p, held_steps, &input))
    }

    fn typical(draw: &mut Draw, p: &Self::Params) -> Launch {
        let (curvature, spread) = (draw.around(0.0, 0.2), draw.pick(&[0.1, 0.3, 1.5]));
        Launch {
            held_steps: draw.below(p.max_steps as usize + 1) as u32,
            curvature,
            speed: draw.uniform(-1.5, 6.0),
            measured_curvature: draw.around(curvature, 0.08),
            measured_speed: draw.around(0.0, spread),
        }
    }

    const BOUNDARIES: &[Boundary<Self>] = &[
        ("the steering at its tolerance", |draw, p, i| {
            hold(p, i);
            (i.curvature, i.measured_curvature) = (0.0, draw.near_either(p.curvature_tolerance));
        }),
        ("a difference that rounds to the tolerance", |draw, p, i| {
            hold(p, i);
            let edge = i.curvature + draw.signed(p.curvature_tolerance);
            i.measured_curvature = draw.near(edge);
        }),
        ("at the speed of a standstill", |draw, p, i| {
            hold(p, i);
            i.measured_speed = draw.near_either(p.standstill_speed);
        }),
        ("at the speed that renews the budget", |draw, p, i| {
            hold(p, i);
            i.measured_speed = draw.near_either(p.rearm_speed);
        }),
        ("a request of 0", |draw, p, i| {
            hold(p, i);
            i.speed = draw.near_either(0.0);
        }),
        ("the end of the budget", |draw, p, i| {
            hold(p, i);
            i.held_steps = p.max_steps.saturating_add_signed(draw.pick(&[-1, 0, 1]));
        }),
    ];

    fn edges(mut add: impl FnMut(&str, Launch)) {
        let (curvature, speed, measured_curvature) = (-0.2, -1.0, 0.2);
        for held_steps in [0, 49, 50, 51, u32::MAX] {
            for measured_speed in [0.0, -0.15, -1.0, f64::NAN] {
                let i = Launch { held_steps, curvature, speed, measured_curvature, measured_speed };
                add("each budget at each pace", i);
            }
        }
    }
}
