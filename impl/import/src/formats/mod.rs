//! Which format a file has, and the reader for it.
//!
//! The content decides, since downloads and pipes come under any name.

pub mod agopengps;
pub mod code_page;
mod flatgeobuf;
pub mod foreign;
mod geopackage;
mod geoparquet;
mod isoxml;
mod table;
mod well_known;
pub mod xml;

use super::crs::Crs;
use super::feature::Layer;
use super::files::{Files, Member, extension};
use super::limits::Budget;
use super::notes::Notes;
use super::{Error, geojson, kml, shape};

/// How much of the start of a file tells its format.
pub const HEAD_BYTES: usize = 1 << 16;

/// In the order in which one is preferred to a copy in another.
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
            Some('{' | geojson::RECORD_SEPARATOR) => {
                (!foreign::is_other_json(&head)).then_some(Self::GeoJson)
            }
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

/// The start of a file as text.
fn head(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(HEAD_BYTES)]).0
}

/// Whether a file that may be anything, such as a `.json` or a `.csv`, starts as a map does.
pub fn is_map(name: &str, bytes: &[u8]) -> bool {
    let words = ["\"features\"", "\"coordinates\"", "\"Feature\"", "\"FeatureCollection\""];
    Format::of(name, bytes).is_some_and(|format| {
        let head = head(bytes);
        format != Format::GeoJson || words.iter().any(|word| head.contains(word))
    })
}

/// The features of one file, each with the names of all that holds it.
pub fn read(
    file: &Member,
    files: &Files,
    budget: &mut Budget,
    notes: &mut Notes,
) -> Result<Layer, Error> {
    let fault = |cause: String| Error::new(&file.name, cause);
    let format = file.format.ok_or_else(|| fault(foreign::refusal(&file.name, &file.bytes)))?;
    let mut layer = match format {
        Format::Shapefile => shape::read(file, files, budget, notes)?,
        Format::Kml => kml::read(file, budget, notes).map_err(fault)?,
        Format::GeoJson => geojson::read(&file.text(None), budget, notes).map_err(fault)?,
        Format::GeoPackage => geopackage::read(file, files, budget, notes).map_err(fault)?,
        Format::FlatGeobuf => flatgeobuf::read(file, budget, notes).map_err(fault)?,
        Format::GeoParquet => geoparquet::read(file, budget, notes).map_err(fault)?,
        Format::IsoXml | Format::IsoXmlPart => isoxml::read(file, files, budget, notes)?,
        Format::Table => table::read(file, files, budget, notes)?,
    };
    for feature in &mut layer.features {
        budget.take_properties(1 + file.holders.len()).map_err(fault)?;
        feature.parents.push(file.stem());
        feature.parents.extend_from_slice(&file.holders);
    }
    Ok(layer)
}

/// For a layer that states no system, which is refused unless its coordinates can be degrees.
fn undefined_system(layer: &str, notes: &mut Notes) -> Crs {
    notes.count("Layers without a coordinate system, taken as WGS84", layer);
    Crs::assumed("a layer without a coordinate system")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_feature_knows_what_holds_it_within_the_given_path() {
        let kml = "<Document><name>All</name><Folder><name>Outer</name><Folder><name>Inner</name><Placemark/></Folder></Folder></Document>";
        let geojson = r#"{"name": "Set", "features": [{"type": "Point"}]}"#;
        for (name, text, group, parents) in [
            ("a.kml", kml, "Inner", &["Outer", "All", "a"][..]),
            ("a.geojson", geojson, "", &["Set", "a"]),
            ("a.csv", "wkt\nPOINT (1 2)", "a", &["a"]),
        ] {
            let above = tempfile::tempdir().unwrap();
            let (farm, file) =
                (above.path().join("farm"), above.path().join("farm/ponds").join(name));
            std::fs::create_dir_all(farm.join("ponds")).unwrap();
            std::fs::write(&file, text).unwrap();
            for (path, holders) in [(file, &[][..]), (farm, &["ponds", "farm"])] {
                let (files, notes) = (Files::open(&path).unwrap(), &mut Notes::default());
                let file = files.maps(name, notes).unwrap()[0].file;
                let layer = read(file, &files, &mut Budget::default(), notes).unwrap();
                assert_eq!(layer.features[0].group, group);
                assert_eq!(layer.features[0].parents, [parents, holders].concat());
            }
        }
    }
}
