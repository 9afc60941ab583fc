//! What each format says of a point: its bearing, its direction and its leg.

use fieldproof_map::geometry::angle;
use fieldproof_map::{Map, Pose};
use fieldproof_route::{Goal, Path, PathPoint};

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

/// A leg's goal in words. After a verb, no spreadsheet takes a name for a formula, number or date.
pub fn goal(map: &Map, goal: Goal) -> String {
    match goal {
        Goal::Goto(field) => format!("goto {}", one_line(&map.fields[field].name)),
        Goal::Scout(field) => format!("scout {}", one_line(&map.fields[field].name)),
        Goal::Return => "return".into(),
    }
}

/// A name with a space for each character that XML or YAML forbids, or takes for a line break.
pub fn one_line(name: &str) -> String {
    let others = ['\u{2028}', '\u{2029}', '\u{feff}', '\u{fffe}', '\u{ffff}'];
    name.replace(|sign: char| sign.is_control() || others.contains(&sign), " ")
}
