//! The checksum in an output that users edit, such as `fieldproof:map-export:0123456789abcdef`.
//!
//! It covers each other byte of the file, and stands where readers of the format pass over it.

const DIGITS: usize = 16;
/// A name in a file may look like a checksum, but only so many are tried.
const MAX_CANDIDATES: usize = 4;

/// Where a checksum goes in a text.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// Finds the checksum's offset in a text. `None` stands for the end.
    pub offset: fn(&str) -> Option<usize>,
    /// The text before and after the checksum.
    pub delimiters: [&'static str; 2],
}

impl Placement {
    /// In a member `checksum`, after the first member of a JSON object.
    pub const JSON_MEMBER: Self =
        Self { offset: |text| text.find(','), delimiters: [",\"checksum\":\"", "\""] };
    /// In a comment of TOML or YAML, on the last line.
    pub const COMMENT: Self = Self { offset: |_| None, delimiters: ["# ", "\n"] };

    pub(crate) fn insert(self, kind: &str, text: &str) -> String {
        let (before, after) = text.split_at((self.offset)(text).unwrap_or(text.len()));
        let [opening, closing] = self.delimiters;
        let checksum = of(kind, &[before, opening, closing, after].map(str::as_bytes));
        [before, opening, &checksum, closing, after].concat()
    }
}

fn label(kind: &str) -> String {
    format!("fieldproof:{}:", kind.to_lowercase().replace(' ', "-"))
}

/// The checksum of some bytes, with the label of a kind of output.
pub(crate) fn of(kind: &str, parts: &[&[u8]]) -> String {
    let mut hasher = blake3::Hasher::new();
    parts.iter().for_each(|part| _ = hasher.update(part));
    label(kind) + &hasher.finalize().to_hex()[..DIGITS]
}

/// Whether a text is as it was sealed, if it has a checksum of this kind.
pub(crate) fn holds(kind: &str, text: &str) -> Option<bool> {
    let (label, bytes) = (label(kind), text.as_bytes());
    let holds_at = |(start, _)| {
        let (before, rest) = bytes.split_at(start);
        let parts = rest.split_at_checked(label.len() + DIGITS);
        parts.is_some_and(|(stated, after)| of(kind, &[before, after]).as_bytes() == stated)
    };
    text.match_indices(&label).take(MAX_CANDIDATES).map(holds_at).max()
}
