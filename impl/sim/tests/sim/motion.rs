use fieldproof_checked::shield;
use fieldproof_map::survey::Surface;
use fieldproof_map::{Point, Pose};
use fieldproof_sim::{Command, Conditions, Gear, STEP_S, TICKS};

use crate::farm::{Farm, assert_near, sum};

fn wet_and_shifted(seed: u64) -> Conditions {
    Conditions { soil_water: 1.15, ..Conditions::shifted(seed) }
}

#[test]
fn the_steering_keeps_its_limits_from_lock_to_lock() {
    let farm = Farm::default();
    let mut vehicle = farm.start_at_speed(0.0);
    let mut reports = farm.drive(&mut vehicle, 5.0, 0.0, 30);
    reports.extend(farm.drive(&mut vehicle, -0.2, 0.0, 50));
    let wheel_deg: Vec<_> = reports.iter().map(|report| report.curvature / 0.2 * 360.0).collect();
    let rates: Vec<_> = wheel_deg.windows(2).map(|w| (w[1] - w[0]) / STEP_S).collect();
    assert_near(rates.iter().fold(0.0, |most, rate| rate.abs().max(most)), 171.9, 1e-9);
    assert!(rates.windows(2).all(|r| (r[1] - r[0]).abs() / STEP_S <= 1000.0));
    // 1000 deg/s² for 12 ticks.
    assert_near(wheel_deg[0], 1000.0 * 78.0 / 14_400.0, 1e-9);
    assert_near(wheel_deg[29], 360.0, 0.1);
    assert_near(wheel_deg[79], -360.0, 0.1);
}

#[test]
fn a_slow_turn_follows_its_arc_forwards_and_backwards() {
    let farm = Farm::default();
    for (curvature, speed) in [(0.2, 0.5), (-0.1, 0.5), (0.2, -0.5)] {
        let mut vehicle = farm.start_at_speed(speed);
        farm.drive(&mut vehicle, curvature, speed, 40);
        let wanted = vehicle.report().pose.advance(curvature, 20.0 * speed);
        let end = farm.drive(&mut vehicle, curvature, speed, 200)[199];
        assert_near(end.pose.at().distance(wanted.at()), 0.0, 0.01);
        assert_near(end.yaw_rate, curvature * speed, 1e-4);
        assert_near(end.lateral_acceleration_mps2, curvature * speed * speed, 1e-4);
    }
}

#[test]
fn each_tick_takes_its_own_command() {
    let farm = Farm::default();
    let mut commands = [Command { curvature: 0.0, speed: 0.0 }; TICKS];
    commands[9..].fill(Command { curvature: 0.0, speed: 4.0 });
    let speed_mps = farm.start_at_speed(0.0).step(&farm.world(), &commands, None).speed_mps;
    assert_near(speed_mps, 1.5 * 3.0 / 120.0, 1e-12);
}

#[test]
fn a_stop_downhill_on_wet_ground_is_within_the_stop_distance() {
    for surface in [Surface::Grass, Surface::Soil] {
        let farm = Farm::of(surface).rising(-0.06);
        for (seed, speed) in (0..40).zip([0.05, 0.3, 1.5, 3.0, 6.0].into_iter().cycle()) {
            let mut vehicle = farm.start(Pose::default(), speed, wet_and_shifted(seed));
            let reports = farm.drive(&mut vehicle, 0.0, 0.0, 50);
            assert_eq!(reports[49].speed_mps, 0.0);
            let allowed_m = shield::stop_distance(&shield::defaults(), speed);
            assert!(sum(&reports, |report| report.distance_m) <= allowed_m);
        }
    }
}

#[test]
fn a_braking_ramp_is_followed_on_wet_grass() {
    let farm = Farm::default().rising(-0.06);
    let mut vehicle = farm.start(Pose::default(), 6.0, Conditions::WET);
    for step in 1..40 {
        let wanted = 6.0 - 1.5 * STEP_S * f64::from(step);
        let report = farm.drive(&mut vehicle, 0.0, wanted, 1)[0];
        assert!(report.speed_mps <= wanted + 1.5 * 0.4, "it is more than its lag behind");
    }
}

#[test]
fn a_speed_of_zero_holds_on_a_slope() {
    let farm = Farm::default().rising(0.25);
    for yaw in [0.0, 1.5, 3.0] {
        let pose = Pose::new(Point::ZERO, yaw);
        let mut vehicle = farm.start(pose, 0.0, Conditions::WET);
        assert_eq!(farm.drive(&mut vehicle, 0.1, 0.0, 50)[49].pose, pose);
    }
}

#[test]
fn a_shift_waits_for_standstill_and_takes_a_second() {
    let farm = Farm::default();
    let mut vehicle = farm.start_at_speed(3.0);
    let onwards = [Command { curvature: 0.0, speed: 3.0 }; TICKS];
    assert_eq!(vehicle.step(&farm.world(), &onwards, Some(Gear::Reverse)).gear, Gear::Low);
    let reports = farm.drive(&mut vehicle, 0.0, -1.5, 70);
    let neutral: Vec<_> = reports.iter().filter(|report| report.gear == Gear::Neutral).collect();
    assert_eq!(neutral.len(), 10);
    assert!(neutral.iter().all(|report| (0.0..0.15).contains(&report.speed_mps)));
    assert_eq!(reports[69].gear, Gear::Reverse);
    assert_near(reports[69].speed_mps, -1.5, 0.01);
}

#[test]
fn a_command_against_the_gear_or_not_finite_is_a_stop() {
    let farm = Farm::default();
    for bad in [-1.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let end = farm.drive(&mut farm.start_at_speed(2.0), bad, bad, 30)[29];
        assert!(end.speed_mps == 0.0 && end.pose.x > 0.0 && end.pose.x < 2.0);
    }
}

#[test]
fn the_attitude_and_the_wheels_show_slope_and_turn() {
    let farm = Farm::default().rising(0.1);
    let east = *farm.start_at_speed(0.0).report();
    assert_near(east.pitch(), 0.099_669, 1e-6);
    let north = farm.start(Pose::new(Point::ZERO, 90_f64.to_radians()), 0.0, Conditions::DRY);
    assert_near(north.report().roll(), -0.099_669, 1e-6);

    let farm = Farm::of(Surface::Paved);
    let mut vehicle = farm.start_at_speed(1.0);
    farm.drive(&mut vehicle, 0.2, 1.0, 40);
    let radii_m = [4.345_f64.hypot(2.87), 5.655_f64.hypot(2.87), 4.345, 5.655];
    for (speed_mps, radius_m) in vehicle.wheel_speeds_mps().into_iter().zip(radii_m) {
        assert_near(speed_mps, radius_m / 5.0, 0.002);
    }
}
