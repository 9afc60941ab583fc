//! Follows a vehicle through its course: progress, milestones and failures.
//!
//! The controller tracks the measured state. The simulator judges the true one by the same rules.

use fieldproof_checked::automaton::{self, Event, State};
use fieldproof_checked::reward::{Failure, Milestone};
use fieldproof_map::Pose;
use fieldproof_map::geometry::wrap;
use fieldproof_map::scouting::MIN_COVERAGE;

use crate::checkpoints::Checkpoints;
use crate::course::Course;
use crate::decision::Decision;
use crate::ending::Ending;
use crate::observer::{Call, Observer};
use crate::params::Task;
use crate::projection::Projection;
use crate::time::{STEP_S, have_lasted};

/// A greater depth in the crop reads as this.
pub const CROP_DEPTH_REACH_M: f64 = 10.0;
/// An entry counts as reached from beside it only within this much of the end of its leg, since a
/// leg may pass near its own end earlier.
const LAST_STRETCH_M: f64 = 12.0;

/// What one control step did for the mission.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// The phase in which the step was driven.
    pub phase: State,
    /// The position on the path after the step.
    pub projection: Projection,
    /// The furthest place that the vehicle had reached before the step, and after it.
    pub furthest: [Projection; 2],
    /// The count of the checkpoints that the step covered for the first time.
    pub checkpoints: u32,
    /// What the step achieved.
    pub milestone: Milestone,
    /// What went wrong.
    pub failure: Failure,
    /// How the mission ended, if this step was its last.
    pub ending: Option<Ending>,
}

/// The state of a vehicle after a control step, as far as its course is judged by it.
#[derive(Clone, Copy, Debug)]
pub struct Status {
    /// The pose of the rear axle.
    pub pose: Pose,
    /// Where the rear axle is on the path.
    pub projection: Projection,
    /// The speed over the ground, negative backwards.
    pub speed_mps: f64,
    /// The mean slip of the wheels.
    pub slip: f64,
    /// From the centre of the body to the nearest ground that is not crop.
    pub crop_depth_m: f64,
    /// Whether the vehicle is beyond the edge of the map.
    pub off_edge: bool,
    /// An ending that was found elsewhere, such as a collision.
    pub imposed: Option<Ending>,
}

/// The progress of one vehicle along one course.
#[derive(Clone, Debug)]
pub struct Tracker {
    /// The phase of the mission.
    pub state: State,
    /// Where the vehicle last was on the path.
    pub projection: Projection,
    /// The furthest place that the vehicle has reached.
    pub furthest: Projection,
    /// The progress at which the course ends early, with [`Ending::SegmentEnd`].
    pub end_m: f64,
    /// The progress before which a stop at home does not count.
    pub(crate) home_after_m: f64,
    checkpoints: Checkpoints,
    /// The sum of the coverages of the loops that are closed.
    covered: f64,
    /// The control steps until the time limit.
    pub steps_left: u64,
    /// The part of a step that [`Self::allow_for`] has not yet given back.
    lost_steps: f64,
    spinning_steps: u32,
    standing_steps: u32,
}

impl Default for Tracker {
    fn default() -> Self {
        Self {
            state: State::Idle,
            projection: Projection::default(),
            furthest: Projection::default(),
            end_m: f64::INFINITY,
            home_after_m: 0.0,
            checkpoints: Checkpoints::default(),
            covered: 0.0,
            steps_left: 0,
            lost_steps: 0.0,
            spinning_steps: 0,
            standing_steps: 0,
        }
    }
}

impl Tracker {
    /// Starts on a course. The progress carries over to one that resumes.
    pub fn start(&mut self, course: &Course, time_limit_s: f64, observer: &mut impl Observer) {
        let steps_left = (time_limit_s / STEP_S).ceil() as u64;
        if course.resumes_at.is_some() {
            self.steps_left = steps_left;
            return;
        }
        let checkpoints = std::mem::take(&mut self.checkpoints);
        *self = Self { checkpoints, steps_left, ..Self::default() };
        self.checkpoints.reserve(course.checkpoints.iter().map(Vec::len).max().unwrap_or(0));
        self.raise(course, &[Event::Start], observer);
    }

    /// Puts the time limit off.
    pub fn allow(&mut self, more_s: f64) {
        self.steps_left = self.steps_left.saturating_add((more_s / STEP_S).ceil() as u64);
    }

    /// Puts the time limit off by what a step lost to the guard, as at a corner or beside a bin. The
    /// reference time knows nothing of those, and no driver can be faster. A stand is not
    /// allowed for, so a lane that is closed still ends the mission.
    #[inline]
    pub fn allow_for(&mut self, task: &Task, decision: &Decision, speed_mps: f64) {
        if decision.guarded.is_some() && speed_mps.abs() >= task.stopped_mps {
            self.lost_steps += (1.0 - (speed_mps / decision.input.base_speed).abs()).max(0.0);
            self.steps_left = self.steps_left.saturating_add(self.lost_steps as u64);
            self.lost_steps = self.lost_steps.fract();
        }
    }

    /// Goes on to the point `first`, as if the path had been driven exactly up to there.
    pub fn join(&mut self, course: &Course, first: usize, observer: &mut impl Observer) {
        for leg in &course.path.legs {
            let passed = *leg.points.start()..=first.min(*leg.points.end());
            course.path.points[passed].iter().for_each(|point| _ = self.checkpoints.pass(point.at));
            let event = match self.state {
                _ if first < *leg.points.end() => break,
                State::Goto(_) => Event::EntryReached,
                _ => Event::LoopClosed,
            };
            self.take_milestone(course, Some(event));
            self.raise(course, &[event], observer);
        }
        self.projection = Projection::at_point(course, first);
        self.furthest = self.projection;
    }

    /// The mean coverage of the mission's fields.
    pub fn coverage(&self, course: &Course) -> f64 {
        match course.fields.len() {
            0 => 1.0,
            fields => (self.covered + self.checkpoints.share()) / fields as f64,
        }
    }

    /// Judges the state after a step.
    #[inline]
    pub fn step(
        &mut self,
        task: &Task,
        course: &Course,
        status: &Status,
        observer: &mut impl Observer,
    ) -> Progress {
        let (phase, before) = (self.state, self.furthest);
        self.projection = status.projection;
        if self.projection.arc_m > self.furthest.arc_m {
            self.furthest = self.projection;
        }
        let checkpoints =
            if let State::Scout(_) = phase { self.checkpoints.pass(status.pose.at()) } else { 0 };
        let failed = self.failure(task, course, status);
        let failure = failed.and_then(Ending::failure);
        let event = self.milestone_event(task, course, status);
        let milestone = self.take_milestone(course, event);
        if failure.is_some() || event.is_some() {
            let events = [event.unwrap_or(Event::Failure), Event::Failure];
            self.raise(course, &events[..1 + usize::from(failure.is_some())], observer);
        }
        self.steps_left = self.steps_left.saturating_sub(1);
        let ending = failed
            .or((self.state == State::Done).then_some(Ending::Complete))
            .or((self.furthest.arc_m >= self.end_m).then_some(Ending::SegmentEnd))
            .or((event.is_some() && milestone == Milestone::None).then_some(Ending::Uncovered))
            .or((self.steps_left == 0).then_some(Ending::TimeLimit));
        let (projection, furthest) = (self.projection, [before, self.furthest]);
        let failure = failure.unwrap_or(Failure::None);
        Progress { phase, projection, furthest, checkpoints, milestone, failure, ending }
    }

    fn raise(&mut self, course: &Course, events: &[Event], observer: &mut impl Observer) {
        let (fields, state) = (course.fields.len() as u32, self.state);
        self.state = automaton::control_step(fields, state, events);
        observer.call(Call::Automaton { fields, state, events, output: self.state });
    }

    /// The first failure test that holds.
    #[inline]
    fn failure(&mut self, task: &Task, course: &Course, status: &Status) -> Option<Ending> {
        let count = |steps: u32, goes_on: bool| if goes_on { steps + 1 } else { 0 };
        let speed_mps = status.speed_mps.abs();
        self.spinning_steps =
            count(self.spinning_steps, status.slip > task.stuck_slip && speed_mps < task.stuck_mps);
        self.standing_steps = count(self.standing_steps, speed_mps < task.stopped_mps);
        let outside_m = || self.projection.distance_m - self.projection.half_width_m(course);
        let has_stood = |seconds: f64| have_lasted(self.standing_steps, seconds);
        let tests = [
            (have_lasted(self.spinning_steps, task.stuck_s), Ending::Stuck),
            (status.crop_depth_m > task.deep_in_crop_m, Ending::DeepInCrop),
            (status.off_edge, Ending::LeftMap),
            (task.lost_m.is_some_and(|lost_m| outside_m() > lost_m), Ending::Lost),
            (task.stalled_s.is_some_and(has_stood), Ending::Stalled),
        ];
        let found = tests.into_iter().find_map(|(holds, ending)| holds.then_some(ending));
        status.imposed.or(found)
    }

    /// The event that ends the phase, if its test holds.
    #[inline]
    fn milestone_event(&self, task: &Task, course: &Course, status: &Status) -> Option<Event> {
        if self.state == State::Return {
            let turn = || wrap(2.0 * (status.pose.yaw - course.home.yaw)).abs() / 2.0;
            let is_home = status.speed_mps.abs() < task.stopped_mps
                && self.furthest.arc_m >= self.home_after_m
                && status.pose.at().distance(course.home.at()) <= task.home_m
                && turn().to_degrees() <= task.home_deg;
            return is_home.then_some(Event::HomeStopped);
        }
        let leg = course.path.legs.get(course.leg_in(self.state))?;
        let end = &course.path.points[*leg.points.end()];
        let left_m = end.arc_m - self.furthest.arc_m;
        if left_m > LAST_STRETCH_M.max(task.entry_m) {
            return None;
        }
        let (is_at_end, is_near) =
            (left_m <= task.entry_m, status.pose.at().distance(end.at) <= task.entry_m);
        let is_on_path =
            self.projection.distance_m <= self.projection.half_width_m(course).max(task.entry_m);
        match self.state {
            State::Goto(_) => (is_near || is_at_end && is_on_path).then_some(Event::EntryReached),
            _ => (is_near && is_at_end).then_some(Event::LoopClosed),
        }
    }

    /// Starts or closes the coverage of a field. A loop with too little of it is no milestone.
    #[inline]
    fn take_milestone(&mut self, course: &Course, event: Option<Event>) -> Milestone {
        match (event, self.state) {
            (None, _) => Milestone::None,
            (_, State::Goto(field)) => {
                self.checkpoints.start(&course.checkpoints[field as usize]);
                Milestone::EntryReached
            }
            (_, State::Scout(_)) => {
                let share = self.checkpoints.share();
                self.covered += share;
                self.checkpoints.start(&[]);
                if share >= MIN_COVERAGE { Milestone::FieldScouted } else { Milestone::None }
            }
            _ => Milestone::HomeStopped,
        }
    }
}
