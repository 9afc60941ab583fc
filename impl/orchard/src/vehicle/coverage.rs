//! The coverage of a block as a state machine: leg after leg, until each aisle is covered or has
//! its reason.

use std::collections::VecDeque;
use std::time::Instant;

use fieldproof_checked::Refusal;
use fieldproof_fleet::skills::Situation;
use fieldproof_fleet::{Course, Decision, Params, Wish};

use super::belief::Belief;
use super::block::{Block, Gate};
use super::driver::{Driver, Halt, Task};
use super::ledger::Ledger;
use super::legs::{Ending, Leg, Refused, Way};
use super::line::{Piece, Stretch};
use super::planner::{OUT_M, Place, Plan, Planner};
use super::space::straight;

/// The next leg is planned this long before the end of an aisle, so that it needs no braking.
const HAND_OVER_S: f64 = 1.5;

/// Covers a block, from what a vehicle knows alone.
///
/// Each control period calls [`Self::step`] and decides on [`Self::request`]. No step plans: the
/// vehicle drives to the end of its course and stands there, until [`Self::plan`] is called.
#[derive(Clone, Debug)]
pub struct Coverage<'a> {
    belief: Belief<'a>,
    planner: Planner,
    /// There is none before the first plan.
    driver: Option<Driver>,
    /// The stretches of this leg that follow the driver's.
    tasks: VecDeque<Task>,
    /// The leg that is being driven. There is none at the start, and on the last metres.
    plan: Option<Plan>,
    /// The leg before, and whether its aisle was covered before that.
    previous: Option<(Plan, bool)>,
    /// Why the leg was given up, while the vehicle finishes the aisle of the leg before.
    given_up: Option<Halted>,
    legs: Vec<Leg>,
    ending: Option<Ending>,
}

/// Where the vehicle stopped early, and why.
#[derive(Clone, Copy, Debug)]
struct Halted {
    why: Halt,
    /// Whether it was the aisle that it could not go on in, and not the approach to it.
    is_in_aisle: bool,
}

impl<'a> Coverage<'a> {
    /// A coverage that waits for its first plan.
    pub fn new(block: Block, params: &'a Params, now: &Situation) -> Self {
        let planner = Planner::new(Ledger::new(block, params.least_radius_m()));
        let (driver, tasks, plan, previous, given_up, legs, ending) = Default::default();
        let belief = Belief::new(block, params, now);
        Self { belief, planner, driver, tasks, plan, previous, given_up, legs, ending }
    }

    /// Takes in one control period: the last decision, and what the sensors say after it.
    pub fn step(&mut self, decision: &Decision, now: &Situation) {
        let Some(driver) = &mut self.driver else { return };
        driver.step(&mut self.belief, decision, now);
        if let Some(Err(Halt::Ended(ending))) = driver.outcome() {
            self.end(ending);
        }
    }

    /// What the chain is asked for in this control period.
    pub fn request(&self) -> Wish<'static> {
        self.driver.as_ref().map_or(Wish::STOP, |driver| Wish::command(driver.command))
    }

    /// Whether [`Self::plan`] is due. Near the end of an aisle it is while the vehicle still rolls.
    pub fn needs_plan(&self) -> bool {
        self.ending.is_none() && self.driver.as_ref().is_none_or(|it| it.outcome().is_some())
    }

    /// The course to follow from now on, unless the coverage ends. A search can take 0.1 s or more.
    pub fn plan(&mut self, now: &Situation) -> Result<Option<Course>, Refusal> {
        match self.driver.take() {
            Some(driver) => self.go_on(driver, now),
            None => {
                self.belief.locate(now);
                self.belief.look(now);
                let (started, state) = (Instant::now(), self.belief.state);
                let place = Place { gate: Gate::FIRST, stands: Some(state.pose) };
                let first = self.planner.next(&self.belief.space(), place);
                self.begin(first, None, started, now);
                self.next_task(state.curvature, now)
            }
        }
    }

    /// Ends the coverage, unless it has ended already.
    pub fn end(&mut self, ending: Ending) {
        if self.ending.is_none()
            && let Some(leg) = self.legs.last_mut().filter(|_| self.plan.is_some())
        {
            leg.halted_by.get_or_insert(ending.to_string());
        }
        (self.ending, self.driver) = (self.ending.or(Some(ending)), None);
    }

    /// How the coverage ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// The legs so far, in the order of driving.
    pub fn legs(&self) -> &[Leg] {
        &self.legs
    }

    /// Why an aisle is not covered, of which a length was driven.
    pub fn explain(&self, aisle: usize, driven_m: f64) -> Refused {
        self.planner.ledger.explain(aisle, driven_m, self.ending.unwrap_or(Ending::Interrupted))
    }

    /// Goes on from the outcome of a stretch.
    fn go_on(&mut self, driver: Driver, now: &Situation) -> Result<Option<Course>, Refusal> {
        let (Task { stretch, rest_m, row_from_m, .. }, arc_m) =
            (&driver.task, driver.follower.arc_m);
        let up_to = |end_m: f64| {
            let segment = straight((end_m - arc_m).max(0.0) * stretch.direction);
            Piece { start: stretch.pose(arc_m), segment }
        };
        let halt = driver.outcome().and_then(Result::err);
        let halted = halt.map(|why| Halted { why, is_in_aisle: arc_m >= row_from_m - 0.05 });
        match halt.filter(|_| arc_m < rest_m - OUT_M) {
            // A leg that is given up early does not cut the aisle before it short.
            Some(_) if self.plan.is_some() && self.given_up.is_none() => {
                (self.tasks, self.given_up) = (tasks(Some(up_to(*rest_m)), &[]), halted);
            }
            // That aisle is closed after all, so the new leg never began.
            Some(why) => {
                self.legs.truncate(self.legs.len() - usize::from(self.plan.is_some()));
                self.plan = self.previous.take().map(|(plan, was_through)| {
                    self.planner.ledger.set_through(plan.transition[1].aisle, was_through);
                    plan
                });
                self.next_leg(Some(Halted { why, is_in_aisle: true }), None, now);
            }
            None if halt.is_none() && !self.tasks.is_empty() => {}
            None => {
                let halted = self.given_up.or(halted);
                self.next_leg(halted, halted.is_none().then(|| up_to(stretch.length_m)), now);
            }
        }
        self.next_task(driver.steering, now)
    }

    fn next_task(&mut self, steering: f64, now: &Situation) -> Result<Option<Course>, Refusal> {
        // A leg may have no length.
        while self.tasks.is_empty() && self.ending.is_none() {
            self.next_leg(None, None, now);
        }
        let Some(mut task) = self.tasks.pop_front() else { return Ok(None) };
        let course = task.stretch.prepare(&self.belief.block, self.belief.params)?;
        if self.tasks.is_empty() && self.plan.is_some() && self.given_up.is_none() {
            task.hand_over_m =
                HAND_OVER_S * course.path.points[course.path.points.len() - 1].cap_mps;
        }
        self.driver = Some(Driver::new(task, steering, &mut self.belief, now));
        Ok(Some(course))
    }

    /// Closes a leg, and plans the next. `rest` is what is left of its aisle.
    fn next_leg(&mut self, halted: Option<Halted>, rest: Option<Piece>, now: &Situation) {
        self.tasks.clear();
        let Some(plan) = self.plan.take() else { return self.end(Ending::Finished) };
        let (started, pose) = (Instant::now(), self.belief.state.pose);
        let (ledger, [from, to]) = (&mut self.planner.ledger, plan.transition);
        self.previous = Some((plan.clone(), ledger.is_through(to.aisle)));
        if let Some((leg, halted)) = self.legs.last_mut().zip(halted) {
            leg.halted_by = Some(halted.why.to_string());
        }
        let place = match halted {
            None => {
                ledger.set_through(to.aisle, plan.exit != to || ledger.is_through(to.aisle));
                Place { gate: plan.exit, stands: None }
            }
            Some(Halted { why: Halt::Astray, is_in_aisle: true }) => {
                return self.end(Ending::Astray);
            }
            Some(Halted { why: Halt::Closed(hit), is_in_aisle: true })
                if plan.exit != to && !to.nose_out =>
            {
                ledger.blocked(to, hit);
                let back_out = Plan::back_out(&self.belief.block, to, pose.x);
                return self.begin(Some(back_out), None, started, now);
            }
            // In an aisle it cannot back out any further, so it goes on from where it stands.
            Some(Halted { is_in_aisle, .. }) => {
                self.planner.halted(plan.transition);
                Place { gate: if is_in_aisle { plan.exit } else { from }, stands: Some(pose) }
            }
        };
        let next = self.planner.next(&self.belief.space(), place);
        self.begin(next, rest, started, now);
    }

    /// Records a leg, and queues its stretches after the rest of the last aisle.
    fn begin(
        &mut self,
        plan: Option<Plan>,
        rest: Option<Piece>,
        started: Instant,
        now: &Situation,
    ) {
        self.legs.extend(plan.as_ref().map(|&Plan { transition: [_, to], way, exit, .. }| Leg {
            aisle: to.aisle,
            end: if way == Way::BackOut { exit.end } else { to.end },
            way,
            is_passage: self.planner.ledger.is_through(to.aisle),
            refusals: std::mem::take(&mut self.planner.refusals),
            halted_by: None,
            time_s: now.time_s,
            plan_seconds: started.elapsed().as_secs_f64(),
        }));
        self.tasks = tasks(rest, plan.as_ref().map_or(&[], |plan| &plan.pieces));
        (self.plan, self.given_up) = (plan, None);
    }
}

/// The rest of the last aisle and then some pieces, parted at each cusp.
fn tasks(rest: Option<Piece>, pieces: &[Piece]) -> VecDeque<Task> {
    let pieces: Vec<Piece> = rest.iter().chain(pieces).copied().collect();
    let task = |stretch| Task {
        stretch,
        rest_m: f64::NEG_INFINITY,
        row_from_m: f64::INFINITY,
        hand_over_m: f64::NEG_INFINITY,
    };
    let mut tasks: VecDeque<Task> = Stretch::split(&pieces).into_iter().map(task).collect();
    if let Some((first, rest)) = tasks.front_mut().zip(rest) {
        first.rest_m = rest.segment.length_m.abs();
    }
    if let Some((last, row)) = tasks.back_mut().zip(pieces.last()) {
        last.row_from_m = last.stretch.length_m - row.segment.length_m.abs();
    }
    tasks
}
