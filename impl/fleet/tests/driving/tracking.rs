//! Milestones, failures, rewards and scores.

use std::sync::Arc;

use fieldproof_checked::automaton::State;
use fieldproof_checked::reward::{self, Milestone, Variant};
use fieldproof_fleet::{Course, Ending, Job, Params, Stages};
use fieldproof_map::Point;
use fieldproof_map::ground::Class;
use fieldproof_map::survey::Surface;
use fieldproof_map::terrain::{Swell, Terrain};
use fieldproof_route::{EdgeCosts, Grip};
use fieldproof_sim::Conditions;

use crate::common::{FARM, course, drive, job, meadow, mission, paint, rectangle};

#[test]
fn a_mission_passes_each_phase_once_and_is_rewarded_for_each_metre_once() {
    let job = job(&[1, 4]);
    let (score, rows) = drive(&FARM.land, &Params::default(), job.clone());
    let reached = rows.iter().map(|row| (row.progress.phase, row.progress.milestone));
    let reached: Vec<_> = reached.filter(|&(_, milestone)| milestone != Milestone::None).collect();
    let (entry, scouted) = (Milestone::EntryReached, Milestone::FieldScouted);
    let expected = [
        (State::Goto(0), entry),
        (State::Scout(0), scouted),
        (State::Goto(1), entry),
        (State::Scout(1), scouted),
        (State::Return, Milestone::HomeStopped),
    ];
    assert_eq!(reached, expected);
    let (totals, path) = (&score.totals, &job.course.path);
    assert_eq!([totals.phases_started, totals.phases_completed], [[2, 2, 1]; 2]);
    assert_eq!(
        (score.success, totals.reward.of("events").unwrap(), totals.refused_rewards),
        (true, 170.0, 0)
    );
    assert!((totals.reward.of("progress").unwrap() - 2.5 * path.length_m()).abs() < 1.0);
    assert_eq!(totals.reward.of("time").unwrap(), -0.25 * rows.len() as f64);
    assert!(rows[rows.len() - 1].report.pose.at().distance(FARM.home.pose.at()) < 3.0);
}

#[test]
fn coverage_matches_the_checkpoints_near_the_driven_track() {
    for field in 0..FARM.fields.len() {
        let (score, rows) = drive(&FARM.land, &Params::default(), job(&[field]));
        let track: Vec<Point> = rows
            .iter()
            .filter(|row| row.progress.phase == State::Scout(0))
            .map(|row| row.report.pose.at())
            .collect();
        let checkpoints = &FARM.fields[field].scouting.checkpoints;
        let covered = checkpoints
            .iter()
            .filter(|at| track.iter().any(|passed| passed.distance(**at) <= 8.0))
            .count();
        assert_eq!(score.coverage, covered as f64 / checkpoints.len() as f64);
        assert_eq!(
            rows.iter().map(|row| row.progress.checkpoints as usize).sum::<usize>(),
            covered
        );
    }
}

#[test]
fn the_shaping_terms_add_up_to_the_first_potential() {
    let job = job(&[2]);
    let (_, rows) = drive(&FARM.land, &Params::default(), job.clone());
    let discounted =
        rows.iter().rev().fold(0.0, |later, row| row.reward.unwrap().shaping + 0.995 * later);
    assert!((discounted - 0.55 * job.course.path.steps_left[0]).abs() < 1e-6);
}

#[test]
fn the_parts_of_a_reward_add_up_to_it_in_each_variant() {
    let land = meadow(&[rectangle([50.0, -5.0], [52.0, 5.0])]);
    for variant in [Variant::V1, Variant::Bounded, Variant::Residual] {
        let reward =
            reward::check(reward::Params { variant, safety_weight: 5.0, ..*reward::defaults() })
                .unwrap();
        let (score, _) = drive(
            &land,
            &Params { reward, ..Params::default() },
            Job::new(course(&land, &[(0.0, 80.0)])),
        );
        let (returns, of) = (score.totals.reward, |name| score.totals.reward.of(name).unwrap());
        assert!(
            (returns.parts.iter().sum::<f64>() - of("shaping") - returns.unshaped).abs() < 1e-6
        );
        assert_eq!(
            [of("bound") > 0.0, of("shield") < 0.0],
            [variant != Variant::V1, variant == Variant::Residual]
        );
    }
}

#[test]
fn a_step_at_the_reference_speed_earns_the_reference_reward() {
    let land = meadow(&[]);
    let (_, rows) = drive(&land, &Params::default(), Job::new(course(&land, &[(0.0, 150.0)])));
    let (report, reward) = (rows[200].report, rows[200].reward.unwrap());
    assert!((report.energy.fuel_j + report.energy.ground_j() - 2689.8).abs() < 0.1);
    assert!((reward.total - reward.shaping - 0.45).abs() < 1e-4);
}

#[test]
fn a_closed_loop_with_too_little_coverage_is_no_success() {
    let mut map = FARM.clone();
    map.fields[0].scouting.checkpoints.iter_mut().step_by(10).for_each(|at| at.x += 1e4);
    let course = Course::new(&map, job(&[0]).course.path.clone());
    let (score, _) = drive(&map.land, &Params::default(), Job::new(Arc::new(course)));
    assert_eq!(
        (score.ending, score.success, score.totals.reward.of("events").unwrap()),
        (Ending::Uncovered, false, 10.0)
    );
    assert_eq!(
        [score.totals.phases_started, score.totals.phases_completed],
        [[1, 1, 0], [1, 0, 0]]
    );
    assert!((0.8..0.95).contains(&score.coverage));
}

#[test]
fn a_stop_elsewhere_or_across_home_does_not_complete_a_mission() {
    let land = meadow(&[]);
    for (x, yaw, ending) in [
        (22.5, 0.3, Ending::Complete),
        (20.0, 3.0, Ending::Complete),
        (23.5, 0.0, Ending::TimeLimit),
        (20.0, 0.4, Ending::TimeLimit),
    ] {
        let mut course = (*course(&land, &[(0.0, 20.0)])).clone();
        (course.home.x, course.home.yaw) = (x, yaw);
        assert_eq!(
            drive(&land, &Params::default(), Job::new(course.into())).0.ending,
            ending,
            "{x} {yaw}"
        );
    }
}

#[test]
fn a_mission_with_no_fields_is_complete_at_once() {
    let (score, _) = drive(&FARM.land, &Params::default(), job(&[]));
    assert_eq!((score.success, score.totals.steps), (true, 1));
}

#[test]
fn the_time_limit_truncates_without_a_penalty() {
    let mut params = Params::default();
    params.task.time_limit_ratio = 0.5;
    let (score, rows) = drive(&FARM.land, &params, job(&[3]));
    assert_eq!(score.ending, Ending::TimeLimit);
    assert!((score.totals.time_s - 0.5 * score.reference_time_s).abs() <= 0.1);
    let (before, last) =
        (rows[rows.len() - 2].reward.unwrap(), rows[rows.len() - 1].reward.unwrap());
    assert!(last.events == 0.0 && (last.shaping - before.shaping).abs() < 0.1);
}

#[test]
fn each_failure_ends_the_mission_with_its_penalty() {
    let ends = |land: &_, params: &Params, job, ending| {
        let (score, rows) = drive(land, params, job);
        assert_eq!((score.ending, score.totals.reward.of("events").unwrap()), (ending, -1200.0));
        rows
    };
    let (plain, open) = (Params::default(), meadow(&[]));
    let straight = Job::new(course(&open, &[(0.0, 150.0)]));

    let mut cropped = open.clone();
    paint(&mut cropped, &rectangle([50.0, -50.0], [200.0, 50.0]), Class::Crop, Surface::Soil);
    let rows = ends(&cropped, &plain, straight.clone(), Ending::DeepInCrop);
    // The centre of the vehicle is 1.46 m ahead of its axle.
    assert!((rows[rows.len() - 1].report.pose.x + 1.46 - 56.0).abs() < 0.7);

    let mut edged = open.clone();
    edged.edge = Some(geo::Rect::new([-50.0; 2], [50.0; 2]));
    ends(&edged, &plain, Job { stages: Stages::Unguarded, ..straight.clone() }, Ending::LeftMap);

    let mut steep = open.clone();
    paint(&mut steep, &rectangle([10.0, -50.0], [200.0, 50.0]), Class::Lane, Surface::Soil);
    steep.terrain = Terrain::Swells(vec![Swell {
        amplitude_m: 200.0,
        wave_vector: Point::new(0.001, 0.0),
        phase: 0.0,
    }]);
    let bog =
        Job { conditions: Conditions { soil_water: 1.8, ..Conditions::DRY }, ..straight.clone() };
    let rows = ends(&steep, &plain, bog, Ending::Stuck);
    assert_eq!(
        rows.iter()
            .rev()
            .take_while(|row| row.report.slip > 0.4 && row.report.speed_mps < 0.3)
            .count(),
        30
    );

    let mut training = plain;
    (training.task.lost_m, training.task.stalled_s) = (Some(1.0), Some(5.0));
    let mut torn = (*straight.course).clone();
    torn.path.points[60..].iter_mut().for_each(|point| point.at.y += 12.0);
    ends(&open, &training, Job::new(torn.into()), Ending::Lost);
    ends(&meadow(&[rectangle([50.0, -5.0], [52.0, 5.0])]), &training, straight, Ending::Stalled);
}

#[test]
fn cross_track_statistics_match_the_recorded_steps() {
    let (score, rows) = drive(&FARM.land, &Params::default(), job(&[5]));
    let mut errors: Vec<f64> =
        rows.iter().map(|row| row.progress.projection.cross_track_m.abs()).collect();
    errors.sort_by(f64::total_cmp);
    let (count, spread) = (errors.len() as f64, score.cross_track_m);
    assert!((spread.mean - errors.iter().sum::<f64>() / count).abs() < 1e-12);
    assert!(
        (spread.rms.powi(2) - errors.iter().map(|error| error * error).sum::<f64>() / count).abs()
            < 1e-12
    );
    assert!((0.0..=0.005).contains(&(spread.p95 - errors[(0.95 * count).ceil() as usize - 1])));
    assert_eq!(spread.max, errors[errors.len() - 1]);
}

#[test]
fn less_grip_slows_the_corners() {
    let edge_costs = EdgeCosts::lengths(&FARM);
    let drives = Grip::LEVELS.map(|grip| {
        drive(&FARM.land, &Params::default(), Job::new(mission(&FARM, &edge_costs, &[0], grip)))
    });
    assert!(drives.iter().all(|(score, _)| score.success));
    let hardest = drives.map(|(_, rows)| {
        rows.iter().map(|row| row.report.lateral_acceleration_mps2.abs()).fold(0.0, f64::max)
    });
    // The limits are the path's, and the driver's own line is a little tighter in places.
    let over = hardest.iter().zip([1.5, 1.2, 0.9, 0.6]).map(|(hardest, limit)| hardest / limit);
    assert!(over.into_iter().all(|ratio| (0.9..1.15).contains(&ratio)), "{hardest:?}");
}
