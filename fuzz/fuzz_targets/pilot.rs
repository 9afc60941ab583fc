//! Any readings, scans and actions give a command that the actuators take and that can stop in time.
#![no_main]

use std::sync::{Arc, LazyLock};

use fieldproof::checked::action::Normalised;
use fieldproof::checked::shield::stop_cap;
use fieldproof::fleet::{ControlRequest, Course, Params, Pilot, Stages, Watchdog};
use fieldproof::map::curves::reeds_shepp;
use fieldproof::map::land::Land;
use fieldproof::map::{Pose, line};
use fieldproof::route::{Limits, Path};
use fieldproof::sim::{Gear, Measured, STEP_S, Scan};

/// A three-point turn, so that each direction and both cusps are a few bytes away.
static COURSE: LazyLock<Arc<Course>> = LazyLock::new(|| {
    let (ground, obstacles, terrain) = Default::default();
    let turn = reeds_shepp(Pose::default(), Pose::default().turned(), 6.0).unwrap();
    let line: Vec<_> = line::stations(&turn).collect();
    let land = Land { ground, obstacles, terrain, ..Land::default() };
    Arc::new(Course::along(Path::under_way(&land, &line, &Limits::default()).unwrap()))
});

libfuzzer_sys::fuzz_target!(|steps: Vec<([f64; 11], Vec<f64>, bool)>| {
    let params = Params::default();
    let at_rest =
        Measured { pose: Pose::default(), speed_mps: 0.0, curvature: 0.0, gear: Gear::Low };
    let mut pilot = Pilot::new(&params, Stages::Shielded, COURSE.clone(), at_rest, &mut ());
    let mut watchdog = Watchdog::new(params.driver.link_delay_s);
    for (number, (values, ranges, is_sent)) in (0..).zip(steps) {
        let [x, y, yaw, speed_mps, steering, late_s, curvature, speed, gain, reach_m, age_s] =
            values;
        // Fewer beams would all be refused, so the ranges go round and round.
        let beams = ranges.iter().copied().cycle().take(params.vehicle.scan.beams);
        let mut scan = Scan::new(&beams.collect::<Vec<_>>(), reach_m);
        scan.age_s = age_s;
        pilot.see(Measured { pose: Pose { x, y, yaw }, speed_mps, curvature: steering, ..at_rest });
        let request = ControlRequest::residual(Normalised { curvature, speed }, gain);
        let decision = pilot.decide(f64::from(number) * STEP_S + late_s, &scan, &request, &mut ());

        let room_m = decision.input.obstacle_distance - params.shield.obstacle_margin;
        assert!(decision.command.speed.abs() <= stop_cap(&params.shield, room_m));
        let is_blind = ranges.is_empty() || !values[..6].iter().all(|value| value.is_finite());
        assert!(!is_blind || decision.fault.is_some());
        assert!(decision.fault.is_none() || decision.command.speed == 0.0);
        assert!(decision.shift.is_none() || speed_mps.abs() < params.gear.standstill_speed);
        for tick in watchdog.step(is_sent.then_some(decision.command), &mut ()).map(|it| it.command)
        {
            assert!(tick.curvature.abs() <= 0.2 && (-1.5..=6.0).contains(&tick.speed));
        }
    }
});
