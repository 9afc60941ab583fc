//! The events that wait for the planner, and the count of its requests.

use std::collections::VecDeque;

use super::event::{Code, Ended, Event, Happening};
use crate::decision::Situation;

#[derive(Clone, Debug, Default)]
pub(super) struct Outbox {
    requests: u64,
    pub events: VecDeque<Event>,
}

impl Outbox {
    /// The id of a new request.
    pub fn next_id(&mut self) -> u64 {
        self.requests += 1;
        self.requests
    }

    pub fn tell(&mut self, happening: Happening, now: &Situation) {
        self.events.push_back(Event { happening, t: now.time_s, pose: now.senses.measured.pose });
    }

    /// Tells of an end, after the event that its result has of its own.
    pub fn tell_end(&mut self, ended: Ended, now: &Situation) {
        let (id, cause) = (ended.id, ended.cause.clone().unwrap_or_default());
        match (ended.result, ended.counterexample.clone()) {
            (Code::RefusedPlan, _) => self.tell(Happening::PlanRefused { id, cause }, now),
            (Code::RefusedLimit, _) => self.tell(Happening::LimitRefused { id, cause }, now),
            (_, Some(counterexample)) => self.tell(Happening::Blocked { id, counterexample }, now),
            _ => {}
        }
        self.tell(Happening::SkillEnded(ended), now);
    }
}
