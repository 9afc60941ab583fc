//! The largest input that is taken. `docs/reference/map-files.md` states each figure.

use crate::feature::Feature;

/// The most bytes that are read, after unpacking.
pub const BYTES: u64 = 128 << 20;
/// The most files in a folder or a zip.
pub const ENTRIES: usize = 100_000;
/// How deep elements of XML, and folders, may lie within each other.
pub const NESTING: usize = 32;
/// How deep geometries may lie within each other. Each level reads the next one's text again.
pub const GEOMETRY_NESTING: usize = 4;
/// The most brackets in a `.prj`.
pub const BRACKETS: usize = 200;
/// The most features of all layers.
pub const FEATURES: usize = 200_000;
/// The most properties of all features, or cells of one table.
pub const PROPERTIES: usize = 5_000_000;
/// The most properties of one feature.
pub const FEATURE_PROPERTIES: usize = 10_000;
/// The most vertices of all features. Their rings and parts may count too.
pub const VERTICES: usize = 2_000_000;
/// The most fields, with each part counted.
pub const FIELDS: usize = 20_000;
/// The most places where one feature crosses or touches itself.
pub const CROSSINGS: usize = 20_000;
/// The most places where lanes meet, each of which gets its turns.
pub const JUNCTIONS: usize = 50_000;
/// The most vertices of neighbours that all fields are cut against, together.
pub const OVERLAP_VERTICES: usize = 30_000_000;
/// The longest distance from the middle of the farm to a field.
pub const EXTENT_M: f64 = 100_000.0;
/// Obstacles and areas are kept up to this far from the fields.
pub const SURROUNDINGS_M: f64 = 1_000.0;
/// The largest area of all fields.
pub const FIELDS_KM2: f64 = 200.0;
/// The largest area of all lanes, obstacles and other ground.
pub const OTHER_KM2: f64 = 100.0;
/// The greatest length of all lanes and outlines, along which the ground is mapped too.
pub const LINES_KM: f64 = 20_000.0;

/// How much of each limit the readers have used.
#[derive(Default)]
pub(super) struct Budget {
    features: usize,
    properties: usize,
    vertices: usize,
    bytes: usize,
}

impl Budget {
    pub fn take(&mut self, feature: &Feature) -> Result<(), String> {
        self.features += 1;
        self.take_properties(feature.keys().len() + feature.parents.len())?;
        check_count("features", self.features, FEATURES)
    }

    pub fn take_properties(&mut self, count: usize) -> Result<(), String> {
        self.properties += count;
        check_count("properties", self.properties, PROPERTIES)
    }

    /// Counts the pages and cells that a file unpacks to, which may be far larger than it is.
    pub fn take_bytes(&mut self, count: usize) -> Result<(), String> {
        if count > self.bytes_left() {
            return Err(too_large());
        }
        self.bytes += count;
        Ok(())
    }

    /// The bytes that may still be unpacked. One of Parquet counts twice: in its page and its cell.
    pub fn bytes_left(&self) -> usize {
        2 * BYTES as usize - self.bytes
    }

    /// Refuses vertices that would be too many, without taking them.
    pub fn check_vertices(&self, count: usize) -> Result<(), String> {
        check_count("vertices", self.vertices + count, VERTICES)
    }

    /// Counts vertices before they are read, so that too many take no memory.
    pub fn take_vertices(&mut self, count: usize) -> Result<(), String> {
        self.vertices += count;
        check_count("vertices", self.vertices, VERTICES)
    }
}

pub(super) fn too_large() -> String {
    format!("the map takes more than {} MiB, the limit", BYTES >> 20)
}

pub(super) fn check_properties(count: usize) -> Result<(), String> {
    check_count("properties in one feature", count, FEATURE_PROPERTIES)
}

pub(super) fn check_nesting(depth: usize, limit: usize) -> Result<(), String> {
    check_count("levels of nesting", depth, limit)
}

pub(super) fn check_count(what: &str, count: usize, limit: usize) -> Result<(), String> {
    if count <= limit { Ok(()) } else { Err(format!("it has more than {limit} {what}, the limit")) }
}

/// Refuses an amount above its limit.
pub(super) fn check(what: &str, amount: f64, limit: f64, unit: &str) -> Result<(), String> {
    if amount <= limit {
        return Ok(());
    }
    Err(format!("{what} come to {} {unit}, and the limit is {limit}", amount.ceil()))
}
