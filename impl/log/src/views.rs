//! What a viewer shows of the records. A replay reads none of it.

use std::f64::consts::TAU;

use fieldproof_fleet::Params;
use fieldproof_map::Point;
use fieldproof_map::frame::Frame;
use prost::Message;

use crate::proto::foxglove::log::Level;
use crate::proto::foxglove::{
    Color, CubePrimitive, FrameTransform, LaserScan, LocationFix, Log, Pose, PoseInFrame,
    PosesInFrame, Quaternion, SceneEntity, SceneUpdate, Vector3,
};
use crate::proto::google::protobuf::Timestamp;
use crate::proto::{Described, Schema};
use crate::records::{self, Record};

/// The frames, under the names that robots commonly give them.
const MAP: &str = "map";
const VEHICLE: &str = "base_link";
/// A longer path is shown with fewer points than it has.
const MAX_PATH_POSES: u64 = 20_000;
/// A place on the Earth is given once in so many steps.
const FIX_STEPS: u64 = 10;
const BODY_HEIGHT_M: f64 = 1.0;

/// A topic for viewers, in the order of [`TOPICS`].
#[derive(Clone, Copy)]
pub(crate) enum View {
    Transform,
    Pose,
    Path,
    Body,
    Objects,
    Log,
    Fix,
}

pub(crate) const TOPICS: [(&str, Schema); 7] = [
    ("/tf", FrameTransform::SCHEMA),
    ("/pose", PoseInFrame::SCHEMA),
    ("/path", PosesInFrame::SCHEMA),
    ("/body", SceneUpdate::SCHEMA),
    ("/objects", SceneUpdate::SCHEMA),
    ("/log", Log::SCHEMA),
    ("/gps", LocationFix::SCHEMA),
];

pub(crate) struct Views {
    /// Where the map lies, if it is of a real place.
    pub frame: Option<Frame>,
    body: CubePrimitive,
    scanner_m: f64,
    path: Vec<Pose>,
}

impl Views {
    pub fn new(params: &Params, frame: Option<Frame>) -> Self {
        let body = &params.vehicle.body;
        let (middle, length_m) = (0.5 * (body.front_m - body.rear_m), body.front_m + body.rear_m);
        let body = CubePrimitive {
            pose: pose(middle, 0.0, 0.5 * BODY_HEIGHT_M, 0.0),
            size: Vector3 { x: length_m, y: body.width_m, z: BODY_HEIGHT_M },
            color: Color { r: 0.25, g: 0.625, b: 0.375, a: 0.75 },
        };
        Self { frame, body, scanner_m: params.vehicle.scan.origin_m, path: Vec::new() }
    }

    /// A scan's message, but for its ranges.
    pub fn scan(&self, timestamp: Timestamp, beams: usize) -> LaserScan {
        LaserScan {
            timestamp,
            frame_id: VEHICLE.into(),
            pose: pose(self.scanner_m, 0.0, 0.5 * BODY_HEIGHT_M, 0.0),
            start_angle: 0.0,
            end_angle: TAU - TAU / beams.max(1) as f64,
            ranges: Vec::new(),
        }
    }

    /// The messages that show a record.
    pub fn of(&mut self, timestamp: Timestamp, record: &Record) -> Vec<(View, Vec<u8>)> {
        match record {
            Record::Mission(_) => vec![
                (View::Body, scene(timestamp, VEHICLE, "body", vec![self.body])),
                (View::Objects, scene(timestamp, MAP, "objects", Vec::new())),
            ],
            Record::Course(piece) => self.path(timestamp, piece).into_iter().collect(),
            Record::Decision(decision) => self.place(timestamp, decision),
            Record::Objects(records::Objects { objects }) => {
                let cubes = objects.iter().map(cube).collect();
                vec![(View::Objects, scene(timestamp, MAP, "objects", cubes))]
            }
            Record::Event(event) => vec![(View::Log, log_message(timestamp, event))],
            _ => Vec::new(),
        }
    }

    fn path(&mut self, timestamp: Timestamp, piece: &records::Course) -> Option<(View, Vec<u8>)> {
        let stride = piece.points.div_ceil(MAX_PATH_POSES).max(1);
        let points = piece.x.iter().zip(&piece.y).zip(piece.heading_x.iter().zip(&piece.heading_y));
        let shown = (piece.first..).zip(points).filter(|(index, _)| index % stride == 0);
        self.path.extend(
            shown.map(|(_, ((&x, &y), (&east, &north)))| pose(x, y, 0.0, libm::atan2(north, east))),
        );
        (piece.first + piece.x.len() as u64 == piece.points).then(|| {
            let poses = std::mem::take(&mut self.path);
            (View::Path, PosesInFrame { timestamp, frame_id: MAP.into(), poses }.encode_to_vec())
        })
    }

    /// Where the pilot took the vehicle to be. A viewer cannot draw a pose that is not finite.
    fn place(&self, timestamp: Timestamp, decision: &records::Decision) -> Vec<(View, Vec<u8>)> {
        let records::Motion { x, y, yaw, .. } = decision.measured;
        if ![x, y, yaw].iter().all(|value| value.is_finite()) {
            return Vec::new();
        }
        let pose = pose(x, y, 0.0, yaw);
        let transform = FrameTransform {
            timestamp,
            parent_frame_id: MAP.into(),
            child_frame_id: VEHICLE.into(),
            translation: pose.position,
            rotation: pose.orientation,
        };
        let pose = PoseInFrame { timestamp, frame_id: MAP.into(), pose };
        let mut views =
            vec![(View::Transform, transform.encode_to_vec()), (View::Pose, pose.encode_to_vec())];
        if let Some(frame) = self.frame.as_ref().filter(|_| decision.step % FIX_STEPS == 1) {
            let [longitude, latitude] = frame.to_wgs84(Point::new(x, y));
            let fix = LocationFix { latitude, longitude, timestamp, frame_id: VEHICLE.into() };
            views.push((View::Fix, fix.encode_to_vec()));
        }
        views
    }
}

/// A pose to about a millimetre and a milliradian, in binary fractions, which compress well.
fn pose(x: f64, y: f64, z: f64, yaw: f64) -> Pose {
    let rounded = |value: f64, parts: f64| (value * parts).round() / parts;
    let [x, y, z] = [x, y, z].map(|value| rounded(value, 1024.0));
    let [sin, cos] = <[f64; 2]>::from(libm::sincos(0.5 * yaw)).map(|part| rounded(part, 16384.0));
    Pose {
        position: Vector3 { x, y, z },
        orientation: Quaternion { x: 0.0, y: 0.0, z: sin, w: cos },
    }
}

fn cube(object: &records::Object) -> CubePrimitive {
    let (r, g, b) = if object.kind == "person" { (1.0, 0.25, 0.25) } else { (1.0, 0.625, 0.125) };
    CubePrimitive {
        pose: pose(object.x, object.y, 0.5 * object.height_m, object.yaw),
        size: Vector3 { x: object.length_m, y: object.width_m, z: object.height_m },
        color: Color { r, g, b, a: 0.875 },
    }
}

/// A scene of cubes. An entity replaces the last of its name, so what has gone needs no deletion.
fn scene(timestamp: Timestamp, frame: &str, id: &str, cubes: Vec<CubePrimitive>) -> Vec<u8> {
    let (frame_id, id) = (frame.into(), id.into());
    let entity = SceneEntity { timestamp, frame_id, id, frame_locked: true, cubes };
    SceneUpdate { entities: vec![entity] }.encode_to_vec()
}

fn log_message(timestamp: Timestamp, event: &records::Event) -> Vec<u8> {
    let value = serde_json::from_str::<serde_json::Value>(&event.json).unwrap_or_default();
    let name = value["event"].as_str().unwrap_or("event").into();
    Log { timestamp, level: Level::Info.into(), message: event.json.clone(), name }.encode_to_vec()
}
