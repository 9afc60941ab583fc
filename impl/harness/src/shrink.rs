//! Makes a diverging case as simple as it can be while it still has the same kind of divergence.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use fieldproof_cases::divergence::{Kind, compare};
use fieldproof_cases::shape::{Part, Shape};
use fieldproof_cases::{Answer, Case};

use crate::error::Error;
use crate::oracle::Oracle;
use crate::port::{BATCH_CASES, HANG};
use crate::subject::Subject;

/// Each round makes the case strictly simpler, and may start a port a few times.
const MAX_ROUNDS: usize = 300;

/// The most doubles in all candidates together. It bounds the time, also for a long table, and
/// unlike a clock it gives the same result on each run.
const BUDGET: usize = 3_000_000;

/// A diverging case with both answers.
#[derive(Clone)]
pub(crate) struct Witness<'r> {
    pub(crate) case: Case<'r>,
    pub(crate) expected: Answer,
    pub(crate) actual: Answer,
}

struct Search<'a> {
    kind: &'a Kind,
    oracle: Oracle,
    subject: &'a Subject,
    budget: usize,
}

pub(crate) fn shrink<'r>(
    mut best: Witness<'r>,
    kind: &Kind,
    oracle: Oracle,
    subject: &Subject,
) -> Result<Witness<'r>, Error> {
    // Each try would cost a whole timeout.
    if matches!(&best.actual, Answer::Crash(cause) if cause.starts_with(HANG)) {
        return Ok(best);
    }
    let mut search = Search { kind, oracle, subject, budget: BUDGET };
    for _ in 0..MAX_ROUNDS {
        let case = &best.case;
        let mut simpler = search.first(case, edited(case, shorter))?;
        if simpler.is_none() {
            simpler = search.first(case, edited(case, plainer))?;
        }
        if simpler.is_none() {
            simpler = search.first(case, solved_again(case, oracle))?;
        }
        let Some(simpler) = simpler else { break };
        best = simpler;
    }
    Ok(best)
}

impl Search<'_> {
    /// The simplest candidate that is simpler than `case` and diverges as it does.
    fn first<'r>(
        &mut self,
        case: &Case,
        candidates: impl Iterator<Item = Case<'r>>,
    ) -> Result<Option<Witness<'r>>, Error> {
        let size = case.params.len() + case.input.len();
        let candidates: Vec<Case> = candidates.take(self.budget / 4 / size).collect();
        self.budget -= size * candidates.len();
        let (limit, mut seen) = (complexity(case), HashSet::new());
        let usable = candidates.into_iter().filter(|case| {
            case.function.implementation.check_params(&case.params).is_ok()
                && seen.insert(case.key())
        });
        let mut ranked: Vec<_> = usable.map(|case| (complexity(&case), case)).collect();
        ranked.retain(|ranked| ranked.0 < limit);
        ranked.sort_by_key(|ranked| ranked.0);
        let candidates: Vec<Case> =
            ranked.into_iter().take(BATCH_CASES).map(|ranked| ranked.1).collect();
        let actual = self.subject.answers(&candidates)?;
        for (case, actual) in candidates.into_iter().zip(actual) {
            let expected = self.oracle.answer(&case)?;
            let found = compare(case.function, &expected, &actual);
            if found.is_some_and(|(kind, _)| kind == *self.kind) {
                return Ok(Some(Witness { case, expected, actual }));
            }
        }
        Ok(None)
    }
}

/// Roughly the length of the case in print.
pub(crate) fn complexity(case: &Case) -> usize {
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

/// The other wires that one part of a wire gives rise to.
type Edit = fn(Shape, &[f64], &Part) -> Vec<Vec<f64>>;

/// The case with each of its parts edited in turn.
fn edited<'r>(case: &Case<'r>, edit: Edit) -> impl Iterator<Item = Case<'r>> {
    fn all(shape: Shape, wire: &[f64], edit: Edit) -> impl Iterator<Item = Vec<f64>> {
        shape.parts(wire).into_iter().flat_map(move |part| edit(shape, wire, &part))
    }
    let params = all(case.function.params, &case.params, edit);
    let inputs = all(case.function.input, &case.input, edit);
    let params = params.map(|params| Case { params, ..case.clone() });
    params.chain(inputs.map(|input| Case { input, ..case.clone() }))
}

/// An input on a computed threshold falls off it when another value changes. These candidates are
/// made plainer and then put back onto each threshold.
fn solved_again<'r>(case: &Case<'r>, oracle: Oracle) -> impl Iterator<Item = Case<'r>> {
    edited(case, plainer).flat_map(move |case| {
        let tries = (0..case.function.boundaries.len()).flat_map(|at| [(at, 0), (at, -1), (at, 1)]);
        tries.filter_map(move |(at, ulps)| case.at_boundary(at, ulps, Some(&oracle)))
    })
}

fn plainer(_: Shape, wire: &[f64], part: &Part) -> Vec<Vec<f64>> {
    let value = wire[part.at];
    let values: Vec<f64> = match part.shape {
        Shape::Double if value.to_bits() == 0 => Vec::new(),
        Shape::Double => {
            let rounded = [0, 1, 2, 4, 8, 14].map(|digits| format!("{value:.digits$e}").parse());
            let plain = [0.0, 1.0, -1.0, 2.0, 9.0, value.abs(), f64::INFINITY];
            plain.into_iter().chain(rounded.into_iter().flatten()).collect()
        }
        Shape::List(_) | Shape::Overrides(_) => Vec::new(),
        _ => {
            let smaller = [0.0, 1.0, (value / 2.0).floor(), value - 1.0];
            smaller.into_iter().filter(|count| (0.0..value).contains(count)).collect()
        }
    };
    let with = |value| [&wire[..part.at], &[value], &wire[part.at + 1..]].concat();
    values.into_iter().map(with).collect()
}

/// A list without a half, a quarter or a smaller run of its items, and without an end item.
fn shorter(shape: Shape, wire: &[f64], list: &Part) -> Vec<Vec<f64>> {
    let length = list.items.len();
    let sizes = [2, 4, 8, 32].map(|parts| length.div_ceil(parts).max(1)).into_iter();
    let runs = sizes.flat_map(|size| {
        (0..length).step_by(size).map(move |start| start..length.min(start + size))
    });
    let ends = (length > 0).then(|| [0..1, length - 1..length]).into_iter().flatten();
    let runs: BTreeSet<_> = runs.chain(ends).map(|run| (run.start, run.end)).collect();
    let cut = |run: Range<usize>| {
        [without(wire.to_vec(), list, run.clone()), without_in_each(shape, wire, length, run)]
    };
    runs.into_iter().flat_map(|(start, end)| cut(start..end)).collect()
}

fn without(mut wire: Vec<f64>, list: &Part, run: Range<usize>) -> Vec<f64> {
    wire.drain(list.items[run.start].start..list.items[run.end - 1].end);
    wire[list.at] -= run.len() as f64;
    wire
}

/// Drops a run from each list of some length: rows of a table, or options of a matrix.
fn without_in_each(shape: Shape, wire: &[f64], length: usize, run: Range<usize>) -> Vec<f64> {
    let mut wire = wire.to_vec();
    while let Some(list) = shape.parts(&wire).iter().find(|part| part.items.len() == length) {
        wire = without(wire, list, run.clone());
    }
    wire
}
