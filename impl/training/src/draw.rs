//! Draws the job of an episode: a whole mission, or a segment of one of its legs.

use std::ops::RangeInclusive;
use std::sync::Arc;

use fieldproof_checked::Refusal;
use fieldproof_fleet::{Course, Job, Segment};
use fieldproof_map::line::Station;
use fieldproof_map::{Point, Pose};
use fieldproof_route::Goal;
use fieldproof_sim::Conditions;
use rand::{Rng, seq::IteratorRandom};

use crate::{Episodes, Error, Extent, Settings};

const LENGTH_M: RangeInclusive<f64> = 120.0..=300.0;
const MAX_OFFSET_M: f64 = 0.5;
const MAX_TURN_DEG: f64 = 5.0;
/// The least gap between the vehicle's footprint and an obstacle at a start.
const CLEAR_M: f64 = 0.5;
/// After this many unusable starts, a kind of start is taken to have none on this farm.
const TRIES: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    GarageExit,
    Goto,
    Scout,
    Return,
}

/// A point to start at, the last point of its leg, and the vehicle's pose.
type Start = (usize, usize, Pose);

impl Episodes {
    /// Draws the job of one episode.
    pub fn draw(&self, random: &mut impl Rng) -> Result<Job, Error> {
        let Settings { extent, stages, gain, noise, soil_water: [dry, wet], .. } = self.settings;
        let job = match extent {
            Extent::Mission => Job::new(self.any_course(random).clone()),
            Extent::Segment => self.draw_segment(random)?,
        };
        let calm = Conditions { soil_water: random.random_range(dry..=wet), ..Conditions::DRY };
        let (hardware_seed, seed) = random.random();
        let conditions = if noise { calm.noisy(hardware_seed) } else { calm };
        Ok(Job { conditions, seed, gain, stages, ..job })
    }

    fn any_course(&self, random: &mut impl Rng) -> &Arc<Course> {
        &self.courses[random.random_range(0..self.courses.len())]
    }

    /// The plain job of one segment of one of the missions.
    fn draw_segment(&self, random: &mut impl Rng) -> Result<Job, Refusal> {
        let kind = match random.random_range(0..100) {
            0..15 => Kind::GarageExit,
            15..45 => Kind::Goto,
            45..80 => Kind::Scout,
            _ => Kind::Return,
        };
        // Where home lies on a field's loop, there is little but the loop to drive.
        let mut tries = [kind, Kind::Scout].into_iter().flat_map(|kind| [kind; TRIES]);
        let found = tries.find_map(|kind| {
            let course = self.any_course(random);
            Some((course, self.draw_start(course, kind, random)?))
        });
        let (course, (first, leg_end, pose)) = found.unwrap_or_else(|| {
            let course = self.any_course(random);
            (course, (0, course.arcs_m().len() - 1, course.path.points[0].station().pose()))
        });
        let ahead = &course.arcs_m()[first..=leg_end];
        let within = |length_m: f64| ahead.partition_point(|arc_m| arc_m - ahead[0] <= length_m);
        let last = (within(random.random_range(LENGTH_M)) - 1).max(within(*LENGTH_M.start()));
        let points = first..=leg_end.min(first + last);
        let segment = Some(Segment::new(&self.params, course, points, pose)?);
        Ok(Job { segment, ..Job::new(course.clone()) })
    }

    /// Draws a start of one kind, and gives it if it is usable.
    fn draw_start(&self, course: &Course, kind: Kind, random: &mut impl Rng) -> Option<Start> {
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
        let point = &course.path.points[first];
        let on_path = point.station().pose();
        if kind == Kind::GarageExit {
            return Some((first, leg_end, on_path));
        }
        let [left, turn] = random.random::<[f64; 2]>().map(|share| 2.0 * share - 1.0);
        let pose = Pose::new(
            point.at + point.heading.perp() * (left * MAX_OFFSET_M),
            on_path.yaw + (turn * MAX_TURN_DEG).to_radians(),
        );
        let body = &self.params.vehicle.body;
        let (centre, half_m) = (Point::X * body.centre_m(), body.half_size_m() + CLEAR_M);
        let corners = [centre - half_m, centre + half_m];
        let touches = |pose| self.map.land.box_touches(&Station::new(pose), corners);
        (!point.backwards && !touches(on_path) && !touches(pose)).then_some((first, leg_end, pose))
    }
}
