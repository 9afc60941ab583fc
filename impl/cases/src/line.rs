//! One line of a file of cases, and a port's reply to one.

use fieldproof_files::format;

use crate::case::{Answer, Case};
use crate::function::Function;
use crate::json::object::{Json, Object, excerpt, whole};
use crate::json::parse::{arguments, value, word};
use crate::json::print::quoted;
use crate::registry::Registry;

/// The version of a line's form. A line without the key `format` has the first.
const FORMAT: u32 = 1;

/// One line of a file of cases.
#[derive(Clone)]
pub struct Line<'r> {
    /// The function and its inputs.
    pub case: Case<'r>,
    /// The line's `out` or `error`, if it has one.
    pub answer: Option<Answer>,
    /// The line's other keys, such as `why`, each with its value as JSON.
    pub notes: Vec<(String, String)>,
}

impl<'r> Line<'r> {
    /// Reads `{"fn":…,"in":{…}}`, with any other keys. Ill-formed parameters are an error.
    pub fn parse(registry: &'r Registry, text: &str) -> Result<Self, String> {
        versioned(text, |mut line| {
            let name = line.take("fn", Json::value)?.ok_or("the key `fn` is missing")?;
            let function = registry.find(word(name))?;
            let given = line.take("in", |json| {
                arguments(function.params, function.input, Object::open(json, "`in`")?)
            })?;
            let (params, input) = given.ok_or("the key `in` is missing")?;
            let case = Case { function, params, input };
            if !case.uses_defaults() {
                let checked = function.implementation.check_params(&case.params);
                checked.map_err(|refusal| format!("ill-formed parameters: {refusal}"))?;
            }
            let answer = answer(function, &mut line)?;
            check_format(line.take("format", Json::value)?)?;
            let rest = line.rest(|key| ["fn", "in", "out", "error", "format"].contains(&key))?;
            let notes = rest.into_iter().map(|(key, value)| (key, value.into())).collect();
            Ok(Self { case, answer, notes })
        })
    }

    /// The line with one more key, whose value is a text.
    pub fn noting(mut self, key: &str, text: &str) -> Self {
        self.notes.push((key.into(), quoted(text)));
        self
    }

    /// The line as it is stored, without the newline.
    pub fn text(&self) -> String {
        let mut text = self.case.line(self.answer.as_ref());
        text.pop();
        text.extend(self.notes.iter().map(|(key, value)| format!(",{}:{value}", quoted(key))));
        text + "}"
    }
}

/// Reads a port's reply to a case of `function`.
pub fn parse_reply(function: &Function, text: &str) -> Result<Answer, String> {
    versioned(text, |mut line| {
        let answer = answer(function, &mut line)?;
        let is_unsupported = line.take("unsupported", Json::value)? == Some("true");
        check_format(line.take("format", Json::value)?)?;
        line.rest(|key| ["out", "error", "unsupported", "format"].contains(&key))?;
        let exactly_one =
            r#"the line needs exactly one of `out`, `error` and `"unsupported":true`"#;
        match (is_unsupported, answer) {
            (true, None) => Ok(Answer::Unsupported),
            (false, Some(answer)) => Ok(answer),
            _ => Err(exactly_one.into()),
        }
    })
}

/// Reads a line. One of another version is refused for that, whatever else it holds.
fn versioned<T>(text: &str, read: impl FnOnce(Object) -> Result<T, String>) -> Result<T, String> {
    whole(text, "the line", read).map_err(|cause| {
        let format = whole(text, "the line", |mut line| {
            let format = line.take("format", Json::value)?;
            line.rest(|_| false).map(|_| format)
        });
        check_format(format.unwrap_or(None)).err().unwrap_or(cause)
    })
}

fn check_format(stated: Option<&str>) -> Result<(), String> {
    let check = |stated| format::check(excerpt(word(stated)), FORMAT);
    stated.map_or(Ok(()), check).map_err(|error| error.to_string())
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
