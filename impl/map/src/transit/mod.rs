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
use fieldproof_geometry::{Pose, point};

use crate::classes::mark_narrows;
use crate::edition::Edition;
use crate::land::Land;
use crate::survey::{Lane, Survey};
pub use entries::MAX_ENTRIES;
pub use graph::{Edge, EdgeKind, Graph};
pub(crate) use home::wanted_home;
use network::{Network, Place};
use reach::{HomePorts, Reach};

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

/// The index of a field, and its closed loop.
type Loop<'a> = (usize, &'a [Station]);

/// The graph, unless there is no loop. It paints edge bands, and the verge of connectors.
pub(crate) fn build(
    survey: &Survey,
    land: &mut Land,
    loops: &[Loop],
    edition: Edition,
) -> Option<Transit> {
    let mut network = unlinked_network(survey, land, loops, edition);
    let given = survey.home.and_then(|home| home::add_drive(&mut network, home));
    let ways = 0..network.ways.len();
    links::link_ways(&mut network, ways);
    let gaps = connectors::connect(&mut network);
    shortcuts::add(&mut network, &gaps);
    u_turns::turn_in_dead_ends(&mut network);
    u_turns::turn_along_ways(&mut network);

    let given = given.filter(|home| serve_loops(&mut network, home) > 0);
    let home = given.or_else(|| {
        let home = home::near(&network, survey)?;
        serve_loops(&mut network, &home);
        Some(home)
    })?;
    u_turns::turn_near_home(&mut network, home.start.place);
    if edition == Edition::Current {
        u_turns::turn_for_stranded_links(&mut network, &home);
        if connectors::join_stranded(&mut network, &home) {
            u_turns::turn_on_loops(&mut network, &home);
            u_turns::turn_for_stranded_links(&mut network, &home);
        }
    }
    // A loop that was reached over a band that is taken back gets a gateway of its own.
    if bands::keep_the_served(&mut network, &home) {
        serve_loops(&mut network, &home);
        bands::keep_the_served(&mut network, &home);
    }
    if edition == Edition::Current {
        u_turns::turn_at_home(&mut network, &home);
    }
    let places = entries::choose(&mut network, &home);

    let stops = places.iter().flatten().flat_map(|place| place.ports());
    let stops = Vec::from_iter(stops.chain([home.start]).chain(home.ends.iter().copied()));
    let (graph, nodes) = Reach::new(&network, &home).graph(network, &stops);
    let entry = |place: &Place| {
        let [anticlockwise, clockwise] = place.ports().map(|port| nodes.get(&port).copied());
        Entry { station: place.index, anticlockwise, clockwise }
    };
    let entries = places[..loops.len()].iter().map(|it| it.iter().map(entry).collect());
    let start = *nodes.get(&home.start)?;
    let ends = home.ends.iter().filter_map(|port| nodes.get(port).copied()).collect();
    let home = HomeNodes { pose: graph.nodes[start].pose(), start, ends };
    Some(Transit { graph, home, entries: entries.collect() })
}

/// The loops, the lanes and the gate lines as ways, in that order.
fn unlinked_network<'a>(
    survey: &Survey,
    land: &'a mut Land,
    loops: &[Loop],
    edition: Edition,
) -> Network<'a> {
    let corners = |lane: &Lane| Vec::from_iter(lane.centre.coords().copied().map(point));
    let lanes = survey.drivable_lanes().map(|lane| (EdgeKind::Lane, metre_points(&corners(lane))));
    let mut lines = Vec::from_iter(lanes);
    if edition == Edition::Current {
        let gate_lines = gate_lines::gate_lines(survey, land);
        lines.extend(gate_lines.iter().map(|ends| (EdgeKind::Connector, metre_points(ends))));
        lines.iter().for_each(|(_, points)| mark_narrows(land, points));
    }
    loops.iter().for_each(|(_, ring)| land.paint_edge_band(ring));
    let open = |&(field, ring): &Loop| (EdgeKind::Loop(field), ring[..ring.len() - 1].to_vec());
    let lines = lines.into_iter().map(|(kind, points)| (kind, smoothed(points, false)));
    let mut network = Network::new(land, edition, loops.iter().map(open).chain(lines).collect());
    for way in network.ways.iter_mut().filter(|way| way.kind == EdgeKind::Connector) {
        way.unlinked = gate_lines::within_crossing(way.stations.len(), &network.land.turning);
    }
    network
}

/// Adds what turns and gateways it takes to serve the loops, and gives the count of those served.
fn serve_loops(network: &mut Network, home: &HomePorts) -> usize {
    u_turns::turn_on_loops(network, home);
    gateways::open(network, home);
    let reach = Reach::new(network, home);
    network.loops().filter(|&way| reach.serves_loop(way)).count()
}
