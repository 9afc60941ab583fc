//! The life of a skill, from its request to its result.

mod plans;
mod steps;

use std::sync::Arc;

use fieldproof_map::Map;
use fieldproof_route::{EdgeCosts, Goal, Visit};

use super::event::{Code, Ended, Event, Happening};
use super::hold::Hold;
use super::itinerary::{Itinerary, Window};
use super::outbox::Outbox;
use super::skill::{Order, Refused, Settings, Skill};
use crate::decision::Situation;
use crate::params::Params;
use crate::planning::router::Router;
use crate::range::OutOfRange;

/// A vehicle that is told to stop has this long to do so.
pub const BRAKING_LIMIT_STEPS: u32 = 600;

/// The skills of one vehicle on a farm, which its [`Controller`](crate::Controller) runs.
#[derive(Clone, Debug)]
pub struct Server<'a> {
    settings: Settings,
    /// The time limit, as a multiple of a reference time.
    patience: f64,
    itinerary: Itinerary<'a>,
    running: Option<Running>,
    /// What `continue` would go on with.
    paused: Option<Errand>,
    outbox: Outbox,
}

#[derive(Clone, Debug)]
struct Running {
    work: Work,
    since_s: f64,
    /// The steps so far, by which a wait is done and anything else runs out of time.
    steps: f64,
    hold: Hold,
    /// Its end, as far as that is known.
    ended: Ended,
}

#[derive(Clone, Copy, Debug)]
enum Work {
    Drive(Errand),
    Wait { steps: u64 },
    Stop,
}

/// A driving skill.
#[derive(Clone, Copy, Debug)]
struct Errand {
    goal: Goal,
    cap_mps: f64,
    /// Without one it stops for a plan.
    window: Option<Window>,
}

impl<'a> Server<'a> {
    /// The server of a vehicle that has no plan yet.
    pub fn new(
        map: &'a Map,
        costs: Arc<EdgeCosts>,
        params: &'a Params,
        settings: Settings,
    ) -> Result<Self, OutOfRange> {
        settings.check(params)?;
        let itinerary = Itinerary::new(Router::new(map, costs, params, settings.grip));
        let (patience, outbox) = (params.patience(), Outbox::default());
        Ok(Self { settings, patience, itinerary, running: None, paused: None, outbox })
    }

    /// This server for a real vehicle, whose routes keep off assumed ground.
    pub(crate) fn on_real_vehicle(mut self) -> Self {
        self.itinerary.router.is_real = true;
        self
    }

    /// The farm.
    pub fn map(&self) -> &'a Map {
        self.itinerary.router.map
    }

    /// The vehicle and the task.
    pub fn params(&self) -> &'a Params {
        self.itinerary.router.params
    }

    /// The name of the skill that is running.
    pub fn skill(&self) -> Option<&'static str> {
        self.running.as_ref()?.ended.skill
    }

    /// The oldest event that has not been taken.
    pub(crate) fn next_event(&mut self) -> Option<Event> {
        self.outbox.events.pop_front()
    }

    pub(crate) fn router(&mut self) -> &mut Router<'a> {
        &mut self.itinerary.router
    }

    /// See [`Controller::intend`](crate::Controller::intend).
    pub fn intend(&mut self, visits: Vec<Visit>) {
        self.itinerary.router.intended = visits;
    }

    /// Starts a skill in place of the one that runs, and says whether it did. A request that is not
    /// valid, or beyond a limit, changes nothing.
    pub(crate) fn request(&mut self, skill: Skill, now: &Situation) -> bool {
        let ended = Ended::new(self.outbox.next_id(), Some(skill.name()));
        let work =
            match skill.order(self.map(), self.params()).and_then(|order| self.work(order, now)) {
                Ok(work) => work,
                Err(refused) => {
                    let (result, cause) = match refused {
                        Refused::Invalid(cause) => (Code::RefusedRequest, cause),
                        Refused::BeyondLimit(cause) => (Code::RefusedLimit, cause),
                    };
                    self.outbox.tell_end(Ended { result, cause: Some(cause), ..ended }, now);
                    return false;
                }
            };
        self.end(Code::Stopped, Some(format!("{} was requested", skill.name())), now);
        self.outbox.tell(Happening::SkillStarted { id: ended.id, skill }, now);
        // One that gets no plan leaves the old one to be continued.
        self.paused =
            self.paused.filter(|_| !matches!(work, Work::Drive(Errand { window: Some(_), .. })));
        self.running =
            Some(Running { work, since_s: now.time_s, steps: 0.0, hold: Hold::default(), ended });
        self.end_if_done(now);
        true
    }

    /// Whether a request for a skill would be taken.
    pub fn takes(&self, skill: &Skill) -> bool {
        let order = skill.order(self.map(), self.params());
        order.is_ok_and(|order| self.paused.is_some() || !matches!(order, Order::Continue(_)))
    }

    /// Answers a request that could not be read.
    pub(crate) fn refuse_request(&mut self, cause: String, now: &Situation) {
        let ended = Ended::new(self.outbox.next_id(), None);
        self.outbox
            .tell_end(Ended { result: Code::RefusedRequest, cause: Some(cause), ..ended }, now);
    }

    fn work(&mut self, order: Order, now: &Situation) -> Result<Work, Refused> {
        let usual_mps = self.settings.speed_cap_mps.unwrap_or(f64::INFINITY);
        let errand = match order {
            Order::Wait { steps } => return Ok(Work::Wait { steps }),
            Order::Stop => return Ok(Work::Stop),
            Order::Drive(goal, cap_mps) => {
                let window = match self.overrun(now).filter(|&(reached, _)| reached == goal) {
                    Some((_, window)) => self.itinerary.rest(window.last_leg, now),
                    None => self.itinerary.open(goal, now),
                };
                Errand { goal, cap_mps: cap_mps.unwrap_or(usual_mps), window }
            }
            Order::Continue(cap_mps) => {
                let cause = || Refused::Invalid("no skill was stopped or blocked".into());
                let paused = self.paused.ok_or_else(cause)?;
                let window =
                    paused.window.and_then(|window| self.itinerary.rest(window.last_leg, now));
                Errand { cap_mps: cap_mps.unwrap_or(paused.cap_mps), window, ..paused }
            }
        };
        Ok(Work::Drive(Errand { cap_mps: errand.cap_mps.min(usual_mps), ..errand }))
    }

    /// The skill that was stopped, if the vehicle has reached its goal while it braked.
    fn overrun(&self, now: &Situation) -> Option<(Goal, Window)> {
        let Errand { goal, window, .. } = self.paused?;
        window.filter(|window| self.itinerary.has_passed(window, now)).map(|window| (goal, window))
    }

    /// Ends the skill that runs with `failed`, and voids the plan.
    pub(crate) fn fail(&mut self, cause: String, now: &Situation) {
        self.itinerary.course = None;
        self.end(Code::Failed, Some(cause), now);
    }

    fn stands(&self, now: &Situation) -> bool {
        now.senses.measured.speed_mps.abs() < self.params().task.stopped_mps
    }

    fn end_if_done(&mut self, now: &Situation) {
        let Some(Running { work, steps: passed, .. }) = self.running else { return };
        match work {
            Work::Wait { steps } if passed >= steps as f64 && self.stands(now) => {}
            Work::Stop if self.stands(now) => {}
            Work::Drive(Errand { goal, window: Some(window), .. })
                if self.itinerary.has_passed(&window, now) =>
            {
                if let Some(scouted) = self.itinerary.reach(goal) {
                    self.outbox.tell(Happening::MissionComplete { scouted }, now);
                }
            }
            _ => return,
        }
        self.end(Code::Done, None, now);
    }

    /// Ends the skill that runs, if one does.
    fn end(&mut self, result: Code, cause: Option<String>, now: &Situation) {
        let Some(Running { work, since_s, ended, .. }) = self.running.take() else { return };
        let errand = if let Work::Drive(errand) = work { Some(errand) } else { None };
        if matches!(result, Code::Stopped | Code::Blocked) {
            self.paused = errand.or(self.paused);
        }
        let route = errand.and_then(|errand| errand.window).map(|window| window.route);
        let seconds = ((now.time_s - since_s) * 1e3).round() / 1e3;
        self.outbox.tell_end(Ended { result, cause, route, seconds, ..ended }, now);
    }
}
