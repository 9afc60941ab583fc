//! Reads cases and answers from JSON. An error names the field and the cause.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::shape::{Field, Shape};
use super::{Answer, Case};
use crate::{Function, registry};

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
        let mut line = Object::parse(text, "the line")?;
        let name = line.take("fn")?.ok_or("the key `fn` is missing")?;
        let function = registry::find(name.trim_matches('"').trim())?;
        let case = parse_input(function, line.take("in")?.ok_or("the key `in` is missing")?)?;
        let answer = line.answer(function)?;
        let notes = line.0.into_iter().map(|(key, value)| (key.into(), value.into())).collect();
        Ok(Self { case, answer, notes })
    }
}

/// Reads the object under `in`.
pub(crate) fn parse_input(function: &'static Function, text: &str) -> Result<Case, String> {
    let mut given = Object::parse(text, "`in`")?;
    let (mut params, mut input) = (Vec::new(), Vec::new());
    let overrides = given.take("params")?.filter(|&text| text != "null");
    parse(function.params, overrides.unwrap_or("{}"), &"in.params", &mut params)?;
    given.fields(function.input, &"in", &mut input)?;
    function
        .check_params(&params)
        .map_err(|refusal| format!("ill-formed parameters: {refusal}"))?;
    Ok(Case { function, params, input })
}

/// Reads a port's reply to a case of `function`.
pub fn parse_reply(function: &Function, text: &str) -> Result<Answer, String> {
    let mut line = Object::parse(text, "the line")?;
    match (line.take("unsupported")? == Some("true"), line.answer(function)?) {
        (true, None) => Ok(Answer::Unsupported),
        (false, Some(answer)) => Ok(answer),
        _ => Err("the line needs exactly one of `out`, `error` and `\"unsupported\":true`".into()),
    }
}

/// The members of a JSON object, unparsed. A map would hide a repeated key.
struct Object<'a>(Vec<(Cow<'a, str>, &'a str)>);

impl<'a> Deserialize<'a> for Object<'a> {
    fn deserialize<D: Deserializer<'a>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_map(Object(Vec::with_capacity(16)))
    }
}

#[derive(serde::Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Visitor<'a> for Object<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut members: A) -> Result<Self, A::Error> {
        while let Some((Key(key), value)) = members.next_entry::<_, &RawValue>()? {
            self.0.push((key, value.get()));
        }
        Ok(self)
    }
}

impl<'a> Object<'a> {
    fn parse(text: &'a str, what: impl fmt::Display) -> Result<Self, String> {
        serde_json::from_str(text.trim_end()).map_err(|error| {
            let cause = error.to_string().replace("line 1 column", "column");
            let is_bare = |word| {
                [": ", ":", ": -", ":-"]
                    .iter()
                    .any(|before| text.contains(&format!("{before}{word}")))
            };
            let hint = if is_bare("NaN") || is_bare("Infinity") {
                r#"; write "nan", "inf" or "-inf" in quotes"#
            } else {
                ""
            };
            format!("{what} is not a JSON object: {cause}{hint}")
        })
    }

    fn take(&mut self, key: &str) -> Result<Option<&'a str>, String> {
        let Some(index) = self.0.iter().position(|member| member.0 == key) else { return Ok(None) };
        let (_, value) = self.0.remove(index);
        if self.0.iter().any(|member| member.0 == key) {
            return Err(format!("the key `{key}` is given twice"));
        }
        Ok(Some(value))
    }

    fn answer(&mut self, function: &Function) -> Result<Option<Answer>, String> {
        let given = |text: &&str| *text != "null";
        match (self.take("out")?.filter(given), self.take("error")?.filter(given)) {
            (None, None) => Ok(None),
            (Some(out), None) => {
                let mut wire = Vec::new();
                parse(function.output, out, &"out", &mut wire)?;
                Ok(Some(Answer::Output(wire)))
            }
            (None, Some(error)) => match serde_json::from_str(error) {
                Ok(reason) => Ok(Some(Answer::Refusal(reason))),
                Err(_) => Err("`error` must be a string".into()),
            },
            (Some(_), Some(_)) => Err("the line has both `out` and `error`".into()),
        }
    }

    /// Reads a record or some overrides. An unknown key is refused: it is likely a typing slip.
    fn fields(
        mut self,
        shape: Shape,
        path: &dyn fmt::Display,
        wire: &mut Vec<f64>,
    ) -> Result<(), String> {
        let (Shape::Record(fields) | Shape::Overrides(fields)) = shape else {
            return Err(format!("`{path}` has no fields"));
        };
        if shape.is_list() {
            wire.push(self.0.len() as f64);
        }
        let mut missing = None;
        for (index, (name, field)) in fields.iter().enumerate() {
            match self.take(name)? {
                Some(text) => {
                    wire.extend(shape.is_list().then_some(index as f64));
                    parse(*field, text, &format_args!("{path}.{name}"), wire)?;
                }
                None if shape.is_list() => {}
                None => missing = missing.or(Some(name)),
            }
        }
        match (missing, self.0.first()) {
            (None, None) => Ok(()),
            (Some(name), None) => Err(format!("the field `{path}.{name}` is missing")),
            (_, Some((key, _))) => {
                Err(format!("`{path}` has no field `{}`; it has {}", excerpt(key), names(fields)))
            }
        }
    }
}

fn names(fields: &[Field]) -> String {
    match fields {
        [] => "none".into(),
        _ => fields.iter().map(|field| field.0).collect::<Vec<_>>().join(", "),
    }
}

/// The start of a user's text, safe to print on a terminal.
pub(crate) fn excerpt(text: &str) -> String {
    let mut chars = text.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = chars.by_ref().take(80).collect();
    if chars.next().is_some() { start + "…" } else { start }
}

pub(crate) fn parse(
    shape: Shape,
    text: &str,
    path: &dyn fmt::Display,
    wire: &mut Vec<f64>,
) -> Result<(), String> {
    let word = text.trim_matches('"').trim();
    let wrong = |wanted: &str| format!("`{path}` must be {wanted}, not {}", excerpt(text));
    let index_in = |words: &[&str]| words.iter().position(|known| known.eq_ignore_ascii_case(word));
    let value = match shape {
        Shape::Double => double(word).ok_or_else(|| {
            wrong("a number, \"0x\" with 16 hex digits, \"nan\", \"inf\" or \"-inf\"")
        })?,
        Shape::Flag => index_in(&["false", "true"]).ok_or_else(|| wrong("true or false"))? as f64,
        Shape::Count(most) => {
            let count = word.parse::<f64>().ok().filter(|&count| shape.span(&[count]).is_some());
            count.ok_or_else(|| wrong(&format!("a whole number from 0 to {most}")))?.abs()
        }
        Shape::Choice(words) => {
            index_in(words).ok_or_else(|| wrong(&format!("one of {}", words.join(", "))))? as f64
        }
        Shape::Record(_) | Shape::Overrides(_) => {
            return Object::parse(text, format_args!("`{path}`"))?.fields(shape, path, wire);
        }
        Shape::List(item) | Shape::Array(_, item) => {
            let items: Vec<&RawValue> = serde_json::from_str(text).map_err(|_| wrong("a list"))?;
            match shape {
                Shape::Array(length, _) if items.len() != length => {
                    return Err(format!("`{path}` must have {length} items, not {}", items.len()));
                }
                Shape::Array(..) => {}
                _ => wire.push(items.len() as f64),
            }
            return items.iter().enumerate().try_for_each(|(index, text)| {
                parse(*item, text.get(), &format_args!("{path}[{index}]"), wire)
            });
        }
    };
    wire.push(value);
    Ok(())
}

fn double(word: &str) -> Option<f64> {
    match word.strip_prefix("0x").or_else(|| word.strip_prefix("0X")) {
        Some(hex) if hex.len() == 16 && !hex.starts_with('+') => {
            u64::from_str_radix(hex, 16).ok().map(f64::from_bits)
        }
        Some(_) => None,
        // A decimal that overflows was not meant as the infinity of a clear road.
        None => word
            .parse::<f64>()
            .ok()
            .filter(|value| !(value.is_infinite() && word.contains(|c: char| c.is_ascii_digit()))),
    }
}
