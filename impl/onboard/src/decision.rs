//! What goes into one control step, and what comes out of it.

use fieldproof_checked::action::Normalised;
use fieldproof_checked::automaton::State;
use fieldproof_checked::chain::monitor::Breach;
use fieldproof_checked::chain::{self, Proposal};
use fieldproof_checked::residual::Command;
use fieldproof_checked::{gear, guard, shield};
use serde::{Deserialize, Serialize};

use crate::chunk::Chunk;
use crate::driver::Base;
use crate::sensors::{Measured, Scan};

/// What is asked of one control step from above.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ControlRequest<'a> {
    /// What goes into the chain.
    pub proposal: Proposal,
    /// The speed is slowed to this, before the guard. A cap that is NaN or negative gives a stop.
    pub cap_mps: f64,
    /// In the order of preference. The first that is accepted takes the place of the proposal,
    /// unless that is a stop.
    pub chunks: &'a [Chunk],
}

impl<'a> ControlRequest<'a> {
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

/// What the two numbers of a policy's action mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ActionKind {
    /// A bounded correction of the reference driver's command.
    #[default]
    Residual,
    /// The whole command, as shares of the actuator limits. A gain below 1 proposes a command that
    /// share of the way from the reference driver's to this one.
    Flat,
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
    pub request: &'a ControlRequest<'a>,
}

/// What the chain knows in one control step.
#[derive(Clone, Copy, Debug)]
pub struct Senses<'a> {
    /// The reference driver's command.
    pub base: &'a Base,
    /// The vehicle, as its sensors have it.
    pub measured: &'a Measured,
    /// The newest scan.
    pub scan: &'a Scan,
}

impl Senses<'_> {
    /// The shield's latency starts now, so this much of what the scan shows as free is gone already.
    #[inline]
    pub(crate) fn way_since_scan_m(&self) -> f64 {
        self.scan.age_s * self.measured.speed_mps.abs()
    }
}

/// A vehicle between two control steps.
#[derive(Clone, Copy, Debug)]
pub struct Situation<'a> {
    /// The mission time.
    pub time_s: f64,
    /// The phase of its course.
    pub phase: State,
    /// What the chain reads next.
    pub senses: Senses<'a>,
}

/// What the chain made of one control step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decision {
    /// What the shield was given. An unshielded chain leaves the obstacle distance NaN.
    pub input: shield::Input,
    /// What it answered. An unshielded chain passes the proposal on.
    pub safe: shield::Output,
    /// What is sent to the actuators.
    pub command: Command,
    /// The change of gear that is sent, if one is.
    pub shift: Option<gear::Direction>,
    /// What could not be trusted. The speed is then 0.
    pub fault: Option<chain::Fault>,
    /// The part of its contract that the vehicle has broken since it last stood.
    pub breach: Option<Breach>,
    /// The rule for which the guard changed the command, if it did.
    pub guarded: Option<guard::Rule>,
}

impl Decision {
    /// Whether the shield or the guard changed the command.
    #[inline]
    pub fn intervened(&self) -> bool {
        self.safe.intervened || self.guarded.is_some()
    }
}
