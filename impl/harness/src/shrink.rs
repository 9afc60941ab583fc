//! Makes a diverging case as simple as it can be while it still diverges in the same way.

use std::collections::HashSet;

use crate::cases::shape::{Part, Shape};
use crate::divergence::{Kind, compare};
use crate::port::HANG;
use crate::{Answer, Case, Error, Oracle, Subject};

/// Each round makes the case strictly simpler, and may start a port once.
const MAX_ROUNDS: usize = 300;

/// The most candidates of one round. Each is a copy of the case.
const MAX_CANDIDATES: usize = 4096;

/// A diverging case with both answers.
#[derive(Clone)]
pub(crate) struct Witness {
    pub(crate) case: Case,
    pub(crate) expected: Answer,
    pub(crate) actual: Answer,
}

pub(crate) fn shrink(
    mut best: Witness,
    kind: &Kind,
    oracle: Oracle,
    subject: &Subject,
) -> Result<Witness, Error> {
    // Each try would cost a whole timeout.
    if matches!(&best.actual, Answer::Crash(cause) if cause.starts_with(HANG)) {
        return Ok(best);
    }
    for _ in 0..MAX_ROUNDS {
        let first = |candidates| first_diverging(&best.case, candidates, kind, oracle, subject);
        let simpler = match first(simplified(&best.case))? {
            None => first(solved_again(&best.case, oracle))?,
            found => found,
        };
        let Some(simpler) = simpler else { break };
        best = simpler;
    }
    Ok(best)
}

/// The simplest candidate that is simpler than `case` and diverges as it does.
fn first_diverging(
    case: &Case,
    candidates: Vec<Case>,
    kind: &Kind,
    oracle: Oracle,
    subject: &Subject,
) -> Result<Option<Witness>, Error> {
    let (limit, mut seen) = (complexity(case), HashSet::new());
    let usable =
        candidates.into_iter().filter(|case| case.function.check_params(&case.params).is_ok());
    let mut candidates: Vec<Case> =
        usable.filter(|case| seen.insert(case.key()) && complexity(case) < limit).collect();
    candidates.sort_by_cached_key(complexity);
    candidates.truncate(MAX_CANDIDATES);
    let actual = subject.answers(&candidates)?;
    for (case, actual) in candidates.into_iter().zip(actual) {
        let expected = oracle.answer(&case)?;
        if compare(case.function, &expected, &actual).is_some_and(|(found, _)| found == *kind) {
            return Ok(Some(Witness { case, expected, actual }));
        }
    }
    Ok(None)
}

/// Roughly the length of the case in print.
fn complexity(case: &Case) -> usize {
    let of = |shape: Shape, wire: &[f64]| -> usize {
        let part = |part: &Part| match (part.shape, wire[part.at]) {
            (Shape::Double, value) => {
                let rank = [0.0, 1.0].iter().position(|&plain| plain == value);
                4 * format!("{value:?}").len()
                    + rank.unwrap_or(if value.is_finite() { 2 } else { 3 })
            }
            (Shape::List(_) | Shape::Overrides(_), length) => 64 * length as usize,
            (_, count) => count.min(32.0) as usize + (count + 1.0).log2() as usize,
        };
        shape.parts(wire).iter().map(part).sum()
    };
    of(case.function.params, &case.params) + of(case.function.input, &case.input)
}

/// The case with one value plainer, or one item fewer.
fn simplified(case: &Case) -> Vec<Case> {
    let params =
        edits(case.function.params, &case.params).map(|params| Case { params, ..case.clone() });
    let inputs =
        edits(case.function.input, &case.input).map(|input| Case { input, ..case.clone() });
    params.chain(inputs).collect()
}

/// An input on a computed threshold falls off it when another value changes. These candidates are
/// simplified and then put back onto each threshold.
fn solved_again(case: &Case, oracle: Oracle) -> Vec<Case> {
    let aims = case.function.aims.len();
    let simplified = simplified(case);
    let stride = (3 * aims * simplified.len()).div_ceil(2 * MAX_CANDIDATES).max(1);
    let starts = simplified.iter().step_by(stride);
    let tries = starts
        .flat_map(|case| (0..aims).flat_map(move |aim| [0, -1, 1].map(|ulps| (case, aim, ulps))));
    tries.filter_map(|(case, aim, ulps)| case.function.aim(case, aim, ulps, Some(oracle))).collect()
}

fn edits(shape: Shape, wire: &[f64]) -> impl Iterator<Item = Vec<f64>> {
    shape.parts(wire).into_iter().flat_map(move |part| {
        let replaced = plainer(part.shape, wire[part.at]).into_iter().map(|value| {
            let mut wire = wire.to_vec();
            wire[part.at] = value;
            wire
        });
        let shortened = (0..part.items.len()).flat_map(|index| {
            [
                without(wire.to_vec(), &part, index),
                without_in_each(shape, wire, part.items.len(), index),
            ]
        });
        replaced.chain(shortened).collect::<Vec<_>>()
    })
}

fn plainer(shape: Shape, value: f64) -> Vec<f64> {
    match shape {
        Shape::Double => {
            let rounded =
                [0, 1, 2, 3, 5, 8, 12, 15].map(|digits| format!("{value:.digits$e}").parse());
            let plain = [0.0, 1.0, -1.0, 2.0, 9.0, 0.1, value.abs(), value.trunc(), f64::INFINITY];
            plain.into_iter().chain(rounded.into_iter().flatten()).collect()
        }
        Shape::List(_) | Shape::Overrides(_) => Vec::new(),
        _ => [0.0, 1.0, (value / 2.0).floor(), value - 1.0]
            .into_iter()
            .filter(|n| (0.0..value).contains(n))
            .collect(),
    }
}

fn without(mut wire: Vec<f64>, list: &Part, index: usize) -> Vec<f64> {
    wire.drain(list.items[index].clone());
    wire[list.at] -= 1.0;
    wire
}

/// Drops one index from each list of some length: a row of a table, or an option of a matrix.
fn without_in_each(shape: Shape, wire: &[f64], length: usize, index: usize) -> Vec<f64> {
    let mut wire = wire.to_vec();
    while let Some(list) = shape.parts(&wire).iter().find(|part| part.items.len() == length) {
        wire = without(wire, list, index);
    }
    wire
}
