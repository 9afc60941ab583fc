//! The frame, the order and the ladder.

use fieldproof_map::curves::Curve;
use fieldproof_map::{Point, Pose};
use fieldproof_orchard::{Block, Kind, Machine, Trial, ladder, nose_offset_m, order, skip};

#[test]
fn the_ladder_gives_the_reference_turns() {
    let table = [
        (7.0, 6.4, Some((Kind::UTurn, [3.5, 4.674579, 10.995574]))),
        (7.0, 17.2, Some((Kind::UTurn, [3.5, 4.674579, 10.995574]))),
        (7.0, 4.2, Some((Kind::UTurn, [2.9, 4.179916, 10.310619]))),
        (7.0, 3.2, None),
        (3.5, 17.4, Some((Kind::Bulb, [3.526108, 10.819108, 18.492770]))),
        (3.5, 8.2, Some((Kind::Bulb, [2.676108, 8.052069, 12.999565]))),
        (3.5, 4.2, Some((Kind::ThreePoint, [3.526108, 4.100218, 11.077596]))),
        (-7.0, 6.4, Some((Kind::UTurn, [3.5, 4.674579, 10.995574]))),
    ];
    for (offset_m, room_m, expected) in table {
        let turn = ladder(&Machine::default(), offset_m, room_m).next();
        assert_eq!(turn.map(|turn| turn.kind), expected.map(|(kind, _)| kind));
        for (turn, (_, numbers)) in turn.into_iter().zip(expected) {
            let found = [turn.radius_m, turn.reach_m, turn.length_m];
            assert!(found.iter().zip(numbers).all(|(a, b)| (a - b).abs() <= 1e-6), "{turn:?}");
        }
    }
}

#[test]
fn each_turn_of_the_ladder_lands_on_its_aisle() {
    for offset_m in (-60..=60).map(|step| f64::from(step) * 0.2) {
        let turns: Vec<_> = ladder(&Machine::default(), offset_m, 20.0).collect();
        assert!(!turns.is_empty(), "{offset_m}");
        for turn in turns {
            let end = Curve::new(Pose::default(), &turn.segments).end();
            assert!((end.y - offset_m).abs() < 2e-4 && end.heading().x < -1.0 + 1e-12, "{turn:?}");
        }
    }
}

#[test]
fn a_turn_that_fits_the_room_may_still_sweep_a_tree() {
    let clears = |offset_m, room_m| {
        Trial::new(&Machine::default(), offset_m, room_m, 3.5).unwrap().clears_trees
    };
    assert_eq!([clears(7.0, 6.4), clears(-7.0, 6.4), clears(3.5, 4.2)], [true, true, false]);
}

#[test]
fn the_order_has_each_aisle_once_and_few_tight_turns() {
    let least_m = Machine::default().least_radius_m();
    assert_eq!([2.5, 3.5, 5.2, 5.3].map(|pitch_m| skip(least_m, pitch_m)), [3, 2, 2, 1]);
    assert_eq!(order(18, 2), [0, 2, 4, 6, 8, 10, 12, 14, 16, 17, 15, 13, 11, 9, 7, 5, 3, 1]);
    for (aisles, skip) in (1..=40).flat_map(|aisles| (1..=7).map(move |skip| (aisles, skip))) {
        let mut order = order(aisles, skip);
        let apart: Vec<usize> = order.windows(2).map(|pair| pair[0].abs_diff(pair[1])).collect();
        assert!(apart.iter().all(|&apart| apart <= skip));
        assert!(apart.iter().filter(|&&apart| apart < skip).count() < skip);
        order.sort_unstable();
        assert!(order.into_iter().eq(0..aisles));
    }
}

#[test]
fn the_surveyed_block_lies_where_it_was_surveyed() {
    let block = Block::default();
    let [low, high] = block.fence().map(|corner| block.to_map(corner));
    assert!(low.distance(Point::new(-65.0, 52.0)) + high.distance(Point::new(-2.0, -11.0)) < 1e-12);
    assert!(block.to_rows(Point::new(-56.25, 40.0)).distance(Point::new(2.0, 7.0)) < 1e-12);
}

#[test]
fn the_nose_counts_when_it_points_away_and_not_when_it_points_back() {
    let offset_m = |across_m, drift_deg: f64| nose_offset_m(across_m, drift_deg.to_radians(), 2.5);
    assert!((offset_m(0.0, 10.0) - 0.434).abs() < 1e-3);
    assert!((offset_m(-0.1, -10.0) - 0.534).abs() < 1e-3);
    assert_eq!([offset_m(0.3, -5.0), offset_m(-0.3, 5.0)], [0.3; 2]);
}
