//! Draws a part of one leg of a mission, for an episode.

use std::ops::RangeInclusive;
use std::sync::Arc;

use fieldproof_checked::Refusal;
use fieldproof_fleet::{Course, Segment};
use fieldproof_map::geometry::angle;
use fieldproof_map::line::Station;
use fieldproof_map::{Point, Pose};
use fieldproof_route::Goal;
use rand::Rng;
use rand::seq::IteratorRandom;

use crate::Episodes;

const LENGTH_M: RangeInclusive<f64> = 120.0..=300.0;
const MAX_OFFSET_M: f64 = 0.5;
const MAX_TURN_DEG: f64 = 5.0;
/// The least gap between the plan box and an obstacle at a start.
const CLEAR_M: f64 = 0.5;
/// After so many starts that do not do, a kind of start is taken to have none on this farm.
const TRIES: usize = 200;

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
pub(crate) fn draw<'a>(
    episodes: &'a Episodes,
    random: &mut impl Rng,
) -> Result<(&'a Arc<Course>, Segment), Refusal> {
    let kind = match random.random_range(0..100) {
        0..15 => Kind::GarageExit,
        15..45 => Kind::Goto,
        45..80 => Kind::Scout,
        _ => Kind::Return,
    };
    // Where home lies on a field's loop, there is little but the loop to drive.
    let mut tries = [kind, Kind::Scout].into_iter().flat_map(|kind| [kind; TRIES]);
    let found = tries.find_map(|kind| {
        let course = episodes.any_course(random);
        Some((course, opening(episodes, course, kind, random)?))
    });
    let (course, (first, leg_end, pose)) = found.unwrap_or_else(|| {
        let course = episodes.any_course(random);
        (course, (0, course.arcs_m().len() - 1, pose_at(course, 0)))
    });
    let ahead = &course.arcs_m()[first..=leg_end];
    let within = |length_m: f64| ahead.partition_point(|arc_m| arc_m - ahead[0] <= length_m);
    let last = (within(random.random_range(LENGTH_M)) - 1).max(within(*LENGTH_M.start()));
    let points = first..=leg_end.min(first + last);
    Ok((course, Segment::new(&episodes.params, course, points, pose)?))
}

/// Draws a start of one kind, and gives it if it will do.
fn opening(
    episodes: &Episodes,
    course: &Course,
    kind: Kind,
    random: &mut impl Rng,
) -> Option<Opening> {
    let legs = course.path.legs.iter().enumerate().filter(|(place, leg)| match kind {
        Kind::GarageExit => *place == 0,
        Kind::Goto => matches!(leg.goal, Goal::Goto(_)),
        Kind::Scout => matches!(leg.goal, Goal::Scout(_)),
        Kind::Return => leg.goal == Goal::Return,
    });
    let points = legs.choose(random)?.1.points.clone();
    let leg_end = *points.end();
    let first = if kind == Kind::GarageExit { 0 } else { random.random_range(points) };
    if course.arcs_m()[leg_end] - course.arcs_m()[first] <= Segment::REACHED_M {
        return None;
    }
    let (point, on_path) = (&course.path.points[first], pose_at(course, first));
    if kind == Kind::GarageExit {
        return Some((first, leg_end, on_path));
    }
    let [left, turn] = random.random::<[f64; 2]>().map(|share| 2.0 * share - 1.0);
    let pose = Pose::new(
        point.at + point.heading.perp() * (left * MAX_OFFSET_M),
        on_path.yaw + (turn * MAX_TURN_DEG).to_radians(),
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
