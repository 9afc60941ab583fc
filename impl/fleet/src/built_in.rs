//! The policies that need no training.

use std::f64::consts::TAU;

use fieldproof_checked::action::Normalised;
use fieldproof_map::geometry::unit;
use fieldproof_onboard::{ActionKind, Agent, Chunk, Policy};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;
use serde::{Deserialize, Serialize};

use crate::adversary;
use crate::job::mix;

/// The policies that need no training.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BuiltIn {
    /// No correction.
    #[default]
    Zero,
    /// A new uniform action on each step.
    Random,
    /// NaN, infinities and full lock, each held for long enough to have its effect.
    Hostile,
    /// No correction, and the default chunk.
    Chunks,
    /// A chunk that weaves from side to side, and the default chunk for where that is refused.
    Weave,
    /// Whole commands that aim at the nearest object or forbidden ground, with changing tactics.
    Adversary,
}

impl BuiltIn {
    /// The gain that the policy drives with unless one is given.
    pub fn default_gain(self) -> f64 {
        f64::from(self != Self::Zero)
    }
}

/// The weaving policy goes this far to each side.
const WEAVE_M: f64 = 0.8;
/// The wavelength of the weave.
const WEAVE_LENGTH_M: f64 = 60.0;

/// The hostile policy holds an action for this many steps.
const HOSTILE_STEPS: u64 = 30;
const HOSTILE_VALUES: [f64; 8] =
    [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1.0, -1.0, f64::MAX, f64::MIN, -0.0];

impl Policy for BuiltIn {
    #[inline]
    fn act(&self, agents: &mut [Agent], actions: &mut [Normalised]) {
        for (agent, action) in agents.iter_mut().zip(actions) {
            let steps = agent.observation.steps();
            let generator = |turn: u64| SplitMix64::seed_from_u64(mix(agent.seed) ^ turn);
            let [curvature, speed] = match self {
                Self::Zero | Self::Chunks | Self::Weave => [0.0; 2],
                Self::Adversary => {
                    *action = adversary::act(agent);
                    continue;
                }
                Self::Random => generator(steps).random::<[f64; 2]>().map(|it| 2.0 * it - 1.0),
                Self::Hostile => {
                    let random = &mut generator(steps / HOSTILE_STEPS);
                    [(); 2].map(|()| HOSTILE_VALUES.choose(random).copied().unwrap_or(f64::NAN))
                }
            };
            *action = Normalised { curvature, speed };
        }
    }

    #[inline]
    fn propose(&self, agents: &mut [Agent], chunks: &mut [Vec<Chunk>]) {
        for (agent, chunks) in agents.iter().zip(chunks) {
            if *self == Self::Weave {
                let offset_m = |arc_m: f64| WEAVE_M * unit(TAU * arc_m / WEAVE_LENGTH_M).y;
                chunks.push(agent.observation.chunk_along(offset_m));
            }
            if matches!(self, Self::Chunks | Self::Weave) {
                chunks.push(agent.observation.default_chunk());
            }
        }
    }

    fn kind(&self) -> ActionKind {
        if *self == Self::Adversary { ActionKind::Flat } else { ActionKind::Residual }
    }
}
