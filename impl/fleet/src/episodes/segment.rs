//! A part of one leg of a mission, and how one is drawn.

use std::ops::RangeInclusive;
use std::sync::Arc;

use fieldproof_checked::{Refusal, shaping};
use fieldproof_map::geometry::angle;
use fieldproof_map::line::Station;
use fieldproof_map::{Point, Pose};
use fieldproof_route::Goal;
use rand::Rng;
use rand::seq::IteratorRandom;

use super::Episodes;
use crate::{Base, Course, Params, Projection};

const LENGTH_M: RangeInclusive<f64> = 120.0..=300.0;
const MOST_OFFSET_M: f64 = 0.5;
const MOST_TURN_DEG: f64 = 5.0;
/// The least gap between the plan box and an obstacle at a start.
const CLEAR_M: f64 = 0.5;
/// The end is reached from this near.
const REACHED_M: f64 = 2.0;
/// The time limit has this much on top of its multiple of the reference time.
const GRACE_S: f64 = 10.0;
/// After so many starts that do not do, a kind of start is taken to have none on this farm.
const TRIES: usize = 200;

/// Where an episode starts and ends on a course. The driver and the observation see the whole course.
#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    first: usize,
    pose: Pose,
    /// The checked cost to go, from each of its points to its own end.
    steps_left: Vec<f64>,
    reference_time_s: f64,
}

impl Segment {
    /// Two or more points of a course, and the vehicle's pose near the first.
    fn new(
        params: &Params,
        course: &Course,
        points: RangeInclusive<usize>,
        pose: Pose,
    ) -> Result<Self, Refusal> {
        let own = &course.path.points[points.clone()];
        let speeds: Vec<f64> = own.iter().map(|point| point.speed_mps).collect();
        let steps_left =
            shaping::cost_to_go(&params.shaping, &course.arcs_m[points.clone()], &speeds)?;
        let cusps = own.windows(2).filter(|pair| pair[0].backwards != pair[1].backwards).count();
        let stands = cusps + usize::from(own[0].backwards);
        let reference_time_s =
            steps_left[0] * params.shaping.control_step + stands as f64 * params.pace.cusp_s;
        Ok(Self { first: *points.start(), pose, steps_left, reference_time_s })
    }

    /// The index of its first point in the course's path.
    pub fn first(&self) -> usize {
        self.first
    }

    /// That of its last.
    pub fn last(&self) -> usize {
        self.first + self.steps_left.len() - 1
    }

    /// Where the vehicle starts.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// The control steps that the speed profile takes from each of its points to its last.
    pub fn steps_left(&self) -> &[f64] {
        &self.steps_left
    }

    /// Whether it ends where the mission does.
    pub fn ends_mission(&self, course: &Course) -> bool {
        self.last() + 1 == course.path.points.len()
    }

    /// The progress that truncates it. One that ends at home goes on until the vehicle stands there.
    pub(crate) fn end_m(&self, course: &Course) -> f64 {
        if self.ends_mission(course) {
            f64::INFINITY
        } else {
            course.arcs_m[self.last()] - REACHED_M
        }
    }

    pub(crate) fn time_limit_s(&self, ratio: f64) -> f64 {
        ratio * self.reference_time_s + GRACE_S
    }

    /// Where the reference driver looks for the vehicle first.
    pub(crate) fn base(&self, course: &Course) -> Base {
        let (segment, arc_m) = (self.first, course.arcs_m[self.first]);
        Base {
            projection: Projection { segment, arc_m, ..Projection::default() },
            stretch: course.stretches.partition_point(|stretch| stretch.end <= segment),
            ..Base::default()
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    GarageExit,
    Goto,
    Scout,
    Return,
}

/// A point to start at, the last point of its leg, and the vehicle's pose.
type Opening = (usize, usize, Pose);

/// One segment of one of the missions.
pub(super) fn draw<'a>(
    episodes: &'a Episodes,
    dice: &mut impl Rng,
) -> Result<(&'a Arc<Course>, Segment), Refusal> {
    let kind = match dice.random_range(0..100) {
        0..15 => Kind::GarageExit,
        15..45 => Kind::Goto,
        45..80 => Kind::Scout,
        _ => Kind::Return,
    };
    // Where home lies on a field's loop, there is little but the loop to drive.
    let mut tries = [kind, Kind::Scout].into_iter().flat_map(|kind| [kind; TRIES]);
    let found = tries.find_map(|kind| {
        let course = episodes.any_course(dice);
        Some((course, opening(episodes, course, kind, dice)?))
    });
    let (course, (first, leg_end, pose)) = found.unwrap_or_else(|| {
        let course = episodes.any_course(dice);
        (course, (0, course.arcs_m.len() - 1, pose_at(course, 0)))
    });
    let ahead = &course.arcs_m[first..=leg_end];
    let within = |length_m: f64| ahead.partition_point(|arc_m| arc_m - ahead[0] <= length_m);
    let last = (within(dice.random_range(LENGTH_M)) - 1).max(within(*LENGTH_M.start()));
    let points = first..=leg_end.min(first + last);
    Ok((course, Segment::new(&episodes.params, course, points, pose)?))
}

/// Draws a start of one kind, and gives it if it will do.
fn opening(
    episodes: &Episodes,
    course: &Course,
    kind: Kind,
    dice: &mut impl Rng,
) -> Option<Opening> {
    let legs = course.path.legs.iter().enumerate().filter(|(place, leg)| match kind {
        Kind::GarageExit => *place == 0,
        Kind::Goto => matches!(leg.goal, Goal::Goto(_)),
        Kind::Scout => matches!(leg.goal, Goal::Scout(_)),
        Kind::Return => leg.goal == Goal::Return,
    });
    let points = legs.choose(dice)?.1.points.clone();
    let leg_end = *points.end();
    let first = if kind == Kind::GarageExit { 0 } else { dice.random_range(points) };
    if course.arcs_m[leg_end] - course.arcs_m[first] <= REACHED_M {
        return None;
    }
    let (point, on_path) = (&course.path.points[first], pose_at(course, first));
    if kind == Kind::GarageExit {
        return Some((first, leg_end, on_path));
    }
    let [left, turn] = dice.random::<[f64; 2]>().map(|share| 2.0 * share - 1.0);
    let pose = Pose::new(
        point.at + point.heading.perp() * (left * MOST_OFFSET_M),
        on_path.yaw + (turn * MOST_TURN_DEG).to_radians(),
    );
    let body = &episodes.params.vehicle.body;
    let (centre, half_m) = (Point::X * body.centre_m(), body.half_size_m() + CLEAR_M);
    let touches = |pose| {
        episodes.map.land.box_touches(&Station::new(pose), [centre - half_m, centre + half_m])
    };
    (!point.backwards && !touches(on_path) && !touches(pose)).then_some((first, leg_end, pose))
}

fn pose_at(course: &Course, point: usize) -> Pose {
    let point = &course.path.points[point];
    Pose::new(point.at, angle(point.heading))
}
