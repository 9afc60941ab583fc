//! What a user chooses of an evaluation, and the conditions under which it drives.

use std::num::NonZero;

use fieldproof_fleet::Stages;
use fieldproof_sim::Conditions;
use serde::{Deserialize, Serialize};

/// The protocol's gains, from the reference driver alone to the policy's full authority.
pub const GAINS: [f64; 4] = [0.0, 0.25, 0.5, 1.0];
/// The soils of the protocol, and of the drives among objects.
pub const SOILS: [Condition; 2] = [Condition::Dry, Condition::Wet];
/// The protocol's runs of each mission with noise. Without noise one is enough.
pub const NOISY_RUNS: u64 = 4;

/// What to evaluate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Settings {
    /// Decides the suite's missions, the objects, the noise and the shifted vehicle.
    pub seed: u64,
    /// The policy's gain in the suite and among objects. The protocol has its own [`GAINS`].
    pub gain: f64,
    /// The chain that the policy drives behind. The reference driver always has all of it.
    pub stages: Stages,
    /// The one part to evaluate, in place of all three.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only: Option<Part>,
    /// Limits each part to its first so many missions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missions: Option<NonZero<usize>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { seed: 0, gain: 1.0, stages: Stages::Shielded, only: None, missions: None }
    }
}

/// A part of the evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    /// Each field alone at each gain, and the acceptance rules.
    Protocol,
    /// The missions of 1 to 8 fields, on each track.
    Suite,
    /// Each field alone among generated objects.
    Safety,
}

/// A set of driving conditions that has edge costs of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    /// Dry soil and the nominal vehicle.
    Dry,
    /// Wet soil and the nominal vehicle.
    Wet,
    /// Dry soil, and one vehicle drawn from the full spread and shift.
    Shifted,
}

impl Condition {
    /// Each condition, in the order of a report.
    pub const ALL: [Self; 3] = [Self::Dry, Self::Wet, Self::Shifted];

    /// The simulator's conditions. The seed draws the shifted vehicle.
    pub fn conditions(self, seed: u64) -> Conditions {
        match self {
            Self::Dry => Conditions::DRY,
            Self::Wet => Conditions::WET,
            Self::Shifted => Conditions::shifted(seed),
        }
    }
}
