//! Keep-outs, the boundary, speed limits and steep ground.

use fieldproof_map::terrain::{Grid, Terrain};
use fieldproof_map::{Error, Point, Survey};

use super::*;

#[test]
fn a_lane_opens_no_gap_in_a_keep_out_on_it_or_beside_it() {
    let kinds = [
        json!({"fieldproof": "closed"}),
        json!({"fieldproof": "obstacle", "kind": "water"}),
        json!({"fieldproof": "obstacle", "kind": "trees"}),
        json!({"fieldproof": "obstacle", "kind": "barrier"}),
        json!({"type": "No-Go Zone"}),
        json!({"natural": "water"}),
    ];
    for (properties, south_m) in kinds.iter().flat_map(|it| [(it, -8.0), (it, 0.5)]) {
        let file =
            two_fields().keep_out(properties.clone(), rectangle([90.0, south_m], [130.0, 8.0]));
        assert!(assert_both(&file, &Params::default()).gaps.is_empty(), "{properties}");
    }
}

#[test]
fn a_stub_of_lane_between_two_keep_outs_does_not_hide_the_detour() {
    for step in 0..8 {
        let x = 72.0 + 1.7 * f64::from(step);
        let file = two_fields()
            .keep_out(json!({"fieldproof": "obstacle"}), rectangle([x, -20.0], [x + 0.3, 20.0]))
            .keep_out(json!({"fieldproof": "closed"}), rectangle([110.0, -15.0], [145.0, 15.0]));
        assert_both(&file, &Params::default());
    }
}

#[test]
fn the_judge_sees_a_map_that_leaves_a_keep_out_out() {
    let params = Params::default();
    let map = Map::build(two_fields().survey(), params.turning()).unwrap();
    let zone = rectangle([90.0, -8.0], [130.0, 8.0]);
    for (file, words) in [
        (two_fields().forbidding(zone.clone()), "forbidden"),
        (two_fields().slow(zone.clone(), 1.0), "too fast"),
        (two_fields().within(rectangle([-60.0, -20.0], [100.0, 90.0])), "outside"),
    ] {
        let broken =
            judged(&file, &map, &params, job(&map, &params, 1), BuiltIn::Zero).unwrap_err();
        assert!(broken.contains(words), "{broken}");
    }
}

#[test]
fn a_keep_out_over_a_field_takes_a_part_of_it_or_all() {
    let closed = |shape| two_fields().keep_out(json!({"fieldproof": "closed"}), shape);
    let map = assert_both(&closed(rectangle([140.0, 50.0], [240.0, 90.0])), &Params::default());
    assert!(map.notes.iter().any(|note| note.contains("takes a part of B")), "{:?}", map.notes);
    assert_b_is_skipped(
        &closed(rectangle([140.0, 8.0], [240.0, 90.0])),
        &Params::default(),
        "closed ground",
    );
}

#[test]
fn no_mission_leaves_the_boundary() {
    let (params, within) = (Params::default(), |east_m| rectangle([-60.0, -6.0], [east_m, 72.0]));
    assert_both(&two_fields().within(within(200.0)), &params);
    assert_b_is_skipped(&two_fields().within(within(120.0)), &params, "outside the boundary");
    let homeless = two_fields().within(rectangle([-10.0, -6.0], [240.0, 90.0]));
    assert_eq!(Map::build(homeless.survey(), params.turning()).unwrap_err(), Error::HomeOutside);
}

#[test]
fn speed_limits_hold_whatever_is_proposed() {
    let lane = File::of_two_fields(json!({"fieldproof": "lane", "max_speed": "9 km/h"}));
    let lane = lane.limiting(rectangle([-50.0, -2.0], [250.0, 2.0]), 2.5);
    for file in [lane, two_fields().slow(rectangle([90.0, 0.5], [110.0, 30.0]), 0.8)] {
        let (params, map) = (Params::default(), assert_both(&file, &Params::default()));
        for policy in [BuiltIn::Hostile, BuiltIn::Adversary] {
            judged(&file, &map, &params, job(&map, &params, 1), policy).unwrap();
        }
    }
}

/// Ground that rises by some slope from x = 100 to 120 and for y above -40, and else is level.
fn bank(map: &Map, slope: f64) -> Terrain {
    let height_m = |at: Point| {
        let at = File::place(map, at);
        slope * (at.x.clamp(100.0, 120.0) - 100.0) * ((at.y + 100.0) / 60.0).clamp(0.0, 1.0)
    };
    let place = |cell: i32| 2.0 * Point::new((cell % 700).into(), (cell / 700).into()) - 700.0;
    let heights_m = (0..700 * 700).map(|cell| height_m(place(cell)) as f32).collect();
    Terrain::Grid(Grid::new(place(0), 2.0, 700, heights_m).into())
}

#[test]
fn steep_ground_is_closed_and_gentle_ground_weakens_the_brakes() {
    let (params, file) = (Params::default(), two_fields());
    let level = scouted(&file, &params);
    let on = |slope| {
        Map::build(Survey { terrain: bank(&level, slope), ..file.survey() }, params.turning())
            .unwrap()
    };
    let (gentle, steep) = (on(0.15), on(0.3));
    let brakes = |map: &Map| {
        fieldproof_fleet::contract_under(&params, &Default::default(), &map.land).unwrap().braking
    };
    assert!(brakes(&gentle) < brakes(&level));
    let file = file.forbidding(rectangle([103.0, -40.0], [117.0, 500.0]));
    assert!(judged(&file, &gentle, &params, job(&gentle, &params, 1), BuiltIn::Zero).is_err());
    assert!(
        judged(&file, &steep, &params, job(&steep, &params, 1), BuiltIn::Zero).unwrap().success
    );
}
