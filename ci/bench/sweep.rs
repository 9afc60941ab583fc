//! The fleet benchmark's rows for the sweep, at places all over a farm.

use anyhow::Result;
use fieldproof::map::geometry::{angle, unit};
use fieldproof::map::land::Land;
use fieldproof::map::line::Station;
use fieldproof::map::{Map, Pose};
use fieldproof::sim::params::ScanSource;
use fieldproof::sim::{Command, Conditions, Object, Params, Start, TICKS, Vehicle, World};

use crate::common::best_seconds;

const PLACES: usize = 100;
/// The time at a place is the shortest of this many steps.
const STEPS: usize = 6;
const SPEED_MPS: f64 = 4.0;

/// People, bins and cars on a spiral, from 7 m to the reach.
fn crowd(around: &Station, count: usize) -> Vec<Object> {
    let object = |index: usize| {
        let (yaw, share) = (2.4 * index as f64, index as f64 / count as f64);
        let [x, y] = (around.at + unit(yaw) * (7.0 + 23.0 * share)).into();
        let (length_m, width_m, height_m) =
            [(0.4, 0.5, 1.7), (0.6, 0.6, 1.0), (4.4, 1.8, 1.5)][index % 3];
        Object { kind: "thing".into(), x, y, yaw, length_m, width_m, height_m, vx: 1.0, vy: 0.5 }
    };
    (0..count).map(object).collect()
}

pub fn print(map: &Map) -> Result<()> {
    let (land, edges) = (&map.land, map.graph.edges.iter().map(|edge| &edge.line));
    let Land { ground, obstacles, terrain, .. } = land;
    let world = World { ground, obstacles, terrain, edge: None };
    let lines = edges.chain(map.fields.iter().map(|field| &field.scouting.ring));
    let mut stations: Vec<&Station> = lines.flatten().collect();
    let walls = |station: &&Station| {
        let mut count = 0;
        land.obstacles.for_walls_near(station.at, 30.0, |_| count += 1);
        count
    };
    // The places are spread over all degrees of clutter, and start with the worst.
    stations.sort_by_cached_key(walls);
    let places = stations.iter().rev().step_by(stations.len().div_ceil(PLACES));
    for (name, objects, crops, conditions) in [
        ("the sweep", 0, false, Conditions::DRY),
        ("the sweep, crops", 0, true, Conditions::DRY),
        ("the sweep, 100 objects", 100, false, Conditions::DRY),
        ("the sweep, both and noise", 100, true, Conditions::DRY.noisy(1)),
    ] {
        let mut params = Params::default();
        (params.scan.source, params.scan.crops) = (ScanSource::Sweep, crops);
        let (mut vehicle, mut times_ms) = (Vehicle::new(&params)?, Vec::new());
        for place in places.clone() {
            let (pose, crowd) = (Pose::new(place.at, angle(place.heading)), crowd(place, objects));
            let start = Start { pose, speed_mps: SPEED_MPS, ..Start::default() };
            vehicle.reset(&world, start, &conditions)?;
            let mut step = || {
                vehicle.step(&world, &[Command { curvature: 0.05, speed: SPEED_MPS }; TICKS], None);
                vehicle.sense(&world, &crowd);
            };
            step();
            times_ms.push(1e3 * best_seconds(STEPS, step));
        }
        times_ms.sort_by(f64::total_cmp);
        let [median_ms, worst_ms] = [times_ms.len() / 2, times_ms.len() - 1].map(|at| times_ms[at]);
        println!("  {name:<40}{median_ms:>10.2} ms a step, {worst_ms:.2} at the worst place");
    }
    Ok(())
}
