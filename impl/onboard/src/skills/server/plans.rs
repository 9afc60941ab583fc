//! When the skills need a plan, and whether an answer still fits the vehicle.

use std::sync::Arc;

use fieldproof_checked::shield::stop_distance;
use fieldproof_route::{EdgeCosts, Error};

use super::{DrivingSkill, Running, Server, Work};
use crate::course::Course;
use crate::decision::Situation;
use crate::planning::request::{Origin, RouteAnswer, RouteRequest};
use crate::planning::router::Standstill;
use crate::skills::event::Code;

/// A plan from a standstill fits a vehicle that has since moved by less than this.
const MAX_DRIFT_M: f64 = 0.5;

impl<'a> Server<'a> {
    /// Whether the running skill has no plan, and the vehicle stands for one.
    pub(crate) fn needs_plan(&self, now: &Situation) -> bool {
        let work = self.running.as_ref().map(|running| &running.work);
        matches!(work, Some(Work::Drive(DrivingSkill { window: None, .. }))) && self.stands(now)
    }

    pub(crate) fn plan_request(&self, now: &Situation) -> Option<RouteRequest<'a>> {
        let Running { work, ended, .. } = self.running.as_ref()?;
        let Work::Drive(skill) = work else { return None };
        let (measured, scan) = (*now.senses.measured, now.senses.scan.clone());
        let vehicle = Standstill { measured, scan, was_held: self.itinerary.was_held };
        let origin = Origin::Standing { id: ended.id, vehicle };
        Some(RouteRequest { router: self.itinerary.router.clone(), goal: skill.goal, origin })
    }

    pub(crate) fn replan_request(&self, lead_s: f64, now: &Situation) -> Option<RouteRequest<'a>> {
        self.driving()?;
        // The new plan may begin with a stop, and the old one may still speed the vehicle up.
        let shield = &self.params().shield;
        let lead_m = lead_s.max(0.0) * shield.max_speed + stop_distance(shield, shield.max_speed);
        let (point, goal) = self.itinerary.hand_over(lead_m, now)?;
        let origin = Origin::Ahead { course: self.itinerary.course.clone()?, point };
        Some(RouteRequest { router: self.itinerary.router.clone(), goal, origin })
    }

    pub(crate) fn set_costs(&mut self, costs: Arc<EdgeCosts>) {
        self.itinerary.set_costs(costs);
    }

    /// Whether an answer is for the present costs, and the vehicle is where it starts or can get there.
    pub(crate) fn can_take(&self, answer: &RouteAnswer, now: &Situation) -> bool {
        match &answer.origin {
            _ if !Arc::ptr_eq(&answer.costs, &self.itinerary.router.costs) => false,
            Origin::Standing { id, vehicle } => {
                let drift_m = vehicle.measured.pose.at().distance(now.senses.measured.pose.at());
                let is_same_skill = self.running.as_ref().is_some_and(|it| it.ended.id == *id);
                is_same_skill && self.needs_plan(now) && drift_m < MAX_DRIFT_M
            }
            Origin::Ahead { course: old, point } => {
                let next = now.senses.base.projection.segment + 1;
                let is_slow_enough = |(new, _): &(Course, bool)| {
                    new.path.points[next].cap_mps
                        >= now.senses.measured.speed_mps.abs().min(old.path.points[next].cap_mps)
                };
                self.driving().is_some()
                    && self.itinerary.course.as_ref().is_some_and(|it| Arc::ptr_eq(it, old))
                    && next < *point
                    && answer.found.as_ref().map_or(true, is_slow_enough)
            }
        }
    }

    /// Takes an answer that fits, and gives the course to follow from now on, if there is one.
    pub(crate) fn take_plan(
        &mut self,
        RouteAnswer { origin, found, memory, .. }: RouteAnswer,
        now: &Situation,
    ) -> Result<Option<Arc<Course>>, Error> {
        let Some(Running { work: Work::Drive(skill), steps, .. }) = &mut self.running else {
            return Ok(None);
        };
        self.itinerary.router.memory = memory;
        match (origin, found) {
            (Origin::Standing { .. }, Ok((course, is_detour))) => {
                skill.window = Some(self.itinerary.start(course, skill.goal, is_detour));
                (*steps, self.paused) = (0.0, None);
            }
            (Origin::Standing { .. }, Err(cause)) => {
                self.end(Code::RefusedPlan, Some(cause.to_string()), now);
                return Ok(None);
            }
            (Origin::Ahead { .. }, found) => {
                let resumes_at = Some(now.senses.base.projection.segment);
                let course = Course { resumes_at, ..found?.0 };
                skill.window = skill.window.and_then(|it| self.itinerary.resume(course, it, now));
            }
        }
        Ok(self.itinerary.course.clone())
    }
}
