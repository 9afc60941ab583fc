//! The rules that slow or stop a vehicle.

use fieldproof_checked::chain::Fault;
use fieldproof_checked::chain::monitor::Breach;
use fieldproof_checked::guard::Rule;
use fieldproof_checked::shield::{OBSTACLE, UNUSABLE};
use serde::{Deserialize, Serialize};

use crate::decision::Decision;

/// The rules of the shield, in the order of the bits of its codes.
pub const SHIELD_RULES: [&str; 7] = [
    "not_finite",
    "geofence_curvature",
    "geofence_speed",
    "corner",
    "obstacle",
    "actuator",
    "unusable",
];

/// A rule that slows or stops a vehicle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "`Hindrance::in_words` says what each is")]
pub enum Hindrance {
    Clock,
    Late,
    Pose,
    Scan,
    OffCourse,
    Watchdog,
    SpeedBreach,
    BrakesBreach,
    SteeringBreach,
    TrackBreach,
    ShieldObstacle,
    SpeedCap,
    Lateral,
    Sight,
    Forbidden,
    Corner,
    Obstacle,
    Person,
}

impl Hindrance {
    /// Each rule, in the order of their numbers.
    pub const ALL: [Self; 18] = [
        Self::Clock,
        Self::Late,
        Self::Pose,
        Self::Scan,
        Self::OffCourse,
        Self::Watchdog,
        Self::SpeedBreach,
        Self::BrakesBreach,
        Self::SteeringBreach,
        Self::TrackBreach,
        Self::ShieldObstacle,
        Self::SpeedCap,
        Self::Lateral,
        Self::Sight,
        Self::Forbidden,
        Self::Corner,
        Self::Obstacle,
        Self::Person,
    ];

    /// The rule's name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Clock => "clock",
            Self::Late => "late",
            Self::Pose => "pose",
            Self::Scan => "scan",
            Self::OffCourse => "off_course",
            Self::Watchdog => "watchdog",
            Self::SpeedBreach => "speed_breach",
            Self::BrakesBreach => "brakes_breach",
            Self::SteeringBreach => "steering_breach",
            Self::TrackBreach => "track_breach",
            Self::ShieldObstacle => "shield_obstacle",
            Self::SpeedCap => "speed_cap",
            Self::Lateral => "lateral",
            Self::Sight => "sight",
            Self::Forbidden => "forbidden",
            Self::Corner => "corner",
            Self::Obstacle => "obstacle",
            Self::Person => "person",
        }
    }

    /// What held the vehicle, as the subject of a sentence.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Clock => "a clock that did not run forwards",
            Self::Late => "late control steps",
            Self::Pose => "a pose that could not be trusted",
            Self::Scan => "a scan that was stale or unusable",
            Self::OffCourse => "a pose that was unknown or far from the path",
            Self::Watchdog => "the watchdog, to which no command came,",
            Self::SpeedBreach => "a breach of the contract by a speed above its commands",
            Self::BrakesBreach => "a breach of the contract by weak brakes",
            Self::SteeringBreach => "a breach of the contract by the steering",
            Self::TrackBreach => "a breach of the contract by a pose that moved unexplained",
            Self::ShieldObstacle => "the shield's rule for an obstacle in the way",
            Self::SpeedCap => "the guard's cap on the speed",
            Self::Lateral => "the guard's lateral limit",
            Self::Sight => "the guard's rule to stop within sight",
            Self::Forbidden => "the guard's rule for forbidden ground",
            Self::Corner => "the guard's rule for a person behind a corner",
            Self::Obstacle => "the guard's rule for an obstacle in the stop region",
            Self::Person => "the guard's rule for a person nearby",
        }
    }
}

impl Decision {
    /// What slowed or stopped the vehicle, if anything but the path and the policy did.
    #[inline]
    pub fn hindrance(&self) -> Option<Hindrance> {
        let Self { fault, breach, guarded, safe, input, .. } = self;
        match (fault, breach) {
            (Some(Fault::Clock), _) => Some(Hindrance::Clock),
            (Some(Fault::Late), _) => Some(Hindrance::Late),
            (Some(Fault::Pose), _) => Some(Hindrance::Pose),
            (_, Some(Breach::Speed)) => Some(Hindrance::SpeedBreach),
            (_, Some(Breach::Brakes)) => Some(Hindrance::BrakesBreach),
            (_, Some(Breach::Steering)) => Some(Hindrance::SteeringBreach),
            (_, Some(Breach::Track)) => Some(Hindrance::TrackBreach),
            (Some(_), _) => Some(Hindrance::Scan),
            _ if safe.violated & UNUSABLE != 0 => {
                Some(if input.base_speed.is_nan() { Hindrance::OffCourse } else { Hindrance::Scan })
            }
            _ => guarded
                .map(Hindrance::from)
                .or((safe.violated & OBSTACLE != 0).then_some(Hindrance::ShieldObstacle)),
        }
    }
}

impl From<Rule> for Hindrance {
    #[inline]
    fn from(rule: Rule) -> Self {
        match rule {
            Rule::Unusable | Rule::Blind => Self::Scan,
            Rule::SpeedCap => Self::SpeedCap,
            Rule::Lateral => Self::Lateral,
            Rule::Sight => Self::Sight,
            Rule::Forbidden => Self::Forbidden,
            Rule::Corner => Self::Corner,
            Rule::Obstacle => Self::Obstacle,
            Rule::Person => Self::Person,
        }
    }
}
