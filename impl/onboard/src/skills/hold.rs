//! For how long the shield or the guard has held a vehicle at a stop.

use super::event::Counterexample;
use crate::decision::Decision;
use crate::hindrance::SHIELD_RULES;
use crate::params::Params;
use crate::sensors::Measured;
use crate::time::time_of;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hold {
    pub steps: u32,
    /// Whether the vehicle was stopped and has not driven on. Noise in the speed does not reset it.
    pub is_stopped: bool,
}

impl Hold {
    /// Takes in a step, and says whether a new hold began with it. The speed under a cap never
    /// quite reaches 0, so a crawl counts as a stop.
    pub fn step(&mut self, params: &Params, decision: &Decision, measured: &Measured) -> bool {
        let moves = |least_mps: f64| measured.speed_mps.abs() >= least_mps;
        let is_held = decision.hindrance().is_some() && !moves(params.task.stopped_mps);
        self.steps = if is_held { self.steps + 1 } else { 0 };
        let is_new = is_held && !self.is_stopped;
        self.is_stopped = is_held || self.is_stopped && !moves(2.0 * params.task.stopped_mps);
        is_new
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
