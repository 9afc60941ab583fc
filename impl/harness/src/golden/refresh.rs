//! Gets the answers of a golden file from Lean, and says which of them changed.

use fieldproof_cases::divergence::{FieldChange, compare};
use fieldproof_cases::generate::batch::Sample;
use fieldproof_cases::{Answer, Case, Function, Line, Style};
use serde::Serialize;

use super::file::Located;
use crate::error::Error;
use crate::oracle::Oracle;

/// The lines of a function's golden file, as the models are now.
pub fn generate<'r>(function: &'r Function, oracle: Oracle) -> Result<Vec<Line<'r>>, Error> {
    let samples = function.implementation.golden_inputs(&oracle).map_err(Error::Bridge)?;
    let answered = samples.into_iter().map(|Sample { params, input, why }| {
        let case = Case { function, params, input };
        let (id, answer) = (id(&case), Some(oracle.answer(&case)?));
        Ok(Line { case, answer, notes: Vec::new() }.noting("id", &id).noting("why", &why))
    });
    answered.collect()
}

/// A short hash of a case's input.
fn id(case: &Case) -> String {
    blake3::hash(case.line(None).as_bytes()).to_hex()[..6].into()
}

/// Whether an export wrote a line's input. One that a person typed, or copied and changed, has no id
/// or another.
pub fn is_generated(line: &Line) -> bool {
    line.notes.iter().any(|(key, value)| key == "id" && value.trim_matches('"') == id(&line.case))
}

/// A stored case to which Lean now gives another answer.
#[derive(Clone, Debug, Serialize)]
pub struct Changed {
    /// The case's line in the old file.
    pub line: usize,
    /// The case's input, in decimals.
    pub input: String,
    /// Each field that changed, old beside new.
    pub fields: Vec<String>,
}

/// Stored cases with the answers that Lean gives now.
#[derive(Default)]
pub struct Refreshed<'r> {
    /// Each case, in order.
    pub lines: Vec<Line<'r>>,
    /// The cases whose answer is not the stored one.
    pub changed: Vec<Changed>,
}

/// Asks Lean again for each stored case.
pub fn recompute<'r>(stored: &[Located<'r>], oracle: Oracle) -> Result<Refreshed<'r>, Error> {
    let mut refreshed = Refreshed::default();
    for Located { number, line, .. } in stored {
        let (function, new) = (line.case.function, oracle.answer(&line.case)?);
        let whole = |answer: &Answer| answer.json(function, Style::Decimal);
        let fields = match (&line.answer, &new) {
            (Some(old), _) if compare(function, old, &new).is_none() => Vec::new(),
            (Some(Answer::Output(old)), Answer::Output(new)) => {
                FieldChange::between(function, old, new).iter().map(ToString::to_string).collect()
            }
            (Some(old), _) => vec![format!("{} -> {}", whole(old), whole(&new))],
            (None, _) => vec![format!("no answer -> {}", whole(&new))],
        };
        if !fields.is_empty() {
            let input = line.case.input_json(Style::Decimal);
            refreshed.changed.push(Changed { line: *number, input, fields });
        }
        refreshed.lines.push(Line { answer: Some(new), ..line.clone() });
    }
    Ok(refreshed)
}
