//! Task data by ISO 11783-10, versions 3 and 4: the partfields, and the hazards that they hold.
//!
//! Only what stands directly in a partfield (`PFD`) is read. Tasks and guidance have shapes too.

use std::collections::BTreeSet;

use geo::Coord;
use quick_xml::events::{BytesStart, Event};

use crate::Error;
use crate::crs::Crs;
use crate::feature::{Feature, Part, Path, excerpt};
use crate::files::{Input, Member};
use crate::limits::Budget;
use crate::xml::{self, attribute};

const BOUNDARY: &str = "1";
const INTERIOR: &str = "2";

/// The `fieldproof` and `kind` of a type of polygon, line or point, or its name if it is ignored.
fn meaning(tag: &str, code: &str) -> Result<[&'static str; 2], &'static str> {
    match (tag, code) {
        ("pln", "3") => Ok(["obstacle", "water"]),
        ("pln", "4" | "6") | ("lsg", "9") | ("pnt", "5") => Ok(["obstacle", "structure"]),
        ("pln", "5") => Ok(["lane", ""]),
        ("pln", "12") => Ok(["obstacle", "trees"]),
        ("lsg", "7") => Ok(["obstacle", "barrier"]),
        ("pln", "2") => Err("treatment zone"),
        ("pln", "9") => Err("main field"),
        ("pln", "10") => Err("headland"),
        ("pln", "11") => Err("buffer zone"),
        ("lsg", "3" | "4" | "5") | ("pnt", "6" | "7" | "8" | "9") => Err("guidance"),
        ("lsg", "6") => Err("drainage"),
        ("pln", "7") | ("lsg", "8") | ("pnt", "1") => Err("flag"),
        _ => Err("other"),
    }
}

pub fn read(mut input: Input) -> Result<Vec<Feature>, Error> {
    let Input { file, files, .. } = input;
    let TaskData { mut features, externals, .. } = read_file(file, &mut input)?;
    for name in externals {
        match files.in_folder_of(file, &format!("{name}.xml")) {
            Some(part) => features.extend(read_file(part, &mut input)?.features),
            // The name of a file starts with the tag of the elements in it.
            None if name.starts_with("PFD") => {
                let (name, advice) = (excerpt(&name), "give the whole TASKDATA folder");
                let cause = format!("its fields are in {name}.XML, which is missing; {advice}");
                return Err(Error::new(&file.name, cause));
            }
            None => {}
        }
    }
    Ok(features)
}

fn read_file(file: &Member, input: &mut Input) -> Result<TaskData, Error> {
    let mut data = TaskData::default();
    let walked = xml::walk(&file.bytes, |event| {
        match event {
            Event::Start(start) => data.start(&start, input)?,
            Event::End(_) => data.end(),
            _ => {}
        }
        Ok(())
    });
    file.blame(walked.map_err(|(line, cause)| format!("line {line}: {cause}")))?;
    file.blame(Crs::assumed("ISOXML").to_wgs84(&mut data.features, input.notes))?;
    Ok(data)
}

#[derive(Default)]
struct TaskData {
    /// The tags of the elements whose end is yet to come.
    open: Vec<String>,
    /// The index of the partfield that is open.
    field: usize,
    /// The index of the feature that gets the shape that is open, unless that is ignored.
    owner: Option<usize>,
    /// The paths of that shape, each with whether it is a hole.
    paths: Vec<(Path, bool)>,
    features: Vec<Feature>,
    /// The names of the files that this one refers to.
    externals: BTreeSet<String>,
}

impl TaskData {
    fn start(&mut self, start: &BytesStart, input: &mut Input) -> Result<(), String> {
        let Input { budget, notes, .. } = input;
        let (tag, code) = (xml::tag(start), attribute(start, "A"));
        let is_in_field = self.open.get(1).is_some_and(|tag| tag == "pfd");
        match (self.open.len(), tag.as_str()) {
            (1, "xfr") => {
                budget.take_properties(1)?;
                self.externals.insert(code.to_uppercase());
            }
            (1, "pfd") => {
                let names = ["C", "B", "A"].map(|key| attribute(start, key));
                let [a, b, c] = names.each_ref().map(|name| ("name", name.as_str()));
                self.field = self.add(&[("fieldproof", "field"), a, b, c], budget)?;
            }
            (2, "pln") if is_in_field && code.trim() == BOUNDARY => self.owner = Some(self.field),
            (2, "pln" | "lsg" | "pnt") if is_in_field => match meaning(&tag, code.trim()) {
                Ok([role, kind]) => {
                    let mm = attribute(start, "C").parse::<u32>().ok().filter(|_| tag == "lsg");
                    let width_m = mm.map_or(String::new(), |mm| (f64::from(mm) / 1e3).to_string());
                    let name = ("name", &*attribute(start, "B"));
                    let all = [("fieldproof", role), ("kind", kind), name, ("width", &width_m)];
                    self.owner = Some(self.add(&all, budget)?);
                }
                Err(what) => notes.count("Ignored shapes of ISOXML", what),
            },
            (2, "ggp") if is_in_field => notes.count("Ignored shapes of ISOXML", "guidance"),
            _ => {}
        }
        if self.owner.is_some() && matches!(tag.as_str(), "lsg" | "pnt") {
            budget.take_vertices(1)?;
            if tag == "lsg" || self.paths.is_empty() {
                self.paths.push((Vec::new(), code.trim() == INTERIOR));
            }
            if let Some((path, _)) = self.paths.last_mut().filter(|_| tag == "pnt") {
                path.push(position(start)?);
            }
        }
        self.open.push(tag);
        Ok(())
    }

    /// Adds a feature with some properties, and gives its index.
    fn add(&mut self, properties: &[(&str, &str)], budget: &mut Budget) -> Result<usize, String> {
        let mut feature = Feature::new(self.features.len() + 1, "");
        properties.iter().for_each(|(key, value)| feature.set(key, value));
        budget.take(&feature)?;
        self.features.push(feature);
        Ok(self.features.len() - 1)
    }

    fn end(&mut self) {
        let tag = self.open.pop().unwrap_or_default();
        let Some(owner) = self.owner.take_if(|_| self.open.len() == 2) else { return };
        let outlines = self.paths.iter().filter(|(_, is_hole)| !is_hole).count();
        let (parts, paths) = (&mut self.features[owner].parts, self.paths.drain(..).map(|it| it.0));
        match (tag.as_str(), outlines, parts.last_mut()) {
            ("pnt", ..) => parts.extend(paths.flatten().map(Part::Point)),
            ("lsg", ..) => parts.extend(paths.map(Part::Line)),
            // Some terminals give each hole a polygon of its own.
            (_, 0, Some(Part::Polygon(rings) | Part::Rings(rings))) => rings.extend(paths),
            (_, 0 | 1, _) => parts.push(Part::Polygon(paths.collect())),
            // Version 3 has the outlines of all parts in one polygon.
            _ => parts.push(Part::Rings(paths.collect())),
        }
    }
}

fn position(point: &BytesStart) -> Result<Coord, String> {
    let [north, east, file] = ["C", "D", "J"].map(|key| attribute(point, key));
    match (east.trim().parse(), north.trim().parse()) {
        _ if !file.is_empty() => Err(format!(
            "its points are in the binary file {}, which is not read; export the fields as version 3 or as a Shapefile",
            excerpt(&file)
        )),
        (Ok(x), Ok(y)) => Ok(Coord { x, y }),
        _ => {
            let (north, east) = (excerpt(&north), excerpt(&east));
            Err(format!("C=\"{north}\" and D=\"{east}\" are not a latitude and a longitude"))
        }
    }
}
