//! Compares a subject with stored answers. It needs no Lean.

use std::collections::BTreeMap;
use std::sync::Arc;

use fieldproof_cases::divergence::{Class, Divergence, compare};
use fieldproof_cases::{Answer, Case};
use serde::Serialize;

use super::file::Located;
use crate::error::Error;
use crate::shrink::complexity;
use crate::subject::Subject;

/// A batch of long tables ends early, at about this many doubles.
const BATCH_DOUBLES: usize = 1 << 20;

/// How a subject did on stored cases.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Replay<'r> {
    /// Whether some case passed, and each other one was skipped.
    pub ok: bool,
    /// The cases with the stored answer.
    pub passed: u64,
    /// The cases with another answer.
    pub failed: u64,
    /// The cases that a port does not support.
    pub skipped: u64,
    /// The cases after a port's crash, or after an interruption.
    pub not_run: u64,
    /// The passed and failed cases of each function that has some.
    pub compared_by_function: BTreeMap<&'r str, u64>,
    /// The skipped cases of each function that has some.
    pub skipped_by_function: BTreeMap<&'r str, u64>,
    /// The simplest failed case of each kind.
    pub divergences: Vec<Divergence>,
    /// The complexity of the case of each divergence.
    #[serde(skip)]
    shown: Vec<usize>,
}

/// A stored answer, and where it stands.
struct Expected {
    answer: Answer,
    file: Arc<str>,
    number: usize,
    /// The line's `why`, as JSON.
    why: Option<String>,
}

/// Runs the subject on each stored case, one batch at a time. The first bad line is an error.
pub fn replay<'r>(
    stored: impl IntoIterator<Item = Result<Located<'r>, Error>>,
    subject: &Subject,
) -> Result<Replay<'r>, Error> {
    let (mut stored, mut result) = (stored.into_iter().fuse(), Replay::default());
    loop {
        let (cases, expected) = next_batch(&mut stored, subject.batch_cases())?;
        if cases.is_empty() {
            result.ok = result.passed > 0 && result.failed == 0 && result.not_run == 0;
            return Ok(result);
        }
        let answers =
            if result.has_ended(subject) { Vec::new() } else { subject.answers(&cases)? };
        result.not_run += (cases.len() - answers.len()) as u64;
        for ((case, expected), actual) in cases.iter().zip(&expected).zip(&answers) {
            result.judge(case, expected, actual, subject);
        }
    }
}

fn next_batch<'r>(
    stored: &mut impl Iterator<Item = Result<Located<'r>, Error>>,
    most: usize,
) -> Result<(Vec<Case<'r>>, Vec<Expected>), Error> {
    let (mut cases, mut expected, mut doubles) = (Vec::new(), Vec::new(), 0);
    while cases.len() < most
        && doubles < BATCH_DOUBLES
        && let Some(Located { file, number, line }) = stored.next().transpose()?
    {
        let Some(answer) = line.answer else {
            let cause = "the case has no `out` or `error`; `pin` gets it from Lean";
            return Err(Error::Input(format!("{file}:{number}: {cause}")));
        };
        doubles += line.case.input.len();
        cases.push(line.case);
        let why = line.notes.into_iter().find(|note| note.0 == "why").map(|note| note.1);
        expected.push(Expected { answer, file, number, why });
    }
    Ok((cases, expected))
}

impl<'r> Replay<'r> {
    /// A port that has crashed or was interrupted is not asked again.
    fn has_ended(&self, subject: &Subject) -> bool {
        let crashed = self.divergences.iter().any(|known| known.kind.class == Class::Crash);
        self.not_run > 0 || (crashed && subject.port().is_some())
    }

    fn judge(&mut self, case: &Case<'r>, expected: &Expected, actual: &Answer, subject: &Subject) {
        let name = case.function.name;
        if matches!(actual, Answer::Unsupported) {
            self.skipped += 1;
            *self.skipped_by_function.entry(name).or_default() += 1;
            return;
        }
        *self.compared_by_function.entry(name).or_default() += 1;
        let Some((kind, _)) = compare(case.function, &expected.answer, actual) else {
            self.passed += 1;
            return;
        };
        self.failed += 1;
        let same = |known: &Divergence| known.function == name && known.kind == kind;
        let (place, complexity) = (self.divergences.iter().position(same), complexity(case));
        let shown = |count| {
            let new = Divergence::new(case, &expected.answer, actual, subject.port())?;
            let (file, first_case) = (Some(expected.file.to_string()), expected.number as u64);
            let why = expected.why.as_ref().and_then(|why| serde_json::from_str(why).ok());
            Some(Divergence { count, file, first_case, why, ..new })
        };
        let Some(place) = place else {
            self.divergences.extend(shown(1));
            return self.shown.push(complexity);
        };
        let known = &mut self.divergences[place];
        known.count += 1;
        if complexity < self.shown[place]
            && let Some(plainer) = shown(known.count)
        {
            (*known, self.shown[place]) = (plainer, complexity);
        }
    }
}
