//! The prepared path: all that a driver, the shield and the tracker read of a mission.

use std::ops::RangeInclusive;

use fieldproof_checked::{Refusal, shaping, shield};
use fieldproof_map::land::Land;
use fieldproof_map::line::{Station, resampled};

use crate::{Goal, Leg, Limits, PathPoint};

/// Where a leg lies in a path. It shares its first point with the leg before it.
#[derive(Clone, Debug, PartialEq)]
pub struct PathLeg {
    /// What the leg is for.
    pub goal: Goal,
    /// The indices of the leg's points.
    pub points: RangeInclusive<usize>,
}

/// The legs of a mission as one line, with limits and speeds.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    /// The points, of which there is at least one.
    pub points: Vec<PathPoint>,
    /// The legs, in the order of driving.
    pub legs: Vec<PathLeg>,
    /// The checked count of control steps that the profile takes from each point to the end.
    pub steps_left: Vec<f64>,
    /// The time of the profile, and of the stands at its cusps.
    pub reference_time_s: f64,
}

impl Path {
    /// Prepares one or more legs, each of which starts where the last one ends.
    pub fn new(land: &Land, legs: &[Leg], limits: &Limits) -> Result<Self, Refusal> {
        Self::prepare(land, Default::default(), legs, limits, true)
    }

    /// This path up to one of its points, and some legs from there. If that point is inside a leg,
    /// the first of them is the rest of that leg.
    pub fn continued(
        &self,
        land: &Land,
        point: usize,
        legs: &[Leg],
        limits: &Limits,
    ) -> Result<Self, Refusal> {
        let whole = self.legs.iter().take_while(|leg| *leg.points.end() <= point);
        let kept = (self.points[..=point].to_vec(), whole.cloned().collect());
        Self::prepare(land, kept, legs, limits, true)
    }

    /// Prepares a piece of some longer drive, which the vehicle enters and leaves at speed.
    pub fn under_way(land: &Land, line: &[Station], limits: &Limits) -> Result<Self, Refusal> {
        let leg = Leg { goal: Goal::Return, line: line.to_vec(), edges: Vec::new() };
        Self::prepare(land, Default::default(), &[leg], limits, false)
    }

    /// Appends legs to a path so far. If the vehicle `stops`, it is at rest at the end.
    fn prepare(
        land: &Land,
        (mut points, mut placed): (Vec<PathPoint>, Vec<PathLeg>),
        legs: &[Leg],
        limits: &Limits,
        stops: bool,
    ) -> Result<Self, Refusal> {
        for leg in legs {
            let first = placed.last().map_or(0, |before| *before.points.end());
            // The shared point is that of the later leg, which knows how the path goes on.
            let mut last = points.pop();
            for station in resampled(&leg.line) {
                let arc_m = last.map_or(0.0, |last| last.arc_m + last.at.distance(station.at));
                points.push(*last.insert(point(land, &station, arc_m)));
            }
            placed.push(PathLeg { goal: leg.goal, points: first..=points.len().saturating_sub(1) });
        }
        let ends_at_home = stops && legs.last().is_some_and(|leg| leg.goal == Goal::Return);
        limits.set_limits(land, &mut points, ends_at_home);
        let (arcs, point_limits): (Vec<f64>, Vec<f64>) =
            points.iter().map(|point| (point.arc_m, point.limit_mps)).unzip();
        let caps = shield::envelope(&limits.shield, &arcs, &point_limits)?;
        let speeds = limits.profile(&points, &arcs, stops)?;
        let steps_left = shaping::cost_to_go(&limits.shaping, &arcs, &speeds)?;
        for (point, (cap, speed)) in points.iter_mut().zip(caps.into_iter().zip(speeds)) {
            (point.cap_mps, point.speed_mps) = (cap, speed);
        }
        let mut path = Self { points, legs: placed, steps_left, reference_time_s: 0.0 };
        let stands = path.cusps().count() + usize::from(path.points[0].backwards);
        path.reference_time_s =
            path.steps_left[0] * limits.shaping.control_step + stands as f64 * limits.pace.cusp_s;
        Ok(path)
    }

    /// The distance from the first point to the last.
    pub fn length_m(&self) -> f64 {
        self.points[self.points.len() - 1].arc_m
    }

    /// The share of the reference time that lies between two points.
    pub fn time_s(&self, points: RangeInclusive<usize>) -> f64 {
        let steps = self.steps_left[*points.start()] - self.steps_left[*points.end()];
        if steps > 0.0 { self.reference_time_s * steps / self.steps_left[0] } else { 0.0 }
    }

    /// The indices of the points at which the direction of travel changes.
    pub fn cusps(&self) -> impl Iterator<Item = usize> {
        (1..self.points.len().saturating_sub(1))
            .filter(|&index| self.points[index].backwards != self.points[index - 1].backwards)
    }
}

fn point(land: &Land, station: &Station, arc_m: f64) -> PathPoint {
    let [half_width_left_m, half_width_right_m] = land.corridor_m(station);
    PathPoint {
        at: station.at,
        heading: station.heading,
        arc_m,
        curvature: station.curvature,
        backwards: station.backwards,
        class: land.ground.at(station.at).class,
        half_width_left_m,
        half_width_right_m,
        limit_mps: 0.0,
        cap_mps: 0.0,
        speed_mps: 0.0,
    }
}
