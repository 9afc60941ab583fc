//! The layout of values as a flat run of doubles, which Lean reads without parsing.
//!
//! A count is its value, a flag is 0 or 1, a choice is its index, a list is its length and then
//! its items, and a record is its fields in order.

use std::ops::Range;

/// The type of a value. It borrows its names, so it can be a constant or be built at run time.
#[derive(Clone, Copy, Debug)]
pub enum Shape<'a> {
    /// Any double.
    Double,
    /// True or false.
    Flag,
    /// A whole number from 0 to the given maximum.
    Count(u64),
    /// One of the listed words.
    Choice(&'a [&'a str]),
    /// Any number of items.
    List(&'a Shape<'a>),
    /// A fixed number of items.
    Array(usize, &'a Shape<'a>),
    /// A value for each of the named fields.
    Record(&'a [Field<'a>]),
    /// Values for some of the named fields, which take one double each: a list of index and value.
    Overrides(&'a [Field<'a>]),
}

/// A name and its type.
pub type Field<'a> = (&'a str, Shape<'a>);

/// A single value or a list, inside a larger value.
#[derive(Clone, Debug)]
pub struct Part<'a> {
    /// The path from the outer value, such as `items[2]`.
    pub path: String,
    /// The type of the part.
    pub shape: Shape<'a>,
    /// The index in the wire of the value, or of a list's length.
    pub at: usize,
    /// The range in the wire of each item of a list.
    pub items: Vec<Range<usize>>,
}

impl<'a> Shape<'a> {
    /// The fields of a record or of overrides. Any other shape has none.
    pub const fn fields(self) -> &'a [Field<'a>] {
        if let Self::Record(fields) | Self::Overrides(fields) = self { fields } else { &[] }
    }

    /// Whether the value starts with its length.
    pub fn is_list(self) -> bool {
        matches!(self, Self::List(_) | Self::Overrides(_))
    }

    /// How many doubles each value takes, unless it holds a list.
    pub const fn width(self) -> Option<usize> {
        match self {
            Self::Double | Self::Flag | Self::Count(_) | Self::Choice(_) => Some(1),
            Self::List(_) | Self::Overrides(_) => None,
            Self::Array(length, item) => match item.width() {
                Some(width) => Some(length * width),
                None => None,
            },
            Self::Record([]) => Some(0),
            Self::Record([first, rest @ ..]) => {
                match (first.1.width(), Self::Record(rest).width()) {
                    (Some(first), Some(rest)) => Some(first + rest),
                    _ => None,
                }
            }
        }
    }

    /// How many doubles the value at the start of `wire` takes, or `None` if it is not one.
    pub fn span(self, wire: &[f64]) -> Option<usize> {
        let count =
            |most: f64| wire.first().filter(|n| (0.0..=most).contains(*n) && n.fract() == 0.0);
        let after = |at: usize, shape: Shape| Some(at + shape.span(wire.get(at..)?)?);
        match self {
            Self::Double => wire.first().map(|_| 1),
            Self::Flag => count(1.0).map(|_| 1),
            Self::Count(most) => count(most as f64).map(|_| 1),
            Self::Choice(words) => count(words.len() as f64 - 1.0).map(|_| 1),
            Self::List(item) => {
                (0..*count(wire.len() as f64)? as usize).try_fold(1, |at, _| after(at, *item))
            }
            Self::Array(length, item) => (0..length).try_fold(0, |at, _| after(at, *item)),
            Self::Record(fields) => fields.iter().try_fold(0, |at, field| after(at, field.1)),
            Self::Overrides(fields) => Some(1 + 2 * *count(fields.len() as f64)? as usize),
        }
    }

    /// Each single value and each list of a valid `wire`, in order.
    pub fn parts(self, wire: &[f64]) -> Vec<Part<'a>> {
        let mut parts = Vec::new();
        self.collect(String::new(), wire, 0, &mut parts);
        parts
    }

    /// Appends the parts of the value that starts at `at`, and returns where it ends.
    fn collect(self, path: String, wire: &[f64], at: usize, parts: &mut Vec<Part<'a>>) -> usize {
        let field =
            |name: &str| if path.is_empty() { name.into() } else { format!("{path}.{name}") };
        let own = parts.len();
        if !matches!(self, Self::Array(..) | Self::Record(_)) {
            parts.push(Part { path: path.clone(), shape: self, at, items: Vec::new() });
        }
        match self {
            Self::Double | Self::Flag | Self::Count(_) | Self::Choice(_) => at + 1,
            Self::List(item) => (0..wire[at] as usize).fold(at + 1, |start, index| {
                let end = item.collect(format!("{path}[{index}]"), wire, start, parts);
                parts[own].items.push(start..end);
                end
            }),
            Self::Overrides(fields) => (0..wire[at] as usize).fold(at + 1, |start, _| {
                let (name, shape) = fields[wire[start] as usize];
                parts[own].items.push(start..start + 2);
                shape.collect(field(name), wire, start + 1, parts)
            }),
            Self::Array(length, item) => (0..length)
                .fold(at, |at, index| item.collect(format!("{path}[{index}]"), wire, at, parts)),
            Self::Record(fields) => fields
                .iter()
                .fold(at, |at, (name, shape)| shape.collect(field(name), wire, at, parts)),
        }
    }
}
