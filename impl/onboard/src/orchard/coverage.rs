//! The coverage of a block as a state machine, which a controller steps.

use fieldproof_checked::Refusal;
use fieldproof_checked::chain::Proposal;
use fieldproof_map::Point;

use super::belief::Belief;
use super::driver::{Driver, Halt};
use super::legs::{Leg, Refused};
use super::schedule::{NextStretch, Schedule};
use crate::course::Course;
use crate::decision::{ControlRequest, Decision, Situation};
use crate::ending::Ending;

/// A vehicle that has come further than this since its request would not find itself on the new course.
const MAX_OVERRUN_M: f64 = 2.0;

/// The state of [`Controller::cover`](crate::Controller::cover), from what the vehicle knows alone.
///
/// No step plans. Without the next plan the vehicle drives to the end of its course and stands there.
#[derive(Clone, Debug)]
pub struct Coverage<'a> {
    belief: Belief<'a>,
    schedule: Schedule,
    /// The driver of the present stretch. There is none before the first plan, or after the end.
    driver: Option<Driver>,
    /// The number of the plan that is due next. It counts on from one coverage to the next.
    plan_number: u64,
}

/// The plan of the next stretch of a coverage.
#[derive(Clone, Debug)]
pub(crate) struct LegAnswer {
    plan_number: u64,
    schedule: Schedule,
    /// Whether the vehicle had stopped early when the request was made.
    was_halted: bool,
    /// Where the vehicle was then, in the row frame.
    from: Point,
    next: NextStretch,
}

impl<'a> Coverage<'a> {
    /// A coverage that takes no plan which was requested for the `last` one.
    pub(crate) fn new(belief: Belief<'a>, last: Option<&Self>) -> Self {
        let plan_number = last.map_or(0, |last| last.plan_number + 1);
        Self { schedule: Schedule::new(&belief), belief, driver: None, plan_number }
    }

    /// Takes in one control period: the last decision, and what the sensors say after it.
    pub(crate) fn step(&mut self, decision: &Decision, now: &Situation) {
        let Some(driver) = &mut self.driver else { return };
        driver.step(&mut self.belief, decision, now);
        if let Some(Halt::Ended(ending)) = self.halt() {
            self.end(ending);
        }
    }

    /// The coverage's own command, under the caller's cap. A caller's stop stays a stop.
    pub(crate) fn request(&mut self, callers: ControlRequest) -> ControlRequest<'static> {
        let Some(driver) = &mut self.driver else { return ControlRequest::STOP };
        if callers.proposal == Proposal::Stop {
            driver.pause();
            return ControlRequest::STOP;
        }
        ControlRequest { cap_mps: callers.cap_mps, ..ControlRequest::command(driver.command) }
    }

    /// Whether a plan is due. Near the end of an aisle it is while the vehicle still rolls.
    pub(crate) fn needs_plan(&self) -> bool {
        self.ending().is_none() && self.driver.as_ref().is_none_or(Driver::is_over)
    }

    /// Plans the next stretch on a copy of the coverage. A search can take 0.1 s or more.
    pub(crate) fn plan_next(mut self) -> LegAnswer {
        let next = self.schedule.advance(self.driver.as_ref(), &self.belief);
        let (was_halted, from) = (self.halt().is_some(), self.belief.state.pose.at());
        LegAnswer { plan_number: self.plan_number, schedule: self.schedule, was_halted, from, next }
    }

    fn halt(&self) -> Option<Halt> {
        self.driver.as_ref()?.halt()
    }

    /// Whether an answer is for the stretch that is ending, and the vehicle has not halted or gone far since.
    pub(crate) fn can_take(&self, answer: &LegAnswer) -> bool {
        answer.from.distance(self.belief.state.pose.at()) <= MAX_OVERRUN_M
            && answer.plan_number == self.plan_number
            && answer.was_halted == self.halt().is_some()
    }

    /// Takes an answer that fits, and gives the course to follow from now on, unless the coverage ends.
    pub(crate) fn take_plan(
        &mut self,
        answer: LegAnswer,
        now: &Situation,
    ) -> Result<Option<Course>, Refusal> {
        let steering = self.driver.take().map_or(self.belief.state.curvature, |it| it.steering);
        (self.schedule, self.plan_number) = (answer.schedule, self.plan_number + 1);
        let next = answer.next.inspect_err(|_| self.end(Ending::Interrupted))?;
        let Some((task, course)) = next else { return Ok(None) };
        self.driver = Some(Driver::new(task, steering, &mut self.belief, now));
        Ok(Some(course))
    }

    /// Ends the coverage, unless it has ended already.
    pub(crate) fn end(&mut self, ending: Ending) {
        self.schedule.end(ending);
        self.driver = None;
    }

    /// How the coverage ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        self.schedule.ending
    }

    /// The legs so far, in the order of driving.
    pub fn legs(&self) -> &[Leg] {
        &self.schedule.legs
    }

    /// Why an aisle is not covered, of which a length was driven, if the block has that aisle.
    pub fn explain(&self, aisle: usize, driven_m: f64) -> Option<Refused> {
        let ending = self.ending().unwrap_or(Ending::Interrupted);
        self.schedule.ledger.explain(aisle, driven_m, ending)
    }
}
