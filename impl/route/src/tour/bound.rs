//! The Held-Karp lower bound, by Lagrangian relaxation to a 1-tree.
//!
//! Add any dual variable for leaving each node, and any for entering it. A tour through the sets is
//! a spanning tree with one more edge, and has one node's duals in each set. So the cheapest such
//! tree, less the largest duals of each set, is a bound. The duals start as those of the assignment
//! problem, which gives at least its bound, and subgradient steps raise it from there.

use std::ops::Range;

use rayon::prelude::*;

use super::graph::{CEILING, Graph};

/// The steps look at about this many weights in all, within the range of [`STEPS`].
const WORK: usize = 300_000_000;
const STEPS: (usize, usize) = (30, 300);
/// The share of a step's direction that the next keeps, which damps zigzags.
const MOMENTUM: f64 = 0.7;

/// The dual variables for leaving, and those for entering.
type Duals<T> = [Vec<T>; 2];

/// The bound, given the weight of some tour.
pub(super) fn lower_bound(graph: &Graph, tour_weight: i64) -> i64 {
    let nodes = graph.names.len();
    let by_set = set_duals(graph);
    let mut best: i64 = by_set.iter().flatten().sum();
    let mut duals: Duals<f64> =
        by_set.map(|duals| graph.set_of.iter().map(|&set| -duals[set] as f64).collect());
    let mut direction = [vec![0.0; nodes], vec![0.0; nodes]];
    let steps = (WORK / (nodes * nodes + 8 * graph.sets.len().pow(2))).clamp(STEPS.0, STEPS.1);
    for step in 0..steps {
        // The limit keeps a weight with both duals within `i32`.
        let whole = |dual: &f64| (*dual as i64).clamp(-2 * CEILING, 2 * CEILING) as i32;
        let (bound, excess) =
            relax(graph, &duals.each_ref().map(|duals| duals.iter().map(whole).collect()));
        best = best.max(bound);
        for (slope, excess) in direction.iter_mut().flatten().zip(excess.iter().flatten()) {
            *slope = MOMENTUM * *slope + (1.0 - MOMENTUM) * excess;
        }
        let norm: f64 = direction.iter().flatten().map(|slope| slope * slope).sum();
        if best >= tour_weight || norm == 0.0 {
            break;
        }
        let left = 1.0 - step as f64 / steps as f64;
        let length = 0.5 * left * left * (tour_weight - best) as f64 / norm;
        for (dual, slope) in duals.iter_mut().flatten().zip(direction.iter().flatten()) {
            *dual += length * slope;
        }
    }
    (best.max(0) as u64).next_multiple_of(graph.grain() as u64) as i64
}

/// The duals of the assignment problem between the sets: for leaving each, and for entering it.
pub(super) fn set_duals(graph: &Graph) -> Duals<i64> {
    assignment(&between_sets(graph, &[(); 2].map(|()| vec![0; graph.names.len()])))
}

/// The cheapest edge from each set to each, with its duals.
fn between_sets(graph: &Graph, [leave, enter]: &Duals<i32>) -> Vec<Vec<i32>> {
    let row = |from| {
        let mut arrivals = graph.arrivals(from, leave);
        arrivals.iter_mut().zip(enter).for_each(|(arrival, dual)| *arrival += dual);
        let least =
            |to: &Range<usize>| arrivals[to.clone()].iter().fold(i32::MAX, |a, &b| a.min(b));
        graph.sets.iter().map(least).collect()
    };
    (0..graph.sets.len()).into_par_iter().with_min_len(32).map(row).collect()
}

/// The bound for some duals, and how often the tree uses each dual beyond what is taken off.
fn relax(graph: &Graph, duals: &Duals<i32>) -> (i64, Duals<f64>) {
    let ([leave, enter], between) = (duals, between_sets(graph, duals));
    let (mut bound, mut excess) = (0, [vec![0.0; leave.len()], vec![0.0; leave.len()]]);
    for (a, b) in one_tree(between.len(), |a, b| between[a][b].min(between[b][a])) {
        let (a, b) = if between[a][b] <= between[b][a] { (a, b) } else { (b, a) };
        bound += i64::from(between[a][b]);
        // An edge that is as cheap in both directions counts half for each.
        let arcs = if between[a][b] == between[b][a] { &[(a, b), (b, a)][..] } else { &[(a, b)] };
        for &(a, b) in arcs {
            let mut edges = graph.sets[a]
                .clone()
                .flat_map(|from| graph.sets[b].clone().map(move |to| (from, to)));
            let is_cheapest = |&(from, to): &(usize, usize)| {
                graph.row(from)[to] + leave[from] + enter[to] == between[a][b]
            };
            if let Some((from, to)) = edges.find(is_cheapest) {
                excess[0][from] += 1.0 / arcs.len() as f64;
                excess[1][to] += 1.0 / arcs.len() as f64;
            }
        }
    }
    let both = |node: usize| i64::from(leave[node] + enter[node]);
    for node in graph.sets.iter().filter_map(|set| set.clone().max_by_key(|&node| both(node))) {
        bound -= both(node);
        excess.iter_mut().for_each(|excess| excess[node] -= 1.0);
    }
    (bound, excess)
}

/// The cheapest tree of the sets from 1 on, and the two cheapest edges of set 0.
fn one_tree(count: usize, weight: impl Fn(usize, usize) -> i32) -> Vec<(usize, usize)> {
    let mut edges: Vec<(usize, usize)> = (1..count).map(|set| (0, set)).collect();
    edges.sort_by_key(|&(a, b)| weight(a, b));
    edges.resize(2, edges[0]);
    let mut outside: Vec<_> = (2..count).map(|set| (weight(1, set), 1, set)).collect();
    while let Some(nearest) = (0..outside.len()).min_by_key(|&index| outside[index].0) {
        let (_, inside, joined) = outside.swap_remove(nearest);
        edges.push((inside, joined));
        for edge in &mut outside {
            let by_joined = weight(joined, edge.2);
            *edge = if by_joined < edge.0 { (by_joined, joined, edge.2) } else { *edge };
        }
    }
    edges
}

/// The duals, by row and by column, of the cheapest assignment of a successor to each set.
/// By the Hungarian method, each row in turn takes the shortest augmenting path.
fn assignment(weights: &[Vec<i32>]) -> Duals<i64> {
    const FAR: i64 = i64::MAX / 2;
    let count = weights.len();
    let (mut by_row, mut by_column) = (vec![0; count], vec![0; count + 1]);
    let mut row_of = vec![None; count + 1];
    for new_row in 0..count {
        let (mut slack, mut came_from) = (vec![FAR; count], vec![count; count]);
        let (mut reached, mut open): (Vec<usize>, Vec<usize>) = (Vec::new(), (0..count).collect());
        // The path starts from a spare column.
        let mut column = count;
        row_of[column] = Some(new_row);
        while let Some(row) = row_of[column] {
            reached.push(column);
            for &to in open.iter().filter(|&&to| to != row) {
                let reduced = i64::from(weights[row][to]) - by_row[row] - by_column[to];
                if reduced < slack[to] {
                    (slack[to], came_from[to]) = (reduced, column);
                }
            }
            let key = |&index: &usize| (slack[open[index]], row_of[open[index]].is_some());
            column = open.swap_remove((0..open.len()).min_by_key(key).unwrap_or(0));
            let step = slack[column];
            open.iter().for_each(|&to| slack[to] -= step);
            for &held in &reached {
                by_column[held] -= step;
                by_row[row_of[held].unwrap_or(new_row)] += step;
            }
        }
        while column != count {
            row_of[column] = row_of[came_from[column]];
            column = came_from[column];
        }
    }
    by_column.pop();
    [by_row, by_column]
}
