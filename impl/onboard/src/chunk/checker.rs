//! Puts the chunks of a step before the checked rules, and turns the first good one into a command.

use fieldproof_checked::chain::Proposal;
use fieldproof_checked::chunk::{self, Breach, Ground, Input, Station};
use fieldproof_checked::number::clamp;
use fieldproof_checked::residual::Command;
use fieldproof_checked::shield::stop_distance;
use fieldproof_map::Point;

use super::stretch::{Stretch, around, sample};
use super::{MAX_CHUNKS, MOST_STATIONS, Refusal, Verdict};
use crate::corridor::{Corridor, Piece, obstacle_distance_along};
use crate::course::Course;
use crate::decision::{ControlRequest, Senses};
use crate::driver::{look_ahead_m, pursuit};
use crate::observer::{Call, Observer};
use crate::params::Params;

/// The line that is swept through the scan has an arc for each such length of the path.
const PIECE_M: f64 = 1.0;
/// The swept line has at most this many arcs, whatever reach a scan claims.
const MAX_PIECES: usize = 1000;
/// The speed is read one station ahead, but no further than this.
const LONGEST_SAMPLE_M: f64 = 2.0;

/// The verdicts of the last step, and memory that the next one uses again.
#[derive(Clone, Debug, Default)]
pub(crate) struct Checker {
    pub verdicts: Vec<Verdict>,
    pub(super) ground: Vec<Ground>,
    line: Vec<Piece>,
}

/// What a chunk is judged by.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub params: &'a Params,
    pub corridor: &'a Corridor,
    pub course: &'a Course,
    pub senses: Senses<'a>,
}

impl<'a> Scene<'a> {
    pub(super) fn stretch(&self) -> Stretch<'a> {
        Stretch::of(self.course, self.senses.base.stretch)
    }
}

impl Checker {
    /// Gives each chunk of a request its verdict, and answers with what goes into the chain.
    #[inline(never)]
    pub fn choose(
        &mut self,
        scene: &Scene,
        time_s: f64,
        request: &ControlRequest,
        observer: &mut impl Observer,
    ) -> Proposal {
        let mut chosen = (request.proposal == Proposal::Stop).then_some(Proposal::Stop);
        for (place, chunk) in request.chunks.iter().enumerate() {
            let is_in_time = time_s <= chunk.deadline_s;
            let verdict = if place >= MAX_CHUNKS {
                Verdict::TooMany
            } else if !is_in_time {
                Verdict::Late
            } else if let Some(breach) = self.check(scene, &chunk.stations, observer) {
                Verdict::Refused(refusal(scene, &chunk.stations, breach))
            } else {
                let drives = chosen.is_none();
                chosen.get_or_insert_with(|| Proposal::Command(command(scene, &chunk.stations)));
                Verdict::Accepted { drives }
            };
            self.verdicts.push(verdict);
        }
        chosen.unwrap_or(request.proposal)
    }

    fn check(
        &mut self,
        scene: &Scene,
        stations: &[Station],
        observer: &mut impl Observer,
    ) -> Option<Breach> {
        self.survey(scene, stations);
        let vehicle = scene.stretch().vehicle(scene.params, scene.senses);
        let input = Input { vehicle, stations, ground: &self.ground };
        let output = chunk::first_breach(&scene.params.shield, &input);
        observer.call(Call::Chunk { input: &input, output });
        output
    }

    /// Reads the path and the scan along any stations. With a wrong count there is no ground.
    pub(super) fn survey(&mut self, scene: &Scene, stations: &[Station]) {
        if !(2..=MOST_STATIONS).contains(&stations.len()) {
            return self.ground.clear();
        }
        let (stretch, scan) = (scene.stretch(), scene.senses.scan);
        stretch.ground(stations, &mut self.ground);
        self.lay_line(scene, stations);
        let free_m =
            obstacle_distance_along(scan, &self.line, stretch.direction < 0.0, scene.corridor)
                - scene.senses.driven_since_scan_m();
        for (ground, station) in self.ground.iter_mut().zip(stations) {
            ground.obstacle_distance =
                free_m - distance_along_m(&self.line, station.arc_m - stations[0].arc_m);
        }
    }

    /// The chunk as the scan sees it, as far as that reaches. Past the last station it keeps its
    /// offset for the length of a stop.
    fn lay_line(&mut self, scene: &Scene, stations: &[Station]) {
        let (stretch, Senses { measured, scan, .. }) = (scene.stretch(), scene.senses);
        let (shield, first_m) = (&scene.params.shield, stations[0].arc_m);
        let last_m = clamp(stations[stations.len() - 1].arc_m, first_m, stretch.end_m());
        let top_mps = shield.max_speed.max(-shield.min_speed);
        let stop_m = shield.obstacle_margin + stop_distance(shield, top_mps);
        let turn_back = measured.pose.heading() * Point::new(1.0, -1.0);
        let lock = 2.0 * shield.max_curvature;
        let pose = |arc_m: f64| {
            let (at, travel) = stretch.frame(arc_m);
            let offset_m = |arc_m: f64| sample(stations, arc_m).offset_m;
            let (from_m, to_m) = ((arc_m - 0.5 * PIECE_M).max(first_m), arc_m + 0.5 * PIECE_M);
            let slope = (offset_m(to_m) - offset_m(from_m)) / (to_m - from_m);
            let curvature = stretch.direction * stretch.points[stretch.segment(arc_m)].curvature;
            let along = Point::new(1.0 - curvature * offset_m(arc_m), slope).normalize();
            let at = at + travel.perp() * offset_m(arc_m) - measured.pose.at();
            (turn_back.rotate(at), turn_back.rotate(travel.rotate(along)))
        };
        self.line.clear();
        let (mut start_m, mut beyond_m, (mut at, mut travel)) = (0.0, 0.0, pose(first_m));
        while start_m <= scan.reach_m && beyond_m <= stop_m && self.line.len() < MAX_PIECES {
            let from_m = first_m + PIECE_M * self.line.len() as f64;
            let (next_at, next_travel) = pose(from_m + PIECE_M);
            let length_m = at.distance(next_at);
            let curvature = clamp(travel.perp_dot(next_travel) / length_m, -lock, lock);
            self.line.push(Piece { at, travel, curvature, start_m, length_m });
            beyond_m += if from_m >= last_m { length_m } else { 0.0 };
            (start_m, at, travel) = (start_m + length_m, next_at, next_travel);
        }
    }
}

/// The distance along a line to where it has passed some length of the path.
fn distance_along_m(line: &[Piece], path_m: f64) -> f64 {
    let pieces = path_m / PIECE_M;
    let index = (pieces as usize).min(line.len().saturating_sub(1));
    line.get(index)
        .map_or(f64::NAN, |piece| piece.start_m + (pieces - index as f64) * piece.length_m)
}

/// Pure pursuit of the chunk's point at the driver's look-ahead, at its speed one station ahead.
pub(super) fn command(scene: &Scene, stations: &[Station]) -> Command {
    let Senses { base, measured, .. } = scene.senses;
    let arc_m = base.projection.arc_m;
    let aim = sample(stations, arc_m + look_ahead_m(scene.params, measured, &base.projection));
    let (from, to) = around(stations, arc_m);
    Command {
        curvature: pursuit(scene.params, measured, scene.stretch().place(aim.arc_m, aim.offset_m)),
        speed: sample(stations, arc_m + (to.arc_m - from.arc_m).min(LONGEST_SAMPLE_M)).speed_mps,
    }
}

fn refusal(scene: &Scene, stations: &[Station], breach: Breach) -> Refusal {
    let Breach { rule, index, quantity, value, limit } = breach;
    let point = stations.get(index).map(|at| scene.stretch().place(at.arc_m, at.offset_m));
    let point = point.filter(|point| point.is_finite()).map(Into::into);
    Refusal { rule, index, point, quantity, value, limit }
}
