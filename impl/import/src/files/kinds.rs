//! What the name of a file says about it.

use crate::feature::is_listed;

/// The extensions of the files that hold features.
const MAPS: &str = "shp kml geojson geojsonl geojsons geojsonseq gpkg fgb parquet geoparquet";
/// The extensions of the files that may hold features or anything else.
const MAYBE_MAPS: &str = "json jsonl ndjson xml csv tsv txt wkt";
/// The extensions of the sidecar files of a `.shp`.
const SIDECARS: &str = "shx dbf prj cpg";

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Map,
    /// A file whose content tells whether it is a map.
    MaybeMap,
    /// A file that goes with a map of the same stem.
    Sidecar,
    Archive,
    Other,
}

impl Kind {
    pub fn of(name: &str) -> Self {
        match extension(name).as_str() {
            it if is_listed(it, MAPS) => Self::Map,
            it if is_listed(it, MAYBE_MAPS) || it.is_empty() => Self::MaybeMap,
            it if is_listed(it, SIDECARS) || it == "gpkg-wal" => Self::Sidecar,
            "zip" | "kmz" => Self::Archive,
            _ => Self::Other,
        }
    }
}

/// The name without its folders.
pub fn file_name(name: &str) -> &str {
    name.rsplit(['/', std::path::MAIN_SEPARATOR]).next().unwrap_or(name)
}

/// The extension of a name, in lower case.
pub fn extension(name: &str) -> String {
    file_name(name).rsplit_once('.').map_or("", |(_, extension)| extension).to_lowercase()
}

pub fn stem(name: &str) -> &str {
    let name = file_name(name);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Whether a name is that of a `.shp`, or of a file that goes with one.
pub fn is_of_shapefile(name: &str) -> bool {
    is_listed(&extension(name), SIDECARS) || extension(name) == "shp"
}

/// Whether a file name has the extension of a map, of a sidecar file or of a zip.
pub fn has_map_extension(name: &str) -> bool {
    Kind::of(name) != Kind::Other && !extension(name).is_empty()
}

/// Whether a name is that of a hidden file, or of what macOS adds to a zip.
pub fn is_junk(name: &str) -> bool {
    name == "__MACOSX" || name.starts_with('.') && name != "." && name != ".."
}
