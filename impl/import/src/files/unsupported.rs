//! Formats that are not read, and how to convert each.

use super::kinds::extension;
use crate::feature::{excerpt, is_listed};
use crate::xml;

/// How much of the start of a file tells its format.
pub const HEAD_BYTES: usize = 1 << 16;
const READ: &str = "GeoJSON, KML, a Shapefile, a GeoPackage, GeoParquet, FlatGeobuf, ISOXML, CSV with WKT or a zip of these";
const CONVERT: &str = "convert it with `ogr2ogr farm.gpkg FILE`";
const PLACE: &str = "convert it with `ogr2ogr -a_srs EPSG:CODE farm.gpkg FILE`, where CODE is that of the drawing's system";
const SHEET: &str = "save it as CSV with a column of WKT, or run `ogr2ogr farm.csv FILE`";
const OSM: &str =
    "export it as GeoJSON, or run `ogr2ogr farm.gpkg FILE points lines multipolygons`";
const POINTS: &str = "add a column of WKT, or convert points with `ogr2ogr farm.gpkg FILE -oo X_POSSIBLE_NAMES=lon -oo Y_POSSIBLE_NAMES=lat`";
const TRACE: &str = "draw the fields over it in a GIS, or trace its classes with `gdal_polygonize.py FILE farm.gpkg`";
const DWG: &str = "save it as DXF, and run `ogr2ogr -a_srs EPSG:CODE farm.gpkg` on that";
const GPX: &str = "convert it with `ogr2ogr farm.gpkg FILE waypoints routes tracks`";
const SEVEN_ZIP: &str = "unpack it with `7z x FILE`";

/// What a format is called, the advice in which `FILE` stands for the name, its extensions, the
/// bytes that a file may start with, and the first elements of XML.
type Unsupported = (&'static str, &'static str, &'static str, Marks, &'static str);
type Marks = &'static [&'static [u8]];

const RASTER_MARKS: Marks = &[b"II*\0", b"MM\0*", b"II+\0", b"\x89PNG", b"\xff\xd8\xff"];
const OSM_MARKS: Marks = &[b"\0\0\0\x0d\n\tOSMHeader", b"\0\0\0\x0e\n\tOSMHeader"];

const TOPOJSON: Unsupported = ("TopoJSON", CONVERT, "topojson", &[], "");
const ESRI_JSON: Unsupported = ("Esri JSON", CONVERT, "esrijson", &[], "");
const SPREADSHEET: Unsupported = ("a spreadsheet", SHEET, "xlsx xls ods", &[], "");
const DXF: Unsupported = ("a DXF drawing", PLACE, "dxf", &[b"AutoCAD Binary DXF"], "");
const RASTER: Unsupported = ("a raster", TRACE, "tif tiff jp2 png jpg jpeg", RASTER_MARKS, "");

const ALL: [Unsupported; 18] = [
    TOPOJSON,
    ESRI_JSON,
    SPREADSHEET,
    DXF,
    RASTER,
    ("a table without WKT", POINTS, "csv tsv", &[], ""),
    ("a DWG drawing", DWG, "dwg", &[b"AC10"], ""),
    ("GML", CONVERT, "gml", &[], "featurecollection"),
    ("GPX", GPX, "gpx", &[], "gpx"),
    ("a File Geodatabase", CONVERT, "gdb gdbtable", &[], ""),
    ("a MapInfo table", CONVERT, "tab mif", &[b"!table", b"Version 300"], ""),
    ("an SQLite database", CONVERT, "sqlite", &[], ""),
    ("raw data of OpenStreetMap", OSM, "osm pbf", OSM_MARKS, "osm"),
    ("a 7z archive", SEVEN_ZIP, "7z", &[b"7z\xbc\xaf"], ""),
    ("a RAR archive", "unpack it with `unrar x FILE`", "rar", &[b"Rar!"], ""),
    ("a tar archive", "unpack it with `tar xf FILE`", "tar tgz", &[], ""),
    ("packed with gzip", "unpack it with `gunzip FILE`", "gz", &[b"\x1f\x8b"], ""),
    ("packed with bzip2 or xz", SEVEN_ZIP, "bz2 xz", &[b"BZh", b"\xfd7zXZ"], ""),
];

/// The start of a file as text.
pub fn head(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(HEAD_BYTES)]).0
}

/// The format of some JSON, if its start is that of a map that is not GeoJSON.
pub fn other_json(head: &str) -> Option<&'static Unsupported> {
    let has = |word| head.contains(word);
    match () {
        () if has("\"Feature\"") || has("\"FeatureCollection\"") => None,
        () if has("\"Topology\"") => Some(&TOPOJSON),
        () => (has("\"esriGeometry") || has("\"spatialReference\"")).then_some(&ESRI_JSON),
    }
}

fn by_content(bytes: &[u8]) -> Option<&'static Unsupported> {
    let head = head(bytes);
    let first_lines = || head.lines().map(str::trim).take(4);
    match head.trim_start().chars().next()? {
        '{' => other_json(&head),
        '<' => {
            xml::root(&head).and_then(|root| ALL.iter().find(|(.., roots)| is_listed(&root, roots)))
        }
        '0' | '9' if first_lines().any(|line| line == "SECTION") => Some(&DXF),
        _ => ALL.iter().find(|(.., marks, _)| marks.iter().any(|mark| bytes.starts_with(mark))),
    }
}

fn find(name: &str, bytes: &[u8]) -> Option<&'static Unsupported> {
    let extension = extension(name);
    let by_extension = || ALL.iter().find(|(_, _, known, ..)| is_listed(&extension, known));
    let is_workbook = name.ends_with("/xl/workbook.xml");
    by_content(bytes).or_else(by_extension).or(is_workbook.then_some(&SPREADSHEET))
}

/// A file in a folder or a zip that may hold a map, in a format that is not read.
pub struct Unread {
    pub name: String,
    pub refusal: String,
    /// A picture holds no obstacle that a user would miss.
    pub is_raster: bool,
}

impl Unread {
    pub fn of(name: &str, bytes: &[u8]) -> Option<Self> {
        let is_raster = *find(name, bytes)? == RASTER;
        Some(Self { name: whole(name).to_owned(), refusal: refusal(name, bytes), is_raster })
    }
}

/// The name of what a user knows as one file, of which this may be a part.
fn whole(name: &str) -> &str {
    let folder = name.rsplit_once(['/', '\\']).filter(|_| extension(name) == "gdbtable");
    folder.map(|(folder, _)| folder).or(name.strip_suffix("/xl/workbook.xml")).unwrap_or(name)
}

/// Why a file is not read, and what to do about it.
pub fn refusal(name: &str, bytes: &[u8]) -> String {
    let file = excerpt(whole(name).rsplit(['/', '\\']).next().unwrap_or(name));
    let file = if file.contains(' ') { format!("\"{file}\"") } else { file };
    let advised = |what: &str, advice: &str| format!("{what}; {}", advice.replace("FILE", &file));
    match find(name, bytes) {
        Some((what, advice, ..)) => advised(&format!("it is {what}, which is not read"), advice),
        None if head(bytes).trim().is_empty() => "it is empty".into(),
        None => advised(&format!("it is not {READ}"), &format!("if GDAL reads it, {CONVERT}")),
    }
}
