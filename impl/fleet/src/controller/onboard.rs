//! The pilot and the tracker, on what a real vehicle's sensors say.

use std::sync::Arc;

use fieldproof_checked::action::to_action;
use fieldproof_checked::gear::Direction;
use fieldproof_map::Pose;
use fieldproof_map::geometry::coord;
use fieldproof_map::land::Land;
use fieldproof_sim::{Command, Gear, Measured, Report, Scan};
use geo::Intersects;

use super::trust::{self, Clock, Gap};
use super::{NotTaken, Reading, Trouble};
use crate::episodes::Sight;
use crate::skills::Situation;
use crate::tracker::Tracker;
use crate::{Course, Decision, Ending, Params, Pilot, Proposal, Senses, Stages, Watch, Wish};

/// What a [`Drive`](crate::Drive) is in the simulator.
#[derive(Clone, Debug)]
pub(super) struct Onboard<'a> {
    land: &'a Land,
    params: &'a Params,
    pub pilot: Pilot<'a>,
    tracker: Tracker,
    pub clock: Clock,
    pub scan: Scan,
    /// The last measurement, believed or not.
    read: Measured,
    /// Whether the last measurement follows from the one before.
    pub is_steady: bool,
    /// The periods for which the vehicle has been asked to drive while it was off its course.
    pub astray_periods: u32,
    /// The last decision on this course, and the stretch that it drove.
    pub last: Option<(Decision, usize)>,
}

impl<'a> Onboard<'a> {
    pub fn new(
        land: &'a Land,
        params: &'a Params,
        first: &Reading,
        watch: &mut impl Watch,
    ) -> Result<Self, NotTaken> {
        params.check()?;
        if !(first.time_s.is_finite() && trust::is_possible(&first.measured)) {
            return Err(NotTaken::Blind);
        }
        let course = Arc::new(Course::standing(land, first.measured.pose, params)?);
        let mut tracker = Tracker::default();
        tracker.start(&course, f64::INFINITY, watch);
        let pilot = Pilot::new(params, Stages::Shielded, course, first.measured, watch);
        let (clock, scan) = (Clock::new(first.time_s), Scan::default());
        let mut onboard = Self {
            land,
            params,
            pilot,
            tracker,
            clock,
            scan,
            read: first.measured,
            is_steady: true,
            astray_periods: 0,
            last: None,
        };
        onboard.take_scan(first);
        Ok(onboard)
    }

    pub fn situation(&self) -> Situation<'_> {
        let (base, measured) = (self.pilot.base(), self.pilot.measured());
        let senses = Senses { base, measured, scan: &self.scan };
        Situation { time_s: self.clock.time_s, phase: self.tracker.state, senses }
    }

    pub fn sight(&self) -> Sight<'_> {
        let Situation { phase, senses, .. } = self.situation();
        let Measured { curvature, speed_mps: speed, .. } = *senses.measured;
        let last = self.last.map_or(Command { curvature, speed }, |(last, _)| last.command);
        Sight {
            params: self.params,
            land: self.land,
            course: self.pilot.course(),
            senses,
            furthest: self.tracker.furthest,
            phase,
            action: to_action(&self.params.shield, last),
        }
    }

    pub fn follow(&mut self, course: Arc<Course>, time_limit_s: f64, watch: &mut impl Watch) {
        self.tracker.start(&course, time_limit_s, watch);
        self.pilot.follow(course, watch);
        (self.last, self.astray_periods) = (None, 0);
    }

    /// Call it once before each decision, as a replay does.
    #[inline]
    pub fn sense(&mut self, reading: &Reading) -> Gap {
        let gap = self.clock.tick(reading.time_s);
        let before = std::mem::replace(&mut self.read, reading.measured);
        self.is_steady = trust::follows(self.params, &before, &self.read, gap.seconds);
        self.take_scan(reading);
        // A pose that is not believed must not move the driver along its path, or past a cusp.
        let unknown = Pose { x: f64::NAN, y: f64::NAN, yaw: f64::NAN };
        self.pilot.see(Measured {
            pose: if self.is_steady { self.read.pose } else { unknown },
            ..self.read
        });
        gap
    }

    fn take_scan(&mut self, reading: &Reading) {
        if let Some(scan) = reading.scan {
            self.scan.set_ranges(scan.believed_ranges_m(self.params));
            self.scan.reach_m = scan.reach_m;
            self.clock.scanned(&scan);
        }
        self.scan.age_s = self.clock.scan_age_s();
    }

    fn is_on_course(&self) -> bool {
        let (base, heading) = (self.pilot.base(), self.pilot.measured().pose.heading());
        base.command.speed.is_finite()
            && base.projection.point(self.pilot.course()).heading.dot(heading) > 0.0
    }

    /// Judges one control period. A pose that is not believed reaches no milestone.
    ///
    /// The sensors tell nothing of contact and slip, so neither ends a course here.
    #[inline]
    pub fn track(&mut self, stretch: usize, watch: &mut impl Watch) -> Option<Ending> {
        if !(self.is_steady && self.is_on_course()) {
            return None;
        }
        let Measured { pose, speed_mps, .. } = *self.pilot.measured();
        let centre = pose.at() + pose.heading() * self.params.vehicle.body.centre_m();
        let report = Report {
            pose,
            speed_mps,
            crop_depth_m: self.land.ground.crop_depth_m(centre, Report::CROP_DEPTH_REACH_M),
            off_edge: self.land.edge.is_some_and(|edge| !edge.intersects(&coord(pose.at()))),
            ..Report::default()
        };
        self.tracker.step(&self.params.task, self.pilot.course(), stretch, &report, watch).ending
    }

    /// The decision on a wish, or on a stop if there is trouble.
    #[inline]
    pub fn decide(
        &mut self,
        mut wish: Wish,
        gap: Gap,
        watch: &mut impl Watch,
    ) -> (Decision, Option<Trouble>) {
        let (gear, is_driving) = (self.pilot.memory().gear, wish.proposal != Proposal::Stop);
        let wanted = if gear.gear == Direction::Reverse { Gear::Reverse } else { Gear::Low };
        let is_out_of_gear = self.pilot.measured().gear != wanted;
        let distrust = gap
            .trouble
            .or((!self.is_steady).then_some(Trouble::Pose))
            .or((is_driving && !self.is_on_course()).then_some(Trouble::OffCourse));
        let is_astray = distrust == Some(Trouble::OffCourse);
        self.astray_periods = if is_astray { self.astray_periods + gap.periods } else { 0 };
        if distrust.is_some() {
            wish = Wish { chunks: wish.chunks, ..Wish::STOP };
        } else if is_out_of_gear {
            // Not a stop, since the gear logic has to see which way the vehicle is to go.
            wish.cap_mps = 0.0;
        }
        let decision = self.pilot.decide(self.clock.time_s, &self.scan, &wish, watch);
        self.last = Some((decision, self.pilot.base().stretch));
        let is_blind = self.is_on_course() && decision.input.obstacle_distance.is_nan();
        let trouble = distrust
            .or(is_blind.then_some(Trouble::Scan))
            .or((is_out_of_gear && gear.hold == 0).then_some(Trouble::Gear));
        (decision, trouble)
    }
}
