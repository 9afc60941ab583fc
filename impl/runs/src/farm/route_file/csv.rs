//! A row for each point of a path.

use fieldproof_map::Map;
use fieldproof_route::{Path, PathPoint};

use super::place::{bearing_deg, direction, goal, leg_of};
use crate::farm::ground_report::Place;

const HEADER: &str = "lon,lat,x_m,y_m,arc_m,bearing_deg,curvature,speed_mps,limit_mps,direction,\
                      half_width_left_m,half_width_right_m,leg,goal,checksum\n";

pub fn text(map: &Map, path: &Path) -> String {
    let row = |(index, point): (usize, &PathPoint)| {
        let PathPoint { at, arc_m, curvature, speed_mps, limit_mps, .. } = *point;
        let (Place { lon, lat }, leg) = (Place::of(map, at), leg_of(path, index));
        format!(
            "{lon:.8},{lat:.8},{:.3},{:.3},{arc_m:.3},{:.3},{curvature:.6},{speed_mps:.3},\
             {limit_mps:.3},{},{:.2},{:.2},{},\"{}\",\n",
            at.x,
            at.y,
            bearing_deg(map, point),
            direction(point.backwards),
            point.half_width_left_m,
            point.half_width_right_m,
            leg + 1,
            goal(map, path.legs[leg].goal).replace('"', "\"\""),
        )
    };
    [HEADER.into()].into_iter().chain(path.points.iter().enumerate().map(row)).collect()
}
