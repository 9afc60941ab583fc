//! Plans the coverage of a block leg after leg, until each aisle is covered or has its reason.

use std::collections::VecDeque;
use std::time::Instant;

use fieldproof_checked::Refusal;

use super::belief::Belief;
use super::block::Gate;
use super::driver::{Driver, Halt, Task};
use super::ledger::Ledger;
use super::legs::{Approach, Leg};
use super::line::{Piece, Stretch};
use super::planner::{OUT_M, Place, Plan, choose_leg};
use super::space::straight;
use crate::course::Course;
use crate::ending::Ending;

/// The next leg is planned this long before the end of an aisle, so that it needs no braking.
const HAND_OVER_S: f64 = 1.5;

/// What has been planned and driven so far.
#[derive(Clone, Debug, Default)]
pub(super) struct Schedule {
    pub ledger: Ledger,
    /// The stretches of this leg that follow the driver's.
    tasks: VecDeque<Task>,
    /// The leg that is being driven. There is none at the start, and on the last metres.
    plan: Option<Plan>,
    /// The leg before, and whether its aisle was covered before that.
    previous: Option<(Plan, bool)>,
    /// Why the leg was given up, while the vehicle finishes the aisle of the leg before.
    given_up: Option<Halted>,
    pub legs: Vec<Leg>,
    pub ending: Option<Ending>,
}

/// Where the vehicle stopped early, and why.
#[derive(Clone, Copy, Debug)]
struct Halted {
    why: Halt,
    /// Whether it was the aisle that it could not go on in, and not the approach to it.
    is_in_aisle: bool,
}

/// The next stretch with its course, unless the coverage ends.
pub(super) type NextStretch = Result<Option<(Task, Course)>, Refusal>;

impl Schedule {
    pub fn new(belief: &Belief) -> Self {
        Self {
            ledger: Ledger::new(belief.block, belief.params.least_radius_m()),
            ..Self::default()
        }
    }

    /// Plans what follows the stretch that a driver is ending. At the start there is no driver.
    pub fn advance(&mut self, driver: Option<&Driver>, belief: &Belief) -> NextStretch {
        let start = Place { gate: Gate::FIRST, stands: Some(belief.state.pose) };
        match driver {
            Some(driver) => self.close_stretch(driver, belief),
            None => self.plan_from(start, None, belief),
        }
        // A leg may have no length.
        while self.tasks.is_empty() && self.ending.is_none() {
            self.next_leg(None, None, belief);
        }
        let Some(mut task) = self.tasks.pop_front() else { return Ok(None) };
        let course = task.stretch.prepare(&belief.block, belief.params)?;
        if self.tasks.is_empty() && self.plan.is_some() && self.given_up.is_none() {
            task.hand_over_m =
                HAND_OVER_S * course.path.points[course.path.points.len() - 1].cap_mps;
        }
        Ok(Some((task, course)))
    }

    /// Ends the coverage, unless it has ended already.
    pub fn end(&mut self, ending: Ending) {
        if self.ending.is_none()
            && let Some(leg) = self.legs.last_mut().filter(|_| self.plan.is_some())
        {
            leg.halted_by.get_or_insert(ending.to_string());
        }
        self.ending = self.ending.or(Some(ending));
    }

    /// Goes on from the outcome of a stretch.
    fn close_stretch(&mut self, driver: &Driver, belief: &Belief) {
        let (Task { stretch, rest_m, row_from_m, .. }, arc_m) =
            (&driver.task, driver.follower.arc_m);
        let up_to = |end_m: f64| {
            let segment = straight((end_m - arc_m).max(0.0) * stretch.direction);
            Piece { start: stretch.pose(arc_m), segment }
        };
        let halt = driver.halt();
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
                    self.ledger.is_through[plan.transition[1].aisle] = was_through;
                    plan
                });
                self.next_leg(Some(Halted { why, is_in_aisle: true }), None, belief);
            }
            None if halt.is_none() && !self.tasks.is_empty() => {}
            None => {
                let halted = self.given_up.or(halted);
                self.next_leg(halted, halted.is_none().then(|| up_to(stretch.length_m)), belief);
            }
        }
    }

    /// Closes a leg, and plans the next. `rest` is what is left of its aisle.
    fn next_leg(&mut self, halted: Option<Halted>, rest: Option<Piece>, belief: &Belief) {
        self.tasks.clear();
        let Some(plan) = self.plan.take() else { return self.end(Ending::Complete) };
        let (pose, [from, to]) = (belief.state.pose, plan.transition);
        self.previous = Some((plan.clone(), self.ledger.is_through[to.aisle]));
        if let Some((leg, halted)) = self.legs.last_mut().zip(halted) {
            leg.halted_by = Some(halted.why.to_string());
        }
        let place = match halted {
            None => {
                self.ledger.is_through[to.aisle] |= plan.exit != to;
                Place { gate: plan.exit, stands: None }
            }
            Some(Halted { why: Halt::Astray, is_in_aisle: true }) => {
                return self.end(Ending::Lost);
            }
            Some(Halted { why: Halt::Closed(hit), is_in_aisle: true })
                if plan.exit != to && !to.nose_out =>
            {
                self.ledger.entrance(to).blocked = Some(hit);
                let back_out = Plan::back_out(&belief.block, to, pose.x);
                return self.begin(Some(back_out), None, belief.time_s, 0.0);
            }
            // In an aisle it cannot back out any further, so it goes on from where it stands.
            Some(Halted { is_in_aisle, .. }) => {
                self.ledger.halted(plan.transition);
                Place { gate: if is_in_aisle { plan.exit } else { from }, stands: Some(pose) }
            }
        };
        self.plan_from(place, rest, belief);
    }

    fn plan_from(&mut self, place: Place, rest: Option<Piece>, belief: &Belief) {
        let started = Instant::now();
        let plan = choose_leg(&mut self.ledger, &belief.space(), place);
        self.begin(plan, rest, belief.time_s, started.elapsed().as_secs_f64());
    }

    /// Records a leg, and queues its stretches after the rest of the last aisle.
    fn begin(&mut self, plan: Option<Plan>, rest: Option<Piece>, time_s: f64, plan_seconds: f64) {
        if let Some(Plan { transition: [_, to], approach, exit, .. }) = plan {
            self.legs.push(Leg {
                aisle: to.aisle,
                end: if approach == Approach::BackOut { exit.end } else { to.end },
                approach,
                is_passage: self.ledger.is_through[to.aisle],
                refusals: std::mem::take(&mut self.ledger.refusals),
                halted_by: None,
                time_s,
                plan_seconds,
            });
        }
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
