//! The contract against the simulated vehicle: what follows from it, its check, and its monitor.

use fieldproof_checked::chain::monitor::Breach;
use fieldproof_checked::guard::{self, Region};
use fieldproof_checked::residual::Command;
use fieldproof_fleet::{
    Call, ControlRequest, DriveObserver, Fault, Hindrance, Job, Observer, Params, Slot,
};
use fieldproof_map::Point;
use fieldproof_map::land::Land;
use fieldproof_map::terrain::{Swell, Terrain};
use fieldproof_sim::{Conditions, Footprint};
use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use crate::common::{course, drive, meadow};
use crate::objects::{MEADOW, PARAMS, straight};

#[test]
fn the_default_vehicle_has_the_contract_that_witnesses_the_theorems() {
    assert_eq!(PARAMS.contract.of(&PARAMS), Ok(guard::defaults()));
}

#[test]
fn weak_brakes_give_a_slower_vehicle_that_completes_its_mission() {
    let mut weak = *PARAMS;
    weak.vehicle.drive.braking_mps2 = 0.5;
    assert!(PARAMS.cruise_mps() == 4.0 && (1.5..3.0).contains(&weak.cruise_mps()));
    let (score, rows) =
        drive(&MEADOW, &weak, Job { time_limit_s: Some(200.0), ..Job::new(straight()) });
    assert!(rows.iter().all(|row| row.report.speed_mps < 3.0));
    assert!(score.totals.distance_m > 175.0 && score.totals.breaches == 0);
}

#[test]
fn a_vehicle_without_a_contract_is_refused_by_the_key_to_change() {
    type Change = fn(&mut Params);
    let changes: [(&str, Change); 6] = [
        ("contract.slope", |it| it.contract.slope = 1.0),
        ("vehicle.scan.reach_m", |it| it.vehicle.scan.reach_m = 3.0),
        ("vehicle.drive.braking_mps2", |it| it.vehicle.drive.braking_mps2 = 0.05),
        ("vehicle.scan.beams", |it| it.vehicle.scan.beams = 36),
        ("vehicle.scan.reach_m", |it| it.vehicle.scan.reach_m = 3.5),
        ("vehicle.noise.yaw_deg", |it| it.vehicle.noise.yaw_deg = 10.0),
    ];
    for (key, change) in changes {
        let mut params = *PARAMS;
        change(&mut params);
        assert_eq!(params.check_ranges(), Ok(()));
        let refusal = Slot::new(&MEADOW, &params).unwrap_err().to_string();
        assert!(refusal.starts_with(key), "{refusal}");
    }
}

#[test]
fn brakes_that_fade_are_a_breach_that_stops_the_vehicle_and_clears_at_rest() {
    let job = Job { fault: Some((Fault::WeakBrakes, 0)), ..Job::new(straight()) };
    let mut drive = Slot::new(&MEADOW, &PARAMS).unwrap().start(job, &mut ()).unwrap();
    let mut steps = |count: usize, request: ControlRequest| {
        (0..count).map(|_| drive.step_with(&request, &mut ()).0).collect::<Vec<_>>()
    };
    assert!(steps(100, ControlRequest::FOLLOW).iter().all(|it| it.breach.is_none()));
    assert_eq!(steps(7, ControlRequest::STOP)[6].breach, Some(Breach::Brakes));
    let after = steps(80, ControlRequest::FOLLOW);
    let held = after.iter().take_while(|it| it.hindrance() == Some(Hindrance::BrakesBreach));
    assert!(held.clone().all(|it| it.command.speed == 0.0) && held.count() > 20);
    assert!(after[79].breach.is_none() && after[79].command.speed > 1.0);
    assert_eq!(drive.totals().breaches, 1);
}

/// The stop region of the last command.
struct Tested(Option<Region>);

impl Observer for Tested {
    fn call(&mut self, call: Call) {
        if let Call::Chain { params, input, output, .. } = call {
            let motion = fieldproof_checked::chain::guard_input(input, None).motion;
            let stop = guard::stop(&params.guard, &motion, output.command);
            self.0 =
                Some(guard::region(&params.guard, &stop, 0.0)).filter(|_| guard::bounded(&stop));
        }
    }
}

impl DriveObserver for Tested {
    #[inline]
    fn controller(&mut self) -> impl Observer {
        self
    }
}

/// How far a point of the vehicle's frame is outside a region.
fn outside_m(region: &Region, Point { x, y }: Point) -> f64 {
    let beyond =
        |flank: guard::Flank, y: f64| (y - flank.width).max(y - flank.wedge - flank.slope * x);
    (x - region.ahead)
        .max(-x - region.behind)
        .max(beyond(region.left, y))
        .max(beyond(region.right, -y))
}

/// The theorems assume a vehicle within the contract. This holds the simulated one against their
/// conclusion, with the controller falling silent, which is the longest that a command can act.
#[test]
fn the_simulated_body_stays_in_its_stop_region_and_never_breaks_its_contract() {
    let swell = Swell { amplitude_m: 2.0, wave_vector: Point::new(0.03, 0.04), phase: 0.0 };
    let land = Land { terrain: Terrain::Swells(vec![swell]), ..meadow(&[]) };
    let line = course(&land, &[(0.0, 180.0)]);
    let (mut nearest_m, mut fastest_mps) = (f64::NEG_INFINITY, 0.0_f64);
    for seed in 0..600 {
        let (mut random, mut params) = (SplitMix64::seed_from_u64(seed), *PARAMS);
        params.vehicle.drive.lag_s = random.random_range(0.2..1.6);
        params.vehicle.drive.braking_mps2 = random.random_range(0.5..3.5);
        params.vehicle.steering.rate_deg_s = random.random_range(100.0..500.0);
        params.vehicle.steering.lag_s = random.random_range(0.02..0.4);
        params.driver.link_delay_s = random.random_range(0.0..0.075);
        let soil_water = random.random_range(0.5..1.4);
        let conditions = Conditions { soil_water, sensor_noise: 1.0, ..Conditions::shifted(seed) };
        let steps = random.random_range(20..100);
        let fault = Some((Fault::SilentController, steps));
        let job = Job { conditions, seed, fault, ..Job::new(line.clone()) };
        let mut drive = Slot::new(&land, &params).unwrap().start(job, &mut ()).unwrap();
        let (mut tested, mut command) = (Tested(None), Command::default());
        let mut from = *drive.vehicle().report();
        for _ in 0..steps {
            if random.random_bool(0.15) {
                let speed = if seed % 4 == 0 { -1.5 } else { random.random_range(0.0..9.0) };
                command = Command { curvature: random.random_range(-0.2..0.2), speed };
            }
            from = *drive.vehicle().report();
            assert_eq!(
                drive.step_with(&ControlRequest::command(command), &mut tested).0.breach,
                None,
                "{seed}"
            );
        }
        let Some(region) = tested.0 else { continue };
        fastest_mps = fastest_mps.max(from.speed_mps);
        for _ in 0..100 {
            let report = drive.vehicle().report();
            let body = Footprint::of_body(&params.vehicle.body, report.pose.at(), report.heading);
            for corner in body.seen_from(from.pose.at(), from.heading).corners() {
                nearest_m = nearest_m.max(outside_m(&region, corner));
            }
            assert!(nearest_m <= 0.0, "{seed}: {nearest_m} m outside {region:?}");
            drive.step_with(&ControlRequest::STOP, &mut ());
        }
    }
    assert!(fastest_mps > 3.0 && nearest_m > -0.05, "{fastest_mps} {nearest_m}");
}
