//! How two answers differ, and the report of it.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use fieldproof_files::words::printable;
use float_cmp::Ulps;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::case::{Answer, Case};
use crate::function::Function;
use crate::json::print::{Style, decimal};
use crate::shape::Shape;
use crate::wire::{agree, bits};

/// A relative difference of up to this is rounding. It is wide enough for a pass through `f32`.
const ROUNDING_SHARE: f64 = 1e-6;

/// An absolute difference of up to this is rounding, as is left when two ordinary numbers cancel.
const ROUNDING_SIZE: f64 = 1e-12;

/// The kind of a divergence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    /// The subject panicked, died, hung or printed something unreadable.
    Crash,
    /// One side refuses and the other answers.
    Refusal,
    /// Another number altogether, or another flag, count or list.
    Logic,
    /// One side has NaN.
    Nan,
    /// `0.0` against `-0.0`.
    SignOfZero,
    /// Nearly the same number.
    Rounding,
}

impl fmt::Display for Class {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Crash => "crash",
            Self::Refusal => "refusal",
            Self::Logic => "logic",
            Self::Nan => "NaN",
            Self::SignOfZero => "sign of zero",
            Self::Rounding => "rounding",
        })
    }
}

/// What repeats of one divergence have in common.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Kind {
    /// How the answers differ.
    pub class: Class,
    /// The field of the output that differs, if both sides have one.
    pub field: String,
}

/// One field of two outputs that differs.
pub struct FieldChange<'r> {
    /// The path of the field, such as `items[2]`.
    pub path: String,
    shape: Shape<'r>,
    values: [f64; 2],
}

impl<'r> FieldChange<'r> {
    /// Each differing field, up to the first list whose lengths differ.
    pub fn between(function: &Function<'r>, old: &[f64], new: &[f64]) -> Vec<Self> {
        let mut changes = Vec::new();
        for part in function.output.parts(old) {
            let values = [old[part.at], new[part.at]];
            if bits(values[0]) != bits(values[1]) {
                changes.push(Self { path: part.path, shape: part.shape, values });
                if part.shape.is_list() {
                    break;
                }
            }
        }
        changes
    }

    /// How many doubles apart the two numbers are.
    fn ulps(&self) -> Option<u64> {
        let [old, new] = self.values;
        let is_number = matches!(self.shape, Shape::Double) && !old.is_nan() && !new.is_nan();
        // Measured from zero, so that numbers of opposite signs cannot overflow the count.
        let from_zero = |x: f64| i128::from(x.abs().ulps(&0.0)) * if x < 0.0 { -1 } else { 1 };
        is_number.then(|| from_zero(old).abs_diff(from_zero(new)) as u64)
    }

    fn class(&self) -> Class {
        let [old, new] = self.values;
        let is_near =
            (old - new).abs() <= ROUNDING_SIZE.max(ROUNDING_SHARE * old.abs().min(new.abs()));
        match self.ulps() {
            Some(0) => Class::SignOfZero,
            Some(_) if is_near && (old - new).is_finite() => Class::Rounding,
            None if matches!(self.shape, Shape::Double) => Class::Nan,
            _ => Class::Logic,
        }
    }
}

impl fmt::Display for FieldChange<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [old, new] = self.values.map(|value| match self.shape {
            Shape::Double => decimal(value),
            Shape::Flag => (value == 1.0).to_string(),
            Shape::Choice(words) => words[value as usize].into(),
            Shape::List(_) => format!("a list of {value}"),
            _ => value.to_string(),
        });
        write!(formatter, "{}: {old} -> {new}", self.path)?;
        self.ulps().map_or(Ok(()), |ulps| write!(formatter, " ({})", in_ulps(ulps)))
    }
}

fn in_ulps(ulps: u64) -> String {
    if ulps == 1 { "1 ULP".into() } else { format!("{ulps} ULPs") }
}

/// How `actual` differs from `expected`, with the distance in ULPs if it is rounding. Two refusals
/// agree whatever their words, and an unsupported case differs from nothing.
pub fn compare(
    function: &Function,
    expected: &Answer,
    actual: &Answer,
) -> Option<(Kind, Option<u64>)> {
    let whole = |class| Some((Kind { class, field: String::new() }, None));
    match (expected, actual) {
        (_, Answer::Crash(_)) => whole(Class::Crash),
        (_, Answer::Unsupported) | (Answer::Refusal(_), Answer::Refusal(_)) => None,
        (Answer::Output(expected), Answer::Output(actual)) if agree(expected, actual) => None,
        (Answer::Output(expected), Answer::Output(actual)) => {
            let changes = FieldChange::between(function, expected, actual);
            // A flag that differs beside a number is most likely a result of it.
            let change =
                changes.iter().min_by_key(|change| !matches!(change.shape, Shape::Double))?;
            let class = change.class();
            let field = change.path.split('[').next()?.into();
            Some((Kind { class, field }, change.ulps().filter(|_| class == Class::Rounding)))
        }
        _ => whole(Class::Refusal),
    }
}

/// A case on which the subject does not compute what Lean does.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Divergence {
    /// The checked function.
    #[serde(rename = "fn")]
    pub function: String,
    /// How the answers differ.
    #[serde(flatten)]
    pub kind: Kind,
    /// The distance in ULPs, if the class is rounding.
    pub ulps: Option<u64>,
    /// How many cases have this kind of divergence.
    pub count: u64,
    /// The shown case's line in `file`, or the first such case's number in a campaign, from 1.
    pub first_case: u64,
    /// The golden file that holds the case, or the file to which it was saved.
    pub file: Option<String>,
    /// Why the case was stored, if its line says so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    /// The input of the case.
    #[serde(rename = "in")]
    pub input: Value,
    /// Lean's answer.
    pub expected: Value,
    /// The subject's answer.
    pub actual: Value,
    /// The case with Lean's answer, as a line of a golden file.
    pub case: String,
    /// A shell command that shows the divergence again.
    pub replay: String,
}

impl Divergence {
    /// The report of a case, if the answers differ. It counts as one case, and as the first.
    /// `port` is the command of the subject, unless that is the function's own implementation.
    pub fn new(
        case: &Case,
        expected: &Answer,
        actual: &Answer,
        port: Option<&str>,
    ) -> Option<Self> {
        let (kind, ulps) = compare(case.function, expected, actual)?;
        let value = |json: String| serde_json::from_str(&json).unwrap_or_default();
        let mut line = String::new();
        case.print_line(Some(expected), Style::Decimal, &mut line);
        Some(Self {
            function: case.function.name.into(),
            kind,
            ulps,
            count: 1,
            first_case: 1,
            file: None,
            why: None,
            input: value(case.input_json(Style::Decimal)),
            expected: value(expected.json(case.function, Style::Decimal)),
            actual: value(actual.json(case.function, Style::Decimal)),
            replay: replay_command(&line, port),
            case: case.line(Some(expected)),
        })
    }

    /// The function and the kind, such as `area: rounding in value (1 ULP)`.
    pub fn title(&self) -> String {
        let field = if self.kind.field.is_empty() { "" } else { " in " };
        let ulps = self.ulps.map(|ulps| format!(" ({})", in_ulps(ulps))).unwrap_or_default();
        format!("{}: {}{field}{}{ulps}", self.function, self.kind.class, self.kind.field)
    }
}

/// A shell command that compares a subject on one line of a golden file.
fn replay_command(line: &str, port: Option<&str>) -> String {
    // Someone who ran `cargo run` has no `fieldproof` on the path.
    let called = std::env::args_os().next().map(|program| program.to_string_lossy().into_owned());
    let called = called.filter(|program| Path::new(program).ends_with("fieldproof"));
    let mut words = vec![called.as_deref().unwrap_or("fieldproof"), "check", "--file", "-"];
    words.extend(port.into_iter().flat_map(|command| ["--against", command]));
    let quote = |words: &[&str]| shlex::try_join(words.iter().copied()).unwrap_or_default();
    format!("{} | {}", quote(&["echo", line]), quote(&words))
}

impl fmt::Display for Divergence {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let cases = if self.count == 1 { "case" } else { "cases" };
        writeln!(formatter, "{}, {} {cases}", self.title(), self.count)?;
        if let Some(why) = &self.why {
            writeln!(formatter, "  why       {}", printable(why))?;
        }
        writeln!(formatter, "  input     {}", self.input)?;
        writeln!(formatter, "  expected  {}", self.expected)?;
        writeln!(formatter, "  actual    {}", self.actual)?;
        write!(formatter, "  replay    {}", self.replay)
    }
}

/// The first call of a running system that diverged with one kind of divergence.
#[derive(Clone, Debug, Serialize)]
pub struct Diverged {
    /// The number of the run that made the call.
    #[serde(rename = "mission")]
    pub run: usize,
    /// The step that made the call, from 1. A call before the first step has 0.
    pub step: u64,
    /// The call and both answers. `first_case` counts the run's calls of the function.
    #[serde(flatten)]
    pub divergence: Divergence,
}

/// The calls of a running system that were compared. Its size does not grow with their count.
#[derive(Clone, Debug, Default)]
pub struct Compared {
    /// The count of calls of each function.
    pub calls: BTreeMap<String, u64>,
    /// The first divergence of each function and kind.
    pub divergences: Vec<Diverged>,
}

impl Compared {
    /// Merges the results of later calls into these.
    pub fn add(&mut self, later: Self) {
        for (name, count) in later.calls {
            *self.calls.entry(name).or_default() += count;
        }
        for new in later.divergences {
            let Divergence { function, kind, count, .. } = &new.divergence;
            match self.known(function, kind) {
                Some(known) => known.count += count,
                None => self.divergences.push(new),
            }
        }
    }

    /// The divergence of a function and a kind, if there has been one.
    pub fn known(&mut self, function: &str, kind: &Kind) -> Option<&mut Divergence> {
        let mut known = self.divergences.iter_mut().map(|known| &mut known.divergence);
        known.find(|known| known.function == function && known.kind == *kind)
    }
}
