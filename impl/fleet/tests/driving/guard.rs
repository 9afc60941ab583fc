//! The guard on the true motion: standing things, water, people, corners, its limits, and causes.

use fieldproof_checked::residual::Command;
use fieldproof_fleet::{
    ControlRequest, Drive, Ending, Fault, Hindrance, Job, Params, Slot, Stages,
};
use fieldproof_map::Point;
use fieldproof_map::land::Land;
use fieldproof_map::survey::{Obstacle, ObstacleKind};
use fieldproof_sim::{Footprint, Object};

use crate::common::{course, drive, meadow, rectangle};
use crate::objects::{MEADOW, PARAMS, straight};

fn thing(kind: &str, x: f64, y: f64) -> Object {
    Object { x, y, ..Object::sized(kind, [None; 3]).unwrap() }
}

fn land_with(shape: geo::Polygon, kind: ObstacleKind, height_m: f64) -> Land {
    let mut land = meadow(&[]);
    land.add_obstacles(&[Obstacle::new(shape, kind, height_m)]);
    land
}

fn start<'a>(land: &'a Land, params: &'a Params, stages: Stages, rows: &[Object]) -> Drive<'a> {
    let job = Job { stages, time_limit_s: Some(200.0), ..Job::new(straight()) };
    let mut drive = Slot::new(land, params).unwrap().start(job, &mut ()).unwrap();
    drive.set_objects(rows).unwrap();
    drive
}

fn body(drive: &Drive) -> Footprint {
    let (vehicle, report) = (drive.vehicle(), drive.vehicle().report());
    Footprint::of_body(&vehicle.params().body, report.pose.at(), report.heading)
}

/// Drives to the end, and shows `look` the drive after each step.
fn finish(
    drive: &mut Drive,
    request: impl Fn(&Drive) -> ControlRequest<'static>,
    mut look: impl FnMut(&Drive),
) -> Ending {
    loop {
        let ending = drive.step_with(&request(drive), &mut ()).1.ending;
        look(drive);
        if let Some(ending) = ending {
            return ending;
        }
    }
}

/// How many of some late swerves towards a person beside the lane end in a collision.
fn swerves_that_hit(stages: Stages) -> usize {
    let hits = |&from_m: &f64| {
        let mut drive = start(&MEADOW, &PARAMS, stages, &[thing("person", 70.0, 1.5)]);
        let request = |drive: &Drive| match drive.vehicle().report().pose.x < from_m {
            true => ControlRequest::FOLLOW,
            false => ControlRequest::command(Command { curvature: 0.2, speed: 4.0 }),
        };
        finish(&mut drive, request, |_| ()) == Ending::Collision
    };
    (0..12).map(|metres| 55.0 + f64::from(metres)).filter(hits).count()
}

#[test]
fn a_late_swerve_hits_a_person_only_without_the_guard() {
    assert_eq!(swerves_that_hit(Stages::Shielded), 0);
    assert!(swerves_that_hit(Stages::Unguarded) > 0);
}

#[test]
fn water_on_the_path_stops_only_the_guarded_vehicle() {
    let land = land_with(rectangle([60.0, -5.0], [64.0, 5.0]), ObstacleKind::Water, 0.0);
    let end = |stages| drive(&land, &PARAMS, Job { stages, ..Job::new(straight()) }).0;
    assert_eq!(end(Stages::Unguarded).ending, Ending::Collision);
    let score = end(Stages::Shielded);
    let cause = score.cause.unwrap();
    assert_eq!((score.ending, cause.rule), (Ending::TimeLimit, Some(Hindrance::Forbidden)));
    assert!((55.0..60.0 - 3.42).contains(&cause.x), "{cause:?}");
}

#[test]
fn the_edge_of_the_map_stops_only_the_guarded_vehicle() {
    let land = Land { edge: Some(geo::Rect::new([-50.0, -5e4], [60.0, 5e4])), ..meadow(&[]) };
    let end = |stages| drive(&land, &PARAMS, Job { stages, ..Job::new(straight()) }).0.ending;
    assert_eq!(
        [Stages::Unguarded, Stages::Shielded].map(end),
        [Ending::LeftMap, Ending::TimeLimit]
    );
}

/// The ending, and the highest speed within a gap of a thing beside the lane.
fn pass(params: &Params, stages: Stages, thing: Object, within_m: f64) -> (Ending, f64) {
    let (footprint, mut fastest_mps) = (thing.footprint(), 0.0);
    let look = |drive: &Drive| {
        if body(drive).gap_m(&footprint) <= within_m {
            fastest_mps = drive.vehicle().report().speed_mps.max(fastest_mps);
        }
    };
    let ending =
        finish(&mut start(&MEADOW, params, stages, &[thing]), |_| ControlRequest::FOLLOW, look);
    (ending, fastest_mps)
}

#[test]
fn a_person_within_arms_length_is_passed_at_a_walk() {
    for gap_m in [0.5, 0.8, 1.19] {
        let person = thing("person", 70.0, 0.8 + gap_m + 0.3);
        let (ending, fastest_mps) = pass(&PARAMS, Stages::Shielded, person.clone(), 1.2);
        assert!(ending == Ending::Complete && fastest_mps <= 1.0, "{ending:?} {fastest_mps}");
        assert!(pass(&PARAMS, Stages::Unguarded, person, 1.2).1 > 3.9);
    }
}

#[test]
fn the_vehicle_creeps_past_a_bin_unless_the_creep_speed_is_zero() {
    let bin = thing("bin", 70.0, 0.8 + 0.35 + 0.5);
    let (ending, fastest_mps) = pass(&PARAMS, Stages::Shielded, bin.clone(), 0.4);
    assert!(ending == Ending::Complete && (0.25..=0.3).contains(&fastest_mps), "{fastest_mps}");
    let mut at_rest = *PARAMS;
    at_rest.guard.creep_mps = 0.0;
    assert_eq!(pass(&at_rest, Stages::Shielded, bin, 0.4).0, Ending::TimeLimit);
}

#[test]
fn a_vehicle_that_is_too_near_something_backs_away() {
    let water = land_with(rectangle([3.42 + 0.2, -5.0], [8.0, 5.0]), ObstacleKind::Water, 0.0);
    for (land, rows) in [(&*MEADOW, &[thing("bin", 3.42 + 0.15 + 0.6, 0.0)][..]), (&water, &[])] {
        let mut drive = start(land, &PARAMS, Stages::Shielded, rows);
        let mut x_after = |speed: f64| {
            let request = ControlRequest::command(Command { curvature: 0.0, speed });
            (0..60).for_each(|_| assert_eq!(drive.step_with(&request, &mut ()).1.ending, None));
            drive.vehicle().report().pose.x
        };
        assert_eq!(x_after(1.0), 0.0);
        assert!(x_after(-1.0) < -1.0);
    }
}

#[test]
fn the_corner_of_a_barn_slows_the_vehicle_and_a_trunk_does_not() {
    let slowest_mps = |shape, kind| {
        let (score, rows) = drive(&land_with(shape, kind, 4.0), &PARAMS, Job::new(straight()));
        assert!(score.success);
        let passing = rows.iter().filter(|row| (50.0..90.0).contains(&row.report.pose.x));
        passing.map(|row| row.report.speed_mps).fold(f64::INFINITY, f64::min)
    };
    assert!(slowest_mps(rectangle([60.0, 3.0], [80.0, 12.0]), ObstacleKind::Structure) < 2.0);
    assert!(slowest_mps(rectangle([70.0, 3.0], [70.4, 3.4]), ObstacleKind::Trees) > 3.9);
}

#[test]
fn a_street_of_corners_is_slow_but_within_the_time_limit() {
    let houses = (0..17).map(|house| 10.0 * f64::from(house));
    let land = meadow(&houses.map(|x| rectangle([x, 2.2], [x + 7.0, 9.0])).collect::<Vec<_>>());
    let (score, _) = drive(&land, &PARAMS, Job::new(straight()));
    assert!(score.success && score.totals.time_s > 2.0 * score.reference_time_s, "{score:?}");
}

#[test]
fn the_hard_cap_and_the_lateral_limit_bind_the_reference_driver() {
    let most = |params: &Params| {
        let job = Job::new(course(&MEADOW, &[(0.0, 60.0), (0.1, 20.0), (0.0, 10.0)]));
        let (score, rows) = drive(&MEADOW, params, Job { time_limit_s: Some(200.0), ..job });
        assert!(score.success);
        let most = |of: fn(&Command) -> f64| {
            rows.iter().map(|row| of(&row.decision.command)).fold(0.0, f64::max)
        };
        (most(|it| it.speed), most(|it| it.speed * it.speed * it.curvature.abs()))
    };
    let mut limited = *PARAMS;
    (limited.guard.max_speed_mps, limited.guard.max_lateral_mps2) = (Some(3.0), Some(0.4));
    let (free, bound) = (most(&PARAMS), most(&limited));
    assert!(free.0 > 3.9 && free.1 > 0.8 && bound.0 <= 3.0 && bound.1 <= 0.4 + 1e-12, "{bound:?}");
}

#[test]
fn a_failure_names_the_rule_the_place_and_the_time() {
    for (fault, rule) in [
        (Fault::NanPose, Hindrance::Pose),
        (Fault::StaleScan, Hindrance::Scan),
        (Fault::DeadScan, Hindrance::Scan),
        (Fault::SilentController, Hindrance::Watchdog),
    ] {
        let job = Job { fault: Some((fault, 200)), ..Job::new(straight()) };
        let (score, rows) = drive(&MEADOW, &PARAMS, job);
        let (cause, end) = (score.cause.unwrap(), rows.last().unwrap().report.pose.at());
        assert_eq!(cause.rule, Some(rule));
        assert!((20.0..23.0).contains(&cause.time_s), "{cause:?}");
        assert!(Point::new(cause.x, cause.y).distance(end) <= 1.0);
        assert!(score.reason().unwrap().contains(rule.in_words()));
    }
}
