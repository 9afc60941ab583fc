//! The transit graph. Its nodes are poses and each edge was checked when it was made, so each walk
//! through it is a line that the vehicle can drive.

use fieldproof_geometry::line::{Station, length_m};

/// What an edge runs along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EdgeKind {
    /// A mapped track or road.
    Lane,
    /// The loop of a field, by the field's index in the survey.
    Loop(usize),
    /// A way over open ground, or through a gateway, that was derived to join the others.
    Connector,
    /// The straight drive from home.
    Home,
    /// A forward curve from one way to another.
    Turn,
    /// A manoeuvre with the reverse gear on one way: it turns round, or backs up to leave a loop.
    UTurn,
}

/// A line from one node to another.
#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    /// The node that the edge leaves.
    pub from: usize,
    /// The node that the edge reaches.
    pub to: usize,
    /// What the edge runs along.
    pub kind: EdgeKind,
    /// The stations of the edge, with both ends.
    pub line: Vec<Station>,
    /// The metres driven.
    pub length_m: f64,
    /// The share of the stations that lie on an edge band.
    pub edge_band_share: f64,
}

/// The poses and lines of transit. Each lies on some round trip from home.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Graph {
    /// The poses at which edges meet.
    pub nodes: Vec<Station>,
    /// The edges, in the order of the nodes that they leave.
    pub edges: Vec<Edge>,
    /// The index of each node's first edge, and then the count of edges.
    pub(super) first_edges: Vec<usize>,
}

impl Graph {
    /// The indices of the edges that leave a node.
    pub fn edges_from(&self, node: usize) -> std::ops::Range<usize> {
        self.first_edges[node]..self.first_edges[node + 1]
    }

    /// The node at a station of a loop, which is made if there is none, unless no round trip
    /// passes there. The other nodes and edges keep their indices.
    pub(crate) fn node_on_loop(&mut self, field: usize, station: &Station) -> Option<usize> {
        let is_it = |other: &Station| other.at == station.at && other.heading == station.heading;
        let mut edges = self.edges.iter_mut().filter(|edge| edge.kind == EdgeKind::Loop(field));
        let (at, edge) = edges.find_map(|edge| Some((edge.line.iter().position(is_it)?, edge)))?;
        if at == 0 || at + 1 == edge.line.len() {
            return Some(if at == 0 { edge.from } else { edge.to });
        }
        let (node, line) = (self.nodes.len(), edge.line[at..].to_vec());
        let rest = Edge { from: node, length_m: length_m(&line), line, ..*edge };
        edge.line.truncate(at + 1);
        (edge.to, edge.length_m) = (node, length_m(&edge.line));
        self.nodes.push(*station);
        self.edges.push(rest);
        self.first_edges.push(self.edges.len());
        Some(node)
    }
}
