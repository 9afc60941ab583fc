//! What holds a vehicle back, and which of those was the cause of a failure.

use std::collections::BTreeMap;

use fieldproof_checked::chain::Fault;
use fieldproof_checked::chain::monitor::Breach;
use fieldproof_checked::guard::Rule;
use fieldproof_checked::shield::{OBSTACLE, UNUSABLE};
use fieldproof_map::Point;
use serde::{Deserialize, Serialize};

use crate::Decision;

/// A vehicle that stays within this of one place is held there.
const HELD_WITHIN_M: f64 = 1.0;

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
    const ALL: [Self; 18] = [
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

    #[inline]
    pub(crate) fn of(decision: &Decision) -> Option<Self> {
        let Decision { fault, breach, guarded, safe, input, .. } = decision;
        match (fault, breach) {
            (Some(Fault::Clock), _) => Some(Self::Clock),
            (Some(Fault::Late), _) => Some(Self::Late),
            (Some(Fault::Pose), _) => Some(Self::Pose),
            (_, Some(breach)) => Some((*breach).into()),
            (Some(_), _) => Some(Self::Scan),
            _ if safe.violated & UNUSABLE != 0 => {
                Some(if input.base_speed.is_nan() { Self::OffCourse } else { Self::Scan })
            }
            _ => guarded
                .map(Self::from)
                .or((safe.violated & OBSTACLE != 0).then_some(Self::ShieldObstacle)),
        }
    }

    /// Its name in JSON.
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

impl From<Breach> for Hindrance {
    #[inline]
    fn from(breach: Breach) -> Self {
        match breach {
            Breach::Speed => Self::SpeedBreach,
            Breach::Brakes => Self::BrakesBreach,
            Breach::Steering => Self::SteeringBreach,
            Breach::Track => Self::TrackBreach,
        }
    }
}

/// Where and when a mission went wrong, and the rule that held the vehicle if one did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    /// The rule.
    pub rule: Option<Hindrance>,
    /// The rear axle, east of the map's origin.
    pub x: f64,
    /// And north of it.
    pub y: f64,
    /// When the rule began to hold it there, or else when the mission ended.
    pub time_s: f64,
}

impl Cause {
    /// What went wrong, with this as its cause.
    pub fn explain(&self, failure: &str) -> String {
        let Self { x, y, time_s, .. } = self;
        match self.rule.map(Hindrance::in_words) {
            Some(rule) => format!(
                "{failure}: {rule} held the vehicle at x = {x:.1} m, y = {y:.1} m from {time_s:.1} s on"
            ),
            None => format!("{failure} at x = {x:.1} m, y = {y:.1} m after {time_s:.1} s"),
        }
    }
}

/// The steps that each rule held a vehicle back, and the place at which it was held longest.
#[derive(Clone, Debug, Default)]
pub(crate) struct Holds {
    steps: [u64; Hindrance::ALL.len()],
    latest: Option<Hold>,
    longest: Option<Hold>,
}

#[derive(Clone, Copy, Debug)]
struct Hold {
    at: Point,
    since_s: f64,
    steps: [u32; Hindrance::ALL.len()],
    total: u32,
}

impl Holds {
    /// Takes in a step on which a rule acted.
    pub fn add(&mut self, rule: Hindrance, at: Point, time_s: f64) {
        self.steps[rule as usize] += 1;
        if self.latest.is_some_and(|hold| hold.at.distance(at) > HELD_WITHIN_M) {
            self.longest = self.worst();
            self.latest = None;
        }
        let new = Hold { at, since_s: time_s, steps: Default::default(), total: 0 };
        let hold = self.latest.get_or_insert(new);
        hold.steps[rule as usize] += 1;
        hold.total += 1;
    }

    fn worst(&self) -> Option<Hold> {
        self.longest.into_iter().chain(self.latest).max_by_key(|hold| hold.total)
    }

    /// The longest hold, with the rule that acted on most of its steps.
    pub fn cause(&self) -> Option<Cause> {
        let Hold { at, since_s, steps, .. } = self.worst()?;
        let rule = Hindrance::ALL.into_iter().max_by_key(|&rule| steps[rule as usize]);
        Some(Cause { rule, x: at.x, y: at.y, time_s: since_s })
    }

    /// The steps of each rule that acted at all.
    pub fn steps(&self) -> BTreeMap<Hindrance, u64> {
        Hindrance::ALL.into_iter().zip(self.steps).filter(|&(_, steps)| steps > 0).collect()
    }
}
