//! Writes cases and answers as JSON, one to a line.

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
        let mut json = String::new();
        self.print_input(style, &mut json);
        json
    }

    /// A line of a file of cases, without its end.
    pub fn line(&self, answer: Option<&Answer>) -> String {
        let mut line = String::with_capacity(64 * self.input.len());
        self.print_line(answer, Style::Bits, &mut line);
        line
    }

    pub(crate) fn print_line(&self, answer: Option<&Answer>, style: Style, json: &mut String) {
        json.extend(["{\"fn\":\"", self.function.name, "\",\"in\":"]);
        self.print_input(style, json);
        if let Some(answer) = answer {
            json.push(',');
            answer.member(self.function, style, json);
        }
        json.push('}');
    }

    fn print_input(&self, style: Style, json: &mut String) {
        print(self.function.input, &mut &self.input[..], style, json);
        if !self.uses_defaults() {
            json.pop();
            json.push_str(",\"params\":");
            print(self.function.params, &mut &self.params[..], style, json);
            json.push('}');
        }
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
        let mut json = String::with_capacity(256);
        json.push('{');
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
                json.push('"');
                json.push_str(name);
                json.push_str("\":");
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
    match (shape, style) {
        (Shape::Flag, _) => json.push_str(if value == 1.0 { "true" } else { "false" }),
        (Shape::Count(_), _) => json.push_str(itoa::Buffer::new().format(value as u64)),
        (Shape::Choice(words), _) => json.extend(["\"", words[value as usize], "\""]),
        (_, Style::Bits) => print_bits(bits(value), json),
        // In this range `zmij` spells a number as `decimal` does, in a fifth of the time.
        (_, Style::Decimal) if value == 0.0 || (1e-4..1e16).contains(&value.abs()) => {
            json.push_str(zmij::Buffer::new().format_finite(value))
        }
        (_, Style::Decimal) if value.is_finite() => json.push_str(&decimal(value)),
        (_, Style::Decimal) => json.extend(["\"", &decimal(value), "\""]),
    }
}

fn print_bits(bits: u64, json: &mut String) {
    let mut text = *b"\"0x0000000000000000\"";
    for (place, digit) in text[3..19].iter_mut().rev().enumerate() {
        *digit = b"0123456789abcdef"[(bits >> (4 * place) & 15) as usize];
    }
    json.push_str(str::from_utf8(&text).unwrap_or_default());
}
