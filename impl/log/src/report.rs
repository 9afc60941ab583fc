//! The report of a replay.

use std::collections::BTreeMap;

use fieldproof_cases::divergence::{Compared, Diverged};
use serde::Serialize;

use crate::proto::Flatten;

/// A report lists so many divergences and problems, and counts the rest.
const MAX_LISTED: usize = 1000;
/// A report lists so many fields of one record.
const MAX_FIELDS: usize = 32;
/// A report keeps so many characters of a problem, which may quote the log.
const MAX_PROBLEM_CHARS: usize = 400;

/// The report of a replay. Its size does not grow with the log.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Replayed {
    /// The version of this report.
    pub format: u32,
    /// Whether a decision was computed again, nothing differs, and nothing before the end is missing.
    pub ok: bool,
    /// The count of the missions.
    pub missions: u64,
    /// The count of the decisions that were computed again.
    pub decisions: u64,
    /// The count of the decisions that could not be computed, since one of their inputs is lost.
    pub unchecked: u64,
    /// The count of the simulated states that were compared.
    pub states: u64,
    /// The count of the events.
    pub events: u64,
    /// The count of the decisions and the states that differ.
    pub differing: u64,
    /// The first fields that differ.
    pub divergences: Vec<Divergence>,
    /// The count of the problems.
    pub problem_count: u64,
    /// The first problems: what is damaged, missing, repeated or out of place.
    pub problems: Vec<String>,
    /// Whether the log ends before its writer had closed it.
    pub cut_off: bool,
    /// Whether the writer closed the log before the work was done.
    pub interrupted: bool,
    /// The mission and the step of the last decision.
    pub last: Option<Place>,
    /// The calls that Lean checked.
    pub lean_calls: u64,
    /// The calls that Lean checked, by function.
    pub lean_functions: BTreeMap<String, u64>,
    /// The version of the product that wrote the log.
    pub written_by: String,
}

/// One control step of a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    /// The number of the mission.
    pub mission: u64,
    /// The step in the mission, from 1.
    pub step: u64,
}

/// A value that a replay computes differently.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Divergence {
    /// The log has one value, and the Rust gives another.
    Recorded(Difference),
    /// Lean answers a checked call otherwise than the Rust.
    Lean(Box<Diverged>),
}

/// One field that differs. Values are text, which has room for NaN, the infinities and `-0.0`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Difference {
    /// The step at which the field differs.
    #[serde(flatten)]
    pub place: Place,
    /// The path of the field, as in `command.speed`.
    pub field: String,
    /// What the log has, or `none`.
    pub recorded: String,
    /// What the replay computes, or `none`.
    pub recomputed: String,
}

impl std::fmt::Display for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "mission {}, step {}", self.mission, self.step)
    }
}

impl Replayed {
    /// Adds Lean's comparison of the checked calls.
    pub fn with_lean(mut self, Compared { calls, divergences }: Compared) -> Self {
        self.ok &= divergences.is_empty();
        self.divergences.extend(divergences.into_iter().map(Box::new).map(Divergence::Lean));
        Self { lean_calls: calls.values().sum(), lean_functions: calls, ..self }
    }

    pub(crate) fn problem(&mut self, problem: String) {
        self.problem_count += 1;
        if self.problems.len() < MAX_LISTED {
            self.problems.push(format!("{problem:.MAX_PROBLEM_CHARS$}"));
        }
    }

    /// Notes each field in which two messages differ, and tells whether they agree.
    pub(crate) fn compare<M: Flatten + prost::Message>(
        &mut self,
        place: Place,
        recorded: &M,
        recomputed: &M,
    ) -> bool {
        if recorded.encode_to_vec() == recomputed.encode_to_vec() {
            return true;
        }
        let [recorded, recomputed] = [recorded, recomputed].map(|message| {
            let mut values = Vec::new();
            message.flatten("", &mut values);
            values
        });
        if recorded == recomputed {
            // Only the bits of a NaN differ, which depend on the processor.
            return true;
        }
        self.differing += 1;
        let [old, new]: [BTreeMap<_, _>; 2] =
            [&recorded, &recomputed].map(|values| values.iter().map(|(a, b)| (a, b)).collect());
        let added = recomputed.iter().filter(|(field, _)| !old.contains_key(field));
        let fields = recorded.iter().chain(added).map(|(field, _)| field);
        let changed = fields.filter(|field| old.get(field) != new.get(field));
        let room = MAX_LISTED.saturating_sub(self.divergences.len()).min(MAX_FIELDS);
        self.divergences.extend(changed.take(room).map(|field| {
            let [recorded, recomputed] = [&old, &new]
                .map(|values| format!("{:.80}", values.get(field).map_or("none", |value| value)));
            Divergence::Recorded(Difference { place, field: field.clone(), recorded, recomputed })
        }));
        false
    }
}
