//! Instances in the format of GTSPLIB: a closed tour through one node of each set, with no depot.

mod read;
#[cfg(test)]
mod tests;
mod weights;

use fieldproof_checked::planner::{self, Costs};
use fieldproof_checked::{Refusal, WellFormed};
use fieldproof_route::tour::{self, Planner, Problem, Search, Tour};

pub use read::{Instance, MAX_BYTES, MAX_NODES, MAX_SETS, ReadError, read};

/// The most work that Held-Karp gets, in the unit of [`exact_work`].
const MAX_EXACT_WORK: f64 = 2e9;
/// Beyond this work a search goes first, with this share of its effort, as it may prove its tour
/// sooner.
const SMALL_EXACT_WORK: f64 = 2e8;
const TRIAL_EFFORT: f64 = 0.6;

/// A closed tour that passed the checker.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    /// The file's numbers of the nodes, in order. The first is not repeated at the end.
    pub tour: Vec<usize>,
    /// The sum of the weights, with the edge back to the first node.
    pub cost: f64,
    /// A cost that no tour goes below.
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

    /// The cheapest tour where Held-Karp is quick, and the best that a search finds beyond.
    pub fn solve(&self, search: &Search) -> Result<Solution, tour::Error> {
        let mut sets: Vec<&[usize]> = self.sets.iter().map(Vec::as_slice).collect();
        sets.sort_by_key(|set| set.len());
        let work = exact_work(sets[0].len(), &sets[1..]);
        if work > MAX_EXACT_WORK {
            return self.searched(search);
        }
        if work > SMALL_EXACT_WORK && sets.len() > 1 {
            let trial = Search { effort: TRIAL_EFFORT * search.effort, ..*search };
            let found = self.searched(&trial)?;
            if found.exact {
                return Ok(found);
            }
        }
        self.held_karp(&sets, search)
    }

    /// The cheapest tour. Each tour passes the first set, so each of its nodes is home in turn.
    fn held_karp(&self, sets: &[&[usize]], search: &Search) -> Result<Solution, tour::Error> {
        let (homes, fields) = (sets[0], &sets[1..]);
        let mut best: Option<Solution> = None;
        for &home in homes {
            let found = tour::plan(&self.mission(home, fields)?, Planner::Best, &[], search)?;
            if best.as_ref().is_none_or(|best| found.cost < best.cost) {
                best = Some(solution(home, fields, &found));
            }
        }
        best.ok_or(tour::Error::Infeasible)
    }

    fn searched(&self, search: &Search) -> Result<Solution, tour::Error> {
        let transit = |from: usize, to: usize| self.weights[from][to];
        let problem = Problem { sets: &self.sets, transit, visit: &vec![0.0; self.weights.len()] };
        let (nodes, lower_bound) = tour::closed_tour(&problem, search)?;
        let fields: Vec<&[usize]> = self.sets[1..].iter().map(Vec::as_slice).collect();
        let start = nodes.iter().position(|node| self.sets[0].contains(node)).unwrap_or(0);
        let all = fields.concat();
        let visited = nodes[start + 1..].iter().chain(&nodes[..start]);
        let options: Vec<usize> =
            visited.filter_map(|node| all.iter().position(|held| held == node)).collect();
        let mission = self.mission(nodes[start], &fields)?;
        let found = tour::judge(&mission, &tour::stops(&mission, &options))?;
        let exact = lower_bound == found.cost;
        Ok(Solution { lower_bound, exact, ..solution(nodes[start], &fields, &found) })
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

/// Roughly Held-Karp's nanoseconds of CPU, by a fit to measurements, or infinity if it cannot fit.
fn exact_work(homes: usize, fields: &[&[usize]]) -> f64 {
    if !planner::fits(fields.len(), fields.iter().map(|set| set.len()).sum()) {
        return f64::INFINITY;
    }
    // It takes options four at a time, and a layout takes as long as 1,024 subsets.
    let width = fields.iter().map(|set| set.len().next_multiple_of(4)).sum::<usize>() as f64;
    let by_subset = 1.1 * fields.len().pow(2) as f64 + width * width / 70.0;
    homes as f64 * f64::from(1024 + (1 << fields.len())) * by_subset
}

fn solution(home: usize, fields: &[&[usize]], found: &Tour) -> Solution {
    let nodes = fields.concat();
    let visited = found.options.iter().map(|&option| nodes[option]);
    let tour = [home].into_iter().chain(visited).map(|node| node + 1).collect();
    Solution { tour, cost: found.cost, lower_bound: found.lower_bound, exact: found.exact }
}
