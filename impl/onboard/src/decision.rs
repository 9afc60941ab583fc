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

/// What a skill or a policy asks of one control step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ControlRequest<'a> {
    /// What goes into the chain.
    pub proposal: Proposal,
    /// The speed is slowed to this, before the guard. A cap that is NaN or negative gives a stop.
    pub cap_mps: f64,
    /// Chunks, best first. The first that is accepted replaces the proposal, unless that is a stop.
    pub chunks: &'a [Chunk],
}

impl<'a> ControlRequest<'a> {
    /// The request that leaves the driving to the reference driver.
    pub const FOLLOW: Self = Self::residual(Normalised { curvature: 0.0, speed: 0.0 }, 0.0);
    /// The request for a stop.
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

    /// A stop in place of this request. Its chunks stay, so that each still gets a verdict.
    pub(crate) const fn stopped(&self) -> Self {
        Self { chunks: self.chunks, ..Self::STOP }
    }

    /// This request under one more speed cap. A cap of NaN that it has stays, and gives a stop.
    pub(crate) const fn capped(&self, cap_mps: f64) -> Self {
        Self { cap_mps: if cap_mps < self.cap_mps { cap_mps } else { self.cap_mps }, ..*self }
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
    /// share of the distance from the reference driver's to this one.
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
    /// The control request of this step.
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
    /// The distance driven since the scan, by which the free distance that it shows has shrunk.
    #[inline]
    pub(crate) fn driven_since_scan_m(&self) -> f64 {
        self.scan.age_s * self.measured.speed_mps.abs()
    }
}

/// A vehicle between two control steps.
#[derive(Clone, Copy, Debug)]
pub struct Situation<'a> {
    /// The mission time.
    pub time_s: f64,
    /// The phase of the mission.
    pub phase: State,
    /// What the chain reads next.
    pub senses: Senses<'a>,
}

/// What the chain made of one control step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decision {
    /// What the shield was given. An unshielded chain leaves the obstacle distance NaN.
    pub input: shield::Input,
    /// What the shield answered. An unshielded chain passes the proposal on.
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
