//! The reasons for which a vehicle's task ends.

use std::fmt;

use fieldproof_checked::reward::Failure;
use serde::{Deserialize, Serialize};

/// How a mission, or the coverage of an orchard, ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// Each field is scouted and the vehicle stands at home, or no aisle is left that it can reach.
    Complete,
    /// The vehicle touched an obstacle.
    Collision,
    /// The wheels spun and the vehicle did not move.
    Stuck,
    /// The vehicle was far inside a crop.
    DeepInCrop,
    /// A wheel left the map.
    LeftMap,
    /// The vehicle was far outside the corridor.
    Lost,
    /// The vehicle stood for too long.
    Stalled,
    /// The time ran out. This truncates the mission, and is no failure to the automaton.
    TimeLimit,
    /// A loop was closed with too few checkpoints covered, which truncates the mission.
    Uncovered,
    /// The end of a segment episode was reached, which truncates it.
    SegmentEnd,
    /// The pose could not be trusted for too long.
    LostPose,
    /// The scan could not be trusted for too long.
    UnusableScan,
    /// The caller stopped the vehicle, which truncates the task.
    Interrupted,
}

impl Ending {
    /// Whether the task would have gone on, so that the last state still has a value.
    pub fn truncates(self) -> bool {
        self != Self::Complete && self.failure().is_none()
    }

    /// The failure that the automaton and the reward take it for, if it is one.
    pub(crate) fn failure(self) -> Option<Failure> {
        Some(match self {
            Self::Collision => Failure::Collision,
            Self::Stuck => Failure::Stuck,
            Self::DeepInCrop => Failure::DeepInCrop,
            Self::LeftMap => Failure::LeftMap,
            Self::Lost | Self::LostPose => Failure::Lost,
            Self::Stalled | Self::UnusableScan => Failure::Stalled,
            Self::Complete | Self::TimeLimit | Self::Uncovered => return None,
            Self::SegmentEnd | Self::Interrupted => return None,
        })
    }

    /// What went wrong, in words.
    pub fn reason(self) -> Option<&'static str> {
        Some(match self {
            Self::Complete => return None,
            Self::Collision => "the vehicle touched an obstacle",
            Self::Stuck => "the vehicle got stuck",
            Self::DeepInCrop => "the vehicle drove deep into a crop",
            Self::LeftMap => "a wheel left the map",
            Self::Lost => "the vehicle strayed from its corridor",
            Self::Stalled => "the vehicle stood for too long",
            Self::TimeLimit => "the time ran out",
            Self::Uncovered => "a loop covered too few of its checkpoints",
            Self::SegmentEnd => "only a segment of it was driven",
            Self::LostPose => "the vehicle lost its pose, and stopped",
            Self::UnusableScan => "the scan could not be trusted, and the vehicle stopped",
            Self::Interrupted => "the run was interrupted",
        })
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.reason().unwrap_or("nothing was left to drive"))
    }
}

/// How a request came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    /// The skill is complete.
    Done,
    /// The shield held the vehicle for too long.
    Blocked,
    /// There is no plan, or the checker refused it.
    RefusedPlan,
    /// A value is beyond its limit.
    RefusedLimit,
    /// The request is not valid.
    RefusedRequest,
    /// A later request ended the skill.
    Stopped,
    /// The vehicle touched something, left its ground or ran out of time.
    Failed,
}

impl From<Ending> for Code {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Complete => Self::Done,
            Ending::Interrupted => Self::Stopped,
            _ => Self::Failed,
        }
    }
}
