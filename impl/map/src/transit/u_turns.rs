//! Three-point turns, where a way ends or gives no other means to turn round.

use rayon::prelude::*;

use super::graph::EdgeKind;
use super::network::{Link, Network, Port};
use crate::land::{Land, Purpose};
use crate::line::Station;
use crate::manoeuvre::manoeuvre;

/// A turn is sought this many stations back from a dead end.
const DEAD_END_REACH: usize = 60;
/// A way whose last stations have a link is no dead end.
const LINKED_END: usize = 16;

/// Adds a turn before each dead end that has room for one.
pub(super) fn turn_in_dead_ends(network: &mut Network, land: &Land) {
    let ways = (0..network.ways.len()).filter(|&way| network.ways[way].kind != EdgeKind::Home);
    let ports = ways.flat_map(|way| network.places_of(way)).flat_map(|place| place.ports());
    let ends: Vec<Port> = ports.filter(|&port| network.next(port).is_none()).collect();
    let turn = |end: &Port| {
        let before = || network.onwards(end.turned()).map(Port::turned);
        let goes_on =
            before().take(LINKED_END).any(|port| network.links_from(port).next().is_some());
        (!goes_on).then(|| first_u_turn(network, land, before().take(DEAD_END_REACH)))?
    };
    let turns: Vec<Link> = ends.par_iter().filter_map(turn).collect();
    turns.into_iter().for_each(|link| network.add_link(link));
}

/// The turn at the first of some ports that has room for one.
pub(super) fn first_u_turn(
    network: &Network,
    land: &Land,
    ports: impl Iterator<Item = Port>,
) -> Option<Link> {
    ports.step_by(4).find_map(|port| u_turn(network, land, port))
}

/// The cheapest Reeds-Shepp curve on permitted ground from a port to the same way, turned round.
fn u_turn(network: &Network, land: &Land, from: Port) -> Option<Link> {
    let start = network.station(from);
    if land.corridor_m(&start).iter().sum::<f64>() < network.radius_m + 1.0 {
        return None;
    }
    let ahead = network.onwards(from).map(Port::turned).take(9).step_by(4);
    let behind = network.onwards(from.turned()).take(9).step_by(4).skip(1);
    let ends: Vec<Port> = ahead.chain(behind).collect();
    let goals: Vec<Station> = ends.iter().map(|&to| network.station(to)).collect();
    let found = manoeuvre(land, Purpose::Transit, network.radius_m, &start, &goals)?;
    Some(Link { from, to: ends[found.goal], kind: EdgeKind::UTurn, line: found.line })
}
