//! The fields of a control step.

use fieldproof_cases::shape::Shape;
use fieldproof_cases::wire::{Put, Wire};
use fieldproof_cases::{choice, optional, record};
use fieldproof_checked::action::Normalised;
use fieldproof_checked::chain::monitor::Reading;
use fieldproof_checked::chain::{Fault, Input, Output, Path, Proposal, Request, State};
use fieldproof_checked::gear::Direction;
use fieldproof_checked::guard::Rule;
use fieldproof_checked::residual::Command;
use fieldproof_checked::shield;

use crate::registry::guard::scene::{Map, Scan};
use crate::tag::Local;

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Residual,
    Command,
    Stop,
}

choice!(Kind { Residual = "residual", Command = "command", Stop = "stop" });
// The action of a residual, or a whole command. What a kind lacks is ignored.
record! { struct Proposed { kind: Kind, curvature: f64, speed: f64, gain: f64 } }
record! { Path { base, cross_track, half_width_left, half_width_right, direction, speed_cap } }
record! { Request { proposal, cap, path, obstacle_distance } }
record! { State { held_steps, gear, guard, monitor, last, running } }
record! {
    struct Step {
        state: State, request: Request, reading: Reading, gear: Option<Direction>, scan_age: f64,
        scan: Scan, map: Map,
    }
}
optional! {
    Fault { Clock = "clock", Late = "late", Pose = "pose", Contract = "contract", Scan = "scan" }
}
// A step's results. `capped` is the guard's input, and `backwards` the direction of the proposal.
record! {
    struct Chain {
        state: State, command: Command, fault: Option<Fault>, broken: Option<Rule>,
        shift: Option<Direction>, shield: shield::Output, capped: Command, backwards: bool,
    }
}

impl Put<Local> for Proposal {
    fn put(&self, wire: &mut Vec<f64>) {
        let (kind, curvature, speed, gain) = match *self {
            Self::Residual { action, gain } => {
                (Kind::Residual, action.curvature, action.speed, gain)
            }
            Self::Command(command) => (Kind::Command, command.curvature, command.speed, 0.0),
            Self::Stop => (Kind::Stop, 0.0, 0.0, 0.0),
        };
        Proposed { kind, curvature, speed, gain }.put(wire);
    }
}

impl Wire<Local> for Proposal {
    const SHAPE: Shape<'static> = Proposed::SHAPE;

    fn take(wire: &mut &[f64]) -> Self {
        let Proposed { kind, curvature, speed, gain } = Proposed::take(wire);
        match kind {
            Kind::Residual => Self::Residual { action: Normalised { curvature, speed }, gain },
            Kind::Command => Self::Command(Command { curvature, speed }),
            Kind::Stop => Self::Stop,
        }
    }

    fn doubles(&mut self, visit: &mut impl FnMut(&mut f64)) {
        match self {
            Self::Residual { action, gain } => {
                action.doubles(visit);
                visit(gain);
            }
            Self::Command(command) => command.doubles(visit),
            Self::Stop => {}
        }
    }
}

/// The fields of a [`Step`] after its state.
impl Put<Local> for Input<'_> {
    fn put(&self, wire: &mut Vec<f64>) {
        let Self { request, reading, gear, scan_age, scan, map } = self;
        let own: [&dyn Put<Local>; 4] = [request, reading, gear, scan_age];
        let scan: [&dyn Put<Local>; 3] = [&scan.beams, &scan.reach, &scan.returns];
        let map: [&dyn Put<Local>; 3] = [&map.reach, &map.walls, &map.corners];
        own.iter().chain(&scan).chain(&map).for_each(|part| part.put(wire));
    }
}

/// The fields of [`Chain`] before `backwards`.
impl Put<Local> for Output {
    fn put(&self, wire: &mut Vec<f64>) {
        let Self { state, command, fault, shielded: stages, broken } = self;
        let parts: [&dyn Put<Local>; 7] =
            [state, command, fault, broken, &stages.geared.command, &stages.safe, &stages.capped];
        parts.iter().for_each(|part| part.put(wire));
    }
}
