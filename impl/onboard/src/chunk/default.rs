//! The reference driver's intent as a chunk: back on to the path, at the speed of the profile.

use fieldproof_checked::chunk::{self, Input, Station};
use fieldproof_checked::shield::stop_cap;

use super::checker::{Checker, Scene, command};
use super::{Chunk, MOST_STATIONS};
use crate::driver::{look_ahead_m, speed_and_cap};

/// The share of each limit that the chunk uses, so that rounding breaks no rule.
const SHARE: f64 = 0.999;
/// The stations are the distance of the driver's preview apart, within these bounds.
const GAP_M: [f64; 2] = [0.5, 1.0];
/// The chunk is this long even at the very end of a stretch.
const SHORTEST_M: f64 = 0.02;
/// The chunk comes back to its line no more steeply than this.
const STEEPEST: f64 = 0.25;
/// Each try to come back with the steering that the path leaves takes this much more room.
const STRETCHING: f64 = 1.5;

impl Checker {
    /// The chunk that goes over to a line, which is an offset at each arc length.
    pub fn chunk_along(&mut self, scene: &Scene, line: &dyn Fn(f64) -> f64) -> Chunk {
        let mut stations = spaced(scene);
        self.steer(scene, line, &mut stations);
        self.survey(scene, &stations);
        self.pace(scene, &mut stations);
        Chunk::new(stations)
    }

    /// A parabola from the vehicle that touches the line at the look-ahead, or as much later as the
    /// steering needs.
    fn steer(&mut self, scene: &Scene, line: &dyn Fn(f64) -> f64, stations: &mut [Station]) {
        let (params, senses) = (scene.params, scene.senses);
        let vehicle = scene.stretch().vehicle(params, senses);
        scene.stretch().ground(stations, &mut self.ground);
        let first_m = stations[0].arc_m;
        let error_m = vehicle.offset - line(first_m);
        let mut length_m = look_ahead_m(params, senses.measured, &senses.base.projection)
            .max(2.0 * error_m.abs() / STEEPEST);
        loop {
            length_m = length_m.min(chunk::RETURN_DISTANCE);
            for station in stations.iter_mut() {
                let left = (1.0 - (station.arc_m - first_m) / length_m).max(0.0);
                station.offset_m = line(station.arc_m) + error_m * left * left;
            }
            let input = Input { vehicle, stations, ground: &self.ground };
            let mut returning = (0..stations.len())
                .take_while(|&index| stations[index.saturating_sub(1)].arc_m < first_m + length_m);
            if length_m == chunk::RETURN_DISTANCE
                || returning.all(|index| input.sharpest(index) <= params.shield.max_curvature)
            {
                return;
            }
            length_m *= STRETCHING;
        }
    }

    /// The driver's speed at the second station, and the profile's from there on, within each limit.
    fn pace(&self, scene: &Scene, stations: &mut [Station]) {
        let (params, shield, stretch) = (scene.params, &scene.params.shield, scene.stretch());
        let vehicle = stretch.vehicle(params, scene.senses);
        let input = Input { vehicle, stations, ground: &self.ground };
        let (now_mps, asked_mps) = (vehicle.speed * stretch.direction, driver_mps(scene, stations));
        let slack_mps = SHARE * chunk::START_SPEED;
        let change = |index: usize, mps2: f64| 2.0 * SHARE * mps2 * input.way_to(index);

        let mut squares = [0.0; MOST_STATIONS];
        squares[0] = asked_mps.min(now_mps + slack_mps).max(now_mps - slack_mps).max(0.0).powi(2);
        for index in 1..stations.len() {
            let arc_m = stations[index].arc_m;
            let profile = || stretch.read(stretch.segment(arc_m), arc_m, |point| point.speed_mps);
            let wanted_mps = if index == 1 { asked_mps } else { profile() };
            squares[index] = (wanted_mps * wanted_mps)
                .min(squares[index - 1] + change(index, vehicle.max_acceleration))
                .max(squares[index - 1] - change(index, shield.envelope_deceleration));
        }
        let mut braking_from = f64::INFINITY;
        for index in (0..stations.len()).rev() {
            // A vehicle that moves at one station gets to the next, so that one needs its margin.
            let next = self.ground.get(index + 1).unwrap_or(&self.ground[index]);
            let limit_mps = input
                .speed_limit(shield, index)
                .min((shield.lateral_acceleration / input.sharpest(index)).sqrt())
                .min(stop_cap(shield, next.obstacle_distance - shield.obstacle_margin));
            squares[index] = squares[index].min((SHARE * limit_mps).powi(2)).min(braking_from);
            braking_from = squares[index] + change(index, shield.envelope_deceleration);
        }
        for index in 1..stations.len() {
            let gained = change(index, vehicle.max_acceleration);
            squares[index] = squares[index].min(squares[index - 1] + gained);
        }
        for (station, square) in stations.iter_mut().zip(squares) {
            station.speed_mps = 0.0 + stretch.direction * square.sqrt();
        }
    }
}

/// How fast the reference driver would go, without a sign, if it steered for the stations.
fn driver_mps(scene: &Scene, stations: &[Station]) -> f64 {
    let (stretch, arc_m) = (scene.stretch(), scene.senses.base.projection.arc_m);
    let ahead = &stretch.points[stretch.segment(arc_m)..];
    let curvature = command(scene, stations).curvature;
    speed_and_cap(scene.params, scene.senses.measured, ahead, arc_m, curvature).0.abs()
}

/// Evenly spaced stations from the vehicle on. If they get to the end of the stretch, one is on it
/// and one before it, at which the vehicle can still move.
fn spaced(scene: &Scene) -> Vec<Station> {
    let (end_m, senses) = (scene.stretch().end_m(), scene.senses);
    let first_m = senses.base.projection.arc_m.min(end_m - SHORTEST_M);
    let preview_m = scene.params.driver.preview_s * senses.measured.speed_mps.abs();
    let usual_m = preview_m.clamp(GAP_M[0], GAP_M[1]);
    let gaps = ((end_m - first_m) / usual_m).ceil().max(2.0);
    let arc_m = |index: usize| (first_m + (end_m - first_m) * (index as f64 / gaps)).min(end_m);
    (0..=(gaps as usize).min(MOST_STATIONS - 1))
        .map(|index| Station { arc_m: arc_m(index), ..Station::default() })
        .collect()
}
