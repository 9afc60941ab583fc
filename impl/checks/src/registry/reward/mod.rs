//! The checked functions of the reward.

mod dense;
mod events;
mod failures;
mod sum;

use fieldproof_cases::{choice, record};
use fieldproof_checked::WellFormed;
use fieldproof_checked::reward::{self, Params, Variant};

use crate::params::{Check, ModelParams};
pub(super) use dense::DenseTerms;
pub(super) use events::Events;
pub(super) use failures::FailureMargins;
pub(super) use sum::{Bound, Reward};

choice!(Variant { V1 = "v1", Bounded = "bounded", Residual = "residual" });
record! {
    Params {
        variant, progress_weight, checkpoint_bonus, time_cost, energy_weight, ground_weight,
        reference_energy, crop_weight, edge_weight, reference_area, presence_cost,
        tracking_weight, vehicle_margin, smoothness_weight, safety_weight, safety_distance,
        safety_range, gear_cost, knee, floor, shield_cost, max_progress, max_checkpoints,
        entry_bonus, scouted_bonus, home_bonus,
    }
}

impl ModelParams for Params {
    const FUNCTION: (&str, &[&str]) = ("reward_params", &["Reward.check", "Reward.defaults"]);
    const DEFAULTS: WellFormed<Self> = reward::defaults();
    const PRESETS: &[&[(&str, f64)]] = &[
        &[("variant", Variant::V1 as u8 as f64)],
        &[("variant", Variant::Bounded as u8 as f64)],
        &[("knee", 0.0)],
    ];
    const BOUNDS: &[(&str, f64)] = &[("floor", -2.0), ("knee", -5.0)];
    const CHECK: Check<Self> = reward::check;
}
