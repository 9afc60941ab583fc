//! Three-point turns, where a way ends and here and there along it.

use std::ops::Range;

use fieldproof_geometry::line::Station;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::graph::EdgeKind;
use super::network::{Link, Network, Place, Port};
use super::reach::{HomePorts, Reach};
use crate::land::Purpose;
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
/// A turn for a link is sought among these stations after it.
const TURN_AFTER_LINK: Range<usize> = 12..200;
/// The vehicle backs up along a loop for fewer stations than this.
const BACK_UP_REACH: usize = 40;

/// Adds a turn before each dead end that has room for one.
pub(super) fn turn_in_dead_ends(network: &mut Network) {
    let ways = network.ways_where(|way| way.kind != EdgeKind::Home);
    let ports = ways.flat_map(|way| network.places_of(way)).flat_map(|place| place.ports());
    let ends: Vec<Port> = ports.filter(|&port| network.next(port).is_none()).collect();
    let turn = |&end: &Port| {
        let mut links = network.behind(end).take(LINKED_END).flat_map(|it| network.links_from(it));
        let is_dead_end = links.next().is_none();
        is_dead_end.then(|| first_u_turn(network, network.behind(end).take(DEAD_END_REACH)))?
    };
    let turns: Vec<Link> = ends.par_iter().filter_map(turn).collect();
    network.add_links(turns);
}

/// Adds turns along the lanes and connectors, so that no leg drives far only to turn round.
pub(super) fn turn_along_ways(network: &mut Network) {
    let places = network.ways_where(|way| !way.is_ring()).flat_map(|way| network.places_of(way));
    let places = places.filter(|place| place.index % TURN_SPACING == TURN_SPACING / 2);
    add_turns(network, places.flat_map(Place::ports).collect(), 0..TURN_REACH);
}

/// Adds turns on the way that home is on or beside, since home may face away from the fields.
pub(super) fn turn_near_home(network: &mut Network, home: Place) {
    let is_way = |place: &Place| network.ways[place.way].kind != EdgeKind::Home;
    let nearest =
        Some(home).filter(is_way).or_else(|| network.places_from(network.at(home)).find(is_way));
    let ports = nearest.into_iter().flat_map(Place::ports);
    let ports = ports.filter_map(|port| network.onwards(port).nth(CLEAR_OF_HOME)).collect();
    add_turns(network, ports, 0..TURN_REACH);
}

/// Adds a turn at home, unless a vehicle that comes home can set out again already. From some
/// fields the only route leads home, and a tour has to go on from there.
pub(super) fn turn_at_home(network: &mut Network, home: &HomePorts) {
    let Some(&end) = home.ends.iter().find(|&&end| end != home.start) else { return };
    let again = Reach::new(network, &HomePorts { start: end, ends: home.ends.clone() });
    let first = Reach::new(network, home);
    let is_lost = |way| first.serves_loop(way) && !again.serves_loop(way);
    if !network.loops().any(is_lost) {
        return;
    }
    let starts: Vec<Port> = network.onwards(home.start).take(5).step_by(2).collect();
    let turn =
        network.behind(end).take(13).step_by(2).find_map(|from| turn_to(network, from, &starts));
    network.add_links(turn);
}

/// Adds a turn beside each link that round trips pass only in the wrong direction, while that serves
/// more loops. A single link between two loops needs one on each.
pub(super) fn turn_for_stranded_links(network: &mut Network, home: &HomePorts) {
    let mut tried = FxHashSet::default();
    loop {
        let reach = Reach::new(network, home);
        if network.loops().all(|way| reach.serves_loop(way)) {
            return;
        }
        let is_stranded = |link: &&Link| {
            let is_facing_away =
                reach.is_reached(link.from.turned()) && !reach.is_reached(link.from);
            is_facing_away && !link.to.place.ports().iter().any(|&it| reach.is_reached(it))
        };
        let passing = network.links.iter().filter(is_stranded).map(|link| link.from.turned());
        let passing: Vec<Port> = passing.filter(|&port| tried.insert(port)).collect();
        let known = network.links.len();
        add_turns(network, passing, TURN_AFTER_LINK);
        turn_on_loops(network, home);
        if network.links.len() == known {
            return;
        }
    }
}

/// Adds a turn to each loop that the vehicle can get to and not back from.
pub(super) fn turn_on_loops(network: &mut Network, home: &HomePorts) {
    let mut untried: Vec<usize> = network.loops().collect();
    loop {
        let reach = Reach::new(network, home);
        let reached_port = |(index, &way): (usize, &usize)| {
            let mut ports = Place { way, index: 0 }.ports().into_iter();
            let port = ports.find(|&port| reach.is_reached(port))?;
            (!reach.serves_loop(way)).then_some((index, port))
        };
        let Some((index, port)) = untried.iter().enumerate().find_map(reached_port) else { return };
        let lap = network.onwards(port).take(network.ways[untried.remove(index)].stations.len());
        network.add_links(first_u_turn(network, lap));
    }
}

/// Adds a turn among some of the stations after each of some ports, where there is room.
fn add_turns(network: &mut Network, ports: Vec<Port>, Range { start, end }: Range<usize>) {
    let turn = |port| first_u_turn(network, network.onwards(port).take(end).skip(start));
    let turns: Vec<Link> = ports.into_par_iter().filter_map(turn).collect();
    network.add_links(turns);
}

/// Reverses along a loop, from the end of a link on to it, to a link that leads back.
///
/// It needs no ground but the loop's own, and saves most of a second lap.
pub(super) fn back_up(network: &Network, arrival: &Link) -> Option<Link> {
    let (land, behind) = (&*network.land, || network.behind(arrival.to));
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
fn first_u_turn(network: &Network, ports: impl Iterator<Item = Port>) -> Option<Link> {
    ports.step_by(4).find_map(|port| u_turn(network, port))
}

/// A turn from a port to the same way, in the opposite direction.
fn u_turn(network: &Network, from: Port) -> Option<Link> {
    let [left_m, right_m] = network.land.corridor_m(&network.station(from));
    if left_m + right_m < network.radius_m + 1.0 {
        return None;
    }
    let ahead = network.onwards(from).map(Port::turned).take(9).step_by(4);
    let behind = network.onwards(from.turned()).take(9).step_by(4).skip(1);
    turn_to(network, from, &Vec::from_iter(ahead.chain(behind)))
}

/// The cheapest Reeds-Shepp curve on permitted ground from a port to one of some others.
fn turn_to(network: &Network, from: Port, ends: &[Port]) -> Option<Link> {
    let goals: Vec<Station> = ends.iter().map(|&to| network.station(to)).collect();
    let start = network.station(from);
    let found = manoeuvre(network.land, Purpose::Transit, network.radius_m, &start, &goals)?;
    Some(Link { from, to: ends[found.goal], kind: EdgeKind::UTurn, line: found.line })
}
