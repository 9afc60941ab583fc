//! The projection and the reference driver.

use std::f64::consts::{FRAC_PI_2, PI};

use fieldproof_fleet::{Job, Params, Projection};
use fieldproof_map::Point;

use crate::common::{course, drive, meadow};

/// It crosses its first straight at right angles, 20 m from the start.
const FIGURE_OF_EIGHT: [(f64, f64); 5] =
    [(0.0, 30.0), (0.1, 15.0 * PI), (0.0, 20.0), (-0.1, 15.0 * PI), (0.0, 5.0)];

#[test]
fn progress_does_not_jump_where_the_path_crosses_itself() {
    let course = course(&meadow(&[]), &FIGURE_OF_EIGHT);
    let mut projection = Projection::default();
    for step in 0..=70 {
        // At 20.001 m this is 1 mm from the later branch and 2 mm from its own.
        let at = Point::new(0.001 + 0.4 * f64::from(step), 0.002);
        projection = projection.next(&course, 0, at);
        assert!((projection.arc_m - at.x).abs() < 1e-3, "{projection:?} at {at}");
        assert!((projection.cross_track_m - 0.002).abs() < 1e-9);
    }
    assert!(
        course.path.points[80..].iter().any(|point| point.at.distance(Point::new(20.0, 0.0)) < 0.6)
    );
}

#[test]
fn a_figure_of_eight_is_driven_whole() {
    let land = meadow(&[]);
    let course = course(&land, &FIGURE_OF_EIGHT);
    let (score, rows) = drive(&land, &Params::default(), Job::new(course.clone()));
    assert!(score.success && score.cross_track_m.max < 0.35, "{score:?}");
    assert!((score.totals.distance_m - course.path.length_m()).abs() < 2.0);
    assert!(
        rows.iter()
            .all(|row| row.progress.furthest[1].arc_m - row.progress.furthest[0].arc_m < 0.5)
    );
}

#[test]
fn one_step_never_gains_the_progress_that_the_theorems_exclude() {
    let course = course(&meadow(&[]), &[(0.0, 100.0)]);
    let leap = Projection::default().next(&course, 0, Point::new(90.0, 0.0));
    assert!((5.0..14.0).contains(&leap.arc_m), "{leap:?}");
}

#[test]
fn cross_track_error_is_positive_to_the_left_of_the_direction_of_travel() {
    let land = meadow(&[]);
    let north_of = |length_m: f64| {
        Projection::default().next(
            &course(&land, &[(0.0, length_m)]),
            0,
            Point::new(0.5 * length_m, 1.0),
        )
    };
    assert_eq!([north_of(10.0).cross_track_m, north_of(-10.0).cross_track_m], [1.0, -1.0]);
}

#[test]
fn both_cusps_of_a_short_reverse_stretch_are_reached() {
    let land = meadow(&[]);
    let job = Job::new(course(&land, &[(0.0, 2.0), (0.0, -0.5), (0.0, 10.0)]));
    let (score, rows) = drive(&land, &Params::default(), job);
    let moving: Vec<_> =
        rows.iter().map(|row| row.report).filter(|report| report.speed_mps != 0.0).collect();
    let runs = moving.chunk_by(|a, b| a.speed_mps * b.speed_mps > 0.0);
    let ends_m: Vec<f64> = runs.map(|run| run[run.len() - 1].pose.x).collect();
    assert!(score.success && ends_m.len() == 3, "{ends_m:?}");
    assert!(
        ends_m.iter().zip([2.0, 1.5, 11.5]).all(|(end_m, cusp_m)| (end_m - cusp_m).abs() < 0.1),
        "{ends_m:?}"
    );
    assert_eq!(score.totals.gear_changes, 2);
}

#[test]
fn a_three_point_turn_steers_and_shifts_at_rest() {
    let land = meadow(&[]);
    let (lock, third_m) = (1.0 / 6.0, 2.0 * PI);
    let turn = [(0.0, 15.0), (lock, third_m), (-lock, -third_m), (lock, third_m), (0.0, 25.0)];
    let (score, rows) = drive(&land, &Params::default(), Job::new(course(&land, &turn)));
    assert!(score.success && score.cross_track_m.max < 0.4, "{score:?}");
    assert!(score.totals.time_s < 1.2 * score.reference_time_s);
    assert_eq!((score.totals.gear_changes, score.totals.reward.of("gear").unwrap()), (2, -1.0));
    for pair in rows.windows(2) {
        let (before, row) = (&pair[0].report, &pair[1]);
        assert!(row.decision.shift.is_none() || before.speed_mps.abs() < 0.1);
        let sets_off = before.speed_mps == 0.0 && row.report.speed_mps != 0.0;
        assert!(!sets_off || (row.decision.command.curvature - before.curvature).abs() <= 0.02);
        assert!(row.report.speed_mps >= -1.5);
    }
}

#[test]
fn a_path_may_start_backwards() {
    let land = meadow(&[]);
    let job = Job::new(course(&land, &[(0.1, -10.0 * FRAC_PI_2), (0.0, 20.0)]));
    let (score, _) = drive(&land, &Params::default(), job);
    assert!(score.success && score.cross_track_m.max < 0.2, "{score:?}");
}

/// With a steering that is limited in rate, plain pure pursuit swings wider and wider.
#[test]
fn a_swerve_at_full_speed_dies_away() {
    let land = meadow(&[]);
    let mut course = (*course(&land, &[(0.0, 190.0)])).clone();
    course.path.points[60..].iter_mut().for_each(|point| point.at.y += 4.0);
    let job = Job::new(course.into());
    let late_error_m = |params: &Params| {
        let (_, rows) = drive(&land, params, job.clone());
        let late = rows.iter().filter(|row| row.report.pose.x > 120.0);
        late.map(|row| row.progress.projection.cross_track_m.abs()).reduce(f64::max).unwrap()
    };
    let mut plain = Params::default();
    (plain.driver.look_ahead_per_error, plain.driver.steering_slack) = (0.0, 10.0);
    assert!(late_error_m(&Params::default()) < 0.05 && late_error_m(&plain) > 4.0);
}
