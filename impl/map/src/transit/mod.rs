//! How the vehicle gets from home to each loop and back.
//!
//! Lanes, loops and connectors are *ways*, as in OpenStreetMap: lines that can be driven in
//! both directions. Short checked curves, *links*, join them at junctions.
//! What a round trip from home can pass becomes the [`Graph`].

mod bands;
mod biarc;
mod connectors;
mod crossing;
mod entries;
mod gate_lines;
mod gateways;
mod graph;
mod home;
mod junctions;
mod links;
mod network;
mod reach;
mod shortcuts;
mod u_turns;

use fieldproof_geometry::line::{Station, metre_points, smoothed};
use fieldproof_geometry::{Point, Pose, point};
use rustc_hash::FxHashSet;

use crate::edition::Edition;
use crate::land::Land;
use crate::survey::{Home, Lane};
pub use entries::MAX_ENTRIES;
pub(crate) use gate_lines::gate_lines;
pub use gateways::MAX_CROP_M;
pub(crate) use graph::edge_band_share;
pub use graph::{Edge, EdgeKind, Graph};
use network::{Link, Network, Place, Port};
use reach::HomePorts;

/// A turn for a link is sought within so many stations after it.
const TURN_WITHIN: usize = 200;

/// A point at which a loop is joined and left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The index of the entry's station in the loop.
    pub station: usize,
    /// The node for a vehicle that goes round anticlockwise, if a round trip can.
    pub anticlockwise: Option<usize>,
    /// The node for a vehicle that goes round clockwise, if a round trip can.
    pub clockwise: Option<usize>,
}

/// The pose of home, and its nodes in the graph.
#[derive(Clone, Debug, PartialEq)]
pub struct HomeNodes {
    /// The pose at which missions start.
    pub pose: Pose,
    /// The node at which missions start.
    pub start: usize,
    /// The nodes at which a mission may end: at home or just short of it, facing in either direction.
    pub ends: Vec<usize>,
}

pub(crate) struct Transit {
    pub graph: Graph,
    pub home: HomeNodes,
    /// For each loop that was given. One that no round trip takes in has none.
    pub entries: Vec<Vec<Entry>>,
}

/// What the graph is built from.
pub(crate) struct Sources<'a> {
    /// The closed loops, each with the index of its field.
    pub loops: Vec<(usize, &'a [Station])>,
    /// The lanes that may be driven.
    pub lanes: Vec<&'a Lane>,
    /// A short straight line through each gate and over each bridge that no lane takes.
    pub gate_lines: Vec<[Point; 2]>,
    pub home: Option<Home>,
    /// Home is put near here if none is given, or if the vehicle cannot start from it.
    pub near: Point,
    pub edition: Edition,
}

impl Sources<'_> {
    /// The corners of each lane, and then of each gate line.
    pub fn lines(&self) -> impl Iterator<Item = Vec<Point>> {
        let lanes =
            self.lanes.iter().map(|lane| lane.centre.coords().copied().map(point).collect());
        lanes.chain(self.gate_lines.iter().map(|ends| ends.to_vec()))
    }

    /// The stations of each way, the loops first.
    fn ways(&self) -> impl Iterator<Item = (EdgeKind, Vec<Station>)> {
        let open = |ring: &[Station]| ring[..ring.len() - 1].to_vec();
        let loops =
            self.loops.iter().map(move |&(field, ring)| (EdgeKind::Loop(field), open(ring)));
        let lines = self.lines().enumerate().map(|(index, corners)| {
            let kind = if index < self.lanes.len() { EdgeKind::Lane } else { EdgeKind::Connector };
            (kind, smoothed(metre_points(&corners), false))
        });
        loops.chain(lines)
    }
}

/// The graph, unless there is no loop. Connectors add verge to the land.
pub(crate) fn build(land: &mut Land, sources: &Sources) -> Option<Transit> {
    let mut network = Network::new(land, sources.edition, sources.ways());
    for way in network.ways.iter_mut().filter(|way| way.kind == EdgeKind::Connector) {
        way.unlinked = gate_lines::within_crossing(way.stations.len(), &land.turning);
    }
    let given = sources.home.and_then(|home| home::add_drive(&mut network, land, home));
    let ways = 0..network.ways.len();
    links::link_ways(&mut network, land, ways);
    let gaps = connectors::connect(&mut network, land);
    shortcuts::add(&mut network, land, &gaps);
    u_turns::turn_in_dead_ends(&mut network, land);
    u_turns::turn_along_ways(&mut network, land);

    let given = given.filter(|berth| serve_loops(&mut network, land, berth) > 0);
    let berth = given.or_else(|| {
        let berth = home::near(&network, land, sources.near, sources.home.is_some())?;
        serve_loops(&mut network, land, &berth);
        Some(berth)
    })?;
    u_turns::turn_near_home(&mut network, land, berth.start.place);
    if sources.edition == Edition::Current {
        turn_for_stranded_links(&mut network, land, &berth);
        if connectors::join_stranded(&mut network, land, &berth) {
            turn_on_loops(&mut network, land, &berth);
            turn_for_stranded_links(&mut network, land, &berth);
        }
    }
    // A loop that was reached over a band that is taken back gets a gateway of its own.
    if bands::keep_the_served(&mut network, land, &berth) {
        serve_loops(&mut network, land, &berth);
        bands::keep_the_served(&mut network, land, &berth);
    }
    if sources.edition == Edition::Current {
        u_turns::turn_at_home(&mut network, land, &berth);
    }
    let places = entries::choose(&mut network, land, &berth);

    let stops = places.iter().flatten().flat_map(|place| place.ports());
    let stops = Vec::from_iter(stops.chain([berth.start]).chain(berth.ends.iter().copied()));
    let (graph, nodes) = network.reach(&berth).graph(&mut network, land, &stops);
    let entry = |place: &Place| {
        let [anticlockwise, clockwise] = place.ports().map(|port| nodes.get(&port).copied());
        Entry { station: place.index, anticlockwise, clockwise }
    };
    let entries = places[..sources.loops.len()].iter().map(|it| it.iter().map(entry).collect());
    let home = HomeNodes {
        pose: network.station(berth.start).pose(),
        start: *nodes.get(&berth.start)?,
        ends: berth.ends.iter().filter_map(|port| nodes.get(port).copied()).collect(),
    };
    Some(Transit { graph, home, entries: entries.collect() })
}

/// Adds what turns and gateways it takes to serve the loops, and gives the count of those served.
fn serve_loops(network: &mut Network, land: &mut Land, berth: &HomePorts) -> usize {
    turn_on_loops(network, land, berth);
    gateways::open(network, land, berth);
    let reach = network.reach(berth);
    network.loops().filter(|&way| reach.serves_loop(network, way)).count()
}

/// Adds a turn beside each link that round trips pass only in the wrong direction, while that serves
/// more loops. A single link between two loops needs one on each.
fn turn_for_stranded_links(network: &mut Network, land: &Land, berth: &HomePorts) {
    let mut tried = FxHashSet::default();
    loop {
        let reach = network.reach(berth);
        if network.loops().all(|way| reach.serves_loop(network, way)) {
            return;
        }
        let is_stranded = |link: &&Link| {
            let is_facing_away = reach.is_reached(network, link.from.turned())
                && !reach.is_reached(network, link.from);
            is_facing_away && !link.to.place.ports().iter().any(|&it| reach.is_reached(network, it))
        };
        let passing = network.links.iter().filter(is_stranded).map(|link| link.from.turned());
        let passing: Vec<Port> = passing.filter(|&port| tried.insert(port)).collect();
        let turn = |&port: &Port| {
            u_turns::first_u_turn(network, land, network.onwards(port).take(TURN_WITHIN).skip(12))
        };
        let turns: Vec<Link> = passing.iter().filter_map(turn).collect();
        let known = network.links.len();
        network.add_links(turns);
        turn_on_loops(network, land, berth);
        if network.links.len() == known {
            return;
        }
    }
}

/// Adds a turn to each loop that the vehicle can get to and not back from.
fn turn_on_loops(network: &mut Network, land: &Land, berth: &HomePorts) {
    let mut untried: Vec<usize> = network.loops().collect();
    loop {
        let reach = network.reach(berth);
        let reached_port = |(index, &way): (usize, &usize)| {
            let mut ports = Place { way, index: 0 }.ports().into_iter();
            let port = ports.find(|&port| reach.is_reached(network, port))?;
            (!reach.serves_loop(network, way)).then_some((index, port))
        };
        let Some((index, port)) = untried.iter().enumerate().find_map(reached_port) else { return };
        let lap = network.onwards(port).take(network.ways[untried.remove(index)].stations.len());
        network.add_links(u_turns::first_u_turn(network, land, lap));
    }
}
