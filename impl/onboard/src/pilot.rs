//! One decision on a course: the reference driver, the chunk checker and the chain.

use std::sync::Arc;

use fieldproof_checked::chain::{self, Fault, monitor::Reading};
use fieldproof_checked::{WellFormed, gear, guard};
use fieldproof_map::rules::Rules;
use fieldproof_map::{Point, Pose};

use crate::chain::vicinity::{Forbidden, LocalMap, Vicinity};
use crate::chain::{Chain, Stages, reading};
use crate::chunk::checker::{Checker, Scene};
use crate::chunk::observation::Observation;
use crate::chunk::{Chunk, Verdict};
use crate::course::Course;
use crate::decision::{ControlRequest, Decision, Inputs, Senses};
use crate::driver::{Base, PathFollower};
use crate::observer::Observer;
use crate::params::Params;
use crate::sensors::{Measured, Scan};
use crate::sizing::slowing;

/// All that a pilot carries from one decision to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Memory {
    /// The state of the reference driver.
    pub base: Base,
    /// The state of the chain. A baseline uses only that of the launch hold and of the gear logic.
    pub chain: chain::State,
}

/// The reference driver and the chain on a course. A [`Controller`](crate::Controller) holds one,
/// and the replay of a log drives one alone.
#[derive(Clone, Debug)]
pub struct Pilot<'a> {
    params: &'a Params,
    course: Arc<Course>,
    chain: Chain,
    /// The last measurement, believed or not.
    read: Measured,
    /// The last measurement as the chain takes it, without its time.
    reading: Reading,
    /// The last measurement, with a pose of NaN once that is not believed.
    measured: Measured,
    base: Base,
    /// The base of the last decision, from which that of each new measurement is found.
    earlier: Base,
    checker: Checker,
}

impl<'a> Pilot<'a> {
    /// The pilot of a vehicle in some state, at the start of a course and on that course's map. Call
    /// [`Self::see`] before each [`Self::decide`]. It never moves a vehicle that fails its contract.
    pub fn new(
        params: &'a Params,
        stages: Stages,
        course: Arc<Course>,
        measured: Measured,
        observer: &mut impl Observer,
    ) -> Self {
        observer.course(&course);
        let mut chain = Chain::new(params, stages, &measured);
        chain.local_map = course.forbidden.0.clone().map(LocalMap::of).unwrap_or_default();
        let (reading, (base, earlier, checker)) = (chain.state.last, Default::default());
        Self { params, course, chain, read: measured, reading, measured, base, earlier, checker }
    }

    /// This pilot with the map that its guard keeps off, for a course made from a path alone.
    pub fn keeping_off(mut self, forbidden: Forbidden) -> Self {
        self.chain.local_map = LocalMap::of(forbidden);
        self
    }

    /// This pilot with the same walls wherever it is, as in the replay of one step.
    pub fn among(mut self, vicinity: Vicinity) -> Self {
        self.chain.local_map = LocalMap::fixed(vicinity);
        self
    }

    /// This pilot under another contract than that of its parameters.
    pub fn under(mut self, contract: WellFormed<guard::Params>) -> Self {
        self.chain.hold_to(contract);
        self
    }

    /// Goes on along another course, from its start or from where it resumes. The chain keeps its state.
    pub fn follow(&mut self, course: Arc<Course>, observer: &mut impl Observer) {
        observer.course(&course);
        self.course = course;
        self.place_at(self.course.resumes_at.unwrap_or(0));
    }

    /// Looks for the vehicle at one point of the course first.
    pub(crate) fn place_at(&mut self, point: usize) {
        self.earlier = Base::at_point(&self.course, point);
        self.base = self.earlier.next(self.params, &self.course, &self.measured);
    }

    /// Takes a measurement in place of any since the last decision, and works out the reference
    /// driver's command.
    #[inline]
    pub fn see(&mut self, measured: Measured) {
        self.base = self.earlier.next(self.params, &self.course, &measured);
        (self.read, self.measured, self.reading) = (measured, measured, reading(0.0, &measured));
    }

    /// What the chain will find wrong with the clock or the pose, if the last measurement has this
    /// time. A pose that is not believed becomes NaN, so that it does not move the reference driver
    /// along its path, or past a cusp.
    #[inline]
    pub fn check_reading(&mut self, time_s: f64) -> Option<Fault> {
        let Chain { params, state, stages, .. } = &self.chain;
        if *stages != Stages::Shielded {
            return None;
        }
        let now = Reading { time: time_s, ..self.reading };
        let fault = chain::reading_fault(params, state, &now)?;
        if !chain::follows(params, &state.last, &now) {
            self.measured.pose = Pose { x: f64::NAN, y: f64::NAN, yaw: f64::NAN };
            self.base = self.earlier.next(self.params, &self.course, &self.measured);
        }
        Some(fault)
    }

    /// The command for the last measurement.
    #[inline]
    pub fn decide(
        &mut self,
        time_s: f64,
        scan: &Scan,
        request: &ControlRequest,
        observer: &mut impl Observer,
    ) -> Decision {
        // The map's cap goes into the request, so that a log has it and replays without the map.
        let cap_mps = self.chain.local_map.rules().map(|rules| self.cap_mps(rules, request));
        let request = &request.capped(cap_mps.unwrap_or(f64::INFINITY));
        let asked = if self.check_reading(time_s).is_some() { &request.stopped() } else { request };
        let Self { params, course, chain, read, reading, measured, base, checker, .. } = self;
        let inputs = Inputs { time_s, measured: read, scan, request };
        observer.deciding(&inputs);
        let senses = Senses { base, measured, scan };
        self.earlier = *base;
        checker.verdicts.clear();
        let proposal = if asked.chunks.is_empty() {
            asked.proposal
        } else {
            let scene = Scene { params, corridor: &chain.corridor, course, senses };
            checker.choose(&scene, time_s, asked, observer)
        };
        let now = (Reading { time: time_s, ..*reading }, read.gear);
        let decision = chain.decide(course, senses, now, (proposal, asked.cap_mps), observer);
        observer.vicinity(&chain.local_map.vicinity);
        observer.decided(&inputs, base, &decision, &checker.verdicts);
        decision
    }

    /// The speed that the rules of a map leave for a control request.
    fn cap_mps(&self, rules: &Rules, request: &ControlRequest) -> f64 {
        let (params, pose) = (&self.chain.params, self.read.pose);
        let asked =
            chain::proposed(params, self.base.command, self.read.speed_mps, request.proposal);
        // Only a back-off from a block is planned against the direction of a lane.
        let is_backing_off = self.base.projection.point(&self.course).backwards;
        let travel = self.heading() * asked.speed.signum();
        if !is_backing_off && rules.is_plainly_wrong_way(pose.at(), travel) {
            return 0.0;
        }
        rules.slow_zones.cap_mps(pose.at(), &slowing(&params.guard))
    }

    /// What the pilot carries to the next decision.
    pub fn memory(&self) -> Memory {
        Memory { base: self.earlier, chain: self.chain.state }
    }

    /// Goes on from a memory, unless that is of a place that the course does not have.
    #[must_use]
    pub fn recall(&mut self, Memory { base, chain }: Memory) -> bool {
        let stretch = self.course.stretches.get(base.stretch);
        let fits = stretch.is_some_and(|segments| segments.contains(&base.projection.segment));
        if fits {
            (self.base, self.earlier, self.chain.state) = (base, base, chain);
        }
        fits
    }

    /// The state of the gear logic.
    #[inline]
    pub(crate) fn gear(&self) -> gear::State {
        self.chain.state.gear
    }

    /// Which stages the commands pass.
    pub fn stages(&self) -> Stages {
        self.chain.stages
    }

    /// What the guard assumes of the vehicle.
    pub fn contract(&self) -> &WellFormed<guard::Params> {
        &self.chain.params.guard
    }

    /// The course that is being followed.
    pub fn course(&self) -> &Arc<Course> {
        &self.course
    }

    /// The last measurement.
    pub fn measured(&self) -> &Measured {
        &self.measured
    }

    /// The unit vector towards the nose, by the last measurement.
    #[inline]
    pub(crate) fn heading(&self) -> Point {
        Point::new(self.reading.pose.heading.x, self.reading.pose.heading.y)
    }

    /// What the reference driver made of the last measurement.
    pub fn base(&self) -> &Base {
        &self.base
    }

    /// What became of each chunk of the last decision.
    pub fn verdicts(&self) -> &[Verdict] {
        &self.checker.verdicts
    }

    /// What a model needs to propose chunks for the next decision.
    pub fn observe<'s>(&self, time_s: f64, scan: &'s Scan) -> Observation<'s> {
        Observation::of(&self.scene(scan), time_s, scan)
    }

    /// The reference driver's own chunk, from the vehicle's pose. It has no deadline.
    pub fn default_chunk(&self, scan: &Scan) -> Chunk {
        self.chunk_along(scan, |_| 0.0)
    }

    /// A chunk that goes over to the offset from the path that `line` gives for each arc length, as
    /// fast as the rules allow there. The line itself may well break one.
    pub fn chunk_along(&self, scan: &Scan, line: impl Fn(f64) -> f64) -> Chunk {
        Checker::default().chunk_along(&self.scene(scan), &line)
    }

    fn scene<'s>(&'s self, scan: &'s Scan) -> Scene<'s> {
        let Self { params, course, chain, measured, base, .. } = self;
        Scene { params, corridor: &chain.corridor, course, senses: Senses { base, measured, scan } }
    }
}
