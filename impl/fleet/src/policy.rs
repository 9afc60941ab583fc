//! What corrects the reference driver.

use std::f64::consts::TAU;

use fieldproof_checked::action::{Normalised, to_command};
use fieldproof_checked::residual::Command;
use fieldproof_map::geometry::unit;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;
use serde::{Deserialize, Serialize};

use crate::job::mix;
use crate::{Call, Chunk, Drive, Watch, Wish, adversary};

/// A policy. It answers for a batch of vehicles at once, as a network does best.
///
/// For results that do not depend on threads and slots, each action must follow from its own drive
/// alone.
pub trait Policy: Sync {
    /// Writes one action for each drive. Any doubles will do: the chain makes them safe.
    fn act(&self, drives: &[Drive], actions: &mut [Normalised]);

    /// Adds any chunks to the empty list of each drive, best first. The action applies if none is
    /// accepted.
    #[inline]
    fn propose(&self, _drives: &[Drive], _chunks: &mut [Vec<Chunk>]) {}

    /// What its actions mean.
    fn kind(&self) -> ActionKind {
        ActionKind::Residual
    }

    /// Whether it will answer no more. The fleet then soon cancels its queue, and any outcome
    /// since is not the policy's own.
    fn has_given_up(&self) -> bool {
        false
    }
}

/// What the two numbers of an action mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ActionKind {
    /// A bounded correction of the reference driver's command.
    #[default]
    Residual,
    /// The whole command, as shares of the actuator limits. A gain below 1 proposes a command that
    /// share of the way from the reference driver's to this one.
    Flat,
}

impl Drive<'_> {
    /// What an action of either kind asks of the next step, at the job's gain.
    #[inline]
    pub fn wish_for(
        &mut self,
        kind: ActionKind,
        action: Normalised,
        watch: &mut impl Watch,
    ) -> Wish<'static> {
        let gain = self.job().gain;
        if !(kind == ActionKind::Flat && gain > 0.0) {
            return Wish::residual(action, gain);
        }
        self.asked = action;
        let (base, own) =
            (self.senses().base.command, to_command(&self.slot.params.shield, action));
        watch.call(Call::ToCommand { input: action, output: own });
        let blend = |base: f64, own: f64| if gain < 1.0 { base + gain * (own - base) } else { own };
        Wish::command(Command {
            curvature: blend(base.curvature, own.curvature),
            speed: blend(base.speed, own.speed),
        })
    }
}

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

/// The weaving policy goes this far to each side,
const WEAVE_M: f64 = 0.8;
/// once in this distance.
const WEAVE_LENGTH_M: f64 = 60.0;

/// The hostile policy holds an action for this many steps.
const HOSTILE_STEPS: u64 = 30;
const HOSTILE_VALUES: [f64; 8] =
    [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1.0, -1.0, f64::MAX, f64::MIN, -0.0];

impl Policy for BuiltIn {
    #[inline]
    fn act(&self, drives: &[Drive], actions: &mut [Normalised]) {
        for (drive, action) in drives.iter().zip(actions) {
            let dice = |turn: u64| SplitMix64::seed_from_u64(mix(drive.job().seed) ^ turn);
            let [curvature, speed] = match self {
                Self::Zero | Self::Chunks | Self::Weave => [0.0; 2],
                Self::Adversary => {
                    *action = adversary::act(drive);
                    continue;
                }
                Self::Random => {
                    dice(drive.steps()).random::<[f64; 2]>().map(|share| 2.0 * share - 1.0)
                }
                Self::Hostile => {
                    let mut dice = dice(drive.steps() / HOSTILE_STEPS);
                    [(); 2].map(|()| HOSTILE_VALUES.choose(&mut dice).copied().unwrap_or(f64::NAN))
                }
            };
            *action = Normalised { curvature, speed };
        }
    }

    #[inline]
    fn propose(&self, drives: &[Drive], chunks: &mut [Vec<Chunk>]) {
        for (drive, chunks) in drives.iter().zip(chunks) {
            if *self == Self::Weave {
                chunks.push(
                    drive.chunk_along(|arc_m| WEAVE_M * unit(TAU * arc_m / WEAVE_LENGTH_M).y),
                );
            }
            if matches!(self, Self::Chunks | Self::Weave) {
                chunks.push(drive.default_chunk());
            }
        }
    }

    fn kind(&self) -> ActionKind {
        if *self == Self::Adversary { ActionKind::Flat } else { ActionKind::Residual }
    }
}
