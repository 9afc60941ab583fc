//! The search beyond the exact solver's reach, from costs to a tour and a bound.

use std::time::{Duration, Instant};

use fieldproof_checked::Refusal;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus as Generator;

use super::beam::{self, Beam};
use super::bound;
use super::descent::Cycle;
use super::evolve::{Limits, evolve, random_start};
use super::graph::{CEILING, Graph, Problem};
use super::rebuild::{self, Budget};

/// A tour this far below the ceiling has weights too coarse to tell it from the next best.
const COARSE: f64 = 64.0;
/// How often the weights are made finer.
const MAX_RESCALES: usize = 4;
/// Days of work. More counts as this.
const MAX_EFFORT: f64 = 1e6;
/// The partial tours of the first beam and of one that tries for a proof, at an effort of 1, and
/// the most at any.
const FIRST_STATES: f64 = 2e5;
const PROOF_STATES: f64 = 1.5e6;
const MAX_STATES: f64 = 2e7;
/// The most sets for which a proof is tried.
const PROOF_SETS: usize = 30;
/// Weights are rugged if a local optimum weighs this many times as much as the first beam's tour.
/// It is below 1.6 for points in the plane, and above 4 for random weights.
const RUGGED: i64 = 2;
/// The work of all beams on rugged weights at an effort of 1, and the population's share of its
/// usual.
const RUGGED_WORK: f64 = 1.7e9;
const RUGGED_EFFORT: f64 = 0.3;

/// How to search where the exact solver does not reach.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Search {
    /// The same seed gives the same tour, on any machine and any count of threads.
    pub seed: u64,
    /// The work to spend, as a multiple of the default.
    pub effort: f64,
    /// Ends the search early, so that its tour follows the speed of the machine. The exact solver
    /// always runs to its end.
    pub time_limit: Option<Duration>,
}

impl Default for Search {
    fn default() -> Self {
        Self { seed: 0, effort: 1.0, time_limit: None }
    }
}

/// Why there is no tour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// It is certain that no tour is feasible.
    #[error("no feasible plan exists: each tour takes a way that cannot be driven")]
    Infeasible,
    /// The planner gave up, though a tour may exist.
    #[error("no feasible plan was found, though one may exist")]
    NoneFound,
    /// The checked module refused the costs or the plan.
    #[error(transparent)]
    Refused(#[from] Refusal),
}

/// Searches for a closed tour. Gives the nodes of the best one, and a lower bound on each tour's cost.
///
/// # Panics
///
/// If the sets are not as [`Problem`] asks.
pub fn closed_tour(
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
    let (mut order, mut bound) = (random_start(&graph, &mut random).order, None);
    for _ in 0..MAX_RESCALES {
        let cost = problem.cost(&named(&graph, &order));
        // A small graph is made again at once, so that it is not searched twice.
        let coarse = if bound.is_none() && beam::fits(&graph) { 2.0 } else { COARSE };
        if cost * coarse < ceiling {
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
        let mut limits = Limits { effort, deadline, bound: least };
        order = improve(&graph, start, &mut limits, &mut random);
        bound = Some((limits.bound + graph.base) as f64 / graph.scale);
    }
    let tour = named(&graph, &order);
    let is_feasible = problem.cost(&tour).is_finite();
    is_feasible.then_some((tour, bound.unwrap_or(0.0))).ok_or(Error::NoneFound)
}

/// The cheapest tour of the beams and the population. Raises the bound of `limits`.
fn improve<'a>(
    graph: &'a Graph,
    start: Cycle<'a>,
    limits: &mut Limits,
    random: &mut Generator,
) -> Vec<usize> {
    if !beam::fits(graph) {
        return evolve(graph, vec![start], limits, random);
    }
    let (effort, now) = (limits.effort, Instant::now());
    let states = |usual: f64| (usual * effort).min(MAX_STATES) as usize;
    let deadline = limits.deadline.map(|end| now + (end - now) / 2);
    let mut beam = Beam::new(graph, start.weight);
    let mut take = |(order, bound): beam::Found, best: &mut Cycle<'a>| {
        *best = order.map_or(best.clone(), |order| Cycle::new(graph, order));
        limits.bound = limits.bound.max(bound);
        best.weight <= limits.bound
    };
    let mut best = start.clone();
    let mut is_proved = take(beam.plain(best.weight, states(FIRST_STATES), deadline), &mut best);
    let is_rugged = start.weight > RUGGED * best.weight;
    if is_rugged && graph.sets.len() <= PROOF_SETS {
        // The first lowers the weight to beat, so that the second drops fewer partial tours.
        for usual in [FIRST_STATES, PROOF_STATES] {
            is_proved =
                is_proved || take(beam.guided(best.weight, states(usual), deadline), &mut best);
        }
    }
    if is_proved {
        return best.order;
    }
    if !is_rugged {
        return evolve(graph, vec![best, start], limits, random);
    }
    let work = ((RUGGED_WORK * effort) as usize).saturating_sub(beam.work);
    let starts = rebuild::tours(graph, best, &mut Budget { work, deadline }, random);
    evolve(graph, starts, &Limits { effort: RUGGED_EFFORT * effort, ..*limits }, random)
}
