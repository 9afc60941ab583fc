//! The part of a control step that runs on the vehicle: from the sensors to the command.

use std::sync::Arc;

use fieldproof_checked::action::Normalised;
use fieldproof_checked::command_path::STEP_TICKS;
use fieldproof_checked::gear::{self, Direction};
use fieldproof_checked::residual::Command;
use fieldproof_sim::{Gear, Measured, Scan};

use crate::chunk::{Checker, Scene};
use crate::{
    Base, Chain, Chunk, Course, Decision, Observation, Params, Senses, Stages, Verdict, Watch,
};

/// The command that the chain is to make safe.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Proposal {
    /// The reference driver's, with a policy's action.
    Residual {
        /// Any doubles will do.
        action: Normalised,
        /// How much of the action applies, from 0 to 1.
        gain: f64,
    },
    /// A whole command.
    Command(Command),
    /// To brake along the path, and stand.
    Stop,
}

/// What is asked of one control step from above.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wish<'a> {
    /// What goes into the chain.
    pub proposal: Proposal,
    /// What comes out of it is slowed to this. A cap that is NaN or negative gives a stop.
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
    /// The launch hold's.
    pub held_steps: u32,
    /// The gear logic's.
    pub gear: gear::State,
}

/// The reference driver and the chain on a course. It knows nothing of the simulator, so the same
/// pilot drives a slot, a real vehicle and the replay of a log.
#[derive(Clone, Debug)]
pub struct Pilot<'a> {
    params: &'a Params,
    course: Arc<Course>,
    chain: Chain,
    measured: Measured,
    base: Base,
    checker: Checker,
}

impl<'a> Pilot<'a> {
    /// The pilot of a vehicle in some state, at the start of a course. Call [`Self::see`] before
    /// each [`Self::decide`].
    pub fn new(
        params: &'a Params,
        stages: Stages,
        course: Arc<Course>,
        measured: Measured,
        watch: &mut impl Watch,
    ) -> Self {
        let gear =
            if measured.gear == Gear::Reverse { Direction::Reverse } else { Direction::Forward };
        watch.course(&course);
        let chain = Chain::new(params, stages, gear);
        Self { params, course, chain, measured, base: Base::default(), checker: Checker::default() }
    }

    /// For a vehicle that is under way: it has had this command a moment ago.
    pub(crate) fn engaged_with(self, command: Command) -> Self {
        Self { chain: self.chain.engaged_with(command), ..self }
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
        self.base = self.base.next(self.params, &self.course, &measured);
        self.measured = measured;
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
        let Self { params, course, chain, measured, base, checker } = self;
        let inputs = Inputs { time_s, measured, scan, wish };
        watch.deciding(&inputs);
        let senses = Senses { base, measured, scan };
        checker.verdicts.clear();
        let proposal = if wish.chunks.is_empty() {
            wish.proposal
        } else {
            let scene = Scene { params, corridor: &chain.corridor, course, senses };
            checker.choose(&scene, time_s, wish, watch)
        };
        let mut decision = chain.decide(params, course, senses, proposal, watch);
        decision.command.speed = slowed(decision.command.speed, wish.cap_mps);
        watch.decided(&inputs, base, &decision, &checker.verdicts);
        decision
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
        Memory { base: self.base, held_steps: self.chain.held_steps, gear: self.chain.gear }
    }

    /// Goes on from a memory, unless that is of a place that the course does not have.
    #[must_use]
    pub fn recall(&mut self, Memory { base, held_steps, gear }: Memory) -> bool {
        let stretch = self.course.stretches.get(base.stretch);
        let fits = stretch.is_some_and(|segments| segments.contains(&base.projection.segment));
        if fits {
            (self.base, self.chain.held_steps, self.chain.gear) = (base, held_steps, gear);
        }
        fits
    }

    /// Which stages its commands pass.
    pub fn stages(&self) -> Stages {
        self.chain.stages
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

/// The only code between the chain and the vehicle. It keeps the sign, and never adds speed.
#[inline]
fn slowed(speed_mps: f64, cap_mps: f64) -> f64 {
    match speed_mps.abs() <= cap_mps {
        true => speed_mps,
        false if cap_mps > 0.0 => cap_mps.copysign(speed_mps),
        false => 0.0,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_cap_only_slows(speed in -6.0..6.0f64, cap in prop_oneof![prop::num::f64::ANY, 0.0..6.0]) {
            let slowed = super::slowed(speed, cap);
            prop_assert!(slowed.abs() <= speed.abs() && slowed * speed >= 0.0);
            prop_assert!(slowed == 0.0 || slowed.abs() <= cap);
        }
    }
}
