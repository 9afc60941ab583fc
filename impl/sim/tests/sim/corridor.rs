use std::f64::consts::{PI, TAU};

use fieldproof_checked::shield;
use fieldproof_map::geometry::{angle, unit};
use fieldproof_map::{Point, Pose};
use fieldproof_sim::corridor::obstacle_distance;
use fieldproof_sim::{Corridor, Params, Scan};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::farm::{Farm, assert_near, rectangle};

const CLEAR: f64 = f64::INFINITY;
const ORIGIN: Point = Point::new(2.5, 0.0);

fn corridor() -> Corridor {
    Corridor::new(&Params::default(), &shield::defaults())
}

fn distance_m(scan: &Scan, curvature: f64, backwards: bool) -> f64 {
    obstacle_distance(scan, curvature, backwards, &corridor())
}

fn scan_with(returns: impl IntoIterator<Item = (usize, f64)>) -> Scan {
    let mut scan = Scan::new(&[CLEAR; 360], 30.0);
    returns.into_iter().for_each(|(beam, range_m)| scan.ranges_m_mut()[beam] = range_m);
    scan
}

/// Points in the frame of the rear axle, each on its nearest beam.
fn scan_of(points: impl IntoIterator<Item = Point>) -> Scan {
    let beam = |point: Point| (angle(point - ORIGIN).to_degrees() + 360.5) as usize % 360;
    scan_with(points.into_iter().map(|point| (beam(point), point.distance(ORIGIN))))
}

/// Moves a box along the arc, 2 cm at a time, until it holds a point.
fn free_m(
    points: &[Point],
    curvature: f64,
    backwards: bool,
    half_width_m: f64,
    grown_m: f64,
) -> f64 {
    let touches = |&travel_m: &f64| {
        let pose = Pose::default().advance(curvature, if backwards { -travel_m } else { travel_m });
        let back = unit(-pose.yaw);
        points.iter().map(|&point| back.rotate(point - pose.at())).any(|seen| {
            (-0.5 - grown_m..=3.42 + grown_m).contains(&seen.x)
                && seen.y.abs() <= half_width_m + grown_m
        })
    };
    (0..=1500).map(|step| f64::from(step) * 0.02).find(touches).unwrap_or(CLEAR)
}

fn any_double() -> impl Strategy<Value = f64> {
    prop_oneof![proptest::num::f64::ANY, -1.0..40.0, -0.3..0.3]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn obstacle_distance_matches_the_padded_body_moved_along_the_arc(
        returns in prop::collection::btree_map(0..360_usize, prop_oneof![0.8..5.0, 1.0..30.0], 1..4),
        curvature in prop_oneof![Just(0.0), -2e-4..2e-4, -0.2..0.2, -0.9..0.9],
        backwards: bool,
    ) {
        let place = |(&beam, &range_m): (&usize, &f64)| ORIGIN + unit((beam as f64).to_radians()) * range_m;
        let points: Vec<_> = returns.iter().map(place).collect();
        let found_m = distance_m(&scan_with(returns), curvature, backwards);
        prop_assert!(found_m <= free_m(&points, curvature, backwards, 1.1, 0.0), "unsafe: {found_m}");
        // A corner moves less than 8 cm between two of the places that are tried.
        let least_m = free_m(&points, curvature, backwards, 1.1, 0.08);
        prop_assert!(least_m <= found_m, "timid: {found_m} for {least_m}");
    }

    #[test]
    fn any_scan_gives_a_distance_or_nan(
        ranges_m in prop::collection::vec(any_double(), 0..12),
        (reach_m, curvature) in (any_double(), any_double()),
        backwards: bool,
    ) {
        let found_m = distance_m(&Scan::new(&ranges_m, reach_m), curvature, backwards);
        prop_assert!(found_m >= 0.0 || found_m.is_nan());
    }
}

#[test]
fn obstacle_distance_counts_from_the_leading_end_of_the_body() {
    let scan = scan_with([(0, 10.0), (180, 10.0)]);
    assert_near(distance_m(&scan, 0.0, false), 12.5 - 3.42, 1e-9);
    assert_near(distance_m(&scan, 0.0, true), 7.5 - 0.5, 1e-9);
}

#[test]
fn only_infinity_or_a_range_past_the_reach_is_a_clear_road() {
    for (curvature, backwards) in [(0.0, false), (0.0, true), (0.2, false), (-0.2, true)] {
        for beams in [1, 2, 5, 360, 1081] {
            let of =
                |range_m| distance_m(&Scan::new(&vec![range_m; beams], 30.0), curvature, backwards);
            assert!([0.0, -0.0, -1.0, f64::NAN, -CLEAR].map(of).iter().all(|d| d.is_nan()));
            assert_eq!([CLEAR, 30.1].map(of), [CLEAR; 2]);
        }
        assert!(distance_m(&Scan::new(&[], 30.0), curvature, backwards).is_nan());
    }
}

#[test]
fn a_stale_scan_a_scan_without_reach_and_an_impossible_arc_are_unusable() {
    let mut scan = scan_with([]);
    for (age_s, is_usable) in [(0.3, true), (0.31, false), (-0.1, false), (f64::NAN, false)] {
        scan.age_s = age_s;
        assert_eq!(!distance_m(&scan, 0.0, false).is_nan(), is_usable);
    }
    for bad in [f64::NAN, -1.0, -CLEAR] {
        assert!(distance_m(&Scan::new(&[CLEAR; 360], bad), 0.0, false).is_nan());
        assert!(distance_m(&scan_with([]), bad, false).is_nan());
    }
}

#[test]
fn a_bad_beam_matters_only_over_the_corridor() {
    let stops = |beam, curvature, backwards| {
        distance_m(&scan_with([(beam, f64::NAN)]), curvature, backwards).is_nan()
    };
    assert!(stops(0, 0.0, false) && stops(50, 0.0, false) && stops(310, 0.0, false));
    assert!(!stops(52, 0.0, false) && !stops(180, 0.0, false) && !stops(180, 0.2, false));
    assert!(stops(120, 0.2, false) && stops(180, 0.0, true) && stops(270, 0.2, true));
    assert!(!stops(0, 0.0, true) && !stops(0, 0.2, true));
}

#[test]
fn a_sensor_may_write_zero_for_no_return() {
    let mut corridor = corridor();
    corridor.zero_is_no_return = true;
    let mut scan = Scan::new(&[0.0; 360], 30.0);
    assert_eq!(obstacle_distance(&scan, 0.0, false, &corridor), CLEAR);
    scan.ranges_m_mut()[0] = 5.0;
    assert_near(obstacle_distance(&scan, 0.0, false, &corridor), 4.08, 1e-9);
    scan.ranges_m_mut()[1] = f64::NAN;
    assert!(obstacle_distance(&scan, 0.0, false, &corridor).is_nan());
}

#[test]
fn a_short_reach_or_a_fast_vehicle_meets_an_obstacle_at_the_reach() {
    let short = Scan::new(&[CLEAR; 360], 10.0);
    let at_the_reach = Scan::new(&[10.0; 360], 30.0);
    for curvature in [0.0, 0.1, -0.2] {
        let found_m = distance_m(&short, curvature, false);
        assert!((7.0..=distance_m(&at_the_reach, curvature, false)).contains(&found_m));
    }
    let fast = shield::check(shield::Params { max_speed: 8.0, ..*shield::defaults() }).unwrap();
    let found_m =
        obstacle_distance(&scan_with([]), 0.0, false, &Corridor::new(&Params::default(), &fast));
    assert_near(found_m, 30.0 - 0.92, 0.03);
}

#[test]
fn a_turn_sees_the_post_that_a_straight_look_misses() {
    let post = Pose::default().advance(0.2, 3.0);
    let scan = scan_of([post.at() + post.heading().rotate(Point::new(3.4, -0.7))]);
    assert_eq!(distance_m(&scan, 0.0, false), CLEAR);
    assert_near(distance_m(&scan, 0.2, false), 3.0, 0.1);
}

#[test]
fn the_nose_swings_out_in_reverse() {
    let scan = scan_of([Point::new(2.5, -1.4)]);
    assert_eq!(distance_m(&scan, 0.0, true), CLEAR);
    assert!(distance_m(&scan, 0.2, true) < 0.7);
}

#[test]
fn what_the_body_cannot_touch_leaves_the_road_clear() {
    let seen = |from, to| {
        let farm = Farm::default().among([(rectangle(from, to), 3.0)]);
        let mut vehicle = farm.start_at_speed(0.0);
        vehicle.sense(&farm.world(), &[]);
        vehicle.scan().clone()
    };
    let garage = seen([-9.0, -20.0], [-3.5, 20.0]);
    assert_eq!(distance_m(&garage, 0.0, false), CLEAR);
    // The last beam in the corridor is 10° off the tail, and returns the range on its inner edge.
    let [axis, edge] = [10.0, 9.75].map(|degrees: f64| unit(degrees.to_radians()));
    assert_near(distance_m(&garage, 0.0, true), 6.0 * axis.x / edge.x - 3.0, 1e-9);
    assert_eq!(distance_m(&seen([3.6, -20.0], [9.0, 20.0]), 0.0, true), CLEAR);
    for side in [1.0, -1.0] {
        assert!(distance_m(&garage, 0.2 * side, false) > 4.9 * PI, "met only after half a turn");
        let trees = seen([-50.0, 2.0 * side], [50.0, 9.0 * side]);
        assert_eq!([false, true].map(|backwards| distance_m(&trees, 0.0, backwards)), [CLEAR; 2]);
        for radius_m in [6.0 - 2.6, 6.0 + 2.6] {
            let tree = |index: i32| {
                Point::Y * 6.0 * side + unit(TAU * f64::from(index) / 2000.0) * radius_m
            };
            let trees = scan_of((0..2000).map(tree));
            assert_eq!(
                [false, true].map(|backwards| distance_m(&trees, side / 6.0, backwards)),
                [CLEAR; 2]
            );
        }
    }
}
