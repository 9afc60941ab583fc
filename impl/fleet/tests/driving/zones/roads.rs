//! Public roads, lanes with no access and one-way lanes.

use fieldproof_fleet::{ControlRequest, Drive};
use fieldproof_map::survey::Roads;
use fieldproof_route::Passage;
use fieldproof_sim::Command;

use super::*;

const ACROSS: [[f64; 2]; 2] = [[110.0, -400.0], [110.0, 400.0]];
const ROUND_THE_FIELDS: [[f64; 2]; 5] =
    [[250.0, 0.0], [270.0, 0.0], [270.0, 100.0], [-20.0, 100.0], [-20.0, 0.0]];

fn under(roads: Roads, file: &File) -> File {
    let mut file = file.clone();
    file.roads = roads;
    file
}

#[test]
fn a_road_is_crossed_only_with_permission() {
    let params = Params::default();
    for file in [two_fields(), File::of_two_fields(json!({"fieldproof": "ignore"}))] {
        let file = file.line(json!({"highway": "secondary"}), &ACROSS);
        let closed = file.clone().forbidding(file::band(&ACROSS, 5.9));
        assert_b_is_skipped(&closed, &params, "`--roads cross` or `--roads use`");
        let map = assert_both(&under(Roads::Cross, &file), &params);
        let passage = Passage::of(&map, &path(&map, &params, 1));
        assert!((11.0..20.0).contains(&passage.road_m), "{passage:?}");
        let crossings = passage.road_crossings.iter().map(|&at| File::place(&map, at).x.round());
        assert!(crossings.map(|x| (x - 110.0).abs() <= 1.0).eq([true; 2]), "{passage:?}");
    }
}

#[test]
fn a_road_is_driven_along_only_with_permission_to_use_it() {
    let (params, causeway) = (Params::default(), [[80.0, 0.0], [140.0, 0.0]]);
    let file = File::of_two_fields(json!({"fieldproof": "ignore"}))
        .wall(json!({"natural": "wood"}), (110.0, 40.0), 6.6)
        .line(json!({"highway": "unclassified"}), &causeway);
    assert_b_is_skipped(&file, &params, "public roads are closed");
    assert_b_is_skipped(&under(Roads::Cross, &file), &params, "only crossed");
    let map = assert_both(&under(Roads::Use, &file), &params);
    assert!(Passage::of(&map, &path(&map, &params, 1)).road_m >= 80.0);
}

#[test]
fn no_road_permission_opens_a_lane_without_access() {
    for barred in [
        json!({"highway": "secondary", "access": "no"}),
        json!({"fieldproof": "lane", "access": "NO", "width": 6}),
    ] {
        let line = [[110.0, -2000.0], [110.0, 2000.0]];
        let file = File::of_two_fields(json!({"fieldproof": "ignore"})).line(barred, &line);
        let file = under(Roads::Use, &file.forbidding(file::band(&line, 5.9)));
        assert_b_is_skipped(&file, &Params::default(), "no access");
    }
}

#[test]
fn a_lane_may_cross_a_barred_track_but_no_barred_road_and_does_not_lead_on_to_either() {
    let (params, line) = (Params::default(), [[110.0, -2000.0], [110.0, 2000.0]]);
    let barred = |class: &str| json!({"highway": class, "access": "no"});
    assert_eq!(assert_both(&two_fields().line(barred("track"), &line), &params).gaps.len(), 1);
    assert_b_is_skipped(&two_fields().line(barred("primary"), &line), &params, "no access");
    let short = [[108.0, 0.0], [112.0, 0.0]];
    let file = File::of_two_fields(json!({"fieldproof": "ignore"}))
        .line(json!({"highway": "track"}), &[[-50.0, 0.0], short[0]])
        .line(barred("track"), &short)
        .line(json!({"highway": "track"}), &[short[1], [250.0, 0.0]]);
    assert_both(&file.forbidding(rectangle([108.1, -1.7], [111.9, 1.7])), &params);
}

#[test]
fn no_command_moves_the_vehicle_against_a_one_way_lane() {
    let params = Params::default();
    let backed_m = |oneway: bool| {
        let file = two_fields()
            .line(json!({"fieldproof": "lane"}), &ROUND_THE_FIELDS)
            .line(json!({"fieldproof": "lane", "oneway": oneway}), &[[60.0, 0.0], [150.0, 0.0]]);
        let map = Map::build(file.survey(), params.turning()).unwrap();
        let mut drive =
            Slot::new(&map.land, &params).unwrap().start(job(&map, &params, 1), &mut ()).unwrap();
        let east_m = |drive: &Drive| File::place(&map, drive.vehicle().report().pose.at()).x;
        while east_m(&drive) < 100.0 {
            drive.step(Normalised::default(), &mut ());
        }
        for _ in 0..150 {
            drive.step_with(
                &ControlRequest::command(Command { curvature: 0.0, speed: -1.0 }),
                &mut (),
            );
        }
        100.0 - east_m(&drive)
    };
    assert!(backed_m(false) > 3.0 && backed_m(true) < 0.0);
}

#[test]
fn a_one_way_lane_is_driven_only_in_its_direction() {
    let params = Params::default();
    for (oneway, east) in [("yes", 1.0), ("-1", -1.0)] {
        let file = File::of_two_fields(json!({"fieldproof": "ignore"}))
            .line(json!({"fieldproof": "lane"}), &[[-50.0, 0.0], [80.0, 0.0]])
            .line(json!({"fieldproof": "lane", "oneway": oneway}), &[[80.0, 0.0], [140.0, 0.0]])
            .line(json!({"fieldproof": "lane"}), &[[140.0, 0.0], [250.0, 0.0]])
            .line(json!({"fieldproof": "lane"}), &ROUND_THE_FIELDS);
        let map = assert_both(&file, &params);
        let points = path(&map, &params, 1).points;
        let is_on_it =
            |at: fieldproof_map::Point| (85.0..135.0).contains(&at.x) && at.y.abs() < 2.5;
        let on_it: Vec<_> = points.iter().filter(|it| is_on_it(File::place(&map, it.at))).collect();
        assert!(on_it.len() >= 49 && on_it.iter().all(|it| it.heading.x * east > 0.0), "{oneway}");
    }
}

#[test]
fn a_one_way_lane_keeps_its_direction_where_it_is_cut_to_the_farm() {
    for end in [[9e3, 9e3], [-9e3, 9e3], [-9e3, -9e3], [9e3, -9e3]] {
        let line = [end.map(|m: f64| -m), [0.0, -30.0], end];
        let survey =
            two_fields().line(json!({"fieldproof": "lane", "oneway": true}), &line).survey();
        for lane in survey.lanes.iter().filter(|lane| lane.is_oneway) {
            assert!(lane.centre.lines().all(|side| side.dx() * end[0] > 0.0), "{lane:?}");
        }
    }
}
