//! The search beyond the exact solver's reach, from costs to a tour and a bound.

use std::time::Instant;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus as Generator;

use super::descent::Cycle;
use super::evolve::{Limits, evolve, fresh};
use super::graph::{CEILING, Graph, Problem};
use super::{Error, Search, bound};

/// A tour this far below the ceiling has weights too coarse to tell it from the next best.
const COARSE: f64 = 64.0;
/// How often the weights are made finer.
const MAX_RESCALES: usize = 4;
/// Days of work. More counts as this.
const MAX_EFFORT: f64 = 1e6;

/// The best tour found, and a lower bound on each tour's cost.
pub(crate) fn solve(
    problem: &Problem<impl Fn(usize, usize) -> f64 + Sync>,
    search: &Search,
) -> Result<(Vec<usize>, f64), Error> {
    let deadline = search.time_limit.and_then(|limit| Instant::now().checked_add(limit));
    let effort = if search.effort > 0.0 { search.effort.min(MAX_EFFORT) } else { 0.0 };
    let named = |graph: &Graph, order: &[usize]| -> Vec<usize> {
        order.iter().map(|&node| graph.names[node]).collect()
    };
    let mut random = Generator::seed_from_u64(search.seed);
    let mut ceiling = problem.ceiling();
    let mut graph = Graph::new(problem, ceiling);
    let (mut order, mut bound) = (fresh(&graph, &mut random).order, None);
    for _ in 0..MAX_RESCALES {
        let cost = problem.cost(&named(&graph, &order));
        if cost * COARSE < ceiling {
            ceiling = cost;
            drop(graph);
            graph = Graph::new(problem, ceiling);
        } else if bound.is_some() {
            break;
        }
        let start = Cycle::new(&graph, order);
        let least = bound::lower_bound(&graph, start.weight);
        // The ceiling is a rounded sum, and so may be a little too low.
        if least + graph.base > CEILING + CEILING / 2 {
            return Err(Error::Infeasible);
        }
        bound = Some((least + graph.base) as f64 / graph.scale);
        order = evolve(&graph, start, &Limits { effort, deadline, bound: least }, &mut random);
    }
    let tour = named(&graph, &order);
    if problem.cost(&tour).is_finite() {
        Ok((tour, bound.unwrap_or(0.0)))
    } else {
        Err(Error::NoneFound)
    }
}
