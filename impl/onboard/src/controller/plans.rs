//! How a controller gets its plans. No step ever plans, since that can take seconds.

use std::sync::Arc;

use fieldproof_route::{EdgeCosts, TourPlanner, Visit};

use super::{Activity, Controller, NotTaken};
use crate::observer::Observer;
use crate::planning::{Kind, PlanAnswer, PlanRequest};

impl<'a> Controller<'a> {
    /// Makes the plan that [`Activity::NeedsPlan`] asks for on this thread, and otherwise does nothing.
    pub fn plan(&mut self, observer: &mut impl Observer) {
        while let Some(request) = self.plan_request() {
            // Nothing has changed since the request, so its answer is not out of date.
            let is_leg = matches!(request.0, Kind::Leg(_));
            // The next stretch in an orchard may be over as soon as it starts.
            if self.take_plan(request.solve(), observer).is_err() || !is_leg {
                return;
            }
        }
    }

    /// The request for the plan that [`Activity::NeedsPlan`] asks for. Any thread can solve it while
    /// the steps go on.
    pub fn plan_request(&self) -> Option<PlanRequest<'a>> {
        if let Some(coverage) = self.coverage().filter(|it| it.needs_plan()) {
            return Some(PlanRequest(Kind::Leg(coverage.clone().into())));
        }
        let server = self.server.as_ref().filter(|_| self.activity() == Activity::NeedsPlan)?;
        Some(PlanRequest(Kind::Route(server.plan_request(&self.navigator.situation())?.into())))
    }

    /// The request for a new plan that takes over while the running skill drives, as after a change
    /// of the costs. Its answer is due within about `lead_s`. There is none if no skill drives, or
    /// if the vehicle will be home by then.
    pub fn replan_request(&self, lead_s: f64) -> Option<PlanRequest<'a>> {
        let request = self.server.as_ref()?.replan_request(lead_s, &self.navigator.situation())?;
        Some(PlanRequest(Kind::Route(request.into())))
    }

    /// Follows the answer to a request. A skill that stands for a plan ends if there is none.
    pub fn take_plan(
        &mut self,
        answer: PlanAnswer,
        observer: &mut impl Observer,
    ) -> Result<(), NotTaken> {
        let answer = match answer.0 {
            Kind::Route(answer) => *answer,
            Kind::Leg(answer) => return self.take_leg(*answer, observer),
        };
        let server = self.server.as_mut().ok_or(NotTaken::NoMap)?;
        if !(self.navigator.is_steady && server.can_take(&answer, &self.navigator.situation())) {
            return Err(NotTaken::Outdated);
        }
        if let Some(course) = server.take_plan(answer, &self.navigator.situation())? {
            // The server keeps the time of each skill.
            self.navigator.follow(course, f64::INFINITY, observer);
        }
        self.start_waiting(observer);
        Ok(())
    }

    /// Gives the mission's plan. A skill for one of its fields then drives it from that field on, if
    /// the checker accepts it, so that the skills for the later fields need no stop.
    pub fn intend(&mut self, visits: Vec<Visit>) {
        self.server.iter_mut().for_each(|server| server.router().intended = visits.clone());
    }

    /// Replaces the edge costs. The running skill keeps its course, but the next one needs a new plan.
    pub fn set_costs(&mut self, costs: Arc<EdgeCosts>) {
        self.server.iter_mut().for_each(|server| server.set_costs(costs.clone()));
    }

    /// Replaces the planner that chooses the visits where none are [intended](Self::intend).
    pub fn set_planner(&mut self, planner: Arc<dyn TourPlanner>) {
        self.server.iter_mut().for_each(|server| server.router().planner = planner.clone());
    }
}
