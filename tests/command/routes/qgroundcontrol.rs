//! The mission and the geofence of a plan file.

use fieldproof::farm::route_file::{Format, render};
use fieldproof::map::geometry::coord;
use fieldproof::map::survey::{Obstacle, ObstacleKind};
use fieldproof::map::{Map, Point};
use geo::{Area, BooleanOps, Buffer, Contains, ConvexHull, Intersects, LineString, Polygon};
use geo::{Validation, Winding, unary_union};
use serde_json::Value;

use super::{TOUR, matched, on_map, text};

fn place(lat: &Value, lon: &Value) -> Point {
    on_map(lon.as_f64().unwrap(), lat.as_f64().unwrap())
}

/// Each waypoint, with the speed and the gear in which an autopilot drives to it.
fn driven(plan: &Value) -> Vec<(Point, f64, bool)> {
    let (mut waypoints, mut speed_mps, mut backwards) = (Vec::new(), f64::NAN, false);
    for item in plan["mission"]["items"].as_array().unwrap() {
        let params = &item["params"];
        match item["command"].as_u64().unwrap() {
            16 => waypoints.push((place(&params[4], &params[5]), speed_mps, backwards)),
            178 => speed_mps = params[1].as_f64().unwrap(),
            194 => backwards = params[0] == 1,
            other => panic!("the command {other}"),
        }
    }
    waypoints
}

fn line(points: impl Iterator<Item = Point>) -> LineString {
    points.map(coord).collect()
}

#[test]
fn the_mission_keeps_to_the_path_its_gears_and_its_limits() {
    let (plan, path) = (serde_json::from_str(&text(Format::QGroundControl)).unwrap(), &TOUR.1);
    let waypoints = driven(&plan);
    let indices = matched(path, &waypoints.iter().map(|it| it.0).collect::<Vec<_>>());
    let mut time_s = 0.0;
    for (ends, &(_, speed_mps, backwards)) in indices.windows(2).zip(&waypoints[1..]) {
        let (passed, end) = (&path.points[ends[0]..ends[1]], &path.points[ends[1]]);
        assert!(passed.iter().all(|it| it.backwards == backwards && speed_mps <= it.limit_mps));
        assert!(speed_mps <= end.limit_mps || end.arc_m == path.length_m());
        time_s += (end.arc_m - passed[0].arc_m) / speed_mps;
    }
    assert!(time_s < 1.3 * path.reference_time_s, "{time_s} s");
    assert!(plan["mission"]["items"].as_array().unwrap().len() < 600);
}

#[track_caller]
fn assert_fenced(map: &Map) {
    let path = &TOUR.1;
    let file = render(map, path, Format::QGroundControl).unwrap();
    let plan: Value = serde_json::from_str(&file.text).unwrap();
    let polygons = |is_inclusion: bool| {
        let all = plan["geoFence"]["polygons"].as_array().unwrap().iter();
        let polygon = |it: &Value| {
            let corners = it["polygon"].as_array().unwrap().iter();
            Polygon::new(line(corners.map(|at| place(&at[0], &at[1]))), Vec::new())
        };
        all.filter(|it| it["inclusion"] == is_inclusion).map(polygon).collect::<Vec<_>>()
    };
    let (inclusions, exclusions) = (polygons(true), polygons(false));
    let [inclusion] = &inclusions[..] else { panic!("{} inclusions", inclusions.len()) };
    assert!(exclusions.iter().chain([inclusion]).all(|it| it.is_valid() && it.exterior().is_cw()));
    for route in
        [line(path.points.iter().map(|it| it.at)), line(driven(&plan).iter().map(|it| it.0))]
    {
        assert!(inclusion.contains(&route) && !exclusions.iter().any(|it| it.intersects(&route)));
    }
    for point in &path.points {
        let left = if point.backwards { -point.heading.perp() } else { point.heading.perp() };
        for side_m in [point.half_width_left_m, -point.half_width_right_m] {
            assert!(inclusion.contains(&coord(point.at + left * side_m)));
        }
    }
    let (excluded, obstacles) = (unary_union(&exclusions), map.land.obstacles.all().iter());
    let within: Vec<_> = obstacles.flat_map(|it| it.shape.intersection(inclusion)).collect();
    assert!(!within.is_empty());
    assert!(within.iter().all(|part| part.difference(&excluded).unsigned_area() < 1e-6));
}

#[test]
fn the_fence_holds_the_corridor_and_shuts_out_each_obstacle_in_it() {
    assert_fenced(&TOUR.0);
}

fn with_obstacle(shape: Polygon) -> Map {
    let mut map = TOUR.0.clone();
    map.land.add_obstacles(&[Obstacle::new(shape, ObstacleKind::Barrier, 1.0)]);
    map
}

#[test]
fn a_ring_round_the_route_is_cut_into_exclusions_without_holes() {
    let hull = line(TOUR.1.points.iter().map(|it| it.at)).convex_hull();
    assert_fenced(&with_obstacle(hull.buffer(3.0).difference(&hull.buffer(2.0)).0.remove(0)));
}

#[test]
fn an_obstacle_on_the_route_is_refused() {
    let map = with_obstacle(geo::Point(coord(TOUR.1.points[50].at)).buffer(1.0).0.remove(0));
    let refusal = render(&map, &TOUR.1, Format::QGroundControl).unwrap_err();
    assert!(refusal.to_string().contains("the obstacle near"));
}
