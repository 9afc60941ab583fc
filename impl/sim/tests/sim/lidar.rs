//! What the shield gets to see of a sweep.

use std::f64::consts::TAU;

use fieldproof_map::geometry::unit;
use fieldproof_map::ground::Class;
use fieldproof_map::survey::Surface;
use fieldproof_map::terrain::{Swell, Terrain};
use fieldproof_map::{Point, Pose};
use fieldproof_sim::params::{ScanSource, Scanner};
use fieldproof_sim::{Command, Conditions, Object, Params, Start, TICKS, Vehicle};
use rand::Rng;

use crate::farm::{Farm, assert_near, random, rectangle, village};

pub const NOISY: Conditions = Conditions { sensor_noise: 1.0, ..Conditions::DRY };
const BIN: [f64; 3] = [0.6, 0.6, 1.0];
const CAR: [f64; 3] = [4.4, 1.8, 1.5];
const PERSON: [f64; 3] = [0.4, 0.5, 1.7];
const POST: [f64; 3] = [0.1, 0.1, 1.0];

/// At 1, the built-in farm's swells at their shortest. At 2, twice as steep and half as long.
pub fn rolling(seed: u64, roughness: f64) -> Terrain {
    let mut random = random(seed);
    let swell = |(slope, wavelength_m): (f64, f64)| Swell {
        amplitude_m: slope * wavelength_m / TAU,
        wave_vector: unit(random.random_range(0.0..TAU)) * (roughness * TAU / wavelength_m),
        phase: random.random_range(0.0..TAU),
    };
    Terrain::Swells([(0.028, 880.0), (0.02, 384.0), (0.012, 168.0)].map(swell).to_vec())
}

pub fn thing(at: Point, [length_m, width_m, height_m]: [f64; 3]) -> Object {
    let (x, y, kind) = (at.x, at.y, "thing".into());
    Object { kind, x, y, yaw: 0.0, length_m, width_m, height_m, vx: 0.0, vy: 0.0 }
}

fn sweeping(scan: Scanner) -> Vehicle {
    let scan = Scanner { source: ScanSource::Sweep, ..scan };
    Vehicle::new(&Params { scan, ..Params::default() }).unwrap()
}

pub fn start(
    farm: &Farm,
    pose: Pose,
    speed_mps: f64,
    crops: bool,
    conditions: Conditions,
) -> Vehicle {
    let mut vehicle = sweeping(Scanner { crops, ..Scanner::default() });
    vehicle
        .reset(&farm.world(), Start { pose, speed_mps, ..Start::default() }, &conditions)
        .unwrap();
    vehicle
}

pub fn nearest_m(farm: &Farm, vehicle: &mut Vehicle, objects: &[Object]) -> f64 {
    vehicle.sense(&farm.world(), objects);
    assert!(vehicle.scan().ranges_m().iter().all(|&range_m| range_m > 0.0));
    vehicle.scan().ranges_m().iter().copied().fold(f64::INFINITY, f64::min)
}

#[test]
fn the_lidar_filter_takes_neither_rolling_ground_nor_the_body_for_an_obstacle() {
    for seed in 0..60 {
        let farm = Farm { terrain: rolling(seed, 1.0 + (seed % 3) as f64), ..Farm::default() };
        let mut vehicle = start(&farm, Pose::default(), 6.0, false, NOISY);
        for _ in 0..8 {
            farm.drive(&mut vehicle, 0.02, 6.0, 25);
            assert_eq!(nearest_m(&farm, &mut vehicle, &[]), f64::INFINITY, "seed {seed}");
        }
    }
}

#[test]
fn planar_scan_and_lidar_see_a_bin_a_parked_car_a_person_and_a_post() {
    for (size, furthest_m) in [(BIN, 28), (CAR, 28), (PERSON, 28), (POST, 20)] {
        for (range_m, sign) in (4..=furthest_m).flat_map(|m| [(m, 1.0), (m, -1.0)]) {
            let farm = Farm { terrain: rolling(range_m, 1.0), ..Farm::default() };
            let centre = Point::X * (2.5 + sign * (range_m as f64 + 0.5 * size[0]));
            let sweeping = start(&farm, Pose::default(), 0.0, false, Conditions::DRY);
            for mut vehicle in [farm.start_at_speed(0.0), sweeping] {
                let found_m = nearest_m(&farm, &mut vehicle, &[thing(centre, size)]);
                assert!((found_m - range_m as f64).abs() < 0.02, "{size:?} {centre}: {found_m}");
            }
        }
    }
}

#[test]
fn the_lidar_filter_shows_a_post_and_no_kerb_with_any_count_of_beams() {
    let farm = Farm::default().among([(rectangle([-9.0, -5.0], [9.0, -4.0]), 0.11)]);
    for beams in [8, 100, 360, 7200] {
        let mut vehicle = sweeping(Scanner { beams, ..Scanner::default() });
        vehicle.reset(&farm.world(), Start::default(), &Conditions::DRY).unwrap();
        vehicle.sense(&farm.world(), &[thing(Point::new(2.5, 6.05), POST)]);
        let ranges_m = vehicle.scan().ranges_m();
        assert_near(ranges_m[beams / 4], 6.0, 1e-9);
        assert!(ranges_m[beams / 2..].iter().all(|&range_m| range_m == f64::INFINITY));
    }
}

#[test]
fn the_lidar_scan_of_a_wall_is_corrected_for_the_vehicles_motion() {
    let farm = Farm::default().among([(rectangle([20.0, -40.0], [21.0, 40.0]), 3.0)]);
    let mut vehicle = start(&farm, Pose::default(), 6.0, false, Conditions::DRY);
    for _ in 0..10 {
        let report = farm.drive(&mut vehicle, 0.1, 6.0, 1)[0];
        let wall_m = 20.0 - report.pose.x - 2.5 * report.heading.x;
        assert_near(nearest_m(&farm, &mut vehicle, &[]), wall_m, 1e-3);
    }
}

#[test]
fn the_lidar_filter_forgets_an_object_that_has_moved_on() {
    let farm = Farm { terrain: rolling(3, 1.0), ..Farm::default() };
    let dog = [0.7, 0.3, 0.5];
    for (size, x) in [(PERSON, 4.8), (PERSON, -1.9), (dog, 5.2), (dog, 12.0), (CAR, 15.0)] {
        let mut vehicle = start(&farm, Pose::default(), 0.0, false, NOISY);
        for step in -20..20 {
            let walker = Object { vy: 1.5, ..thing(Point::new(x, 0.15 * f64::from(step)), size) };
            assert!(nearest_m(&farm, &mut vehicle, &[walker]).is_finite() || size == dog);
        }
        assert_eq!(nearest_m(&farm, &mut vehicle, &[]), f64::INFINITY, "{size:?} at {x}");
    }
}

#[test]
fn a_scanner_inside_something_sees_no_clear_road() {
    let farm = Farm::default();
    let mut vehicle = start(&farm, Pose::default(), 0.0, false, NOISY);
    vehicle.sense(&farm.world(), &[thing(Point::X * 2.5, [9.0, 3.0, 3.0])]);
    assert!(vehicle.scan().ranges_m().iter().all(|range_m| range_m.is_nan()));
}

#[test]
fn a_mission_with_the_lidar_does_not_allocate_and_leaves_no_state_to_the_next() {
    let farm = Farm { terrain: rolling(1, 1.0), ..Farm::default() }
        .among(village(Point::X * 45.0, 60.0, 60, 6))
        .with(&rectangle([-20.0, 5.0], [20.0, 15.0]), Class::Crop, Surface::Soil);
    let (world, objects) = (farm.world(), [thing(Point::new(9.0, -3.0), CAR)]);
    let mut vehicle = sweeping(Scanner { crops: true, ..Scanner::default() });
    let mut digest = || {
        vehicle.reset(&world, Start { speed_mps: 4.0, ..Start::default() }, &NOISY).unwrap();
        (0..20).fold(0_u64, |hash, _| {
            vehicle.sense(&world, &objects);
            vehicle.step(&world, &[Command { curvature: 0.0, speed: 4.0 }; TICKS], None);
            vehicle.scan().ranges_m().iter().fold(hash, |hash, m| hash.rotate_left(7) ^ m.to_bits())
        })
    };
    assert_eq!(allocation_counter::measure(|| assert_eq!(digest(), digest())).count_total, 0);
}
