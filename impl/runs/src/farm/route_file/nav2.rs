//! The YAML that Nav2's GPS waypoint follower demo loads, with the stretches as a further key.

use fieldproof_map::Map;
use fieldproof_map::geometry::wrap;
use fieldproof_route::Path;
use serde_json::Value;

use super::place::{bearing_deg, direction, goal, leg_of};
use super::stretches::{Stretch, stretches, waypoints};
use crate::farm::ground_report::Place;

/// Nav2 plans only to a goal within its costmap, which outdoors is a window round the robot.
const MAX_POINTS_APART: usize = 20;

pub fn text(map: &Map, path: &Path) -> String {
    let (mut listed, mut points) = (String::new(), vec![waypoint(map, path, 0, 0)]);
    for Stretch { points: all, backwards } in stretches(path) {
        let first = points.len() - 1;
        let kept = waypoints(path, all, MAX_POINTS_APART).into_iter();
        points.extend(kept.map(|index| waypoint(map, path, index, leg_of(path, index - 1))));
        let (direction, last) = (direction(backwards), points.len() - 1);
        listed += &format!("- {{direction: {direction}, first: {first}, last: {last}}}\n");
    }
    format!("stretches:\n{listed}waypoints:\n{}", points.concat())
}

fn waypoint(map: &Map, path: &Path, index: usize, leg: usize) -> String {
    let point = &path.points[index];
    let Place { lon, lat } = Place::of(map, point.at);
    // ROS counts anticlockwise from east.
    let yaw = wrap((90.0 - bearing_deg(map, point)).to_radians());
    // A string of JSON is one of YAML.
    let goal = Value::from(goal(map, path.legs[leg].goal));
    format!("- {{latitude: {lat:.8}, longitude: {lon:.8}, yaw: {yaw:.5}, goal: {goal}}}\n")
}
