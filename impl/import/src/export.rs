//! Writes a map, and what is driven on it, as GeoJSON in WGS84.
//!
//! The import reads such a file back: what was surveyed keeps its role, and each product is marked
//! to be ignored.

mod antimeridian;
mod survey;

use fieldproof_geometry::frame::Frame;
use fieldproof_geometry::line::Station;
use fieldproof_geometry::point;
use fieldproof_map::transit::EdgeKind;
use fieldproof_map::{Map, Point};
use geo::orient::Direction;
use geo::{LineString, Orient, Polygon};
use serde_json::{Value, json};

/// The version of the file, which its member `format` gives.
pub const FORMAT: u32 = 2;

/// A collection of features in the making.
#[derive(Clone, Debug)]
pub struct Features<'a> {
    map: &'a Map,
    /// As text, which takes a tenth of the memory of a tree.
    features: String,
}

impl<'a> Features<'a> {
    /// A collection that holds home.
    pub fn new(map: &'a Map) -> Self {
        let mut features = Self { map, features: String::new() };
        let heading = map.survey.frame.bearing_deg(map.home.pose);
        let at = position(&map.survey.frame, map.home.pose.at());
        features.push("Point", at, json!({"fieldproof": "home", "heading": heading}));
        features
    }

    /// A collection of all that a map holds.
    pub fn of_map(map: &'a Map) -> Self {
        let mut features = Self::new(map);
        features.add_survey();
        features.add_products();
        features
    }

    /// Adds a derived point, with the name of what it is and more properties.
    pub fn add_point(&mut self, product: &str, at: Point, more: Value) {
        self.push("Point", position(&self.map.survey.frame, at), derived(product, more));
    }

    /// Adds a derived line, unless it is a single point.
    pub fn add_line(
        &mut self,
        product: &str,
        points: impl IntoIterator<Item = Point>,
        more: Value,
    ) {
        let positions = self.positions(points);
        if positions.len() >= 2 {
            self.push("LineString", positions.into(), derived(product, more));
        }
    }

    /// The text of the file.
    pub fn finish(self) -> String {
        let survey = &self.map.survey;
        let mut collection =
            json!({"type": "FeatureCollection", "name": survey.title, "format": FORMAT});
        if let Some(credit) = &survey.credit {
            collection["attribution"] = credit[..].into();
        }
        let mut text = collection.to_string();
        text.pop();
        // A line for each feature, so that an editor can open the file.
        let mut whole = self.features;
        whole.replace_range(..1, &format!("{text},\"features\":["));
        whole + "\n]}\n"
    }

    fn add_products(&mut self) {
        let points = |line: &'a [Station]| line.iter().map(|station| station.at);
        for field in &self.map.fields {
            let (scouting, of_field) = (&field.scouting, json!({"field": field.name}));
            self.add_line("outline", scouting.outline.iter().copied(), of_field.clone());
            self.add_line("loop", points(&scouting.ring), of_field.clone());
            let checkpoints = self.positions(scouting.checkpoints.iter().copied());
            self.push("MultiPoint", checkpoints.into(), derived("checkpoints", of_field));
            for (number, entry) in (1..).zip(&field.entries) {
                self.add_point(
                    "entry",
                    scouting.ring[entry.station].at,
                    json!({"field": field.name, "entry": number}),
                );
            }
        }
        for edge in &self.map.graph.edges {
            let kind = match edge.kind {
                EdgeKind::Loop(_) => continue,
                EdgeKind::Lane => "lane",
                EdgeKind::Connector => "connector",
                EdgeKind::Home => "home",
                EdgeKind::Turn => "turn",
                EdgeKind::UTurn => "u_turn",
            };
            self.add_line(
                "edge",
                points(&edge.line),
                json!({"edge": kind, "from": edge.from, "to": edge.to}),
            );
        }
    }

    fn add_polygon(&mut self, shape: &Polygon, properties: Value) {
        let shape = shape.orient(Direction::Default);
        let rings = std::iter::once(shape.exterior()).chain(shape.interiors());
        self.push("Polygon", rings.map(|ring| self.ring(ring)).collect(), properties);
    }

    fn ring(&self, line: &LineString) -> Value {
        self.positions(line.coords().copied().map(point)).into()
    }

    fn positions(&self, points: impl IntoIterator<Item = Point>) -> Vec<Value> {
        points.into_iter().map(|at| position(&self.map.survey.frame, at)).collect()
    }

    fn push(&mut self, kind: &str, coordinates: Value, properties: Value) {
        let mut feature = json!({"type": "Feature"});
        feature["properties"] = properties;
        feature["geometry"] = antimeridian::geometry(kind, coordinates);
        self.features.extend([",\n", &feature.to_string()]);
    }
}

fn derived(product: &str, mut more: Value) -> Value {
    (more["fieldproof"], more["product"]) = ("ignore".into(), product.into());
    more
}

fn position(frame: &Frame, at: Point) -> Value {
    frame.to_wgs84(at).map(rounded).as_slice().into()
}

/// To eight decimals, which is about a millimetre.
fn rounded(degrees: f64) -> f64 {
    (degrees * 1e8).round() / 1e8
}
