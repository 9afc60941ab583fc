//! The plan that driving skills are windows on, and what has been done of it.

use std::sync::Arc;

use fieldproof_route::{EdgeCosts, Goal};

use super::event::Route;
use crate::course::Course;
use crate::decision::Situation;
use crate::planning::router::Router;

/// The part of the course that one skill drives.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub last_leg: usize,
    pub route: Route,
    /// The window's share of the reference time.
    pub time_s: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Itinerary<'a> {
    pub router: Router<'a>,
    /// The planned course, which a failure voids.
    pub course: Option<Arc<Course>>,
    /// Whether the costs have changed since the course was planned.
    is_outdated: bool,
    /// Whether the shield has stopped the vehicle, which has not driven on since.
    pub was_held: bool,
    /// The field whose entry is reached, and whose loop no skill has begun.
    entered: Option<usize>,
    scouted: Vec<usize>,
}

impl<'a> Itinerary<'a> {
    pub fn new(router: Router<'a>) -> Self {
        let (course, entered, scouted) = Default::default();
        Self { router, course, is_outdated: false, was_held: false, entered, scouted }
    }

    /// Replaces the costs, so that no later skill drives on along the present course.
    pub fn set_costs(&mut self, costs: Arc<EdgeCosts>) {
        self.is_outdated |= !Arc::ptr_eq(&self.router.costs, &costs);
        self.router.costs = costs;
    }

    /// The window of a new skill, if that is the next of the plan and nothing holds the vehicle.
    pub fn open(&mut self, goal: Goal, now: &Situation) -> Option<Window> {
        let (course, entered) = (self.course.as_deref()?, self.entered.take());
        let leg = course.leg_in(now.phase);
        let last_leg = match (course.path.legs.get(leg)?.goal, goal) {
            (Goal::Goto(next), Goal::Scout(field)) if next == field => leg + 1,
            (Goal::Scout(_), Goal::Goto(field)) if entered == Some(field) => leg - 1,
            (next, _) => (next == goal).then_some(leg)?,
        };
        let is_obstructed = self.was_held && self.router.is_obstructed(course, now.senses);
        self.rest_unless_outdated(last_leg, now).filter(|_| !is_obstructed)
    }

    /// From the vehicle to the end of a leg, unless the costs have changed.
    pub fn rest_unless_outdated(&self, last_leg: usize, now: &Situation) -> Option<Window> {
        self.rest(last_leg, now).filter(|_| !self.is_outdated)
    }

    /// From the vehicle to the end of a leg.
    pub fn rest(&self, last_leg: usize, now: &Situation) -> Option<Window> {
        Some(window(self.course.as_deref()?, now.senses.base.projection.segment, last_leg))
    }

    /// Takes a new plan, whose first legs lead to a goal and are the window.
    pub fn start(&mut self, course: Course, goal: Goal, detour: bool) -> Window {
        let window = window(&course, 0, usize::from(matches!(goal, Goal::Scout(_))));
        let backed = course.path.points.iter().find(|point| !(detour && point.backwards));
        let back_off_m = backed.map_or(0.0, |point| point.arc_m);
        (self.course, self.is_outdated) = (Some(Arc::new(course)), false);
        Window { route: Route { planned: true, detour, back_off_m, ..window.route }, ..window }
    }

    /// Takes a plan that has taken over in motion, and gives what a window has become on it.
    pub fn resume(&mut self, course: Course, old: Window, now: &Situation) -> Option<Window> {
        let before = self.rest(old.last_leg, now)?;
        (self.course, self.is_outdated) = (Some(Arc::new(course)), false);
        let after = self.rest(old.last_leg, now)?;
        let length_m = old.route.length_m + after.route.length_m - before.route.length_m;
        let route = Route { planned: true, length_m, ..old.route };
        Some(Window { route, time_s: old.time_s + after.time_s - before.time_s, ..old })
    }

    /// The first point at least `lead_m` ahead at which a new plan may take over, and the goal from
    /// there. A loop is never left before its end.
    pub fn hand_over(&self, lead_m: f64, now: &Situation) -> Option<(usize, Goal)> {
        let course = self.course.as_deref()?;
        let from_m = now.senses.base.projection.arc_m + lead_m;
        course.path.legs.iter().skip(course.leg_in(now.phase)).find_map(|leg| {
            let (first, last) = (*leg.points.start(), *leg.points.end());
            let is_open = |&point: &usize| {
                course.arcs_m[point] >= from_m && !course.path.points[point - 1].backwards
            };
            match leg.goal {
                Goal::Scout(field) => {
                    Some(last).filter(is_open).zip(Some(self.router.goal_after(field)))
                }
                goal => (first + 1..last).find(is_open).zip(Some(goal)),
            }
        })
    }

    pub fn has_passed(&self, window: &Window, now: &Situation) -> bool {
        self.course.as_deref().is_some_and(|course| course.leg_in(now.phase) > window.last_leg)
    }

    /// Notes a goal as reached. If that completes the mission, it gives the fields that were scouted.
    pub fn reach(&mut self, goal: Goal) -> Option<Vec<String>> {
        match goal {
            Goal::Goto(field) => self.entered = Some(field),
            Goal::Scout(field) => {
                self.router.intended.retain(|visit| visit.field != field);
                self.scouted.retain(|&earlier| earlier != field);
                self.scouted.push(field);
            }
            Goal::Return => {}
        }
        let name = |field: usize| self.router.map.fields[field].name.clone();
        (goal == Goal::Return && self.router.intended.is_empty())
            .then(|| self.scouted.drain(..).map(name).collect())
    }
}

fn window(course: &Course, first: usize, last_leg: usize) -> Window {
    let last = first.max(*course.path.legs[last_leg].points.end());
    let route = Route { length_m: course.arcs_m[last] - course.arcs_m[first], ..Route::default() };
    Window { last_leg, route, time_s: course.path.time_s(first..=last) }
}
