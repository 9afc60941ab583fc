//! KML, read as a stream of elements so that styles, views and extensions need not be understood.

use geo::Coord;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use shapefile::dbase::encoding_rs::Encoding;

use super::crs::Crs;
use super::feature::{Feature, Layer, Part, Path, excerpt};
use super::limits::{self, Budget};
use super::notes::Notes;

/// The encoding that the first line of an XML file states, if that line is in ASCII.
pub fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let Ok(Event::Decl(declaration)) = Reader::from_reader(bytes).read_event() else { return None };
    Encoding::for_label(&declaration.encoding()?.ok()?).map(Encoding::output_encoding)
}

pub fn read(text: &str, budget: &mut Budget, notes: &mut Notes) -> Result<Layer, String> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let mut document = Document::default();
    loop {
        let step = match reader.read_event() {
            Ok(Event::Eof) if document.open.is_empty() => break,
            Ok(Event::Eof) => Err("the file is cut short".to_owned()),
            Ok(event) => document.take(event, budget, notes),
            Err(error) => Err(format!("it is not valid XML: {error}")),
        };
        step.map_err(|cause| {
            let before = text.bytes().take(reader.buffer_position() as usize);
            let line = 1 + before.filter(|byte| *byte == b'\n').count();
            let cause = document.placemark.as_ref().map_or(cause.clone(), |one| one.fault(cause));
            format!("line {line}: {cause}")
        })?;
    }
    Crs::assumed("KML").to_wgs84(&mut document.features, notes)?;
    Ok(Layer { features: document.features, credit: None })
}

/// An element whose end is yet to come.
struct Element {
    tag: String,
    /// Its attribute `name`, or for a folder the text of its child `name`.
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
}

impl Document {
    fn take(&mut self, event: Event, budget: &mut Budget, notes: &mut Notes) -> Result<(), String> {
        let text = match event {
            Event::Start(start) => return self.start(&start, notes),
            Event::End(_) => return self.end(budget),
            Event::Text(text) => String::from_utf8_lossy(&text).into_owned(),
            Event::CData(text) => String::from_utf8_lossy(&text).into_owned(),
            Event::GeneralRef(name) => {
                let entity = format!("&{};", String::from_utf8_lossy(&name));
                quick_xml::escape::unescape(&entity).map_or(entity.clone(), String::from)
            }
            _ => return Ok(()),
        };
        self.open.last_mut().into_iter().for_each(|element| element.text += &text);
        Ok(())
    }

    fn start(&mut self, start: &BytesStart, notes: &mut Notes) -> Result<(), String> {
        limits::check_count("levels of nesting", self.open.len(), limits::NESTING)?;
        let tag = String::from_utf8_lossy(start.local_name().as_ref()).to_lowercase();
        match tag.as_str() {
            "kml" | "document" | "folder" => {}
            "placemark" => {
                let mut feature = Feature::new(self.features.len() + 1);
                let folder = self.open.iter().rfind(|element| element.tag == "folder");
                feature.group = folder.map(|folder| folder.name.clone()).unwrap_or_default();
                self.placemark = Some(feature);
            }
            "osm" if self.open.is_empty() => return Err(super::RAW_OSM.into()),
            _ if self.open.is_empty() => {
                return Err(format!("it is XML that starts with <{}>, not KML", excerpt(&tag)));
            }
            "networklink" => notes.count("Ignored links to other files", ""),
            _ => {}
        }
        let name = start.try_get_attribute("name").ok().flatten();
        let name = name.and_then(|name| name.normalized_value(XmlVersion::Implicit1_0).ok());
        self.open.push(Element { tag, name: name.unwrap_or_default().into(), text: String::new() });
        Ok(())
    }

    fn end(&mut self, budget: &mut Budget) -> Result<(), String> {
        let Some(Element { tag, name, text }) = self.open.pop() else { return Ok(()) };
        let parent = self.open.last_mut();
        let Some(feature) = &mut self.placemark else {
            parent.filter(|_| tag == "name").into_iter().for_each(|one| one.name = excerpt(&text));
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
