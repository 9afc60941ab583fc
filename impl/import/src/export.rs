//! Writes a map, and what is driven on it, as GeoJSON in WGS84.
//!
//! The import reads such a file back: what was surveyed keeps its role, and each product is marked
//! to be ignored.

mod geometry;

use fieldproof_geometry::{Point, coord, point};
use fieldproof_map::Map;
use fieldproof_map::survey::{Access, Cover, Lane, Obstacle, ObstacleKind};
use fieldproof_map::transit::EdgeKind;
use geo::orient::Direction;
use geo::{Coord, Geometry, LineString, MapCoords, MultiPoint, Orient, Polygon};
use serde_json::{Value, json};

/// The format version of an exported map, which its member `format` gives.
pub const FORMAT: u32 = 2;

/// A GeoJSON collection that features are added to.
#[derive(Clone, Debug)]
pub struct Features<'a> {
    map: &'a Map,
    /// The features as text, which takes a tenth of the memory of a tree.
    features: String,
}

impl<'a> Features<'a> {
    /// A collection that holds only the map's home.
    pub fn new(map: &'a Map) -> Self {
        let mut features = Self { map, features: String::new() };
        let heading = map.survey.frame.bearing_deg(map.home.pose);
        let home = geo::Point(coord(map.home.pose.at()));
        features.push(home, json!({"fieldproof": "home", "heading": heading}));
        features
    }

    /// A collection of all that a map holds: what was surveyed, and then its products.
    pub fn of_map(map: &'a Map) -> Self {
        let mut features = Self::new(map);
        features.add_survey();
        features.add_products();
        features
    }

    /// Adds a derived point, with the name of what it is and more properties.
    pub fn add_point(&mut self, product: &str, at: Point, more: Value) {
        self.push(geo::Point(coord(at)), derived(product, more));
    }

    /// Adds a derived line, unless it is a single point.
    pub fn add_line(&mut self, product: &str, line: impl IntoIterator<Item = Point>, more: Value) {
        let line: LineString = line.into_iter().map(coord).collect();
        if line.0.len() >= 2 {
            self.push(line, derived(product, more));
        }
    }

    /// The collection as the text of a GeoJSON file.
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

    fn add_survey(&mut self) {
        let survey = &self.map.survey;
        for field in &survey.fields {
            let mut properties = json!({"fieldproof": "field", "name": field.name});
            if let Some(skipped) = self.map.skipped.iter().find(|it| it.field == field.name) {
                properties["skipped"] = skipped.reason[..].into();
            }
            self.add_polygon(&field.boundary, properties);
        }
        for lane in &survey.lanes {
            self.push(lane.centre.clone(), of_lane(lane));
        }
        for area in &survey.areas {
            let properties = match area.cover {
                Cover::Yard(surface) => json!({"fieldproof": "yard", "surface": surface}),
                Cover::Verge => json!({"fieldproof": "verge"}),
                Cover::Bare => json!({"fieldproof": "bare"}),
            };
            self.add_polygon(&area.shape, properties);
        }
        for obstacle in &survey.obstacles {
            self.add_polygon(&obstacle.shape, of_obstacle(obstacle));
        }
        for crossing in &survey.crossings {
            self.add_polygon(&crossing.shape, json!({"fieldproof": crossing.kind}));
        }
        for zone in &survey.slow_zones {
            let properties = json!({"fieldproof": "slow", "max_speed": zone.max_speed_mps});
            self.add_polygon(&zone.shape, properties);
        }
        for inside in survey.boundary.iter().flatten() {
            self.add_polygon(inside, json!({"fieldproof": "boundary"}));
        }
        for gap in &self.map.gaps {
            self.add_point("gap", gap.at, json!({"through": gap.through, "width": gap.width_m}));
        }
    }

    fn add_products(&mut self) {
        for field in &self.map.fields {
            let (scouting, of_field) = (&field.scouting, json!({"field": field.name}));
            self.add_line("outline", scouting.outline.iter().copied(), of_field.clone());
            self.add_line("loop", scouting.ring.iter().map(|station| station.at), of_field.clone());
            let checkpoints =
                MultiPoint::from_iter(scouting.checkpoints.iter().map(|at| coord(*at)));
            self.push(checkpoints, derived("checkpoints", of_field));
            for (number, at) in (1..).zip(field.entry_places()) {
                self.add_point("entry", at, json!({"field": field.name, "entry": number}));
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
            let properties = json!({"edge": kind, "from": edge.from, "to": edge.to});
            self.add_line("edge", edge.line.iter().map(|station| station.at), properties);
        }
    }

    fn add_polygon(&mut self, shape: &Polygon, properties: Value) {
        self.push(shape.orient(Direction::Default), properties);
    }

    /// Adds a shape that is in map metres.
    fn push(&mut self, shape: impl Into<Geometry>, properties: Value) {
        let frame = &self.map.survey.frame;
        let degrees = |at| Coord::from(frame.to_wgs84(point(at)).map(geometry::rounded));
        let mut feature = json!({"type": "Feature"});
        feature["properties"] = properties;
        feature["geometry"] = geometry::to_json(&shape.into().map_coords(degrees));
        self.features.extend([",\n", &feature.to_string()]);
    }
}

fn derived(product: &str, mut more: Value) -> Value {
    (more["fieldproof"], more["product"]) = ("ignore".into(), product.into());
    more
}

fn of_lane(lane: &Lane) -> Value {
    let mut properties =
        json!({"fieldproof": "lane", "width": lane.width_m, "surface": lane.surface});
    let access = match lane.access {
        Access::Own => None,
        Access::Public => Some("public".into()),
        Access::No | Access::NoOnRoad => Some("no".into()),
    };
    let unusual = [
        ("measured", (!lane.is_measured).then(|| false.into())),
        ("access", access),
        ("public", (lane.access == Access::NoOnRoad).then(|| true.into())),
        ("oneway", lane.is_oneway.then(|| true.into())),
        ("max_speed", lane.max_speed_mps.map(Value::from)),
    ];
    for (key, value) in unusual.into_iter().filter_map(|(key, value)| Some((key, value?))) {
        properties[key] = value;
    }
    properties
}

fn of_obstacle(obstacle: &Obstacle) -> Value {
    let mut properties = match obstacle.kind {
        ObstacleKind::LockedGate => json!({"fieldproof": "gate", "locked": true}),
        kind if kind.is_keep_out() => json!({"fieldproof": "closed"}),
        kind => json!({"fieldproof": "obstacle", "kind": kind, "height": obstacle.height_m}),
    };
    if obstacle.yields_to_lanes {
        properties["gaps"] = true.into();
    }
    properties
}
