//! What each format is read into.

use std::collections::BTreeMap;

use geo::Coord;
use unicode_normalization::UnicodeNormalization;

/// The characters that are kept of a property. Packed tags are the longest that mean anything.
const LONGEST_VALUE: usize = 1 << 16;

/// The vertices of a line or a ring, as the file has them.
pub type Path = Vec<Coord>;

/// One piece of geometry.
#[derive(Clone, Debug)]
pub enum Part {
    Point(Coord),
    Line(Path),
    /// An outline and its holes.
    Polygon(Vec<Path>),
    /// Outlines and holes in any order, as in a Shapefile.
    Rings(Vec<Path>),
}

impl Part {
    pub fn coords(&self) -> impl Iterator<Item = &Coord> {
        let (loose, rings): (&[Coord], &[Path]) = match self {
            Self::Point(at) => (std::slice::from_ref(at), &[]),
            Self::Line(path) => (path, &[]),
            Self::Polygon(rings) | Self::Rings(rings) => (&[], rings),
        };
        loose.iter().chain(rings.iter().flatten())
    }

    pub fn coords_mut(&mut self) -> impl Iterator<Item = &mut Coord> {
        let (loose, rings): (&mut [Coord], &mut [Path]) = match self {
            Self::Point(at) => (std::slice::from_mut(at), &mut []),
            Self::Line(path) => (path, &mut []),
            Self::Polygon(rings) | Self::Rings(rings) => (&mut [], rings),
        };
        loose.iter_mut().chain(rings.iter_mut().flatten())
    }

    pub fn is_area(&self) -> bool {
        matches!(self, Self::Polygon(_) | Self::Rings(_))
    }
}

/// A thing on the map, with what the file says of it.
#[derive(Debug, Default)]
pub struct Feature {
    /// The feature's position in its file, from 1.
    pub number: usize,
    /// The feature's layer or innermost KML folder, or empty.
    pub group: String,
    /// The names above the group: outer KML folders, the file, and the folders that hold the file.
    pub parents: Vec<String>,
    /// The format version of the file, if that is an exported map.
    pub export_format: Option<u32>,
    /// Whether the feature may be a copy of one in a file of another format.
    pub is_of_second_format: bool,
    pub parts: Vec<Part>,
    properties: BTreeMap<String, String>,
}

impl Feature {
    pub fn new(number: usize, group: &str) -> Self {
        Self { number, group: excerpt(group), ..Self::default() }
    }

    /// Adds a property unless it is blank or already there. Accents are composed, as keyboards do.
    pub fn set(&mut self, key: &str, value: &str) {
        let value =
            &value[..value.char_indices().nth(LONGEST_VALUE).map_or(value.len(), |at| at.0)];
        let words = value.split(|c: char| c.is_whitespace() || is_unseen(c));
        let value = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        if !value.is_empty() {
            let key = excerpt(key).to_lowercase();
            self.properties.entry(key).or_insert_with(|| value.nfc().collect());
        }
    }

    /// Gives a property another value.
    pub fn replace(&mut self, key: &str, value: &str) {
        self.properties.remove(key);
        self.set(key, value);
    }

    /// A property as it is written, by its key in lower case.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.properties.get(key).map(String::as_str)
    }

    /// The start of a property's value in lower case. A missing property is empty.
    pub fn word(&self, key: &str) -> String {
        excerpt(self.text(key).unwrap_or_default()).to_lowercase()
    }

    pub fn keys(&self) -> impl ExactSizeIterator<Item = &str> {
        self.properties.keys().map(String::as_str)
    }

    pub fn coords(&self) -> impl Iterator<Item = &Coord> {
        self.parts.iter().flat_map(Part::coords)
    }

    /// An error message that gives the feature's number, name and layer.
    pub fn fault(&self, cause: impl std::fmt::Display) -> String {
        let name = self.text("name").map(|name| format!(" ({})", excerpt(name)));
        let group = (!self.group.is_empty()).then(|| format!(" of {}", excerpt(&self.group)));
        let (name, group) = (name.unwrap_or_default(), group.unwrap_or_default());
        format!("feature {}{name}{group}: {cause}", self.number)
    }
}

/// Control characters, and those that hide or reorder text.
fn is_unseen(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// As much of a user's text as a name or a message holds.
pub fn excerpt(text: &str) -> String {
    text.chars().filter(|c| !is_unseen(*c)).take(80).collect::<String>().trim().to_owned()
}

/// Whether a word is in a space-separated list.
pub fn is_listed(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}
