//! An input of a checked function, an answer to it, and their forms in files.

mod json;
mod lines;
mod parse;
mod print;
pub mod shape;
pub mod wire;

pub use lines::{Lines, MAX_LINE_BYTES};
pub use parse::{Line, parse_reply};
pub(crate) use parse::{parse_input, parse_value};
pub(crate) use print::print as print_value;
pub use print::{Style, decimal};

use crate::Function;
use shape::Shape;

/// One call of a checked function.
#[derive(Clone)]
pub struct Case {
    /// What is called.
    pub function: &'static Function,
    /// The parameters that differ from the defaults, as [`Shape::Overrides`].
    pub params: Vec<f64>,
    /// The arguments, in the function's input shape.
    pub input: Vec<f64>,
}

/// What an implementation made of a case.
#[derive(Clone, Debug)]
pub enum Answer {
    /// A result, in the function's output shape.
    Output(Vec<f64>),
    /// No result, for this reason.
    Refusal(String),
    /// A port does not implement the case.
    Unsupported,
    /// It panicked, died, hung or printed rubbish.
    Crash(String),
}

impl Case {
    /// Whether the case runs on the default parameters.
    pub fn uses_defaults(&self) -> bool {
        self.params.len() == 1
    }

    /// Appends the case to a request for Lean, as a group of one.
    pub(crate) fn put(&self, request: &mut Vec<f64>) {
        request.extend(&self.params);
        request.push(1.0);
        request.extend(&self.input);
    }

    /// The cases of a request that a generator wrote.
    pub(crate) fn split(function: &'static Function, mut request: &[f64]) -> Vec<Case> {
        let mut take = |shape: Shape| Some(request.split_off(..shape.span(request)?)?.to_vec());
        let mut cases = Vec::new();
        while let (Some(params), Some(count)) = (take(function.params), take(Shape::Double)) {
            let inputs = (0..count[0] as usize).map_while(|_| take(function.input));
            cases.extend(inputs.map(|input| Case { function, params: params.clone(), input }));
        }
        cases
    }

    /// Equal for the same call, and only then.
    pub(crate) fn key(&self) -> (&'static str, Vec<u64>) {
        let doubles = self.params.iter().chain(&self.input);
        (self.function.name, doubles.map(|&double| bits(double)).collect())
    }
}

/// The bits of a double, with one NaN for all. Two doubles agree when these are equal.
#[inline]
pub fn bits(double: f64) -> u64 {
    if double.is_nan() { 0x7ff8_0000_0000_0000 } else { double.to_bits() }
}

/// Someone else's text, without the characters that would steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}

/// The start of such a text, on one line.
pub(crate) fn excerpt(text: &str) -> String {
    let text = text.trim();
    let end = text.char_indices().nth(80).map_or(text.len(), |(at, _)| at);
    printable(&text[..end]).replace('\n', " ") + if end < text.len() { "…" } else { "" }
}

/// Whether two runs of doubles agree.
pub(crate) fn agree(a: &[f64], b: &[f64]) -> bool {
    // No early exit, so that the loop is vectorised.
    a.len() == b.len() && a.iter().zip(b).fold(true, |same, (&a, &b)| same & (bits(a) == bits(b)))
}
