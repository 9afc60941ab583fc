//! What a policy may know of its vehicle, and how that is laid out as the input of a network.

mod groups;
mod layout;

use fieldproof_checked::action::{Normalised, to_action};
use fieldproof_checked::automaton::State;
use fieldproof_map::land::Land;
pub use groups::waypoints;
pub use layout::{Error, Group, Layout, expect_length};

use crate::chunk::{self, Chunk};
use crate::controller::navigator::Navigator;
use crate::course::Course;
use crate::decision::Senses;
use crate::params::Params;
use crate::sensors::AuxiliarySensors;

/// All that a vehicle knows before a control step. It is the same on a real vehicle and in the
/// simulator, whose true state it cannot reach.
#[derive(Clone, Copy)]
pub struct Observation<'a> {
    pub(crate) navigator: &'a Navigator<'a>,
    /// The inertial, wheel and soil sensors.
    pub auxiliary: &'a dyn AuxiliarySensors,
}

impl<'a> Observation<'a> {
    /// The parameters of the vehicle and of its task.
    pub fn params(&self) -> &'a Params {
        self.navigator.params
    }

    /// The mapped ground and obstacles.
    pub fn land(&self) -> &'a Land {
        self.navigator.land
    }

    /// The course that is being followed.
    pub fn course(&self) -> &'a Course {
        self.navigator.pilot.course()
    }

    /// The measured state, the scan and the reference driver's command.
    #[inline]
    pub fn senses(&self) -> Senses<'a> {
        self.navigator.senses()
    }

    /// The phase of the mission, as the controller has tracked it.
    pub fn phase(&self) -> State {
        self.navigator.tracker.state
    }

    /// The time of the last reading.
    pub fn time_s(&self) -> f64 {
        self.navigator.clock.time_s
    }

    /// The count of the decisions so far.
    #[inline]
    pub fn steps(&self) -> u64 {
        self.navigator.steps
    }

    /// The last final command, as shares of the actuator limits.
    pub fn last_action(&self) -> Normalised {
        to_action(&self.params().shield, self.navigator.last_command)
    }

    /// What a model needs to propose chunks.
    pub fn for_chunks(&self) -> chunk::Observation<'a> {
        self.navigator.pilot.observe(self.time_s(), &self.navigator.scan)
    }

    /// The reference driver's own chunk.
    pub fn default_chunk(&self) -> Chunk {
        self.chunk_along(|_| 0.0)
    }

    /// A chunk beside the path. See [`Pilot::chunk_along`](crate::Pilot::chunk_along).
    pub fn chunk_along(&self, line: impl Fn(f64) -> f64) -> Chunk {
        self.navigator.pilot.chunk_along(&self.navigator.scan, line)
    }
}
