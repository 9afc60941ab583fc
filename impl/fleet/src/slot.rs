//! One simulated vehicle between its missions, and the start of the next.

use fieldproof_map::Pose;
use fieldproof_map::geometry::angle;
use fieldproof_map::land::Land;
use fieldproof_sim::{
    Command, Gear, Measured, OutOfRange, Report, Scan, Start, TICKS, Vehicle, World,
};

use crate::episodes::Segment;
use crate::tracker::Tracker;
use crate::{BadParams, Drive, Forbidden, Job, Params, Pilot, Traffic, Watch};

/// Even the shortest path may take this long, since the vehicle may have to steer and shift first.
pub(crate) const LEAST_TIME_LIMIT_S: f64 = 20.0;

/// A vehicle without a mission. It keeps its memory, so that the next one allocates little.
#[derive(Debug)]
pub struct Slot<'a> {
    pub(crate) land: &'a Land,
    /// What the pilot is told of that land.
    mapped: Forbidden,
    pub(crate) params: &'a Params,
    pub(crate) vehicle: Vehicle,
    pub(crate) tracker: Tracker,
    pub(crate) traffic: Traffic,
    /// The time limit, as a multiple of a path's reference time.
    patience: f64,
    /// What the chain reads in place of the true scan, once that has broken.
    pub(crate) spoilt: Option<Scan>,
}

impl<'a> Slot<'a> {
    /// A vehicle on some land.
    pub fn new(land: &'a Land, params: &'a Params) -> Result<Self, BadParams> {
        params.check()?;
        Self::of_checked(land, params).map_err(BadParams::Vehicle)
    }

    /// The same for parameters that have passed their check.
    pub(crate) fn of_checked(land: &'a Land, params: &'a Params) -> Result<Self, OutOfRange> {
        let (vehicle, mapped) = (Vehicle::new(&params.vehicle)?, land.into());
        let patience = params.patience();
        let (tracker, traffic) = Default::default();
        Ok(Self { land, mapped, params, vehicle, patience, tracker, traffic, spoilt: None })
    }

    /// With a map that leaves out some of what stands on the land.
    pub fn with_map(self, mapped: Forbidden) -> Self {
        Self { mapped, ..self }
    }

    /// Puts the vehicle on the first point of a job's path, at the speed of the profile there.
    pub fn start(mut self, job: Job, watch: &mut impl Watch) -> Result<Drive<'a>, OutOfRange> {
        let segment = job.segment.as_ref();
        let first = &job.course.path.points[segment.map_or(0, Segment::first)];
        let rolling = Command {
            curvature: if first.speed_mps > 0.0 { first.curvature } else { 0.0 },
            speed: if first.backwards { 0.0 - first.speed_mps } else { first.speed_mps },
        };
        let pose = segment.map_or_else(|| Pose::new(first.at, angle(first.heading)), Segment::pose);
        let (speed_mps, curvature) = (rolling.speed, rolling.curvature);
        let start = Start { pose, speed_mps, curvature, seed: job.seed };
        let gear = self.vehicle.reset(&self.world(), start, &job.conditions)?.gear;
        let contract = self.params.contract_under(&job.conditions, self.land)?;
        self.traffic.reset(job.scenario.clone());
        self.spoilt = None;
        self.track(&job, watch);
        let measured = Measured { pose, speed_mps, curvature, gear };
        let pilot = Pilot::new(self.params, job.stages, job.course.clone(), measured, watch);
        let pilot = pilot.keeping_off(self.mapped.clone()).under(contract);
        let pilot = pilot.placed(segment.map(|it| it.base(&job.course)).unwrap_or_default());
        Ok(Drive::new(self, job, pilot.engaged_with(rolling)))
    }

    /// Judges the vehicle by a job's course from now on.
    pub(crate) fn track(&mut self, job: &Job, watch: &mut impl Watch) {
        let path = &job.course.path;
        let usual_s = match &job.segment {
            Some(segment) => segment.time_limit_s(self.patience),
            None => self.params.time_limit_s(&job.course),
        };
        let usual_s = usual_s + self.traffic.delay_s();
        self.traffic.follow(&job.course);
        self.vehicle.reserve(path.length_m());
        self.tracker.start(&job.course, job.time_limit_s.unwrap_or(usual_s), watch);
        if let Some(segment) = &job.segment {
            self.tracker.join(&job.course, segment, watch);
        }
    }

    /// Moves the vehicle and the objects by a control step, and gives the report with both in it.
    pub(crate) fn step_among_objects(
        &mut self,
        commands: &[Command; TICKS],
        gear: Option<Gear>,
        is_driving: bool,
    ) -> Report {
        let scan = self.spoilt.as_ref().unwrap_or(self.vehicle.scan());
        let from = self.traffic.sight(self.params, scan, self.vehicle.report());
        let report = self.vehicle.step(&self.world(), commands, gear);
        self.traffic.step(self.params, from, report, self.tracker.furthest.arc_m, is_driving)
    }

    /// The scan that the chain reads.
    pub(crate) fn scan(&self) -> &Scan {
        self.spoilt.as_ref().unwrap_or(self.vehicle.scan())
    }

    pub(crate) fn world(&self) -> World<'a> {
        let Land { ground, obstacles, terrain, edge, .. } = self.land;
        World { ground, obstacles, terrain, edge: *edge }
    }
}
