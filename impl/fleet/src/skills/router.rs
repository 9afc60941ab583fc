//! A new course for a driving skill, from where the vehicle stands.

use std::collections::VecDeque;

use fieldproof_map::geometry::wrap;
use fieldproof_map::land::Land;
use fieldproof_map::manoeuvre::SHORTEST_STRETCH_M;
use fieldproof_map::{Map, Pose};
use fieldproof_route::tour::{Planner, Search};
use fieldproof_route::{Detour, Error, Goal, Grip, Leg, Mission, Path, Prices, Start, Visit};
use fieldproof_sim::Measured;
use fieldproof_sim::corridor::obstacle_distance;

use super::Situation;
use super::seen::Seen;
use crate::{Course, Params};

/// A vehicle backs off until it has this much room ahead, and never further than this.
const BACK_OFF_M: f64 = 8.0;
/// What holds a vehicle is this near to its path, within this many points.
const IN_THE_WAY: (f64, usize) = (2.0, 12);
/// A vehicle this near to home, in metres and in radians, takes the map's own way out.
const AT_HOME: (f64, f64) = (0.5, 0.09);
/// How far a vehicle may be from its path on a detour.
const STRAYING_M: f64 = 1.0;
const TRACK_SPACING_M: f64 = 0.5;
const TRACK_POSES: usize = 32;

#[derive(Clone, Debug)]
pub(super) struct Router<'a> {
    pub map: &'a Map,
    pub params: &'a Params,
    prices: &'a Prices,
    grip: Grip,
    /// Whether it plans for a real vehicle, which keeps off assumed ground.
    pub is_real: bool,
    /// The visits that the planner has in mind, and that are not yet made.
    pub intended: Vec<Visit>,
    seen: Seen,
    /// The poses by which the vehicle came forwards, the oldest first.
    track: VecDeque<Pose>,
}

impl<'a> Router<'a> {
    pub fn new(map: &'a Map, prices: &'a Prices, params: &'a Params, grip: Grip) -> Self {
        let track = VecDeque::with_capacity(TRACK_POSES);
        let (intended, seen) = Default::default();
        Self { map, params, prices, grip, is_real: false, intended, seen, track }
    }

    /// Notes where the vehicle has come.
    pub fn pass(&mut self, Measured { pose, speed_mps, .. }: &Measured) {
        if *speed_mps < -self.params.task.stopped_mps || !(pose.at() + pose.yaw).is_finite() {
            self.track.clear();
        } else if self
            .track
            .back()
            .is_none_or(|last| last.at().distance(pose.at()) >= TRACK_SPACING_M)
        {
            self.track.drain(..self.track.len().saturating_sub(TRACK_POSES - 1));
            self.track.push_back(*pose);
        }
    }

    /// Whether the scan shows something on the next metres of a course that the map does not.
    pub fn is_obstructed(&self, course: &Course, now: &Situation) -> bool {
        let mut seen = Seen::default();
        seen.look(&self.map.land, self.params, now);
        let ahead =
            course.path.points[now.senses.base.projection.segment..].iter().take(IN_THE_WAY.1);
        let body = &self.params.vehicle.body;
        let ends =
            ahead.flat_map(|point| [0.0, body.front_m].map(|m| point.at + point.heading * m));
        ends.into_iter().any(|at| seen.distance_m(at) < IN_THE_WAY.0)
    }

    /// A course whose first legs lead to a goal, and whether it is a detour. A vehicle that
    /// `was_held`, or would be at once, keeps off what its scan shows.
    pub fn course(
        &mut self,
        goal: Goal,
        now: &Situation,
        was_held: bool,
    ) -> Result<(Course, bool), Error> {
        let (pose, home) = (now.senses.measured.pose, self.map.home.pose);
        let is_at_home = pose.at().distance(home.at()) <= AT_HOME.0
            && wrap(pose.yaw - home.yaw).abs() <= AT_HOME.1;
        let is_hemmed_in = self.free_m(now, false) < self.params.shield.obstacle_margin + 0.5;
        if was_held || is_hemmed_in && !is_at_home {
            self.seen.look(&self.map.land, self.params, now);
            let obstacles = self.seen.obstacles();
            if !obstacles.is_empty() {
                let detour =
                    Detour::new(self.map, &obstacles, self.params.task.deep_in_crop_m - STRAYING_M);
                return Ok((self.prepare(detour.land(), &self.round(&detour, goal, now)?)?, true));
            }
        }
        let start = if is_at_home { Start::Home } else { self.start(pose, 0.0) };
        let mission = Mission::new(self.map, self.prices, &self.fields(goal), &start)?;
        let legs = mission.legs(&self.choose(&mission, goal)?)?;
        Ok((self.prepare(&self.map.land, &legs)?, false))
    }

    /// The legs of a detour, after the longest back-off that helps and that there is room for.
    fn round(&self, detour: &Detour, goal: Goal, now: &Situation) -> Result<Vec<Leg>, Error> {
        let free_behind_m = if self.params.can_reverse() { self.free_m(now, true) } else { 0.0 };
        let behind_m = free_behind_m - self.params.shield.obstacle_margin;
        let wanted_m = (BACK_OFF_M - self.free_m(now, false)).max(0.0).min(behind_m.max(0.0));
        let clear_legs = if let Goal::Scout(_) = goal { 2 } else { 1 };
        let legs = |back_off_m: f64| {
            let start = self.start(now.senses.measured.pose, back_off_m);
            let choose = |mission: &Mission| self.choose(mission, goal);
            detour.legs(self.prices, &self.fields(goal), &start, clear_legs, choose)
        };
        let mut back_offs =
            [wanted_m, 0.5 * wanted_m].into_iter().filter(|&m| m >= SHORTEST_STRETCH_M);
        back_offs.find_map(|back_off_m| legs(back_off_m).ok()).map_or_else(|| legs(0.0), Ok)
    }

    /// Along the arc that the wheels are set to.
    fn free_m(&self, now: &Situation, backwards: bool) -> f64 {
        let corridor = self.params.corridor();
        let free_m =
            |curvature| obstacle_distance(now.senses.scan, curvature, backwards, &corridor);
        free_m(now.senses.measured.curvature).min(free_m(0.0))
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

    fn choose(&self, mission: &Mission, goal: Goal) -> Result<fieldproof_route::Plan, Error> {
        match self.intended_from(goal) {
            Some(visits) => mission.judge(visits),
            None => mission.plan(Planner::Best, &Search::default()),
        }
    }

    fn prepare(&self, land: &Land, legs: &[Leg]) -> Result<Course, Error> {
        if !self.params.can_reverse()
            && legs.iter().flat_map(|leg| &leg.line).any(|station| station.backwards)
        {
            return Err(Error::Stranded);
        }
        let path = Path::new(land, legs, &self.params.limits(self.grip))?;
        Ok(Course::new(
            self.map,
            if self.is_real { path.for_real_vehicle(self.map)? } else { path },
        ))
    }
}
