//! Takes the members of a JSON object by key, in one pass where they come in the order of asking.

use std::fmt;

use fieldproof_files::words::printable;
use jiter::{Jiter, JiterError, Peek};

/// The most keys of one object that may wait for their turn, or never get one.
const MAX_PASSED_KEYS: usize = 1_000;

/// A cursor in a JSON text.
pub(crate) struct Json<'a> {
    text: &'a str,
    parser: Jiter<'a>,
}

/// The start of a text from outside, on one line and safe to print.
pub fn excerpt(text: &str) -> String {
    let text = text.trim();
    let end = text.char_indices().nth(80).map_or(text.len(), |(at, _)| at);
    printable(&text[..end]).replace('\n', " ") + if end < text.len() { "…" } else { "" }
}

#[cold]
fn cause(error: JiterError) -> String {
    format!("{} at column {}", error.error_type, error.index + 1)
}

impl<'a> Json<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, parser: Jiter::new(text.as_bytes()) }
    }

    /// Steps over `null`, if it is next.
    pub(crate) fn eat_null(&mut self) -> Result<bool, String> {
        let is_null = self.is_next(Peek::Null);
        if is_null { self.parser.known_null().map(|()| true).map_err(cause) } else { Ok(false) }
    }

    #[inline]
    pub(crate) fn is_next(&mut self, kind: Peek) -> bool {
        self.parser.peek().is_ok_and(|next| next == kind)
    }

    /// Steps into a list, or past an item, and says whether one more comes.
    #[inline]
    pub(crate) fn has_item(&mut self, is_first: bool) -> Result<bool, String> {
        let item = if is_first { self.parser.next_array() } else { self.parser.array_step() };
        Ok(item.map_err(cause)?.is_some())
    }

    /// The next value with its text, if it is a number.
    #[inline]
    pub(crate) fn number(&mut self) -> Result<Option<(f64, &'a str)>, String> {
        let Some(kind) = self.parser.peek().ok().filter(|kind| kind.is_num()) else {
            return Ok(None);
        };
        let start = self.parser.current_index();
        let number = self.parser.known_float(kind).map_err(cause)?;
        Ok(Some((number, &self.text[start..self.parser.current_index()])))
    }

    /// The text of the next value.
    #[inline]
    pub(crate) fn value(&mut self) -> Result<&'a str, String> {
        let kind = self.parser.peek().map_err(cause)?;
        let start = self.parser.current_index();
        match kind {
            Peek::String => self.parser.known_bytes().map(drop),
            _ => self.parser.known_skip(kind),
        }
        .map_err(cause)?;
        Ok(&self.text[start..self.parser.current_index()])
    }
}

/// The members of an object, by key.
pub(crate) struct Object<'a, 'b> {
    json: &'b mut Json<'a>,
    is_first: bool,
    is_closed: bool,
    /// The members that came before their turn.
    passed: Vec<(String, &'a str)>,
}

impl<'a, 'b> Object<'a, 'b> {
    /// Starts on the next value. `what` names it in an error.
    #[inline]
    pub(crate) fn open(json: &'b mut Json<'a>, what: impl fmt::Display) -> Result<Self, String> {
        if !json.is_next(Peek::Object) {
            return Err(format!("{what} is not a JSON object: it is {}", excerpt(json.value()?)));
        }
        Ok(Self { json, is_first: true, is_closed: false, passed: Vec::new() })
    }

    /// Lets `read` take the value of a key, if the object has it.
    #[inline]
    pub(crate) fn take<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(&mut Json<'a>) -> Result<T, String>,
    ) -> Result<Option<T>, String> {
        let mut passed;
        let json = match self.passed.iter().position(|member| member.0 == key) {
            Some(index) => {
                passed = Json::new(self.passed.remove(index).1);
                &mut passed
            }
            None if self.seek(Some(key))? => &mut *self.json,
            None => return Ok(None),
        };
        read(json).map(Some)
    }

    /// Moves on to the value of a key, or else to the end.
    #[inline]
    fn seek(&mut self, wanted: Option<&str>) -> Result<bool, String> {
        while !self.is_closed {
            let (parser, is_first) = (&mut self.json.parser, std::mem::take(&mut self.is_first));
            match if is_first { parser.known_object() } else { parser.next_key() }.map_err(cause)? {
                None => self.is_closed = true,
                key if key == wanted => return Ok(true),
                Some(_) if self.passed.len() == MAX_PASSED_KEYS => {
                    return Err(format!("an object has more than {MAX_PASSED_KEYS} other keys"));
                }
                Some(key) => self.passed.push((key.into(), self.json.value()?)),
            }
        }
        Ok(false)
    }

    /// The members that were not taken. One whose key `was_asked` is a repeat, and an error.
    #[inline]
    pub(crate) fn rest(
        mut self,
        was_asked: impl Fn(&str) -> bool,
    ) -> Result<Vec<(String, &'a str)>, String> {
        self.seek(None)?;
        match self.passed.iter().find(|member| was_asked(&member.0)) {
            Some((key, _)) => Err(format!("the key `{key}` is given twice")),
            None => Ok(self.passed),
        }
    }
}

/// Lets `read` take an object that is a whole text. An error of syntax comes before any other.
pub(crate) fn whole<'a, T>(
    text: &'a str,
    what: &str,
    read: impl FnOnce(Object<'a, '_>) -> Result<T, String>,
) -> Result<T, String> {
    let (text, mut json) = (text.trim(), Json::new(text.trim_end()));
    let result = Object::open(&mut json, what).and_then(read);
    result.and_then(|value| json.parser.finish().map(|()| value).map_err(cause)).map_err(|other| {
        let mut parser = Jiter::new(json.text.as_bytes());
        match parser.next_skip().and_then(|()| parser.finish()) {
            Err(error) => format!("{what} is not a JSON object: {}{}", cause(error), hint(text)),
            Ok(()) if text.starts_with('[') => other + hint(text),
            Ok(()) => other,
        }
    })
}

/// The end of a message, for common mistakes in a line of JSON.
fn hint(text: &str) -> &'static str {
    let is_bare = |word| {
        [": ", ":", ": -", ":-"].iter().any(|before| text.contains(&format!("{before}{word}")))
    };
    if is_bare("NaN") || is_bare("Infinity") {
        r#"; write "nan", "inf" or "-inf" in quotes"#
    } else if text.starts_with("[{") || ["[", "{"].contains(&text) {
        "; write each object on one line, with no list around them"
    } else if text.contains("}\r{") {
        "; end each line with LF or CRLF, not with CR alone"
    } else {
        ""
    }
}
