//! What an evaluation found, with its verdicts and its preface.

use fieldproof_evaluation::{Evaluation, Metric, metrics};
use fieldproof_fleet::Stages;
use fieldproof_map::Map;
use fieldproof_map::survey::Skipped;
use serde::Serialize;

use super::verdicts::{self, Verdict};

use fieldproof_files::words::count;

/// The version of the keys of a [`Report`].
pub const FORMAT: u32 = 1;
const MODEL: &str =
    "The simulator is a declared model. No figure here is a measurement of a real vehicle.";
const NOT_MEASURED: [NotMeasured; 1] =
    [NotMeasured { score: "Latency and imagination", reason: "they are scores of vision models" }];

/// What `evaluate --json` prints.
#[derive(Serialize)]
pub struct Report<'a> {
    /// The version of these keys.
    pub format: u32,
    /// What the figures are worth.
    pub model: &'static str,
    /// Where it was driven.
    pub farm: Farm<'a>,
    /// The name of the policy.
    pub policy: &'a str,
    /// Whether the guarded vehicle hit nothing, in words.
    pub safety_verdict: Verdict,
    /// The four acceptance rules in words. They are part of the protocol.
    pub verdicts: Vec<Verdict>,
    /// What each key of a summary's metrics means.
    pub metrics: &'static [Metric],
    /// The scores that have no number here.
    pub not_measured: &'static [NotMeasured],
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
    /// Whether it was generated from a seed.
    pub synthetic: bool,
    /// The count of the fields that missions can take.
    pub fields: usize,
    /// The fields that no mission can take.
    pub skipped: &'a [Skipped],
}

/// A score without a number.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct NotMeasured {
    /// The name of the score.
    pub score: &'static str,
    /// Why it is not measured, as a clause in lower case.
    pub reason: &'static str,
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
            verdicts: evaluation.protocol.iter().flat_map(verdicts::of).collect(),
            metrics: metrics(evaluation.is_electric),
            not_measured: &NOT_MEASURED,
            evaluation,
            map,
        }
    }

    /// Sentences on what was driven, and on what the figures are worth.
    pub fn preface(&self) -> Vec<String> {
        let Evaluation { settings, drives, steps, protocol, suite, safety, .. } = self.evaluation;
        let Farm { title, synthetic, fields, skipped } = self.farm;
        let shield = match settings.stages {
            Stages::Shielded => "behind the shield and the guard",
            Stages::Unguarded => "behind the shield, WITHOUT the guard",
            Stages::Unshielded => "WITHOUT the shield and the guard",
        };
        let parts = [
            protocol
                .as_ref()
                .map(|it| format!("Protocol: {} of {fields} fields.", it.missions.len())),
            suite.as_ref().map(|it| {
                format!("Suite: {} at gain {}.", count(it.missions.len(), "mission"), settings.gain)
            }),
            safety.as_ref().map(|it| {
                format!("Safety: {} among objects.", count(it.missions.len(), "mission"))
            }),
            (!skipped.is_empty())
                .then(|| format!("The map skips {}.", count(skipped.len(), "other field"))),
            Some(format!(
                "Seed {}, {}, {}.",
                settings.seed,
                count(*drives, "drive"),
                count(*steps, "control step")
            )),
        ];
        let farm =
            if synthetic { " The farm is synthetic: it was generated from a seed." } else { "" };
        vec![
            format!("Policy: {}, {shield}. Farm: {title}.", self.policy),
            parts.into_iter().flatten().collect::<Vec<_>>().join(" "),
            format!("{MODEL}{farm}"),
        ]
    }

    /// Sentences on how to read the tables.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = vec![
            "Each figure is a mean over missions, with its 95 % interval as ± or in brackets."
                .into(),
            "A dash stands where no run gives a value, and n where only so many missions do."
                .into(),
        ];
        let counted = match (self.evaluation.has_costs(), self.evaluation.is_electric) {
            (true, false) => "Fuel, energy, time and regret count",
            (true, true) => "Energy, time and regret count",
            (false, _) => "The time ratio counts",
        };
        notes.push(format!(
            "{counted} complete runs only. A mission without a feasible plan has failed."
        ));
        // They are missing from the suite's table, which has each other score.
        if self.evaluation.suite.is_some() {
            notes.extend(
                NOT_MEASURED.map(|it| format!("{} are left out: {}.", it.score, it.reason)),
            );
        }
        notes
    }
}
