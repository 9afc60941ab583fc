//! Instances in the format of GTSPLIB: a closed tour through one node of each set, with no depot.

mod read;
mod weights;

use fieldproof_checked::planner::{self, Costs};
use fieldproof_checked::{Refusal, WellFormed};

use crate::tour::{self, Planner, Search};
pub use read::{MAX_BYTES, MAX_NODES, ReadError, read};

/// An instance, with its nodes counted from 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    name: String,
    sets: Vec<Vec<usize>>,
    weights: Vec<Vec<f64>>,
}

/// A closed tour that passed the checker.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    /// The file's numbers of the nodes, in order. The first is not repeated at the end.
    pub tour: Vec<usize>,
    /// The sum of the weights, with the way back to the first node.
    pub cost: f64,
    /// No tour costs less.
    pub lower_bound: f64,
    /// Whether the tour is known to be the cheapest.
    pub exact: bool,
}

impl Solution {
    /// How far this tour may be above the optimum, as a share of the lower bound.
    pub fn gap(&self) -> f64 {
        tour::regret(self.cost, self.lower_bound)
    }
}

impl Instance {
    /// The `NAME` of the file, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The nodes of each set.
    pub fn sets(&self) -> &[Vec<usize>] {
        &self.sets
    }

    /// `weights()[a][b]` is the weight from node `a` to node `b`.
    pub fn weights(&self) -> &[Vec<f64>] {
        &self.weights
    }

    /// The cheapest tour where the exact solver is quick, and the best of a search beyond.
    pub fn solve(&self, search: &Search) -> Result<Solution, tour::Error> {
        let mut sets: Vec<&[usize]> = self.sets.iter().map(Vec::as_slice).collect();
        sets.sort_by_key(|set| set.len());
        let nodes = sets[1..].concat();
        let mut solutions = Vec::new();
        for &home in sets[0] {
            let found = tour::plan(&self.mission(home, &sets[1..])?, Planner::Best, &[], search)?;
            let visited = found.options.iter().map(|&option| nodes[option]);
            let tour = [home].into_iter().chain(visited).map(|node| node + 1).collect();
            let tour::Tour { cost, lower_bound, exact, .. } = found;
            solutions.push(Solution { tour, cost, lower_bound, exact });
        }
        let lower_bound = solutions.iter().map(|one| one.lower_bound).fold(f64::MAX, f64::min);
        let best = solutions.into_iter().min_by(|a, b| a.cost.total_cmp(&b.cost));
        let best = best.ok_or(tour::Error::Infeasible)?;
        Ok(Solution { lower_bound, exact: lower_bound == best.cost, ..best })
    }

    /// The mission from one node through `fields`, whose nodes are its options in their order.
    fn mission(&self, home: usize, fields: &[&[usize]]) -> Result<WellFormed<Costs>, Refusal> {
        let nodes = fields.concat();
        let row = |from: usize| nodes.iter().map(|&to| self.weights[from][to]).collect();
        let owners = fields.iter().enumerate().flat_map(|(field, set)| vec![field; set.len()]);
        planner::check(Costs {
            fields: fields.len(),
            option_fields: owners.collect(),
            from_home: row(home),
            between: nodes.iter().map(|&from| row(from)).collect(),
            visit: vec![0.0; nodes.len()],
            to_home: nodes.iter().map(|&from| self.weights[from][home]).collect(),
        })
    }
}
