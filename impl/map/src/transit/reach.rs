//! Which ports of the network lie on a round trip from home, and the graph that they form.

use std::collections::BTreeMap;

use fieldproof_geometry::line::length_m;
use rustc_hash::FxHashMap;

use super::graph::{Edge, Graph, edge_band_share};
use super::network::{Link, Network, Place, Port};
use crate::land::Land;

/// The index in the graph of each port that is a node.
type Nodes = BTreeMap<Port, usize>;

/// Home on the network: where missions start, and where they may end.
#[derive(Clone)]
pub(super) struct HomePorts {
    pub start: Port,
    pub ends: Vec<Port>,
}

/// The ports that lie on some round trip from home, and those that lie on half of one.
pub(super) struct Reach {
    out: Vec<bool>,
    back: Vec<bool>,
}

impl Network {
    fn port_number(&self, port: Port) -> usize {
        2 * self.number(port.place) + usize::from(port.along)
    }

    /// What can be reached from home, and from where home can.
    pub fn reach(&self, HomePorts { start, ends }: &HomePorts) -> Reach {
        let mut arriving: FxHashMap<Port, Vec<Port>> = FxHashMap::default();
        for link in &self.links {
            arriving.entry(link.to).or_default().push(link.from);
        }
        let after = |port| self.links_from(port).map(|link| link.to).chain(self.next(port));
        let before = |port: Port| {
            let on_way = self.next(port.turned()).map(Port::turned);
            arriving.get(&port).into_iter().flatten().copied().chain(on_way)
        };
        Reach { out: self.flood(&[*start], after), back: self.flood(ends, before) }
    }

    fn flood<I: Iterator<Item = Port>>(&self, at: &[Port], next: impl Fn(Port) -> I) -> Vec<bool> {
        let (mut open, mut seen) = (at.to_vec(), vec![false; 2 * self.place_count()]);
        while let Some(port) = open.pop() {
            if !self.is_barred(port) && !std::mem::replace(&mut seen[self.port_number(port)], true)
            {
                open.extend(next(port));
            }
        }
        seen
    }
}

impl Reach {
    pub fn is_reached(&self, network: &Network, port: Port) -> bool {
        self.out[network.port_number(port)]
    }

    pub fn leads_home(&self, network: &Network, port: Port) -> bool {
        self.back[network.port_number(port)]
    }

    /// Whether a round trip from home passes a port.
    pub fn serves(&self, network: &Network, port: Port) -> bool {
        self.is_reached(network, port) && self.leads_home(network, port)
    }

    /// Whether a round trip from home takes a link.
    pub fn serves_link(&self, network: &Network, link: &Link) -> bool {
        self.serves(network, link.from) && self.serves(network, link.to)
    }

    /// Whether a round trip from home can take in a loop.
    pub fn serves_loop(&self, network: &Network, way: usize) -> bool {
        Place { way, index: 0 }.ports().into_iter().any(|port| self.serves(network, port))
    }

    /// The part of a network that round trips pass, and the node of each port that has one.
    pub fn graph(&self, network: &mut Network, land: &Land, stops: &[Port]) -> (Graph, Nodes) {
        // The lines of links are most of a large graph, so they are moved and not copied.
        let mut lines: Vec<_> =
            network.links.iter_mut().map(|link| std::mem::take(&mut link.line)).collect();
        let network = &*network;
        let is_served = |port: &Port| self.serves(network, *port);
        let ends = network.links.iter().map(|link| [link.from, link.to]);
        let stops = stops.iter().copied().filter(is_served);
        let ports = ends.filter(|ends| ends.iter().all(is_served)).flatten().chain(stops);
        let mut nodes: Nodes = ports.map(|port| (port, 0)).collect();
        nodes.values_mut().enumerate().for_each(|(index, node)| *node = index);

        let mut graph = Graph::default();
        for (&port, &from) in &nodes {
            graph.nodes.push(network.station(port));
            graph.first_edges.push(graph.edges.len());
            let mut line = vec![network.station(port)];
            let next = network.onwards(port).skip(1).take_while(is_served).find_map(|next| {
                line.push(network.station(next));
                nodes.get(&next)
            });
            let along = next.map(|&to| (to, network.ways[port.place.way].kind, line));
            let links = network.leaving(port).iter().map(|&link| (link, &network.links[link]));
            let links = links.filter(|(_, link)| is_served(&link.to));
            let links = links
                .map(|(at, link)| (nodes[&link.to], link.kind, std::mem::take(&mut lines[at])));
            graph.edges.extend(along.into_iter().chain(links).map(|(to, kind, mut line)| {
                line.shrink_to_fit();
                let edge_band_share = edge_band_share(land, &line);
                Edge { from, to, kind, length_m: length_m(&line), edge_band_share, line }
            }));
        }
        graph.first_edges.push(graph.edges.len());
        (graph, nodes)
    }
}
