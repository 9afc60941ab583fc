//! Large neighbourhood search: each beam keeps a stretch of a tour, and finds the rest anew.
//!
//! A beam starts well and ends badly, as its duals are those of all sets. So the next one keeps its
//! start, and has duals for the sets that are left.

use std::time::Instant;

use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus as Generator;

use super::beam::Beam;
use super::descent::Cycle;
use super::graph::{CEILING, Graph, Problem};

/// With this few sets left, a beam seldom misses.
const FEW_SETS: usize = 16;
/// The partial tours of a beam for each set that it places.
const STATES: usize = 800;
/// The sets of a stretch that is found anew to improve a tour, and how many in a row may fail to.
const STRETCH: usize = 34;
const PATIENCE: usize = 6;

/// The work that is left, in the unit of [`Beam::work`], and the time.
pub(super) struct Budget {
    pub work: usize,
    pub deadline: Option<Instant>,
}

impl Budget {
    fn is_spent(&self) -> bool {
        self.work == 0 || self.deadline.is_some_and(|end| Instant::now() > end)
    }
}

/// Tours that differ, of which the first is no costlier than `best`.
pub(super) fn tours<'a>(
    graph: &'a Graph,
    mut best: Cycle<'a>,
    budget: &mut Budget,
    random: &mut Generator,
) -> Vec<Cycle<'a>> {
    let (count, mut tours) = (best.order.len(), Vec::new());
    let mut tour = best.clone();
    while !budget.is_spent() {
        tour.order.rotate_left(random.random_range(0..count));
        // The first beam may give a costlier tour, which leads away from the best tour.
        let (mut free, mut must_gain) = (random.random_range(count / 2..count), false);
        while (free >= FEW_SETS || !must_gain) && !budget.is_spent() {
            rebuild(graph, &mut tour, free, must_gain, budget);
            (free, must_gain) = (free * 3 / 5, true);
        }
        let mut failures = 0;
        while failures < PATIENCE && !budget.is_spent() {
            let weight = tour.weight;
            tour.order.rotate_left(random.random_range(0..count));
            rebuild(graph, &mut tour, STRETCH.min(count - 1), true, budget);
            failures = if tour.weight < weight { 0 } else { failures + 1 };
        }
        tour.descend();
        if tour.weight <= best.weight {
            std::mem::swap(&mut tour, &mut best);
        }
        tours.push(std::mem::replace(&mut tour, best.clone()));
    }
    tours.insert(0, best);
    tours
}

/// Finds the last `free` sets of the tour anew. What is kept becomes node 0 of a smaller problem.
fn rebuild(graph: &Graph, tour: &mut Cycle, free: usize, must_gain: bool, budget: &mut Budget) {
    let kept = tour.order.len() - free;
    let (mut nodes, mut sets, mut old) = (vec![tour.order[0]], vec![vec![0]], vec![0]);
    for &node in &tour.order[kept..] {
        let set = graph.sets[graph.set_of[node]].clone();
        old.push(nodes.len() + node - set.start);
        sets.push((nodes.len()..nodes.len() + set.len()).collect());
        nodes.extend(set);
    }
    let last = tour.order[kept - 1];
    let transit =
        |from, to| graph.weight(if from == 0 { last } else { nodes[from] }, nodes[to]) as f64;
    let problem = Problem { sets: &sets, transit, visit: &vec![0.0; nodes.len()] };
    // This ceiling leaves the weights as they are.
    let part = Graph::new(&problem, (CEILING - 1) as f64);
    let weight = Cycle::new(&part, old).weight;
    let mut beam = Beam::new(&part, weight);
    let to_beat = if must_gain { weight } else { 2 * weight };
    if let Some(order) = beam.guided(to_beat, STATES * free, budget.deadline).0 {
        tour.order.truncate(kept);
        tour.order.extend(order[1..].iter().map(|&node| nodes[node]));
    }
    tour.relink();
    budget.work = budget.work.saturating_sub(beam.work);
}
