//! From a user's map files to a [`Survey`]. `docs/reference/map-files.md` has the rules.
//!
//! Each format is read into features in WGS84. Their parts get roles and move to map metres. Then
//! the fields are repaired, named and cut apart, and what lies near them is added.
//! [`read_terrain`] reads heights from a GeoTIFF, and [`export`] writes GeoJSON that reads back.

mod antimeridian;
mod crossings;
mod crs;
mod error;
pub mod export;
mod feature;
mod fields;
mod files;
mod formats;
mod heights;
pub mod limits;
mod names;
mod notes;
mod origin;
mod repair;
mod role;
mod surroundings;
mod well_known;
mod xml;

use std::path::Path;

use fieldproof_geometry::{Point, overlay};
use fieldproof_map::survey::Survey;
use geo::Area;

pub use self::error::Error;
use self::feature::{Feature, excerpt};
use self::files::{Files, Input};
pub use self::files::{has_map_extension, is_of_shapefile};
pub use self::heights::read_terrain;
use self::limits::Budget;
use self::notes::Notes;
use self::role::{Item, Role};

const FARMED_LATITUDES: std::ops::Range<f64> = -57.0..72.0;

/// Reads a map file, a zip or a folder.
pub fn read(path: impl AsRef<Path>) -> Result<Survey, Error> {
    read_files(&path.as_ref().to_string_lossy(), &Files::open(path.as_ref())?)
}

/// Reads the bytes of a map file or a zip. The name is for the title and for messages.
pub fn read_bytes(name: &str, bytes: &[u8]) -> Result<Survey, Error> {
    read_files(name, &Files::of_one(name, bytes.len() as u64, bytes)?)
}

fn read_files(name: &str, files: &Files) -> Result<Survey, Error> {
    let (mut all, mut budget, mut notes) = (Vec::new(), Budget::default(), Notes::default());
    for (file, is_of_second_format) in files.maps(name, &mut notes)? {
        let input = Input { file, files, budget: &mut budget, notes: &mut notes };
        for mut feature in formats::read(input)? {
            feature.is_of_second_format = is_of_second_format;
            antimeridian::join(&mut feature);
            all.push(feature);
        }
    }
    survey(Path::new(name), all, notes).map_err(|cause| Error::new(name, cause))
}

fn survey(path: &Path, mut features: Vec<Feature>, mut notes: Notes) -> Result<Survey, String> {
    let is_outline = |item: &Item| matches!(item.role, Role::Field | Role::Trace | Role::Empty);
    let (mut outlines, mut others): (Vec<_>, Vec<_>) =
        role::assign(&mut features, &mut notes)?.into_iter().partition(is_outline);
    let frame = origin::frame(&outlines);
    if !FARMED_LATITUDES.contains(&frame.to_wgs84(Point::ZERO)[1]) {
        notes.count("Farms near a pole, a sign that longitude and latitude are swapped", "");
    }
    for at in outlines.iter_mut().chain(&mut others).flat_map(|item| item.part.coords_mut()) {
        *at = overlay::snapped(frame.to_map(at.x, at.y));
    }
    let (fields, skipped) = fields::build(&outlines, &mut notes)?;
    if fields.is_empty() {
        let why = match skipped.first() {
            Some(one) => vec![format!("{} is skipped, as {}", one.field, one.reason)],
            None => notes.sentences(),
        };
        return Err(format!("it holds no field. {}", why.join(" ")).trim_end().to_owned());
    }
    let area_m2: f64 = fields.iter().map(|field| field.boundary.unsigned_area()).sum();
    limits::check("the fields", area_m2 / 1e6, limits::FIELDS_KM2, "km²")?;
    let title = excerpt(&path.file_stem().unwrap_or(path.as_os_str()).to_string_lossy());
    let mut survey = Survey { skipped, ..Survey::new(title, frame, fields) };
    surroundings::add(&mut survey, others, &mut notes)?;
    Ok(Survey { notes: notes.sentences(), credit: notes.credit, ..survey })
}
