use std::f64::consts::TAU;

use fieldproof_map::geometry::{coord, unit};
use fieldproof_map::{Point, Pose};
use fieldproof_sim::params::Scanner;
use fieldproof_sim::{Conditions, Params, Start, Vehicle};
use geo::{Area, Euclidean, Length, Polygon};

use crate::farm::{Farm, assert_near, rectangle, village};

/// Each beam against each wall.
fn plain_cast(farm: &Farm, pose: Pose, scanner: Scanner) -> Vec<f64> {
    let origin = pose.at() + pose.heading() * scanner.origin_m;
    let walls: Vec<_> = farm.obstacles.walls().filter(|wall| wall.height_m > 0.0).collect();
    let range_m = |beam: usize| {
        let ray = unit(pose.yaw + TAU * beam as f64 / scanner.beams as f64);
        let mut nearest_m = f64::INFINITY;
        for wall in &walls {
            let (start, along) = (wall.from - origin, wall.to - wall.from);
            let across = ray.perp_dot(along);
            let (range_m, share) = (start.perp_dot(along) / across, start.perp_dot(ray) / across);
            if (0.0..=1.0).contains(&share) && (0.0..=scanner.reach_m).contains(&range_m) {
                nearest_m = nearest_m.min(range_m);
            }
        }
        nearest_m
    };
    (0..scanner.beams).map(range_m).collect()
}

/// Drives through the obstacles, and counts the beams without and with a return.
fn check(scanner: Scanner, obstacles: usize, side_m: f64, steps: usize) -> [usize; 2] {
    let far = Point::new(-100_000.0, 100_000.0);
    // A thin obstacle has more returns than its rays give.
    let is_thick = |(shape, _): &(Polygon, f64)| {
        shape.unsigned_area() > 0.125 * Euclidean.length(shape.exterior())
    };
    let farm =
        Farm::default().among(village(far, side_m, obstacles, 5).into_iter().filter(is_thick));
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
fn the_scan_is_that_of_a_plain_cast() {
    let counts = check(Scanner::default(), 40, 100.0, 150);
    assert!(counts.iter().all(|&count| count > 5000), "{counts:?}");
}

#[test]
fn so_it_is_for_other_scanners_and_among_thousands_of_walls() {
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
    let kerb = (rectangle([-9.0, 4.0], [9.0, 5.0]), 0.05);
    let pond = (rectangle([10.0, -5.0], [12.0, 3.0]), 0.0);
    let farm = Farm::default().among([kerb, pond, (rectangle([20.0, -5.0], [22.0, 3.0]), 3.0)]);
    let mut vehicle = farm.start_at_speed(0.0);
    vehicle.sense(&farm.world(), &[]);
    let ranges_m = [0, 90, 180, 270].map(|beam| vehicle.scan().ranges_m()[beam]);
    assert_eq!(ranges_m, [17.5, 4.0, f64::INFINITY, f64::INFINITY]);
}

#[test]
fn no_thin_post_or_fence_of_the_map_slips_between_two_beams() {
    for length_m in [0.05, 8.0] {
        for left_m in (0..20).map(|step| 0.02 * f64::from(step)) {
            let thin = rectangle([22.5, left_m], [22.5 + length_m, left_m + 0.05]);
            let farm = Farm::default().among([(thin, 1.2)]);
            let mut vehicle = farm.start_at_speed(0.0);
            vehicle.sense(&farm.world(), &[]);
            let nearest_m = vehicle.scan().ranges_m().iter().copied().fold(f64::INFINITY, f64::min);
            assert_near(nearest_m, 20.0, 0.01);
        }
    }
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
