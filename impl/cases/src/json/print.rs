//! Writes values as JSON on one line.

use crate::shape::Shape;
use crate::wire::{bits, next};

/// How a double is written. Both styles read back to the same bits.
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

pub(crate) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Takes a value from the front of a valid wire, and appends its JSON.
pub fn print_value(shape: Shape, wire: &mut &[f64], style: Style, json: &mut String) {
    let (brackets, length) = match shape {
        Shape::List(_) => (['[', ']'], next(wire) as usize),
        Shape::Array(length, _) => (['[', ']'], length),
        Shape::Overrides(_) => (['{', '}'], next(wire) as usize),
        Shape::Record(fields) => (['{', '}'], fields.len()),
        _ => return print_single(shape, next(wire), style, json),
    };
    json.push(brackets[0]);
    for index in 0..length {
        if index > 0 {
            json.push(',');
        }
        let item = match shape {
            Shape::Record(fields) | Shape::Overrides(fields) => {
                let (name, item) =
                    fields[if shape.is_list() { next(wire) as usize } else { index }];
                json.extend(["\"", name, "\":"]);
                item
            }
            Shape::List(item) | Shape::Array(_, item) => *item,
            single => single,
        };
        print_value(item, wire, style, json);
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
