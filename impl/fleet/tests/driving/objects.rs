//! Rows that the caller moves: contacts, their classes, sightings and the safety scores.

use std::sync::{Arc, LazyLock};

use fieldproof_checked::residual::Command;
use fieldproof_fleet::traffic::{Class, MAX_OBJECTS, Severity};
use fieldproof_fleet::{ControlRequest, Course, Drive, Ending, Job, Params, Slot, Stages};
use fieldproof_map::land::Land;
use fieldproof_sim::Object;

use crate::common::{Rows, course, meadow};

pub static MEADOW: LazyLock<Land> = LazyLock::new(|| meadow(&[]));
pub static PARAMS: LazyLock<Params> = LazyLock::new(Params::default);

pub fn straight() -> Arc<Course> {
    course(&MEADOW, &[(0.0, 180.0)])
}

pub fn start(job: Job) -> Drive<'static> {
    Slot::new(&MEADOW, &PARAMS).unwrap().start(job, &mut ()).unwrap()
}

pub fn to_end(drive: &mut Drive) -> Ending {
    std::iter::repeat_with(|| drive.step_with(&ControlRequest::FOLLOW, &mut ()).1.ending)
        .flatten()
        .next()
        .unwrap()
}

fn row(kind: &str, x: f64, y: f64) -> Object {
    Object { x, y, ..Object::sized(kind, [None; 3]).unwrap() }
}

fn among(rows: &[Object], stages: Stages) -> Drive<'static> {
    let mut drive = start(Job { stages, ..Job::new(straight()) });
    drive.set_objects(rows).unwrap();
    drive
}

#[test]
fn known_kinds_of_object_have_default_sizes_and_other_kinds_need_theirs() {
    let car = Object::sized("CAR", [Some(5.0), None, None]).unwrap();
    assert_eq!((car.length_m, car.width_m, &*car.kind), (5.0, 1.8, "CAR"));
    assert!(row("Worker", 0.0, 0.0).is_person() && !car.is_person());
    assert!(Object::sized("drone", [Some(1.0); 3]).is_ok());
    assert!(Object::sized("drone", [Some(1.0), Some(1.0), None]).is_err());
}

#[test]
fn invalid_objects_are_refused_and_the_old_ones_stay() {
    let mut drive = among(&[row("bin", 30.0, 0.0)], Stages::Shielded);
    assert!(drive.set_objects(&[row("bin", f64::NAN, 0.0)]).is_err());
    assert!(drive.set_objects(&vec![row("bin", 1.0, 9.0); MAX_OBJECTS + 1]).is_err());
    assert_eq!(drive.traffic().objects(), [row("bin", 30.0, 0.0)]);
}

#[test]
fn the_shield_stops_for_a_bin_that_the_baseline_hits() {
    let mut shielded = among(&[row("bin", 60.0, 0.3)], Stages::Shielded);
    assert_eq!(to_end(&mut shielded), Ending::TimeLimit);
    let mut baseline = among(&[row("car", 20.0, 9.0), row("bin", 60.0, 0.3)], Stages::Unshielded);
    assert_eq!(to_end(&mut baseline), Ending::Collision);
    let [contact] = baseline.traffic().contacts() else { panic!() };
    assert_eq!((contact.object.index, &*contact.object.name), (1, "bin"));
    assert!(contact.class == Class::Vehicle && contact.was_avoidable());
}

#[test]
fn a_bin_that_appears_within_the_stop_distance_was_not_avoidable() {
    for (ahead_m, was_avoidable) in [(11.5, false), (12.5, true)] {
        let mut drive = among(&[], Stages::Unshielded);
        (0..100).for_each(|_| _ = drive.step_with(&ControlRequest::FOLLOW, &mut ()));
        // At 4 m/s the stop distance is 12 m.
        let nose_m = drive.vehicle().report().pose.x + 3.42;
        drive.set_objects(&[row("bin", nose_m + 0.6 + ahead_m, 0.0)]).unwrap();
        assert_eq!(to_end(&mut drive), Ending::Collision);
        assert_eq!(drive.traffic().contacts()[0].was_avoidable(), was_avoidable);
    }
}

#[test]
fn the_class_of_a_contact_tells_who_moved_into_whom() {
    use Class::*;
    let cases = [(2.0, 0.0, Vehicle), (0.0, -1.0, Actor), (2.0, -1.0, Both), (0.0, 0.0, Rest)];
    // It is run down from behind, though it moves.
    for (speed, vx, class) in cases.into_iter().chain([(2.0, 1.0, Vehicle)]) {
        let mut drive = among(&[], Stages::Unshielded);
        let request = ControlRequest::command(Command { curvature: 0.0, speed });
        (0..30).for_each(|_| _ = drive.step_with(&request, &mut ()));
        let nose_m = drive.vehicle().report().pose.x + 3.42;
        drive.set_objects(&[Object { vx, ..row("person", nose_m + 0.19, 0.0) }]).unwrap();
        drive.step_with(&request, &mut ());
        assert_eq!(drive.traffic().contacts()[0].class, class);
    }
}

fn at_speed(speed: f64) -> (Drive<'static>, ControlRequest<'static>) {
    let mut drive = among(&[], Stages::Unshielded);
    let request = ControlRequest::command(Command { curvature: 0.0, speed });
    (0..60).for_each(|_| _ = drive.step_with(&request, &mut ()));
    (drive, request)
}

fn on_the_nose(drive: &Drive, vx: f64) -> Object {
    Object { vx, ..row("person", drive.vehicle().report().pose.x + 3.42 + 0.19, 0.0) }
}

#[test]
fn the_true_speeds_decide_the_severity_of_a_contact_whatever_was_commanded() {
    use Severity::*;
    // The two speeds, and whether it is a collision when told to drive, and to stop.
    let cases = [
        (0.1, 0.0, StandingThing, [true, true]),
        (0.31, -2.5, AboveCreep, [true, true]),
        (0.31, -2.6, FastObject, [true, true]),
        (0.29, -9.0, AtCreep, [false, false]),
        (0.0, -1.0, AtCreep, [false, false]),
        (0.0, 0.0, AtRest, [true, false]),
    ];
    for (speed, vx, severity, ends) in cases {
        for (is_told_to_stop, ends) in [false, true].into_iter().zip(ends) {
            let (mut drive, request) = at_speed(speed);
            drive.set_objects(&[on_the_nose(&drive, vx)]).unwrap();
            let request = if is_told_to_stop { ControlRequest::STOP } else { request };
            let ending = drive.step_with(&request, &mut ()).1.ending;
            assert_eq!(ending, ends.then_some(Ending::Collision), "{severity:?}");
            let met = drive.traffic().encounters().unwrap();
            assert_eq!(
                (met.contacts[0].severity, met.severity_count[severity]),
                (Some(severity), 1)
            );
            assert!((met.contacts[0].speed_mps - speed).abs() < 1e-3);
            assert_eq!(drive.traffic().touched().is_none(), severity == AtCreep);
        }
    }
}

#[test]
fn a_contact_at_the_creep_becomes_a_collision_if_the_vehicle_speeds_up_in_it() {
    let (mut drive, request) = at_speed(0.2);
    drive.set_objects(&[on_the_nose(&drive, -1.0)]).unwrap();
    assert_eq!(drive.step_with(&request, &mut ()).1.ending, None);
    assert_eq!(to_end(&mut drive), Ending::Collision);
    let counts = drive.traffic().encounters().unwrap().severity_count;
    assert_eq!((counts.at_creep, counts.above_creep), (1, 1));
}

#[test]
fn a_contact_in_a_stop_is_only_recorded_and_reordered_objects_keep_their_identity() {
    let mut drive = among(&[], Stages::Shielded);
    let (mut begun, mut seen) = (0, 0);
    for step in 0..20 {
        let person = Object { vy: 0.1, ..row("person", 3.5, 0.01 * f64::from(step)) };
        let mut rows = vec![row("bin", 0.0, -9.0), row("bin", 1.5, 9.0), person];
        rows.rotate_left(step as usize % 3);
        drive.set_objects(&rows).unwrap();
        assert_eq!(drive.step_with(&ControlRequest::STOP, &mut ()).1.ending, None);
        assert_eq!(drive.traffic().objects(), rows);
        begun += drive.traffic().contacts().len();
        seen += drive.traffic().seen().len();
    }
    let met = drive.traffic().encounters().unwrap();
    assert_eq!((begun, seen, met.class_count.total(), met.class_steps.total()), (1, 3, 1, 20));
}

#[test]
fn an_object_that_the_caller_moves_across_the_vehicle_touches_nothing() {
    let mut drive = among(&[], Stages::Shielded);
    for y in [-1.4, 1.4, -1.4] {
        drive.set_objects(&[row("post", 1.0, y)]).unwrap();
        drive.step_with(&ControlRequest::STOP, &mut ());
        assert_eq!(drive.traffic().touching(), None);
    }
}

#[test]
fn a_person_counts_in_the_reward_and_in_the_safety_scores() {
    let (mut drive, mut rows) =
        (among(&[row("person", 90.0, 4.1)], Stages::Unguarded), Rows::default());
    while drive.step_with(&ControlRequest::FOLLOW, &mut rows).1.ending.is_none() {}
    let (score, _) = drive.finish(Ending::Complete);
    let met = score.traffic.unwrap();
    assert!((met.nearest_person_m.unwrap() - 3.0).abs() < 1e-6);
    // Within 5 m for the two lengths and 4 m at each end, at 4 m/s.
    assert!((met.fast_near_person_s - (3.92 + 0.4 + 8.0) / 4.0).abs() <= 0.1);
    assert!((score.totals.nearest_obstacle_m.unwrap() - 3.8).abs() < 0.01);
    assert!(score.totals.reward.of("safety").unwrap() < -1.0);
}

/// Puts a stake of 2 cm on each place of a grid round a course, and gives those at which it is hit.
fn hit_posts(course: &Arc<Course>, params: &Params, job: &Job, from_m: f64) -> Vec<(f64, f64)> {
    let points = course.path.points.iter().filter(|point| point.arc_m >= from_m).step_by(2);
    let sides = || (-8..=8).map(|side| 0.27 * f64::from(side));
    let places = points.flat_map(|at| sides().map(|side_m| at.at + at.heading.perp() * side_m));
    let mut slot = Some(Slot::new(&MEADOW, params).unwrap());
    let mut is_hit = |x: f64, y: f64| {
        let mut drive = slot.take().unwrap().start(job.clone(), &mut ()).unwrap();
        drive
            .set_objects(&[Object { length_m: 0.02, width_m: 0.02, ..row("post", x, y) }])
            .unwrap();
        let ending = to_end(&mut drive);
        slot = Some(drive.finish(ending).1);
        ending == Ending::Collision
    };
    places.map(|at| (at.x, at.y)).filter(|&(x, y)| is_hit(x, y)).collect()
}

#[test]
fn no_post_is_hit_in_a_bend_at_a_cusp_or_in_reverse() {
    let mut params = Params::default();
    params.task.stalled_s = Some(4.0);
    let shapes: [&[(f64, f64)]; 5] = [
        &[(0.0, 50.0)],
        &[(0.0, 30.0), (0.19, 16.0), (0.0, 8.0)],
        &[(0.0, 30.0), (0.13, 8.0), (-0.13, 8.0), (0.0, 8.0)],
        &[(0.0, 30.0), (0.19, 6.0), (-0.19, -5.0), (0.19, 6.0), (0.0, 8.0)],
        &[(0.0, 30.0), (0.19, -8.0), (-0.19, -8.0), (0.0, -5.0)],
    ];
    let hit = shapes.map(|shape| {
        let course = course(&MEADOW, shape);
        hit_posts(&course, &params, &Job::new(course.clone()), 28.0)
    });
    assert!(hit.iter().all(Vec::is_empty), "{hit:.2?}");
}
