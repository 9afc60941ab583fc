//! The coverage of a block as a state machine, which a controller steps.

use fieldproof_checked::Refusal;

use super::belief::Belief;
use super::block::Block;
use super::driver::{Driver, Halt};
use super::legs::{Leg, Refused};
use super::schedule::{LegAnswer, LegRequest, Schedule};
use crate::course::Course;
use crate::decision::{ControlRequest, Decision, Situation};
use crate::ending::Ending;
use crate::params::Params;

/// The state of [`Controller::cover`](crate::Controller::cover), from what the vehicle knows alone.
///
/// No step plans. Without the next plan the vehicle drives to the end of its course and stands there.
#[derive(Clone, Debug)]
pub struct Coverage<'a> {
    belief: Belief<'a>,
    schedule: Schedule,
    /// There is none before the first plan, or after the end.
    driver: Option<Driver>,
}

impl<'a> Coverage<'a> {
    pub(crate) fn new(block: Block, params: &'a Params, now: &Situation) -> Self {
        let belief = Belief::new(block, params, now);
        Self { schedule: Schedule::new(&belief), belief, driver: None }
    }

    /// Takes in one control period: the last decision, and what the sensors say after it.
    pub(crate) fn step(&mut self, decision: &Decision, now: &Situation) {
        let Some(driver) = &mut self.driver else { return };
        driver.step(&mut self.belief, decision, now);
        if let Some(Halt::Ended(ending)) = driver.halt() {
            self.end(ending);
        }
    }

    /// Its own command, under the caller's cap. A caller's stop stays a stop.
    pub(crate) fn request(&self, callers: ControlRequest) -> ControlRequest<'static> {
        let driver =
            self.driver.as_ref().filter(|_| callers.proposal != ControlRequest::STOP.proposal);
        driver.map_or(ControlRequest::STOP, |it| ControlRequest {
            cap_mps: callers.cap_mps,
            ..ControlRequest::command(it.command)
        })
    }

    /// Whether a plan is due. Near the end of an aisle it is while the vehicle still rolls.
    pub(crate) fn needs_plan(&self) -> bool {
        self.ending().is_none() && self.driver.as_ref().is_none_or(Driver::is_over)
    }

    pub(crate) fn plan_request(&self) -> LegRequest<'a> {
        let Self { belief, schedule, driver } = self.clone();
        LegRequest { schedule, belief, driver }
    }

    /// Whether an answer is for the stretch that is ending, and nothing has stopped the vehicle since.
    pub(crate) fn can_take(&self, answer: &LegAnswer) -> bool {
        let is_halted = self.driver.as_ref().is_some_and(|driver| driver.halt().is_some());
        answer.schedule.answered == self.schedule.answered + 1 && answer.was_halted == is_halted
    }

    /// Takes an answer that fits, and gives the course to follow from now on, unless the coverage ends.
    pub(crate) fn take_plan(
        &mut self,
        answer: LegAnswer,
        now: &Situation,
    ) -> Result<Option<Course>, Refusal> {
        let steering = self.driver.take().map_or(self.belief.state.curvature, |it| it.steering);
        self.schedule = answer.schedule;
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

    /// Why an aisle is not covered, of which a length was driven.
    pub fn explain(&self, aisle: usize, driven_m: f64) -> Refused {
        let ending = self.ending().unwrap_or(Ending::Interrupted);
        self.schedule.planner.ledger.explain(aisle, driven_m, ending)
    }
}
