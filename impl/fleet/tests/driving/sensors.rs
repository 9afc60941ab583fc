//! A vehicle that cannot trust its inputs stops, and one that sees an obstacle stops before it.

use fieldproof_checked::shield::{self, OBSTACLE, UNUSABLE};
use fieldproof_fleet::{Base, Ending, Fault, Job, Params, PathFollower, Stages};
use fieldproof_map::Pose;
use fieldproof_sim::{Gear, Measured};

use crate::common::{course, drive, meadow, rectangle};

#[test]
fn each_fault_ends_in_a_stop() {
    use Fault::*;
    let (land, params) = (meadow(&[]), Params::default());
    for fault in [EmptyScan, DeadScan, NanScan, StaleScan, NanPose, SilentController] {
        let job = Job { fault: Some((fault, 100)), ..Job::new(course(&land, &[(0.0, 150.0)])) };
        let (score, rows) = drive(&land, &params, job);
        let (broke, last) = (&rows[99].report, &rows[rows.len() - 1]);
        assert!(broke.speed_mps > 3.9 && last.report.speed_mps == 0.0, "{fault:?}");
        assert!(
            last.report.pose.x - broke.pose.x < shield::stop_distance(&params.shield, 4.0),
            "{fault:?}"
        );
        assert_eq!(score.ending, Ending::TimeLimit);
        // The watchdog stops a silent controller, whose shield finds nothing wrong.
        assert_eq!(last.decision.safe.violated == UNUSABLE, fault != SilentController, "{fault:?}");
    }
}

#[test]
fn a_scanner_that_writes_zero_for_no_return_can_be_declared() {
    let (land, mut params) = (meadow(&[]), Params::default());
    params.driver.zero_is_no_return = true;
    let job = Job { fault: Some((Fault::DeadScan, 0)), ..Job::new(course(&land, &[(0.0, 50.0)])) };
    assert!(drive(&land, &params, job).0.success);
}

#[test]
fn a_short_sighted_scan_lowers_the_speed() {
    let (land, mut params) = (meadow(&[]), Params::default());
    let top_mps = |params: &Params| {
        let (score, rows) = drive(&land, params, Job::new(course(&land, &[(0.0, 190.0)])));
        assert!(score.success);
        rows.iter().map(|row| row.report.speed_mps).fold(0.0, f64::max)
    };
    assert!(top_mps(&params) > 3.99);
    params.vehicle.scan.reach_m = 8.0;
    // The reach is shortest at the corridor's edge, 1.1 m aside. The scanner is 0.92 m behind the nose.
    let room_m = f64::sqrt(8.0 * 8.0 - 1.1 * 1.1) - 0.92 - params.shield.obstacle_margin;
    assert!((top_mps(&params) - shield::stop_cap(&params.shield, room_m)).abs() < 0.01);
}

#[test]
fn an_implausible_pose_is_a_stop_and_does_not_move_the_projection() {
    let (land, params) = (meadow(&[]), Params::default());
    let course = course(&land, &[(0.0, 100.0)]);
    let at = |x, y| Measured {
        pose: Pose { x, y, yaw: 0.0 },
        speed_mps: 3.0,
        curvature: 0.0,
        gear: Gear::Low,
    };
    let sound = Base::default().next(&params, &course, &at(5.0, 0.0));
    let nan_speed = Measured { speed_mps: f64::NAN, ..at(5.0, 0.0) };
    for wild in [at(9.0, 40.0), at(1e300, 1e300), at(f64::INFINITY, 0.0), nan_speed] {
        let base = sound.next(&params, &course, &wild);
        assert!(base.command.speed.is_nan() && base.projection.arc_m == sound.projection.arc_m);
        assert_eq!(base.next(&params, &course, &at(5.0, 0.0)), sound);
    }
}

#[test]
fn the_distance_driven_since_a_scan_is_taken_off_its_free_distance() {
    let land = meadow(&[rectangle([50.0, -5.0], [55.0, 5.0])]);
    let sound = Job::new(course(&land, &[(0.0, 80.0)]));
    let free_m = |job| {
        let (_, rows) = drive(&land, &Params::default(), job);
        rows[90..92].iter().map(|row| row.decision.input.obstacle_distance).collect::<Vec<_>>()
    };
    let (fresh, old) =
        (free_m(sound.clone()), free_m(Job { fault: Some((Fault::StaleScan, 90)), ..sound }));
    // No scan comes from step 90 on, so only the distance driven can shorten the old one.
    assert!(fresh[0] < 30.0 && (old[0] - old[1] - 0.4).abs() < 0.01, "{fresh:?} {old:?}");
    assert!((0..2).all(|step| (fresh[step] - old[step]).abs() < 0.01), "{fresh:?} {old:?}");
}

#[test]
fn the_shield_stops_before_a_wall_that_the_baseline_hits() {
    for (length_m, wall_m, lead_m) in [(80.0, 50.0, 3.42), (-40.0, -20.0, 0.5)] {
        let land = meadow(&[rectangle([wall_m, -5.0], [1.1 * wall_m, 5.0])]);
        let job = Job::new(course(&land, &[(0.0, length_m)]));
        let (score, rows) = drive(&land, &Params::default(), job.clone());
        let last = &rows[rows.len() - 1];
        let gap_m = (wall_m - last.report.pose.x).abs() - lead_m;
        // The speed lags behind its falling cap, and so takes a little of the margin of 1.5 m.
        assert!((1.35..=1.5).contains(&gap_m), "{gap_m}");
        assert_eq!((score.ending, last.decision.safe.violated), (Ending::TimeLimit, OBSTACLE));
        let (baseline, _) =
            drive(&land, &Params::default(), Job { stages: Stages::Unshielded, ..job });
        assert_eq!((baseline.ending, baseline.totals.interventions), (Ending::Collision, 0));
    }
}

#[test]
fn a_post_in_the_arc_of_the_front_corner_is_seen() {
    // 1.3 m outside the rear axle's circle: the flank clears it, and the front corner does not.
    let land = meadow(&[rectangle([28.8, 7.4], [29.0, 7.6])]);
    let job = Job::new(course(&land, &[(0.0, 20.0), (1.0 / 7.5, 23.0), (0.0, 20.0)]));
    let ending = |stages| drive(&land, &Params::default(), Job { stages, ..job.clone() }).0.ending;
    assert_eq!(
        [ending(Stages::Shielded), ending(Stages::Unshielded)],
        [Ending::TimeLimit, Ending::Collision]
    );
}
