//! The table of the cost to go, its potential, and the shaping term.

mod cost_to_go;
mod potential;
mod term;

use fieldproof_cases::record;
use fieldproof_checked::WellFormed;
use fieldproof_checked::shaping::{self, Params};

use crate::params::{Check, ModelParams};
pub(super) use cost_to_go::CostToGo;
pub(super) use potential::Potential;
pub(super) use term::Shaping;

record! { Params { cost_per_step, discount, control_step, min_speed } }

impl ModelParams for Params {
    const FUNCTION: (&str, &[&str]) = ("shaping_params", &["Shaping.check", "Shaping.defaults"]);
    const DEFAULTS: WellFormed<Self> = shaping::defaults();
    const PRESETS: &[&[(&str, f64)]] = &[&[("discount", -0.0), ("control_step", 0.25)]];
    const BOUNDS: &[(&str, f64)] = &[("discount", 1.0)];
    const CHECK: Check<Self> = shaping::check;
}
