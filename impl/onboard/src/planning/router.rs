//! A new course for a driving skill, from where the vehicle stands or from a point ahead of it.

use std::collections::VecDeque;
use std::sync::Arc;

use fieldproof_map::geometry::wrap;
use fieldproof_map::manoeuvre::SHORTEST_STRETCH_M;
use fieldproof_map::{Map, Point, Pose};
use fieldproof_route::tour::{Planner, Search};
use fieldproof_route::{
    Detour, EdgeCosts, Error, Goal, Grip, Leg, Mission, Path, Plan, Start, TourPlanner, Visit,
};

use super::unmapped;
use crate::corridor::obstacle_distance;
use crate::course::Course;
use crate::decision::Senses;
use crate::params::Params;
use crate::sensors::memory::ScanMemory;
use crate::sensors::{Measured, Scan};

/// A vehicle backs off until it has this much room ahead, and never further than this.
const BACK_OFF_M: f64 = 8.0;
/// What holds a vehicle is this near to its path, within this many points.
const OBSTRUCTING: (f64, usize) = (2.0, 12);
/// A vehicle this near to home, in metres and in radians, takes the map's own line out.
const AT_HOME: (f64, f64) = (0.5, 0.09);
/// How far a vehicle may be from its path on a detour.
const STRAYING_M: f64 = 1.0;
const TRACK_SPACING_M: f64 = 0.5;
const TRACK_POSES: usize = 32;

/// A standing vehicle, as a plan depends on it.
#[derive(Clone, Debug)]
pub(crate) struct Standstill {
    pub measured: Measured,
    pub scan: Scan,
    /// Whether the shield or the guard brought it to its stop.
    pub was_held: bool,
}

/// All that plans depend on, beside their goal and their start.
#[derive(Clone, Debug)]
pub(crate) struct Router<'a> {
    pub map: &'a Map,
    pub params: &'a Params,
    pub costs: Arc<EdgeCosts>,
    pub planner: Arc<dyn TourPlanner>,
    grip: Grip,
    /// Whether the plans are for a real vehicle, which keeps off assumed ground.
    pub is_real: bool,
    /// The visits that the planner has in mind, and that are not yet made.
    pub intended: Vec<Visit>,
    pub memory: ScanMemory,
    /// The poses by which the vehicle came forwards, the oldest first.
    track: VecDeque<Pose>,
}

impl<'a> Router<'a> {
    pub fn new(map: &'a Map, costs: Arc<EdgeCosts>, params: &'a Params, grip: Grip) -> Self {
        let track = VecDeque::with_capacity(TRACK_POSES);
        // With room for any farm.
        let (intended, memory) = (Vec::new(), ScanMemory::new([-1e6, 1e6].map(Point::splat)));
        let planner = Arc::new(Planner::Best);
        Self { map, params, costs, planner, grip, is_real: false, intended, memory, track }
    }

    /// Adds the vehicle's pose to its track, which reversing clears.
    pub fn record_pose(&mut self, Measured { pose, speed_mps, .. }: &Measured) {
        let is_far = |last: &Pose| last.at().distance(pose.at()) >= TRACK_SPACING_M;
        if *speed_mps < -self.params.task.stopped_mps || !(pose.at() + pose.yaw).is_finite() {
            self.track.clear();
        } else if self.track.back().is_none_or(is_far) {
            self.track.drain(..self.track.len().saturating_sub(TRACK_POSES - 1));
            self.track.push_back(*pose);
        }
    }

    /// Whether the scan shows something on the next metres of a course that the map does not.
    pub fn is_obstructed(&self, course: &Course, senses: Senses) -> bool {
        let returns =
            senses.scan.returns_from(self.scanner(senses.measured.pose)).map(|(at, _)| at);
        let ahead = course.path.points[senses.base.projection.segment..].iter().take(OBSTRUCTING.1);
        let body = &self.params.vehicle.body;
        let ends =
            ahead.flat_map(|point| [0.0, body.front_m].map(|m| point.at + point.heading * m));
        let mut near =
            returns.filter(|&at| ends.clone().any(|end| end.distance(at) < OBSTRUCTING.0));
        near.any(|at| !unmapped::is_mapped(&self.map.land, at))
    }

    fn scanner(&self, vehicle: Pose) -> Pose {
        vehicle.advance(0.0, self.params.vehicle.scan.origin_m)
    }

    /// A course whose first legs lead to a goal, and whether it is a detour. A vehicle that
    /// was held, or would be at once, keeps off what its scan shows.
    pub fn course(&mut self, goal: Goal, now: &Standstill) -> Result<(Course, bool), Error> {
        let (pose, home) = (now.measured.pose, self.map.home.pose);
        let is_at_home = pose.at().distance(home.at()) <= AT_HOME.0
            && wrap(pose.yaw - home.yaw).abs() <= AT_HOME.1;
        let limits = self.params.limits(self.grip);
        let is_hemmed_in = self.free_m(now, false) < self.params.shield.obstacle_margin + 0.5;
        if now.was_held || is_hemmed_in && !is_at_home {
            let scanner = self.scanner(pose);
            if now.scan.age_s <= self.params.driver.stale_scan_s {
                unmapped::remember(&mut self.memory, &self.map.land, scanner, &now.scan);
            }
            let obstacles = unmapped::obstacles(&self.memory, scanner, &now.scan);
            if !obstacles.is_empty() {
                let detour =
                    Detour::new(self.map, &obstacles, self.params.task.deep_in_crop_m - STRAYING_M);
                let legs = self.bypass(&detour, goal, now)?;
                let path = Path::new(detour.land(), &legs, &limits)?;
                return Ok((self.course_of(path, &legs)?, true));
            }
        }
        let start = if is_at_home { Start::Home } else { self.start(pose, 0.0) };
        let legs = self.legs(goal, &start)?;
        Ok((self.course_of(Path::new(&self.map.land, &legs, &limits)?, &legs)?, false))
    }

    /// A course that is an old one up to one of its points, and goes on from there to a goal.
    pub fn continued(&self, old: &Course, point: usize, goal: Goal) -> Result<Course, Error> {
        let legs = self.legs(goal, &Start::at(old.path.points[point].station().pose()))?;
        let limits = self.params.limits(self.grip);
        self.course_of(old.path.continued(&self.map.land, point, &legs, &limits)?, &legs)
    }

    /// What is intended after the loop of a field.
    pub fn goal_after(&self, field: usize) -> Goal {
        let next = self.intended_from(Goal::Scout(field)).and_then(|visits| visits.get(1));
        next.map_or(Goal::Return, |visit| Goal::Goto(visit.field))
    }

    fn legs(&self, goal: Goal, start: &Start) -> Result<Vec<Leg>, Error> {
        let mission = Mission::new(self.map, &self.costs, &self.fields(goal), start)?;
        mission.legs(&self.choose(&mission, goal)?)
    }

    /// The legs of a detour, after the longest back-off that helps and that there is room for.
    fn bypass(&self, detour: &Detour, goal: Goal, now: &Standstill) -> Result<Vec<Leg>, Error> {
        let free_behind_m = if self.params.can_reverse() { self.free_m(now, true) } else { 0.0 };
        let behind_m = free_behind_m - self.params.shield.obstacle_margin;
        let wanted_m = (BACK_OFF_M - self.free_m(now, false)).max(0.0).min(behind_m.max(0.0));
        let clear_legs = if let Goal::Scout(_) = goal { 2 } else { 1 };
        let legs = |back_off_m: f64| {
            let start = self.start(now.measured.pose, back_off_m);
            let choose = |mission: &Mission| self.choose(mission, goal);
            detour.legs(&self.costs, &self.fields(goal), &start, clear_legs, choose)
        };
        let mut back_offs =
            [wanted_m, 0.5 * wanted_m].into_iter().filter(|&m| m >= SHORTEST_STRETCH_M);
        back_offs.find_map(|back_off_m| legs(back_off_m).ok()).map_or_else(|| legs(0.0), Ok)
    }

    /// The free distance, straight on or along the arc that the wheels are set to if that is less.
    fn free_m(&self, now: &Standstill, backwards: bool) -> f64 {
        let corridor = self.params.corridor();
        let free_m = |curvature| obstacle_distance(&now.scan, curvature, backwards, &corridor);
        free_m(now.measured.curvature).min(free_m(0.0))
    }

    fn start(&self, pose: Pose, back_off_m: f64) -> Start {
        Start::Pose { pose, back_off_m, track: self.track.iter().copied().collect() }
    }

    /// The intended visits from that of the goal's field on, if it has one.
    fn intended_from(&self, goal: Goal) -> Option<&[Visit]> {
        let first = self.intended.iter().position(|visit| Some(visit.field) == goal.field())?;
        Some(&self.intended[first..])
    }

    fn fields(&self, goal: Goal) -> Vec<usize> {
        self.intended_from(goal).map_or_else(|| Vec::from_iter(goal.field()), Visit::fields)
    }

    fn choose(&self, mission: &Mission, goal: Goal) -> Result<Plan, Error> {
        match self.intended_from(goal) {
            Some(visits) => mission.judge(visits),
            None => self.planner.plan(mission, &Search::default()),
        }
    }

    /// The course of the path that some legs gave, if this vehicle may drive it.
    fn course_of(&self, path: Path, legs: &[Leg]) -> Result<Course, Error> {
        let mut stations = legs.iter().flat_map(|leg| &leg.line);
        if !self.params.can_reverse() && stations.any(|station| station.backwards) {
            return Err(Error::Stranded);
        }
        let path = if self.is_real { path.for_real_vehicle(self.map)? } else { path };
        Ok(Course::new(self.map, path))
    }
}
