//! The largest input that is taken. `docs/map-files.md` states each figure.

/// All that is read, after unpacking.
pub const BYTES: u64 = 128 << 20;
/// Geometry collections within each other, elements of KML, and folders.
pub const NESTING: usize = 32;
/// Features of all layers.
pub const FEATURES: usize = 200_000;
/// Vertices of all features.
pub const VERTICES: usize = 2_000_000;
/// Fields, with each part counted.
pub const FIELDS: usize = 20_000;
/// Places where one feature crosses or touches itself.
pub const CROSSINGS: usize = 20_000;
/// The vertices of neighbours that all fields are cut against, together.
pub const OVERLAP_VERTICES: usize = 30_000_000;
/// From the middle of the farm to the farthest field.
pub const EXTENT_M: f64 = 100_000.0;
/// From a field to the farthest obstacle or area that is kept.
pub const SURROUNDINGS_M: f64 = 1_000.0;
/// The area of all fields.
pub const FIELDS_KM2: f64 = 200.0;
/// The area of all lanes, obstacles and other ground.
pub const OTHER_KM2: f64 = 100.0;
/// The length of all lanes and outlines, along which the ground is mapped too.
pub const LINES_KM: f64 = 20_000.0;

/// What the readers may still take in.
pub(super) struct Budget {
    features: usize,
    vertices: usize,
}

impl Budget {
    pub fn new() -> Self {
        Self { features: FEATURES, vertices: VERTICES }
    }

    pub fn take_feature(&mut self) -> Result<(), String> {
        take(&mut self.features, 1, FEATURES, "features")
    }

    pub fn take_vertices(&mut self, count: usize) -> Result<(), String> {
        take(&mut self.vertices, count, VERTICES, "vertices")
    }
}

fn take(left: &mut usize, count: usize, limit: usize, what: &str) -> Result<(), String> {
    let rest = left.checked_sub(count);
    *left = rest.ok_or_else(|| format!("the map has more than {limit} {what}, the limit"))?;
    Ok(())
}

/// Refuses an amount above its limit.
pub(super) fn check(what: &str, amount: f64, limit: f64, unit: &str) -> Result<(), String> {
    if amount <= limit {
        return Ok(());
    }
    Err(format!("{what} come to {} {unit}, and the limit is {limit}", amount.ceil()))
}
