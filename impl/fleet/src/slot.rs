//! One simulated vehicle with its world, its objects and the judge of its true state.

use fieldproof_map::land::Land;
use fieldproof_onboard::tracker::{Status, Tracker};
use fieldproof_onboard::{BadParams, Course, Ending, Forbidden, Observer, Params, Progress, Scan};
use fieldproof_sim::{Command, Gear, OutOfRange, Report, TICKS, Vehicle, World};

use crate::job::Job;
use crate::traffic::Traffic;

/// A vehicle without a mission. It keeps its memory, so that the next one allocates little.
#[derive(Debug)]
pub struct Slot<'a> {
    pub(crate) land: &'a Land,
    /// What the controller is told of that land.
    pub(crate) mapped: Forbidden,
    pub(crate) params: &'a Params,
    pub(crate) vehicle: Vehicle,
    /// It tracks the true state, whatever the controller believes.
    pub(crate) judge: Tracker,
    pub(crate) traffic: Traffic,
    /// The time limit, as a multiple of a path's reference time.
    patience: f64,
}

impl<'a> Slot<'a> {
    /// A vehicle on some land.
    pub fn new(land: &'a Land, params: &'a Params) -> Result<Self, BadParams> {
        params.check()?;
        Self::of_checked(land, params).map_err(BadParams::Vehicle)
    }

    /// A vehicle on some land, with parameters that have passed their check.
    pub(crate) fn of_checked(land: &'a Land, params: &'a Params) -> Result<Self, OutOfRange> {
        let (vehicle, mapped) = (Vehicle::new(&params.vehicle)?, land.into());
        let patience = params.patience();
        let (judge, traffic) = Default::default();
        Ok(Self { land, mapped, params, vehicle, patience, judge, traffic })
    }

    /// With a map that leaves out some of what stands on the land.
    pub fn with_map(self, mapped: Forbidden) -> Self {
        Self { mapped, ..self }
    }

    /// Judges the vehicle by a job's course from now on, and gives the time limit.
    pub(crate) fn track(&mut self, job: &Job, observer: &mut impl Observer) -> f64 {
        let usual_s = match &job.segment {
            Some(segment) => segment.time_limit_s(self.patience),
            None => self.params.time_limit_s(&job.course.path),
        };
        let time_limit_s = job.time_limit_s.unwrap_or(usual_s + self.traffic.delay_s());
        self.traffic.follow(&job.course);
        self.vehicle.reserve(job.course.path.length_m());
        self.judge.start(&job.course, time_limit_s, observer);
        if let Some(segment) = &job.segment {
            self.judge.join(&job.course, segment.first(), observer);
            self.judge.end_m = segment.end_m(&job.course);
        }
        time_limit_s
    }

    /// Moves the vehicle and the objects by a control step, and gives the report with both in it.
    pub(crate) fn step_among_objects(
        &mut self,
        commands: &[Command; TICKS],
        gear: Option<Gear>,
        scan: &Scan,
        is_driving: bool,
    ) -> Report {
        let from = self.traffic.sight(self.params, scan, self.vehicle.report());
        let report = self.vehicle.step(&self.world(), commands, gear);
        self.traffic.step(self.params, from, report, self.judge.furthest.arc_m, is_driving)
    }

    pub(crate) fn world(&self) -> World<'a> {
        let Land { ground, obstacles, terrain, edge, .. } = self.land;
        World { ground, obstacles, terrain, edge: *edge }
    }
}

/// Judges the true state after a step. The judge changes stretch when the driver does.
#[inline]
pub(crate) fn judge_step(
    judge: &mut Tracker,
    (params, course, stretch): (&Params, &Course, usize),
    report: &Report,
    given_up: Option<Ending>,
    observer: &mut impl Observer,
) -> Progress {
    let Report { pose, speed_mps, slip, crop_depth_m, off_edge, contact, .. } = *report;
    let projection = judge.projection.next(course, stretch, pose.at());
    let imposed = contact.then_some(Ending::Collision).or(given_up);
    let status = Status { pose, projection, speed_mps, slip, crop_depth_m, off_edge, imposed };
    judge.step(&params.task, course, &status, observer)
}
