//! Draws farms in metres.

use std::f64::consts::TAU;

use fieldproof_map::frame::Frame;
use fieldproof_map::geometry::{coord, point, unit};
use fieldproof_map::survey::{Field, Home, Lane, Obstacle, ObstacleKind, Surface};
use fieldproof_map::{Map, Point, Survey, Turning};
use geo::{Buffer, LineString, MapCoordsInPlace, Polygon, Rect};

pub fn rectangle(x: f64, y: f64, width_m: f64, height_m: f64) -> Polygon {
    Rect::new((x, y), (x + width_m, y + height_m)).to_polygon()
}

pub fn polygon(corners: impl IntoIterator<Item = [f64; 2]>) -> Polygon {
    Polygon::new(corners.into_iter().collect(), Vec::new())
}

/// A polygon by the distance of each corner from its centre.
pub fn radial(centre: Point, corners: usize, mut radius_m: impl FnMut(usize) -> f64) -> Polygon {
    let corner = |index| centre + unit(TAU * index as f64 / corners as f64) * radius_m(index);
    polygon((0..corners).map(corner).map(|at| at.to_array()))
}

/// Bare fields, named `1`, `2` and so on.
pub fn farm(fields: impl IntoIterator<Item = Polygon>) -> Survey {
    let field = |(number, boundary): (usize, _)| Field { name: number.to_string(), boundary };
    Survey::new("Drawn".into(), Frame::at(0.0, 0.0), (1..).zip(fields).map(field).collect())
}

pub fn track(corners: &[[f64; 2]], width_m: f64) -> Lane {
    let lane = Lane::new(corners.iter().copied().collect(), width_m, Surface::Dirt);
    Lane { is_measured: false, ..lane }
}

/// An obstacle as OpenStreetMap would give it.
pub fn obstacle(shape: Polygon, kind: ObstacleKind) -> Obstacle {
    let yields_to_lanes = kind != ObstacleKind::Structure;
    Obstacle { yields_to_lanes, ..Obstacle::new(shape, kind, 2.0) }
}

pub fn hedge(corners: &[[f64; 2]], kind: ObstacleKind) -> Obstacle {
    let line: LineString = corners.iter().copied().collect();
    obstacle(line.buffer(0.75).0.remove(0), kind)
}

pub fn home(x: f64, y: f64, yaw: Option<f64>) -> Option<Home> {
    Some(Home { at: Point::new(x, y), yaw })
}

/// The same farm turned about the origin, after it is mirrored if that is asked for.
pub fn turned(mut survey: Survey, angle: f64, mirrored: bool) -> Survey {
    let flip = Point::new(1.0, if mirrored { -1.0 } else { 1.0 });
    let moved = |at: Point| unit(angle).rotate(at * flip);
    let fields = survey.fields.iter_mut().map(|field| &mut field.boundary);
    let areas = survey.areas.iter_mut().map(|area| &mut area.shape);
    let obstacles = survey.obstacles.iter_mut().map(|obstacle| &mut obstacle.shape);
    for shape in fields.chain(areas).chain(obstacles) {
        shape.map_coords_in_place(|at| coord(moved(point(at))));
    }
    for lane in &mut survey.lanes {
        lane.centre.map_coords_in_place(|at| coord(moved(point(at))));
    }
    survey.home = survey
        .home
        .map(|home| Home { at: moved(home.at), yaw: home.yaw.map(|yaw| yaw * flip.y + angle) });
    survey
}

#[track_caller]
pub fn mapped(survey: Survey) -> Map {
    Map::build(survey, Turning::default()).unwrap()
}
