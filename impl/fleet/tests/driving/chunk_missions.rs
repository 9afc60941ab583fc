//! Whole missions on chunks.

use std::num::NonZero;
use std::time::Duration;

use fieldproof_fleet::chunk::{Counts, Rule};
use fieldproof_fleet::{
    BuiltIn, Chunk, ControlRequest, Drive, Ending, Fleet, Job, Params, Score, Slot, simulated_costs,
};
use fieldproof_map::{Map, Survey, Turning};
use fieldproof_route::Grip;
use fieldproof_sim::{Conditions, Object};
use fieldproof_synthetic as synthetic;

use crate::common::{FARM, course, job, meadow, mission};

fn on_the_farm(fleet: impl Fn(&mut Fleet), policy: BuiltIn) -> Vec<Score> {
    let params = Params::default();
    let mut vehicles = Fleet::new(&FARM.land, &params).unwrap();
    fleet(&mut vehicles);
    let outcomes = vehicles.drive_all([job(&[0]), job(&[3])], &policy).unwrap();
    outcomes.into_iter().map(Result::unwrap).collect()
}

/// Drives each field alone on default chunks, and gives the share of the steps that they drove.
fn share_on_default_chunks(map: &Map, conditions: Conditions) -> f64 {
    let params = Params::default();
    let edge_costs = simulated_costs(map, &params, &conditions, Grip::Unknown).unwrap();
    let job =
        |field| Job { conditions, ..Job::new(mission(map, &edge_costs, &[field], Grip::Unknown)) };
    let jobs: Vec<Job> = (0..map.fields.len()).map(job).collect();
    let fleet = Fleet::new(&map.land, &params).unwrap();
    let [plain, chunked] = [BuiltIn::Zero, BuiltIn::Chunks]
        .map(|policy| fleet.drive_all(jobs.clone(), &policy).unwrap());
    let (mut steps, mut plain_steps, mut chunks) = (0, 0, Counts::default());
    for (plain, score) in plain.into_iter().flatten().zip(chunked.into_iter().flatten()) {
        assert!(score.success && score.cross_track_m.max < 0.6, "{}: {score:?}", map.survey.title);
        (steps, plain_steps) = (steps + score.totals.steps, plain_steps + plain.totals.steps);
        chunks += score.totals.chunks;
    }
    let delay = steps as f64 / plain_steps as f64;
    println!("{}: {steps} steps, {delay:.3} of the time, {chunks}", map.survey.title);
    assert!((0.95..1.05).contains(&delay));
    chunks.steps as f64 / steps as f64
}

fn rough() -> Conditions {
    Conditions { soil_water: 1.15, sensor_noise: 1.0, ..Conditions::shifted(7) }
}

#[test]
fn default_chunks_drive_each_field_of_a_small_farm() {
    assert!(share_on_default_chunks(&FARM, Conditions::DRY) > 0.995);
}

#[test]
#[ignore = "takes most of a minute"]
fn default_chunks_drive_each_field_of_the_built_in_farm() {
    let build = |survey: Survey| Map::build(survey, Turning::default()).unwrap();
    let built_in = build(synthetic::farm(synthetic::DEFAULT_SEED));
    assert!(share_on_default_chunks(&built_in, Conditions::DRY) > 0.995);
    assert!(share_on_default_chunks(&built_in, rough()) > 0.99);
}

mod slow_with_test_data {
    use super::*;
    use crate::common::real_farms;

    #[test]
    #[ignore = "needs FIELDPROOF_TEST_DATA"]
    fn default_chunks_drive_each_field_of_real_farms() {
        for survey in real_farms() {
            let map = Map::build(survey, Turning::default()).unwrap();
            assert!(share_on_default_chunks(&map, Conditions::DRY) > 0.99);
        }
    }
}

#[test]
fn weaving_chunks_complete_a_mission_with_the_same_bits_on_any_threads() {
    let scores = on_the_farm(|fleet| fleet.threads = NonZero::<usize>::MIN, BuiltIn::Weave);
    for Score { success, cross_track_m, totals, .. } in &scores {
        assert!(*success && cross_track_m.max > 0.6, "{cross_track_m:?} {totals:?}");
        assert!(totals.chunks.refused[Rule::Corridor as usize] > 0);
        assert_eq!(totals.chunks.proposed(), 2 * totals.steps);
    }
    let two = NonZero::new(2).unwrap();
    assert_eq!(
        scores,
        on_the_farm(|fleet| (fleet.threads, fleet.slots) = (two, two), BuiltIn::Weave)
    );
}

#[test]
fn past_the_wall_clock_deadline_the_reference_driver_drives() {
    let late = on_the_farm(|fleet| fleet.chunk_deadline = Some(Duration::ZERO), BuiltIn::Chunks);
    for (late, plain) in late.iter().zip(on_the_farm(|_| (), BuiltIn::Zero)) {
        assert_eq!(late.totals.chunks, Counts { late: plain.totals.steps, ..Counts::default() });
        assert_eq!(late.totals.digest, plain.totals.digest);
    }
    let patient = on_the_farm(|fleet| fleet.chunk_deadline = Some(Duration::MAX), BuiltIn::Chunks);
    assert!(patient.iter().all(|score| score.totals.chunks.late == 0));
}

/// Drives along some arcs, among objects, on the chunks of a model.
fn drive_on(arcs: &[(f64, f64)], objects: &[Object], model: impl Fn(&Drive) -> Chunk) -> Score {
    let (land, mut params) = (meadow(&[]), Params::default());
    // So that the guard does not slow the vehicle for a bin that might step out.
    params.guard.person_speed_mps = 0.0;
    let job = Job { time_limit_s: Some(120.0), ..Job::new(course(&land, arcs)) };
    let mut drive = Slot::new(&land, &params).unwrap().start(job, &mut ()).unwrap();
    drive.set_objects(objects).unwrap();
    loop {
        let chunks = [model(&drive)];
        if let Some(ending) = drive.step_with(&ControlRequest::chunks(&chunks), &mut ()).1.ending {
            return drive.finish(ending).0;
        }
    }
}

fn bin(x: f64, y: f64) -> Object {
    let (length_m, width_m, height_m) = (0.6, 0.6, 1.1);
    Object { kind: "bin".into(), x, y, yaw: 0.0, length_m, width_m, height_m, vx: 0.0, vy: 0.0 }
}

#[test]
fn a_chunk_swerves_round_a_bin_before_which_the_default_chunk_stops() {
    let (lane, bin) = ([(0.0, 140.0)], [bin(70.0, 0.0)]);
    let held = drive_on(&lane, &bin, |drive| drive.default_chunk());
    assert_eq!(held.ending, Ending::TimeLimit);
    assert!((62.0..65.0).contains(&held.totals.distance_m), "{held:?}");

    let swerve = |arc_m: f64| {
        let out = ((32.0 - (arc_m - 68.0).abs()) / 20.0).clamp(0.0, 1.0);
        2.2 * out * out * (3.0 - 2.0 * out)
    };
    let passed = drive_on(&lane, &bin, |drive| drive.chunk_along(swerve));
    assert!(passed.success && (2.0..2.4).contains(&passed.cross_track_m.max), "{passed:?}");
    assert_eq!(passed.totals.chunks.steps, passed.totals.steps, "{passed:?}");
    assert!(passed.totals.time_s < 1.1 * passed.reference_time_s, "{passed:?}");
}

#[test]
fn default_chunks_reach_each_cusp_of_a_three_point_turn() {
    let turn =
        [(0.0, 10.0), (0.16, 6.0), (-0.16, -6.0), (0.16, 6.0), (0.0, 2.0), (0.0, -0.5), (0.0, 9.0)];
    let score = drive_on(&turn, &[], |drive| drive.default_chunk());
    assert!(score.success && score.totals.gear_changes == 4, "{score:?}");
    assert!(score.totals.chunks.steps * 100 > score.totals.steps * 97, "{score:?}");
}
