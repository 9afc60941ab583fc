//! Some missions, the ways in which each is taken, and the drives that come of them.

use std::sync::Arc;

use fieldproof_route::tour::Planner;
use serde::{Deserialize, Serialize};

use crate::Condition;
use fieldproof_fleet::{Course, Score, Stages, Trail};

/// One way to plan and drive a mission.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Run {
    /// Whose prices the planner reads. With none it reads lengths.
    pub priced: Option<Condition>,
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
        let (priced, planner) = (Some(condition), Planner::Best);
        Self {
            priced,
            planner,
            condition,
            noise,
            gain: 0.0,
            stages: Stages::Shielded,
            has_traffic: false,
        }
    }
}

/// Some missions, each to be taken in each of some ways.
pub(crate) struct Study {
    pub missions: Vec<Vec<usize>>,
    pub runs: Vec<Run>,
    /// The run whose drives keep their trace.
    pub traced: Option<Run>,
}

impl Study {
    /// A rough measure of the time that it takes.
    pub fn work(&self) -> usize {
        self.work_of(&self.missions)
    }

    pub fn work_of(&self, missions: &[Vec<usize>]) -> usize {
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
}
