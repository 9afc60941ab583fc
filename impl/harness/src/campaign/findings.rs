//! What the compared cases of one function have shown so far.

use std::collections::BTreeMap;
use std::time::Duration;

use fieldproof_cases::divergence::{Class, Kind, compare};
use fieldproof_cases::{Answer, Case, Function, Tally};

use super::report::FunctionReport;
use crate::error::Error;
use crate::oracle::Oracle;
use crate::shrink::Witness;
use crate::subject::{Subject, catch_panic};

/// The cases with one kind of divergence.
pub(super) struct Group<'r> {
    pub(super) count: u64,
    pub(super) first_case: u64,
    pub(super) witness: Witness<'r>,
}

/// What some blocks of one function showed. Its size does not grow with their number.
#[derive(Default)]
pub(super) struct Findings<'r> {
    pub(super) compared: u64,
    pub(super) skipped: u64,
    /// A port died, hung or printed something unreadable, so it is not asked again.
    pub(super) port_failed: bool,
    pub(super) groups: BTreeMap<Kind, Group<'r>>,
    pub(super) tally: Tally,
}

impl<'r> Findings<'r> {
    pub(super) fn add(&mut self, other: Self) {
        self.compared += other.compared;
        self.skipped += other.skipped;
        self.port_failed |= other.port_failed;
        self.tally.add(&other.tally);
        other.groups.into_iter().for_each(|(kind, group)| self.group(kind, group));
    }

    /// Adds cases to the group of their kind, which keeps the earliest as its witness.
    fn group(&mut self, kind: Kind, mut new: Group<'r>) {
        if let Some(known) = self.groups.remove(&kind) {
            let count = known.count + new.count;
            new = Group { count, ..if new.first_case < known.first_case { new } else { known } };
        }
        self.groups.insert(kind, new);
    }

    pub(super) fn report(&self, function: &Function, time: Duration) -> FunctionReport {
        FunctionReport {
            name: function.name.into(),
            cases: self.compared,
            skipped: self.skipped,
            seconds: time.as_secs_f64(),
            hits: self.tally.hits(&function.branches, &function.refusals),
        }
    }

    /// Compares case by case. Each case comes with its number in the campaign.
    pub(super) fn judge(
        &mut self,
        cases: Vec<(u64, Case<'r>)>,
        oracle: Oracle,
        subject: &Subject,
    ) -> Result<(), Error> {
        let (numbers, cases): (Vec<u64>, Vec<Case>) = cases.into_iter().unzip();
        let answers = subject.answers(&cases)?;
        for ((first_case, case), actual) in numbers.into_iter().zip(cases).zip(answers) {
            if matches!(actual, Answer::Unsupported) {
                self.skipped += 1;
                continue;
            }
            self.compared += 1;
            let code = &case.function.implementation;
            let _ = catch_panic(|| code.call(&case.params, &case.input, Some(&mut self.tally)));
            let expected = oracle.answer(&case)?;
            if let Some((kind, _)) = compare(case.function, &expected, &actual) {
                self.port_failed |= kind.class == Class::Crash && subject.port().is_some();
                let witness = Witness { case, expected, actual };
                self.group(kind, Group { count: 1, first_case, witness });
            }
        }
        Ok(())
    }
}
