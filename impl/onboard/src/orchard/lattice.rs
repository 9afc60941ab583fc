//! The orchard's arcs, costs and collision test for hybrid A*, with the whole padded body.

use fieldproof_map::curves::Segment;
use fieldproof_map::geometry::hybrid_a_star::{Failure, HybridAStar, Node, Problem};
use fieldproof_map::line::Station;

use super::space::{FreeSpace, PROBE_M};

/// The radius of the arcs, as a multiple of the least. The rest of the steering is the follower's.
pub(super) const RADIUS_SHARE: f64 = 1.1;
/// The step at which an arc is swept.
pub(super) const SWEEP_M: f64 = 0.1;
/// A metre backwards counts as this many.
const BACKWARD_COST: f64 = 1.3;
/// A change of direction counts as this many metres.
const CUSP_COST_M: f64 = 2.5;
/// Steering from straight to the lock counts as this many metres.
const STEERING_COST_M: f64 = 0.7;
/// An inflated heuristic finds a line sooner, and nearly as good a one.
const HEURISTIC_WEIGHT: f64 = 2.0;

/// Where a search is to end.
pub(super) trait Goal {
    /// The distance that is left from a station, unless the search may not go there.
    fn estimate_m(&self, station: &Station) -> Option<f64>;
    /// Segments that would end the search from a station, if they sweep free.
    fn finish(&self, station: &Station) -> Option<[Segment; 2]>;
}

/// How finely a search tells poses apart, and how many it tries.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lattice {
    /// The turn of one arc.
    pub turn_deg: f64,
    pub max_poses: usize,
}

impl Lattice {
    /// The segments from a start to a goal.
    pub fn search(
        self,
        space: &FreeSpace,
        start: Station,
        goal: &impl Goal,
    ) -> Result<Vec<Segment>, Failure> {
        let (radius_m, turn_rad) =
            (RADIUS_SHARE * space.params.least_radius_m(), self.turn_deg.to_radians());
        let length_m = radius_m * turn_rad;
        let arcs = [-length_m, length_m].map(|length_m| {
            [-1.0, 1.0, 0.0].map(|lock| Segment { curvature: lock / radius_m, length_m })
        });
        let search = HybridAStar {
            arcs: arcs.as_flattened(),
            steps: 1,
            // Each arc then leaves its cell.
            cell_m: 0.7 * length_m,
            heading_cells: 1.5 / turn_rad,
            has_gear_cells: false,
            max_nodes: self.max_poses,
        };
        let starts_squeezed = space.meets(&start).is_some();
        let found =
            search.search(&Headland { space, goal, radius_m, starts_squeezed }, &[start])?;
        Ok(found.nodes[1..].iter().map(|node| node.arc).chain(found.finish).collect())
    }
}

struct Headland<'a, G> {
    space: &'a FreeSpace<'a>,
    goal: &'a G,
    radius_m: f64,
    /// Whether the vehicle stands too near to something for the whole padding.
    starts_squeezed: bool,
}

impl<G> Headland<'_, G> {
    /// Until a vehicle has got clear of what it stood near to, it keeps less padding.
    fn sweeps_free(&self, from: &Node, segments: &[Segment], step_m: f64) -> bool {
        let is_squeezed = self.starts_squeezed && self.space.meets(&from.station).is_some();
        let space = if is_squeezed { self.space.leaving(&from.station) } else { *self.space };
        space.sweep(from.station, segments, step_m).is_ok()
    }

    fn cost_m(&self, last: Segment, next: Segment) -> f64 {
        let change_m = match last.length_m * next.length_m < 0.0 {
            true => CUSP_COST_M,
            false => STEERING_COST_M * self.radius_m * (next.curvature - last.curvature).abs(),
        };
        change_m + next.length_m.max(-BACKWARD_COST * next.length_m)
    }
}

impl<G: Goal> Problem for Headland<'_, G> {
    type Finish = [Segment; 2];

    fn cost(&self, from: &Node, arc: Segment) -> Option<f64> {
        Some(from.cost + self.cost_m(from.arc, arc))
    }

    fn is_clear(&self, from: &Node, arc: Segment) -> bool {
        self.sweeps_free(from, &[arc], SWEEP_M)
    }

    fn heuristic(&self, station: &Station) -> Option<f64> {
        Some(HEURISTIC_WEIGHT * self.goal.estimate_m(station)?)
    }

    fn finish_cost(&self, node: &Node) -> Option<f64> {
        let [first, second] = self.goal.finish(&node.station)?;
        Some(self.cost(node, first)? + self.cost_m(first, second))
    }

    fn finish(&self, node: &Node) -> Option<[Segment; 2]> {
        let is_free = |finish: &[Segment; 2]| {
            [PROBE_M, SWEEP_M].into_iter().all(|step_m| self.sweeps_free(node, finish, step_m))
        };
        self.goal.finish(&node.station).filter(is_free)
    }
}
