//! What each format says of a point: where on the Earth it is, its bearing, and its leg.

use fieldproof_map::geometry::angle;
use fieldproof_map::{Map, Point, Pose};
use fieldproof_route::{Goal, Path, PathPoint};

use crate::farm::ground_report::Place;

/// The longitude and the latitude.
pub fn lon_lat(map: &Map, at: Point) -> [f64; 2] {
    let Place { lon, lat } = Place::of(map, at);
    [lon, lat]
}

/// Where the nose points, in degrees clockwise from true north, to 3 decimals and below 360.
pub fn bearing_deg(map: &Map, point: &PathPoint) -> f64 {
    let bearing = map.survey.frame.bearing_deg(Pose::new(point.at, angle(point.heading)));
    let thousandths = (bearing * 1e3).round() as i64;
    thousandths.rem_euclid(360_000) as f64 / 1e3
}

pub fn direction(backwards: bool) -> &'static str {
    if backwards { "reverse" } else { "forward" }
}

/// The index of the leg that goes on from a point, or that ends the path there.
pub fn leg_of(path: &Path, point: usize) -> usize {
    path.legs.partition_point(|leg| *leg.points.start() <= point).saturating_sub(1)
}

/// After a word, no spreadsheet takes a field's name for a formula, a number or a date.
pub fn goal(map: &Map, goal: Goal) -> String {
    match goal {
        Goal::Goto(field) => format!("goto {}", one_line(&map.fields[field].name)),
        Goal::Scout(field) => format!("scout {}", one_line(&map.fields[field].name)),
        Goal::Return => "return".into(),
    }
}

/// With a space for each character that XML or YAML forbids, or takes for the end of a line.
pub fn one_line(name: &str) -> String {
    let others = ['\u{2028}', '\u{2029}', '\u{feff}', '\u{fffe}', '\u{ffff}'];
    name.replace(|sign: char| sign.is_control() || others.contains(&sign), " ")
}
