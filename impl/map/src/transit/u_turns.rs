//! Three-point turns, where a way ends and here and there along it.

use fieldproof_geometry::line::Station;
use rayon::prelude::*;

use super::graph::EdgeKind;
use super::network::{Link, Network, Place, Port};
use super::reach::HomePorts;
use crate::land::{Land, Purpose};
use crate::manoeuvre::manoeuvre;

/// A turn is sought this many stations back from a dead end.
const DEAD_END_REACH: usize = 60;
/// A way whose last stations have a link is no dead end.
const LINKED_END: usize = 16;
/// Along a way there is a turn in each so many stations, if one fits within so many.
const TURN_SPACING: usize = 160;
const TURN_REACH: usize = 16;
/// A turn this many stations from home leaves room to get on to its way, and to straighten.
const CLEAR_OF_HOME: usize = 36;
/// The vehicle backs up along a loop for fewer stations than this.
const BACK_UP_REACH: usize = 40;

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
    network.add_links(turns);
}

/// Adds turns along the lanes and connectors, so that no leg drives far only to turn round.
pub(super) fn turn_along_ways(network: &mut Network, land: &Land) {
    let ways = (0..network.ways.len()).filter(|&way| !network.ways[way].is_ring());
    let places = ways.flat_map(|way| network.places_of(way));
    let places = places.filter(|place| place.index % TURN_SPACING == TURN_SPACING / 2);
    add_turns(network, land, places.flat_map(Place::ports).collect());
}

/// Adds turns on the way that home is on or beside, since home may face away from the fields.
pub(super) fn turn_near_home(network: &mut Network, land: &Land, home: Place) {
    let is_way = |place: &Place| network.ways[place.way].kind != EdgeKind::Home;
    let nearest =
        Some(home).filter(is_way).or_else(|| network.places_from(network.at(home)).find(is_way));
    let ports = nearest.into_iter().flat_map(Place::ports);
    let ports = ports.filter_map(|port| network.onwards(port).nth(CLEAR_OF_HOME)).collect();
    add_turns(network, land, ports);
}

/// Adds a turn at home, unless a vehicle that comes home can set out again already. From some
/// fields the only route leads home, and a tour has to go on from there.
pub(super) fn turn_at_home(network: &mut Network, land: &Land, berth: &HomePorts) {
    let Some(&end) = berth.ends.iter().find(|&&end| end != berth.start) else { return };
    let arrivals: Vec<Port> = network.onwards(end.turned()).map(Port::turned).take(13).collect();
    let again = network.reach(&HomePorts { start: end, ..berth.clone() });
    let first = network.reach(berth);
    let is_lost = |way| first.serves_loop(network, way) && !again.serves_loop(network, way);
    if !network.loops().any(is_lost) {
        return;
    }
    let starts: Vec<Port> = network.onwards(berth.start).take(5).step_by(2).collect();
    let turn = arrivals.iter().step_by(2).find_map(|&from| turn_to(network, land, from, &starts));
    network.add_links(turn);
}

/// Adds a turn soon after each of some ports, where there is room.
fn add_turns(network: &mut Network, land: &Land, ports: Vec<Port>) {
    let turn = |&port: &Port| first_u_turn(network, land, network.onwards(port).take(TURN_REACH));
    let turns: Vec<Link> = ports.par_iter().filter_map(turn).collect();
    network.add_links(turns);
}

/// Reverses along a loop, from the end of a link on to it, to a link that leads back.
///
/// It needs no ground but the loop's own, and saves most of a second lap.
pub(super) fn back_up(network: &Network, land: &Land, arrival: &Link) -> Option<Link> {
    let behind = || network.onwards(arrival.to.turned()).map(Port::turned);
    let leads_back =
        |link: &Link| link.kind != EdgeKind::UTurn && link.to.place.way == arrival.from.place.way;
    let mut exits = behind().enumerate().take(BACK_UP_REACH).skip(2);
    let (steps, to) = exits.find(|&(_, port)| network.links_from(port).any(leads_back))?;
    let reversing = behind().take(steps + 1).map(|port| network.station(port));
    let mut line: Vec<Station> = reversing.map(|it| Station { backwards: true, ..it }).collect();
    let can_shift = land.can_stop(&network.station(arrival.to)) && land.can_stop(&line[steps]);
    line[steps].backwards = false;
    let is_free = can_shift && line.iter().all(|station| land.body_is_free(station));
    is_free.then_some(Link { from: arrival.to, to, kind: EdgeKind::UTurn, line })
}

/// The turn at the first of some ports that has room for one.
pub(super) fn first_u_turn(
    network: &Network,
    land: &Land,
    ports: impl Iterator<Item = Port>,
) -> Option<Link> {
    ports.step_by(4).find_map(|port| u_turn(network, land, port))
}

/// A turn from a port to the same way, in the opposite direction.
fn u_turn(network: &Network, land: &Land, from: Port) -> Option<Link> {
    if land.corridor_m(&network.station(from)).iter().sum::<f64>() < network.radius_m + 1.0 {
        return None;
    }
    let ahead = network.onwards(from).map(Port::turned).take(9).step_by(4);
    let behind = network.onwards(from.turned()).take(9).step_by(4).skip(1);
    turn_to(network, land, from, &Vec::from_iter(ahead.chain(behind)))
}

/// The cheapest Reeds-Shepp curve on permitted ground from a port to one of some others.
fn turn_to(network: &Network, land: &Land, from: Port, ends: &[Port]) -> Option<Link> {
    let goals: Vec<Station> = ends.iter().map(|&to| network.station(to)).collect();
    let found =
        manoeuvre(land, Purpose::Transit, network.radius_m, &network.station(from), &goals)?;
    Some(Link { from, to: ends[found.goal], kind: EdgeKind::UTurn, line: found.line })
}
