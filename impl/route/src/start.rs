//! How a route gets from where the vehicle stands on to the graph.

use std::f64::consts::{FRAC_PI_4, FRAC_PI_6};

use fieldproof_checked::planner::INFEASIBLE;
use fieldproof_map::curves::dubins;
use fieldproof_map::geometry::wrap;
use fieldproof_map::land::{Purpose, line_cost};
use fieldproof_map::line::{Station, join, length_m, stations};
use fieldproof_map::search::Search;
use fieldproof_map::{Map, Pose};

use crate::{Error, Prices};

/// A vehicle this near to home, and headed within 45 degrees of it, starts from home.
const AT_HOME_M: f64 = 5.0;
/// The graph is joined within this distance beyond its nearest point.
const JOINING_M: f64 = 30.0;
/// The longest reverse stretch before a route.
pub const LONGEST_BACK_OFF_M: f64 = 50.0;
const SEARCH_STATES: usize = 60_000;

/// Where a route starts.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Start {
    /// At home.
    #[default]
    Home,
    /// Anywhere.
    Pose {
        /// Where the vehicle stands.
        pose: Pose,
        /// How far it reverses before it goes on.
        back_off_m: f64,
        /// The poses by which it came, the oldest first. It reverses along them, and straight
        /// where they end.
        track: Vec<Pose>,
    },
}

/// One way on to the graph.
#[derive(Clone, Debug)]
pub(crate) struct Departure {
    pub line: Vec<Station>,
    pub node: usize,
    pub cost: f64,
}

/// A station of an edge.
#[derive(Clone, Copy)]
struct Joint {
    edge: usize,
    index: usize,
}

/// The ways from a start on to the graph, so that a route can take the one that suits it.
pub(crate) fn departures(
    map: &Map,
    prices: &Prices,
    start: &Start,
) -> Result<Vec<Departure>, Error> {
    let home = &map.home;
    let from_home = || {
        Ok(vec![Departure { line: vec![map.graph.nodes[home.start]], node: home.start, cost: 0.0 }])
    };
    let Start::Pose { pose, back_off_m, track } = start else { return from_home() };
    let is_finite = |pose: &Pose| pose.at().is_finite() && pose.yaw.is_finite();
    if !is_finite(pose)
        || !track.iter().all(is_finite)
        || !(0.0..=LONGEST_BACK_OFF_M).contains(back_off_m)
    {
        return Err(Error::BadStart);
    }
    let is_home = pose.at().distance(home.pose.at()) <= AT_HOME_M
        && wrap(pose.yaw - home.pose.yaw).abs() <= FRAC_PI_4;
    if is_home && *back_off_m == 0.0 {
        return from_home();
    }
    let back = back_off(*pose, *back_off_m, track, 1.0 / map.turning.transit_radius_m);
    if !back.iter().all(|station| map.land.body_is_free(station)) {
        return Err(Error::Touching);
    }
    let from = Station { backwards: false, ..back[back.len() - 1] };
    let joints = joints_near(map, prices, &from);
    let joinings = direct(map, &from, &joints).into_iter().chain(searched(map, &from, &joints));
    let depart = |(joining, cost_m, joint): (Vec<Station>, f64, Joint)| {
        let edge = &map.graph.edges[joint.edge];
        let rest = &edge.line[joint.index..];
        let mut line = back.clone();
        join(&mut line, joining);
        join(&mut line, rest.iter().copied());
        let cost = prices.metre * (back_off_m + cost_m)
            + prices.edges[joint.edge] * length_m(rest) / edge.length_m;
        Departure { line, node: edge.to, cost }
    };
    Some(joinings.map(depart).collect::<Vec<_>>())
        .filter(|found| !found.is_empty())
        .ok_or(Error::Stranded)
}

/// The reverse stretch from a pose. It steers as the track did, as far as the vehicle can.
fn back_off(pose: Pose, distance_m: f64, track: &[Pose], max_curvature: f64) -> Vec<Station> {
    let steps = distance_m.ceil();
    let mut line = vec![Station::new(pose)];
    let mut behind = track.iter().rev().peekable();
    for _ in 0..steps as usize {
        let here = line[line.len() - 1];
        while behind.next_if(|earlier| (here.at - earlier.at()).dot(here.heading) < 2.0).is_some() {
        }
        let curvature = behind.peek().map_or(0.0, |earlier| {
            let chord = earlier.at() - here.at;
            2.0 * here.heading.perp_dot(chord) / chord.length_squared()
        });
        join(
            &mut line,
            here.arc(curvature.clamp(-max_curvature, max_curvature), -distance_m / steps).take(2),
        );
    }
    line
}

/// The stations of forward edges that are about as near as the nearest, in the order of the edges.
fn joints_near(map: &Map, prices: &Prices, from: &Station) -> Vec<Joint> {
    let edges = map.graph.edges.iter().enumerate();
    let open = edges.filter(|&(index, edge)| {
        prices.edges[index] != INFEASIBLE && edge.line.iter().all(|station| !station.backwards)
    });
    let joints =
        open.flat_map(|(edge, open)| (0..open.line.len()).map(move |index| Joint { edge, index }));
    let distance_m = |&joint: &Joint| station(map, joint).at.distance(from.at);
    let nearest_m = joints.clone().map(|joint| distance_m(&joint)).fold(f64::INFINITY, f64::min);
    joints.filter(|joint| distance_m(joint) <= nearest_m + JOINING_M).collect()
}

fn station(map: &Map, joint: Joint) -> Station {
    map.graph.edges[joint.edge].line[joint.index]
}

/// For each edge, the first forward curve on to it that meets it at 30 degrees or less.
fn direct(map: &Map, from: &Station, joints: &[Joint]) -> Vec<(Vec<Station>, f64, Joint)> {
    let onto = |&joint: &Joint| {
        let curve = dubins(from.pose(), station(map, joint).pose(), map.turning.transit_radius_m)?;
        let last_turn = curve.segments().last().map_or(0.0, |last| last.curvature * last.length_m);
        let cost_m = (last_turn.abs() <= FRAC_PI_6).then(|| {
            line_cost(stations(&curve), |station| map.land.price(station, Purpose::Rejoin))
        })??;
        Some((cost_m, curve, joint))
    };
    let of_edge = |joints: &[Joint]| {
        let worth = |(cost_m, _, joint): &(f64, _, Joint)| cost_m - joint.index as f64;
        let (cost_m, curve, joint) =
            joints.iter().filter_map(onto).min_by(|a, b| worth(a).total_cmp(&worth(b)))?;
        Some((stations(&curve).collect(), cost_m, joint))
    };
    joints.chunk_by(|a, b| a.edge == b.edge).filter_map(of_edge).collect()
}

/// A manoeuvre on to the edges that run the way of the vehicle, and one on to the others.
fn searched(map: &Map, from: &Station, joints: &[Joint]) -> Vec<(Vec<Station>, f64, Joint)> {
    let search = Search {
        land: &map.land,
        purpose: Purpose::Rejoin,
        radius_m: map.turning.transit_radius_m,
        may_reverse: true,
        states: SEARCH_STATES,
    };
    let (ahead, round): (Vec<Joint>, Vec<Joint>) =
        joints.iter().partition(|&&joint| station(map, joint).heading.dot(from.heading) >= 0.0);
    let onto = |joints: Vec<Joint>| {
        let goals: Vec<Station> = joints.iter().map(|&joint| station(map, joint)).collect();
        let found = search.find(&[*from], Some(&goals).filter(|goals| !goals.is_empty())?)?;
        Some((found.line, found.cost, joints[found.goal]))
    };
    [ahead, round].into_iter().filter_map(onto).collect()
}
