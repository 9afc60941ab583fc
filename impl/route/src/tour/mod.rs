//! The order of the fields, and the option that each takes.
//!
//! Each tour, whoever made it, passes the proved checker, and its cost is the checked fold.

mod balance;
mod baseline;
mod beam;
mod bound;
mod descent;
mod evolve;
mod graph;
mod heuristic;
mod rebuild;
mod search;
#[cfg(test)]
mod tests;

use fieldproof_checked::planner::{self, Costs, INFEASIBLE, Stop};
use fieldproof_checked::{Refusal, WellFormed};
use serde::Serialize;

pub use self::graph::Problem;
pub use self::search::{Error, Search, closed_tour};

/// A method of choosing the tour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Planner {
    /// The optimum by Held-Karp where that fits, and a search beyond.
    Best,
    /// Greedy: on to the nearest option of any field that is left.
    NearestFirst,
    /// The fields in their order, each by its nearest option.
    AsListed,
}

/// A plan that passed the checker.
#[derive(Clone, Debug, PartialEq)]
pub struct Tour {
    /// The indices of the options, in the order of their visit.
    pub options: Vec<usize>,
    /// The cost from home to home.
    pub cost: f64,
    /// A cost that no plan goes below. Only [`Planner::Best`] works to raise it.
    pub lower_bound: f64,
    /// Whether the tour is known to be the cheapest.
    pub exact: bool,
}

impl Tour {
    /// How far this tour may be above the optimum, as a share of the lower bound.
    pub fn gap(&self) -> f64 {
        regret(self.cost, self.lower_bound)
    }

    /// The tour in the form that [`judge`] takes.
    pub fn stops(&self, costs: &Costs) -> Vec<Stop> {
        stops(costs, &self.options)
    }
}

/// The excess of a cost over the best, as a share of the best. It is infinite if only the best is 0.
pub fn regret(cost: f64, best: f64) -> f64 {
    if cost == best { 0.0 } else { (cost - best) / best }
}

/// Plans a mission.
///
/// `preferred` marks the options, such as the anticlockwise ones, that the two baselines keep to
/// where they can. An option past its end counts as preferred, and [`Planner::Best`] ignores it.
pub fn plan(
    costs: &WellFormed<Costs>,
    planner: Planner,
    preferred: &[bool],
    search: &Search,
) -> Result<Tour, Error> {
    if planner == Planner::Best && planner::fits(costs.fields, costs.option_fields.len()) {
        return exact(costs);
    }
    if costs.fields > costs.option_fields.len() || entry_bound(costs) == INFEASIBLE {
        return Err(Error::Infeasible);
    }
    if planner == Planner::Best {
        return searched(costs, search);
    }
    let options = baseline::walk(costs, planner == Planner::AsListed, preferred);
    Ok(judge(costs, &stops(costs, &options.ok_or(Error::NoneFound)?))?)
}

/// Checks a plan from any source, and works out its cost.
pub fn judge(costs: &WellFormed<Costs>, stops: &[Stop]) -> Result<Tour, Refusal> {
    let options = planner::check_proposal(costs, stops)?;
    let cost = planner::tour_cost(costs, &options);
    let lower_bound = entry_bound(costs);
    Ok(Tour { options, cost, lower_bound, exact: lower_bound == cost })
}

fn exact(costs: &WellFormed<Costs>) -> Result<Tour, Error> {
    let plan = planner::plan(costs)?.ok_or(Error::Infeasible)?;
    let tour = judge(costs, &stops(costs, &plan.tour))?;
    Ok(Tour { lower_bound: tour.cost, exact: true, ..tour })
}

/// The tour of the search. Home is a set of its own, with the node after the last option.
fn searched(costs: &WellFormed<Costs>, search: &Search) -> Result<Tour, Error> {
    let home = costs.option_fields.len();
    let mut sets = vec![Vec::new(); costs.fields + 1];
    for (node, &field) in costs.option_fields.iter().chain([&costs.fields]).enumerate() {
        sets[field].push(node);
    }
    let transit = |from: usize, to: usize| match costs.between.get(from) {
        Some(row) => *row.get(to).unwrap_or(&costs.to_home[from]),
        None => *costs.from_home.get(to).unwrap_or(&INFEASIBLE),
    };
    let visit = &[&costs.visit[..], &[0.0]].concat();
    let (mut nodes, bound) = closed_tour(&Problem { sets: &sets, transit, visit }, search)?;
    let start = nodes.iter().position(|&node| node == home).unwrap_or(0);
    nodes.rotate_left(start);
    let tour = judge(costs, &stops(costs, &nodes[1..]))?;
    let lower_bound = bound.max(tour.lower_bound);
    Ok(Tour { lower_bound, exact: lower_bound == tour.cost, ..tour })
}

/// Some options of a table, in the form that [`judge`] takes.
pub fn stops(costs: &Costs, options: &[usize]) -> Vec<Stop> {
    let stop = |&option: &usize| {
        let field = costs.option_fields[option];
        let earlier = costs.option_fields[..option].iter().filter(|&&owner| owner == field);
        Stop { field, choice: earlier.count() }
    };
    options.iter().map(stop).collect()
}

/// A lower bound: the cheapest entry into and loop round each field, and the cheapest return.
fn entry_bound(costs: &Costs) -> f64 {
    let mut arrivals = costs.from_home.clone();
    for (row, from) in costs.between.iter().zip(&costs.option_fields) {
        for ((arrival, &transit), to) in arrivals.iter_mut().zip(row).zip(&costs.option_fields) {
            *arrival = if from != to && transit < *arrival { transit } else { *arrival };
        }
    }
    let mut fields = vec![INFEASIBLE; costs.fields];
    for (option, &field) in costs.option_fields.iter().enumerate() {
        fields[field] = fields[field].min(arrivals[option] + costs.visit[option]);
    }
    let home = costs.to_home.iter().copied().reduce(f64::min).unwrap_or(0.0);
    // A tour adds its edges in another order, and so rounds otherwise.
    (home + fields.iter().sum::<f64>()) * (1.0 - 4.0 * costs.fields as f64 * f64::EPSILON)
}
