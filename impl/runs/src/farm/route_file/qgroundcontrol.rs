//! A plan file of QGroundControl, for a rover that runs ArduPilot.

use anyhow::{Result, ensure};
use fieldproof_map::geometry::point;
use fieldproof_map::{Map, Point};
use fieldproof_route::Path;
use geo::orient::Direction;
use geo::{Orient, Polygon};
use serde_json::{Value, json};

use super::geofence::Geofence;
use super::speeds::{Section, sections};
use super::stretches::{stretches, waypoints};
use crate::farm::ground_report::Place;

// MAVLink's numbers.
const MAV_AUTOPILOT_ARDUPILOTMEGA: u8 = 3;
const MAV_TYPE_GROUND_ROVER: u8 = 10;
const MAV_FRAME_MISSION: u8 = 2;
const MAV_FRAME_GLOBAL_RELATIVE_ALT: u8 = 3;
const MAV_CMD_NAV_WAYPOINT: u16 = 16;
const MAV_CMD_DO_CHANGE_SPEED: u16 = 178;
const MAV_CMD_DO_SET_REVERSE: u16 = 194;
const SPEED_TYPE_GROUNDSPEED: u8 = 1;

/// A wait makes the rover drive up to a cusp, where it would else cut the corner.
const CUSP_WAIT_S: u8 = 1;
/// On longer lines, straight in degrees is no longer straight on the ground.
const MAX_POINTS_APART: usize = 500;

enum Item {
    Waypoint { point: usize, is_cusp: bool },
    Speed(f64),
    Reverse(bool),
}

/// The file, and a note on its size.
pub fn text_and_note(map: &Map, path: &Path) -> Result<(String, Option<String>)> {
    let items = items(path)?;
    let visited = items.iter().filter_map(|item| match item {
        Item::Waypoint { point, .. } => Some(*point),
        _ => None,
    });
    let fence = Geofence::new(map, path, &visited.collect::<Vec<_>>())?;
    let polygons = [(&fence.inclusion, true)].into_iter();
    let polygons = polygons.chain(fence.exclusions.iter().map(|shape| (shape, false)));
    let corners: usize = polygons.clone().map(|(it, _)| it.exterior().lines().len()).sum();
    let polygons: Value = polygons.map(|(shape, is_in)| polygon(map, shape, is_in)).collect();
    let listed: Value = (1..).zip(&items).map(|(id, item)| item.json(map, path, id)).collect();
    let [lat, lon] = lat_lon(map, path.points[0].at);
    let cruise_mps = path.points.iter().map(|point| point.speed_mps).fold(0.0, f64::max);
    let plan = json!({
        "fileType": "Plan",
        "version": 1,
        "groundStation": "QGroundControl",
        "mission": {
            "version": 2,
            "firmwareType": MAV_AUTOPILOT_ARDUPILOTMEGA,
            "vehicleType": MAV_TYPE_GROUND_ROVER,
            "globalPlanAltitudeMode": 1,
            "cruiseSpeed": cruise_mps,
            "hoverSpeed": cruise_mps,
            "plannedHomePosition": [lat, lon, 0],
            "items": listed,
        },
        "geoFence": {"version": 2, "circles": [], "polygons": polygons},
        "rallyPoints": {"version": 2, "points": []},
    });
    let size = format!(
        "The QGroundControl plan has {} mission items and {corners} fence corners. Check that the autopilot holds as many.",
        items.len()
    );
    Ok((format!("{plan:#}\n"), Some(size)))
}

/// A change of speed or of direction holds from the waypoint before it.
fn items(path: &Path) -> Result<Vec<Item>> {
    let (mut items, mut is_reversing) = (Vec::new(), false);
    let cusps: Vec<usize> = path.cusps().collect();
    let waypoint = |point| Item::Waypoint { point, is_cusp: cusps.binary_search(&point).is_ok() };
    for stretch in stretches(path) {
        if std::mem::replace(&mut is_reversing, stretch.backwards) != stretch.backwards {
            items.push(Item::Reverse(stretch.backwards));
        }
        for Section { points, speed_mps } in sections(path, stretch.points) {
            let arc_m = path.points[*points.start()].arc_m;
            // An autopilot may take 0 for no change.
            ensure!(speed_mps > 0.0, "the route allows no speed after {arc_m:.0} m");
            items.push(Item::Speed(speed_mps));
            items.extend((*points.start() == 0).then(|| waypoint(0)));
            items.extend(waypoints(path, points, MAX_POINTS_APART).into_iter().map(waypoint));
        }
    }
    items.extend((path.points.len() == 1).then(|| waypoint(0)));
    items.extend(is_reversing.then_some(Item::Reverse(false)));
    Ok(items)
}

impl Item {
    fn json(&self, map: &Map, path: &Path, id: usize) -> Value {
        let simple = |command: u16, frame: u8, params: Value| {
            json!({
                "type": "SimpleItem", "doJumpId": id, "autoContinue": true,
                "command": command, "frame": frame, "params": params,
            })
        };
        match *self {
            Self::Waypoint { point, is_cusp } => {
                let [lat, lon] = lat_lon(map, path.points[point].at);
                let wait_s = if is_cusp { CUSP_WAIT_S } else { 0 };
                let params = json!([wait_s, 0, 0, null, lat, lon, 0]);
                simple(MAV_CMD_NAV_WAYPOINT, MAV_FRAME_GLOBAL_RELATIVE_ALT, params)
            }
            Self::Speed(speed_mps) => {
                let params = json!([SPEED_TYPE_GROUNDSPEED, speed_mps, -1, 0, 0, 0, 0]);
                simple(MAV_CMD_DO_CHANGE_SPEED, MAV_FRAME_MISSION, params)
            }
            Self::Reverse(is_on) => {
                let params = json!([u8::from(is_on), 0, 0, 0, 0, 0, 0]);
                simple(MAV_CMD_DO_SET_REVERSE, MAV_FRAME_MISSION, params)
            }
        }
    }
}

/// A polygon of the geofence. Its corners go clockwise, and the first is not repeated.
fn polygon(map: &Map, shape: &Polygon, is_inclusion: bool) -> Value {
    let clockwise = shape.orient(Direction::Reversed);
    let corners = clockwise.exterior().lines().map(|side| lat_lon(map, point(side.start)));
    json!({"version": 1, "inclusion": is_inclusion, "polygon": corners.collect::<Vec<_>>()})
}

fn lat_lon(map: &Map, at: Point) -> [f64; 2] {
    let Place { lon, lat } = Place::of(map, at);
    [lat, lon]
}
