//! From a user's GeoJSON, Shapefile or KML to a [`Survey`]. `docs/map-files.md` has the rules.
//!
//! Each format is read into features in WGS84. Their parts get roles and move to map metres. Then
//! the fields are mended, named and cut apart, and what lies near them is added.

mod crs;
mod error;
mod feature;
mod fields;
mod geojson;
pub mod limits;
mod mend;
mod names;
mod notes;
mod osm;
mod place;
mod role;
mod surroundings;

use std::path::Path;

use geo::Area;

pub use self::error::Error;
use self::feature::{Layer, excerpt};
use self::notes::Notes;
use self::role::Role;
use crate::geometry::coord;
use crate::survey::Survey;

/// Reads a map file, or the folder of a Shapefile.
pub fn read(path: impl AsRef<Path>) -> Result<Survey, Error> {
    let (path, mut notes) = (path.as_ref(), Notes::default());
    let fault = |cause: String| Error::new(&path.display().to_string(), cause);
    let text = std::fs::read_to_string(path).map_err(|error| fault(error.to_string()))?;
    let layer = geojson::read(&text, &mut limits::Budget::new(), &mut notes).map_err(fault)?;
    survey(path, layer, notes).map_err(fault)
}

fn survey(path: &Path, layer: Layer, mut notes: Notes) -> Result<Survey, String> {
    let Layer { mut features, credit } = layer;
    let (items, empty) = role::assign(&mut features, &mut notes)?;
    let (mut outlines, mut others): (Vec<_>, Vec<_>) =
        items.into_iter().partition(|item| matches!(item.role, Role::Field | Role::Trace));
    let frame = place::frame(&outlines);
    for at in outlines.iter_mut().chain(&mut others).flat_map(|item| item.part.coords_mut()) {
        *at = coord(frame.to_map(at.x, at.y));
    }
    let (fields, skipped) = fields::build(&features, &outlines, &empty, &mut notes)?;
    if fields.is_empty() {
        let why = match skipped.first() {
            Some(one) => vec![format!("{} is skipped, as {}", one.field, one.reason)],
            None => notes.sentences(),
        };
        return Err(format!("it holds no field. {}", why.join(" ")).trim_end().to_owned());
    }
    let area_m2: f64 = fields.iter().map(|field| field.boundary.unsigned_area()).sum();
    limits::check("the fields", area_m2 / 1e6, limits::FIELDS_KM2, "km²")?;
    let mut survey = Survey {
        title: excerpt(&path.file_stem().unwrap_or(path.as_os_str()).to_string_lossy()),
        credit,
        frame,
        fields,
        lanes: Vec::new(),
        areas: Vec::new(),
        obstacles: Vec::new(),
        home: None,
        edge: None,
        terrain: Default::default(),
        skipped,
        notes: Vec::new(),
    };
    surroundings::add(&mut survey, &features, others, &mut notes)?;
    survey.notes = notes.sentences();
    Ok(survey)
}
