//! The life of a skill: from its request, through its control steps, to its result.

use std::sync::Arc;

use fieldproof_checked::automaton::{State, leg_index};
use fieldproof_checked::shield::OBSTACLE;
use fieldproof_map::Map;
use fieldproof_route::{Goal, Prices, Visit};
use fieldproof_sim::{OutOfRange, STEP_S};

use super::hold::Hold;
use super::router::Router;
use super::skill::{Order, Refusal};
use super::{Code, Counterexample, Ended, Event, Happening, Route, Settings, Skill};
use crate::slot::LEAST_TIME_LIMIT_S;
use crate::traffic::{Contact, Encounters};
use crate::{Course, Decision, Ending, Params, Senses, Watch, Wish};

/// A vehicle that is told to stop has this long to do so.
pub(super) const BRAKING_LIMIT_STEPS: u32 = 600;
/// A step in which the vehicle is slowed for an obstacle counts this much towards the time limit.
const HINDERED_SHARE: f64 = 0.05;

/// A vehicle between two control steps.
#[derive(Clone, Copy, Debug)]
pub struct Situation<'a> {
    /// The mission time.
    pub time_s: f64,
    /// The phase of its course.
    pub phase: State,
    /// What the chain reads next.
    pub senses: Senses<'a>,
}

/// The skills of one vehicle. For each control step, call [`Self::next_course`] and follow what it
/// gives, decide on [`Self::limit`] of the wish, and show the result to [`Self::examine`].
#[derive(Clone, Debug)]
pub struct Server<'a> {
    router: Router<'a>,
    settings: Settings,
    /// The plan that skills are windows on. A failure voids it.
    course: Option<Arc<Course>>,
    running: Option<Running>,
    /// What `continue` would go on with.
    paused: Option<Errand>,
    hold: Hold,
    /// Whether the last driving skill ended with the vehicle held.
    was_held: bool,
    /// The field whose entry is reached, and whose loop no skill has begun.
    entered: Option<usize>,
    scouted: Vec<usize>,
    /// Those that began while the skill has run.
    contacts: Vec<Contact>,
    requests: u64,
    events: Vec<Event>,
}

#[derive(Clone, Copy, Debug)]
struct Running {
    id: u64,
    name: &'static str,
    since_s: f64,
    /// The steps until a wait is done, or until anything else has failed.
    steps_left: f64,
    work: Work,
}

#[derive(Clone, Copy, Debug)]
enum Work {
    Drive(Errand),
    Wait,
    Stop,
}

/// A driving skill.
#[derive(Clone, Copy, Debug)]
struct Errand {
    goal: Goal,
    cap_mps: f64,
    /// The leg of the course that it ends with, and its route. Without them it stops for a plan.
    window: Option<(usize, Route)>,
}

impl<'a> Server<'a> {
    /// The server of a vehicle that has no plan yet.
    pub fn new(
        map: &'a Map,
        prices: &'a Prices,
        params: &'a Params,
        settings: Settings,
    ) -> Result<Self, OutOfRange> {
        settings.check(params)?;
        Ok(Self {
            router: Router::new(map, prices, params, settings.grip),
            settings,
            course: None,
            running: None,
            paused: None,
            hold: Hold::default(),
            was_held: false,
            entered: None,
            scouted: Vec::new(),
            contacts: Vec::new(),
            requests: 0,
            events: Vec::new(),
        })
    }

    /// The farm.
    pub fn map(&self) -> &'a Map {
        self.router.map
    }

    /// The vehicle and the task.
    pub fn params(&self) -> &'a Params {
        self.router.params
    }

    /// The name of the skill that is running.
    pub fn skill(&self) -> Option<&'static str> {
        self.running.map(|running| running.name)
    }

    /// The events since the last call, the oldest first. The watch is told of them too.
    pub fn take_events(&mut self, watch: &mut impl Watch) -> std::vec::Drain<'_, Event> {
        self.events.iter().for_each(|event| watch.event(event));
        self.events.drain(..)
    }

    /// Adds an event.
    pub fn tell(&mut self, happening: Happening, now: &Situation) {
        self.events.push(Event { happening, t: now.time_s, pose: now.senses.measured.pose });
    }

    /// Gives the mission's plan. A skill for one of its fields then drives it from that field on, if
    /// the checker accepts it, so that the skills for the later fields need no stop.
    pub fn intend(&mut self, visits: Vec<Visit>) {
        self.router.intended = visits;
    }

    /// Starts a skill in place of the one that runs, and says whether it did. A request that is not
    /// valid, or beyond a limit, changes nothing.
    pub fn request(&mut self, skill: Skill, now: &Situation) -> bool {
        let order = skill
            .order(self.router.map, self.router.params)
            .and_then(|order| self.work(order, now));
        let (work, steps) = match order {
            Ok(work) => work,
            Err(refusal) => {
                self.refuse(Some(skill.name()), refusal, now);
                return false;
            }
        };
        self.requests += 1;
        self.end((Code::Stopped, format!("{} was requested", skill.name())), None, now);
        let (id, name) = (self.requests, skill.name());
        self.running = Some(Running { id, name, since_s: now.time_s, steps_left: steps, work });
        self.tell(Happening::SkillStarted { id, skill }, now);
        if let Work::Drive(errand) = work {
            (self.paused, self.hold) = (None, Hold::default());
            self.start_errand(errand, now);
        }
        self.end_if_done(now);
        true
    }

    /// Answers a request that could not be read.
    pub fn refuse_request(&mut self, cause: String, now: &Situation) {
        self.refuse(None, (Code::RefusedRequest, cause), now);
    }

    fn refuse(&mut self, skill: Option<&'static str>, (result, cause): Refusal, now: &Situation) {
        self.requests += 1;
        let (id, cause) = (self.requests, Some(cause));
        self.tell_of(
            Ended {
                id,
                skill,
                result,
                cause,
                counterexample: None,
                route: None,
                contacts: Vec::new(),
                seconds: 0.0,
            },
            now,
        );
    }

    fn work(&self, order: Order, now: &Situation) -> Result<(Work, f64), Refusal> {
        let capped = |cap_mps: Option<f64>| {
            cap_mps.into_iter().chain(self.settings.speed_cap_mps).fold(f64::INFINITY, f64::min)
        };
        let work = match order {
            Order::Wait { steps } => return Ok((Work::Wait, steps as f64)),
            Order::Stop => Work::Stop,
            Order::Drive(goal, cap_mps) => {
                let is_clear = |course: &&Arc<Course>| {
                    !(self.was_held && self.router.is_obstructed(course, now))
                };
                let last_leg = self
                    .course
                    .as_ref()
                    .filter(is_clear)
                    .and_then(|course| self.next_leg(course, goal, now));
                let window = last_leg.map(|leg| (leg, Route::default()));
                Work::Drive(Errand { goal, cap_mps: capped(cap_mps), window })
            }
            Order::Continue(cap_mps) => {
                let cause = || (Code::RefusedRequest, "no skill was stopped or blocked".into());
                let paused = self.paused.ok_or_else(cause)?;
                let window = paused.window.filter(|_| self.course.is_some());
                Work::Drive(Errand {
                    cap_mps: cap_mps.map_or(paused.cap_mps, |_| capped(cap_mps)),
                    window: window.map(|(leg, _)| (leg, Route::default())),
                    ..paused
                })
            }
        };
        Ok((work, BRAKING_LIMIT_STEPS.into()))
    }

    /// The leg that ends a skill, if the skill is the next of the plan.
    fn next_leg(&self, course: &Course, goal: Goal, now: &Situation) -> Option<usize> {
        let leg = leg_of(course, now);
        match (course.path.legs.get(leg)?.goal, goal) {
            (Goal::Goto(next), Goal::Scout(field)) if next == field => Some(leg + 1),
            (Goal::Scout(_), Goal::Goto(field)) if self.entered == Some(field) => Some(leg - 1),
            (next, _) => (next == goal).then_some(leg),
        }
    }

    /// Sets the time limit and the length of an errand that has its window.
    fn start_errand(&mut self, mut errand: Errand, now: &Situation) {
        let (Some(course), Some(running), Some((leg, route))) =
            (&self.course, &mut self.running, &mut errand.window)
        else {
            return;
        };
        let first = if route.planned { 0 } else { now.senses.base.projection.segment };
        let last = first.max(*course.path.legs[*leg].points.end());
        route.length_m = course.arcs_m[last] - course.arcs_m[first];
        let usual_s =
            LEAST_TIME_LIMIT_S + self.router.params.patience() * course.path.time_s(first..=last);
        running.steps_left = (usual_s + 2.0 * route.length_m / errand.cap_mps) / STEP_S;
        running.work = Work::Drive(errand);
        self.entered = self.entered.filter(|&field| errand.goal == Goal::Goto(field));
    }

    /// The course to follow from now on, if the skill needs a new plan and the vehicle stands.
    pub fn next_course(&mut self, now: &Situation) -> Option<Arc<Course>> {
        let Work::Drive(errand @ Errand { window: None, goal, .. }) = self.running?.work else {
            return None;
        };
        if !self.stands(now) {
            return None;
        }
        let (course, detour) = match self.router.course(goal, now, self.was_held) {
            Ok(planned) => planned,
            Err(cause) => {
                let is_blind = cause == fieldproof_route::Error::BadStart;
                let refusal = match is_blind {
                    true => (Code::Failed, "the pose is not finite".into()),
                    false => (Code::RefusedPlan, cause.to_string()),
                };
                self.end(refusal, None, now);
                return None;
            }
        };
        let backed = course.path.points.iter().find(|point| !point.backwards);
        let back_off_m = backed.map_or(0.0, |point| point.arc_m);
        let route = Route { planned: true, detour, back_off_m, length_m: 0.0 };
        let leg = usize::from(matches!(goal, Goal::Scout(_)));
        (self.course, self.entered) = (Some(Arc::new(course)), None);
        self.start_errand(Errand { window: Some((leg, route)), ..errand }, now);
        self.course.clone()
    }

    /// A wish under the cap of the skill. Unless that is driving, it is a stop.
    pub fn limit<'w>(&self, wish: Wish<'w>) -> Wish<'w> {
        match self.driving() {
            // In this order a NaN stays, and gives a stop.
            Some(errand) if errand.cap_mps < wish.cap_mps => {
                Wish { cap_mps: errand.cap_mps, ..wish }
            }
            Some(_) => wish,
            None => Wish::STOP,
        }
    }

    /// Ends the skill that runs with `failed`, and voids the plan.
    pub fn fail(&mut self, cause: String, now: &Situation) {
        self.course = None;
        self.end((Code::Failed, cause), None, now);
    }

    /// Takes in the contacts that began in a step. One ends a driving skill.
    pub fn note_contacts(&mut self, contacts: &[Contact], now: &Situation) {
        let Some((running, first)) = self.running.zip(contacts.first()) else { return };
        self.contacts
            .extend(contacts.iter().take(Encounters::KEPT_CONTACTS - self.contacts.len()).cloned());
        if let Work::Drive(_) = running.work {
            self.fail(
                format!("contact with {} (object {})", first.object.name, first.object.index),
                now,
            );
        }
    }

    /// Judges a control step, with how the course ended in it, if it did.
    pub fn examine(&mut self, decision: &Decision, ending: Option<Ending>, now: &Situation) {
        self.router.pass(now.senses.measured);
        let is_driving = self.driving().is_some();
        // A vehicle that is told to stand has not stalled.
        if let Some(cause) = ending.and_then(Ending::reason)
            && self.course.take().is_some()
            && (is_driving || ending != Some(Ending::Stalled))
        {
            return self.fail(cause.into(), now);
        }
        let Some(running) = &mut self.running else { return };
        let is_hindered = is_driving && decision.safe.violated & OBSTACLE != 0;
        running.steps_left -= if is_hindered { HINDERED_SHARE } else { 1.0 };
        let (id, is_late) = (running.id, running.steps_left <= 0.0);
        self.end_if_done(now);
        if self.driving().is_some() {
            self.examine_hold(id, decision, now);
        }
        if is_late {
            self.end((Code::Failed, "the time limit has passed".into()), None, now);
        }
    }

    fn examine_hold(&mut self, id: u64, decision: &Decision, now: &Situation) {
        if self.hold.step(self.router.params, decision, now.senses.measured) {
            let Counterexample { rules, obstacle_distance_m, .. } =
                self.hold.counterexample(decision, now.senses.measured);
            self.tell(Happening::ShieldHold { id, rules, obstacle_distance_m }, now);
        }
        self.was_held = self.hold.stands() || self.was_held && self.stands(now);
        if self.hold.has_lasted(self.settings.blocked_s) {
            let counterexample = self.hold.counterexample(decision, now.senses.measured);
            let cause = format!("the shield held the vehicle for {} s", counterexample.hold_s);
            self.end((Code::Blocked, cause), Some(counterexample), now);
        }
    }

    fn driving(&self) -> Option<Errand> {
        let Work::Drive(errand) = self.running?.work else { return None };
        errand.window.map(|_| errand)
    }

    fn stands(&self, now: &Situation) -> bool {
        now.senses.measured.speed_mps.abs() < self.router.params.task.stopped_mps
    }

    fn end_if_done(&mut self, now: &Situation) {
        let Some(Running { work, steps_left, .. }) = self.running else { return };
        let is_done = match (work, &self.course) {
            (Work::Wait, _) => steps_left <= 0.0,
            (Work::Stop, _) => self.stands(now),
            (Work::Drive(Errand { window: Some((leg, _)), .. }), Some(course)) => {
                leg_of(course, now) > leg
            }
            _ => false,
        };
        if !is_done {
            return;
        }
        if let Work::Drive(errand) = work {
            self.reach(errand.goal, now);
        }
        self.end((Code::Done, String::new()), None, now);
    }

    fn reach(&mut self, goal: Goal, now: &Situation) {
        match goal {
            Goal::Goto(field) => self.entered = Some(field),
            Goal::Scout(field) => {
                self.router.intended.retain(|visit| visit.field != field);
                self.scouted.retain(|&earlier| earlier != field);
                self.scouted.push(field);
            }
            Goal::Return if self.router.intended.is_empty() => {
                let fields = &self.router.map.fields;
                let scouted =
                    self.scouted.drain(..).map(|field| fields[field].name.clone()).collect();
                self.tell(Happening::MissionComplete { scouted }, now);
            }
            Goal::Return => {}
        }
    }

    /// Ends the skill that runs, if one does.
    fn end(
        &mut self,
        (result, cause): Refusal,
        counterexample: Option<Counterexample>,
        now: &Situation,
    ) {
        let Some(Running { id, name, since_s, work, .. }) = self.running.take() else { return };
        let errand = if let Work::Drive(errand) = work { Some(errand) } else { None };
        if matches!(result, Code::Stopped | Code::Blocked) {
            self.paused = errand.or(self.paused);
        }
        let route = errand.and_then(|errand| errand.window).map(|(_, route)| route);
        let seconds = ((now.time_s - since_s) * 1e3).round() / 1e3;
        let (cause, contacts) =
            ((result != Code::Done).then_some(cause), std::mem::take(&mut self.contacts));
        self.tell_of(
            Ended {
                id,
                skill: Some(name),
                result,
                cause,
                counterexample,
                route,
                contacts,
                seconds,
            },
            now,
        );
    }

    fn tell_of(&mut self, ended: Ended, now: &Situation) {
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

/// The index of the leg that the vehicle is on.
fn leg_of(course: &Course, now: &Situation) -> usize {
    leg_index(course.fields.len() as u32, now.phase) as usize
}
