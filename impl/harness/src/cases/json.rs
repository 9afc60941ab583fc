//! Walks a JSON text once, for a caller that knows which keys to expect.
//!
//! It steps over punctuation, numbers and strings without escapes by itself, which is what makes
//! cases quick to read. `serde_json` takes each other value, and words each error of syntax.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::excerpt;

/// The most keys of one object that may wait for their turn, or never get one.
const MAX_PASSED_KEYS: usize = 1_000;

/// What is left of a text.
pub(super) struct Json<'a>(pub(super) &'a str);

/// Stands for an error of syntax until [`explain`] finds its words.
fn malformed() -> String {
    "the JSON is malformed".into()
}

impl<'a> Json<'a> {
    /// The next byte that is not white space.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        loop {
            match self.0.as_bytes().first()? {
                b' ' | b'\t' | b'\n' | b'\r' => self.0 = &self.0[1..],
                &byte => return Some(byte),
            }
        }
    }

    /// Steps over a mark of punctuation, if it is next.
    #[inline(always)]
    pub(super) fn eat(&mut self, mark: u8) -> bool {
        let is_next = self.peek() == Some(mark);
        if is_next {
            self.0 = &self.0[1..];
        }
        is_next
    }

    /// Steps over `null`, if it is next.
    pub(super) fn eat_null(&mut self) -> bool {
        self.peek() == Some(b'n') && self.0.strip_prefix("null").map(|rest| self.0 = rest).is_some()
    }

    /// Whether a list or an object has one more item, before the mark that closes it.
    #[inline(always)]
    pub(super) fn has_item(&mut self, is_first: bool, close: u8) -> Result<bool, String> {
        match self.eat(close) {
            true => Ok(false),
            false if is_first || self.eat(b',') => Ok(true),
            false => Err(malformed()),
        }
    }

    /// The text of the next value.
    #[inline(always)]
    pub(super) fn value(&mut self) -> Result<&'a str, String> {
        let plain = match self.peek() {
            Some(b'"') => string_length(self.0.as_bytes()),
            _ => number_length(self.0.as_bytes()),
        };
        let (value, rest) =
            self.0.split_at(plain.or_else(|| length(self.0)).ok_or_else(malformed)?);
        self.0 = rest;
        Ok(value)
    }

    /// Steps over a key and its colon. It gives the key, unless that is the `expected` one.
    #[inline(always)]
    fn key(&mut self, expected: &str) -> Result<Option<Cow<'a, str>>, String> {
        let quoted = self.peek().and_then(|_| self.0.strip_prefix('"'));
        let key = match quoted.and_then(|text| text.strip_prefix(expected)?.strip_prefix('"')) {
            Some(rest) => {
                self.0 = rest;
                None
            }
            None => Some(self.string()?).filter(|key| key != expected),
        };
        if self.eat(b':') { Ok(key) } else { Err(malformed()) }
    }

    #[inline(never)]
    fn string(&mut self) -> Result<Cow<'a, str>, String> {
        let text = self.value()?;
        match text.strip_prefix('"').and_then(|text| text.strip_suffix('"')) {
            Some(plain) if !plain.bytes().any(|byte| byte == b'\\') => Ok(plain.into()),
            _ => serde_json::from_str(text)
                .map(Cow::Owned)
                .map_err(|_| format!("the key {} is not text", excerpt(text))),
        }
    }
}

/// The length of the value that a text starts with.
fn length(text: &str) -> Option<usize> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    Some(values.next()?.ok()?.get().len())
}

/// The same for a string without escapes, whose opening quote the caller has seen.
#[inline(always)]
fn string_length(text: &[u8]) -> Option<usize> {
    let is_special = |&byte: &u8| (byte == b'"') | (byte == b'\\') | (byte < b' ');
    // The length of a double in hex. Without an early exit, this is a few vector instructions.
    if let Some([_, inside @ .., b'"']) = text.first_chunk::<20>()
        && !inside.iter().fold(false, |found, byte| found | is_special(byte))
    {
        return Some(20);
    }
    let end = 1 + text.get(1..)?.iter().position(is_special)?;
    (text[end] == b'"').then_some(end + 1)
}

/// The same for a number.
#[inline(always)]
fn number_length(text: &[u8]) -> Option<usize> {
    let after = |marks: &[u8], at| text.get(at).filter(|byte| marks.contains(byte)).map(|_| at + 1);
    let digits = |at: usize| Some(at + count_digits(&text[at..])).filter(|&end| end > at);
    let start = after(b"-", 0).unwrap_or(0);
    let whole = after(b"0", start).or_else(|| digits(start))?;
    let fraction = after(b".", whole).map_or(Some(whole), digits)?;
    after(b"eE", fraction).map_or(Some(fraction), |at| digits(after(b"+-", at).unwrap_or(at)))
}

/// How many digits a text starts with. It takes eight at a time, since a double has up to 17.
#[inline(always)]
fn count_digits(text: &[u8]) -> usize {
    let are_digits = |eight: &&[u8; 8]| eight.iter().fold(true, |all, c| all & c.is_ascii_digit());
    let whole = 8 * text.as_chunks().0.iter().take_while(are_digits).count();
    whole + text[whole..].iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// The members of an object, by key. Those that come in the order of asking are read in place.
pub(super) struct Object<'a, 'b> {
    json: &'b mut Json<'a>,
    is_first: bool,
    is_closed: bool,
    /// The members that came before their turn.
    passed: Vec<(Cow<'a, str>, &'a str)>,
}

impl<'a, 'b> Object<'a, 'b> {
    /// Starts on the next value. `what` names it in an error.
    #[inline(always)]
    pub(super) fn open(json: &'b mut Json<'a>, what: impl fmt::Display) -> Result<Self, String> {
        if !json.eat(b'{') {
            return Err(explain(json.value()?, what).unwrap_or_else(malformed));
        }
        Ok(Self { json, is_first: true, is_closed: false, passed: Vec::new() })
    }

    /// Lets `read` take the value of a key, if the object has it.
    #[inline(always)]
    pub(super) fn take<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(&mut Json<'a>) -> Result<T, String>,
    ) -> Result<Option<T>, String> {
        let mut passed;
        let json = match self.passed.iter().position(|member| member.0 == key) {
            Some(index) => {
                passed = Json(self.passed.remove(index).1);
                &mut passed
            }
            None if self.seek(key)? => &mut *self.json,
            None => return Ok(None),
        };
        read(json).map(Some)
    }

    /// Moves on to the value of a key, or else to the end.
    #[inline(always)]
    fn seek(&mut self, wanted: &str) -> Result<bool, String> {
        while self.has_member()? {
            match self.json.key(wanted)? {
                None => return Ok(true),
                Some(key) => self.pass(key)?,
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn has_member(&mut self) -> Result<bool, String> {
        let is_first = std::mem::take(&mut self.is_first);
        self.is_closed = self.is_closed || !self.json.has_item(is_first, b'}')?;
        Ok(!self.is_closed)
    }

    fn pass(&mut self, key: Cow<'a, str>) -> Result<(), String> {
        if self.passed.len() == MAX_PASSED_KEYS {
            return Err(format!("an object has more than {MAX_PASSED_KEYS} other keys"));
        }
        self.passed.push((key, self.json.value()?));
        Ok(())
    }

    /// The members that were not taken. One whose key `was_asked` is a repeat, and an error.
    #[inline(always)]
    pub(super) fn rest(
        mut self,
        was_asked: impl Fn(&str) -> bool,
    ) -> Result<Vec<(Cow<'a, str>, &'a str)>, String> {
        while self.has_member()? {
            let key = self.json.key("")?;
            self.pass(key.unwrap_or_default())?;
        }
        match self.passed.iter().find(|member| was_asked(&member.0)) {
            Some((key, _)) => Err(format!("the key `{key}` is given twice")),
            None => Ok(self.passed),
        }
    }
}

/// Lets `read` take an object that is a whole text. An error of syntax comes before any other.
pub(super) fn whole<'a, T>(
    text: &'a str,
    what: &str,
    read: impl FnOnce(Object<'a, '_>) -> Result<T, String>,
) -> Result<T, String> {
    let mut json = Json(text.trim_end());
    let result = Object::open(&mut json, what).and_then(read);
    let result =
        result.and_then(|value| if json.0.is_empty() { Ok(value) } else { Err(malformed()) });
    result.map_err(|cause| {
        explain(text.trim_end(), what).map_or(cause, |cause| cause + hint(text.trim()))
    })
}

/// Why a text is not one JSON object, unless it is.
#[cold]
fn explain(text: &str, what: impl fmt::Display) -> Option<String> {
    struct AnyObject;

    impl<'a> Visitor<'a> for AnyObject {
        type Value = IgnoredAny;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("an object")
        }

        fn visit_map<A: MapAccess<'a>>(self, members: A) -> Result<IgnoredAny, A::Error> {
            IgnoredAny.visit_map(members)
        }
    }

    let mut json = serde_json::Deserializer::from_str(text);
    let error = json.deserialize_map(AnyObject).and_then(|_| json.end()).err()?;
    let cause = excerpt(&error.to_string().replace("line 1 column", "column"));
    Some(format!("{what} is not a JSON object: {cause}"))
}

/// The end of a message, for the usual ways to write something that is nearly a line of JSON.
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
