//! Routes from where the vehicle stands.

use std::f64::consts::{FRAC_PI_2, PI};

use fieldproof_map::ground::Class;
use fieldproof_map::line::length_m;
use fieldproof_map::survey::ObstacleKind::Structure;
use fieldproof_map::transit::EdgeKind;
use fieldproof_map::{Map, Point, Pose, Survey};
use fieldproof_route::{EdgeCosts, Error, Mission, Start};
use fieldproof_synthetic as synthetic;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::draw::*;
use crate::rules::Rules;

fn from(pose: Pose, back_off_m: f64) -> Start {
    Start::Pose { pose, back_off_m, track: Vec::new() }
}

/// A track along the x axis to a field, with a shed beside it.
fn roadside() -> Map {
    let mut survey = farm([rectangle(200.0, 4.0, 80.0, 80.0)]);
    survey.lanes.push(track(&[[-100.0, 0.0], [300.0, 0.0]], 4.0));
    survey.obstacles.push(obstacle(rectangle(40.0, 5.0, 20.0, 10.0), Structure));
    mapped(Survey { home: home(-90.0, 0.0, Some(0.0)), ..survey })
}

#[test]
fn a_route_starts_at_any_pose_on_or_near_the_graph() {
    let map = mapped(synthetic::farm_of(2, 12));
    let (rules, random) = (Rules::new(&map), &mut Random::seed_from_u64(0));
    let mut in_crop = 0;
    for case in 0..200 {
        let line = &map.graph.edges[random.random_range(0..map.graph.edges.len())].line;
        let shift = Point::from([0; 2].map(|_| random.random_range(-4.0..4.0)));
        let pose = Pose::new(line[line.len() / 2].at + shift, random.random_range(-PI..PI));
        let back_off_m = if case % 3 == 0 { random.random_range(0.01..5.0) } else { 0.0 };
        let to_edge_m = map.survey.edge.unwrap().max().x - pose.at().abs().max_element();
        if map.land.obstacles.distance_m(pose.at()) < 7.0 || to_edge_m < 12.0 {
            continue;
        }
        in_crop += usize::from(map.land.ground.at(pose.at()).class == Class::Crop);
        let routed = rules.mission(&[case % 12][..case % 2], &from(pose, back_off_m));
        let (_, path) = routed.unwrap_or_else(|why| panic!("{case} {pose:?} {back_off_m}: {why}"));
        assert_eq!(path.points[0].at, pose.at());
        assert!(path.points[0].heading.distance(pose.heading()) < 1e-9);
        assert!(back_off_m == 0.0 || path.points[0].backwards);
    }
    assert!(in_crop >= 10, "{in_crop}");
}

#[test]
fn a_route_from_a_pose_on_a_mission_goes_on_along_that_mission() {
    let map = roadside();
    let rules = Rules::new(&map);
    let (legs, path) = rules.mission(&[0], &Start::Home).unwrap();
    let there = &path.points[path.legs[0].points.clone()];
    for point in there[20..there.len() - 2].iter().step_by(7) {
        let pose = Pose::new(point.at, fieldproof_map::geometry::angle(point.heading));
        let (again, _) = rules.mission(&[0], &from(pose, 0.0)).unwrap();
        assert!(again[0].line.iter().all(|station| !station.backwards));
        let left_m = length_m(&legs[0].line) - point.arc_m;
        assert!(length_m(&again[0].line) <= left_m + 0.05, "{pose:?}");
    }
}

#[test]
fn a_route_from_a_pose_off_the_crop_keeps_off_it_at_any_heading() {
    let map = roadside();
    let rules = Rules::new(&map);
    for eighth in 0..8 {
        let pose = Pose { x: 240.0, y: -2.0, yaw: f64::from(eighth) * PI / 4.0 };
        let (legs, _) = rules.mission(&[], &from(pose, 0.0)).unwrap();
        rules.off_crop(&legs[0].line).unwrap();
    }
}

#[test]
fn a_vehicle_that_came_home_stays_there_or_sets_out_again() {
    let map = mapped(synthetic::farm_of(2, 12));
    let (rules, arrived) = (Rules::new(&map), map.graph.nodes[map.home.ends[0]].pose());
    for start in [Start::Home, from(arrived, 0.0)] {
        assert_eq!(rules.mission(&[], &start).unwrap().1.points.len(), 1);
        rules.mission(&[3], &start).unwrap();
    }
}

#[test]
fn a_reverse_stretch_follows_the_track() {
    let (map, first) = (roadside(), Pose { x: 100.0, y: -3.0, yaw: 0.0 });
    let track: Vec<Pose> =
        (0..=24).map(|step| first.advance(0.08, 0.5 * f64::from(step))).collect();
    let start = Start::Pose { pose: track[24], back_off_m: 8.0, track: track.clone() };
    let (_, path) = Rules::new(&map).mission(&[0], &start).unwrap();
    assert!(path.points[..8].iter().all(|point| point.backwards));
    assert!(path.points[8].at.distance(track[8].at()) < 0.3, "{:?}", path.points[8]);
}

#[test]
fn a_vehicle_at_a_wall_backs_away_and_one_in_it_is_refused() {
    let map = roadside();
    let facing = |y| Pose { x: 50.0, y, yaw: FRAC_PI_2 };
    assert!(Rules::new(&map).mission(&[0], &from(facing(1.0), 0.0)).unwrap().1.points[0].backwards);
    let refusal = |start| Mission::new(&map, &EdgeCosts::lengths(&map), &[0], &start).err();
    assert_eq!(refusal(from(facing(2.0), 0.0)), Some(Error::Touching));
    assert_eq!(refusal(from(facing(0.0).turned(), 8.0)), Some(Error::Touching));
    assert_eq!(refusal(from(facing(f64::NAN), 0.0)), Some(Error::BadStart));
    assert_eq!(refusal(from(facing(0.0), -1.0)), Some(Error::BadStart));
}

#[test]
fn a_route_keeps_off_edges_that_are_closed() {
    let map = roadside();
    let mut edge_costs = EdgeCosts::lengths(&map);
    for (cost, edge) in edge_costs.edges.iter_mut().zip(&map.graph.edges) {
        if edge.kind != EdgeKind::Home && edge.line.iter().any(|it| it.at.x.abs() < 1.0) {
            *cost = fieldproof_checked::planner::INFEASIBLE;
        }
    }
    let mission = Mission::new(&map, &edge_costs, &[0], &Start::Home).unwrap();
    assert!(mission.plan(fieldproof_route::tour::Planner::Best, &Default::default()).is_err());
}
