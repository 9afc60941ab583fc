//! Assumed ground stays in the simulator until its owner accepts it.

use fieldproof_fleet::controller::{Activity, Controller, NotTaken, Reading};
use fieldproof_fleet::skills::{Code, Server, Settings, Skill};
use fieldproof_map::Survey;
use fieldproof_sim::{Gear, Measured};

use super::*;

/// What a controller makes of a skill and of a prepared route, both to A.
fn answers(survey: Survey) -> (Activity, Result<(), NotTaken>) {
    let params = Params::default();
    let map = Map::build(survey, params.turning()).unwrap();
    let edge_costs = length_costs(&map, &params);
    let measured =
        Measured { pose: map.home.pose, speed_mps: 0.0, curvature: 0.0, gear: Gear::Low };
    let ranges_m = &[f64::INFINITY; 360];
    let scan =
        Some(fieldproof_fleet::controller::TimedScan { time_s: 0.0, reach_m: 40.0, ranges_m });
    let controller = || {
        let server =
            Server::new(&map, edge_costs.clone().into(), &params, Settings::default()).unwrap();
        Controller::new(server, &Reading { time_s: 0.0, measured, scan }, &mut ()).unwrap()
    };
    let mut skilled = controller();
    skilled.request(Skill::scout("A"), &mut ()).unwrap();
    skilled.plan(&mut ());
    (skilled.activity(), controller().follow(job(&map, &params, 0).course, &mut ()))
}

#[test]
fn a_controller_refuses_assumed_ground_until_it_is_mapped_or_accepted() {
    let (activity, followed) = answers(two_fields().survey());
    assert!(matches!(activity, Activity::Idle(Some(code)) if code != Code::Done), "{activity:?}");
    let refusal = followed.unwrap_err().to_string();
    assert!(refusal.contains("--accept-assumed") && refusal.contains("`verge`"), "{refusal}");

    let accepted = Survey { accepts_assumed: true, ..two_fields().survey() };
    let mapped =
        two_fields().area(json!({"fieldproof": "verge"}), &rectangle([-70.0, -20.0], [90.0, 90.0]));
    for survey in [accepted, mapped.survey()] {
        assert_eq!(answers(survey), (Activity::Busy, Ok(())));
    }
}

#[test]
fn the_corridor_of_a_real_vehicle_ends_with_the_mapped_ground() {
    let params = Params::default();
    let file =
        two_fields().area(json!({"fieldproof": "verge"}), &rectangle([-70.0, -20.0], [90.0, 77.0]));
    let map = Map::build(file.survey(), params.turning()).unwrap();
    let furthest_m = |path: &Path| {
        let edges = path.points.iter().flat_map(|it| {
            [it.half_width_left_m, -it.half_width_right_m]
                .map(|m| it.at + it.station().travel().perp() * m)
        });
        edges.map(|at| File::place(&map, at).y).fold(0.0, f64::max)
    };
    let simulated = path(&map, &params, 0);
    assert!(furthest_m(&simulated) > 80.0);
    assert!(furthest_m(&simulated.for_real_vehicle(&map).unwrap()) < 77.3);
}
