//! Hybrid A*: a search over short arcs in which each cell of position and heading is expanded once,
//! from the exact pose that reached it. An analytic expansion joins the last pose to the goal.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use crate::Point;
use crate::curves::Segment;
use crate::line::{Station, arc_step};

/// The collision test, the costs and the goal of a search. No cost may be negative or NaN.
pub trait Problem {
    /// What an analytic expansion gives.
    type Finish;

    /// The cost from the start, through a node, to the end of an arc, unless that is forbidden.
    fn cost(&self, from: &Node, arc: Segment) -> Option<f64>;

    /// A collision test that is put off until the arc's turn comes, so most arcs never need it.
    fn is_clear(&self, _from: &Node, _arc: Segment) -> bool {
        true
    }

    /// The estimated cost from a station to the goal, unless the search may not go there.
    fn heuristic(&self, station: &Station) -> Option<f64>;

    /// The total cost at which [`Self::finish`] gets its turn for a node, if it is worth a try.
    fn finish_cost(&self, node: &Node) -> Option<f64>;

    /// The analytic expansion from a node to the goal, if there is a clear one.
    fn finish(&self, node: &Node) -> Option<Self::Finish>;
}

/// The motion primitives of a search, its resolution and its bound.
#[derive(Clone, Copy, Debug)]
pub struct HybridAStar<'a> {
    /// The arcs that lead on from each node.
    pub arcs: &'a [Segment],
    /// The count of the equal steps of [`Station::arc`] that make up an arc. At least 1.
    pub steps: u32,
    /// The side of a cell.
    pub cell_m: f64,
    /// The count of cells for each unit of a component of the heading.
    pub heading_cells: f64,
    /// Whether a pose that is reached backwards has another cell than one reached forwards.
    pub has_gear_cells: bool,
    /// The search gives up after it has expanded so many nodes.
    pub max_nodes: usize,
}

/// A pose that the search has reached.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// The pose, with the steering and the direction of its arc.
    pub station: Station,
    /// The arc that led here, which has no length at a start.
    pub arc: Segment,
    /// The cost from the start.
    pub cost: f64,
    /// The count of the arcs from the start.
    pub depth: u32,
    parent: usize,
}

/// A path from a start to the goal.
#[derive(Clone, Debug)]
pub struct Solution<F> {
    /// The index of the start.
    pub start: usize,
    /// The nodes from the start on.
    pub nodes: Vec<Node>,
    /// The analytic expansion from the last node.
    pub finish: F,
}

/// Why a search found no path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    /// The search expanded each reachable node. All lie between these two corners.
    Enclosed([Point; 2]),
    /// The search reached its limit of expanded nodes.
    GaveUp,
}

impl HybridAStar<'_> {
    /// The first path found from any of the starts. Of two equal nodes the newer goes first.
    pub fn search<P: Problem>(
        &self,
        problem: &P,
        starts: &[Station],
    ) -> Result<Solution<P::Finish>, Failure> {
        let step = |arc: &Segment| arc_step(arc.curvature, arc.length_m / f64::from(self.steps));
        let arcs = Vec::from_iter(self.arcs.iter().map(|arc| (*arc, step(arc))));
        let root = |(parent, &station)| Node {
            station,
            arc: Segment::default(),
            cost: 0.0,
            depth: 0,
            parent,
        };
        let mut nodes: Vec<Node> = starts.iter().enumerate().map(root).collect();
        // A cost that is not negative has its bits in the same order.
        let entry =
            |cost: f64, index: usize, is_finish: bool| (Reverse(cost.to_bits()), index, is_finish);
        let first = |node: &Node| {
            entry(problem.heuristic(&node.station).unwrap_or(0.0), node.parent, false)
        };
        let mut open: BinaryHeap<_> = nodes.iter().map(first).collect();
        let (mut closed, mut reached) = (FxHashSet::default(), [Point::MAX, Point::MIN]);
        while let Some((_, index, is_finish)) = open.pop() {
            let node = nodes[index];
            if is_finish {
                let Some(finish) = problem.finish(&node) else { continue };
                return Ok(read_back(&nodes, node, finish));
            }
            if closed.len() >= self.max_nodes {
                return Err(Failure::GaveUp);
            }
            let cell = self.cell(&node.station);
            if closed.contains(&cell) || !problem.is_clear(&nodes[node.parent], node.arc) {
                continue;
            }
            closed.insert(cell);
            reached = [reached[0].min(node.station.at), reached[1].max(node.station.at)];
            open.extend(problem.finish_cost(&node).map(|cost| entry(cost, index, true)));
            for &(arc, ref step) in &arcs {
                let station = (0..self.steps).fold(node.station, |station, _| step(&station));
                if !closed.contains(&self.cell(&station))
                    && let Some(cost) = problem.cost(&node, arc)
                    && let Some(rest) = problem.heuristic(&station)
                {
                    open.push(entry(cost + rest, nodes.len(), false));
                    nodes.push(Node { station, arc, cost, depth: node.depth + 1, parent: index });
                }
            }
        }
        Err(Failure::Enclosed(reached))
    }

    #[inline]
    fn cell(&self, station: &Station) -> ([i32; 4], bool) {
        let (at, heading) =
            ((station.at / self.cell_m).floor(), (station.heading * self.heading_cells).round());
        (
            [at.x, at.y, heading.x, heading.y].map(|value| value as i32),
            self.has_gear_cells && station.backwards,
        )
    }
}

/// Follows the parents from the last node to a start, which is its own parent.
fn read_back<F>(all: &[Node], last: Node, finish: F) -> Solution<F> {
    let parent = |node: &Node| (node.depth > 0).then(|| all[node.parent]);
    let mut nodes: Vec<Node> = std::iter::successors(Some(last), parent).collect();
    nodes.reverse();
    Solution { start: nodes[0].parent, nodes, finish }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Pose;

    /// A yard with a wall at `x = 5` from `y = -10` up to some height. The goal is beyond `x = 9`.
    struct Yard {
        wall_to_m: f64,
    }

    impl Problem for Yard {
        type Finish = ();

        fn cost(&self, from: &Node, arc: Segment) -> Option<f64> {
            Some(from.cost + arc.length_m.abs())
        }

        fn is_clear(&self, from: &Node, arc: Segment) -> bool {
            let at = from.station.pose().advance(arc.curvature, arc.length_m).at();
            at.abs().max_element() < 10.0 && !((at.x - 5.0).abs() < 1.0 && at.y < self.wall_to_m)
        }

        fn heuristic(&self, station: &Station) -> Option<f64> {
            Some((9.0 - station.at.x).max(0.0))
        }

        fn finish_cost(&self, node: &Node) -> Option<f64> {
            (node.station.at.x > 9.0).then_some(node.cost)
        }

        fn finish(&self, _: &Node) -> Option<()> {
            Some(())
        }
    }

    fn search(wall_to_m: f64, max_nodes: usize) -> Result<Solution<()>, Failure> {
        let arcs = [0.0, 0.4, -0.4].map(|curvature| Segment { curvature, length_m: 1.0 });
        let (cell_m, heading_cells) = (0.7, 4.0);
        let search = HybridAStar {
            arcs: &arcs,
            steps: 2,
            cell_m,
            heading_cells,
            has_gear_cells: false,
            max_nodes,
        };
        let starts = [-5.0, 0.0].map(|y| Station::new(Pose { x: 0.0, y, yaw: 0.0 }));
        search.search(&Yard { wall_to_m }, &starts)
    }

    #[test]
    fn a_path_leads_from_the_nearer_start_round_a_wall_by_its_own_arcs() {
        let Solution { start, nodes, .. } = search(3.0, 100_000).unwrap();
        let drive = |pose: Pose, node: &Node| pose.advance(node.arc.curvature, node.arc.length_m);
        let (end, last) = (nodes.iter().fold(Pose::default(), drive), nodes[nodes.len() - 1]);
        assert!(start == 1 && end.x > 9.0 && end.at().distance(last.station.at) < 1e-9);
        assert!(nodes.iter().any(|node| node.station.at.y >= 3.0) && last.cost <= 12.0);
    }

    #[test]
    fn a_failed_search_tells_an_enclosed_start_from_the_node_limit() {
        let Err(Failure::Enclosed([low, high])) = search(10.0, 100_000) else { panic!() };
        assert!(low.x < -9.0 && (3.0..=4.0).contains(&high.x));
        assert_eq!(search(3.0, 10).err(), Some(Failure::GaveUp));
    }
}
