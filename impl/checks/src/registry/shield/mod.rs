//! The checked functions of the shield.

mod boundaries;
mod command;
mod curvature;
mod envelope;
mod input;
mod limits;

use fieldproof_cases::record;
use fieldproof_checked::WellFormed;
use fieldproof_checked::shield::{self, Params};

use crate::params::{Check, ModelParams};
pub(super) use curvature::ShieldCurvature;
pub(super) use envelope::Envelope;
pub(super) use input::Shield;
pub(super) use limits::{CornerCap, Fence, StopCap, StopDistance};

record! {
    Params {
        max_curvature, min_speed, max_speed, vehicle_margin, fence_margin, lateral_acceleration,
        obstacle_margin, latency, brake_deceleration, envelope_deceleration,
    }
}

impl ModelParams for Params {
    const FUNCTION: (&str, &[&str]) = ("shield_params", &["Shield.check", "Shield.defaults"]);
    const DEFAULTS: WellFormed<Self> = shield::defaults();
    const PRESETS: &[&[(&str, f64)]] = &[
        &[
            ("vehicle_margin", 0.0),
            ("fence_margin", 0.0),
            ("obstacle_margin", 0.0),
            ("latency", 0.0),
            ("brake_deceleration", 1e9),
        ],
        &[("max_curvature", 0.0), ("min_speed", 0.0)],
    ];
    const CHECK: Check<Self> = shield::check;
}
