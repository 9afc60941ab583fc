//! What a planner may ask for, and the limits that a request is held to.

use fieldproof_map::Map;
use fieldproof_route::{Goal, Grip};
use serde::{Deserialize, Serialize};

use crate::ending::Code;
use crate::params::Params;
use crate::range::{OutOfRange, within};
use crate::time::STEP_S;

/// Below this a vehicle could not be told from one that is held.
const MIN_CAP_MPS: f64 = 0.3;
const LONGEST_WAIT_S: f64 = 86_400.0;

/// A task that a higher planner asks of a vehicle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "skill", rename_all = "snake_case", deny_unknown_fields)]
pub enum Skill {
    /// Drive to the entry of a field, or home.
    Goto {
        /// The name of a field, or else `H` or `home`.
        #[serde(alias = "field")]
        place: String,
        /// The speed cap of this skill.
        #[serde(skip_serializing_if = "Option::is_none")]
        speed_cap_mps: Option<f64>,
    },
    /// Drive to the entry of a field if need be, and then round it.
    Scout {
        /// The name of the field.
        #[serde(alias = "place")]
        field: String,
        /// The speed cap of this skill.
        #[serde(skip_serializing_if = "Option::is_none")]
        speed_cap_mps: Option<f64>,
    },
    /// Drive home, and stop there.
    ReturnHome {
        /// The speed cap of this skill.
        #[serde(skip_serializing_if = "Option::is_none")]
        speed_cap_mps: Option<f64>,
    },
    /// Stop, and let time pass.
    Wait {
        /// How long to wait, from the request on.
        seconds: f64,
    },
    /// Come to rest.
    Stop {},
    /// Go on with the driving skill that was stopped or blocked.
    Continue {
        /// A speed cap in place of the one that the skill had.
        #[serde(skip_serializing_if = "Option::is_none")]
        speed_cap_mps: Option<f64>,
    },
}

/// What holds for all skills of a vehicle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The speed cap of all skills.
    pub speed_cap_mps: Option<f64>,
    /// A skill is blocked when the shield has held the vehicle for this long.
    pub blocked_s: f64,
    /// How well the tyres are taken to hold.
    pub grip: Grip,
}

impl Default for Settings {
    fn default() -> Self {
        Self { speed_cap_mps: None, blocked_s: 10.0, grip: Grip::Unknown }
    }
}

impl Settings {
    /// Names the first value that skills cannot run with.
    pub fn check(&self, params: &Params) -> Result<(), OutOfRange> {
        check_cap(self.speed_cap_mps, params)?;
        within("blocked_s", self.blocked_s, STEP_S..=3600.0)
    }
}

fn check_cap(cap_mps: Option<f64>, params: &Params) -> Result<(), OutOfRange> {
    cap_mps.map_or(Ok(()), |it| within("speed_cap_mps", it, MIN_CAP_MPS..=params.shield.max_speed))
}

/// A request that is valid and within the limits. A stop is a wait of no steps.
#[derive(Clone, Copy, Debug)]
pub(super) enum Order {
    Drive(Goal, Option<f64>),
    Wait { steps: u64 },
    Continue(Option<f64>),
}

/// Why a request is not taken: its result, and the cause in words.
pub(super) type Refused = (Code, String);

impl Skill {
    /// The skill that drives to a place, with no cap of its own.
    pub fn goto(place: &str) -> Self {
        Self::Goto { place: place.into(), speed_cap_mps: None }
    }

    /// The skill that scouts a field, with no cap of its own.
    pub fn scout(field: &str) -> Self {
        Self::Scout { field: field.into(), speed_cap_mps: None }
    }

    /// The skill's name in JSON.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Goto { .. } => "goto",
            Self::Scout { .. } => "scout",
            Self::ReturnHome { .. } => "return_home",
            Self::Wait { .. } => "wait",
            Self::Stop {} => "stop",
            Self::Continue { .. } => "continue",
        }
    }

    pub(super) fn order(&self, map: &Map, params: &Params) -> Result<Order, Refused> {
        let field =
            |name: &str| map.find_field(name.trim()).map_err(|it| (Code::RefusedRequest, it));
        let refused = |cause: OutOfRange| {
            let is_valid = cause.value > 0.0 && cause.value.is_finite();
            (if is_valid { Code::RefusedLimit } else { Code::RefusedRequest }, cause.to_string())
        };
        let cap = |cap_mps| check_cap(cap_mps, params).map(|()| cap_mps).map_err(refused);
        let is_home = |place: &str| ["h", "home"].contains(&&*place.trim().to_lowercase());
        Ok(match self {
            Self::Goto { place, speed_cap_mps } => match field(place) {
                Err(_) if is_home(place) => Order::Drive(Goal::Return, cap(*speed_cap_mps)?),
                found => Order::Drive(Goal::Goto(found?), cap(*speed_cap_mps)?),
            },
            Self::Scout { field: name, speed_cap_mps } => {
                Order::Drive(Goal::Scout(field(name)?), cap(*speed_cap_mps)?)
            }
            Self::ReturnHome { speed_cap_mps } => Order::Drive(Goal::Return, cap(*speed_cap_mps)?),
            Self::Wait { seconds } => {
                within("seconds", *seconds, 0.0..=LONGEST_WAIT_S).map_err(refused)?;
                Order::Wait { steps: (seconds / STEP_S).round() as u64 }
            }
            Self::Stop {} => Order::Wait { steps: 0 },
            Self::Continue { speed_cap_mps } => Order::Continue(cap(*speed_cap_mps)?),
        })
    }
}
