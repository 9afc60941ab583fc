//! What the theorems on the reward assume of its weights, of the tracker and of the map.

use fieldproof_checked::reward;
use fieldproof_fleet::{LONGEST_WALK, Params};
use fieldproof_map::MappedField;
use fieldproof_map::scouting::max_checkpoints_at_once;
use rayon::prelude::*;

use super::hypothesis::Hypothesis;

/// A line of two or more segments is divided into none that is longer.
const MAX_SEGMENT_M: f64 = 1.25;
/// The theorems that take the guards of the dense terms to accept each step.
const DENSE_THEOREMS: &[&str] =
    &["dense_le_of_limits", "checked_failure_cross_step", "checked_failure_shaped"];

pub(super) fn failures(params: &Params) -> Hypothesis {
    let defaults = Params::default();
    let is_default = (params.reward, params.shaping) == (defaults.reward, defaults.shaping);
    let caveat = "; that driving beats standing is proved for the default reward only";
    let caveat = if is_default { "" } else { caveat };
    let checked = reward::check_failures(&params.reward, &params.shaping);
    Hypothesis {
        name: "failures",
        holds: checked.is_ok(),
        figures: match checked.map(|margins| margins.any_step) {
            Ok(gap) => format!("a failing step earns at least {gap:.2} less than going on{caveat}"),
            Err(refusal) => format!("the reward's check says \"{refusal}\""),
        },
        otherwise: "a policy may learn to fail",
        theorems: &[
            "checked_failure_never_pays",
            "checked_failure_cross_step",
            "checked_failure_shaped",
        ],
    }
}

pub(super) fn crop(Params { reward, .. }: &Params) -> Hypothesis {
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

pub(super) fn progress(Params { reward, .. }: &Params) -> Hypothesis {
    let max_m = (LONGEST_WALK + 1) as f64 * MAX_SEGMENT_M;
    Hypothesis {
        name: "progress",
        holds: max_m <= reward.max_progress,
        figures: format!(
            "the projection can advance {max_m} m in a step, and reward.max_progress is {} m",
            reward.max_progress
        ),
        otherwise: "the reward may refuse a step",
        theorems: DENSE_THEOREMS,
    }
}

pub(super) fn checkpoints(Params { reward, .. }: &Params, fields: &[MappedField]) -> Hypothesis {
    let counts = fields
        .par_iter()
        .map(|field| (max_checkpoints_at_once(&field.scouting.checkpoints), &*field.name));
    let (most, field) = counts.max().unwrap_or((0, "no field"));
    Hypothesis {
        name: "checkpoints",
        holds: most <= reward.max_checkpoints as usize,
        figures: format!(
            "a step can cover {most} checkpoints of {field}, and reward.max_checkpoints is {}",
            reward.max_checkpoints
        ),
        otherwise: "the reward may refuse a step",
        theorems: DENSE_THEOREMS,
    }
}
