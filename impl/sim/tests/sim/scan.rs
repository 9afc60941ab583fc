use std::f64::consts::TAU;

use fieldproof_map::geometry::{coord, nearest_on_segment, unit};
use fieldproof_map::{Point, Pose};
use fieldproof_sim::params::Scanner;
use fieldproof_sim::{Conditions, Params, Start, Vehicle};
use geo::Polygon;

use crate::farm::{Farm, assert_near, rectangle, village};

/// The part of a segment that is on the left of a line through the origin.
fn left_of(line: Point, [a, b]: [Point; 2]) -> Option<[Point; 2]> {
    let (a_left, b_left) = (line.perp_dot(a), line.perp_dot(b));
    let crossing = a.lerp(b, a_left / (a_left - b_left));
    match (a_left >= 0.0, b_left >= 0.0) {
        (true, true) => Some([a, b]),
        (true, false) => Some([a, crossing]),
        (false, true) => Some([crossing, b]),
        (false, false) => None,
    }
}

/// Cuts each wall to each beam.
fn plain_cast(farm: &Farm, pose: Pose, scanner: Scanner) -> Vec<f64> {
    let origin = pose.at() + pose.heading() * scanner.origin_m;
    let walls = farm.obstacles.walls().filter(|wall| wall.height_m >= Scanner::BAND_FLOOR_M);
    let walls: Vec<_> = walls.map(|wall| [wall.from - origin, wall.to - origin]).collect();
    // Between two edges that coincide, rounding would leave nothing.
    let half_rad = (0.5 * scanner.beam_width_deg.to_radians()).max(1e-14);
    let range_m = |beam: usize| {
        let axis = unit(pose.yaw + TAU * beam as f64 / scanner.beams as f64);
        let [right, left] = [-half_rad, half_rad].map(|angle| axis.rotate(unit(angle)));
        walls
            .iter()
            .filter_map(|&wall| left_of(-left, left_of(right, left_of(-axis.perp(), wall)?)?))
            .map(|[a, b]| nearest_on_segment(a, b, Point::ZERO).length())
            .filter(|&range_m| range_m <= scanner.reach_m)
            .fold(f64::INFINITY, f64::min)
    };
    (0..scanner.beams).map(range_m).collect()
}

/// Drives through the obstacles, and counts the beams without and with a return.
fn check(scanner: Scanner, obstacles: usize, side_m: f64, steps: usize) -> [usize; 2] {
    let far = Point::new(-100_000.0, 100_000.0);
    let farm = Farm::default().among(village(far, side_m, obstacles, 5));
    let mut vehicle = Vehicle::new(&Params { scan: scanner, ..Params::default() }).unwrap();
    let start =
        Start { pose: Pose::new(far - 0.3 * side_m, 0.3), speed_mps: 6.0, ..Start::default() };
    vehicle.reset(&farm.world(), start, &Conditions::DRY).unwrap();
    let mut counts = [0; 2];
    for _ in 0..steps {
        let wanted = plain_cast(&farm, vehicle.sense(&farm.world(), &[]).pose, scanner);
        assert_eq!(vehicle.scan().ranges_m().len(), wanted.len());
        for (&found_m, wanted_m) in vehicle.scan().ranges_m().iter().zip(wanted) {
            assert_near(found_m, wanted_m, 1e-8);
            counts[usize::from(found_m.is_finite())] += 1;
        }
        farm.drive(&mut vehicle, 0.01, 6.0, 2);
    }
    counts
}

#[test]
fn planar_scan_matches_a_plain_cast() {
    let counts = check(Scanner::default(), 80, 100.0, 150);
    assert!(counts.iter().all(|&count| count > 5000), "{counts:?}");
}

#[test]
fn planar_scan_matches_a_plain_cast_for_other_scanners_and_thousands_of_walls() {
    assert!(
        check(
            Scanner { beams: 9, reach_m: 8.0, origin_m: 0.0, ..Scanner::default() },
            150,
            60.0,
            60
        )[1] > 100
    );
    assert!(
        check(
            Scanner { beams: 7200, reach_m: 80.0, origin_m: 1.0, ..Scanner::default() },
            20,
            60.0,
            5
        )[1] > 100
    );
    assert!(check(Scanner { beams: 90, ..Scanner::default() }, 1000, 50.0, 10)[1] > 100);
}

#[test]
fn beams_turn_anticlockwise_from_the_nose_and_see_no_water() {
    let kerb = (rectangle([-9.0, 4.0], [9.0, 5.0]), 0.15);
    let pond = (rectangle([10.0, -5.0], [12.0, 3.0]), 0.0);
    let farm = Farm::default().among([kerb, pond, (rectangle([20.0, -5.0], [22.0, 3.0]), 3.0)]);
    let mut vehicle = farm.start_at_speed(0.0);
    vehicle.sense(&farm.world(), &[]);
    let ranges_m = [0, 90, 180, 270].map(|beam| vehicle.scan().ranges_m()[beam]);
    assert_eq!(ranges_m, [17.5, 4.0, f64::INFINITY, f64::INFINITY]);
}

#[test]
fn beams_of_any_width_match_a_plain_cast() {
    for (beams, beam_width_deg) in [(360, 0.0), (360, 1.0), (360, 7.0), (8, 0.0), (8, 45.0)] {
        let scanner = Scanner { beams, beam_width_deg, ..Scanner::default() };
        assert!(check(scanner, 150, 60.0, 40)[1] > 100, "{scanner:?}");
    }
}

#[test]
fn parameters_without_a_beam_width_get_half_a_degree() {
    let params: Params = toml::from_str("[scan]\nbeams = 720").unwrap();
    assert_eq!(params.scan.beam_width_deg, 0.5);
}

#[test]
fn a_wall_seen_edge_on_gives_no_return_short_of_it() {
    for degrees in (0..360).step_by(5) {
        let pose = Pose::new(Point::ZERO, f64::from(degrees).to_radians());
        let place = |beam: f64, range_m: f64| {
            coord(pose.at() + pose.heading() * 2.5 + unit(pose.yaw + beam.to_radians()) * range_m)
        };
        let wedge = |beam: f64| {
            let far_m = 10.1 + beam / 20.0;
            let corners = vec![place(beam, 10.0), place(beam, far_m), place(beam + 0.5, far_m)];
            (Polygon::new(corners.into(), vec![]), 1.0)
        };
        let farm = Farm::default().among((0..360).map(|beam| wedge(f64::from(beam))));
        let mut vehicle = farm.start(pose, 0.0, Conditions::DRY);
        vehicle.sense(&farm.world(), &[]);
        assert!(vehicle.scan().ranges_m().iter().all(|&range_m| range_m > 9.999), "at {degrees}");
    }
}

#[test]
fn a_scan_ages_until_the_next_is_cast() {
    let farm = Farm::default();
    let mut vehicle = farm.start_at_speed(0.0);
    vehicle.sense(&farm.world(), &[]);
    assert_eq!(vehicle.scan().age_s, 0.0);
    farm.drive(&mut vehicle, 0.0, 0.0, 2);
    assert_eq!(vehicle.scan().age_s, 0.2);
    vehicle.reset(&farm.world(), Start::default(), &Conditions::DRY).unwrap();
    assert_eq!(vehicle.scan().age_s, f64::INFINITY);
}
