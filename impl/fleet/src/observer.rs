//! The observer of a simulated drive, such as a trace, a picture, a log or a shadow.

use fieldproof_checked::Refusal;
use fieldproof_onboard::{Base, Decision, Observer, Progress};
use fieldproof_sim::Report;

use crate::reward::StepReward;
use crate::traffic::Traffic;

/// All that happened in one control step.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    /// The step's number, from 1. The step ends at this many tenths of a second.
    pub number: u64,
    /// What the reference driver asked for.
    pub base: &'a Base,
    /// The controller's decision, with the final command.
    pub decision: &'a Decision,
    /// The true state after the step.
    pub report: &'a Report,
    /// The objects after the step.
    pub traffic: &'a Traffic,
    /// What the step did for the mission.
    pub progress: &'a Progress,
    /// The step's reward, unless a checked function refused it.
    pub reward: Result<StepReward, Refusal>,
}

/// Receives the truth of a simulated drive. The unit type ignores it, at no cost.
pub trait DriveObserver {
    /// The observer of the controller's checked calls. By default nothing observes them.
    #[inline]
    fn controller(&mut self) -> impl Observer {}

    /// Called at the start of each control step, with the objects.
    #[inline]
    fn traffic(&mut self, _traffic: &Traffic) {}

    /// Called at the end of each control step.
    #[inline]
    fn step(&mut self, _step: &Step) {}
}

impl DriveObserver for () {}

impl<W: DriveObserver> DriveObserver for Option<W> {
    #[inline]
    fn controller(&mut self) -> impl Observer {
        self.as_mut().map(W::controller)
    }

    #[inline]
    fn traffic(&mut self, traffic: &Traffic) {
        self.iter_mut().for_each(|observer| observer.traffic(traffic));
    }

    #[inline]
    fn step(&mut self, step: &Step) {
        self.iter_mut().for_each(|observer| observer.step(step));
    }
}

impl<A: DriveObserver, B: DriveObserver> DriveObserver for (A, B) {
    #[inline]
    fn controller(&mut self) -> impl Observer {
        (self.0.controller(), self.1.controller())
    }

    #[inline]
    fn traffic(&mut self, traffic: &Traffic) {
        self.0.traffic(traffic);
        self.1.traffic(traffic);
    }

    #[inline]
    fn step(&mut self, step: &Step) {
        self.0.step(step);
        self.1.step(step);
    }
}
