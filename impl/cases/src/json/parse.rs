//! Reads values from JSON. An error names the field and the cause.

use std::fmt;

use jiter::Peek;

use super::object::{Json, Object, excerpt};
use crate::shape::Shape;

/// Appends the value that a well-formed JSON text holds. An error calls the value `path`.
pub fn parse_value(
    shape: Shape,
    text: &str,
    path: &dyn fmt::Display,
    wire: &mut Vec<f64>,
) -> Result<(), String> {
    value(shape, &mut Json::new(text), path, wire)
}

/// Reads the object under `in` as the overrides of the parameters and the other arguments.
pub(crate) fn arguments(
    params_shape: Shape,
    input_shape: Shape,
    mut given: Object,
) -> Result<(Vec<f64>, Vec<f64>), String> {
    let (mut params, mut input) = (Vec::new(), Vec::with_capacity(32));
    let missing = fields(input_shape, &mut given, &"in", &mut input)?;
    given.take("params", |json| {
        if json.eat_null()? { Ok(()) } else { value(params_shape, json, &"in.params", &mut params) }
    })?;
    close(input_shape, given, &"in", missing, Some("params"))?;
    params.extend(params.is_empty().then_some(0.0));
    Ok((params, input))
}

/// Appends the fields of a record or some overrides, and names the first that a record lacks.
fn fields<'a>(
    shape: Shape<'a>,
    given: &mut Object,
    path: &dyn fmt::Display,
    wire: &mut Vec<f64>,
) -> Result<Option<&'a str>, String> {
    let (start, mut missing) = (wire.len(), None);
    wire.extend(shape.is_list().then_some(0.0));
    for (index, &(name, field)) in shape.fields().iter().enumerate() {
        let read = |json: &mut Json| {
            if shape.is_list() {
                wire[start] += 1.0;
                wire.push(index as f64);
            }
            value(field, json, &format_args!("{path}.{name}"), wire)
        };
        if given.take(name, read)?.is_none() && !shape.is_list() {
            missing = missing.or(Some(name));
        }
    }
    Ok(missing)
}

/// Ends an object with fields. An unknown key is refused first: it is likely the missing one, mistyped.
fn close(
    shape: Shape,
    given: Object,
    path: &dyn fmt::Display,
    missing: Option<&str>,
    other_key: Option<&str>,
) -> Result<(), String> {
    let names = || shape.fields().iter().map(|field| field.0);
    let rest = given.rest(|key| names().chain(other_key).any(|name| name == key))?;
    match (missing, rest.first()) {
        (None, None) => Ok(()),
        (Some(name), None) => Err(format!("the field `{path}.{name}` is missing")),
        (_, Some((key, _))) => {
            let known = names().collect::<Vec<_>>().join(", ");
            let known = if known.is_empty() { "none" } else { &known };
            Err(format!("`{path}` has no field `{}`; it has {known}", excerpt(key)))
        }
    }
}

#[inline(always)]
pub(crate) fn value(
    shape: Shape,
    json: &mut Json,
    path: &dyn fmt::Display,
    wire: &mut Vec<f64>,
) -> Result<(), String> {
    match shape {
        Shape::Record(_) | Shape::Overrides(_) => record(shape, json, path, wire),
        Shape::List(item) | Shape::Array(_, item) if json.is_next(Peek::Array) => {
            list(shape, *item, json, path, wire)
        }
        _ => {
            let number = if matches!(shape, Shape::Double) { json.number()? } else { None };
            let (value, text) = match number {
                Some((number, text)) => (number.is_finite().then_some(number), text),
                None => json.value().map(|text| (single(shape, word(text)), text))?,
            };
            wire.push(value.ok_or_else(|| wrong(shape, text, path))?);
            Ok(())
        }
    }
}

fn record(
    shape: Shape,
    json: &mut Json,
    path: &dyn fmt::Display,
    wire: &mut Vec<f64>,
) -> Result<(), String> {
    let mut given = Object::open(json, format_args!("`{path}`"))?;
    let missing = fields(shape, &mut given, path, wire)?;
    close(shape, given, path, missing, None)
}

fn list(
    shape: Shape,
    item: Shape,
    json: &mut Json,
    path: &dyn fmt::Display,
    wire: &mut Vec<f64>,
) -> Result<(), String> {
    let (start, mut count) = (wire.len(), 0);
    wire.extend(shape.is_list().then_some(0.0));
    while json.has_item(count == 0)? {
        value(item, json, &format_args!("{path}[{count}]"), wire)?;
        count += 1;
    }
    match shape {
        Shape::Array(length, _) if count != length => {
            return Err(format!("`{path}` must have {length} items, not {count}"));
        }
        Shape::Array(..) => {}
        _ => wire[start] = count as f64,
    }
    Ok(())
}

/// A single value without its quotes, and without white space inside them.
#[inline(always)]
pub(crate) fn word(text: &str) -> &str {
    match text.as_bytes() {
        [b'"', b'!'..=b'~', .., b'!'..=b'~', b'"'] => &text[1..text.len() - 1],
        [b'"', .., b'"'] => text[1..text.len() - 1].trim(),
        _ => text,
    }
}

#[inline(always)]
fn single(shape: Shape, word: &str) -> Option<f64> {
    let index_in = |words: &[&str]| {
        words.iter().position(|known| known.eq_ignore_ascii_case(word)).map(|index| index as f64)
    };
    match shape {
        Shape::Double => double(word),
        Shape::Flag => index_in(&["false", "true"]),
        Shape::Choice(words) => index_in(words),
        Shape::Count(_) => {
            word.parse().ok().filter(|&count| shape.span(&[count]).is_some()).map(f64::abs)
        }
        _ => None,
    }
}

#[inline(always)]
fn double(word: &str) -> Option<f64> {
    let has_digit = || word.contains(|c: char| c.is_ascii_digit());
    match word.as_bytes() {
        [b'0', b'x' | b'X', digits @ ..] => hex(digits.try_into().ok()?).map(f64::from_bits),
        // A decimal that overflows was not meant as an infinity.
        _ => word.parse().ok().filter(|value: &f64| !value.is_infinite() || !has_digit()),
    }
}

/// Without a branch for each digit, which the processor could not predict.
#[inline(always)]
fn hex(digits: &[u8; 16]) -> Option<u64> {
    let are_hex = digits.iter().fold(true, |all, digit| all & digit.is_ascii_hexdigit());
    // A letter has bit 6 set, and counts from 1 in its low bits.
    let values = digits.map(|digit| (digit & 15) + 9 * (digit >> 6));
    let bytes = std::array::from_fn(|at| values[2 * at] << 4 | values[2 * at + 1]);
    are_hex.then_some(u64::from_be_bytes(bytes))
}

#[cold]
fn wrong(shape: Shape, text: &str, path: &dyn fmt::Display) -> String {
    let wanted = match shape {
        Shape::Double => r#"a number, "0x" with 16 hex digits, "nan", "inf" or "-inf""#.into(),
        Shape::Flag => "true or false".into(),
        Shape::Count(most) => format!("a whole number from 0 to {most}"),
        Shape::Choice(words) => format!("one of {}", words.join(", ")),
        _ => "a list".into(),
    };
    format!("`{path}` must be {wanted}, not {}", excerpt(text))
}
