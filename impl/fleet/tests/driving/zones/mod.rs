//! What a farm's file says is law. Each drive is judged against the file, and not against its map.

mod crossings;
mod file;
mod keep_outs;
mod random;
mod real_vehicle;
mod roads;
mod with_test_data;

use std::sync::Arc;

use fieldproof_checked::action::Normalised;
use fieldproof_checked::shield;
use fieldproof_fleet::{BuiltIn, Course, Job, Params, Policy, Score, Slot, length_costs};
use fieldproof_map::Map;
use fieldproof_route::tour::{Planner, Search};
use fieldproof_route::{Grip, Mission, Path, Start};
use fieldproof_sim::params::Body;
use serde_json::json;

use self::file::File;
use crate::common::rectangle;

/// A vehicle of some length and width, with the steering and the margins that such a one has.
fn vehicle(front_m: f64, width_m: f64) -> Params {
    let mut params = Params::default();
    let (usual, size) = (params.vehicle.body, front_m / params.vehicle.body.front_m);
    params.vehicle.body = Body {
        front_m,
        rear_m: 0.25 * front_m,
        width_m,
        crop_shrink_m: 0.2 * width_m,
        wheelbase_m: 0.7 * front_m,
        track_m: 0.8 * width_m,
        tyre_width_m: 0.18 * width_m,
        tyre_diameter_m: (size * usual.tyre_diameter_m).max(0.3),
        mass_kg: size * size * usual.mass_kg,
        ..usual
    };
    params.vehicle.scan.origin_m = 0.5 * front_m;
    params.vehicle.steering.max_curvature = 0.65 / front_m;
    let limits = shield::Params {
        max_curvature: 0.65 / front_m,
        max_speed: (2.0 * front_m).min(6.0),
        vehicle_margin: 0.5 * width_m,
        fence_margin: (0.2 * width_m).min(0.3),
        obstacle_margin: (0.6 * front_m).min(1.5),
        ..*params.shield
    };
    Params { shield: shield::check(limits).unwrap(), ..params }
}

fn rover() -> Params {
    vehicle(0.8, 0.67)
}

fn tractor() -> Params {
    vehicle(4.8, 3.0)
}

fn two_fields() -> File {
    File::of_two_fields(json!({"fieldproof": "lane"}))
}

fn path(map: &Map, params: &Params, field: usize) -> Path {
    let mission = Mission::new(map, &length_costs(map, params), &[field], &Start::Home).unwrap();
    let legs = mission.legs(&mission.plan(Planner::Best, &Search::default()).unwrap()).unwrap();
    Path::new(&map.land, &legs, &params.limits(Grip::Unknown)).unwrap()
}

/// Drives a job, and gives its score or the first rule of the file that it breaks.
fn judged(
    file: &File,
    map: &Map,
    params: &Params,
    job: Job,
    policy: BuiltIn,
) -> Result<Score, String> {
    let job = Job { gain: f64::from(policy != BuiltIn::Zero), ..job };
    let mut drive = Slot::new(&map.land, params).unwrap().start(job, &mut ()).unwrap();
    let mut action = [Normalised::default()];
    loop {
        policy.act(&mut [drive.agent()], &mut action);
        let request = drive.request_for(policy.kind(), action[0], &mut ());
        let ending = drive.step_with(&request, &mut ()).1.ending;
        let truth = drive.vehicle().report();
        if let Some(broken) = file.broken_by(map, &params.vehicle.body, truth.pose, truth.speed_mps)
        {
            return Err(broken);
        }
        if let Some(ending) = ending {
            return Ok(drive.finish(ending).0);
        }
    }
}

fn job(map: &Map, params: &Params, field: usize) -> Job {
    Job::new(Arc::new(Course::new(map, path(map, params, field))))
}

/// Maps a file, and completes each field that the map offers within the file's rules.
#[track_caller]
fn scouted(file: &File, params: &Params) -> Map {
    let map = Map::build(file.survey(), params.turning()).unwrap();
    for field in 0..map.fields.len() {
        let score = judged(file, &map, params, job(&map, params, field), BuiltIn::Zero).unwrap();
        assert!(score.success, "{}: {:?}", map.fields[field].name, score.reason());
    }
    map
}

#[track_caller]
fn assert_both(file: &File, params: &Params) -> Map {
    let map = scouted(file, params);
    assert_eq!((map.fields.len(), &map.skipped[..]), (2, &[][..]));
    map
}

#[track_caller]
fn assert_b_is_skipped(file: &File, params: &Params, words: &str) {
    let map = scouted(file, params);
    let [skipped] = &map.skipped[..] else { panic!("{:?}", map.skipped) };
    assert!(skipped.field == "B" && skipped.reason.contains(words), "{skipped:?}");
}
