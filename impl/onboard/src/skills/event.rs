//! The events that a controller gives to the planner above it.

use std::borrow::Cow;

use fieldproof_map::Pose;
use serde::Serialize;

use super::skill::Skill;
use crate::decision::Situation;
pub use crate::ending::Code;
use crate::hindrance::Hindrance;

/// The keys with which a [`Report`](crate::controller::Report) describes an object or a contact.
pub type Details = serde_json::Map<String, serde_json::Value>;

/// Something that happened to a vehicle, with its time and its place.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Event {
    /// The kind of event, with its details.
    #[serde(flatten)]
    pub happening: Happening,
    /// The mission time, in seconds.
    pub t: f64,
    /// The rear axle, as it was measured.
    pub pose: Pose,
}

/// The kinds of event. Each request has an `id`, counting from 1, and one [`Self::SkillEnded`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[expect(missing_docs, reason = "the fields are explained with their variants")]
pub enum Happening {
    /// A request was taken.
    SkillStarted {
        id: u64,
        #[serde(flatten)]
        skill: Skill,
    },
    /// A skill ended, or a request was refused.
    SkillEnded(Ended),
    /// There is no plan, or the checker refused it.
    PlanRefused { id: u64, cause: String },
    /// A value is beyond its limit.
    LimitRefused { id: u64, cause: String },
    /// The shield has brought the vehicle to a stop, by these rules.
    ShieldHold {
        id: u64,
        rules: Vec<&'static str>,
        held_by: Option<Hindrance>,
        obstacle_distance_m: f64,
    },
    /// The shield or the guard has held the vehicle for too long.
    Blocked { id: u64, counterexample: Counterexample },
    /// An object was reported as seen for the first time.
    ObjectSeen(Details),
    /// The vehicle is home, and has scouted these fields since it last was.
    MissionComplete { scouted: Vec<String> },
    /// A contact began while no skill ran, so that no [`Ended`] lists it.
    Contact(Details),
}

/// The end of a request.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ended {
    /// The id of the request.
    pub id: u64,
    /// The skill's name, if the request could be read.
    pub skill: Option<&'static str>,
    /// How the request came out.
    pub result: Code,
    /// The cause of any result but done.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cow<'static, str>>,
    /// What a blocked skill was held by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Counterexample>,
    /// The route of a driving skill.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub route: Option<Route>,
    /// The contacts with objects that began while the skill ran.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub contacts: Vec<Details>,
    /// How long the skill ran.
    pub seconds: f64,
}

/// The last step of a hold.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Counterexample {
    /// The shield's rules that were violated, as bits.
    pub violated: u32,
    /// The names of the shield's rules that were violated.
    pub rules: Vec<&'static str>,
    /// The rule that held the vehicle, which may be the guard's.
    pub held_by: Option<Hindrance>,
    /// The free distance that the shield was given. NaN, or null in JSON, for an unusable scan.
    pub obstacle_distance_m: f64,
    /// How long the vehicle was held.
    pub hold_s: f64,
    /// Where the vehicle stands.
    pub pose: Pose,
}

/// The route that a driving skill took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Route {
    /// Whether the skill made a new plan, and did not go on with the one that there was.
    pub planned: bool,
    /// Whether the plan is a detour round what held the vehicle.
    pub detour: bool,
    /// The reverse stretch with which a detour starts.
    pub back_off_m: f64,
    /// The length from where the skill began to where it ends.
    pub length_m: f64,
}

impl Ended {
    /// The end of a request that has gone well so far.
    pub(crate) fn new(id: u64, skill: Option<&'static str>) -> Self {
        let (cause, counterexample, route, contacts) = Default::default();
        Self { id, skill, result: Code::Done, cause, counterexample, route, contacts, seconds: 0.0 }
    }
}

impl Event {
    pub(crate) fn new(happening: Happening, now: &Situation) -> Self {
        Self { happening, t: now.time_s, pose: now.senses.measured.pose }
    }

    /// The result, if a request ended.
    pub fn code(&self) -> Option<Code> {
        if let Happening::SkillEnded(ended) = &self.happening { Some(ended.result) } else { None }
    }

    /// Whether the event tells of a failed skill or of a contact.
    pub fn is_finding(&self) -> bool {
        match &self.happening {
            Happening::SkillEnded(it) => it.result == Code::Failed || !it.contacts.is_empty(),
            happening => matches!(happening, Happening::Contact(_)),
        }
    }

    /// The name of the event's kind in JSON.
    pub fn name(&self) -> &'static str {
        Self::NAMES[match self.happening {
            Happening::SkillStarted { .. } => 0,
            Happening::SkillEnded(_) => 1,
            Happening::PlanRefused { .. } => 2,
            Happening::LimitRefused { .. } => 3,
            Happening::ShieldHold { .. } => 4,
            Happening::Blocked { .. } => 5,
            Happening::ObjectSeen(_) => 6,
            Happening::MissionComplete { .. } => 7,
            Happening::Contact(_) => 8,
        }]
    }

    /// The name of each kind of event in JSON.
    pub const NAMES: [&str; 9] = [
        "skill_started",
        "skill_ended",
        "plan_refused",
        "limit_refused",
        "shield_hold",
        "blocked",
        "object_seen",
        "mission_complete",
        "contact",
    ];
}
