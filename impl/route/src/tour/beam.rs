//! The subset programme, cut down to the cheapest ways of each length.
//!
//! It finds the chains of cheap edges that local moves miss where weights follow no geometry.

use std::time::Instant;

use super::bound::set_duals;
use super::graph::Graph;

/// How many nodes each way goes on to.
const BRANCHES: usize = 8;
/// Each node has a sorted list of all, which takes too long beyond this count.
const MAX_NODES: usize = 1600;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Way {
    /// A bit for each set.
    visited: u128,
    home: u32,
    node: u32,
    weight: i64,
    /// The index of the way that this one goes on from.
    before: u32,
}

/// A tour from about `ways` ways in all, unless the graph is too large. Past the deadline it
/// keeps to one way.
pub(super) fn tour(graph: &Graph, ways: usize, deadline: Option<Instant>) -> Option<Vec<usize>> {
    let count = graph.sets.len();
    if count > u128::BITS as usize || graph.names.len() > MAX_NODES {
        return None;
    }
    // Less what each tour pays at each set, ways through different sets can be compared.
    let [leave, enter] = set_duals(graph);
    let extra = |from: usize, to: usize| {
        graph.weight(from, to) - leave[graph.set_of[from]] - enter[graph.set_of[to]]
    };
    let bit = |node: usize| 1_u128 << graph.set_of[node];
    let by_extra = |from| {
        let mut edges: Vec<_> =
            (0..graph.names.len()).map(|to| (extra(from, to), to, bit(to))).collect();
        edges.sort_unstable();
        edges
    };
    let nearest: Vec<_> = (0..graph.names.len()).map(by_extra).collect();

    let homes = graph.sets.iter().min_by_key(|set| set.len())?.clone();
    let start = |home| Way {
        visited: bit(home),
        home: home as u32,
        node: home as u32,
        weight: 0,
        before: 0,
    };
    let mut layers: Vec<Vec<Way>> = vec![homes.map(start).collect()];
    for length in 2..=count {
        let is_late = deadline.is_some_and(|end| Instant::now() > end);
        let width = if is_late { 1 } else { (ways / count).max(1) };
        let (mut next, mut limit) = (Vec::new(), i64::MAX);
        for (before, way) in (0..).zip(layers.last()?) {
            let edges = nearest[way.node as usize].iter();
            let cheap = edges.take_while(|edge| way.weight + edge.0 < limit);
            for &(edge, to, bit) in cheap.filter(|edge| way.visited & edge.2 == 0).take(BRANCHES) {
                let mut weight = way.weight + edge;
                if length == count {
                    weight += extra(to, way.home as usize);
                }
                next.push(Way {
                    visited: way.visited | bit,
                    node: to as u32,
                    weight,
                    before,
                    ..*way
                });
            }
            if next.len() > 2 * width {
                limit = keep_cheapest(&mut next, width);
            }
        }
        keep_cheapest(&mut next, width);
        next.sort_unstable();
        next.dedup_by_key(|way| (way.visited, way.home, way.node));
        next.sort_by_key(|way| way.weight);
        layers.push(next);
    }
    let back = layers.iter().rev().scan(0, |index, layer| {
        let way = layer[*index];
        *index = way.before as usize;
        Some(way.node as usize)
    });
    Some(back.collect::<Vec<_>>().into_iter().rev().collect())
}

/// Gives the weight from which ways were dropped.
fn keep_cheapest(ways: &mut Vec<Way>, width: usize) -> i64 {
    if ways.len() <= width {
        return i64::MAX;
    }
    let limit =
        ways.select_nth_unstable_by_key(width, |way| (way.weight, way.before, way.node)).1.weight;
    ways.truncate(width);
    limit
}
