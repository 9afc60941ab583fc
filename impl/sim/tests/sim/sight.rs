//! The smallest and the lowest thing that each source sees, and from how far.

use std::f64::consts::{FRAC_PI_2, TAU};

use fieldproof_map::geometry::{coord, nearest_on_segment, unit};
use fieldproof_map::{Point, Pose};
use fieldproof_sim::lidar::COLUMNS;
use fieldproof_sim::params::{Noise, ScanSource, Scanner};
use fieldproof_sim::{Conditions, Object, Params, Start, Vehicle};
use geo::Polygon;
use rand::Rng;

use crate::farm::{Farm, assert_near, random, rectangle};
use crate::lidar::{NOISY, nearest_m, rolling, thing};

const SOURCES: [ScanSource; 2] = [ScanSource::Planar, ScanSource::Sweep];
const SMALLEST: [f64; 3] =
    [Scanner::SMALLEST_SEEN_M, Scanner::SMALLEST_SEEN_M, Scanner::LOWEST_SEEN_M];
/// No error of a range is larger, in standard deviations.
const MAX_ERROR: f64 = 3.5;

fn scanner(source: ScanSource) -> Scanner {
    Scanner { source, ..Scanner::default() }
}

/// A vehicle that heads east, with its scanner at the origin.
fn start(farm: &Farm, scan: Scanner, speed_mps: f64, conditions: Conditions, seed: u64) -> Vehicle {
    let mut vehicle = Vehicle::new(&Params { scan, ..Params::default() }).unwrap();
    let pose = Pose::new(Point::NEG_X * scan.origin_m, 0.0);
    let start = Start { pose, speed_mps, seed, ..Start::default() };
    vehicle.reset(&farm.world(), start, &conditions).unwrap();
    vehicle
}

fn sees_at_rest(farm: &Farm, scan: Scanner, objects: &[Object]) -> bool {
    nearest_m(farm, &mut start(farm, scan, 0.0, Conditions::DRY, 0), objects).is_finite()
}

fn sides(corners: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

fn distance_m(corners: &[Point], from: Point) -> f64 {
    let to_side_m = |(a, b)| nearest_on_segment(a, b, from).distance(from);
    sides(corners).map(to_side_m).fold(f64::INFINITY, f64::min)
}

/// Drives up to a thing until it is 2 m from the scanner, and gives the least range at which no
/// beam showed it. The seed picks the terrain, the thing's place and yaw, the gear and the noise.
fn last_unseen_m(scan: Scanner, size: [f64; 3], speed_mps: f64, seed: u64) -> f64 {
    let (farm, mut random) =
        (Farm { terrain: rolling(seed, 1.0), ..Farm::default() }, random(seed));
    let direction = if seed % 5 == 4 { -1.0 } else { 1.0 };
    let ahead_m = scan.reach_m + random.random_range(1.0..2.0);
    let at = Point::new(direction * ahead_m, random.random_range(-1.0..1.0));
    let yaw = [0.0, FRAC_PI_2, random.random_range(0.0..TAU)][seed as usize % 3];
    let objects = [Object { yaw, ..thing(at, size) }];
    let conditions = [Conditions::DRY, NOISY][seed as usize % 2];
    let mut vehicle = start(&farm, scan, direction * speed_mps, conditions, seed);
    let mut unseen_m = f64::INFINITY;
    for _ in 0..200 {
        let report = vehicle.report();
        let origin = report.pose.at() + report.heading * scan.origin_m;
        let range_m = distance_m(&objects[0].corners(), origin);
        // The tail is 3 m from the scanner.
        if range_m < if direction > 0.0 { 2.0 } else { 4.0 } {
            return unseen_m;
        }
        // A beam may meet a thing beside its nearest corner.
        if nearest_m(&farm, &mut vehicle, &objects) > range_m + 0.2 + 0.02 * range_m {
            unseen_m = range_m;
        }
        farm.drive(&mut vehicle, 0.0, direction * speed_mps, 1);
    }
    panic!("seed {seed} never came near");
}

#[track_caller]
fn assert_seen_within_sight(scan: Scanner, size: [f64; 3], speed_mps: f64, seeds: u64) {
    let sight_m = scan.sight_m(size[0].min(size[1]));
    assert!(sight_m >= 9.0, "{scan:?} {size:?}: {sight_m}");
    for seed in 0..seeds {
        let unseen_m = last_unseen_m(scan, size, speed_mps, seed);
        assert!(unseen_m > sight_m, "{scan:?} {size:?} seed {seed}: unseen at {unseen_m}");
    }
}

#[test]
fn a_lying_person_and_a_post_stay_in_the_scan_at_cruising_speed() {
    for size in [[1.75, 0.5, 0.28], [0.1, 0.1, 1.2]] {
        assert_seen_within_sight(scanner(ScanSource::Planar), size, 4.0, 60);
        assert_seen_within_sight(scanner(ScanSource::Sweep), size, 4.0, 6);
    }
}

#[test]
fn the_smallest_and_lowest_thing_stays_in_the_scan_at_top_speed() {
    for source in SOURCES {
        for reach_m in [30.0, 15.0, 12.1] {
            assert_seen_within_sight(Scanner { reach_m, ..scanner(source) }, SMALLEST, 6.0, 6);
        }
    }
}

#[test]
fn the_sweep_remembers_a_post_that_only_one_column_meets() {
    let size = [0.063, 0.063, Scanner::LOWEST_SEEN_M];
    assert_seen_within_sight(scanner(ScanSource::Sweep), size, 4.0, 10);
}

#[test]
#[ignore = "takes two minutes"]
fn the_sweep_sees_thin_posts_within_its_stated_sight_on_many_approaches() {
    let sweep = scanner(ScanSource::Sweep);
    for (reach_m, width_m) in [(30.0, 0.1), (30.0, 0.063), (15.0, 0.053), (12.1, 0.042)] {
        for speed_mps in [2.0, 4.0, 6.0] {
            let size = [width_m, width_m, Scanner::LOWEST_SEEN_M];
            assert_seen_within_sight(Scanner { reach_m, ..sweep }, size, speed_mps, 100);
        }
    }
}

#[test]
fn the_default_sight_is_as_documented() {
    let [planar, sweep] = SOURCES.map(scanner);
    for (width_m, planar_m, sweep_m) in
        [(0.0, 0.0, 0.0), (0.05, 5.7, 9.4), (0.1, 11.4, 14.2), (0.5, 29.8, 14.2)]
    {
        assert_near(planar.sight_m(width_m), planar_m, 0.05);
        assert_near(sweep.sight_m(width_m), sweep_m, 0.05);
    }
    assert_eq!(Scanner { beam_width_deg: 2.0, ..planar }.sight_m(0.01), 30.0);
    assert_eq!(Scanner { reach_m: 12.0, ..sweep }.sight_m(1.0), 0.0);
}

#[test]
fn a_post_fits_between_two_beams_only_if_it_is_thinner_or_further_than_stated() {
    let (farm, scan) = (Farm::default(), Scanner::default());
    let (width_m, in_gap) = (Scanner::SMALLEST_SEEN_M, unit(0.5 * scan.spacing_rad()));
    let sight_m = scan.sight_m(width_m);
    for (width_m, range_m, is_seen) in [
        (width_m, sight_m, true),
        (0.97 * width_m, sight_m, false),
        (width_m, sight_m + 0.3, false),
    ] {
        let post = thing(in_gap * (range_m + 0.5 * width_m), [width_m, width_m, 1.2]);
        let [a, _, c, _] = post.corners();
        let mapped = Farm::default().among([(rectangle(a.into(), c.into()), 1.2)]);
        assert_eq!(sees_at_rest(&farm, scan, &[post]), is_seen, "{width_m} at {range_m}");
        assert_eq!(sees_at_rest(&mapped, scan, &[]), is_seen, "{width_m} at {range_m}");
    }
}

#[test]
fn a_post_fits_between_two_columns_only_if_it_is_thinner_than_their_gap() {
    // The gap is 0.1 m at 28.65 m.
    let (farm, in_gap) = (Farm::default(), unit(0.5 * TAU / COLUMNS as f64));
    for (width_m, is_seen) in [(0.1, true), (0.097, false)] {
        let post = thing(in_gap * 28.5, [width_m, width_m, 1.2]);
        assert_eq!(sees_at_rest(&farm, scanner(ScanSource::Sweep), &[post]), is_seen, "{width_m}");
    }
}

#[test]
fn planar_scan_and_lidar_see_a_thing_just_above_the_height_band_floor_and_none_below() {
    for source in SOURCES {
        for (height_m, is_seen) in [(0.121, true), (0.119, false)] {
            // Several rings land on its top.
            let slab = thing(Point::X * 8.0, [4.0, 2.0, height_m]);
            let mapped = Farm::default().among([(rectangle([6.0, -1.0], [10.0, 1.0]), height_m)]);
            let seen = [
                sees_at_rest(&Farm::default(), scanner(source), &[slab]),
                sees_at_rest(&mapped, scanner(source), &[]),
            ];
            assert_eq!(seen, [is_seen; 2], "{source:?} {height_m}");
        }
    }
}

#[test]
fn the_sweep_may_see_a_thing_late_that_is_lower_than_stated() {
    let sweep = scanner(ScanSource::Sweep);
    let is_late = |seed| last_unseen_m(sweep, [0.1, 0.1, 0.15], 6.0, seed) < sweep.sight_m(0.1);
    assert!((0..20).any(is_late));
}

#[test]
fn a_post_that_is_taken_away_leaves_no_mark_of_its_foot() {
    for seed in 0..8 {
        let farm = Farm { terrain: rolling(seed, 2.0), ..Farm::default() };
        let mut vehicle = start(&farm, scanner(ScanSource::Sweep), 2.0, NOISY, seed);
        let post = [thing(Point::new(9.0, 0.1 * seed as f64), [0.1, 0.1, 1.2])];
        for step in 0..45 {
            assert!(nearest_m(&farm, &mut vehicle, &post).is_finite());
            farm.drive(&mut vehicle, 0.0, if step < 29 { 2.0 } else { 0.0 }, 1);
        }
        assert_eq!(nearest_m(&farm, &mut vehicle, &[]), f64::INFINITY, "seed {seed}");
    }
}

/// From a point to the nearest axis of a beam, at or beyond that beam's range less an error.
fn distance_to_a_return_m(ranges_m: &[f64], axes: &[Point], error_m: f64, point: Point) -> f64 {
    let returns = ranges_m.iter().zip(axes).filter(|(range_m, _)| range_m.is_finite());
    returns
        .map(|(range_m, &axis)| point.distance(axis * point.dot(axis).max(range_m - error_m)))
        .fold(f64::INFINITY, f64::min)
}

#[test]
fn each_point_in_sight_is_within_one_and_a_half_spacings_of_a_planar_return() {
    let mut checked = 0;
    for seed in 0..6000 {
        let mut random = random(seed);
        let (beams, beam_width_deg) =
            [(360, 0.5), (360, 0.0), (360, 4.0), (90, 0.5), (720, 0.1), (8, 0.0), (24, 20.0)]
                [seed as usize % 7];
        let scan = Scanner { beams, beam_width_deg, ..Scanner::default() };
        let mut draw = |from: f64, to: f64| from + (to - from) * random.random::<f64>().powi(3);
        let width_m = draw(Scanner::SMALLEST_SEEN_M, 2.0);
        let (length_m, sight_m) = (draw(width_m, 8.0), scan.sight_m(width_m));
        // Most are near the end of the sight.
        let at = unit(draw(0.0, 1e3)) * draw(sight_m + 0.5 * length_m, 0.0);
        let size = [length_m, width_m, Scanner::LOWEST_SEEN_M];
        let object = Object { yaw: draw(0.0, 1e3), ..thing(at, size) };
        let round = |corner| at + unit(TAU * f64::from(corner) / 16.0) * (0.51 * width_m);
        let (corners, farm, objects) = if seed % 3 == 0 {
            let corners: Vec<_> = (0..16).map(round).collect();
            let post = Polygon::new(corners.iter().copied().map(coord).collect(), vec![]);
            (corners, Farm::default().among([(post, size[2])]), vec![])
        } else {
            (object.corners().to_vec(), Farm::default(), vec![object])
        };
        let holds_scanner = sides(&corners).all(|(a, b)| a.perp_dot(b) > 0.0);
        if holds_scanner {
            continue;
        }
        let conditions = [Conditions::DRY, NOISY][seed as usize % 2];
        let error_m = MAX_ERROR * Noise::default().range_m * conditions.sensor_noise;
        let mut vehicle = start(&farm, scan, 0.0, conditions, seed);
        vehicle.sense(&farm.world(), &objects);
        let axes: Vec<_> = (0..beams).map(|beam| unit(beam as f64 * scan.spacing_rad())).collect();
        let outline = sides(&corners).flat_map(|(a, b)| [0.0, 0.1, 0.5, 0.9].map(|t| a.lerp(b, t)));
        for point in outline.chain([at]).filter(|point| point.length() <= sight_m) {
            let off_m = distance_to_a_return_m(vehicle.scan().ranges_m(), &axes, error_m, point);
            assert!(off_m <= 1.5 * scan.spacing_rad() * point.length(), "seed {seed}: {point}");
            checked += 1;
        }
    }
    assert!(checked > 50_000, "{checked}");
}
