//! How bad a contact is, which the vehicle's own speed decides.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::contact::REST_MPS;
use crate::contract::Guard;

/// A speed that is worked out from two places may be this much above the one that was meant.
const ROUNDING_MPS: f64 = 1e-6;

/// How a contact is judged, whoever closed the gap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// The vehicle touched a standing thing, at any speed.
    StandingThing,
    /// The vehicle met a moving thing while it was above the creep speed.
    AboveCreep,
    /// Above the creep speed, the vehicle met a thing faster than the guard is told things can be.
    FastObject,
    /// The vehicle met a moving thing at or below the creep speed.
    AtCreep,
    /// A standing row was put on a standing vehicle.
    AtRest,
}

impl Severity {
    /// Each severity, from the worst.
    pub const ALL: [Self; 5] =
        [Self::StandingThing, Self::AboveCreep, Self::FastObject, Self::AtCreep, Self::AtRest];

    /// The severity of a contact between a vehicle and an object at two speeds without a sign.
    pub(super) fn of(guard: &Guard, vehicle_mps: f64, object_mps: f64, is_placed: bool) -> Self {
        if object_mps == 0.0 {
            if is_placed && vehicle_mps <= REST_MPS { Self::AtRest } else { Self::StandingThing }
        } else if vehicle_mps <= guard.creep_mps {
            Self::AtCreep
        } else if object_mps <= guard.person_speed_mps + ROUNDING_MPS {
            Self::AboveCreep
        } else {
            Self::FastObject
        }
    }

    /// Whether such a contact ends the mission of a vehicle that was told to drive, or to stop.
    pub fn is_collision(self, is_driving: bool) -> bool {
        match self {
            Self::StandingThing | Self::AboveCreep | Self::FastObject => true,
            Self::AtCreep => false,
            Self::AtRest => is_driving,
        }
    }

    /// Whether the guard is there to prevent such a contact.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::StandingThing | Self::AboveCreep)
    }

    /// What happened, as a clause.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::StandingThing => "the vehicle touched a standing thing",
            Self::AboveCreep => "the vehicle was above the creep",
            Self::FastObject => "the object was faster than the stated speed",
            Self::AtCreep => "the vehicle was at or below the creep",
            Self::AtRest => "the object was put on a standing vehicle",
        }
    }
}

/// A count for each severity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the fields are the severities")]
pub struct BySeverity {
    pub standing_thing: u64,
    pub above_creep: u64,
    pub fast_object: u64,
    pub at_creep: u64,
    pub at_rest: u64,
}

impl Index<Severity> for BySeverity {
    type Output = u64;

    fn index(&self, severity: Severity) -> &u64 {
        let Self { standing_thing, above_creep, fast_object, at_creep, at_rest } = self;
        [standing_thing, above_creep, fast_object, at_creep, at_rest][severity as usize]
    }
}

impl IndexMut<Severity> for BySeverity {
    fn index_mut(&mut self, severity: Severity) -> &mut u64 {
        let Self { standing_thing, above_creep, fast_object, at_creep, at_rest } = self;
        [standing_thing, above_creep, fast_object, at_creep, at_rest][severity as usize]
    }
}
