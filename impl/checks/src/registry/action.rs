//! The action limits. Their parameters are the shield's.

use fieldproof_cases::{Boundary, Branch, Checked, Draw, record};
use fieldproof_checked::action::{self, Normalised};
use fieldproof_checked::residual::Command;
use fieldproof_checked::shield::Params;
use fieldproof_checked::{Refusal, WellFormed};

use crate::tag::Local;

record! { Normalised { curvature, speed } }

/// A command that may be a little beyond the default limits.
pub(super) fn command(draw: &mut Draw) -> Command {
    Command { curvature: draw.around(0.0, 0.25), speed: draw.uniform(-2.5, 7.0) }
}

/// The generators of both functions that take a command.
const COMMAND_BOUNDARIES: &[Boundary<Clip>] = &[
    ("at the steering limit", |draw, p, c| c.curvature = draw.near_either(p.max_curvature)),
    ("at the limit backwards", |draw, p, c| c.speed = draw.near(p.min_speed)),
    ("at the limit forwards", |draw, p, c| c.speed = draw.near(p.max_speed)),
    ("a command of 0", |draw, _, c| {
        (c.curvature, c.speed) = (draw.near_either(0.0), draw.near_either(0.0));
    }),
];

pub(super) struct ToCommand;

impl Checked for ToCommand {
    const NAME: &str = "to_command";
    const RULES: &[&str] = &["Action.toCommand"];
    const EXAMPLES: &[(&str, &str)] = &[
        ("half of each limit", r#"{"curvature":0.5,"speed":0.5}"#),
        ("the fastest way back", r#"{"curvature":-1,"speed":-1}"#),
    ];
    const BRANCHES: &[Branch<Self>] = &[
        ("forwards", |_, _, c| c.speed > 0.0),
        ("backwards", |_, _, c| c.speed < 0.0),
        ("a clipped action", |_, a, _| (a.curvature.abs() > 1.0) | (a.speed.abs() > 1.0)),
        ("a NaN", |_, a, _| a.curvature.is_nan() | a.speed.is_nan()),
    ];
    const GOLDEN_DEPTH: u64 = 2;
    type Tag = Local;
    type Params = WellFormed<Params>;
    type In = Normalised;
    type Out = Command;

    fn call(p: &Self::Params, a: &Normalised) -> Result<Command, Refusal> {
        Ok(action::to_command(p, *a))
    }

    fn typical(draw: &mut Draw, _: &Self::Params) -> Normalised {
        Normalised { curvature: draw.around(0.0, 1.2), speed: draw.around(0.0, 1.2) }
    }

    const BOUNDARIES: &[Boundary<Self>] = &[
        ("a full action", |draw, _, a| {
            (a.curvature, a.speed) = (draw.near_either(1.0), draw.near_either(1.0));
        }),
        ("where the two pieces meet", |draw, _, a| a.speed = draw.near_either(0.0)),
    ];
}

pub(super) struct ToAction;

impl Checked for ToAction {
    const NAME: &str = "to_action";
    const RULES: &[&str] = &["Action.toAction"];
    const EXAMPLES: &[(&str, &str)] = &[("a bend at 4 m/s", r#"{"curvature":0.05,"speed":4}"#)];
    const BRANCHES: &[Branch<Self>] = &[
        ("forwards", |_, _, a| a.speed > 0.0),
        ("backwards", |_, _, a| a.speed < 0.0),
        ("a full action", |_, _, a| (a.curvature.abs() == 1.0) | (a.speed.abs() == 1.0)),
        ("a limit of 0", |p, _, _| (p.max_curvature == 0.0) | (p.min_speed == 0.0)),
        ("a NaN", |_, c, _| c.curvature.is_nan() | c.speed.is_nan()),
    ];
    const GOLDEN_DEPTH: u64 = 2;
    type Tag = Local;
    type Params = WellFormed<Params>;
    type In = Command;
    type Out = Normalised;

    fn call(p: &Self::Params, c: &Command) -> Result<Normalised, Refusal> {
        Ok(action::to_action(p, *c))
    }

    fn typical(draw: &mut Draw, _: &Self::Params) -> Command {
        command(draw)
    }

    const BOUNDARIES: &[Boundary<Self>] = COMMAND_BOUNDARIES;
}

pub(super) struct Clip;

impl Checked for Clip {
    const NAME: &str = "actuator_clip";
    const RULES: &[&str] = &["Action.clip"];
    const EXAMPLES: &[(&str, &str)] =
        &[("too sharp and too fast", r#"{"curvature":0.3,"speed":7}"#)];
    const BRANCHES: &[Branch<Self>] = &[
        ("no change", |_, c, o| c == o),
        ("too sharp", |p, c, _| c.curvature.abs() > p.max_curvature),
        ("too fast forwards", |p, c, _| c.speed > p.max_speed),
        ("too fast backwards", |p, c, _| c.speed < p.min_speed),
        ("a NaN", |_, c, _| c.curvature.is_nan() | c.speed.is_nan()),
    ];
    const GOLDEN_DEPTH: u64 = 2;
    type Tag = Local;
    type Params = WellFormed<Params>;
    type In = Command;
    type Out = Command;

    fn call(p: &Self::Params, c: &Command) -> Result<Command, Refusal> {
        Ok(action::clip(p, *c))
    }

    fn typical(draw: &mut Draw, _: &Self::Params) -> Command {
        command(draw)
    }

    const BOUNDARIES: &[Boundary<Self>] = COMMAND_BOUNDARIES;
}
