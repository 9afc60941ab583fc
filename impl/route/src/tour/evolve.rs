//! A memetic algorithm: tours are mutated or crossed with others, and then improved locally.
//!
//! A child takes the place of its own parent alone, which keeps the tours unlike each other. The
//! worst drop out as the work is spent. Each tour has its own generator, so threads change nothing.

use std::time::Instant;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Generator;
use rayon::prelude::*;

use super::descent::Cycle;
use super::graph::Graph;

/// The work at an effort of 1, in the unit of [`Cycle::work`]. Outside the range from few sets to
/// the usual most, it follows their count.
const WORK: f64 = 2e8;
const FEW_SETS: f64 = 80.0;
const USUAL_SETS: f64 = 220.0;
/// The tours at the start, for that work and that count of sets.
const POPULATION: f64 = 48.0;
/// The children of each tour between two looks at the others.
const CHILDREN: usize = 8;
/// How far a random change spreads, in sets.
const MAX_SPREAD: usize = 8;

/// When to stop: at whichever comes first.
pub(super) struct Limits {
    pub effort: f64,
    pub deadline: Option<Instant>,
    /// No tour is cheaper.
    pub bound: i64,
}

/// The cheapest tour found, which is no costlier than any of `starts`.
pub(super) fn evolve<'a>(
    graph: &'a Graph,
    starts: Vec<Cycle<'a>>,
    limits: &Limits,
    random: &mut Generator,
) -> Vec<usize> {
    let size = (graph.sets.len() as f64 / USUAL_SETS).max(1.0);
    let budget = WORK * size * limits.effort * (graph.sets.len() as f64 / FEW_SETS).min(1.0);
    let population = (POPULATION * limits.effort.sqrt() / (size * size)).clamp(2.0, 512.0);
    let generators: Vec<_> =
        (0..population as usize).map(|_| Generator::from_rng(random)).collect();
    let found = |mut random| (random_start(graph, &mut random), random);
    let mut members: Vec<_> = generators.into_par_iter().map(found).collect();
    for mut cycle in starts {
        cycle.descend();
        members.push((cycle, Generator::from_rng(random)));
    }
    let (began, mut work) = (Instant::now(), 0);
    loop {
        members.sort_by_key(|(cycle, _)| cycle.weight);
        let by_clock = limits.deadline.map_or(0.0, |end| {
            if end <= began { 1.0 } else { began.elapsed().div_duration_f64(end - began) }
        });
        let left = 1.0 - (work as f64 / budget).max(by_clock);
        if work as f64 >= budget || left <= 0.0 || members[0].0.weight <= limits.bound {
            return members.swap_remove(0).0.order;
        }
        members.truncate(2 + (left * population) as usize);
        let donors: Vec<Vec<usize>> =
            members.iter().map(|(cycle, _)| cycle.order.clone()).collect();
        let breed = |(parent, random): &mut (Cycle<'a>, Generator)| {
            (0..CHILDREN).map(|_| breed(graph, parent, &donors, random)).sum::<u64>()
        };
        work += members.par_iter_mut().map(breed).sum::<u64>();
    }
}

/// Puts a child in the parent's place if it is no worse, and gives the work that this took.
fn breed(graph: &Graph, parent: &mut Cycle, donors: &[Vec<usize>], random: &mut Generator) -> u64 {
    let mut child = parent.clone();
    child.work = 4 * child.order.len() as u64;
    if random.random_ratio(2, 3) {
        crossover(graph, &mut child, &donors[random.random_range(0..donors.len())], random);
    } else {
        reinsert(graph, &mut child, random);
    }
    child.relink();
    child.choose_nodes();
    child.descend();
    let work = child.work;
    if child.weight <= parent.weight {
        *parent = child;
    }
    work
}

/// Takes out some sets that are near each other, and puts them in again.
fn reinsert(graph: &Graph, child: &mut Cycle, random: &mut Generator) {
    let mut sets = vec![random.random_range(0..graph.sets.len())];
    for _ in 0..random.random_range(1..=MAX_SPREAD) {
        let from = sets[random.random_range(0..sets.len())];
        let node = random.random_range(graph.sets[from].clone());
        sets.extend(graph.near_after[node].choose(random).filter(|set| !sets.contains(set)));
    }
    child.order.retain(|&node| !sets.contains(&graph.set_of[node]));
    child.work += (3 * graph.sets.len() * sets.len()) as u64;
    insert(graph, &mut child.order, sets, random);
}

/// Puts a stretch of the donor where the child has the stretch's first set.
fn crossover(graph: &Graph, child: &mut Cycle, donor: &[usize], random: &mut Generator) {
    let count = donor.len();
    let longest = random.random_range(2..=count);
    let (start, length) = (random.random_range(0..count), random.random_range(2..=longest));
    let mut order: Vec<usize> = donor.iter().cycle().skip(start).take(length).copied().collect();
    let mut taken = vec![false; count];
    order.iter().for_each(|&node| taken[graph.set_of[node]] = true);
    let place = child.place_of(graph.set_of[order[0]]);
    child.order.rotate_left(place);
    let mut rest: Vec<usize> =
        child.order.iter().copied().filter(|&node| !taken[graph.set_of[node]]).collect();
    if let [first, .., last] = rest[..] {
        let joints = |a, b| graph.weight(order[length - 1], a) + graph.weight(b, order[0]);
        if joints(last, first) < joints(first, last) {
            order.reverse();
        }
    }
    order.append(&mut rest);
    child.order = order;
}

/// A local optimum from random insertions.
pub(super) fn random_start<'a>(graph: &'a Graph, random: &mut Generator) -> Cycle<'a> {
    let mut order = Vec::new();
    insert(graph, &mut order, (0..graph.sets.len()).collect(), random);
    let mut cycle = Cycle::new(graph, order);
    cycle.descend();
    cycle
}

/// Puts a random node of each set where it adds least, in a random order.
fn insert(graph: &Graph, order: &mut Vec<usize>, mut sets: Vec<usize>, random: &mut Generator) {
    sets.shuffle(random);
    for set in sets {
        let node = random.random_range(graph.sets[set].clone());
        let edges = order.last().into_iter().chain(&*order).zip(&*order);
        let detours = edges.map(|(&from, &to)| {
            graph.weight(from, node) + graph.weight(node, to) - graph.weight(from, to)
        });
        let place = detours.enumerate().min_by_key(|&(_, detour)| detour).map_or(0, |best| best.0);
        order.insert(place, node);
    }
}
