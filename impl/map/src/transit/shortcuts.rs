//! Adds direct ways between loops that the tree of connectors joins only by a long detour.

use std::collections::BTreeSet;

use fieldproof_geometry::Point;
use pathfinding::directed::astar::astar;

use super::connectors::{Gap, add_connector};
use super::crossing::is_open_line;
use super::graph::EdgeKind;
use super::network::{Network, Way};

/// Loops this near to each other get a direct way, unless they share a lane or a connector.
const NEIGHBOURS_M: f64 = 50.0;
/// Loops further apart get one if the detour is this many times as long. That is only done on a
/// map without lanes: where there are lanes, the detour is the farm's own.
const DETOUR: f64 = 2.5;

pub(super) fn add(network: &mut Network, gaps: &[Gap]) {
    let mut neighbours = vec![BTreeSet::new(); network.ways.len()];
    for link in &network.links {
        neighbours[link.from.place.way].insert(link.to.place.way);
    }
    let middle =
        |way: &Way| way.stations.iter().map(|it| it.at).sum::<Point>() / way.stations.len() as f64;
    let middles: Vec<Point> = network.ways.iter().map(middle).collect();
    let has_lanes = network.ways.iter().any(|way| way.kind == EdgeKind::Lane);
    let mut near_enough = BTreeSet::new();
    for &(gap_m, one, other) in gaps.iter().take_while(|gap| gap.0 <= NEIGHBOURS_M || !has_lanes) {
        let ways = [one.way, other.way];
        if !ways.iter().all(|&way| network.ways[way].is_ring()) || near_enough.contains(&ways) {
            continue;
        }
        let [near_one, near_other] = ways.map(|way| &neighbours[way]);
        let is_served = match gap_m <= NEIGHBOURS_M {
            true => {
                near_one.contains(&other.way)
                    || near_one.intersection(near_other).any(|&way| !network.ways[way].is_ring())
            }
            false => is_near(&neighbours, &middles, ways),
        };
        let ends = [network.at(one), network.at(other)];
        if is_served {
            near_enough.insert(ways);
        } else if is_open_line(network.land, ends) {
            add_connector(network, &ends);
            neighbours[one.way].insert(other.way);
            neighbours[other.way].insert(one.way);
        }
    }
}

/// Whether two ways are joined without a long detour, judged roughly from the middle of each way.
fn is_near(neighbours: &[BTreeSet<usize>], middles: &[Point], [from, to]: [usize; 2]) -> bool {
    let metres = |one: usize, other: usize| middles[one].distance(middles[other]) as u64;
    let next = |&way: &usize| neighbours[way].iter().map(move |&next| (next, metres(way, next)));
    let found = astar(&from, next, |&way| metres(way, to), |&way| way == to);
    found.is_some_and(|(_, length_m)| length_m as f64 <= DETOUR * metres(from, to) as f64)
}
