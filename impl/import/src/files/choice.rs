//! Which files of a folder or a zip are read.

use std::collections::BTreeMap;

use super::format::Format;
use super::kinds::{Kind, extension, file_name, stem};
use super::{Files, Member};
use crate::Error;
use crate::notes::Notes;

impl Files {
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
fn rank(file: &Member) -> (usize, bool, Option<Format>, String) {
    (file.inner_archives, file.format.is_none(), file.format, extension(&file.name))
}

/// The stem of a file in lower case. Each `.kmz` holds a `doc.kml`, and is known by its own stem.
fn known_stem(file: &Member) -> String {
    let is_of_kmz = file.name.to_lowercase().ends_with(".kmz/doc.kml");
    let kmz = file.holders.first().filter(|_| is_of_kmz);
    kmz.cloned().unwrap_or_else(|| file.stem()).to_lowercase()
}
