//! The part of a control step that runs on the vehicle: from the sensors to the command.

use std::sync::Arc;

use fieldproof_checked::action::Normalised;
use fieldproof_checked::chain::{self, Fault, monitor::Reading};
use fieldproof_checked::command_path::STEP_TICKS;
use fieldproof_checked::residual::Command;
use fieldproof_checked::{WellFormed, guard};
use fieldproof_map::Pose;
use fieldproof_map::rules::Rules;
use fieldproof_sim::{Measured, Scan};

use crate::chain::{Chain, reading};
use crate::chunk::{Checker, Scene};
use crate::sizing::slowing;
use crate::vicinity::Lookout;
use crate::{
    Base, Chunk, Course, Decision, Forbidden, Observation, Params, Proposal, Senses, Stages,
    Verdict, Vicinity, Watch,
};

/// What is asked of one control step from above.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wish<'a> {
    /// What goes into the chain.
    pub proposal: Proposal,
    /// The speed is slowed to this, before the guard. A cap that is NaN or negative gives a stop.
    pub cap_mps: f64,
    /// In the order of preference. The first that is accepted takes the place of the proposal,
    /// unless that is a stop.
    pub chunks: &'a [Chunk],
}

impl<'a> Wish<'a> {
    /// The reference driver alone.
    pub const FOLLOW: Self = Self::residual(Normalised { curvature: 0.0, speed: 0.0 }, 0.0);
    /// A stop.
    pub const STOP: Self = Self { proposal: Proposal::Stop, cap_mps: 0.0, chunks: &[] };

    /// A policy's action, with no cap.
    pub const fn residual(action: Normalised, gain: f64) -> Self {
        Self { proposal: Proposal::Residual { action, gain }, cap_mps: f64::INFINITY, chunks: &[] }
    }

    /// A whole command, with no cap.
    pub const fn command(command: Command) -> Self {
        Self { proposal: Proposal::Command(command), cap_mps: f64::INFINITY, chunks: &[] }
    }

    /// Some chunks, and the reference driver if none is accepted.
    pub const fn chunks(chunks: &'a [Chunk]) -> Self {
        Self { chunks, ..Self::FOLLOW }
    }
}

/// All that a decision follows from, beside the course and the decisions before it.
#[derive(Clone, Copy, Debug)]
pub struct Inputs<'a> {
    /// When the sensors were read.
    pub time_s: f64,
    /// The vehicle, as its sensors have it.
    pub measured: &'a Measured,
    /// The newest scan.
    pub scan: &'a Scan,
    /// What is asked.
    pub wish: &'a Wish<'a>,
}

/// All that a pilot carries from one decision to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Memory {
    /// The reference driver's.
    pub base: Base,
    /// The chain's. A baseline uses only that of the launch hold and of the gear logic.
    pub chain: chain::State,
}

/// The reference driver and the chain on a course. It knows nothing of the simulator, so the same
/// pilot drives a slot, a real vehicle and the replay of a log.
#[derive(Clone, Debug)]
pub struct Pilot<'a> {
    params: &'a Params,
    course: Arc<Course>,
    chain: Chain,
    /// The last measurement, believed or not.
    read: Measured,
    /// The same as the chain takes it, without its time.
    reading: Reading,
    /// The same, with a pose of NaN once that is not believed.
    measured: Measured,
    base: Base,
    /// The base before that measurement.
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
        watch: &mut impl Watch,
    ) -> Self {
        watch.course(&course);
        let mut chain = Chain::new(params, stages, &measured);
        chain.lookout = course.forbidden.0.clone().map(Lookout::of).unwrap_or_default();
        let (reading, (base, earlier, checker)) = (chain.state.last, Default::default());
        Self { params, course, chain, read: measured, reading, measured, base, earlier, checker }
    }

    /// On another map, which a course that was made from a path alone needs.
    pub fn keeping_off(mut self, forbidden: Forbidden) -> Self {
        self.chain.lookout = Lookout::of(forbidden);
        self
    }

    /// Among these walls wherever it is, as in the replay of one step.
    pub fn among(mut self, vicinity: Vicinity) -> Self {
        self.chain.lookout = Lookout::fixed(vicinity);
        self
    }

    /// Under another contract than that of its parameters.
    pub fn under(mut self, contract: WellFormed<guard::Params>) -> Self {
        self.chain.hold_to(contract);
        self
    }

    /// For a vehicle that is under way: it has had this command a moment ago.
    pub(crate) fn engaged_with(mut self, command: Command) -> Self {
        self.chain.engage_with(command);
        self
    }

    /// For a vehicle that starts further along the course.
    pub(crate) fn placed(self, base: Base) -> Self {
        Self { base, ..self }
    }

    /// Goes on from the start of another course. The chain keeps its state. Call [`Self::see`] next.
    pub fn follow(&mut self, course: Arc<Course>, watch: &mut impl Watch) {
        watch.course(&course);
        (self.course, self.base) = (course, Base::default());
    }

    /// Takes a measurement, and works out the reference driver's command.
    #[inline]
    pub fn see(&mut self, measured: Measured) {
        self.earlier = self.base;
        self.base = self.base.next(self.params, &self.course, &measured);
        (self.read, self.measured, self.reading) = (measured, measured, reading(0.0, &measured));
    }

    /// What the chain will find wrong with the clock or the pose, if the last measurement has this
    /// time. A pose that is not believed becomes NaN, so that it does not move the reference driver
    /// along its path, or past a cusp.
    #[inline]
    pub fn doubt(&mut self, time_s: f64) -> Option<Fault> {
        let Chain { params, state, stages: Stages::Shielded, .. } = &self.chain else {
            return None;
        };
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
        wish: &Wish,
        watch: &mut impl Watch,
    ) -> Decision {
        // Part of the wish, so that a log has it and replays without the map.
        let limited;
        let wish = match self.chain.lookout.rules().map(|rules| self.cap_mps(rules, wish)) {
            Some(cap_mps) if cap_mps < wish.cap_mps => {
                limited = Wish { cap_mps, ..*wish };
                &limited
            }
            _ => wish,
        };
        let stop = Wish { chunks: wish.chunks, ..Wish::STOP };
        let asked = if self.doubt(time_s).is_some() { &stop } else { wish };
        let Self { params, course, chain, read, reading, measured, base, checker, .. } = self;
        let inputs = Inputs { time_s, measured: read, scan, wish };
        watch.deciding(&inputs);
        let senses = Senses { base, measured, scan };
        checker.verdicts.clear();
        let proposal = if asked.chunks.is_empty() {
            asked.proposal
        } else {
            let scene = Scene { params, corridor: &chain.corridor, course, senses };
            checker.choose(&scene, time_s, asked, watch)
        };
        let now = (Reading { time: time_s, ..*reading }, read.gear);
        let decision = chain.decide(course, senses, now, (proposal, asked.cap_mps), watch);
        watch.vicinity(&chain.lookout.vicinity);
        watch.decided(&inputs, base, &decision, &checker.verdicts);
        decision
    }

    /// The speed that the rules of a map leave for a wish.
    fn cap_mps(&self, rules: &Rules, wish: &Wish) -> f64 {
        let (params, pose) = (&self.chain.params, self.read.pose);
        let asked = chain::proposed(params, self.base.command, self.read.speed_mps, wish.proposal);
        // Only a back-off from a block is planned the wrong way.
        let is_backing_off = self.base.projection.point(&self.course).backwards;
        let travel = pose.heading() * asked.speed.signum();
        if !is_backing_off && rules.is_plainly_wrong_way(pose.at(), travel) {
            return 0.0;
        }
        rules.slow_zones.cap_mps(pose.at(), &slowing(&params.guard))
    }

    /// Sends a command, or nothing, and gives what the actuators get on each tick of the step.
    #[inline]
    pub fn send(
        &mut self,
        command: Option<Command>,
        watch: &mut impl Watch,
    ) -> [Command; STEP_TICKS] {
        self.chain.send(command, watch)
    }

    /// What it carries to the next decision.
    pub fn memory(&self) -> Memory {
        Memory { base: self.base, chain: self.chain.state }
    }

    /// Goes on from a memory, unless that is of a place that the course does not have.
    #[must_use]
    pub fn recall(&mut self, Memory { base, chain }: Memory) -> bool {
        let stretch = self.course.stretches.get(base.stretch);
        let fits = stretch.is_some_and(|segments| segments.contains(&base.projection.segment));
        if fits {
            (self.base, self.chain.state) = (base, chain);
        }
        fits
    }

    /// Which stages its commands pass.
    pub fn stages(&self) -> Stages {
        self.chain.stages
    }

    /// What its guard assumes of the vehicle.
    pub fn contract(&self) -> &WellFormed<guard::Params> {
        &self.chain.params.guard
    }

    /// What is being followed.
    pub fn course(&self) -> &Arc<Course> {
        &self.course
    }

    /// The last measurement.
    pub fn measured(&self) -> &Measured {
        &self.measured
    }

    /// What the reference driver made of it.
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

    /// The same beside the path: it goes over to the offset that `line` gives for each arc length,
    /// and is as fast as the rules allow there. The line itself may well break one.
    pub fn chunk_along(&self, scan: &Scan, line: impl Fn(f64) -> f64) -> Chunk {
        Checker::default().chunk_along(&self.scene(scan), &line)
    }

    fn scene<'s>(&'s self, scan: &'s Scan) -> Scene<'s> {
        let Self { params, course, chain, measured, base, .. } = self;
        Scene { params, corridor: &chain.corridor, course, senses: Senses { base, measured, scan } }
    }
}
