//! The residual law.

use fieldproof_cases::{Boundary, Branch, Checked, Draw, record};
use fieldproof_checked::residual::{self, Command, Input, Params};
use fieldproof_checked::{Refusal, WellFormed};

use super::extremes::{near_overflow, overflows};
use crate::params::{Check, ModelParams};
use crate::tag::Local;

record! { Params { curvature_range, speed_range, speed_share, standstill_speed } }
record! {
    Input {
        base_curvature, base_speed, action_curvature, action_speed, gain, measured_speed,
    }
}
record! { Command { curvature, speed } }

impl ModelParams for Params {
    const FUNCTION: (&str, &[&str]) = ("residual_params", &["Residual.check", "Residual.defaults"]);
    const DEFAULTS: WellFormed<Self> = residual::defaults();
    const PRESETS: &[&[(&str, f64)]] = &[
        &[("speed_range", -0.0), ("standstill_speed", 0.0)],
        &[("speed_range", -0.0), ("speed_share", 0.0), ("curvature_range", 0.0)],
    ];
    const BOUNDS: &[(&str, f64)] = &[("speed_share", 0.5)];
    const CHECK: Check<Self> = residual::check;
}

pub(super) struct Residual;

impl Checked for Residual {
    const NAME: &str = "residual";
    const RULES: &[&str] = &["Residual.residualCommand"];
    const EXAMPLES: &[(&str, &str)] = &[
        (
            "half the gain in a bend",
            r#"{"base_curvature":0.05,"base_speed":4,"action_curvature":1,"action_speed":1,"gain":0.5,"measured_speed":4}"#,
        ),
        (
            "a deviation that rounds past its range",
            r#"{"base_curvature":0.1,"base_speed":4,"action_curvature":1,"action_speed":1,"gain":1,"measured_speed":4}"#,
        ),
    ];
    const BRANCHES: &[Branch<Self>] = &[
        ("no gain", |_, i, _| i.gain <= 0.0),
        ("a NaN gain", |_, i, _| i.gain.is_nan()),
        ("a clipped gain", |_, i, _| i.gain > 1.0),
        ("a NaN action", |_, i, _| i.action_curvature.is_nan() | i.action_speed.is_nan()),
        ("a clipped action", |_, i, _| {
            (i.action_curvature.abs() > 1.0) | (i.action_speed.abs() > 1.0)
        }),
        ("standstill", |p, i, _| i.measured_speed.abs() < p.standstill_speed),
        ("a speed that is not finite", |_, i, _| {
            !(i.measured_speed.is_finite() & i.base_speed.is_finite())
        }),
        ("the share of the base speed binds", |p, i, _| {
            p.speed_share * i.base_speed.abs() < p.speed_range
        }),
    ];
    const GOLDEN_DEPTH: u64 = 6;
    type Tag = Local;
    type Params = WellFormed<Params>;
    type In = Input;
    type Out = Command;

    fn call(p: &Self::Params, i: &Input) -> Result<Command, Refusal> {
        Ok(residual::residual_command(p, i))
    }

    fn typical(draw: &mut Draw, _: &Self::Params) -> Input {
        let base_speed = draw.uniform(-1.5, 6.0);
        Input {
            base_curvature: draw.around(0.0, 0.2),
            base_speed,
            action_curvature: draw.around(0.0, 1.2),
            action_speed: draw.around(0.0, 1.2),
            gain: draw.uniform(0.0, 1.1),
            measured_speed: draw.around(base_speed, 0.5),
        }
    }

    const BOUNDARIES: &[Boundary<Self>] = &[
        ("a gain of 0", |draw, _, i| {
            (i.base_curvature, i.base_speed) = (draw.signed(0.0), draw.signed(0.0));
            i.gain = draw.near_either(0.0);
        }),
        // A base of 0 lets each bit of the correction through.
        ("a gain of 1", |draw, _, i| (i.base_curvature, i.gain) = (0.0, draw.near(1.0))),
        ("a correction alone", |draw, _, i| i.base_curvature = draw.signed(0.0)),
        ("a gain out of range", |draw, _, i| i.gain = draw.signed(2.0)),
        ("a full action", |draw, _, i| {
            (i.base_curvature, i.gain) = (0.0, 1.0);
            (i.action_curvature, i.action_speed) = (draw.near_either(1.0), draw.near_either(1.0));
        }),
        ("at the speed of a standstill", |draw, p, i| {
            i.measured_speed = draw.near_either(p.standstill_speed)
        }),
        ("the share of the base speed at the range", |draw, p, i| {
            (i.gain, i.action_speed, i.measured_speed) = (1.0, draw.signed(1.0), 3.0);
            i.base_speed = draw.near_either(p.speed_range / p.speed_share.max(f64::MIN_POSITIVE));
        }),
        ("finite values whose sum is not", |draw, _, i| near_overflow(draw, i)),
        ("a measured speed of any size", |draw, _, i| {
            let size = draw.magnitude(-1022, 1024);
            i.measured_speed =
                draw.pick(&[size, -size, f64::MAX, f64::INFINITY, f64::NEG_INFINITY, f64::NAN]);
        }),
        ("a gain or an action of any size", |draw, _, i| {
            let size = draw.magnitude(-1022, 1024);
            let size = draw.pick(&[size, -size, f64::INFINITY, f64::NEG_INFINITY, f64::NAN]);
            i.base_curvature = 0.0;
            *[&mut i.gain, &mut i.action_curvature, &mut i.action_speed][draw.below(3)] = size;
        }),
        ("zeros of both signs", |draw, _, i| {
            let Input { base_curvature, base_speed, action_curvature, action_speed, .. } = i;
            for value in [base_curvature, base_speed, action_curvature, action_speed] {
                *value = draw.pick(&[0.0, -0.0, -0.0, *value]);
            }
        }),
        ("a subnormal base speed", |draw, _, i| {
            (i.base_speed, i.measured_speed) = (f64::from_bits(1 + draw.bits() % 16), 3.0);
        }),
    ];

    fn edges(mut add: impl FnMut(&str, Input)) {
        let input = |base, action, gain, measured_speed| Input {
            base_curvature: base,
            base_speed: base,
            action_curvature: action,
            action_speed: action,
            gain,
            measured_speed,
        };
        for (base, measured_speed) in [(-0.0, 0.0), (-0.0, 3.0), (0.0, 3.0), (f64::INFINITY, 3.0)] {
            for gain in [f64::NAN, -1.0, -0.0, 0.0, 0.5] {
                for action in [f64::NAN, -1.0, -0.0, 0.0, 1.0] {
                    add("zeros and NaN together", input(base, action, gain, measured_speed));
                }
            }
        }
        overflows(&input(0.0, 0.0, 0.0, 0.0), add);
    }
}
