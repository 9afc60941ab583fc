//! Sinkhorn scaling: dual variables under which the edges of cheap tours have low reduced weights.
//!
//! Let a flow take each edge with a share that falls exponentially with its weight. The duals are
//! scaled until one unit passes each set, and leaves each node as it came. As the temperature
//! drops, they near those of the assignment problem in which a set is left by the node that it was
//! entered by.

use super::bound::set_duals;
use super::graph::{CEILING, Graph};

/// How often the temperature is halved.
const STAGES: usize = 6;
/// An edge whose share has fallen by this exponent is left out.
const MAX_EXPONENT: f64 = 10.0;
/// The flow that each node has without any edge.
const MIN_FLOW: f64 = 1e-6;
/// The rounds of a stage look at about this many edges, within the range of [`ROUNDS`].
const WORK: usize = 2_000_000;
const ROUNDS: (usize, usize) = (4, 60);

/// The dual variables for leaving each node, and for entering it. Their sum is the same throughout
/// a set, and so for each tour.
pub(super) fn duals(graph: &Graph, tour_weight: i64) -> [Vec<i64>; 2] {
    let duals = set_duals(graph);
    let gap = tour_weight - duals.iter().flatten().sum::<i64>();
    let mut temperature = gap.max(1) as f64 / graph.sets.len() as f64;
    let [mut leave, mut enter] =
        duals.map(|duals| graph.set_of.iter().map(|&set| duals[set]).collect::<Vec<_>>());
    for _ in 0..STAGES {
        let mut edges = Vec::new();
        for (from, to) in (0..leave.len()).flat_map(|a| (0..enter.len()).map(move |b| (a, b))) {
            let exponent = (graph.weight(from, to) - leave[from] - enter[to]) as f64 / temperature;
            if exponent < MAX_EXPONENT && graph.set_of[from] != graph.set_of[to] {
                edges.push((from, to, libm::exp(-exponent.max(-MAX_EXPONENT))));
            }
        }
        let [out, into] = factors(graph, &edges);
        let dual = |factor| ((temperature * libm::log(factor)) as i64).clamp(-CEILING, CEILING);
        for set in &graph.sets {
            let both = leave[set.start] + enter[set.start] + dual(out[set.start] * into[set.start]);
            for node in set.clone() {
                leave[node] += dual(out[node]);
                enter[node] = both - leave[node];
            }
        }
        temperature /= 2.0;
    }
    [leave, enter]
}

/// What to multiply the shares by, out of each node and into it.
fn factors(graph: &Graph, edges: &[(usize, usize, f64)]) -> [Vec<f64>; 2] {
    let [mut out, mut into] = [(); 2].map(|()| vec![1.0; graph.names.len()]);
    for _ in 0..(WORK / (edges.len() + 1)).clamp(ROUNDS.0, ROUNDS.1) {
        let [mut leaves, mut enters] =
            [&out, &into].map(|side| side.iter().map(|f| f * MIN_FLOW).collect::<Vec<f64>>());
        for &(from, to, share) in edges {
            let flow = out[from] * share * into[to];
            leaves[from] += flow;
            enters[to] += flow;
        }
        for set in &graph.sets {
            let through = |node: usize| (leaves[node] * enters[node]).sqrt();
            let total: f64 = set.clone().map(through).sum();
            // Half the step, since the other end of each edge takes one too.
            for node in set.clone() {
                out[node] *= (through(node) / total / leaves[node]).sqrt();
                into[node] *= (through(node) / total / enters[node]).sqrt();
            }
        }
    }
    [out, into]
}
