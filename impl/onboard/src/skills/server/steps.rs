//! What the server does in each control step of a skill.

use fieldproof_checked::guard::Rule;
use fieldproof_checked::shield::OBSTACLE;
use fieldproof_route::Goal;

use super::{BRAKING_LIMIT_STEPS, Running, Server, Work};
use crate::decision::{ControlRequest, Decision, Situation};
use crate::ending::Ending;
use crate::hindrance::Hindrance;
use crate::params::MIN_TIME_LIMIT_S;
use crate::skills::event::{Code, Counterexample, Details, Event, Happening};
use crate::skills::itinerary::Window;
use crate::time::{STEP_S, have_lasted};

/// The most contacts that the end of one skill lists.
const MAX_CONTACTS: usize = 16;
/// A step in which the vehicle is slowed for an obstacle counts this much towards the time limit.
const HINDERED_SHARE: f64 = 0.05;

impl Server<'_> {
    /// A control request under the speed cap of the skill, or a stop if no skill drives.
    pub(crate) fn limit<'w>(&self, request: ControlRequest<'w>) -> ControlRequest<'w> {
        self.driving().map_or(request.stopped(), |(cap_mps, _)| request.capped(cap_mps))
    }

    /// Takes in a contact that has begun.
    pub(crate) fn note_contact(&mut self, contact: Details, now: &Situation) {
        match &mut self.running {
            Some(running) if running.ended.contacts.len() == MAX_CONTACTS => {}
            Some(running) => running.ended.contacts.push(contact),
            None => self.emit(Happening::Contact(contact), now),
        }
    }

    /// Fails a driving skill, since the vehicle has collided with something and touches it.
    pub(crate) fn note_touching(&mut self, cause: String, now: &Situation) {
        if let Some(Running { work: Work::Drive(_), .. }) = self.running {
            self.fail(cause, now);
        }
    }

    /// Judges a control step, with how the course ended in it, if it did.
    pub(crate) fn judge(&mut self, decision: &Decision, ending: Option<Ending>, now: &Situation) {
        self.itinerary.router.record_pose(now.senses.measured);
        if let Some((goal @ Goal::Scout(_), _)) = self.overrun(now) {
            self.itinerary.reach(goal);
        }
        let is_driving = self.driving().is_some();
        // A vehicle that is told to stand has not stalled.
        if let Some(cause) = ending.and_then(Ending::reason)
            && self.itinerary.course.take().is_some()
            && (is_driving || ending != Some(Ending::Stalled))
        {
            return self.fail(cause.into(), now);
        }
        let Some(running) = &mut self.running else { return };
        let is_guarded = matches!(decision.guarded, Some(Rule::Obstacle | Rule::Person));
        let is_hindered = is_driving && (decision.safe.violated & OBSTACLE != 0 || is_guarded);
        running.steps += if is_hindered { HINDERED_SHARE } else { 1.0 };
        let steps = running.steps;
        self.end_if_done(now);
        if is_driving {
            self.judge_hold(decision, now);
        }
        if steps > self.max_steps() {
            self.end(Code::Failed, Some("the time limit has passed".into()), now);
        }
    }

    fn judge_hold(&mut self, decision: &Decision, now: &Situation) {
        let (params, measured, stands) = (self.params(), now.senses.measured, self.stands(now));
        let Some(Running { hold, ended, .. }) = &mut self.running else { return };
        if hold.step(params, decision, measured) {
            let Counterexample { rules, held_by, obstacle_distance_m, .. } =
                hold.counterexample(decision, measured);
            let held = Happening::ShieldHold { id: ended.id, rules, held_by, obstacle_distance_m };
            self.events.push_back(Event::new(held, now));
        }
        self.itinerary.was_held = hold.is_stopped || self.itinerary.was_held && stands;
        if have_lasted(hold.steps, self.settings.blocked_s) {
            let hold_s =
                ended.counterexample.insert(hold.counterexample(decision, measured)).hold_s;
            let holder = match decision.hindrance() {
                Some(Hindrance::ShieldObstacle) | None => "the shield",
                Some(rule) => rule.in_words(),
            };
            self.end(Code::Blocked, Some(format!("{holder} held the vehicle for {hold_s} s")), now);
        }
    }

    /// The cap and the window of the skill, if it drives.
    pub(crate) fn driving(&self) -> Option<(f64, &Window)> {
        let Work::Drive(skill) = &self.running.as_ref()?.work else { return None };
        Some((skill.cap_mps, skill.window.as_ref()?))
    }

    fn max_steps(&self) -> f64 {
        if let Some(Running { work: Work::Wait { steps }, .. }) = self.running {
            return steps as f64 + f64::from(BRAKING_LIMIT_STEPS);
        }
        let Some((cap_mps, window)) = self.driving() else { return BRAKING_LIMIT_STEPS.into() };
        let time_s = window.time_s + window.route.length_m / cap_mps;
        (MIN_TIME_LIMIT_S + self.time_limit_ratio * time_s) / STEP_S
    }
}
