//! KML, read as a stream of elements so that styles, views and extensions need not be understood.

use geo::Coord;
use quick_xml::events::{BytesStart, Event};

use super::agopengps::Detector;
use crate::crs::Crs;
use crate::feature::{Feature, Part, Path, excerpt};
use crate::files::Input;
use crate::limits::{self, Budget};
use crate::notes::Notes;
use crate::xml;

pub fn read(Input { file, budget, notes, .. }: Input) -> Result<Vec<Feature>, String> {
    let mut document = Document { agopengps: Detector::new(&file.stem()), ..Document::default() };
    let walked = xml::walk(&file.bytes, |event| document.take(event, budget, notes));
    walked.map_err(|(line, cause)| {
        let cause = document.placemark.as_ref().map_or(cause.clone(), |one| one.fault(cause));
        format!("line {line}: {cause}")
    })?;
    document.agopengps.apply(&mut document.features, notes);
    Crs::assumed("KML").to_wgs84(&mut document.features, notes)?;
    Ok(document.features)
}

/// An element whose end is yet to come.
struct Element {
    tag: String,
    /// The element's attribute `name`, or for a folder the text of its child `name`.
    name: String,
    text: String,
}

#[derive(Default)]
struct Document {
    open: Vec<Element>,
    placemark: Option<Feature>,
    /// The rings of the polygon that is open, or the one path of a point, a line or a track.
    paths: Vec<Path>,
    features: Vec<Feature>,
    agopengps: Detector,
}

impl Document {
    fn take(&mut self, event: Event, budget: &mut Budget, notes: &mut Notes) -> Result<(), String> {
        match event {
            Event::Start(start) => self.start(&start, notes),
            Event::End(_) => self.end(budget)?,
            Event::Text(text) => self.add_text(&String::from_utf8_lossy(&text)),
            Event::CData(text) => self.add_text(&String::from_utf8_lossy(&text)),
            Event::GeneralRef(name) => {
                let entity = format!("&{};", String::from_utf8_lossy(&name));
                self.add_text(quick_xml::escape::unescape(&entity).as_deref().unwrap_or(&entity));
            }
            _ => {}
        }
        Ok(())
    }

    fn add_text(&mut self, text: &str) {
        self.open.last_mut().into_iter().for_each(|element| element.text += text);
    }

    fn start(&mut self, start: &BytesStart, notes: &mut Notes) {
        let tag = xml::tag(start);
        match tag.as_str() {
            "placemark" => {
                let feature = self.new_feature();
                // Worked strips run to millions of vertices, so they are not even read.
                self.placemark = (!self.agopengps.skips(&feature.group, notes)).then_some(feature);
            }
            "networklink" => notes.count("Ignored links to other files", ""),
            _ => {}
        }
        self.open.push(Element { tag, name: xml::attribute(start, "name"), text: String::new() });
    }

    fn new_feature(&self) -> Feature {
        let is_holder = |element: &&Element| matches!(element.tag.as_str(), "folder" | "document");
        let mut holders = Vec::from_iter(self.open.iter().rev().filter(is_holder));
        let folder = holders.iter().position(|element| element.tag == "folder");
        let group = folder.map_or("", |index| &holders.remove(index).name);
        let mut feature = Feature::new(self.features.len() + 1, group);
        let names = holders.iter().map(|element| excerpt(&element.name));
        feature.parents = names.filter(|name| !name.is_empty()).collect();
        feature
    }

    fn end(&mut self, budget: &mut Budget) -> Result<(), String> {
        let Some(Element { tag, name, text }) = self.open.pop() else { return Ok(()) };
        let parent = self.open.last_mut();
        let Some(feature) = &mut self.placemark else {
            if let Some(parent) = parent.filter(|_| tag == "name") {
                parent.name = excerpt(&text);
                if parent.tag == "folder" {
                    self.agopengps.see_folder(&parent.name);
                }
            }
            return Ok(());
        };
        limits::check_properties(feature.keys().len())?;
        let (parent, key) = parent.map_or(("", ""), |one| (&*one.tag, &*one.name));
        match (tag.as_str(), parent) {
            ("name", "placemark") => feature.set("name", &text),
            ("value", "data") => feature.set(key, &text),
            ("simpledata", _) => feature.set(&name, &text),
            ("coordinates", "point" | "linestring" | "linearring") => {
                self.paths.push(path(&text, budget)?)
            }
            ("coord", "track") => {
                self.paths.resize(1, Vec::new());
                let tuple = text.split_whitespace().take(4).collect::<Vec<_>>().join(",");
                self.paths[0].extend(path(&tuple, budget)?);
            }
            ("point", _) => feature.parts.extend(self.paths.drain(..).flatten().map(Part::Point)),
            ("linestring" | "track", _) => {
                feature.parts.extend(self.paths.drain(..).map(Part::Line))
            }
            ("polygon", _) | ("linearring", "placemark" | "multigeometry") => {
                budget.take_vertices(1)?;
                feature.parts.push(Part::Polygon(std::mem::take(&mut self.paths)));
            }
            ("placemark", _) => {
                budget.take(feature)?;
                self.features.extend(self.placemark.take());
            }
            _ => {}
        }
        Ok(())
    }
}

/// Tuples of `lon,lat` or `lon,lat,height`. Some writers put spaces round the commas.
fn path(text: &str, budget: &mut Budget) -> Result<Path, String> {
    let tight = text.split(',').map(str::trim).fold(String::new(), |all, next| all + "," + next);
    let position = |tuple: &str| {
        let numbers: Result<Vec<f64>, _> =
            tuple.split_terminator(',').take(4).map(str::parse).collect();
        match numbers.as_deref() {
            Ok(&[x, y] | &[x, y, _]) => Ok(Coord { x, y }),
            _ => Err(format!("\"{}\" is not a longitude and a latitude", excerpt(tuple))),
        }
    };
    let tuples = tight[1..].split_whitespace();
    budget.take_vertices(tuples.clone().count().max(1))?;
    tuples.map(position).collect()
}
