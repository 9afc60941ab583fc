//! What an evaluation found, with its verdicts and its preface.

use fieldproof_evaluation::{Evaluation, Metric, Settings, metrics};
use fieldproof_files::words::count;
use fieldproof_fleet::Stages;
use fieldproof_map::Map;
use fieldproof_map::survey::Skipped;
use serde::Serialize;
use serde_json::{Value, json};

use super::verdicts::{self, Verdict};

/// The version of the keys of a [`Report`].
pub const FORMAT: u32 = 1;
const MODEL: &str =
    "The simulator is a declared model. No figure here is a measurement of a real vehicle.";
/// The scores that have no number here, and why.
const NOT_MEASURED: (&str, &str) = ("Latency and imagination", "they are scores of vision models");

/// What `evaluate --json` prints.
#[derive(Serialize)]
pub struct Report<'a> {
    /// The version of these keys.
    pub format: u32,
    /// The caveat that the figures come from a model.
    pub model: &'static str,
    /// The farm on which the policy was driven.
    pub farm: Farm<'a>,
    /// The name of the policy.
    pub policy: &'a str,
    /// Whether the guarded vehicle hit nothing, in words.
    pub safety_verdict: Verdict,
    /// The four acceptance rules in words. They are part of the protocol.
    pub verdicts: Vec<Verdict>,
    /// What each key of a summary's metrics means.
    pub metrics: &'static [Metric],
    /// The scores that have no number here, each as `score` and `reason`.
    pub not_measured: Value,
    /// The scores of each part.
    #[serde(flatten)]
    pub evaluation: &'a Evaluation,
    #[serde(skip)]
    pub(super) map: &'a Map,
}

/// The farm of a report.
#[derive(Clone, Debug, Serialize)]
pub struct Farm<'a> {
    /// The name of the farm.
    pub title: &'a str,
    /// Whether the farm was generated from a seed.
    pub synthetic: bool,
    /// The count of the fields that missions can take.
    pub fields: usize,
    /// The fields that no mission can take.
    pub skipped: &'a [Skipped],
}

impl<'a> Report<'a> {
    /// The report on a policy's evaluation on a map.
    pub fn new(map: &'a Map, synthetic: bool, policy: &'a str, evaluation: &'a Evaluation) -> Self {
        let (title, fields, skipped) = (&map.survey.title, map.fields.len(), &map.skipped);
        Self {
            format: FORMAT,
            model: MODEL,
            farm: Farm { title, synthetic, fields, skipped },
            policy,
            safety_verdict: verdicts::safety(evaluation),
            verdicts: evaluation.protocol.iter().flat_map(verdicts::acceptance).collect(),
            metrics: metrics(evaluation.is_electric),
            not_measured: json!([{"score": NOT_MEASURED.0, "reason": NOT_MEASURED.1}]),
            evaluation,
            map,
        }
    }

    /// Sentences on what was driven, and on what the figures are worth.
    pub fn preface(&self) -> Vec<String> {
        let Evaluation { settings, drives, steps, protocol, suite, safety, .. } = self.evaluation;
        let Farm { title, synthetic, fields, skipped } = self.farm;
        let Settings { stages, gain, seed, .. } = settings;
        let shield = match stages {
            Stages::Shielded => "behind the shield and the guard",
            Stages::Unguarded => "behind the shield, WITHOUT the guard",
            Stages::Unshielded => "WITHOUT the shield and the guard",
        };
        let missions = |all: usize| count(all, "mission");
        let mut parts = Vec::new();
        if let Some(protocol) = protocol {
            parts.push(format!("Protocol: {} of {fields} fields.", protocol.missions.len()));
        }
        if let Some(suite) = suite {
            parts.push(format!("Suite: {} at gain {gain}.", missions(suite.missions.len())));
        }
        if let Some(safety) = safety {
            parts.push(format!("Safety: {} among objects.", missions(safety.missions.len())));
        }
        if !skipped.is_empty() {
            parts.push(format!("The map skips {}.", count(skipped.len(), "other field")));
        }
        let (drives, steps) = (count(*drives, "drive"), count(*steps, "control step"));
        parts.push(format!("Seed {seed}, {drives}, {steps}."));
        let farm =
            if synthetic { " The farm is synthetic: it was generated from a seed." } else { "" };
        vec![
            format!("Policy: {}, {shield}. Farm: {title}.", self.policy),
            parts.join(" "),
            format!("{MODEL}{farm}"),
        ]
    }

    /// Sentences on how to read the tables.
    pub fn notes(&self) -> Vec<String> {
        let counted = match (self.evaluation.has_costs(), self.evaluation.is_electric) {
            (true, false) => "Fuel, energy, time and regret count",
            (true, true) => "Energy, time and regret count",
            (false, _) => "The time ratio counts",
        };
        let notes = [
            "Each figure is a mean over missions, with its 95 % interval as ± or in brackets.",
            "A dash stands where no run gives a value, and n where only so many missions do.",
            &format!("{counted} complete runs only. A mission without a feasible plan has failed."),
        ];
        // These scores are missing from the suite's table, which has each other one.
        let (scores, reason) = NOT_MEASURED;
        let left_out =
            self.evaluation.suite.iter().map(|_| format!("{scores} are left out: {reason}."));
        notes.into_iter().map(String::from).chain(left_out).collect()
    }
}
