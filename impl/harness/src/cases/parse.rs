//! Reads cases and answers from JSON. An error names the field and the cause.

use std::fmt;

use jiter::Peek;

use super::json::{self, Json, Object};
use super::shape::{Field, Shape};
use super::{Answer, Case, excerpt};
use crate::{Function, registry};

/// The version of a line's form. A line without the key `format` has the first.
const FORMAT: f64 = 1.0;

/// One line of a file of cases.
#[derive(Clone)]
pub struct Line {
    /// The call.
    pub case: Case,
    /// Its `out` or `error`, if it has one.
    pub answer: Option<Answer>,
    /// Its other keys, such as `why`, each with its value as JSON.
    pub notes: Vec<(String, String)>,
}

impl Line {
    /// Reads `{"fn":…,"in":{…}}`, with any other keys. Ill-formed parameters are an error.
    pub fn parse(text: &str) -> Result<Self, String> {
        versioned(text, |mut line| {
            let name = line.take("fn", Json::value)?.ok_or("the key `fn` is missing")?;
            let function = registry::find(word(name))?;
            let case = line.take("in", |json| input(function, Object::open(json, "`in`")?))?;
            let case = case.ok_or("the key `in` is missing")?;
            let answer = answer(function, &mut line)?;
            check_format(line.take("format", Json::value)?)?;
            let rest = line.rest(|key| ["fn", "in", "out", "error", "format"].contains(&key))?;
            let notes = rest.into_iter().map(|(key, value)| (key, value.into())).collect();
            Ok(Self { case, answer, notes })
        })
    }
}

/// Reads a port's reply to a case of `function`.
pub fn parse_reply(function: &Function, text: &str) -> Result<Answer, String> {
    versioned(text, |mut line| {
        let answer = answer(function, &mut line)?;
        let is_unsupported = line.take("unsupported", Json::value)? == Some("true");
        check_format(line.take("format", Json::value)?)?;
        line.rest(|key| ["out", "error", "unsupported", "format"].contains(&key))?;
        match (is_unsupported, answer) {
            (true, None) => Ok(Answer::Unsupported),
            (false, Some(answer)) => Ok(answer),
            _ => {
                Err("the line needs exactly one of `out`, `error` and `\"unsupported\":true`"
                    .into())
            }
        }
    })
}

/// Reads the object under `in`.
pub(crate) fn parse_input(function: &'static Function, text: &str) -> Result<Case, String> {
    json::whole(text, "`in`", |given| input(function, given))
}

/// Appends the value that a well-formed JSON text holds.
pub(crate) fn parse_value(
    shape: Shape,
    text: &str,
    path: &dyn fmt::Display,
    wire: &mut Vec<f64>,
) -> Result<(), String> {
    value(shape, &mut Json::new(text), path, wire)
}

/// Reads a line. One of another version is refused for that, whatever else it holds.
fn versioned<T>(text: &str, read: impl FnOnce(Object) -> Result<T, String>) -> Result<T, String> {
    json::whole(text, "the line", read).map_err(|cause| {
        let format = json::whole(text, "the line", |mut line| {
            let format = line.take("format", Json::value)?;
            line.rest(|_| false).map(|_| format)
        });
        check_format(format.unwrap_or(None)).err().unwrap_or(cause)
    })
}

fn check_format(given: Option<&str>) -> Result<(), String> {
    match given.filter(|&format| word(format).parse() != Ok(FORMAT)) {
        Some(other) => Err(format!("this version reads format {FORMAT}, not {}", excerpt(other))),
        None => Ok(()),
    }
}

fn input(function: &'static Function, mut given: Object) -> Result<Case, String> {
    let (mut params, mut input) = (Vec::new(), Vec::with_capacity(32));
    let missing = fields(function.input, &mut given, &"in", &mut input)?;
    let overrides = |json: &mut Json| {
        if json.eat_null()? {
            Ok(())
        } else {
            value(function.params, json, &"in.params", &mut params)
        }
    };
    given.take("params", overrides)?;
    close(function.input, given, &"in", missing, Some("params"))?;
    if params.is_empty() {
        params.push(0.0);
    } else {
        function
            .check_params(&params)
            .map_err(|refusal| format!("ill-formed parameters: {refusal}"))?;
    }
    Ok(Case { function, params, input })
}

fn answer(function: &Function, line: &mut Object) -> Result<Option<Answer>, String> {
    let output = |json: &mut Json| {
        if json.eat_null()? {
            return Ok(None);
        }
        let mut wire = Vec::with_capacity(16);
        value(function.output, json, &"out", &mut wire).map(|()| Some(wire))
    };
    let out = line.take("out", output)?.flatten();
    match (out, line.take("error", Json::value)?.filter(|&text| text != "null")) {
        (None, None) => Ok(None),
        (Some(wire), None) => Ok(Some(Answer::Output(wire))),
        (None, Some(error)) => match serde_json::from_str(error) {
            Ok(reason) => Ok(Some(Answer::Refusal(reason))),
            Err(_) => Err("`error` must be a string".into()),
        },
        (Some(_), Some(_)) => Err("the line has both `out` and `error`".into()),
    }
}

fn fields_of(shape: Shape) -> &'static [Field] {
    match shape {
        Shape::Record(fields) | Shape::Overrides(fields) => fields,
        _ => &[],
    }
}

/// Appends the fields of a record or some overrides, and names the first that a record lacks.
fn fields(
    shape: Shape,
    given: &mut Object,
    path: &dyn fmt::Display,
    wire: &mut Vec<f64>,
) -> Result<Option<&'static str>, String> {
    let (start, mut missing) = (wire.len(), None);
    wire.extend(shape.is_list().then_some(0.0));
    for (index, &(name, field)) in fields_of(shape).iter().enumerate() {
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
    let names = || fields_of(shape).iter().map(|field| field.0);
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
fn value(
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
fn word(text: &str) -> &str {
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
    match word.as_bytes() {
        [b'0', b'x' | b'X', digits @ ..] => hex(digits.try_into().ok()?).map(f64::from_bits),
        // A decimal that overflows was not meant as the infinity of a clear road.
        _ => word
            .parse::<f64>()
            .ok()
            .filter(|value| !(value.is_infinite() && word.contains(|c: char| c.is_ascii_digit()))),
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
