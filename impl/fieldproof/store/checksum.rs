//! The checksum in an output that users edit, such as `fieldproof:map-export:0123456789abcdef`.
//!
//! It covers each other byte of the file, and stands where readers of the format pass over it.

use super::Kind;
use crate::farm::route_file::Format;

const DIGITS: usize = 16;
/// A name in a file may look like a checksum, but only so many are tried.
const MOST_TRIED: usize = 4;

fn label(kind: Kind) -> String {
    format!("fieldproof:{}:", kind.name().to_lowercase().replace(' ', "-"))
}

/// The checksum of some bytes, with its label.
pub(crate) fn of(kind: Kind, parts: &[&[u8]]) -> String {
    let mut hasher = blake3::Hasher::new();
    parts.iter().for_each(|part| _ = hasher.update(part));
    label(kind) + &hasher.finalize().to_hex()[..DIGITS]
}

/// Whether a text is as it was sealed, if it has a checksum of this kind.
pub(super) fn holds(kind: Kind, text: &str) -> Option<bool> {
    let (label, bytes) = (label(kind), text.as_bytes());
    let holds_at = |(start, _)| {
        let (before, rest) = bytes.split_at(start);
        let parts = rest.split_at_checked(label.len() + DIGITS);
        parts.is_some_and(|(stated, after)| of(kind, &[before, after]).as_bytes() == stated)
    };
    text.match_indices(&label).take(MOST_TRIED).map(holds_at).max()
}

impl Kind {
    /// The text of an output with its checksum, if this kind has one.
    pub fn seal(self, text: String) -> String {
        let line_end = |line: usize| text.match_indices('\n').nth(line).map(|(at, _)| at);
        let (at, opening, closing) = match self {
            Self::Map | Self::Plan | Self::Route(Format::QGroundControl) => {
                (text.find(','), ",\"checksum\":\"", "\"")
            }
            // In the description, since a scenario with an unknown key is refused.
            Self::Scenario => (text.find("\",\n"), " (", ")"),
            Self::Route(Format::Csv) => (line_end(1), "", ""),
            Self::Route(Format::Gpx) => (None, "<!-- ", " -->\n"),
            Self::Route(Format::Nav2) | Self::ScenarioParams | Self::MaskYaml => (None, "# ", "\n"),
            _ => return text,
        };
        let (before, after) = text.split_at(at.unwrap_or(text.len()));
        let checksum = of(self, &[before, opening, closing, after].map(str::as_bytes));
        [before, opening, &checksum, closing, after].concat()
    }
}
