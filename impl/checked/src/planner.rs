//! The cheapest tour through one option of each field, and the checker of untrusted plans.
//!
//! An option is an entry of a field with a direction round it. Where the model has `none` for what
//! the vehicle cannot drive, this module has [`INFEASIBLE`]: [`check`] keeps each other cost so
//! small that no sum reaches it. The Held-Karp table holds costs alone, and the tour
//! is read back from it, with the model's choice at each tie. The module `table` fills it.

mod table;

use alloc::{vec, vec::Vec};

use crate::number::require;
use crate::{Refusal, WellFormed};
use table::Table;

/// The cost of what the vehicle cannot drive.
pub const INFEASIBLE: f64 = f64::INFINITY;

/// The costs of a mission, by option.
#[derive(Clone, Debug, PartialEq)]
pub struct Costs {
    /// How many fields the mission has.
    pub fields: usize,
    /// The field that each option belongs to.
    pub option_fields: Vec<usize>,
    /// The transit from home to each option.
    pub from_home: Vec<f64>,
    /// `between[a][b]` is the transit from option `a` to option `b`.
    pub between: Vec<Vec<f64>>,
    /// The cost of each option's loop round its field.
    pub visit: Vec<f64>,
    /// The transit from each option to home.
    pub to_home: Vec<f64>,
}

/// Options in the order of their visit, and the cost of driving them.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// Indices of options.
    pub tour: Vec<usize>,
    /// The left fold of the tour's edges.
    pub cost: f64,
}

/// One stop of an untrusted plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stop {
    /// The field to scout.
    pub field: usize,
    /// Which of that field's options to take, counting from 0.
    pub choice: usize,
}

/// A cost by its index. What the table does not hold is infeasible.
fn cost_at(costs: &[f64], index: usize) -> f64 {
    costs.get(index).copied().unwrap_or(INFEASIBLE)
}

/// The transit to `option` from the option before it, or from home.
fn transit(c: &Costs, previous: Option<usize>, option: usize) -> f64 {
    match previous {
        None => cost_at(&c.from_home, option),
        Some(previous) => c.between.get(previous).map_or(INFEASIBLE, |row| cost_at(row, option)),
    }
}

/// The edge costs of a tour, in order. A tour without fields has none.
fn edges(c: &Costs, tour: &[usize]) -> impl Iterator<Item = f64> {
    let stops = tour.iter().scan(None, |previous, &option| {
        Some([transit(c, previous.replace(option), option), cost_at(&c.visit, option)])
    });
    stops.flatten().chain(tour.last().map(|&last| cost_at(&c.to_home, last)))
}

/// The option that a stop names, if its field has that many.
fn option_of(c: &Costs, stop: Stop) -> Option<usize> {
    let options = 0..c.option_fields.len();
    options.filter(|&option| c.option_fields[option] == stop.field).nth(stop.choice)
}

/// The tour of an untrusted plan, if it visits each field once and the vehicle can drive it.
pub fn check_proposal(c: &WellFormed<Costs>, stops: &[Stop]) -> Result<Vec<usize>, Refusal> {
    let mut named: Vec<usize> = stops.iter().map(|stop| stop.field).collect();
    // Sorted, so that the work follows the plan's length and not the count of fields.
    named.sort_unstable();
    require(
        named.iter().all(|&field| field < c.fields),
        "the plan names a field that was not requested",
    )?;
    require(named.is_sorted_by(|a, b| a != b), "the plan visits a field twice")?;
    require(named.len() == c.fields, "the plan leaves out a field")?;
    let tour: Vec<usize> = stops.iter().filter_map(|&stop| option_of(c, stop)).collect();
    require(tour.len() == stops.len(), "the plan names an option that its field does not have")?;
    require(edges(c, &tour).all(|edge| edge != INFEASIBLE), "the plan takes an infeasible edge")?;
    Ok(tour)
}

/// The largest cost of one edge. No sum of a tour's edges can then overflow.
const MAX_COST: f64 = 1e300;

/// Accepts a square table of costs from 0 to 1e300, for options of the requested fields.
pub fn check(c: Costs) -> Result<WellFormed<Costs>, Refusal> {
    let rows = || [&c.from_home, &c.visit, &c.to_home].into_iter().chain(&c.between);
    let options = c.option_fields.len();
    require(
        c.between.len() == options && rows().all(|row| row.len() == options),
        "the costs do not have one entry for each option",
    )?;
    require(
        c.option_fields.iter().all(|&field| field < c.fields),
        "an option belongs to no requested field",
    )?;
    require(
        rows().flatten().all(|&cost| cost == INFEASIBLE || (0.0..=MAX_COST).contains(&cost)),
        "a cost is NaN, negative or above 1e300",
    )?;
    Ok(WellFormed(c))
}

/// The cost of a tour as a left fold of its edges, or [`INFEASIBLE`] if one of them is.
pub fn tour_cost(c: &WellFormed<Costs>, tour: &[usize]) -> f64 {
    edges(c, tour).fold(0.0, pay)
}

/// The cost of a partial tour with one more edge.
fn pay(cost: f64, edge: f64) -> f64 {
    cost + edge
}

/// The last option and the cost of the cheapest completion from the bit set `visited`. A tie goes
/// to the lowest option.
fn cheapest(c: &Costs, rows: &Table, visited: usize, edge: impl Fn(usize) -> f64) -> (usize, f64) {
    let candidate = |last| (last, pay(best_ending_at(c, rows, visited, last), edge(last)));
    let candidates = (0..c.option_fields.len()).map(candidate);
    candidates.fold((0, INFEASIBLE), |best, next| if next.1 < best.1 { next } else { best })
}

/// The cost of the cheapest partial tour from home through the fields of the bit set `visited` that
/// ends with the loop of `option`.
fn best_ending_at(c: &Costs, rows: &Table, visited: usize, option: usize) -> f64 {
    if visited & 1 << c.option_fields[option] == 0 {
        INFEASIBLE
    } else {
        rows.cell(visited, option)
    }
}

/// The answers of [`best_ending_at`]. Bit sets with equally many fields do not need each other.
fn subset_rows(c: &Costs) -> Table<'_> {
    let (mut rows, others) = (Table::new(c), c.fields - 1);
    let mut sets = Vec::with_capacity(1 << others);
    sets.push(0_usize);
    let mut layer = 0..1;
    for _ in 0..c.fields {
        rows.add_rows(&sets[layer.clone()]);
        // Each set of the next size comes once, from the one that lacks its lowest field.
        for index in layer.clone() {
            let (set, lowest) = (sets[index], sets[index].trailing_zeros() as usize);
            sets.extend((0..lowest.min(others)).map(|field| set + (1 << field)));
        }
        layer = layer.end..sets.len();
    }
    rows
}

/// The cheapest plan, or `None` if no plan is feasible.
fn solve(c: &Costs) -> Option<Plan> {
    if c.fields == 0 {
        return Some(Plan { tour: Vec::new(), cost: 0.0 });
    }
    let rows = subset_rows(c);
    let mut visited = (1 << c.fields) - 1;
    let (mut option, cost) = cheapest(c, &rows, visited, |last| c.to_home[last]);
    if cost == INFEASIBLE {
        return None;
    }
    let mut tour = vec![option; c.fields];
    for stop in tour.iter_mut().rev().skip(1) {
        visited ^= 1 << c.option_fields[option];
        option = cheapest(c, &rows, visited, |last| transit(c, Some(last), option)).0;
        *stop = option;
    }
    Some(Plan { tour, cost })
}

/// The most fields that Held-Karp takes.
const MAX_FIELDS: usize = 20;

/// Whether the Held-Karp table fits in 2 GiB.
pub fn fits(fields: usize, options: usize) -> bool {
    fields <= MAX_FIELDS && options <= 1 << (28 - fields)
}

/// The cheapest plan, or `None` if no plan is feasible. Ties go to the lowest last option, then to
/// the lowest option before it, and so on.
///
/// Refuses a mission for which [`fits`] is false.
pub fn plan(c: &WellFormed<Costs>) -> Result<Option<Plan>, Refusal> {
    require(
        fits(c.fields, c.option_fields.len()),
        "the mission is too large for the subset programme",
    )?;
    Ok(solve(c))
}
