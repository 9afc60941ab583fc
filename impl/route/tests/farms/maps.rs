//! Drawn farms, each with one difficulty.

use fieldproof_map::ground::Class;
use fieldproof_map::line::length_m;
use fieldproof_map::scouting::max_checkpoints_at_once;
use fieldproof_map::survey::ObstacleKind::{Structure, Trees, Water};
use fieldproof_map::survey::{Area, Cover};
use fieldproof_map::transit::EdgeKind;
use fieldproof_map::{Error, Map, Point, Survey, Turning};
use fieldproof_picture::Picture;
use fieldproof_route::Start;
use geo::BooleanOps;

use crate::draw::*;
use crate::generated::check;
use crate::rules::Rules;
use crate::untidy::{KINDS, generate};

#[test]
fn a_field_of_four_metres_square_has_a_loop() {
    assert_eq!(check(farm([rectangle(0.0, 0.0, 4.0, 4.0)]), 100).unwrap().fields.len(), 1);
}

#[test]
fn memory_follows_the_fields_and_not_the_ground_between_them() {
    let two = [0.0, 14_000.0].map(|at| rectangle(at, at, 100.0, 100.0));
    let map = check(farm(two), 100).unwrap();
    // Their bounding box has 800 million cells.
    assert!(map.land.ground.bytes() < 25 << 20, "{} bytes", map.land.ground.bytes());
}

#[test]
fn a_star_shaped_field_has_more_than_four_checkpoints_in_reach_at_once() {
    let most =
        |field| max_checkpoints_at_once(&mapped(farm([field])).fields[0].scouting.checkpoints);
    assert!(most(rectangle(0.0, 0.0, 100.0, 100.0)) <= 4);
    let stars = (20..30).map(|arm_m| radial(Point::ZERO, 6, |at| [arm_m.into(), 1.0][at % 2]));
    assert!(stars.map(most).any(|most| most > 4));
}

#[test]
fn a_loop_leaves_out_a_walled_finger_in_which_it_cannot_turn() {
    let field =
        rectangle(0.0, 0.0, 600.0, 500.0).union(&rectangle(599.0, 200.0, 51.0, 8.0)).0.remove(0);
    let mut survey = farm([field]);
    let wood = rectangle(600.0, 150.0, 90.0, 100.0).difference(&rectangle(590.0, 200.0, 60.0, 8.0));
    survey.obstacles.extend(wood.into_iter().map(|shape| obstacle(shape, Trees)));
    let map = check(survey, 100).unwrap();
    assert!(map.fields[0].scouting.coverage < 1.0);
}

#[test]
fn each_skipped_field_is_reported_with_its_true_reason() {
    let outer = rectangle(0.0, 0.0, 200.0, 200.0).difference(&rectangle(80.0, 80.0, 40.0, 40.0));
    let others = [
        rectangle(80.0, 80.0, 40.0, 40.0),
        rectangle(300.0, 0.0, 100.0, 100.0),
        rectangle(0.0, 300.0, 80.0, 6.0),
    ];
    let mut survey = farm(outer.into_iter().chain(others));
    survey.obstacles.push(hedge(&[[365.0, -80.0], [365.0, 180.0]], Water));
    survey.obstacles.push(obstacle(
        rectangle(-30.0, 270.0, 140.0, 66.0).difference(&survey.fields[3].boundary).0.remove(0),
        Trees,
    ));
    let map = check(survey, 25).unwrap();
    let reasons = ["no route from home", "of its checkpoints", "block its loop"];
    assert_eq!(map.skipped.len(), 3);
    for (skipped, reason) in map.skipped.iter().zip(reasons) {
        assert!(skipped.reason.contains(reason), "{skipped:?}");
    }
}

#[test]
fn a_dead_end_has_a_three_point_turn() {
    let mut survey = farm([rectangle(0.0, 5.0, 60.0, 60.0)]);
    survey.lanes.push(track(&[[0.0, 0.0], [200.0, 0.0]], 4.0));
    let map = check(survey, 100).unwrap();
    let turns = map.graph.edges.iter().filter(|edge| edge.kind == EdgeKind::UTurn);
    let turn = turns.into_iter().find(|turn| turn.line[0].at.x > 140.0).unwrap();
    assert!(turn.line.iter().any(|station| station.backwards));
    assert!(turn.line[0].heading.x > 0.99 && turn.line[turn.line.len() - 1].heading.x < -0.99);
}

#[test]
fn a_round_trip_does_not_drive_its_loop_twice() {
    for kind in KINDS.into_iter().filter(|kind| ["village", "woods"].contains(&kind.0)) {
        let map = mapped(generate(kind, 0));
        for (index, field) in map.fields.iter().enumerate() {
            let (legs, _) = Rules::new(&map).mission(&[index], &Start::Home).unwrap();
            let edges = legs.iter().flat_map(|leg| &leg.edges).map(|&edge| &map.graph.edges[edge]);
            let again = edges.filter(|edge| edge.kind == EdgeKind::Loop(field.surveyed));
            let again_m: f64 = again.map(|edge| length_m(&edge.line)).sum();
            assert!(again_m < 0.25 * field.loop_m(), "{} {}: {again_m} m", kind.0, field.name);
        }
    }
}

/// Two fields with a thin strip between them, a shed, a garden and a track.
fn holding() -> Survey {
    let mut survey = farm([0.0, 104.0].map(|x| rectangle(x, 0.0, 100.0, 100.0)));
    survey.lanes.push(track(&[[-50.0, -8.0], [250.0, -8.0]], 3.0));
    survey.obstacles.push(obstacle(rectangle(20.0, -40.0, 20.0, 15.0), Structure));
    survey.areas.push(Area { shape: rectangle(100.0, -60.0, 40.0, 45.0), cover: Cover::Bare });
    survey
}

#[test]
fn a_derived_home_is_on_a_track_or_else_on_a_roomy_verge() {
    let map = mapped(holding());
    assert_eq!(map.land.ground.at(map.home.pose.at()).class, Class::Lane);
    let home = mapped(Survey { lanes: Vec::new(), ..holding() }).home.pose;
    assert!(home.y < 0.0 || home.y > 100.0, "{home:?}");
}

#[test]
fn an_unusable_home_is_moved_or_turned_with_a_note() {
    let cases = [
        (home(30.0, -32.0, None), "is in a building"),
        (home(50.0, 50.0, None), "is in a field"),
        (home(120.0, -40.0, None), "is on closed ground"),
        (home(15.0, -32.0, Some(0.0)), "so it is turned"),
    ];
    for (home, words) in cases {
        let note = check(Survey { home, ..holding() }, 100).unwrap().home_note;
        assert!(note.as_ref().is_some_and(|note| note.contains(words)), "{words}: {note:?}");
    }
    let far = check(Survey { home: home(-3000.0, 0.0, Some(1.0)), ..holding() }, 100).unwrap();
    assert_eq!((far.home.pose.x, &far.home_note), (-3000.0, &None));
    let lost = Map::build(Survey { home: home(9e4, 0.0, None), ..holding() }, Turning::default());
    assert!(matches!(lost, Err(Error::HomeFarOff(_))));
}

#[test]
fn a_picture_cuts_a_long_name_to_its_field_and_its_legend_lists_only_what_shows() {
    let mut survey =
        farm([rectangle(0.0, 0.0, 1000.0, 1000.0), rectangle(1000.0, 0.0, 50.0, 40.0)]);
    survey.fields[1].name = "relation/1234567890".into();
    // Its bounding box covers the picture, and it lies outside it.
    survey.obstacles.push(hedge(&[[-500.0, 1500.0], [-500.0, -500.0], [1500.0, -500.0]], Water));
    let svg = Picture::default().svg(&mapped(survey));
    assert!(svg.contains(">…") && svg.contains("7890</text>"));
    assert!(svg.contains("<title>relation/1234567890</title>"));
    assert!(svg.contains(">Field<") && !svg.contains(">Water<"));
}

#[test]
fn a_loop_passes_a_row_of_trees_on_the_boundary_in_one_line() {
    for spacing_m in [8, 12, 20, 200] {
        let mut survey = farm([rectangle(0.0, 0.0, 200.0, 200.0)]);
        let tree = |x: i32| obstacle(radial(Point::new(x.into(), -1.0), 12, |_| 1.5), Trees);
        survey.obstacles.extend((50..=190).step_by(spacing_m).map(tree));
        let map = check(survey, 100).unwrap();
        let south = map.fields[0]
            .scouting
            .ring
            .iter()
            .filter(|it| (20.0..180.0).contains(&it.at.x) && it.at.y < 100.0);
        assert!(south.into_iter().all(|it| it.at.y < 4.0), "trees each {spacing_m} m");
    }
}

#[test]
fn ground_under_a_wood_or_a_pond_has_no_checkpoints() {
    let wood = obstacle(rectangle(-20.0, -50.0, 240.0, 56.0), Trees);
    for standing in [wood, obstacle(radial(Point::new(100.0, 0.0), 32, |_| 25.0), Water)] {
        let mut survey = farm([rectangle(0.0, 0.0, 200.0, 200.0)]);
        survey.obstacles.push(standing);
        check(survey, 100).unwrap();
    }
}

fn round_trip_m(map: &Map, field: usize) -> f64 {
    Rules::new(map).mission(&[field], &Start::Home).unwrap().1.length_m()
}

#[test]
fn a_vehicle_that_faces_away_on_a_long_road_turns_soon() {
    let mut survey =
        farm([rectangle(0.0, 5.0, 100.0, 100.0), rectangle(4000.0, 5.0, 100.0, 100.0)]);
    survey.lanes.push(track(&[[-900.0, 0.0], [4900.0, 0.0]], 6.0));
    survey.home = home(300.0, 0.0, Some(0.0));
    assert!(round_trip_m(&check(survey, 100).unwrap(), 0) < 1500.0);
}

#[test]
fn bare_fields_in_a_ring_are_joined_without_a_long_detour() {
    let field = |step: u32| {
        let at = 1000.0 * fieldproof_map::geometry::unit(0.6 * f64::from(step));
        rectangle(at.x, at.y, 100.0, 100.0)
    };
    let mut survey = farm((0..10).map(field));
    survey.home = home(1050.0, -30.0, None);
    assert!(round_trip_m(&check(survey, 100).unwrap(), 9) < 3000.0);
}

#[test]
fn a_connector_between_far_fields_goes_round_a_lake() {
    let mut survey = farm([0.0, 6000.0].map(|x| rectangle(x, 0.0, 200.0, 200.0)));
    survey.obstacles.push(obstacle(rectangle(2600.0, -400.0, 1000.0, 1000.0), Water));
    check(survey, 100).unwrap();
}

#[test]
fn two_bare_fields_are_joined_across_each_gap() {
    for gap_m in (2..=40).step_by(2).map(f64::from) {
        let triangle = polygon([[0.0, 0.0], [100.0, 0.0], [100.0, 100.0]]);
        let map = mapped(farm([triangle, rectangle(100.0 + gap_m, 0.0, 100.0, 100.0)]));
        assert_eq!(map.skipped, [], "{gap_m}");
    }
}

#[test]
fn a_grid_of_lanes_has_a_few_turns_at_each_junction() {
    let mut survey = farm([rectangle(-110.0, 0.0, 100.0, 100.0)]);
    for m in (0..20).map(|step| 10.0 * f64::from(step)) {
        survey
            .lanes
            .extend([[[m, 0.0], [m, 190.0]], [[0.0, m], [190.0, m]]].map(|it| track(&it, 4.0)));
    }
    let edges = mapped(survey).graph.edges.len();
    assert!((400..30 * 400).contains(&edges), "{edges}");
}

#[test]
fn a_tour_goes_on_from_a_field_whose_only_lane_leads_home() {
    for south_m in (24..36).map(f64::from) {
        let mut survey =
            farm([rectangle(0.0, -south_m - 80.0, 50.0, 80.0), rectangle(210.0, 22.0, 60.0, 60.0)]);
        survey.lanes.push(track(&[[-40.0, 0.0], [280.0, 0.0]], 4.0));
        let map = mapped(Survey { home: home(-20.0, 0.0, Some(0.0)), ..survey });
        Rules::new(&map).mission(&[0, 1], &Start::Home).unwrap();
    }
}
