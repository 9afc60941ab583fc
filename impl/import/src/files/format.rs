//! Which format a file has. The content decides, since downloads and pipes come under any name.

use super::kinds::extension;
use super::unsupported::{head, other_json};
use crate::{well_known, xml};

/// RFC 8142 puts this before each text of a sequence of GeoJSON.
pub const RECORD_SEPARATOR: char = '\u{1e}';

/// The formats that are read, in the order in which one is preferred to a copy in another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    Shapefile,
    Kml,
    GeoJson,
    GeoPackage,
    FlatGeobuf,
    GeoParquet,
    IsoXml,
    Table,
    /// A file that the main file of ISOXML refers to.
    IsoXmlPart,
}

impl Format {
    pub fn of(name: &str, bytes: &[u8]) -> Option<Self> {
        let (head, extension) = (head(bytes), extension(name));
        match bytes {
            [b'f', b'g', b'b', _, b'f', b'g', b'b', ..] => return Some(Self::FlatGeobuf),
            [b'P', b'A', b'R', b'1', ..] => return Some(Self::GeoParquet),
            [0, 0, 0x27, 0x0a, ..] if extension != "shx" => return Some(Self::Shapefile),
            _ if bytes.starts_with(b"SQLite format 3\0") => return Some(Self::GeoPackage),
            _ => {}
        }
        match head.trim_start().chars().next() {
            Some('{' | RECORD_SEPARATOR) => other_json(&head).is_none().then_some(Self::GeoJson),
            Some('<') => match xml::root(&head).as_deref() {
                Some("kml" | "document" | "folder" | "placemark") => Some(Self::Kml),
                Some("iso11783_taskdata") => Some(Self::IsoXml),
                Some("xfc") => Some(Self::IsoXmlPart),
                root => (root.is_none() && extension == "kml").then_some(Self::Kml),
            },
            _ if extension == "shp" => Some(Self::Shapefile),
            // Binary formats hold text too.
            _ => (!head.contains('\0') && well_known::holds_wkt(&head)).then_some(Self::Table),
        }
    }
}

/// Whether a file that may be anything, such as a `.json` or a `.csv`, starts as a map does.
pub fn is_map(name: &str, bytes: &[u8]) -> bool {
    let words = ["\"features\"", "\"coordinates\"", "\"Feature\"", "\"FeatureCollection\""];
    Format::of(name, bytes).is_some_and(|format| {
        let head = head(bytes);
        format != Format::GeoJson || words.iter().any(|word| head.contains(word))
    })
}
