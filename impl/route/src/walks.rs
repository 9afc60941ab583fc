//! The best walks through the transit graph.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fieldproof_checked::planner::INFEASIBLE;
use fieldproof_map::transit::{Edge, EdgeKind, Graph};

use crate::EdgeCosts;

/// A walk goes this many times as far over lane and verge to keep off an edge band. That chooses
/// the walk, and is no part of its cost.
const EDGE_BAND_AVERSION: f64 = 4.0;
/// A walk goes this many times as far to stay on lanes, so that it does not weave to save a metre.
const OFF_LANE_AVERSION: f64 = 1.2;

/// What an edge weighs beyond its cost, in metres of lane. It is added and not multiplied, or wet
/// soil would count against an edge band four times over.
pub(crate) fn aversion_m(edge: &Edge) -> f64 {
    let off_lane = matches!(edge.kind, EdgeKind::Loop(_) | EdgeKind::Turn);
    let on_band = 1.0 + (EDGE_BAND_AVERSION - 1.0) * edge.edge_band_share;
    (on_band.max(if off_lane { OFF_LANE_AVERSION } else { 1.0 }) - 1.0) * edge.length_m
}

/// A node at which walks start, with what it took to get there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Source {
    pub node: usize,
    pub weight: f64,
    pub cost: f64,
}

impl Source {
    pub fn at(node: usize) -> Self {
        Self { node, weight: 0.0, cost: 0.0 }
    }
}

/// The graph with its edge costs, packed so that many searches stay in the cache.
#[derive(Debug)]
pub(crate) struct WeightedGraph<'a> {
    pub graph: &'a Graph,
    steps: Vec<Step>,
}

/// An edge. Its weight chooses the walk, and its cost is what a plan adds up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub to: usize,
    pub weight: f64,
    pub cost: f64,
}

/// The best walk to one node.
#[derive(Clone, Copy)]
struct Arrival {
    weight: f64,
    cost: f64,
    by: By,
}

#[derive(Clone, Copy)]
enum By {
    Source(u32),
    Edge(u32),
}

/// The best walks from some sources to each node.
pub(crate) struct Walks<'a> {
    graph: &'a Graph,
    arrivals: Vec<Arrival>,
}

impl<'a> WeightedGraph<'a> {
    pub fn new(graph: &'a Graph, edge_costs: &EdgeCosts) -> Self {
        let steps = graph.edges.iter().zip(&edge_costs.edges).map(|(edge, &cost)| Step {
            to: edge.to,
            weight: cost + edge_costs.metre * aversion_m(edge),
            cost,
        });
        Self { graph, steps: steps.collect() }
    }

    pub fn steps_from(&self, node: usize) -> &[Step] {
        &self.steps[self.graph.edges_from(node)]
    }

    /// Dijkstra's search from some sources, until it has met each target.
    pub fn walks(&self, sources: impl IntoIterator<Item = Source>, targets: &[usize]) -> Walks<'a> {
        let unreached = Arrival { weight: INFEASIBLE, cost: INFEASIBLE, by: By::Source(0) };
        let mut arrivals = vec![unreached; self.graph.nodes.len()];
        let mut is_wanted = vec![false; arrivals.len()];
        let mut wanted =
            targets.iter().filter(|&&node| !std::mem::replace(&mut is_wanted[node], true)).count();
        // The bits of doubles that are not negative are in their order.
        let mut open = BinaryHeap::new();
        for (source, Source { node, weight, cost }) in (0..).zip(sources) {
            if weight < arrivals[node].weight {
                arrivals[node] = Arrival { weight, cost, by: By::Source(source) };
                open.push(Reverse((weight.to_bits(), node)));
            }
        }
        while let Some(Reverse((bits, node))) = open.pop().filter(|_| wanted > 0) {
            let here = arrivals[node];
            if bits != here.weight.to_bits() {
                continue;
            }
            wanted -= usize::from(is_wanted[node]);
            for edge in self.graph.edges_from(node) {
                let step = self.steps[edge];
                let weight = here.weight + step.weight;
                if weight < arrivals[step.to].weight {
                    arrivals[step.to] =
                        Arrival { weight, cost: here.cost + step.cost, by: By::Edge(edge as u32) };
                    open.push(Reverse((weight.to_bits(), step.to)));
                }
            }
        }
        Walks { graph: self.graph, arrivals }
    }
}

impl Walks<'_> {
    /// The cost of the walk to a target.
    pub fn cost(&self, node: usize) -> f64 {
        self.arrivals[node].cost
    }

    /// The costs to some targets, and [`INFEASIBLE`] for each that is missing.
    pub fn costs(&self, nodes: &[Option<usize>]) -> Vec<f64> {
        nodes.iter().map(|node| node.map_or(INFEASIBLE, |node| self.cost(node))).collect()
    }

    /// The target with the best walk, if any has one.
    pub fn best_of(&self, nodes: &[usize]) -> Option<usize> {
        let reached = nodes.iter().copied().filter(|&node| self.cost(node) != INFEASIBLE);
        reached.min_by(|&a, &b| self.arrivals[a].weight.total_cmp(&self.arrivals[b].weight))
    }

    /// The index of the source, and the edges, of the walk to a target that has one.
    pub fn walk(&self, mut node: usize) -> (usize, Vec<usize>) {
        let mut edges = Vec::new();
        loop {
            match self.arrivals[node].by {
                By::Source(source) => return (source as usize, edges.into_iter().rev().collect()),
                By::Edge(edge) => {
                    edges.push(edge as usize);
                    node = self.graph.edges[edge as usize].from;
                }
            }
        }
    }
}
