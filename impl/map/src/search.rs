//! Finds a drivable line between poses where no single curve fits: A* over short arcs, ended by
//! an exact curve to a goal.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use crate::curves::dubins;
use crate::geometry::indexed;
use crate::land::{Land, Purpose, line_cost};
use crate::line::{Station, join, stations};
use crate::manoeuvre::SHORTEST_STRETCH_M;

/// A metre backwards counts as this many.
pub const BACKWARD_PRICE: f64 = 2.0;
/// A change of direction counts as this many metres.
pub const CUSP_PRICE_M: f64 = 10.0;
/// The metres of one arc.
const ARC_M: usize = 2;
/// Curves to goals are tried from this near.
const SHOT_M: f64 = 20.0;
const SHOTS: usize = 24;
/// The estimate overstates the rest of the way. That finds a line sooner, and nearly as good a one.
const GREED: f64 = 1.5;
/// A vehicle that starts too near to an obstacle, or on closed ground, has this many arcs to get
/// away, at this much more for each metre.
const ESCAPE_ARCS: u32 = 5;
const ESCAPE_PRICE: f64 = 10.0;

/// The rules of one search.
#[derive(Clone, Copy, Debug)]
pub struct Search<'a> {
    /// Where it is.
    pub land: &'a Land,
    /// Which ground the line may use.
    pub purpose: Purpose,
    /// The tightest turn.
    pub radius_m: f64,
    /// Whether the line may run backwards.
    pub may_reverse: bool,
    /// How many poses to try before giving up.
    pub states: usize,
}

/// A line from one of the starts to one of the goals.
#[derive(Clone, Debug)]
pub struct Found {
    /// The index of the start.
    pub start: usize,
    /// The index of the goal.
    pub goal: usize,
    /// The line, with both ends.
    pub line: Vec<Station>,
    /// Its cost, in metres of lane.
    pub cost: f64,
}

/// A pose, with the steering and the direction of the arc that led to it.
struct State {
    station: Station,
    cost: f64,
    arcs: u32,
    /// For a start, its own index.
    parent: usize,
}

impl Search<'_> {
    /// A line that ends forwards at a goal.
    pub fn find(&self, starts: &[Station], goals: &[Station]) -> Option<Found> {
        if goals.is_empty() {
            return None;
        }
        let places = indexed(goals.iter().map(|goal| goal.at));
        let rank = |state: &State| {
            let nearest = places.nearest_neighbor(&state.station.at.into())?;
            let rest_m = goals[nearest.data].at.distance(state.station.at);
            Some(Reverse((state.cost + GREED * rest_m).to_bits()))
        };
        let mut states: Vec<State> = (0..starts.len())
            .map(|parent| State { station: starts[parent], cost: 0.0, arcs: 0, parent })
            .collect();
        let mut open: BinaryHeap<_> =
            states.iter().map(|state| (rank(state), state.parent)).collect();
        let mut seen = FxHashSet::default();
        while let Some((_, index)) = open.pop().filter(|_| seen.len() < self.states) {
            let state = &states[index];
            if !seen.insert(lattice_cell(&state.station)) {
                continue;
            }
            let near = places.nearest_neighbor_iter_with_distance_2(&state.station.at.into());
            let near = near.take_while(|&(_, squared)| squared < SHOT_M * SHOT_M).take(SHOTS);
            let shots = near
                .filter_map(|(goal, _)| Some((goal.data, self.shot(state, &goals[goal.data])?)));
            if let Some((goal, (cost, last))) = shots.min_by(|a, b| a.1.0.total_cmp(&b.1.0)) {
                let (start, mut line) = read_back(&states, index);
                join(&mut line, last);
                return Some(Found { start, goal, line, cost });
            }
            for next in self.arcs_from(state, index) {
                open.push((rank(&next), states.len()));
                states.push(next);
            }
        }
        None
    }

    fn price(&self, station: &Station, arcs: u32) -> Option<f64> {
        let land = self.land;
        let usual = match self.may_reverse {
            true => land.manoeuvre_price(station, self.purpose),
            false => land.price(station, self.purpose),
        };
        let is_escaping = self.purpose == Purpose::Rejoin && arcs < ESCAPE_ARCS;
        usual.or_else(|| {
            let ground = || land.axle_price(station.at, station.heading, self.purpose);
            (is_escaping && land.body_is_free(station))
                .then(|| ESCAPE_PRICE + ground().unwrap_or(ESCAPE_PRICE))
        })
    }

    /// What it costs to go on from a state in a direction, if the vehicle can.
    fn shift_cost(&self, state: &State, backwards: bool) -> Option<f64> {
        if state.station.backwards == backwards {
            return Some(0.0);
        }
        (state.arcs == 0 || self.land.can_stop(&state.station)).then_some(CUSP_PRICE_M)
    }

    fn arcs_from(&self, state: &State, parent: usize) -> Vec<State> {
        let steps: &[f64] = if self.may_reverse { &[1.0, -1.0] } else { &[1.0] };
        let arc = |step_m: f64, lock: f64| {
            let shift = self.shift_cost(state, step_m < 0.0)?;
            let curvature = lock / self.radius_m;
            let arc = || state.station.arc(curvature, step_m).take(ARC_M + 1);
            // Where the vehicle stands already, it needs no leave to be.
            let stands = usize::from(self.purpose == Purpose::Rejoin && state.arcs == 0);
            let price = |station: &Station| self.price(station, state.arcs);
            let ground = stands as f64 + line_cost(arc().skip(stands), price)?;
            let steering = (curvature - state.station.curvature).abs() * self.radius_m;
            let travel = if step_m < 0.0 { BACKWARD_PRICE * ground } else { ground };
            let cost = state.cost + shift + travel + 0.5 * steering + 0.3 * lock.abs();
            Some(State { station: arc().last()?, cost, arcs: state.arcs + 1, parent })
        };
        let locks = [0.0, -0.5, 0.5, -1.0, 1.0];
        steps.iter().flat_map(|&step_m| locks.map(|lock| arc(step_m, lock))).flatten().collect()
    }

    /// The whole cost, and the last stations, of a direct curve to a goal.
    fn shot(&self, state: &State, goal: &Station) -> Option<(f64, Vec<Station>)> {
        let chord = goal.at - state.station.at;
        if chord.dot(state.station.heading) < 0.0 || chord.dot(goal.heading) < 0.0 {
            return None;
        }
        let curve = dubins(state.station.pose(), goal.pose(), self.radius_m)?;
        if !(SHORTEST_STRETCH_M..=1.6 * chord.length()).contains(&curve.length_m()) {
            return None;
        }
        let shift = self.shift_cost(state, false)?;
        // Ground that is dearer than an edge band is left by arcs, which take the shortest way off it.
        let price =
            |station: &Station| self.price(station, ESCAPE_ARCS).filter(|&price| price <= 4.0);
        let ground = line_cost(stations(&curve), price)?;
        Some((state.cost + shift + ground, stations(&curve).collect()))
    }
}

/// Poses in one cell count as the same.
fn lattice_cell(station: &Station) -> ([i32; 4], bool) {
    let [x, y] = station.at.floor().to_array();
    let [east, north] = (station.heading * 4.0).round().to_array();
    ([x, y, east, north].map(|value| value as i32), station.backwards)
}

fn read_back(states: &[State], last: usize) -> (usize, Vec<Station>) {
    let parent = |&index: &usize| (states[index].arcs > 0).then(|| states[index].parent);
    let mut order: Vec<usize> = std::iter::successors(Some(last), parent).collect();
    order.reverse();
    let mut line = vec![states[order[0]].station];
    for pair in order.windows(2) {
        let Station { curvature, backwards, .. } = states[pair[1]].station;
        let step_m = if backwards { -1.0 } else { 1.0 };
        join(&mut line, states[pair[0]].station.arc(curvature, step_m).take(ARC_M + 1));
    }
    (order[0], line)
}
