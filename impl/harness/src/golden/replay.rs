//! Compares a subject with stored answers. It needs no Lean.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Located;
use crate::divergence::{Divergence, compare};
use crate::{Answer, Error, Subject};

/// How a subject did on stored cases.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Replay {
    /// Whether some case passed, and each other one was skipped.
    pub ok: bool,
    /// The cases with the stored answer.
    pub passed: u64,
    /// The cases with another.
    pub failed: u64,
    /// The cases that a port does not support.
    pub skipped: u64,
    /// The cases after a port's crash, or after an interruption.
    pub not_run: u64,
    /// The skipped cases of each function that has some.
    pub skipped_by_function: BTreeMap<&'static str, u64>,
    /// The first failed case of each kind.
    pub divergences: Vec<Divergence>,
}

fn stored_answer(golden: &Located) -> Result<&Answer, Error> {
    golden.line.answer.as_ref().ok_or_else(|| {
        let place = format!("{}:{}", golden.file, golden.number);
        Error::Input(format!("{place}: the case has no `out` or `error`; `pin` gets it from Lean"))
    })
}

/// Puts each case to the subject.
pub fn replay(stored: &[Located], subject: &Subject) -> Result<Replay, Error> {
    let expected = stored.iter().map(stored_answer).collect::<Result<Vec<_>, _>>()?;
    let cases: Vec<_> = stored.iter().map(|golden| golden.line.case.clone()).collect();
    let answers = subject.answers(&cases)?;
    let mut result = Replay { not_run: (cases.len() - answers.len()) as u64, ..Replay::default() };
    for ((golden, expected), actual) in stored.iter().zip(expected).zip(&answers) {
        let case = &golden.line.case;
        if matches!(actual, Answer::Unsupported) {
            result.skipped += 1;
            *result.skipped_by_function.entry(case.function.name).or_default() += 1;
            continue;
        }
        let Some((kind, _)) = compare(case.function, expected, actual) else {
            result.passed += 1;
            continue;
        };
        result.failed += 1;
        match result
            .divergences
            .iter_mut()
            .find(|known| known.function == case.function.name && known.kind == kind)
        {
            Some(known) => known.count += 1,
            None => result.divergences.extend(
                Divergence::new(case, expected, actual, subject).map(|new| Divergence {
                    file: Some(golden.file.to_string()),
                    first_case: golden.number as u64,
                    ..new
                }),
            ),
        }
    }
    result.ok = result.passed > 0 && result.failed == 0 && result.not_run == 0;
    Ok(result)
}
