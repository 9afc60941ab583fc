//! The files that were given, alone or in a folder or a zip, and which of them are read as maps.

pub mod format;
mod kinds;
pub mod unsupported;
mod walk;

use std::borrow::Cow;
use std::collections::BTreeMap;

use encoding_rs::UTF_8;

use self::format::Format;
use self::kinds::{Kind, extension, file_name, stem};
pub use self::kinds::{has_map_extension, is_of_shapefile};
use self::unsupported::Unread;
use crate::Error;
use crate::feature::excerpt;
use crate::limits::Budget;
use crate::notes::Notes;

/// What the reader of a format is given.
pub struct Input<'a> {
    pub file: &'a Member,
    /// All files, among which the reader finds its sidecar files.
    pub files: &'a Files,
    pub budget: &'a mut Budget,
    pub notes: &'a mut Notes,
}

/// A file, read whole.
pub struct Member {
    /// What messages call the file.
    pub name: String,
    pub bytes: Vec<u8>,
    pub format: Option<Format>,
    pub place: Place,
}

/// Where a file lies within what was given.
#[derive(Clone, Default)]
pub struct Place {
    /// The folders and zips that hold the file, from the innermost to the one that was given.
    pub holders: Vec<String>,
    /// Whether one of the holders is a zip within what was given.
    is_in_inner_zip: bool,
}

impl Member {
    pub fn stem(&self) -> String {
        excerpt(stem(&self.name))
    }

    /// Gives an error the name of this file.
    pub fn blame<T>(&self, result: Result<T, String>) -> Result<T, Error> {
        result.map_err(|cause| Error::new(&self.name, cause))
    }

    /// The text in the encoding of its byte order mark, or else in UTF-8.
    pub fn text(&self) -> Cow<'_, str> {
        UTF_8.decode(&self.bytes).0
    }
}

/// Files by their names in lower case, so that `A.SHP` finds `a.dbf`.
#[derive(Default)]
pub struct Files {
    members: BTreeMap<String, Member>,
    unread: BTreeMap<String, Unread>,
    /// The key of the one file that was given, unless that is a zip or a Shapefile.
    given: Option<String>,
    bytes: u64,
    entries: usize,
}

impl Files {
    fn given(&self) -> Option<&Member> {
        self.members.get(self.given.as_ref()?)
    }

    /// The file of the same name with another extension.
    pub fn beside(&self, file: &Member, extension: &str) -> Option<&Member> {
        self.in_folder_of(file, &format!("{}.{extension}", stem(&file.name)))
    }

    pub fn in_folder_of(&self, file: &Member, name: &str) -> Option<&Member> {
        let folder = file.name.strip_suffix(file_name(&file.name))?;
        self.members.get(&format!("{folder}{name}").to_lowercase())
    }

    /// The maps by their formats, without those that have the stem of one in a preferred format.
    /// Each comes with whether a preferred format is read too, of which it may hold copies.
    pub fn maps(&self, name: &str, notes: &mut Notes) -> Result<Vec<(&Member, bool)>, Error> {
        if let Some(file) = self.given() {
            return Ok(vec![(file, false)]);
        }
        let is_map = |file: &&Member| {
            Kind::of(&file.name) != Kind::Sidecar && file.format != Some(Format::IsoXmlPart)
        };
        let mut maps = Vec::from_iter(self.members.values().filter(is_map));
        maps.sort_by_cached_key(|file| rank(file));
        let Some(first) = maps.first().map(|file| rank(file)) else {
            return Err(self.no_map(name));
        };
        let (mut chosen, mut stems) = (Vec::new(), BTreeMap::new());
        for file in maps {
            let format = (file.format, extension(&file.name));
            let is_preferred = *stems.entry(known_stem(file)).or_insert(format.clone()) == format;
            // A GeoPackage may hold more layers than the one that it is named after.
            if is_preferred || file.format == Some(Format::GeoPackage) {
                chosen.push((file, rank(file) != first));
            } else {
                notes.count("Ignored files of a second format", file_name(&file.name));
            }
        }
        for file in self.unread.values().filter(|file| !file.is_raster) {
            if !stems.contains_key(&stem(&file.name).to_lowercase()) {
                let what = "Ignored files in formats that are not read; convert those that hold fields or obstacles";
                notes.count(what, file_name(&file.name));
            }
        }
        Ok(chosen)
    }

    fn no_map(&self, name: &str) -> Error {
        match self.unread.values().min_by_key(|file| file.is_raster) {
            Some(file) => Error::new(&file.name, &file.refusal),
            None => Error::new(
                name,
                "no .shp, .kml, .geojson, .gpkg, .fgb, .parquet, TASKDATA.XML or CSV with WKT is there; convert another format with `ogr2ogr farm.gpkg FILE`",
            ),
        }
    }
}

/// The rank of a file, of which the lowest is preferred.
fn rank(file: &Member) -> (bool, bool, Option<Format>, String) {
    (file.place.is_in_inner_zip, file.format.is_none(), file.format, extension(&file.name))
}

/// The stem of a file in lower case. Each `.kmz` holds a `doc.kml`, and is known by its own stem.
fn known_stem(file: &Member) -> String {
    let is_of_kmz = file.name.to_lowercase().ends_with(".kmz/doc.kml");
    let kmz = file.place.holders.first().filter(|_| is_of_kmz);
    kmz.cloned().unwrap_or_else(|| file.stem()).to_lowercase()
}
