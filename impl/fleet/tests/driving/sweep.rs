//! Driving on the beams that the filter makes of a sweep.

use fieldproof_checked::action::Normalised;
use fieldproof_checked::shield::OBSTACLE;
use fieldproof_fleet::{BuiltIn, Ending, Fleet, Job, Params, Slot, simulated_costs};
use fieldproof_map::ground::Class;
use fieldproof_map::survey::Surface;
use fieldproof_map::{Map, Turning};
use fieldproof_route::{EdgeCosts, Grip};
use fieldproof_sim::params::ScanSource;
use fieldproof_sim::{Conditions, Object};
use fieldproof_synthetic as synthetic;

use crate::common::{FARM, course, drive, job, meadow, mission, paint, rectangle};

const NOISY: Conditions = Conditions { sensor_noise: 1.0, ..Conditions::DRY };

fn sweeping(crops: bool) -> Params {
    let mut params = Params::default();
    (params.vehicle.scan.source, params.vehicle.scan.crops) = (ScanSource::Sweep, crops);
    params
}

#[test]
fn a_whole_mission_completes_with_the_lidar() {
    let (score, _) = drive(&FARM.land, &sweeping(false), Job { conditions: NOISY, ..job(&[0]) });
    assert!(score.success, "{score:?}");
}

#[test]
#[ignore = "takes two minutes"]
fn each_field_of_the_built_in_farm_completes_with_the_lidar() {
    let map = Map::build(synthetic::farm(synthetic::DEFAULT_SEED), Turning::default()).unwrap();
    let (params, edge_costs) = (sweeping(false), EdgeCosts::lengths(&map));
    let jobs = (0..map.fields.len()).map(|field| Job {
        conditions: NOISY,
        ..Job::new(mission(&map, &edge_costs, &[field], Grip::Unknown))
    });
    for outcome in Fleet::new(&map.land, &params).unwrap().drive_all(jobs, &BuiltIn::Zero).unwrap()
    {
        assert!(outcome.as_ref().unwrap().success, "{outcome:?}");
    }
}

#[test]
fn a_crop_row_in_the_corridor_holds_the_vehicle_only_if_the_lidar_sees_crop() {
    let mut land = meadow(&[]);
    paint(&mut land, &rectangle([-20.0, 1.5], [50.0, 30.0]), Class::Crop, Surface::Soil);
    paint(&mut land, &rectangle([20.0, 0.5], [30.0, 1.0]), Class::Crop, Surface::Soil);
    // The map explains no return of crop, so the guard creeps along the standing field.
    let job = Job { time_limit_s: Some(70.0), ..Job::new(course(&land, &[(0.0, 40.0)])) };
    assert!(drive(&land, &sweeping(false), job.clone()).0.success);
    let (score, rows) = drive(&land, &sweeping(true), job);
    let last = &rows[rows.len() - 1];
    assert_eq!((score.ending, last.decision.safe.violated), (Ending::TimeLimit, OBSTACLE));
    assert!((1.3..1.6).contains(&(20.0 - 3.42 - last.report.pose.x)), "{:?}", last.report.pose);
}

/// The gap that is left before a small box after 20 s, and the distance driven in 3 s once it is gone.
fn held_by(height_m: f64, x: f64) -> [f64; 2] {
    let (land, params, kind) = (meadow(&[]), sweeping(false), "box".into());
    let job = Job { conditions: NOISY, ..Job::new(course(&land, &[(0.0, 5.0 * x)])) };
    let mut drive = Slot::new(&land, &params).unwrap().start(job, &mut ()).unwrap();
    let [y, yaw, vx, vy] = [0.0; 4];
    let low = Object { kind, x, y, yaw, length_m: 0.3, width_m: 0.3, height_m, vx, vy };
    let mut distance_m = |objects: &[Object], steps| {
        drive.set_objects(objects).unwrap();
        (0..steps).for_each(|_| _ = drive.step(Normalised::default(), &mut ()));
        drive.vehicle().report().pose.x.abs()
    };
    let (held_m, freed_m) = (distance_m(&[low], 200), distance_m(&[], 30));
    [x.abs() - 0.15 - held_m - if x > 0.0 { 3.42 } else { 0.5 }, freed_m - held_m]
}

#[test]
fn a_low_object_is_not_lost_in_the_blind_zone() {
    // Behind, the body hides all below 0.53 m where the vehicle stops, so it cannot see the box go.
    for (height_m, x, drives_on) in [(0.35, 18.0, true), (0.35, -12.0, false), (1.0, -12.0, true)] {
        let [gap_m, then_m] = held_by(height_m, x);
        assert!((1.3..1.7).contains(&gap_m), "{height_m} m at {x}: {gap_m}");
        assert_eq!(then_m > 1.0, drives_on, "{height_m} m at {x}: {then_m}");
    }
    assert!(held_by(0.25, 18.0)[0] > 1.3, "the lowest thing that is sure to be seen");
    // Noise lifts a return from just under the band into it.
    assert!(held_by(0.03, 18.0)[0] < 0.0, "what is under the band is no obstacle");
}

#[test]
#[ignore = "takes half a minute"]
fn a_low_object_is_not_lost_in_the_blind_zone_from_any_distance() {
    for x in (0..60).map(|step| 9.0 + 0.23 * f64::from(step)).flat_map(|x| [x, -x]) {
        let [gap_m, _] = held_by(0.35, x);
        assert!(gap_m > 1.0, "at {x}: {gap_m}");
    }
}

#[test]
fn edge_costs_are_simulated_with_the_planar_scan() {
    let edge_costs =
        |params| simulated_costs(&FARM, &params, &Conditions::DRY, Grip::Unknown).unwrap();
    assert_eq!(edge_costs(sweeping(true)).loops, edge_costs(Params::default()).loops);
}
