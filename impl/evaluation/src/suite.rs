//! The suite's missions on each track, by condition, size and split.

use fieldproof_route::tour::Planner;
use serde::Serialize;

use crate::missions::{Listed, Mix, SIZES};
use crate::study::{Run, Study, Table};
use crate::{Condition, Evaluator, Settings, Summary, metrics};

/// What a row of the suite judges: the policy, a planner, or both.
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
    /// The track, which decides who drives.
    pub track: Track,
    /// The planner, which reads the edge costs of the condition that it is driven under.
    pub planner: Planner,
}

/// Each entrant of the suite. The first and the fifth have the same drives.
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
    /// All missions.
    All,
    /// The missions with this many fields.
    Size(usize),
    /// The missions of one mix of splits.
    Split(Mix),
}

/// The results of the suite.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Suite {
    /// The missions that were driven, with the names of their fields.
    pub missions: Vec<Listed<String>>,
    /// The score table, by condition, then entrant, then group. An empty group has no row.
    pub rows: Vec<Row>,
}

/// One line of the score table.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Row {
    /// The condition under which the missions were planned and driven.
    pub condition: Condition,
    /// Who planned and drove.
    #[serde(flatten)]
    pub entrant: Entrant,
    /// The missions that the row covers.
    #[serde(flatten)]
    pub group: Group,
    /// The metrics of these missions.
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
    fn contains(self, mission: &Listed) -> bool {
        match self {
            Self::All => true,
            Self::Size(size) => mission.fields.len() == size,
            Self::Split(split) => mission.split == split,
        }
    }
}

pub(crate) fn study(Evaluator { suite, settings, .. }: &Evaluator) -> Study {
    let runs =
        Condition::ALL.map(|set| ENTRANTS.map(|entrant| entrant.run(set, settings))).concat();
    Study { missions: suite.iter().map(|it| it.fields.clone()).collect(), runs, traced: None }
}

impl Suite {
    pub(crate) fn new(evaluator: &Evaluator, table: &Table) -> Self {
        let (missions, metrics) =
            (&evaluator.suite, metrics(evaluator.params.vehicle.drive.electric));
        let mut groups =
            [&[Group::All][..], &SIZES.map(Group::Size), &Mix::ALL.map(Group::Split)].concat();
        groups.retain(|group| missions.iter().any(|mission| group.contains(mission)));
        let mut rows = Vec::new();
        for condition in Condition::ALL {
            for entrant in ENTRANTS {
                let runs = [entrant.run(condition, &evaluator.settings)];
                rows.extend(groups.iter().map(|&group| {
                    let is_chosen = |&index: &usize| group.contains(&missions[index]);
                    let summary = Summary::new(evaluator, metrics, table, is_chosen, runs);
                    Row { condition, entrant, group, summary }
                }));
            }
        }
        let named = |it: &Listed| Listed { fields: evaluator.names(&it.fields), split: it.split };
        Self { missions: missions.iter().map(named).collect(), rows }
    }
}
