//! The pilot and the tracker, on what the sensors say, with the checks of the clock and the pose.

use std::sync::Arc;

use fieldproof_checked::action::{Normalised, to_action};
use fieldproof_checked::chain::{Fault, Proposal};
use fieldproof_checked::gear::Direction;
use fieldproof_checked::guard::Rule;
use fieldproof_checked::residual::Command;
use fieldproof_map::geometry::coord;
use fieldproof_map::land::Land;
use geo::Intersects;

use super::signals::ControlFault;
use crate::chain::Stages;
use crate::course::Course;
use crate::decision::{ControlRequest, Decision, Senses, Situation};
use crate::ending::Ending;
use crate::observer::Observer;
use crate::params::Params;
use crate::pilot::Pilot;
use crate::sensors::clock::Clock;
use crate::sensors::{Gear, Measured, Reading, Scan};
use crate::tracker::{CROP_DEPTH_REACH_M, Status, Tracker};

/// All of a controller that does not depend on who chooses its course.
#[derive(Clone, Debug)]
pub(crate) struct Navigator<'a> {
    pub land: &'a Land,
    pub params: &'a Params,
    pub pilot: Pilot<'a>,
    pub tracker: Tracker,
    pub clock: Clock,
    pub scan: Scan,
    /// The time of the last reading, believed or not.
    read_s: f64,
    /// What is wrong with the time or the pose of the last reading.
    fault: Option<Fault>,
    /// Whether the last measurement follows from the one before.
    pub is_steady: bool,
    /// The periods for which the vehicle has been asked to drive while it was off its course.
    pub astray_periods: u32,
    /// The periods that have ended since the last decision.
    periods: u32,
    /// The last decision on this course.
    pub last: Option<Decision>,
    /// The count of all decisions.
    pub steps: u64,
    /// The last final command, on any course.
    pub last_command: Command,
    /// The last action of a flat policy.
    pub last_flat_action: Normalised,
}

impl<'a> Navigator<'a> {
    /// Starts on the pilot's course, with no scan yet.
    pub fn new(
        land: &'a Land,
        params: &'a Params,
        pilot: Pilot<'a>,
        [time_s, time_limit_s]: [f64; 2],
        observer: &mut impl Observer,
    ) -> Self {
        let mut tracker = Tracker::default();
        tracker.start(pilot.course(), time_limit_s, observer);
        let Measured { curvature, speed_mps: speed, .. } = *pilot.measured();
        let last_command = Command { curvature, speed };
        Self {
            land,
            params,
            pilot,
            tracker,
            clock: Clock::new(time_s),
            scan: Scan::default(),
            read_s: time_s,
            fault: None,
            is_steady: true,
            astray_periods: 0,
            periods: 0,
            last: None,
            steps: 0,
            last_command,
            last_flat_action: to_action(&params.shield, last_command),
        }
    }

    #[inline]
    pub fn senses(&self) -> Senses<'_> {
        Senses { base: self.pilot.base(), measured: self.pilot.measured(), scan: &self.scan }
    }

    #[inline]
    pub fn situation(&self) -> Situation<'_> {
        Situation { time_s: self.clock.time_s, phase: self.tracker.state, senses: self.senses() }
    }

    pub fn follow(&mut self, course: Arc<Course>, time_limit_s: f64, observer: &mut impl Observer) {
        self.tracker.start(&course, time_limit_s, observer);
        self.last = self.last.filter(|_| course.resumes_at.is_some());
        self.pilot.follow(course, observer);
        self.astray_periods = 0;
    }

    /// Takes a reading, and gives the control periods that have ended since the one before.
    #[inline]
    pub fn sense(&mut self, reading: &Reading) -> u32 {
        let periods = self.clock.tick(reading.time_s);
        self.periods = self.periods.saturating_add(periods);
        self.clock.update_scan(&mut self.scan, reading, self.params);
        self.pilot.see(reading.measured);
        (self.read_s, self.fault) = (reading.time_s, self.pilot.check_reading(reading.time_s));
        self.is_steady = !self.pilot.measured().pose.x.is_nan();
        periods
    }

    #[inline]
    fn is_on_course(&self) -> bool {
        let (base, heading) = (self.pilot.base(), self.pilot.heading());
        base.command.speed.is_finite()
            && base.projection.point(self.pilot.course()).heading.dot(heading) > 0.0
    }

    /// Judges one control period. A pose that is not believed reaches no milestone.
    ///
    /// The sensors tell nothing of contact and slip, so only an `imposed` ending tells of those.
    #[inline]
    pub fn track(
        &mut self,
        imposed: Option<Ending>,
        observer: &mut impl Observer,
    ) -> Option<Ending> {
        if !(self.is_steady && self.is_on_course()) {
            return imposed;
        }
        let Measured { pose, speed_mps, .. } = *self.pilot.measured();
        let centre = pose.at() + self.pilot.heading() * self.params.vehicle.body.centre_m();
        let status = Status {
            pose,
            projection: self.pilot.base().projection,
            speed_mps,
            slip: 0.0,
            crop_depth_m: self.land.ground.crop_depth_m(centre, CROP_DEPTH_REACH_M),
            off_edge: self.land.edge.is_some_and(|edge| !edge.intersects(&coord(pose.at()))),
            imposed,
        };
        self.tracker.step(&self.params.task, self.pilot.course(), &status, observer).ending
    }

    /// The decision on a control request, or on a stop if the vehicle is off its course.
    #[inline]
    pub fn decide(
        &mut self,
        request: ControlRequest,
        observer: &mut impl Observer,
    ) -> (Decision, Option<ControlFault>) {
        let gear = self.pilot.gear();
        let wanted = if gear.gear == Direction::Reverse { Gear::Reverse } else { Gear::Low };
        let is_out_of_gear = self.pilot.measured().gear != wanted && gear.hold == 0;
        let (is_on_course, periods) = (self.is_on_course(), std::mem::take(&mut self.periods));
        // A baseline checks no reading.
        let is_checked = self.pilot.stages() == Stages::Shielded;
        let should_drive = self.fault.is_none() && request.proposal != Proposal::Stop;
        let is_astray = is_checked && should_drive && !is_on_course;
        self.astray_periods = if is_astray { self.astray_periods + periods } else { 0 };
        let request = if is_astray { request.stopped() } else { request };
        let decision = self.pilot.decide(self.read_s, &self.scan, &request, observer);
        self.tracker.allow_for(&self.params.task, &decision, self.pilot.measured().speed_mps);
        (self.last, self.last_command, self.steps) =
            (Some(decision), decision.command, self.steps + 1);
        let is_blind = decision.guarded == Some(Rule::Blind) && decision.command.speed == 0.0
            || is_on_course && decision.input.obstacle_distance.is_nan();
        let fault = match decision.fault {
            Some(Fault::Clock) => Some(ControlFault::Clock),
            Some(Fault::Late) => Some(ControlFault::Late),
            Some(Fault::Pose) => Some(ControlFault::Pose),
            _ if is_astray => Some(ControlFault::OffCourse),
            Some(Fault::Scan) => Some(ControlFault::Scan),
            Some(Fault::Contract) => Some(ControlFault::Contract),
            None if is_blind => Some(ControlFault::Scan),
            None => is_out_of_gear.then_some(ControlFault::Gear),
        };
        (decision, fault)
    }
}
