//! A study: some missions, the runs in which each is planned and driven, and their drives.

use std::sync::Arc;

use fieldproof_fleet::{Course, Score, Stages, Trail};
use fieldproof_route::tour::Planner;
use serde::{Deserialize, Serialize};

use crate::Condition;

/// How a mission is planned and driven.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Run {
    /// The condition whose edge costs the planner reads. With none it reads lengths.
    pub costs_of: Option<Condition>,
    pub planner: Planner,
    pub condition: Condition,
    /// 0 has no noise, and each other number has its own.
    pub noise: u64,
    pub gain: f64,
    pub stages: Stages,
    /// Whether it meets generated objects.
    pub has_traffic: bool,
}

impl Run {
    /// The optimal plan, driven by the reference driver.
    pub fn reference(condition: Condition, noise: u64) -> Self {
        let (costs_of, planner, stages) = (Some(condition), Planner::Best, Stages::Shielded);
        Self { costs_of, planner, condition, noise, gain: 0.0, stages, has_traffic: false }
    }

    /// A run on the frozen plan, which is the optimal one on dry soil.
    pub fn frozen(soil: Condition, noise: u64, gain: f64, stages: Stages) -> Self {
        Self { costs_of: Some(Condition::Dry), gain, stages, ..Self::reference(soil, noise) }
    }

    /// The shortest tour, driven by the reference driver.
    pub fn shortest(condition: Condition) -> Self {
        Self { costs_of: None, ..Self::reference(condition, 0) }
    }
}

/// Some missions, each to be driven in each of some runs.
pub(crate) struct Study {
    pub missions: Vec<Vec<usize>>,
    pub runs: Vec<Run>,
    /// The run whose drives keep their trace.
    pub traced: Option<Run>,
}

impl Study {
    /// A rough measure of the time that all runs of some missions take.
    pub fn work(&self, missions: &[Vec<usize>]) -> usize {
        missions.iter().map(|fields| (fields.len() + 1) * self.runs.len()).sum()
    }
}

/// All that decides a course.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Route {
    /// The field, the entry, and whether the loop is clockwise.
    pub visits: Vec<(usize, usize, bool)>,
    pub edges: Vec<Vec<usize>>,
}

/// A finished drive.
#[derive(Debug)]
pub(crate) struct Driven {
    pub route: Arc<Route>,
    pub score: Score,
    /// Only for the run that is drawn.
    pub trail: Option<(Arc<Course>, Trail)>,
}

/// A study with its drives.
pub(crate) struct Table {
    pub study: Study,
    /// By mission and run. A run without a feasible plan has none.
    pub drives: Vec<Vec<Option<Arc<Driven>>>>,
}

impl Table {
    /// The drive of a mission in one of the study's runs.
    pub fn get(&self, mission: usize, run: Run) -> Option<&Driven> {
        let place = self.study.runs.iter().position(|&known| known == run);
        self.drives[mission][place.expect("a study lists each run that is read")].as_deref()
    }

    /// The drive of each mission that has a plan in one of the study's runs.
    pub fn drives_of(&self, run: Run) -> impl Iterator<Item = &Driven> {
        (0..self.drives.len()).filter_map(move |mission| self.get(mission, run))
    }
}
