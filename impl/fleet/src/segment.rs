//! A part of a course, which a job drives in place of all of it.

use std::ops::RangeInclusive;

use fieldproof_checked::{Refusal, shaping};
use fieldproof_map::Pose;
use fieldproof_onboard::{Course, Params};

/// The time limit has this much on top of its multiple of the reference time.
const GRACE_S: f64 = 10.0;

/// The part of a course that an episode drives. Driver and observation see the whole course.
#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    first: usize,
    /// Where the vehicle starts.
    pub(crate) pose: Pose,
    /// The control steps that the speed profile takes from each of its points to its last.
    pub(crate) steps_left: Vec<f64>,
    reference_time_s: f64,
}

impl Segment {
    /// A segment's end counts as reached within this distance.
    pub const REACHED_M: f64 = 2.0;

    /// The segment over two or more points of a course, with the vehicle's pose near the first.
    pub fn new(
        params: &Params,
        course: &Course,
        points: RangeInclusive<usize>,
        pose: Pose,
    ) -> Result<Self, Refusal> {
        let own = &course.path.points[points.clone()];
        let speeds: Vec<f64> = own.iter().map(|point| point.speed_mps).collect();
        let steps_left =
            shaping::cost_to_go(&params.shaping, &course.arcs_m()[points.clone()], &speeds)?;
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

    /// The index of its last point in the course's path.
    pub fn last(&self) -> usize {
        self.first + self.steps_left.len() - 1
    }

    /// Whether the segment ends where the mission does.
    pub fn ends_mission(&self, course: &Course) -> bool {
        self.last() + 1 == course.path.points.len()
    }

    /// The progress that truncates it. One that ends at home goes on until the vehicle stands there.
    pub(crate) fn end_m(&self, course: &Course) -> f64 {
        let last_m = course.arcs_m()[self.last()];
        if self.ends_mission(course) { f64::INFINITY } else { last_m - Self::REACHED_M }
    }

    pub(crate) fn time_limit_s(&self, ratio: f64) -> f64 {
        ratio * self.reference_time_s + GRACE_S
    }
}
