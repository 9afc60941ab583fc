use fieldproof_checked::shield;
use fieldproof_map::ground::Class;
use fieldproof_map::survey::Surface;
use fieldproof_map::{Point, Pose};
use fieldproof_sim::corridor::obstacle_distance;
use fieldproof_sim::{Command, Conditions, Corridor, Params, Start, TICKS, Vehicle};
use rand::Rng;

use crate::farm::{Farm, assert_near, random, rectangle, village};

fn busy_farm() -> Farm {
    Farm::default()
        .with(&rectangle([-100.0, 0.0], [100.0, 100.0]), Class::EdgeBand, Surface::Soil)
        .with(&rectangle([-20.0, 5.0], [20.0, 15.0]), Class::Crop, Surface::Soil)
        .among(village(Point::ZERO, 200.0, 150, 6))
        .rising(0.03)
}

/// Weaves for a kilometre, and hashes the states and all that the sensors said.
fn digest(farm: &Farm, vehicle: &mut Vehicle, conditions: Conditions, seed: u64) -> u64 {
    let (world, corridor) = (farm.world(), Corridor::new(&Params::default(), &shield::defaults()));
    vehicle.reset(&world, Start { seed, ..Start::default() }, &conditions).unwrap();
    (0..2500).fold(0, |hash, step| {
        let measured = vehicle.sense(&world, &[]);
        let curvature = 0.03 + 0.05 * libm::sin(0.013 * f64::from(step) + measured.pose.yaw);
        let free_m = obstacle_distance(vehicle.scan(), curvature, false, &corridor);
        let report = vehicle.step(&world, &[Command { curvature, speed: 4.0 }; TICKS], None);
        let crushed_m2 = report.crushed_edge_m2 + report.crushed_crop_m2;
        report.fold_into(hash ^ (free_m.min(99.0) + crushed_m2).to_bits())
    })
}

#[test]
fn a_mission_follows_from_its_seeds_alone() {
    let (farm, conditions) = (busy_farm(), Conditions::WET.noisy(7));
    let mut vehicle = farm.start_at_speed(0.0);
    let first = digest(&farm, &mut vehicle, conditions, 1);
    assert_ne!(digest(&farm, &mut vehicle, conditions, 2), first);
    assert_ne!(digest(&farm, &mut vehicle, Conditions::WET.noisy(8), 1), first);
    digest(&Farm::default(), &mut vehicle, Conditions::shifted(3), 1);
    assert_eq!(digest(&farm, &mut vehicle, conditions, 1), first);

    let exact = digest(&farm, &mut vehicle, Conditions::DRY, 1);
    assert_eq!(
        digest(&farm, &mut vehicle, Conditions { hardware_seed: 5, ..Conditions::DRY }, 2),
        exact
    );
}

#[test]
fn a_mission_does_not_allocate() {
    let farm = busy_farm();
    let mut vehicle = Vehicle::new(&Params::default()).unwrap();
    let counted = allocation_counter::measure(|| {
        digest(&farm, &mut vehicle, Conditions::WET.noisy(1), 1);
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn sensor_noise_has_its_stated_mean_and_deviation() {
    let farm = Farm::default().among([(rectangle([12.5, -1.0], [13.0, 1.0]), 1.0)]);
    let conditions = Conditions { sensor_noise: 2.0, ..Conditions::DRY };
    let mut vehicle = farm.start(Pose::default(), 0.0, conditions);
    let mut errors = || {
        let measured = vehicle.sense(&farm.world(), &[]);
        let (Pose { x, y, yaw }, ranges_m) = (measured.pose, vehicle.scan().ranges_m());
        assert_eq!(ranges_m[180], f64::INFINITY);
        [x, y, yaw.to_degrees() / 10.0, measured.speed_mps, ranges_m[0] - 10.0]
    };
    let draws: Vec<_> = (0..10_000).map(|_| errors()).collect();
    for sensor in 0..5 {
        let mean = |power| draws.iter().map(|draw| draw[sensor].powi(power)).sum::<f64>() / 1e4;
        assert_near(mean(1), 0.0, 0.0015);
        assert_near(mean(2).sqrt(), 0.04, 0.001);
    }
}

#[test]
fn parameters_load_from_toml_and_errors_name_the_key() {
    let load = |text: &str| toml::from_str::<Params>(text);
    assert_eq!(load(&toml::to_string(&Params::default()).unwrap()).unwrap(), Params::default());
    let short = load("body.front_m = 2.6").unwrap();
    assert_eq!((short.body.front_m, short.body.rear_m, short.check()), (2.6, 0.5, Ok(())));
    assert!(load("drive.lag = 1").unwrap_err().to_string().contains("unknown field `lag`"));
    let error = Vehicle::new(&load("body.mass_kg = -3").unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "body.mass_kg must be from 5 to 50000, but is -3");
}

#[test]
fn each_parameter_is_checked() {
    for (table, keys) in toml::Table::try_from(Params::default()).unwrap() {
        let is_number = |value: &toml::Value| value.is_float() || value.is_integer();
        for (key, value) in keys.as_table().unwrap().iter().filter(|(_, value)| is_number(value)) {
            let (key, bad) = (format!("{table}.{key}"), if value.is_float() { "nan" } else { "0" });
            let params: Params = toml::from_str(&format!("{key} = {bad}")).unwrap();
            assert_eq!(params.check().unwrap_err().key, key);
        }
    }
}

#[test]
fn a_bad_start_or_condition_is_refused() {
    let farm = Farm::default();
    let mut vehicle = farm.start_at_speed(0.0);
    let mut key =
        |start, conditions| vehicle.reset(&farm.world(), start, &conditions).unwrap_err().key;
    let lost = Start { pose: Pose::new(Point::NAN, 0.0), ..Start::default() };
    assert_eq!(key(lost, Conditions::DRY), "start.x");
    assert_eq!(
        key(Start::default(), Conditions { soil_water: 9.0, ..Conditions::DRY }),
        "soil_water"
    );
}

#[test]
fn the_stop_cap_on_the_corridor_halts_the_vehicle_short_of_a_wall() {
    let walls = [[60.0, 61.0], [-21.0, -20.0]].map(|[a, b]| (rectangle([a, -9.0], [b, 9.0]), 1.0));
    let farm = Farm::default().among(walls).rising(-0.06);
    let (world, limits) = (farm.world(), shield::defaults());
    let corridor = Corridor::new(&Params::default(), &limits);
    for (seed, top_mps) in (0..20).zip([6.0, -1.5].into_iter().cycle()) {
        let conditions =
            Conditions { soil_water: 1.15, sensor_noise: 1.0, ..Conditions::shifted(seed) };
        let mut vehicle = farm.start(Pose::default(), top_mps, conditions);
        for _ in 0..300 {
            vehicle.sense(&world, &[]);
            let free_m = obstacle_distance(vehicle.scan(), 0.0, top_mps < 0.0, &corridor);
            let cap_mps = shield::stop_cap(&limits, free_m - limits.obstacle_margin);
            farm.drive(&mut vehicle, 0.0, top_mps.clamp(-cap_mps, cap_mps), 1);
        }
        let x = vehicle.report().pose.x;
        let gap_m = f64::min(60.0 - (x + 3.42), x - 0.5 + 20.0);
        assert!((1.2..1.6).contains(&gap_m), "{gap_m} m with seed {seed}");
    }
}

#[test]
fn each_vehicle_that_passes_the_check_drives_with_finite_results() {
    let (farm, mut random) = (busy_farm().rising(0.5), random(8));
    for seed in 0..300 {
        // The check names each value in turn, and the value goes to one end of its range.
        let mut table = toml::Table::try_from(Params::default()).unwrap();
        for (_, keys) in &mut table {
            let floats = keys.as_table_mut().unwrap().iter_mut().filter(|(_, v)| v.is_float());
            floats.for_each(|(_, value)| *value = [1e9, -1e9][random.random_range(0..2)].into());
        }
        let load = |table: &toml::Table| table.clone().try_into::<Params>().unwrap();
        while let Err(error) = load(&table).check() {
            let (name, key) = error.key.split_once('.').unwrap();
            table[name][key] = error.value.clamp(*error.range.start(), *error.range.end()).into();
        }
        let mut vehicle = Vehicle::new(&load(&table)).unwrap();
        let (soil_water, wire_spread) = (random.random_range(0.0..2.0), 2.0);
        let conditions = Conditions { soil_water, wire_spread, ..Conditions::shifted(seed) };
        let start = Start { pose: Pose::new(Point::ZERO, seed as f64), ..Start::default() };
        vehicle.reset(&farm.world(), start, &conditions).unwrap();
        for r in farm.drive(&mut vehicle, 1e300, 1e300, 60) {
            let all = [r.pose.x, r.pose.yaw, r.energy.fuel_j, r.slip, r.rut_m, r.crushed_edge_m2];
            assert!(all.iter().all(|value| value.is_finite()), "{r:?} of {table}");
            assert!(r.energy.ground_j() >= 0.0);
        }
    }
}

#[test]
fn the_manual_lists_each_default() {
    let manual = include_str!("../../../../docs/reference/simulator.md");
    let listed = manual.split("```").find_map(|block| block.strip_prefix("toml")).unwrap();
    let listed: toml::Table = listed.parse().unwrap();
    assert_eq!(listed["vehicle"], toml::Value::try_from(Params::default()).unwrap());
}
