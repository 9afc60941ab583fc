use fieldproof_map::survey::Surface::{self, *};
use fieldproof_map::{Point, Pose};
use fieldproof_sim::{Command, Conditions, Gear, Report, TICKS};
use rand::Rng;

use crate::farm::{Farm, assert_near, random, sum};

fn cost_j(report: &Report) -> f64 {
    report.energy.fuel_j + report.energy.ground_j()
}

fn cruise(surface: Surface, rise: f64, soil_water: f64) -> Report {
    let farm = Farm::of(surface).rising(rise);
    let mut vehicle =
        farm.start(Pose::default(), 4.0, Conditions { soil_water, ..Conditions::DRY });
    farm.drive(&mut vehicle, 0.0, 4.0, 20)[19]
}

#[test]
fn the_energy_of_a_step_has_its_reference_values_in_cruise_and_at_rest() {
    assert_near(cost_j(&cruise(Grass, 0.0, 0.5)), 2689.8, 0.05);
    let farm = Farm::default();
    assert_near(cost_j(&farm.drive(&mut farm.start_at_speed(0.0), 0.0, 0.0, 1)[0]), 540.0, 1e-9);
}

#[test]
fn water_soft_ground_and_hills_cost_more() {
    for surface in [Gravel, Dirt, Grass, Soil] {
        let (dry, wet) = (cruise(surface, 0.0, 0.5), cruise(surface, 0.0, 1.15));
        assert!(
            dry.energy.fuel_j < wet.energy.fuel_j && dry.energy.ground_j() < wet.energy.ground_j()
        );
        assert!(dry.slip < wet.slip && dry.rut_m < wet.rut_m);
    }
    assert!([Paved, Gravel, Dirt, Grass, Soil].map(|s| cost_j(&cruise(s, 0.0, 0.5))).is_sorted());
    let by_rise = [-0.04, 0.0, 0.04].map(|rise| cost_j(&cruise(Grass, rise, 0.5)));
    assert!(by_rise[0] < by_rise[1] && by_rise[1] < by_rise[2]);
}

#[test]
fn the_slip_of_a_steady_climb_is_that_of_brixius() {
    let report = cruise(Soil, 0.15, 1.15);
    let (cone_index, load) = (700e3 * (-2.0 * 0.65_f64).exp(), 1100.0 * 9.81 / 4.0);
    let bn = cone_index * 0.28 * 0.69 / load * 2.0 / (1.0 + 3.0 * 0.28 / 0.69);
    let gross = 0.88 * (1.0 - (-0.1 * bn).exp()) * (1.0 - (-7.5 * report.slip).exp()) + 0.04;
    let resistance = 1.0 / bn + 0.04 + 0.5 * report.slip / bn.sqrt();
    assert_near(gross - resistance, 0.15 + report.energy.air_j / 0.4 / (4.0 * load), 0.001);
}

#[test]
fn wet_ground_carries_a_start_and_a_stop_on_a_six_per_cent_slope() {
    for surface in [Paved, Gravel, Dirt, Grass, Soil] {
        for rise in [-0.06, 0.06] {
            let farm = Farm::of(surface).rising(rise);
            for seed in 0..20 {
                let conditions = Conditions { soil_water: 1.15, ..Conditions::shifted(seed) };
                let mut vehicle = farm.start(Pose::default(), 0.0, conditions);
                let mut reports = farm.drive(&mut vehicle, 0.0, 5.0, 70);
                assert_near(reports[69].speed_mps, 5.0, 0.01);
                reports.extend(farm.drive(&mut vehicle, 0.0, 0.0, 40));
                for Report { slip, rut_m, .. } in reports {
                    assert!(slip.abs() < 0.3 && rut_m < 0.08, "{surface:?}: {slip} and {rut_m} m");
                }
            }
        }
    }
}

#[test]
fn the_vehicle_sticks_uphill_in_very_wet_soil_and_can_back_out() {
    let farm = Farm::of(Soil).rising(0.12);
    let mut vehicle =
        farm.start(Pose::default(), 3.0, Conditions { soil_water: 1.55, ..Conditions::DRY });
    for report in &farm.drive(&mut vehicle, 0.0, 3.0, 150)[120..] {
        assert!(report.slip > 0.4 && report.speed_mps < 0.3 && report.rut_m > 0.08);
        assert!(report.energy.slip_j > 0.0 && report.energy.fuel_j > 540.0);
    }
    assert!(vehicle.wheel_speeds_mps().iter().all(|&speed_mps| speed_mps > 2.9));
    vehicle.step(
        &farm.world(),
        &[Command { curvature: 0.0, speed: 0.0 }; TICKS],
        Some(Gear::Reverse),
    );
    assert!(farm.drive(&mut vehicle, 0.0, -1.0, 50)[49].speed_mps < -0.9);
}

#[test]
fn the_vehicle_drifts_down_a_side_slope_and_out_of_a_turn() {
    let farm = Farm::default().rising(0.1);
    for speed in [1.0, -1.0] {
        let mut vehicle =
            farm.start(Pose::new(Point::ZERO, 90_f64.to_radians()), speed, Conditions::WET);
        let end = farm.drive(&mut vehicle, 0.0, speed, 100)[99];
        assert!((-0.3..-0.1).contains(&end.pose.x) && end.energy.lateral_j > 0.0);
    }
    let farm = Farm::default();
    let turn = farm.drive(&mut farm.start_at_speed(3.0), 0.15, 3.0, 40);
    let moved = turn[39].pose.at() - turn[38].pose.at();
    assert!((turn[38].heading + turn[39].heading).perp_dot(moved) < -0.01);
}

#[test]
fn the_energy_balance_matches_the_true_speed_and_height() {
    // On a plane, sampling the slope once a step loses nothing.
    let farm = Farm::of(Soil).rising(0.08);
    let mut random = random(1);
    for soil_water in [0.5, 1.15, 1.6, 2.0] {
        let mut vehicle =
            farm.start(Pose::default(), 0.0, Conditions { soil_water, ..Conditions::DRY });
        let mut reports = Vec::new();
        for _ in 0..60 {
            let (curvature, speed) =
                (random.random_range(-0.1..0.1), random.random_range(-3.0..6.0));
            let gear = if speed < 0.0 { Gear::Reverse } else { Gear::Low };
            reports.push(*vehicle.step(
                &farm.world(),
                &[Command { curvature, speed }; TICKS],
                Some(gear),
            ));
            reports.extend(farm.drive(&mut vehicle, curvature, speed, 30));
        }
        for e in reports.iter().map(|report| report.energy) {
            let losses =
                [e.engine_j, e.brake_j, e.rolling_j, e.air_j, e.slip_j, e.lateral_j, e.soil_j];
            assert!(losses.iter().all(|&loss| loss >= 0.0), "{e:?}");
            assert_near(losses.iter().sum::<f64>() + e.kinetic_j + e.potential_j, e.fuel_j, 1e-8);
        }
        let end = vehicle.report();
        assert_near(sum(&reports, |r| r.energy.kinetic_j), 550.0 * end.speed_mps.powi(2), 1e-6);
        let height_m = |pose: Pose| farm.terrain.height_m(pose.advance(0.0, 2.87 / 2.0).at());
        let climb_m = height_m(end.pose) - height_m(Pose::default());
        let booked_m = sum(&reports, |report| report.energy.potential_j) / (1100.0 * 9.81);
        assert_near(booked_m, climb_m, 1e-4);
    }
}
