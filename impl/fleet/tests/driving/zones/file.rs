//! A farm's file, drawn in metres, that also knows what it forbids without asking the map.

use fieldproof_import as import;
use fieldproof_map::frame::Frame;
use fieldproof_map::geometry::coord;
use fieldproof_map::survey::Roads;
use fieldproof_map::{Map, Point, Survey};
use fieldproof_sim::params::Body;
use geo::{BooleanOps, Buffer, Contains, Intersects, LineString, MultiPolygon, Polygon};
use serde_json::{Value, json};

use crate::common::rectangle;

pub type Metres = [f64; 2];

#[derive(Clone, Default)]
pub struct File {
    features: Vec<Value>,
    forbidden: Vec<MultiPolygon>,
    boundary: Option<Polygon>,
    slow: Vec<(Polygon, f64)>,
    pub roads: Roads,
}

fn frame() -> Frame {
    Frame::at(11.003, 50.002)
}

fn degrees(points: impl IntoIterator<Item = Metres>) -> Vec<[f64; 2]> {
    points.into_iter().map(|at| frame().to_wgs84(at.into())).collect()
}

pub fn band(line: &[Metres], width_m: f64) -> MultiPolygon {
    LineString::from(line.to_vec()).buffer(0.5 * width_m)
}

impl File {
    /// The fields A and B north of a lane, from x = 0 to 60 and from 160 to 220, with home before A.
    pub fn of_two_fields(lane: Value) -> Self {
        Self::default()
            .area(json!({"name": "A"}), &rectangle([0.0, 12.0], [60.0, 72.0]))
            .area(json!({"name": "B"}), &rectangle([160.0, 12.0], [220.0, 72.0]))
            .line(lane, &[[-50.0, 0.0], [250.0, 0.0]])
            .point(json!({"fieldproof": "home", "heading": 90}), [-30.0, 0.0])
    }

    fn add(mut self, properties: Value, kind: &str, coordinates: Value) -> Self {
        let geometry = json!({"type": kind, "coordinates": coordinates});
        self.features
            .push(json!({"type": "Feature", "properties": properties, "geometry": geometry}));
        self
    }

    pub fn point(self, properties: Value, at: Metres) -> Self {
        self.add(properties, "Point", json!(degrees([at])[0]))
    }

    pub fn line(self, properties: Value, line: &[Metres]) -> Self {
        self.add(properties, "LineString", json!(degrees(line.iter().copied())))
    }

    pub fn area(self, properties: Value, shape: &Polygon) -> Self {
        let ring = degrees(shape.exterior().coords().map(|at| [at.x, at.y]));
        self.add(properties, "Polygon", json!([ring]))
    }

    /// Tells the judge of ground that a feature forbids.
    pub fn forbidding(mut self, shape: impl Into<MultiPolygon>) -> Self {
        self.forbidden.push(shape.into());
        self
    }

    pub fn keep_out(self, properties: Value, shape: Polygon) -> Self {
        self.area(properties, &shape).forbidding(shape)
    }

    /// A wall of some width from south to north, with an opening of some width on the x axis.
    pub fn wall(self, properties: Value, (x, thick_m): (f64, f64), open_m: f64) -> Self {
        let wall = rectangle([x - 0.5 * thick_m, -2000.0], [x + 0.5 * thick_m, 2000.0]);
        let opening = rectangle([x - 100.0, -0.5 * open_m], [x + 100.0, 0.5 * open_m]);
        self.area(properties, &wall).forbidding(wall.difference(&opening))
    }

    pub fn within(self, boundary: Polygon) -> Self {
        let file = self.area(json!({"fieldproof": "boundary"}), &boundary);
        Self { boundary: Some(boundary), ..file }
    }

    pub fn slow(mut self, shape: Polygon, max_speed_mps: f64) -> Self {
        self = self.area(json!({"fieldproof": "slow", "max_speed": max_speed_mps}), &shape);
        self.limiting(shape, max_speed_mps)
    }

    /// Tells the judge of a speed limit.
    pub fn limiting(mut self, shape: Polygon, max_speed_mps: f64) -> Self {
        self.slow.push((shape, max_speed_mps));
        self
    }

    pub fn text(&self) -> String {
        json!({"type": "FeatureCollection", "features": self.features}).to_string()
    }

    pub fn survey(&self) -> Survey {
        Survey { roads: self.roads, ..import::read_bytes("farm", self.text().as_bytes()).unwrap() }
    }

    /// A place of a map, in the metres of the drawing.
    pub fn place(map: &Map, at: Point) -> Point {
        let [lon, lat] = map.survey.frame.to_wgs84(at);
        frame().to_map(lon, lat)
    }

    /// The rule of the file that a body breaks at a pose of its map, if it breaks one.
    pub fn broken_by(
        &self,
        map: &Map,
        body: &Body,
        pose: fieldproof_map::Pose,
        speed_mps: f64,
    ) -> Option<String> {
        let half_m = 0.5 * body.width_m;
        let corners = [
            [-body.rear_m, -half_m],
            [body.front_m, -half_m],
            [body.front_m, half_m],
            [-body.rear_m, half_m],
        ];
        let corner =
            |at: Metres| coord(Self::place(map, pose.at() + pose.heading().rotate(at.into())));
        let shape = Polygon::new(corners.map(corner).to_vec().into(), Vec::new());
        let is_fast =
            |(zone, mps): &(Polygon, f64)| speed_mps.abs() > *mps && zone.intersects(&shape);
        let broken = if self.forbidden.iter().any(|it| it.intersects(&shape)) {
            "it is on forbidden ground"
        } else if self.boundary.as_ref().is_some_and(|inside| !inside.contains(&shape)) {
            "it is outside the boundary"
        } else if self.slow.iter().any(is_fast) {
            "it is too fast"
        } else {
            return None;
        };
        Some(format!("{broken} at {}, with {speed_mps} m/s", Self::place(map, pose.at())))
    }
}
