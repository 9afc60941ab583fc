//! What came of a replay.

use std::collections::BTreeMap;

use fieldproof_cases::divergence::Diverged;
use serde::Serialize;

use super::proto::Flatten;

/// A report lists so many divergences and problems, and counts the rest.
const MOST_LISTED: usize = 1000;
/// It lists so many fields of one record.
const MOST_FIELDS: usize = 32;
/// It keeps so many characters of a problem, which may quote the log.
const LONGEST_PROBLEM: usize = 400;

/// What came of a replay. Its size does not grow with the log.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Replayed {
    /// The version of this report.
    pub format: u32,
    /// A decision was computed again, nothing differs, and nothing before the end is missing.
    pub ok: bool,
    /// The count of the missions.
    pub missions: u64,
    /// The count of the decisions that were computed again.
    pub decisions: u64,
    /// Of those that could not be, since something that they follow from is lost.
    pub unchecked: u64,
    /// Of the simulated states that were compared.
    pub states: u64,
    /// Of the events.
    pub events: u64,
    /// Of the decisions and the states that differ.
    pub differing: u64,
    /// The first fields that differ.
    pub divergences: Vec<Divergence>,
    /// The count of the problems.
    pub problem_count: u64,
    /// The first of them: what is damaged, missing, repeated or out of place.
    pub problems: Vec<String>,
    /// Whether the log ends before its writer had closed it.
    pub cut_off: bool,
    /// Whether the writer closed it before the work was done.
    pub interrupted: bool,
    /// The mission and the step of the last decision.
    pub last: Option<Place>,
    /// The calls that Lean checked.
    pub lean_calls: u64,
    /// The same by function.
    pub lean_functions: BTreeMap<String, u64>,
    /// The version of the product that wrote the log.
    pub written_by: String,
}

/// One control step of a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    /// Its mission.
    pub mission: u64,
    /// Counting from 1.
    pub step: u64,
}

/// Something that does not come out as it should.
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
    /// Where.
    #[serde(flatten)]
    pub place: Place,
    /// As in `command.speed`.
    pub field: String,
    /// What the log has, or `none`.
    pub recorded: String,
    /// What comes out now.
    pub recomputed: String,
}

impl std::fmt::Display for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "mission {}, step {}", self.mission, self.step)
    }
}

impl Replayed {
    pub(super) fn problem(&mut self, problem: String) {
        self.problem_count += 1;
        if self.problems.len() < MOST_LISTED {
            self.problems.push(format!("{problem:.LONGEST_PROBLEM$}"));
        }
    }

    /// Notes each field in which two messages differ, and tells whether they agree.
    pub(super) fn compare<M: Flatten + prost::Message>(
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
        let room = MOST_LISTED.saturating_sub(self.divergences.len()).min(MOST_FIELDS);
        self.divergences.extend(changed.take(room).map(|field| {
            let [recorded, recomputed] = [&old, &new]
                .map(|values| format!("{:.80}", values.get(field).map_or("none", |value| value)));
            Divergence::Recorded(Difference { place, field: field.clone(), recorded, recomputed })
        }));
        false
    }

    /// Gives the verdict, once all is in.
    pub(super) fn judged(mut self) -> Self {
        if self.decisions == 0 {
            self.problem("there is no decision to compute again".into());
        }
        self.format = fieldproof_files::format::REPORT;
        self.ok = self.divergences.is_empty() && self.problem_count == 0 && self.unchecked == 0;
        self
    }
}
