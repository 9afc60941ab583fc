//! The output curvature, which a caller needs before it can measure the obstacle distance.

use fieldproof_cases::{Boundary, Branch, Checked, Draw, record};
use fieldproof_checked::shield::{self, Input, Params};
use fieldproof_checked::{Refusal, WellFormed};

use super::input::{self, BLANK};
use super::limits::fence;
use crate::tag::Local;

record! {
    struct Steering {
        curvature: f64, base_curvature: f64, base_speed: f64, cross_track: f64,
        half_width_left: f64, half_width_right: f64, direction: f64,
    }
}
record! { struct ShieldCurvature { curvature: f64 } }

impl From<&Input> for Steering {
    fn from(i: &Input) -> Self {
        Self {
            curvature: i.curvature,
            base_curvature: i.base_curvature,
            base_speed: i.base_speed,
            cross_track: i.cross_track,
            half_width_left: i.half_width_left,
            half_width_right: i.half_width_right,
            direction: i.direction,
        }
    }
}

impl From<&Steering> for Input {
    fn from(i: &Steering) -> Self {
        Self {
            curvature: i.curvature,
            base_curvature: i.base_curvature,
            base_speed: i.base_speed,
            cross_track: i.cross_track,
            half_width_left: i.half_width_left,
            half_width_right: i.half_width_right,
            direction: i.direction,
            ..BLANK
        }
    }
}

/// The curvature that the shield lets through.
pub(super) fn output_curvature(draw: &Draw, p: &WellFormed<Params>, i: &Input) -> f64 {
    draw.ask::<ShieldCurvature>(p, &i.into()).map_or(0.0, |output| output.curvature)
}

pub(super) fn at_fence(draw: &mut Draw, p: &WellFormed<Params>, i: &mut Input) {
    let (half_width, side) = draw.pick(&[(i.half_width_left, 1.0), (i.half_width_right, -1.0)]);
    i.cross_track = draw.near(side * fence(draw, p, half_width));
}

/// A proposal that steers outwards shows the fence in the curvature, and a fast one in the speed.
pub(super) fn press_outwards(i: &mut Input) {
    i.curvature = 0.2_f64.copysign(i.cross_track) * if i.direction < 0.0 { -1.0 } else { 1.0 };
    i.speed = 9.0;
}

impl Checked for ShieldCurvature {
    const NAME: &str = "shield_curvature";
    const RULES: &[&str] = &["Shield.shieldCurvature"];
    const EXAMPLES: &[(&str, &str)] = &[(
        "a safe proposal passes",
        r#"{"curvature":0.05,"base_curvature":0.02,"base_speed":3,"cross_track":0.4,
            "half_width_left":3,"half_width_right":3,"direction":1}"#,
    )];
    const BRANCHES: &[Branch<Self>] = &[
        ("the proposal passes", |_, i, o| o.curvature == i.curvature),
        ("the base curvature replaces it", |_, i, o| o.curvature == i.base_curvature),
        ("the steering limit binds", |p, _, o| o.curvature.abs() == p.max_curvature),
    ];
    type Tag = Local;
    type Params = WellFormed<Params>;
    type In = Steering;
    type Out = Self;

    fn call(p: &Self::Params, i: &Steering) -> Result<Self, Refusal> {
        Ok(Self { curvature: shield::shield_curvature(p, &i.into()) })
    }

    fn typical(draw: &mut Draw, _: &Self::Params) -> Steering {
        (&input::typical(draw)).into()
    }

    const BOUNDARIES: &[Boundary<Self>] = &[
        ("on a fence, pressing outwards", |draw, p, i| {
            let mut input = (&*i).into();
            at_fence(draw, p, &mut input);
            press_outwards(&mut input);
            *i = (&input).into();
        }),
        ("beyond a fence, at the base curvature", |draw, _, i| {
            (i.cross_track, i.curvature) = (draw.signed(9.0), draw.near(i.base_curvature));
        }),
        ("beyond a fence, at a direction of 0", |draw, _, i| {
            (i.cross_track, i.direction) = (draw.signed(9.0), draw.near_either(0.0));
        }),
        ("at the steering limit", |draw, p, i| {
            (i.cross_track, i.curvature) = (0.0, draw.near_either(p.max_curvature));
        }),
    ];
}
