//! Makes a guide drivable: the cheapest lap that follows it where it can and bridges the rest.

use std::ops::Range;

use fieldproof_geometry::curves::dubins_all;
use fieldproof_geometry::line::{Station, join, stations};
use fieldproof_geometry::{Point, Pose};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::guide::limit_rise;
use super::outline::SURE_COVER_M;
use crate::land::{Land, Purpose};
use crate::search::Search;

/// A bridge starts and ends within this many usable stations of what it bridges.
const REACH: usize = 36;
/// Each metre off the guide costs this much more, so that a bridge is as short as it can be.
const LEAVING_COST: f64 = 0.7;
/// The cost of a radian of turning, in metres. It keeps corners plain.
const TURNING_COST_M: f64 = 8.0;
/// Enough for a bulb at the end of a narrow strip.
const MAX_TURN: f64 = 2.5 * std::f64::consts::PI;
const DETOUR_STATES: usize = 5000;
/// A lap gives up its searches after so many have failed.
const FAILED_DETOURS: usize = 2;
/// A short cut joins stations that are at most this many turning radii apart.
const SHORT_CUT_RADII: f64 = 3.5;
/// Each so many stations may be the end of a short cut.
const SHORT_CUT_STRIDE: usize = 3;

/// The inputs of one lap.
pub(super) struct Lap<'a> {
    pub land: &'a Land,
    pub radius_m: f64,
    pub guide: &'a [Station],
    /// The checkpoints beside each station of the guide.
    pub checkpoints: &'a [Vec<Point>],
    /// The penalty for each checkpoint that is left uncovered, in metres of driving.
    pub miss_penalty_m: f64,
    /// Whether it may leave out a whole finger of the field, in which it could not turn.
    pub cuts_short: bool,
}

/// The cheapest line found to one usable station.
#[derive(Clone)]
struct Arrival {
    cost: f64,
    from: usize,
    /// Empty for a step along the guide.
    bridge: Vec<Station>,
}

/// A station of the guide that the vehicle can pass.
struct Usable {
    /// Its index in the guide, which counts on past the end.
    index: usize,
    station: Station,
    pose: Pose,
    cost_per_m: f64,
}

impl Lap<'_> {
    /// The closed lap, or the place at which it is blocked. It starts among some of the stations.
    pub fn drive(&self, start_among: Range<usize>) -> Result<Vec<Station>, Point> {
        let usable = self.usable(start_among.clone()).ok_or(self.guide[start_among.start].at)?;
        let ends = usable.iter().enumerate().step_by(SHORT_CUT_STRIDE).filter(|_| self.cuts_short);
        let ends = ends.map(|(index, end)| GeomWithData::new(end.station.at.to_array(), index));
        let ends = RTree::bulk_load(ends.collect());
        let unreached = Arrival { cost: f64::INFINITY, from: 0, bridge: Vec::new() };
        let mut best = vec![unreached; usable.len()];
        best[0].cost = 0.0;
        let (mut after_gap, mut reached, mut searched, mut failures) = (0, 0, 0, 0);
        for to in 1..usable.len() {
            if usable[to].index == usable[to - 1].index + 1 {
                let step_m = usable[to].station.at.distance(usable[to - 1].station.at);
                let cost = best[to - 1].cost + step_m * usable[to].cost_per_m;
                best[to] = Arrival { cost, from: to - 1, bridge: Vec::new() };
            } else {
                after_gap = to;
            }
            if to < after_gap + REACH {
                for from in (after_gap.min(reached + 1).saturating_sub(REACH)..after_gap).rev() {
                    self.try_bridge(&usable, &mut best, from, to);
                }
            }
            if to % SHORT_CUT_STRIDE == 0 && best[to].cost.is_infinite() {
                let reach_m = SHORT_CUT_RADII * self.radius_m;
                let near =
                    ends.locate_within_distance(usable[to].station.at.into(), reach_m.powi(2));
                for from in near.map(|end| end.data).filter(|&from| from < after_gap) {
                    self.try_bridge(&usable, &mut best, from, to);
                }
            }
            let is_stuck = to >= reached.max(searched) + REACH || to + 1 == usable.len();
            if best[to].cost.is_infinite() && is_stuck && failures < FAILED_DETOURS {
                searched = to;
                match self.detour(&usable, &best, reached.saturating_sub(REACH)..reached + 1, to) {
                    Some(arrival) => best[to] = arrival,
                    None if self.cuts_short => failures += 1,
                    None => break,
                }
            }
            if best[to].cost.is_finite() {
                reached = to;
            }
        }
        if reached + 1 < usable.len() {
            return Err(self.guide[(usable[reached].index + 1) % self.guide.len()].at);
        }
        Ok(read_back(&usable, best))
    }

    /// The usable stations of one lap, from the one among some that is furthest from a gap.
    fn usable(&self, start_among: Range<usize>) -> Option<Vec<Usable>> {
        let count = self.guide.len();
        let cost = |station: &Station| match station.curvature.abs() * self.radius_m <= 1.0 {
            true => self.land.cost(station, Purpose::Loop),
            false => None,
        };
        let costs: Vec<Option<f64>> = self.guide.iter().map(cost).collect();
        let mut room: Vec<usize> = costs.iter().map(|cost| cost.map_or(0, |_| count)).collect();
        limit_rise(&mut room, 1, usize::min);
        let start = start_among.max_by_key(|&at| room[at]).filter(|&at| room[at] > 0)?;
        let usable = (start..=start + count).filter_map(|index| {
            let station = self.guide[index % count];
            Some(Usable { index, station, pose: station.pose(), cost_per_m: costs[index % count]? })
        });
        Some(usable.collect())
    }

    fn try_bridge(&self, usable: &[Usable], best: &mut [Arrival], from: usize, to: usize) {
        let (start, end) = (&usable[from], &usable[to]);
        let least_turn = start.station.heading.distance(end.station.heading);
        // A bridge costs no less in ground than the guide would, so that it cuts no corner deeply.
        let guide_ground = (end.index - start.index) as f64 * start.cost_per_m.min(end.cost_per_m);
        let cost = |length_m: f64, turn: f64, ground: f64| {
            LEAVING_COST * length_m + TURNING_COST_M * turn + ground.max(guide_ground)
        };
        let (before, chord_m) = (best[from].cost, start.station.at.distance(end.station.at));
        // From the start of a lap to its end, a bridge of no length would be no lap.
        if chord_m == 0.0 || before + cost(chord_m, least_turn, chord_m) >= best[to].cost {
            return;
        }
        for curve in dubins_all(start.pose, end.pose, self.radius_m) {
            let turns = curve.segments().iter().map(|part| (part.curvature * part.length_m).abs());
            let (length_m, turn) = (curve.length_m(), turns.sum());
            if before + cost(length_m, turn, length_m) >= best[to].cost || turn > MAX_TURN {
                continue;
            }
            let Some(ground) = self.land.curve_cost(&curve, Purpose::Loop) else { continue };
            let bridge: Vec<Station> = stations(&curve).collect();
            let missed = self.missed(&bridge, start.index..end.index);
            let cost = before + cost(length_m, turn, ground) + missed;
            if cost < best[to].cost {
                best[to] = Arrival { cost, from, bridge };
            }
        }
    }

    /// The penalty for the checkpoints that a bridge leaves uncovered.
    fn missed(&self, bridge: &[Station], passed: Range<usize>) -> f64 {
        let checkpoints =
            passed.flat_map(|index| &self.checkpoints[index % self.guide.len()]).copied();
        let is_far = |at: Point, station: &Station| {
            station.at.distance_squared(at) > SURE_COVER_M * SURE_COVER_M
        };
        let missed = checkpoints.filter(|&at| bridge.iter().all(|station| is_far(at, station)));
        missed.count() as f64 * self.miss_penalty_m
    }

    /// A line from hybrid A* round what no single curve passes.
    fn detour(
        &self,
        usable: &[Usable],
        best: &[Arrival],
        starts: Range<usize>,
        to: usize,
    ) -> Option<Arrival> {
        let starts: Vec<usize> =
            starts.rev().step_by(3).filter(|&at| best[at].cost.is_finite()).collect();
        let (land, purpose, radius_m) = (self.land, Purpose::Loop, self.radius_m);
        let search = Search { land, purpose, radius_m, may_reverse: false, states: DETOUR_STATES };
        let from: Vec<Station> = starts.iter().map(|&at| usable[at].station).collect();
        let found = search.find(&from, &[usable[to].station])?;
        let from = starts[found.start];
        let missed = self.missed(&found.line, usable[from].index..usable[to].index);
        Some(Arrival { cost: best[from].cost + found.cost + missed, from, bridge: found.line })
    }
}

fn read_back(usable: &[Usable], mut best: Vec<Arrival>) -> Vec<Station> {
    let earlier = |&to: &usize| (to > 0).then(|| best[to].from);
    let mut order = Vec::from_iter(std::iter::successors(Some(usable.len() - 1), earlier));
    order.pop();
    let mut lap = vec![usable[0].station];
    for to in order.into_iter().rev() {
        match std::mem::take(&mut best[to].bridge) {
            bridge if bridge.is_empty() => lap.push(usable[to].station),
            bridge => join(&mut lap, bridge),
        }
    }
    lap
}
