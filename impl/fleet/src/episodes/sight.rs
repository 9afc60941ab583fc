//! What an actor's groups are made of, on a simulated vehicle or a real one.

use fieldproof_checked::action::Normalised;
use fieldproof_checked::automaton::State;
use fieldproof_map::land::Land;

use crate::{Course, Drive, Params, Projection, Senses};

/// The sensors that an actor reads, and the chain does not. NaN reads as 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    /// Anticlockwise, in radians a second.
    pub yaw_rate: f64,
    /// Towards the left, without gravity.
    pub lateral_acceleration_mps2: f64,
    /// In radians, positive with the nose up.
    pub pitch: f64,
    /// In radians, positive with the left side up.
    pub roll: f64,
    /// The speeds of the treads: front left, front right, rear left, rear right.
    pub wheel_speeds_mps: [f64; 4],
}

/// All else that a vehicle knows before a control step.
#[derive(Clone, Copy)]
pub(crate) struct Sight<'a> {
    pub params: &'a Params,
    pub land: &'a Land,
    pub course: &'a Course,
    pub senses: Senses<'a>,
    pub furthest: Projection,
    pub phase: State,
    /// The last final command.
    pub action: Normalised,
}

impl Drive<'_> {
    /// The true motion of the simulated vehicle.
    pub fn motion(&self) -> Motion {
        let (vehicle, report) = (self.vehicle(), self.vehicle().report());
        Motion {
            yaw_rate: report.yaw_rate,
            lateral_acceleration_mps2: report.lateral_acceleration_mps2,
            pitch: report.pitch(),
            roll: report.roll(),
            wheel_speeds_mps: vehicle.wheel_speeds_mps(),
        }
    }

    pub(super) fn sight(&self) -> Sight<'_> {
        Sight {
            params: self.slot.params,
            land: self.slot.land,
            course: &self.job().course,
            senses: self.senses(),
            furthest: self.slot.tracker.furthest,
            phase: self.phase(),
            action: self.action,
        }
    }
}
