//! The `Field.kml` of AgOpenGPS, in which only the first polygon of `Boundaries` is a field.

use std::collections::BTreeSet;

use geo::{Intersects, LineString, Polygon};

use crate::feature::{Feature, Part};
use crate::notes::Notes;

const BOUNDARIES: &str = "Boundaries";
/// The folders that record the work, and that no other program puts beside `Boundaries`.
const RECORDS: [&str; 5] = ["Sections", "AB_Lines", "Curve_Lines", "Recorded Path", "Field Stats"];
const FLAGS: &str = "Flags";
/// How many vertices of a ring are tried against the field.
const SAMPLES: usize = 64;

/// Tells by the name and the folders of a KML file whether AgOpenGPS wrote it.
#[derive(Default)]
pub struct Detector {
    is_named_field: bool,
    folders: BTreeSet<&'static str>,
}

impl Detector {
    pub fn new(stem: &str) -> Self {
        Self { is_named_field: stem.eq_ignore_ascii_case("field"), ..Self::default() }
    }

    pub fn see_folder(&mut self, name: &str) {
        self.folders.extend(RECORDS.into_iter().chain([BOUNDARIES]).find(|known| *known == name));
    }

    fn is_agopengps(&self) -> bool {
        self.folders.contains(BOUNDARIES) && (self.is_named_field || self.folders.len() > 1)
    }

    /// Whether a placemark of a folder is left out, with a note.
    pub fn skips(&self, folder: &str, notes: &mut Notes) -> bool {
        let is_record = self.is_agopengps() && (RECORDS.contains(&folder) || folder == FLAGS);
        if is_record {
            notes.count("Ignored worked strips, lines and flags of AgOpenGPS", folder);
        }
        is_record
    }

    /// Takes out the records of work, and cuts each inner boundary out of its field and closes it.
    pub fn apply(&self, features: &mut Vec<Feature>, notes: &mut Notes) {
        if !self.is_agopengps() {
            return;
        }
        features.retain(|feature| !self.skips(&feature.group, notes));
        let mut field: Option<(&mut Feature, Polygon)> = None;
        for feature in features.iter_mut().filter(|it| it.group == BOUNDARIES) {
            let [Part::Polygon(rings)] = &feature.parts[..] else { continue };
            let ring = rings.first().filter(|_| feature.text("fieldproof").is_none());
            let Some(ring) = ring.cloned() else { continue };
            // `AllFields.kml` has a folder `Boundaries` for each field.
            let outer = field.as_mut().filter(|it| it.0.parents == feature.parents);
            if let Some((outer, shape)) = outer {
                let is_inside =
                    ring.iter().step_by(ring.len() / SAMPLES + 1).any(|at| shape.intersects(at));
                // The program names only the outer one, so a named one apart is a user's field.
                if is_inside || feature.text("name").is_none() {
                    if let (true, [Part::Polygon(rings)]) = (is_inside, &mut outer.parts[..]) {
                        rings.push(ring);
                    }
                    feature.set("fieldproof", "closed");
                    notes.count("Inner boundaries of AgOpenGPS, taken as closed ground", "");
                    continue;
                }
            }
            field = Some((feature, Polygon::new(LineString(ring), Vec::new())));
        }
    }
}
