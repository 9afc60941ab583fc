//! What the server does in each control step of a skill.

use std::sync::Arc;

use fieldproof_checked::guard::Rule;
use fieldproof_checked::shield::OBSTACLE;
use fieldproof_route::{Error, Goal};
use fieldproof_sim::STEP_S;

use super::{BRAKING_LIMIT_STEPS, Errand, Running, Server, Situation, Work};
use crate::skills::itinerary::Window;
use crate::skills::{Code, Counterexample, Happening};
use crate::slot::LEAST_TIME_LIMIT_S;
use crate::traffic::{Contact, Encounters, Label};
use crate::{Course, Decision, Ending, Hindrance, Wish};

/// A step in which the vehicle is slowed for an obstacle counts this much towards the time limit.
const HINDERED_SHARE: f64 = 0.05;

/// Whether the guard slowed the vehicle for a thing that is not on the map.
fn is_kept_off(decision: &Decision) -> bool {
    matches!(decision.guarded, Some(Rule::Obstacle | Rule::Person))
}

impl Server<'_> {
    /// Whether [`Self::next_course`] would plan, which takes long.
    pub fn wants_course(&self, now: &Situation) -> bool {
        let work = self.running.as_ref().map(|running| &running.work);
        matches!(work, Some(Work::Drive(Errand { window: None, .. }))) && self.stands(now)
    }

    /// The course to follow from now on, if the skill needs a new plan and the vehicle stands.
    pub fn next_course(&mut self, now: &Situation) -> Option<Arc<Course>> {
        let stands = self.stands(now);
        let Running { work: Work::Drive(errand), steps, .. } = self.running.as_mut()? else {
            return None;
        };
        if errand.window.is_some() || !stands {
            return None;
        }
        match self.itinerary.plan(errand.goal, now) {
            Ok(window) => {
                (errand.window, *steps, self.paused) = (Some(window), 0.0, None);
                return self.itinerary.course.clone();
            }
            Err(Error::BadStart) => self.fail("the pose is not finite".into(), now),
            Err(cause) => self.end(Code::RefusedPlan, Some(cause.to_string()), now),
        }
        None
    }

    /// A wish under the cap of the skill. Unless that is driving, it is a stop.
    pub fn limit<'w>(&self, wish: Wish<'w>) -> Wish<'w> {
        match self.driving() {
            // In this order a NaN stays, and gives a stop.
            Some((cap_mps, _)) if cap_mps < wish.cap_mps => Wish { cap_mps, ..wish },
            Some(_) => wish,
            None => Wish { chunks: wish.chunks, ..Wish::STOP },
        }
    }

    /// Takes in the contacts that began in a step, and an object that the vehicle has collided
    /// with and touches, newly or still. That ends a driving skill.
    pub fn note_contacts(&mut self, begun: &[Contact], touched: Option<&Label>, now: &Situation) {
        let Some(Running { work, ended, .. }) = &mut self.running else {
            return begun
                .iter()
                .for_each(|contact| self.tell(Happening::Contact(contact.clone()), now));
        };
        let room = Encounters::KEPT_CONTACTS - ended.contacts.len();
        ended.contacts.extend(begun.iter().take(room).cloned());
        if let (Work::Drive(_), Some(object)) = (work, touched) {
            self.fail(format!("contact with {} (object {})", object.name, object.index), now);
        }
    }

    /// Judges a control step, with how the course ended in it, if it did.
    pub fn examine(&mut self, decision: &Decision, ending: Option<Ending>, now: &Situation) {
        self.itinerary.router.pass(now.senses.measured);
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
        let is_hindered =
            is_driving && (decision.safe.violated & OBSTACLE != 0 || is_kept_off(decision));
        running.steps += if is_hindered { HINDERED_SHARE } else { 1.0 };
        let steps = running.steps;
        self.end_if_done(now);
        if is_driving {
            self.examine_hold(decision, now);
        }
        if steps > self.most_steps() {
            self.end(Code::Failed, Some("the time limit has passed".into()), now);
        }
    }

    fn examine_hold(&mut self, decision: &Decision, now: &Situation) {
        let (params, measured, stands) = (self.params(), now.senses.measured, self.stands(now));
        let Some(Running { hold, ended, .. }) = &mut self.running else { return };
        if hold.step(params, decision, measured) {
            let Counterexample { rules, held_by, obstacle_distance_m, .. } =
                hold.counterexample(decision, measured);
            self.outbox.tell(
                Happening::ShieldHold { id: ended.id, rules, held_by, obstacle_distance_m },
                now,
            );
        }
        self.itinerary.was_held = hold.stands() || self.itinerary.was_held && stands;
        if hold.has_lasted(self.settings.blocked_s) {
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
    fn driving(&self) -> Option<(f64, &Window)> {
        let Work::Drive(errand) = &self.running.as_ref()?.work else { return None };
        Some((errand.cap_mps, errand.window.as_ref()?))
    }

    fn most_steps(&self) -> f64 {
        if let Some(Running { work: Work::Wait { steps }, .. }) = self.running {
            return steps as f64 + f64::from(BRAKING_LIMIT_STEPS);
        }
        let Some((cap_mps, window)) = self.driving() else { return BRAKING_LIMIT_STEPS.into() };
        let time_s = window.time_s + window.route.length_m / cap_mps;
        (LEAST_TIME_LIMIT_S + self.patience * time_s) / STEP_S
    }
}
