//! The pilot and the tracker, on what a real vehicle's sensors say.

use std::sync::Arc;

use fieldproof_checked::action::to_action;
use fieldproof_checked::chain::Fault;
use fieldproof_checked::gear::Direction;
use fieldproof_checked::guard::Rule;
use fieldproof_map::geometry::coord;
use fieldproof_map::land::Land;
use fieldproof_sim::{Command, Gear, Measured, Report, Scan};
use geo::Intersects;

use super::clock::Clock;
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
    /// The time of the last reading, believed or not.
    read_s: f64,
    /// What is wrong with that time, or with the pose.
    fault: Option<Fault>,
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
        if !(first.time_s.is_finite() && is_on_a_farm(&first.measured)) {
            return Err(NotTaken::Blind);
        }
        let course = Arc::new(Course::standing(land, first.measured.pose, params)?);
        let mut tracker = Tracker::default();
        tracker.start(&course, f64::INFINITY, watch);
        let pilot = Pilot::new(params, Stages::Shielded, course, first.measured, watch);
        let pilot = pilot.under(params.contract.on(land).of(params)?);
        let (clock, scan) = (Clock::new(first.time_s), Scan::default());
        let mut onboard = Self {
            land,
            params,
            pilot,
            tracker,
            clock,
            scan,
            read_s: first.time_s,
            fault: None,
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
    pub fn sense(&mut self, reading: &Reading) -> u32 {
        let periods = self.clock.tick(reading.time_s);
        self.take_scan(reading);
        self.pilot.see(reading.measured);
        (self.read_s, self.fault) = (reading.time_s, self.pilot.doubt(reading.time_s));
        self.is_steady = !self.pilot.measured().pose.x.is_nan();
        periods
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

    /// The decision on a wish, or on a stop if the vehicle is off its course.
    #[inline]
    pub fn decide(
        &mut self,
        mut wish: Wish,
        periods: u32,
        watch: &mut impl Watch,
    ) -> (Decision, Option<Trouble>) {
        let gear = self.pilot.memory().chain.gear;
        let wanted = if gear.gear == Direction::Reverse { Gear::Reverse } else { Gear::Low };
        let is_out_of_gear = self.pilot.measured().gear != wanted && gear.hold == 0;
        let is_astray =
            self.fault.is_none() && wish.proposal != Proposal::Stop && !self.is_on_course();
        self.astray_periods = if is_astray { self.astray_periods + periods } else { 0 };
        if is_astray {
            wish = Wish { chunks: wish.chunks, ..Wish::STOP };
        }
        let decision = self.pilot.decide(self.read_s, &self.scan, &wish, watch);
        self.tracker.allow_for(&self.params.task, &decision, self.pilot.measured().speed_mps);
        self.last = Some((decision, self.pilot.base().stretch));
        let is_blind = decision.guarded == Some(Rule::Blind) && decision.command.speed == 0.0
            || self.is_on_course() && decision.input.obstacle_distance.is_nan();
        let trouble = match decision.fault {
            Some(Fault::Clock) => Some(Trouble::Clock),
            Some(Fault::Late) => Some(Trouble::Late),
            Some(Fault::Pose) => Some(Trouble::Pose),
            _ if is_astray => Some(Trouble::OffCourse),
            Some(Fault::Scan) => Some(Trouble::Scan),
            Some(Fault::Contract) => Some(Trouble::Contract),
            None if is_blind => Some(Trouble::Scan),
            None => is_out_of_gear.then_some(Trouble::Gear),
        };
        (decision, trouble)
    }
}

/// Whether each number of a measurement is one that a vehicle on a farm can have.
fn is_on_a_farm(Measured { pose, speed_mps, curvature, .. }: &Measured) -> bool {
    [pose.x, pose.y, pose.yaw, *speed_mps, *curvature].iter().all(|it| it.abs() <= 1e6)
}
