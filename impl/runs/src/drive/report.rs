//! The report of each mission of a run, and the summary of all.

use std::collections::BTreeMap;

use fieldproof_cases::divergence::Diverged;
use fieldproof_files::words::count;
use fieldproof_fleet::traffic::Scenario;
use fieldproof_fleet::{Digest, Ending, Params, Score};
use fieldproof_map::Map;
use fieldproof_picture::Picture;
use serde::Serialize;

use crate::farm::ground_report::GroundReport;
use crate::farm::plan_file::NamedVisit;
use crate::hypotheses;

/// The report of one mission, which is an item of `missions[]` in the JSON.
#[derive(Clone, Debug, Serialize)]
pub struct MissionReport {
    /// The number of the mission in the run, from 0.
    pub mission: usize,
    /// The fields, as they were asked for.
    pub fields: Vec<String>,
    /// The score of the mission, or why it was not driven.
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// How a mission went. Both kinds have the keys `success` and `ending`.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Outcome {
    /// The mission was driven, with or without success.
    Driven {
        /// The totals of the drive.
        #[serde(flatten)]
        score: Box<Score>,
        /// Why the mission failed.
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
        /// The visits of the plan.
        visits: Vec<NamedVisit>,
        /// What the planner expected of `objective_j`.
        planned_j: f64,
        /// The public roads and the assumed ground of the route.
        #[serde(flatten)]
        ground: GroundReport,
    },
    /// The mission had no plan to drive.
    NotDriven(NotDriven),
}

/// Why a mission failed before its drive.
#[derive(Clone, Debug, Serialize)]
pub struct NotDriven {
    success: bool,
    /// `no_plan` or `refused`.
    pub ending: &'static str,
    /// The cause, as a clause in lower case.
    pub reason: String,
}

impl NotDriven {
    pub(super) fn new(ending: &'static str, reason: String) -> Self {
        Self { success: false, ending, reason }
    }
}

impl MissionReport {
    /// The score, if the mission was driven.
    pub fn score(&self) -> Option<&Score> {
        if let Outcome::Driven { score, .. } = &self.outcome { Some(score) } else { None }
    }

    /// Why the mission failed, if it did.
    pub fn failure(&self) -> Option<&str> {
        match &self.outcome {
            Outcome::Driven { reason, .. } => reason.as_deref(),
            Outcome::NotDriven(not_driven) => Some(&not_driven.reason),
        }
    }
}

/// Why a driven mission failed, if it did.
pub(super) fn failure_reason(score: &Score) -> Option<String> {
    let has_contact = score.traffic.as_ref().is_some_and(|it| !it.contacts.is_empty());
    match score.cause {
        Some(cause) if score.ending == Ending::Collision && has_contact => {
            Some(cause.explain("the vehicle and an object touched"))
        }
        _ => score.reason(),
    }
}

/// The totals of a run.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    /// How many missions were reported.
    pub attempted: usize,
    /// How many missions are complete.
    pub completed: usize,
    /// The control steps of all missions.
    pub steps: u64,
    /// The wall time during which any mission was being driven.
    pub step_seconds: f64,
    /// A hash of each state of each mission.
    pub digest: Digest,
    /// The count of calls that were compared with Lean.
    pub shadow_calls: u64,
    /// The count of compared calls for each function.
    pub shadow_functions: BTreeMap<String, u64>,
    /// The first call of each kind that differs.
    pub divergences: Vec<Diverged>,
    /// Whether the run was stopped before its last mission.
    pub interrupted: bool,
    /// The first drive of each request, if it was to be drawn.
    #[serde(skip)]
    pub picture: Picture,
    /// The generated scenario of the first mission that failed, or else of the first.
    #[serde(skip)]
    pub scenario: Option<Scenario>,
}

impl Summary {
    pub(super) fn add(&mut self, report: &MissionReport) {
        self.attempted += 1;
        if let Some(score) = report.score() {
            self.completed += usize::from(score.success);
            self.steps += score.totals.steps;
            self.digest.add(report.mission, score);
        }
    }

    /// How many of the missions are complete, in words.
    pub fn verdict(&self) -> String {
        let completed = indicatif::HumanCount(self.completed as u64);
        format!("{completed} of {} complete", count(self.attempted, "mission"))
    }

    /// Whether no mission failed and no call diverged.
    pub fn ok(&self) -> bool {
        self.completed == self.attempted && self.divergences.is_empty()
    }
}

/// What was assumed of the map, and each hypothesis of the theorems that is not met.
pub fn notes(map: &Map, params: &Params) -> Vec<String> {
    let unmet = hypotheses::all(params, map).into_iter().filter_map(|judged| judged.warning());
    let level = "The map has no heights, so the ground is taken as level for slip and energy.";
    let level = map.land.terrain.is_level().then(|| level.into());
    map.notes.iter().cloned().chain(level).chain(unmet).collect()
}
