//! The lines from a pose on to the edges near it.

use std::f64::consts::FRAC_PI_6;

use fieldproof_checked::planner::INFEASIBLE;
use fieldproof_map::Map;
use fieldproof_map::curves::dubins;
use fieldproof_map::land::{Purpose, line_cost};
use fieldproof_map::line::{Station, between, stations};
use fieldproof_map::manoeuvre::{Found, manoeuvre};
use fieldproof_map::search::Search;

use crate::EdgeCosts;

/// The graph is joined within this distance beyond its nearest point.
const JOINING_M: f64 = 30.0;
/// A pose that is further from the graph is not on this farm.
const FURTHEST_M: f64 = 1000.0;
/// A turn with the reverse gear ends within this distance.
const MANOEUVRE_M: f64 = 16.0;
/// Each metre off the graph costs this much more, so that a route joins it soon.
const LEAVING_COST: f64 = 0.5;
/// A pose this near to an edge, in metres and in radians, is on it.
const ON_EDGE: f64 = 0.005;

/// Where the graph may be joined.
#[derive(Clone, Copy)]
pub(crate) struct Joints<'a> {
    pub edge_costs: &'a EdgeCosts,
    /// For each edge, the first of its stations that may be joined. If it is empty, all may.
    pub first: &'a [usize],
    /// While a goal costs this much or more, further joinings are sought.
    pub cost_limit: f64,
}

/// A station of an edge.
#[derive(Clone, Copy)]
pub(super) struct Joint {
    pub edge: usize,
    pub index: usize,
}

/// A line that ends at a joint.
pub(super) struct Joining {
    pub line: Vec<Station>,
    /// Its weight in metres of lane, for the choice between joinings.
    pub weight_m: f64,
    pub joint: Joint,
}

/// A pose, with the joints near it in the order of their edges.
pub(super) struct Around<'a> {
    pub map: &'a Map,
    pub edge_costs: &'a EdgeCosts,
    from: Station,
    joints: Vec<(Joint, Station)>,
}

impl<'a> Around<'a> {
    /// Takes the stations of open, forward edges that are about as near as the nearest.
    pub fn new(map: &'a Map, Joints { edge_costs, first, .. }: Joints<'a>, from: Station) -> Self {
        let (mut joints, mut reach_m) = (Vec::new(), FURTHEST_M);
        for (index, edge) in map.graph.edges.iter().enumerate() {
            if edge_costs.edges[index] == INFEASIBLE
                || edge.line[0].at.distance(from.at) - edge.length_m > reach_m
                || edge.line.iter().any(|station| station.backwards)
            {
                continue;
            }
            let first = first.get(index).copied().unwrap_or(0);
            for (at, &station) in edge.line.iter().enumerate().skip(first) {
                reach_m = reach_m.min(station.at.distance(from.at) + JOINING_M);
                joints.push((Joint { edge: index, index: at }, station));
            }
        }
        joints.retain(|(_, station)| station.at.distance(from.at) <= reach_m);
        Self { map, edge_costs, from, joints }
    }

    /// A step onwards along each edge that the pose is already on.
    pub fn along(&self) -> Vec<Joining> {
        let from = self.from;
        let onto = |&(joint, next): &(Joint, Station)| {
            let last = self.map.graph.edges[joint.edge].line[joint.index.checked_sub(1)?];
            let chord = next.at - last.at;
            let share = ((from.at - last.at).dot(chord) / chord.length_squared()).clamp(0.0, 1.0);
            let on = between(&last, &next, share);
            let weight_m = from.at.distance(next.at);
            let line = if weight_m < 1e-9 { vec![from] } else { vec![from, next] };
            (on.at.distance(from.at).max(on.heading.distance(from.heading)) <= ON_EDGE)
                .then_some(Joining { line, weight_m, joint })
        };
        self.joints.iter().filter_map(onto).collect()
    }

    /// For each edge, the best forward curve that meets it at 30 degrees or less.
    pub fn forwards(&self, purpose: Purpose) -> Vec<Joining> {
        let (land, radius_m) = (&self.map.land, self.map.turning.transit_radius_m);
        let cost = |station: &Station| Some(land.cost(station, purpose)? + LEAVING_COST);
        let onto = |(joint, goal): &(Joint, Station)| {
            let curve = dubins(self.from.pose(), goal.pose(), radius_m)?;
            let last = curve.segments().last()?;
            let is_gentle = (last.curvature * last.length_m).abs() <= FRAC_PI_6;
            Some((is_gentle.then(|| line_cost(stations(&curve), cost))??, curve, *joint))
        };
        let of_edge = |joints: &[(Joint, Station)]| {
            let net_m = |(weight_m, _, joint): &(f64, _, Joint)| weight_m - joint.index as f64;
            let curves = joints.iter().rev().step_by(2).filter_map(onto);
            let (weight_m, curve, joint) = curves.min_by(|a, b| net_m(a).total_cmp(&net_m(b)))?;
            Some(Joining { line: stations(&curve).collect(), weight_m, joint })
        };
        self.joints.chunk_by(|a, b| a.0.edge == b.0.edge).filter_map(of_edge).collect()
    }

    /// The best three-point turn, or the like, for each of the two directions.
    pub fn manoeuvres(&self, purpose: Purpose) -> Vec<Joining> {
        let (land, radius_m) = (&self.map.land, self.map.turning.transit_radius_m);
        self.both_directions(MANOEUVRE_M, |goals| {
            manoeuvre(land, purpose, radius_m, &self.from, goals)
        })
    }

    /// A line from hybrid A* for each of the two directions.
    pub fn searched(&self, purpose: Purpose, states: usize) -> Vec<Joining> {
        let (land, radius_m) = (&self.map.land, self.map.turning.transit_radius_m);
        let may_reverse = self.edge_costs.may_reverse;
        let search = Search { land, purpose, radius_m, may_reverse, states };
        self.both_directions(f64::INFINITY, |goals| search.find(&[self.from], goals))
    }

    /// One line on to the edges that run in the vehicle's direction, and one on to the others.
    fn both_directions(
        &self,
        reach_m: f64,
        find: impl Fn(&[Station]) -> Option<Found>,
    ) -> Vec<Joining> {
        let near = self.joints.iter().filter(|(joint, station)| {
            joint.index % 3 == 0 && station.at.distance(self.from.at) <= reach_m
        });
        let onto = |ahead: bool| {
            let is_ahead = |station: &Station| station.heading.dot(self.from.heading) >= 0.0;
            let near = near.clone().filter(|(_, station)| is_ahead(station) == ahead);
            let (joints, goals): (Vec<Joint>, Vec<Station>) = near.copied().unzip();
            let found = find(&goals)?;
            let weight_m = (1.0 + LEAVING_COST) * found.cost;
            Some(Joining { line: found.line, weight_m, joint: joints[found.goal] })
        };
        [true, false].into_iter().filter_map(onto).collect()
    }
}
