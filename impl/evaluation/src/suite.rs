//! The suite's missions on each track, by condition, size and split.

use fieldproof_route::tour::Planner;
use serde::Serialize;

use crate::missions::{Listed, Mix, SIZES};
use crate::study::{Run, Study, Table};
use crate::{Condition, Evaluator, Settings, Summary};

/// What is being judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Track {
    /// The policy, on the optimal plan.
    Driving,
    /// A planner, with the reference driver.
    Planning,
    /// A planner with the policy.
    EndToEnd,
}

/// A planner on a track.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Entrant {
    /// It decides who drives.
    pub track: Track,
    /// It reads the prices of the condition that it is driven under.
    pub planner: Planner,
}

/// The first and the fifth are the same drives.
pub const ENTRANTS: [Entrant; 7] = [
    Entrant { track: Track::Driving, planner: Planner::Best },
    Entrant { track: Track::Planning, planner: Planner::Best },
    Entrant { track: Track::Planning, planner: Planner::NearestFirst },
    Entrant { track: Track::Planning, planner: Planner::AsListed },
    Entrant { track: Track::EndToEnd, planner: Planner::Best },
    Entrant { track: Track::EndToEnd, planner: Planner::NearestFirst },
    Entrant { track: Track::EndToEnd, planner: Planner::AsListed },
];

/// Some of the suite's missions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case", tag = "group", content = "of")]
pub enum Group {
    /// All of them.
    All,
    /// Those with so many fields.
    Size(usize),
    /// Those of one mix of splits.
    Split(Mix),
}

/// The results of the suite.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Suite {
    /// What was driven.
    pub missions: Vec<Listed<String>>,
    /// By condition, then entrant, then group. A group without missions has no row.
    pub rows: Vec<Row>,
}

/// One line of the score table.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Row {
    /// Under which the missions were planned and driven.
    pub condition: Condition,
    /// Who planned and drove.
    #[serde(flatten)]
    pub entrant: Entrant,
    /// Which missions.
    #[serde(flatten)]
    pub group: Group,
    /// How they went.
    #[serde(flatten)]
    pub summary: Summary,
}

impl Entrant {
    fn run(self, condition: Condition, settings: &Settings) -> Run {
        let run = Run { planner: self.planner, ..Run::reference(condition, 0) };
        match self.track {
            Track::Planning => run,
            _ => Run { gain: settings.gain, stages: settings.stages, ..run },
        }
    }
}

impl Group {
    fn holds(self, mission: &Listed) -> bool {
        match self {
            Self::All => true,
            Self::Size(size) => mission.fields.len() == size,
            Self::Split(split) => mission.split == split,
        }
    }
}

pub(crate) fn study(missions: &[Listed], settings: &Settings) -> Study {
    Study {
        missions: missions.iter().map(|mission| mission.fields.clone()).collect(),
        runs: Condition::ALL.map(|set| ENTRANTS.map(|entrant| entrant.run(set, settings))).concat(),
        traced: None,
    }
}

impl Suite {
    pub(crate) fn new(evaluator: &Evaluator, missions: &[Listed], table: &Table) -> Self {
        let mut groups =
            [&[Group::All][..], &SIZES.map(Group::Size), &Mix::ALL.map(Group::Split)].concat();
        groups.retain(|group| missions.iter().any(|mission| group.holds(mission)));
        let mut rows = Vec::new();
        for condition in Condition::ALL {
            for entrant in ENTRANTS {
                let runs = [entrant.run(condition, &evaluator.settings)];
                rows.extend(groups.iter().map(|&group| {
                    let chosen = (0..missions.len()).filter(|&index| group.holds(&missions[index]));
                    let summary =
                        Summary::new(evaluator.metrics(), evaluator.map, table, chosen, &runs);
                    Row { condition, entrant, group, summary }
                }));
            }
        }
        let named = |it: &Listed| Listed { fields: evaluator.names(&it.fields), split: it.split };
        Self { missions: missions.iter().map(named).collect(), rows }
    }
}
