//! One simulated vehicle with its world, its objects and the judge of its true state.

use fieldproof_map::land::Land;
use fieldproof_onboard::tracker::Tracker;
use fieldproof_onboard::{BadParams, Forbidden, Observer, Params};
use fieldproof_sim::{OutOfRange, Vehicle, World};

use crate::job::Job;
use crate::traffic::Traffic;

/// A vehicle without a mission. It keeps its allocations, so that the next one allocates little.
#[derive(Debug)]
pub struct Slot<'a> {
    pub(crate) land: &'a Land,
    /// What the controller is told of that land.
    pub(crate) mapped: Forbidden,
    pub(crate) params: &'a Params,
    pub(crate) vehicle: Vehicle,
    /// Tracks the true state, whatever the controller believes.
    pub(crate) judge: Tracker,
    pub(crate) traffic: Traffic,
    /// The time limit, as a multiple of a path's reference time.
    time_limit_factor: f64,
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
        let (judge, traffic) = Default::default();
        Ok(Self {
            land,
            mapped,
            params,
            vehicle,
            time_limit_factor: params.time_limit_factor(),
            judge,
            traffic,
        })
    }

    /// Gives the controller a map that leaves out some of what stands on the land.
    pub fn with_map(self, mapped: Forbidden) -> Self {
        Self { mapped, ..self }
    }

    /// Judges the vehicle by a job's course from now on, and gives the time limit.
    pub(crate) fn track(&mut self, job: &Job, observer: &mut impl Observer) -> f64 {
        let usual_s = match &job.segment {
            Some(segment) => segment.time_limit_s(self.time_limit_factor),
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

    pub(crate) fn world(&self) -> World<'a> {
        let Land { ground, obstacles, terrain, edge, .. } = self.land;
        World { ground, obstacles, terrain, edge: *edge }
    }
}
