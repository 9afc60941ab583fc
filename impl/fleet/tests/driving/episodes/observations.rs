use fieldproof_checked::action::Normalised;
use fieldproof_fleet::{ActionKind, Drive, Fault, Job, Params, Slot};
use fieldproof_map::Point;
use fieldproof_map::ground::Class;
use fieldproof_map::survey::Surface;
use fieldproof_training::{Env, Group, Layout, Settings};

use super::{FARM, ZERO, episodes, observing};
use crate::common::{course, meadow, paint, rectangle};

fn observe(drive: &Drive, groups: &[Group]) -> Vec<f32> {
    let layout = Layout::new(groups, &Params::default()).unwrap();
    let mut values = vec![f32::NAN; layout.size()];
    drive.write_for_training(&layout, &mut values).unwrap();
    values
}

#[track_caller]
fn assert_near(found: &[f32], expected: &[f32], slack: f32) {
    let is_near = found.iter().zip(expected).all(|(one, other)| (one - other).abs() <= slack);
    assert!(found.len() == expected.len() && is_near, "{found:?} is not {expected:?}");
}

#[test]
fn waypoints_lie_two_metres_apart_on_a_left_turn() {
    let (land, params) = (meadow(&[]), Params::default());
    let job = Job::new(course(&land, &[(0.05, 25.0)]));
    let drive = Slot::new(&land, &params).unwrap().start(job, &mut ()).unwrap();
    let (polar, flat) = (observe(&drive, &[Group::Path]), observe(&drive, &[Group::FlatPath]));
    assert_eq!((polar.len(), flat.len()), (136, 117));
    for index in 0..16 {
        // The chord of an arc points half as far round as the arc turns.
        let half_turn = 0.025 * (2.0 * (index + 1) as f32).min(25.0);
        let (chord_m, (left, ahead)) = (40.0 * half_turn.sin(), half_turn.sin_cos());
        assert_near(&polar[8 * index..][..6], &[ahead, left, chord_m.ln_1p(), 1.0, 0.0, 0.0], 2e-3);
        assert_near(&flat[7 * index..][..2], &[chord_m * ahead, chord_m * left], 0.01);
        assert_eq!(polar[8 * index + 3..][..5], flat[7 * index + 2..][..5]);
    }
    assert_eq!(polar[6..8], [5.0, 1.0]);
    let base = drive.senses().base;
    let [speed, cap] = [base.command.speed, base.cap_mps].map(|it| it as f32);
    assert_near(&polar[128..], &[0.0, 0.0, 0.05, speed, cap, 0.0, 0.0, 1.0], 2e-3);
    assert_near(&flat[112..], &[25.0, 0.0, 0.0, 1.0, 1.0], 0.01);
}

#[test]
fn a_swerve_to_the_left_has_the_right_signs_in_the_observation() {
    let (land, params) = (meadow(&[]), Params::default());
    let job = Job { gain: 1.0, ..Job::new(course(&land, &[(0.0, 100.0)])) };
    let mut drive = Slot::new(&land, &params).unwrap().start(job, &mut ()).unwrap();
    let asked = Normalised { curvature: 0.25, speed: 7.0 };
    for _ in 0..25 {
        let request = drive.request_for(ActionKind::Flat, asked, &mut ());
        drive.step_with(&request, &mut ());
    }
    let (own, report) = (observe(&drive, &[Group::Proprioception]), drive.vehicle().report());
    let (speed, yaw_rate) = (report.speed_mps as f32, report.yaw_rate as f32);
    assert!(speed > 1.0 && yaw_rate > 0.04);
    assert_near(
        &own[..6],
        &[speed, yaw_rate, speed * yaw_rate, 90_f32.to_radians(), 0.0, 0.0],
        0.01,
    );
    assert!(own[6] < own[7] && own[8] < own[9] && (own[8] - speed).abs() < 0.5);
    // The shield's cap is 5 m/s of the 6 that were asked for.
    assert_near(&own[10..], &[1.0, 0.25, 5.0 / 6.0], 1e-6);
    assert_eq!(observe(&drive, &[Group::FlatProprioception])[10..], [1.0, 0.25, 1.0]);
    let path = observe(&drive, &[Group::Path]);
    assert_near(&path[128..130], &[report.pose.y as f32, report.pose.yaw as f32], 1e-6);
    assert!(path[128] > 0.1 && path[1] < 0.0);
}

#[test]
fn the_map_crop_has_the_nose_up_and_the_scan_runs_anticlockwise() {
    let shed = rectangle([0.0, 10.0], [4.0, 12.0]);
    let (mut land, params) = (meadow(std::slice::from_ref(&shed)), Params::default());
    paint(&mut land, &shed, Class::Obstacle, Surface::Grass);
    paint(&mut land, &rectangle([20.0, -50.0], [50.0, -15.0]), Class::Crop, Surface::Soil);
    let job = Job::new(course(&land, &[(0.0, 100.0)]));
    let drive = Slot::new(&land, &params).unwrap().start(job, &mut ()).unwrap();
    let crop = observe(&drive, &[Group::FlatMapCrop]);
    for (cell, (row, column)) in (0..4096).map(|cell| (cell, (cell / 64, cell % 64))) {
        let is_crop = row < 8 && column >= 62;
        let is_shed = (40..48).contains(&row) && (8..12).contains(&column);
        let [a, b, c, d] = [is_crop, false, !is_crop && !is_shed, is_shed].map(f32::from);
        assert_eq!([0, 1, 2, 3, 4].map(|channel| crop[4096 * channel + cell]), [a, b, c, d, 0.5]);
    }
    assert_eq!(observe(&drive, &[Group::MapCrop]), crop[..4 * 4096]);
    let scan = observe(&drive, &[Group::Scan]);
    assert_near(&[scan[0], scan[90], scan[270]], &[30.0, 10.0, 30.0], 1e-4);
}

#[test]
fn the_map_crop_is_the_ground_at_any_pose() {
    let episodes = episodes(observing(&[Group::MapCrop]));
    let (mut env, mut crop, mut wrong) = (Env::new(&episodes), vec![0.0; 4 * 4096], 0);
    for _ in 0..100 {
        env.reset(None, &mut crop).unwrap();
        let pose = env.drive().unwrap().senses().measured.pose;
        for cell in 0..4096 {
            let place =
                Point::new(23.75, 15.75) - 0.5 * Point::new((cell / 64) as f64, (cell % 64) as f64);
            let class = FARM.land.ground.at(pose.at() + pose.heading().rotate(place)).class;
            let is_lane = matches!(class, Class::Lane | Class::Verge);
            let channels =
                [class == Class::Crop, class == Class::EdgeBand, is_lane, class == Class::Obstacle];
            wrong += usize::from([0, 1, 2, 3].map(|at| crop[4096 * at + cell] == 1.0) != channels);
        }
    }
    // A place within some micrometres of a border may fall on its other side.
    assert!(wrong <= 2, "{wrong}");
}

#[test]
fn broken_sensors_give_values_within_the_bounds_and_never_a_clear_road() {
    let (land, params) = (meadow(&[]), Params::default());
    for fault in [Fault::NanPose, Fault::NanScan, Fault::EmptyScan, Fault::DeadScan] {
        let job = Job { fault: Some((fault, 0)), ..Job::new(course(&land, &[(0.0, 50.0)])) };
        let drive = Slot::new(&land, &params).unwrap().start(job, &mut ()).unwrap();
        for group in [ActionKind::Residual, ActionKind::Flat].into_iter().flat_map(Group::usual) {
            let [least, most] = group.bounds(&params);
            assert!(observe(&drive, &[group]).iter().all(|value| (least..=most).contains(value)));
        }
        let range_m = if fault == Fault::NanPose { 30.0 } else { 0.0 };
        assert_eq!(observe(&drive, &[Group::Scan]), [range_m; 360]);
    }
}

#[test]
fn a_step_with_each_observation_group_does_not_allocate() {
    for action in [ActionKind::Residual, ActionKind::Flat] {
        let episodes = episodes(Settings { action, ..observing(&Group::usual(action)) });
        let (mut env, mut observation) = (Env::new(&episodes), vec![0.0; episodes.layout().size()]);
        for _ in 0..3 {
            env.reset(None, &mut observation).unwrap();
            let drive = || while env.step(ZERO, &mut observation).unwrap().ending.is_none() {};
            assert_eq!(allocation_counter::measure(drive).count_total, 0);
        }
    }
}
