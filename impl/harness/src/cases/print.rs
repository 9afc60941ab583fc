//! Writes cases and answers as JSON, one to a line.

use std::fmt::Write;

use super::shape::Shape;
use super::wire::Wire;
use super::{Answer, Case, Line, bits};
use crate::Function;

/// How a double is written. Both read back to the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// As 16 hex digits.
    Bits,
    /// As the shortest decimal, or `"nan"`, `"inf"` or `"-inf"`.
    Decimal,
}

/// A double as a person reads it.
pub fn decimal(double: f64) -> String {
    format!("{double:?}").to_lowercase()
}

impl Case {
    /// The object under `in`.
    pub fn input_json(&self, style: Style) -> String {
        let mut json = String::with_capacity(40 * self.input.len());
        print(self.function.input, &mut &self.input[..], style, &mut json);
        if !self.uses_defaults() {
            json.pop();
            json.push_str(",\"params\":");
            print(self.function.params, &mut &self.params[..], style, &mut json);
            json.push('}');
        }
        json
    }

    /// A line of a file of cases, without its end.
    pub fn line(&self, answer: Option<&Answer>) -> String {
        let mut line =
            format!("{{\"fn\":\"{}\",\"in\":{}", self.function.name, self.input_json(Style::Bits));
        if let Some(answer) = answer {
            line.push(',');
            answer.member(self.function, Style::Bits, &mut line);
        }
        line + "}"
    }
}

impl Line {
    /// The line with one more key, whose value is a text.
    pub fn noting(mut self, key: &str, text: &str) -> Self {
        self.notes.push((key.into(), quoted(text)));
        self
    }

    /// The line as it is stored, without its end.
    pub fn text(&self) -> String {
        let mut text = self.case.line(self.answer.as_ref());
        text.pop();
        text.extend(self.notes.iter().map(|(key, value)| format!(",{}:{value}", quoted(key))));
        text + "}"
    }
}

impl Answer {
    /// The reply that `eval` writes.
    pub fn json(&self, function: &Function, style: Style) -> String {
        let mut json = String::from("{");
        self.member(function, style, &mut json);
        json + "}"
    }

    fn member(&self, function: &Function, style: Style, json: &mut String) {
        match self {
            Self::Output(wire) => {
                json.push_str("\"out\":");
                print(function.output, &mut &wire[..], style, json);
            }
            Self::Refusal(reason) => json.extend(["\"error\":", &quoted(reason)]),
            Self::Crash(cause) => json.extend(["\"crash\":", &quoted(cause)]),
            Self::Unsupported => json.push_str("\"unsupported\":true"),
        }
    }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

pub(crate) fn print(shape: Shape, wire: &mut &[f64], style: Style, json: &mut String) {
    let (brackets, length) = match shape {
        Shape::List(_) => (['[', ']'], usize::take(wire)),
        Shape::Array(length, _) => (['[', ']'], length),
        Shape::Overrides(_) => (['{', '}'], usize::take(wire)),
        Shape::Record(fields) => (['{', '}'], fields.len()),
        _ => return print_single(shape, f64::take(wire), style, json),
    };
    json.push(brackets[0]);
    for index in 0..length {
        if index > 0 {
            json.push(',');
        }
        let item = match shape {
            Shape::Record(fields) | Shape::Overrides(fields) => {
                let (name, item) = fields[if shape.is_list() { usize::take(wire) } else { index }];
                json.extend(["\"", name, "\":"]);
                item
            }
            Shape::List(item) | Shape::Array(_, item) => *item,
            single => single,
        };
        print(item, wire, style, json);
    }
    json.push(brackets[1]);
}

fn print_single(shape: Shape, value: f64, style: Style, json: &mut String) {
    // Writing to a string cannot fail.
    let _ = match (shape, style) {
        (Shape::Flag, _) => write!(json, "{}", value == 1.0),
        (Shape::Count(_), _) => write!(json, "{}", value as u64),
        (Shape::Choice(words), _) => write!(json, "\"{}\"", words[value as usize]),
        (_, Style::Bits) => write!(json, "\"{:#018x}\"", bits(value)),
        (_, Style::Decimal) if value.is_finite() => write!(json, "{value:?}"),
        (_, Style::Decimal) => write!(json, "\"{}\"", decimal(value)),
    };
}
