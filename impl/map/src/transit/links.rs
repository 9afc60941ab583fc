//! The forward curves by which the vehicle changes ways at a junction.

use std::ops::Range;

use fieldproof_geometry::Point;
use fieldproof_geometry::curves::dubins_all;
use fieldproof_geometry::line::{Station, stations};
use rayon::prelude::*;

use super::biarc::Biarc;
use super::graph::EdgeKind;
use super::junctions::junctions;
use super::network::{Link, Network, Place, Port};
use crate::edition::Edition;
use crate::land::Purpose;

/// Links start and end within this many search radii of their junction.
const JUNCTION_RADII: f64 = 3.2;
/// Among more passes of lanes than this, as in a grid, only those that meet at a junction are linked.
const CROWD: usize = 4;
const MEETING_M: f64 = 5.0;
/// Each metre of a link costs this much more than one on a way, which keeps links short.
const LEAVING_COST: f64 = 0.3;

/// The ports of one way as it passes a junction, each with the cost of driving up to it.
type Pass = Vec<(Port, Station, f64)>;

/// Links some ways with each other and with all earlier ones.
pub(super) fn link_ways(network: &mut Network, ways: Range<usize>) {
    let junctions = junctions(network, ways);
    let links: Vec<Link> =
        junctions.par_iter().flat_map_iter(|&at| links_at(network, at)).collect();
    network.add_links(links);
}

fn links_at(network: &Network, at: Point) -> Vec<Link> {
    let mut passes = passes(network, at, JUNCTION_RADII * network.land.turning.search_radius_m());
    let is_lane = |[pass, _]: &[Pass; 2]| network.ways[pass[0].0.place.way].kind == EdgeKind::Lane;
    let is_crowded = passes.iter().filter(|pass| is_lane(pass)).count() > CROWD;
    if network.edition == Edition::Current && is_crowded {
        let meets = |pass: &Pass| pass.iter().any(|(_, it, _)| it.at.distance(at) < MEETING_M);
        passes.retain(|pass| !is_lane(pass) || meets(&pass[0]));
    }
    let is_loop = |pass: usize| network.ways[passes[pass][0][0].0.place.way].is_ring();
    // Each link can be driven in both directions, so each pair is looked at once.
    let pairs = (0..passes.len()).flat_map(|one| (0..one).map(move |other| [one, other]));
    let (of_loops, of_lanes): (Vec<_>, Vec<_>) =
        pairs.partition(|pair| pair.map(is_loop) == [true; 2]);
    let link = |[one, other]: [usize; 2]| {
        let directions =
            passes[one].iter().flat_map(|from| passes[other].iter().map(move |to| (from, to)));
        Vec::from_iter(directions.filter_map(|(from, to)| best_link(network, from, to)))
    };
    let mut links = Vec::new();
    let mut lanes_of = vec![Vec::new(); passes.len()];
    for [one, other] in of_lanes {
        let found = link([one, other]);
        if found.len() >= 2 {
            lanes_of[one].push(other);
            lanes_of[other].push(one);
        }
        links.extend(found);
    }
    // Two loops that both join one lane here need no links of their own.
    let share_a_lane = |&[one, other]: &[usize; 2]| {
        lanes_of[one].iter().any(|lane| lanes_of[other].contains(lane))
    };
    links.extend(of_loops.into_iter().filter(|pair| !share_a_lane(pair)).flat_map(link));
    links
}

/// The unbroken stretches of way near a point, each in both directions.
fn passes(network: &Network, at: Point, reach_m: f64) -> Vec<[Pass; 2]> {
    let is_linked = |place: &Place| network.is_linkable(*place);
    let mut places: Vec<Place> = network.places_near(at, reach_m).filter(is_linked).collect();
    places.sort_unstable();
    let is_near = |port: &Port| places.binary_search(&port.place).is_ok();
    let mut passes = Vec::new();
    for of_way in places.chunk_by(|a, b| a.way == b.way) {
        let ports = of_way.iter().map(|&place| Port { place, along: true });
        let is_first = |port: &Port| !network.next(port.turned()).is_some_and(|it| is_near(&it));
        let mut firsts: Vec<Port> = ports.clone().filter(is_first).collect();
        if firsts.is_empty() {
            // A small loop that lies near as a whole.
            firsts.extend(ports.take(1));
        }
        for first in firsts {
            let along: Vec<Port> =
                network.onwards(first).take_while(is_near).take(of_way.len()).collect();
            let against = along.iter().rev().map(|port| port.turned()).collect();
            passes.push([along, against].map(|ports| pass(network, ports)));
        }
    }
    passes
}

fn pass(network: &Network, ports: Vec<Port>) -> Pass {
    let costs = ports.into_iter().scan(0.0, |cost, port| {
        *cost += network.ways[port.place.way].costs[port.place.index]?;
        Some((port, network.station(port), *cost))
    });
    let mut pass: Pass = costs.collect();
    // Each other station is enough, and neighbouring junctions then agree on their links.
    if pass.len() > 4 {
        pass.retain(|(port, ..)| port.place.index % 2 == 0);
    }
    pass
}

/// The link that gets from the start of one pass to the end of another most cheaply.
fn best_link(network: &Network, from: &Pass, to: &Pass) -> Option<Link> {
    let mut candidates = Vec::new();
    for (start_port, start, before) in from {
        for (end_port, end, saved) in to {
            let Some(biarc) = Biarc::between(start, end, 1.0 / network.radius_m) else { continue };
            let ground = network.land.ground.at(biarc.joint).class;
            let Some(cost_per_m) = Purpose::Transit.cost(ground) else { continue };
            let cost = before + biarc.cost(cost_per_m + LEAVING_COST) - saved;
            candidates.push((cost, biarc, start, *start_port, *end_port));
        }
    }
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
    candidates.into_iter().find_map(|(_, biarc, start, from, to)| {
        let curve = biarc.curve(start);
        network.land.curve_cost(&curve, Purpose::Transit)?;
        // Links are most of the memory of a large map.
        let line = stations(&curve).collect::<Box<[_]>>().into_vec();
        Some(Link { from, to, kind: EdgeKind::Turn, line })
    })
}

/// A wide turn from a port back on to the way by which the vehicle came to it.
///
/// A link joins a loop after the junction and leaves it before, so without this a vehicle that has
/// closed its loop would drive most of a second one.
pub(super) fn turn_back(network: &Network, from: Port, came_by: Port) -> Option<Link> {
    let radius_m = network.land.turning.search_radius_m();
    let start = network.station(from).pose();
    let candidates = network.onwards(came_by.turned()).take((5.0 * radius_m) as usize);
    let curves = candidates.enumerate().step_by(3).flat_map(|(saved, to)| {
        let curves = dubins_all(start, network.station(to).pose(), network.radius_m);
        curves.filter(|curve| curve.length_m() < 9.0 * radius_m).filter_map(move |curve| {
            let cost = network.land.curve_cost(&curve, Purpose::Transit)?;
            Some((cost + LEAVING_COST * curve.length_m() - saved as f64, curve, to))
        })
    });
    let (_, curve, to) = curves.min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(Link { from, to, kind: EdgeKind::Turn, line: stations(&curve).collect() })
}
