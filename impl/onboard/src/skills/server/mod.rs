//! The life of a skill, from its request to its result.

mod plans;
mod steps;

use std::collections::VecDeque;
use std::sync::Arc;

use fieldproof_map::Map;
use fieldproof_route::{EdgeCosts, Goal};

use super::event::{Code, Ended, Event, Happening};
use super::hold::Hold;
use super::itinerary::{Itinerary, Window};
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
    time_limit_ratio: f64,
    itinerary: Itinerary<'a>,
    running: Option<Running>,
    /// What `continue` would go on with.
    paused: Option<DrivingSkill>,
    /// The count of the requests so far, which is the id of the last.
    requests: u64,
    /// The events that the controller has not yet taken, the oldest first.
    pub(crate) events: VecDeque<Event>,
}

#[derive(Clone, Debug)]
struct Running {
    work: Work,
    since_s: f64,
    /// The steps so far, by which a wait is done and anything else runs out of time.
    steps: f64,
    hold: Hold,
    /// The skill's end, as far as that is known.
    ended: Ended,
}

#[derive(Clone, Copy, Debug)]
enum Work {
    Drive(DrivingSkill),
    Wait { steps: u64 },
}

/// A skill that drives to a goal.
#[derive(Clone, Copy, Debug)]
struct DrivingSkill {
    goal: Goal,
    cap_mps: f64,
    /// The skill's part of the course. Without one the vehicle stops for a plan.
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
        let time_limit_ratio = params.time_limit_factor();
        let (running, paused, requests, events) = Default::default();
        Ok(Self { settings, time_limit_ratio, itinerary, running, paused, requests, events })
    }

    /// The map of the farm.
    pub fn map(&self) -> &'a Map {
        self.itinerary.router.map
    }

    /// The parameters of the vehicle and of its task.
    pub fn params(&self) -> &'a Params {
        self.itinerary.router.params
    }

    /// The name of the skill that is running.
    pub fn skill(&self) -> Option<&'static str> {
        self.running.as_ref()?.ended.skill
    }

    pub(crate) fn router(&mut self) -> &mut Router<'a> {
        &mut self.itinerary.router
    }

    /// Starts a skill in place of the one that runs. A request that is not valid, or beyond a limit,
    /// changes nothing and gives the cause.
    pub(crate) fn request(&mut self, skill: Skill, now: &Situation) -> Result<(), String> {
        let order = skill.order(self.map(), self.params());
        let work = order.and_then(|order| self.work(order, now)).map_err(|(result, cause)| {
            self.refuse(Some(skill.name()), (result, cause.clone()), now);
            cause
        })?;
        self.requests += 1;
        let ended = Ended::new(self.requests, Some(skill.name()));
        self.end(Code::Stopped, Some(format!("{} was requested", skill.name())), now);
        self.emit(Happening::SkillStarted { id: ended.id, skill }, now);
        // One that gets no plan leaves the old one to be continued.
        self.paused = self
            .paused
            .filter(|_| !matches!(work, Work::Drive(DrivingSkill { window: Some(_), .. })));
        self.running =
            Some(Running { work, since_s: now.time_s, steps: 0.0, hold: Hold::default(), ended });
        self.end_if_done(now);
        Ok(())
    }

    /// Whether a request for a skill would be taken.
    pub fn takes(&self, skill: &Skill) -> bool {
        let order = skill.order(self.map(), self.params());
        order.is_ok_and(|order| self.paused.is_some() || !matches!(order, Order::Continue(_)))
    }

    /// Answers a request with the events of a refusal. One that could not be read has no name.
    pub(crate) fn refuse(&mut self, name: Option<&'static str>, why: Refused, now: &Situation) {
        self.requests += 1;
        let (result, cause) = (why.0, Some(why.1.into()));
        self.emit_end(Ended { result, cause, ..Ended::new(self.requests, name) }, now);
    }

    fn work(&mut self, order: Order, now: &Situation) -> Result<Work, Refused> {
        let usual_mps = self.settings.speed_cap_mps.unwrap_or(f64::INFINITY);
        let skill = match order {
            Order::Wait { steps } => return Ok(Work::Wait { steps }),
            Order::Drive(goal, cap_mps) => {
                let window = match self.overrun(now).filter(|&(reached, _)| reached == goal) {
                    Some((_, window)) => self.itinerary.rest(window.last_leg, now),
                    None => self.itinerary.open(goal, now),
                };
                DrivingSkill { goal, cap_mps: cap_mps.unwrap_or(usual_mps), window }
            }
            Order::Continue(cap_mps) => {
                let cause = || (Code::RefusedRequest, "no skill was stopped or blocked".to_owned());
                let paused = self.paused.ok_or_else(cause)?;
                let window = paused
                    .window
                    .and_then(|it| self.itinerary.rest_unless_outdated(it.last_leg, now));
                DrivingSkill { cap_mps: cap_mps.unwrap_or(paused.cap_mps), window, ..paused }
            }
        };
        Ok(Work::Drive(DrivingSkill { cap_mps: skill.cap_mps.min(usual_mps), ..skill }))
    }

    /// The skill that was stopped, if the vehicle has reached its goal while it braked.
    fn overrun(&self, now: &Situation) -> Option<(Goal, Window)> {
        let DrivingSkill { goal, window, .. } = self.paused?;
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
            Work::Drive(DrivingSkill { goal, window: Some(window), .. })
                if self.itinerary.has_passed(&window, now) =>
            {
                if let Some(scouted) = self.itinerary.reach(goal) {
                    self.emit(Happening::MissionComplete { scouted }, now);
                }
            }
            _ => return,
        }
        self.end(Code::Done, None, now);
    }

    /// Ends the skill that runs, if one does.
    fn end(&mut self, result: Code, cause: Option<String>, now: &Situation) {
        let Some(Running { work, since_s, ended, .. }) = self.running.take() else { return };
        let skill = if let Work::Drive(skill) = work { Some(skill) } else { None };
        if matches!(result, Code::Stopped | Code::Blocked) {
            self.paused = skill.or(self.paused);
        }
        let route = skill.and_then(|skill| skill.window).map(|window| window.route);
        let seconds = ((now.time_s - since_s) * 1e3).round() / 1e3;
        self.emit_end(Ended { result, cause: cause.map(Into::into), route, seconds, ..ended }, now);
    }

    pub(crate) fn emit(&mut self, happening: Happening, now: &Situation) {
        self.events.push_back(Event::new(happening, now));
    }

    /// Emits the end of a request, after any event that its result has of its own.
    fn emit_end(&mut self, ended: Ended, now: &Situation) {
        let (id, cause) = (ended.id, ended.cause.as_deref().unwrap_or_default().to_owned());
        match (ended.result, ended.counterexample.clone()) {
            (Code::RefusedPlan, _) => self.emit(Happening::PlanRefused { id, cause }, now),
            (Code::RefusedLimit, _) => self.emit(Happening::LimitRefused { id, cause }, now),
            (_, Some(counterexample)) => self.emit(Happening::Blocked { id, counterexample }, now),
            _ => {}
        }
        self.emit(Happening::SkillEnded(ended), now);
    }
}
