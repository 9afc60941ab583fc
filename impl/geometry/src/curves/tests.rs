use std::f64::consts::{FRAC_PI_2, PI};

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::{Pose, wrap};

/// The Dubins and the Reeds-Shepp length, once each word is seen to be drivable and to arrive.
fn check(from: Pose, to: Pose, radius_m: f64) -> [f64; 2] {
    for curve in dubins_all(from, to, radius_m).chain(reeds_shepp_all(from, to, radius_m)) {
        let end = curve.end();
        assert!(end.at().distance(to.at()) < 1e-9, "{curve:?} misses {to:?}");
        assert!(wrap(end.yaw - to.yaw).abs() < 1e-10, "{curve:?} misses {to:?}");
        for segment in curve.segments() {
            assert!(segment.length_m != 0.0 && segment.curvature.abs() <= 1.0 / radius_m);
        }
    }
    assert!(dubins_all(from, to, radius_m).all(|c| c.segments().iter().all(|s| s.length_m > 0.0)));
    [dubins, reeds_shepp].map(|shortest| shortest(from, to, radius_m).unwrap().length_m())
}

fn any_pose(rng: &mut impl Rng, reach_m: f64) -> Pose {
    let [x, y, yaw] = [reach_m, reach_m, PI].map(|most| rng.random_range(-most..most));
    Pose { x, y, yaw }
}

#[test]
fn nearly_equal_poses_get_a_path_that_arrives() {
    let offsets = [0.0, 1e-17, -1e-17, 1e-12, -1e-12, 1e-10, -1e-10, 1e-6, -1e-6];
    for from in [Pose::default(), Pose { x: 312.5, y: -77.1, yaw: -PI }] {
        for (x, y) in offsets.into_iter().flat_map(|x| offsets.map(|y| (x, y))) {
            for yaw in offsets {
                let to = Pose { x: from.x + x, y: from.y + y, yaw: from.yaw + yaw };
                assert!(check(from, to, 6.0)[1] < 0.02);
            }
        }
        assert_eq!(check(from, Pose { yaw: from.yaw - 1e-17, ..from }, 6.0), [0.0, 0.0]);
    }
}

#[test]
fn curve_lengths_are_symmetric_and_reeds_shepp_is_no_longer_than_dubins() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mirrored = |pose: Pose| Pose { x: pose.x, y: -pose.y, yaw: -pose.yaw };
    for reach_m in [1.0, 10.0, 30.0, 500.0].repeat(500) {
        let (from, to) = (any_pose(&mut rng, reach_m), any_pose(&mut rng, reach_m));
        let lengths = check(from, to, 6.0);
        assert!(from.at().distance(to.at()) <= lengths[1] && lengths[1] <= lengths[0] + 1e-9);
        for (from, to) in [(mirrored(from), mirrored(to)), (to.turned(), from.turned())] {
            assert!(check(from, to, 6.0).iter().zip(lengths).all(|(a, b)| (a - b).abs() < 1e-9));
        }
        assert!((check(to, from, 6.0)[1] - lengths[1]).abs() < 1e-9);
    }
}

#[test]
fn no_driven_path_is_shorter_than_the_shortest_curve() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for count in [1, 2, 3, 4, 5].repeat(4000) {
        let forwards = rng.random_bool(0.3);
        let any_segment = |_| Segment {
            curvature: f64::from(rng.random_range(-1..=1)) / 6.0,
            length_m: [6.0 * FRAC_PI_2, 3.0, rng.random_range(0.01..12.0)][rng.random_range(0..3)]
                * if forwards || rng.random() { 1.0 } else { -1.0 },
        };
        let segments: Vec<_> = (0..count).map(any_segment).collect();
        let driven = Curve::new(any_pose(&mut rng, 500.0), &segments);
        let lengths = check(driven.start, driven.end(), 6.0);
        assert!(lengths[usize::from(!forwards)] < driven.length_m() + 1e-9, "{driven:?}");
    }
}

#[test]
fn rounding_adds_no_segment_and_a_turn_on_the_spot_has_two_cusps() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    for curvature in [-0.2, 0.0, 0.2].repeat(300) {
        let from = any_pose(&mut rng, 500.0);
        let to = from.advance(curvature, rng.random_range(0.1..15.0));
        for shortest in [dubins, reeds_shepp] {
            assert_eq!(shortest(from, to, 5.0).unwrap().segments().len(), 1, "{from:?} {to:?}");
        }
        let turn = reeds_shepp(from, from.turned(), 5.0).unwrap();
        let is_cusp = |pair: &&[Segment]| (pair[0].length_m < 0.0) != (pair[1].length_m < 0.0);
        assert_eq!(turn.segments().windows(2).filter(is_cusp).count(), 2);
    }
}

#[test]
fn a_pose_that_is_not_finite_or_a_bad_radius_gives_no_curve() {
    let good = Pose { x: 3.0, y: 4.0, yaw: 1.0 };
    for shortest in [dubins, reeds_shepp] {
        for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
            for pose in
                [Pose { x: bad, ..good }, Pose { y: bad, ..good }, Pose { yaw: bad, ..good }]
            {
                assert_eq!([shortest(good, pose, 6.0), shortest(pose, good, 6.0)], [None; 2]);
            }
        }
        for radius_m in [0.0, -6.0, f64::NAN, f64::INFINITY] {
            assert_eq!(shortest(Pose::default(), good, radius_m), None);
        }
    }
}

mod with_test_data {
    use super::*;

    #[test]
    #[ignore = "needs FIELDPROOF_TEST_DATA"]
    fn curve_lengths_match_those_of_ompl() {
        let folder = std::env::var_os("FIELDPROOF_TEST_DATA").expect("FIELDPROOF_TEST_DATA is set");
        let table =
            std::fs::read_to_string(std::path::Path::new(&folder).join("curves.csv")).unwrap();
        assert_eq!(table.lines().count(), 2001);
        for row in table.lines().skip(1) {
            let n: Vec<f64> =
                row.split(',').skip(1).map(|number| number.parse().unwrap()).collect();
            let [from, to] = [0, 3].map(|i| Pose { x: n[i], y: n[i + 1], yaw: n[i + 2] });
            let [forward_m, reversing_m] = check(from, to, n[6]);
            // For nearly equal poses OMPL's Dubins path can stop short of the goal.
            if !row.starts_with("tiny") && (forward_m - n[7]).abs() >= 1e-9 {
                // A forward path that is as short as the shortest of all shows the table to be wrong.
                assert!((forward_m - n[8]).abs() < 1e-9, "{forward_m}: {row}");
                eprintln!("OMPL's Dubins length is off by {:e} in {row}", n[7] - forward_m);
            }
            assert!((reversing_m - n[8]).abs() < 1e-9, "{reversing_m}: {row}");
        }
    }
}
