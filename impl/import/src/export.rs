//! Writes a map, and what is driven on it, as GeoJSON in WGS84.
//!
//! The import reads such a file back: what was surveyed keeps its role, and each product is marked
//! to be ignored.

mod antimeridian;
mod map;

use fieldproof_geometry::{Point, point};
use fieldproof_map::Map;
use geo::orient::Direction;
use geo::{BooleanOps, LineString, Orient, Polygon};
use serde_json::{Value, json};

/// The version of the file, which its member `format` gives.
pub const FORMAT: u32 = 2;

/// A GeoJSON collection that features are added to.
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
        let at = features.position(map.home.pose.at());
        features.push("Point", at, json!({"fieldproof": "home", "heading": heading}));
        features
    }

    /// Adds a derived point, with the name of what it is and more properties.
    pub fn add_point(&mut self, product: &str, at: Point, more: Value) {
        self.push("Point", self.position(at), derived(product, more));
    }

    /// Adds a derived line, unless it is a single point.
    pub fn add_line(&mut self, product: &str, line: impl IntoIterator<Item = Point>, more: Value) {
        let positions = self.positions(line);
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

    fn add_polygon(&mut self, shape: &Polygon, properties: Value) {
        let shape = shape.orient(Direction::Default);
        self.push("Polygon", shape.rings().map(|ring| self.ring(ring)).collect(), properties);
    }

    fn ring(&self, line: &LineString) -> Value {
        self.positions(line.coords().copied().map(point)).into()
    }

    fn positions(&self, points: impl IntoIterator<Item = Point>) -> Vec<Value> {
        points.into_iter().map(|at| self.position(at)).collect()
    }

    fn position(&self, at: Point) -> Value {
        self.map.survey.frame.to_wgs84(at).map(antimeridian::rounded).as_slice().into()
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
