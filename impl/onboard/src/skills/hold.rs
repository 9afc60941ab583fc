//! For how long the shield or the guard has held a vehicle at a stop.

use super::event::Counterexample;
use crate::decision::Decision;
use crate::hindrance::SHIELD_RULES;
use crate::params::Params;
use crate::sensors::Measured;
use crate::time::{have_lasted, time_of};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hold {
    steps: u32,
    /// A hold is told of once, although a noisy speed may break it off and start it again.
    is_told: bool,
}

impl Hold {
    /// Takes in a step, and says whether a new hold began with it. The speed under a cap never
    /// quite reaches 0, so a crawl counts as a stop.
    pub fn step(&mut self, params: &Params, decision: &Decision, measured: &Measured) -> bool {
        let moves = |least_mps: f64| measured.speed_mps.abs() >= least_mps;
        let is_held = decision.hindrance().is_some() && !moves(params.task.stopped_mps);
        self.steps = if is_held { self.steps + 1 } else { 0 };
        let is_new = is_held && !self.is_told;
        self.is_told = is_held || self.is_told && !moves(2.0 * params.task.stopped_mps);
        is_new
    }

    pub fn has_lasted(&self, seconds: f64) -> bool {
        have_lasted(self.steps, seconds)
    }

    /// Whether it has been stopped, and has not moved since.
    pub fn stands(&self) -> bool {
        self.is_told
    }

    pub fn counterexample(&self, decision: &Decision, measured: &Measured) -> Counterexample {
        let violated = decision.safe.violated;
        let rules = SHIELD_RULES.iter().enumerate().filter(|(bit, _)| violated >> bit & 1 == 1);
        Counterexample {
            violated,
            rules: rules.map(|(_, rule)| *rule).collect(),
            held_by: decision.hindrance(),
            obstacle_distance_m: decision.input.obstacle_distance,
            hold_s: time_of(self.steps.into()),
            pose: measured.pose,
        }
    }
}
