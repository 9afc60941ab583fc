//! A closed tour through one node of each set, with whole weights.
//!
//! Costs are scaled by a power of two and rounded down. Sums are then exact, so that a descent
//! ends, and no tour weighs more than it costs, so that a bound on weights is one on costs.

use std::ops::Range;

use rayon::prelude::*;

/// What a tour of the ceiling's cost weighs at most.
pub(super) const CEILING: i64 = 1 << 28;
/// The weight of an infeasible edge, and the most that any weighs.
const FORBIDDEN: i64 = 2 * CEILING;
/// How many sets near a node the moves try.
const NEAR: usize = 8;

/// The costs of a closed tour through two sets or more. None is empty, and each node is in one.
pub struct Problem<'a, F> {
    /// The nodes of each set.
    pub sets: &'a [Vec<usize>],
    /// The cost from one node to another.
    pub transit: F,
    /// The cost of visiting each node.
    pub visit: &'a [f64],
}

impl<F: Fn(usize, usize) -> f64 + Sync> Problem<'_, F> {
    pub(super) fn cost(&self, tour: &[usize]) -> f64 {
        let edges = tour.iter().zip(tour.iter().cycle().skip(1));
        edges.map(|(&from, &to)| (self.transit)(from, to) + self.visit[to]).sum()
    }

    /// No feasible tour costs more.
    pub(super) fn ceiling(&self) -> f64 {
        let nodes = 0..self.visit.len();
        let costliest = |from| {
            let edges = nodes.clone().map(|to| (self.transit)(from, to) + self.visit[to]);
            edges.fold(0.0, |most, edge| if edge > most && edge.is_finite() { edge } else { most })
        };
        let by_node: Vec<f64> = nodes.clone().into_par_iter().map(costliest).collect();
        self.sets.iter().map(|set| set.iter().map(|&node| by_node[node]).fold(0.0, f64::max)).sum()
    }
}

/// A problem with its nodes numbered set by set.
pub(super) struct Graph {
    pub sets: Vec<Range<usize>>,
    pub set_of: Vec<usize>,
    /// The problem's number of each node.
    pub names: Vec<usize>,
    /// Weight for each unit of cost.
    pub scale: f64,
    /// What each tour weighs beside its weights.
    pub base: i64,
    /// For each node, the sets that are cheapest to go on to.
    pub near_after: Vec<Vec<usize>>,
    /// For each node, the sets that are cheapest to come from.
    pub near_before: Vec<Vec<usize>>,
    weights: Vec<i32>,
}

impl Graph {
    /// Tells apart the tours that cost no more than `ceiling`.
    pub fn new(problem: &Problem<impl Fn(usize, usize) -> f64 + Sync>, ceiling: f64) -> Self {
        let scale = libm::scalbn(CEILING as f64, -libm::frexp(ceiling).1.max(-900));
        let whole = |cost: f64| ((cost * scale) as i64).min(FORBIDDEN);
        let names = problem.sets.concat();
        let (mut sets, mut set_of) = (Vec::new(), Vec::new());
        for (index, set) in problem.sets.iter().enumerate() {
            sets.push(set_of.len()..set_of.len() + set.len());
            set_of.extend(set.iter().map(|_| index));
        }
        let visits: Vec<i64> = names.iter().map(|&node| whole(problem.visit[node])).collect();
        let mut weights = vec![0; names.len() * names.len()];
        weights.par_chunks_mut(names.len()).enumerate().for_each(|(node, row)| {
            for ((weight, &to), visit) in row.iter_mut().zip(&names).zip(&visits) {
                *weight = (whole((problem.transit)(names[node], to)) + visit).min(FORBIDDEN) as i32;
            }
            row[sets[set_of[node]].clone()].fill(FORBIDDEN as i32);
        });
        let (near_after, near_before) = (Vec::new(), Vec::new());
        let graph = Self { sets, set_of, names, scale, base: 0, near_after, near_before, weights };
        graph.reduced().with_near_sets()
    }

    /// Moves the cheapest edge into each set from the weights to the base. Otherwise a small field
    /// would seem near to everything.
    fn reduced(mut self) -> Self {
        let mut least = vec![i32::MAX; self.names.len()];
        (0..self.names.len()).for_each(|node| lower(&mut least, self.row(node), 0));
        for set in &self.sets {
            let entry = least[set.clone()].iter().copied().min().unwrap_or(0);
            least[set.clone()].fill(entry);
            self.base += i64::from(entry);
        }
        for row in self.weights.chunks_mut(least.len()) {
            row.iter_mut().zip(&least).for_each(|(weight, least)| *weight -= least);
        }
        self
    }

    /// The lowest bit that any weight has, of which each tour's weight is a multiple.
    pub fn grain(&self) -> i64 {
        1 << self.weights.iter().fold(CEILING as i32, |bits, weight| bits | weight).trailing_zeros()
    }

    pub fn row(&self, from: usize) -> &[i32] {
        &self.weights[from * self.names.len()..][..self.names.len()]
    }

    pub fn weight(&self, from: usize, to: usize) -> i64 {
        self.weights[from * self.names.len() + to].into()
    }

    /// The cheapest edge to each node from a set, with a dual variable for leaving each node.
    pub fn arrivals(&self, from: usize, duals: &[i32]) -> Vec<i32> {
        let mut arrivals = vec![i32::MAX; self.names.len()];
        for node in self.sets[from].clone() {
            lower(&mut arrivals, self.row(node), duals[node]);
        }
        arrivals
    }

    fn with_near_sets(self) -> Self {
        let no_duals = vec![0; self.names.len()];
        let arrivals: Vec<Vec<i32>> =
            (0..self.sets.len()).into_par_iter().map(|set| self.arrivals(set, &no_duals)).collect();
        let near = |node: usize| {
            let least = |set: usize| self.row(node)[self.sets[set].clone()].iter().copied().min();
            let after = self.nearest(node, |set| least(set).unwrap_or(0));
            (after, self.nearest(node, |set| arrivals[set][node]))
        };
        let (near_after, near_before) = (0..self.names.len()).into_par_iter().map(near).unzip();
        Self { near_after, near_before, ..self }
    }

    fn nearest(&self, node: usize, distance: impl Fn(usize) -> i32) -> Vec<usize> {
        let (own, count) = (self.set_of[node], self.sets.len());
        // Counted from the node's own set, so that ties do not all go to the same few.
        let set = |step: usize| if own + step < count { own + step } else { own + step - count };
        let mut others: Vec<_> = (1..count).map(|step| (distance(set(step)), step)).collect();
        if others.len() > NEAR {
            others.select_nth_unstable(NEAR);
            others.truncate(NEAR);
        }
        others.sort_unstable();
        others.iter().map(|&(_, step)| set(step)).collect()
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn lower(least: &mut [i32], row: &[i32], dual: i32) {
    for (least, weight) in least.iter_mut().zip(row) {
        *least = (*least).min(weight + dual);
    }
}
