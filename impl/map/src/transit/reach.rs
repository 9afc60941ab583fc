//! Which ports of the network lie on a round trip from home, and the graph that they form.

use std::collections::{BTreeMap, BTreeSet};

use fieldproof_geometry::line::length_m;
use rustc_hash::FxHashMap;

use super::graph::{Edge, Graph};
use super::network::{Link, Network, Place, Port};

/// The index in the graph of each port that is a node.
type Nodes = BTreeMap<Port, usize>;

/// Home on the network: where missions start, and where they may end.
pub(super) struct HomePorts {
    pub start: Port,
    pub ends: Vec<Port>,
}

/// A flag for each port: by way, station and direction.
type Flags = Vec<Vec<[bool; 2]>>;

/// The ports that can be reached from home, and those from which home can.
pub(super) struct Reach {
    out: Flags,
    back: Flags,
}

impl Reach {
    pub fn new(network: &Network, HomePorts { start, ends }: &HomePorts) -> Self {
        let mut arriving: FxHashMap<Port, Vec<Port>> = FxHashMap::default();
        for link in &network.links {
            arriving.entry(link.to).or_default().push(link.from);
        }
        let after = |port| network.links_from(port).map(|link| link.to).chain(network.next(port));
        let before = |port: Port| {
            let on_way = network.next(port.turned()).map(Port::turned);
            arriving.get(&port).into_iter().flatten().copied().chain(on_way)
        };
        Self { out: flood(network, &[*start], after), back: flood(network, ends, before) }
    }

    pub fn is_reached(&self, Port { place, along }: Port) -> bool {
        self.out[place.way][place.index][usize::from(along)]
    }

    pub fn leads_home(&self, Port { place, along }: Port) -> bool {
        self.back[place.way][place.index][usize::from(along)]
    }

    /// Whether a round trip from home passes a port.
    pub fn serves(&self, port: Port) -> bool {
        self.is_reached(port) && self.leads_home(port)
    }

    /// Whether a round trip from home takes a link.
    pub fn serves_link(&self, link: &Link) -> bool {
        self.serves(link.from) && self.serves(link.to)
    }

    /// Whether a round trip from home can take in a loop.
    pub fn serves_loop(&self, way: usize) -> bool {
        Place { way, index: 0 }.ports().into_iter().any(|port| self.serves(port))
    }

    /// The part of a network that round trips pass, and the node of each port that has one.
    pub fn graph(&self, mut network: Network, stops: &[Port]) -> (Graph, Nodes) {
        // The lines of links are most of a large graph, so they are moved and not copied.
        let mut links = std::mem::take(&mut network.links);
        links.retain(|link| self.serves_link(link));
        links.sort_by_key(|link| link.from);
        let is_served = |port: &Port| self.serves(*port);
        let ends = links.iter().flat_map(|link| [link.from, link.to]);
        let ports: BTreeSet<Port> = ends.chain(stops.iter().copied().filter(is_served)).collect();
        let nodes: Nodes = ports.into_iter().zip(0..).collect();

        let (mut graph, mut links) = (Graph::default(), links.into_iter().peekable());
        for (&port, &from) in &nodes {
            graph.nodes.push(network.station(port));
            graph.first_edges.push(graph.edges.len());
            let mut line = vec![network.station(port)];
            let next = network.onwards(port).skip(1).take_while(is_served).find(|next| {
                line.push(network.station(*next));
                nodes.contains_key(next)
            });
            let kind = network.ways[port.place.way].kind;
            let along = next.map(|to| Link { from: port, to, kind, line });
            let leaving = std::iter::from_fn(|| links.next_if(|link| link.from == port));
            for Link { to, kind, mut line, .. } in along.into_iter().chain(leaving) {
                line.shrink_to_fit();
                let (to, length_m) = (nodes[&to], length_m(&line));
                let edge_band_share = network.land.edge_band_share(&line);
                graph.edges.push(Edge { from, to, kind, line, length_m, edge_band_share });
            }
        }
        graph.first_edges.push(graph.edges.len());
        (graph, nodes)
    }
}

/// Flood fill from some ports, through those that no one-way lane bars.
fn flood<I>(network: &Network, at: &[Port], next: impl Fn(Port) -> I) -> Flags
where
    I: Iterator<Item = Port>,
{
    let mut seen = Vec::from_iter(network.ways.iter().map(|it| vec![[false; 2]; it.costs.len()]));
    let mut open = at.to_vec();
    while let Some(port) = open.pop() {
        let seen = &mut seen[port.place.way][port.place.index][usize::from(port.along)];
        if !network.is_barred(port) && !std::mem::replace(seen, true) {
            open.extend(next(port));
        }
    }
    seen
}
