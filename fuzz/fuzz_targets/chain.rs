//! Any poses, scans and actions give a command that the actuators take and that can stop in time.
#![no_main]

use std::sync::LazyLock;

use fieldproof::checked::action::Normalised;
use fieldproof::checked::gear::Direction;
use fieldproof::checked::shield::stop_cap;
use fieldproof::fleet::{Base, Chain, Course, Params, Proposal, Senses, Stages};
use fieldproof::map::curves::reeds_shepp;
use fieldproof::map::land::Land;
use fieldproof::map::{Pose, line};
use fieldproof::route::{Limits, Path};
use fieldproof::sim::{Gear, Measured, Scan};

/// A three-point turn, so that each direction and both cusps are a few bytes away.
static COURSE: LazyLock<Course> = LazyLock::new(|| {
    let (ground, obstacles, terrain) = Default::default();
    let turn = reeds_shepp(Pose::default(), Pose::default().turned(), 6.0).unwrap();
    let line: Vec<_> = line::stations(&turn).collect();
    let land = Land { ground, obstacles, terrain, edge: None };
    Course::along(Path::under_way(&land, &line, &Limits::default()).unwrap())
});

libfuzzer_sys::fuzz_target!(|steps: Vec<([f64; 10], Vec<f64>, bool)>| {
    let params = Params::default();
    let mut chain = Chain::new(&params, Stages::Shielded, Direction::Forward);
    let mut base = Base::default();
    for (values, ranges, is_sent) in steps {
        let [x, y, yaw, speed_mps, steering, curvature, speed, gain, reach_m, age_s] = values;
        let measured =
            Measured { pose: Pose { x, y, yaw }, speed_mps, curvature: steering, gear: Gear::Low };
        let mut scan = Scan::new(&ranges, reach_m);
        scan.age_s = age_s;
        base = base.next(&params, &COURSE, &measured);
        let senses = Senses { base: &base, measured: &measured, scan: &scan };
        let decision = chain.decide(
            &params,
            &COURSE,
            senses,
            Proposal::Residual { action: Normalised { curvature, speed }, gain },
            &mut (),
        );

        let room_m = decision.input.obstacle_distance - params.shield.obstacle_margin;
        assert!(decision.command.speed.abs() <= stop_cap(&params.shield, room_m));
        let is_blind = ranges.is_empty() || !values[..5].iter().all(|value| value.is_finite());
        assert!(!is_blind || decision.command.speed == 0.0);
        assert!(decision.shift.is_none() || speed_mps.abs() < params.gear.standstill_speed);
        for tick in chain.send(is_sent.then_some(decision.command), &mut ()) {
            assert!(tick.curvature.abs() <= 0.2 && (-1.5..=6.0).contains(&tick.speed));
        }
    }
});
