//! Beam search: the Held-Karp dynamic programme, cut down to the best partial tours of each length.
//!
//! It finds the chains of cheap edges that local moves miss where weights follow no geometry. A
//! partial tour is ranked by a weight that none of its completions goes below. So the best one that
//! was dropped gives a lower bound, and a beam that drops none proves the optimum.

use std::ops::Range;
use std::time::Instant;

use super::balance;
use super::graph::Graph;
use super::heuristic::Heuristic;

/// Each node has a sorted list of all, which takes too long beyond this count.
const MAX_NODES: usize = 1600;
/// How many edges of a node the walks home tell apart.
const WALK_EDGES: usize = 48;
/// The work of making a node and an edge ready, and of a partial tour without its guess.
const NODE_WORK: usize = 20_000;
const EDGE_WORK: usize = 100;
const STATE_WORK: usize = 150;
/// More than any tour weighs.
const FAR: i64 = 1 << 50;

/// A partial tour: a path from a home through some of the sets.
#[derive(Clone, Copy)]
struct Partial {
    /// A bit for each set.
    visited: u128,
    /// The weight so far, and that of the cheapest walk home.
    estimate: i64,
    /// What the heuristic adds to the estimate. Partial tours are ranked by the sum.
    guess: i64,
    /// The index of the partial tour that this one goes on from.
    before: u32,
    home: u16,
    node: u16,
}

impl Partial {
    fn rank(&self) -> i64 {
        self.estimate + self.guess
    }
}

/// An edge's weight less its dual variables, the node that it leads to, and that node's set.
type Edge = (i64, u16, u8);

/// A graph made ready for beams.
pub(super) struct Beam<'a> {
    graph: &'a Graph,
    /// The sum of the dual variables, which is the same for each tour.
    duals: i64,
    /// The edges of each node, the cheapest first.
    edges: Vec<Vec<Edge>>,
    /// The nodes of the smallest set.
    homes: Range<usize>,
    /// For each home and each count of nodes still to come before it.
    walks: Vec<Vec<Walks>>,
    heuristic: Heuristic,
    /// The work so far, of which a unit takes roughly a nanosecond.
    pub work: usize,
}

/// A tour, if one was found that beats the given weight, and a weight that no tour goes below.
pub(super) type Found = (Option<Vec<usize>>, i64);

/// Whether the graph is small enough for a beam.
pub(super) fn fits(graph: &Graph) -> bool {
    graph.sets.len() <= u128::BITS as usize && graph.names.len() <= MAX_NODES
}

/// The cheapest walk home from each node, which may pass a set twice, and the cheapest of all.
struct Walks {
    from: Vec<i64>,
    least: i64,
}

impl Walks {
    fn new(from: Vec<i64>) -> Self {
        Self { least: from.iter().copied().min().unwrap_or(FAR), from }
    }

    /// The walks with one more edge at their start.
    fn longer(&self, edges: &[Vec<Edge>], homes: &Range<usize>) -> Self {
        let cheapest = |node: usize| {
            let mut best = edges[node].get(WALK_EDGES).map_or(FAR, |edge| edge.0 + self.least);
            for &(weight, to, _) in &edges[node] {
                if weight + self.least >= best {
                    break;
                }
                best = best.min(weight + self.from[usize::from(to)]);
            }
            best
        };
        let from = |node| if homes.contains(&node) { FAR } else { cheapest(node) };
        Self::new((0..edges.len()).map(from).collect())
    }
}

impl<'a> Beam<'a> {
    /// Takes a graph that [`fits`], and the weight of some tour.
    pub fn new(graph: &'a Graph, tour_weight: i64) -> Self {
        let (count, nodes) = (graph.sets.len(), 0..graph.names.len());
        let [leave, enter] = balance::duals(graph, tour_weight);
        let duals = graph.sets.iter().map(|set| leave[set.start] + enter[set.start]).sum();
        let reduced = |from: usize, to: usize| graph.weight(from, to) - leave[from] - enter[to];
        let homes = graph.sets.iter().min_by_key(|set| set.len()).map_or(0..0, Range::clone);
        let sorted = |from: usize| {
            let others = nodes.clone().filter(|&to| graph.set_of[to] != graph.set_of[from]);
            let edge = |to| (reduced(from, to), to as u16, graph.set_of[to] as u8);
            let mut edges: Vec<Edge> = others.map(edge).collect();
            edges.sort_unstable();
            edges
        };
        let edges: Vec<_> = nodes.clone().map(sorted).collect();
        let walks = |home| {
            let last = |node| if homes.contains(&node) { FAR } else { reduced(node, home) };
            let last = Walks::new(nodes.clone().map(last).collect());
            let longer = |walks: &Walks| Some(walks.longer(&edges, &homes));
            std::iter::successors(Some(last), longer).take(count - 1).collect()
        };
        let walks = homes.clone().map(walks).collect();
        let heuristic = Heuristic::new(graph, reduced, tour_weight - duals);
        let work = nodes.len() * (NODE_WORK + EDGE_WORK * nodes.len());
        Self { graph, duals, edges, homes, walks, heuristic, work }
    }

    /// A beam of about `states` partial tours in all, ranked by their estimates alone.
    pub fn plain(&mut self, to_beat: i64, states: usize, deadline: Option<Instant>) -> Found {
        self.run(to_beat, states, false, deadline)
    }

    /// A beam that heeds the heuristic. Its tours are cheaper, but it has a bound only if it
    /// drops no partial tour.
    pub fn guided(&mut self, to_beat: i64, states: usize, deadline: Option<Instant>) -> Found {
        self.run(to_beat, states, true, deadline)
    }

    /// Past the deadline it keeps to one partial tour.
    fn run(&mut self, to_beat: i64, states: usize, is_guided: bool, end: Option<Instant>) -> Found {
        let start = |(home, node): (u16, usize)| {
            let visited = 1 << self.graph.set_of[node];
            Partial { visited, estimate: 0, guess: 0, before: 0, home, node: node as u16 }
        };
        let mut layer: Vec<Partial> = (0..).zip(self.homes.clone()).map(start).collect();
        let steps = |layer: &[Partial]| {
            layer.iter().map(|partial| (partial.node, partial.before)).collect()
        };
        let mut trail: Vec<Vec<(u16, u32)>> = vec![steps(&layer)];
        let too_costly = to_beat - self.graph.grain() + 1 - self.duals;
        let (mut bound, mut states_left) = (to_beat, states);
        for left in (0..self.graph.sets.len() - 1).rev() {
            let is_late = end.is_some_and(|end| Instant::now() > end);
            // The last layers need few partial tours.
            let share = states_left / (left - left / 4 + 1);
            let width = if is_late { 1 } else { share.max(1) };
            let room = if is_guided { 2 * width } else { width };
            let mut limit;
            (layer, limit) = self.extend(&layer, left, room, too_costly);
            self.work += STATE_WORK * layer.len();
            if is_guided && layer.len() > width {
                self.guess(&mut layer);
                limit = limit.min(keep_best(&mut layer, width));
            }
            if limit < FAR {
                bound = bound.min(if is_guided { 0 } else { limit + self.duals });
            }
            states_left = states_left.saturating_sub(layer.len());
            trail.push(steps(&layer));
        }
        let Some((index, best)) =
            layer.iter().enumerate().min_by_key(|(_, partial)| partial.estimate)
        else {
            return (None, bound);
        };
        let back = trail.iter().rev().scan(index, |index, layer| {
            let (node, before) = layer[*index];
            *index = before as usize;
            Some(usize::from(node))
        });
        let order = back.collect::<Vec<_>>().into_iter().rev().collect();
        (Some(order), bound.min(best.estimate + self.duals))
    }

    fn guess(&mut self, layer: &mut [Partial]) {
        let set_of = &self.graph.set_of;
        self.work += layer.len() * self.heuristic.blocks();
        for partial in layer {
            let (last, home) = (set_of[usize::from(partial.node)], set_of[self.homes.start]);
            partial.guess = self.heuristic.guess(partial.visited, last, home);
        }
    }

    /// The best partial tours that are one node longer and have `left` to go, and the rank from
    /// which others were dropped.
    fn extend(
        &self,
        layer: &[Partial],
        left: usize,
        width: usize,
        to_beat: i64,
    ) -> (Vec<Partial>, i64) {
        let (mut next, mut limit) = (Vec::new(), FAR);
        for (before, partial) in (0..).zip(layer) {
            let (node, walks) = (usize::from(partial.node), &self.walks[usize::from(partial.home)]);
            let weight = partial.estimate - walks.get(left + 1).map_or(0, |walks| walks.from[node]);
            let onward = &walks[left];
            let ceiling = to_beat.min(limit - partial.guess);
            let most = ceiling - weight - onward.least;
            for &(edge, to, set) in self.edges[node].iter().take_while(|edge| edge.0 < most) {
                let estimate = weight + edge + onward.from[usize::from(to)];
                let visited = partial.visited | 1 << set;
                if (estimate < ceiling) & (visited != partial.visited) {
                    next.push(Partial { visited, estimate, before, node: to, ..*partial });
                }
            }
            if next.len() > 2 * width {
                limit = limit.min(keep_best(&mut next, width));
            }
        }
        limit = limit.min(keep_best(&mut next, width));
        (next, limit)
    }
}

/// Keeps the best partial tours, and gives the rank from which others were dropped.
fn keep_best(states: &mut Vec<Partial>, width: usize) -> i64 {
    drop_repeats(states);
    if states.len() <= width {
        return FAR;
    }
    let mut ranks: Vec<i64> = states.iter().map(Partial::rank).collect();
    let (below, &mut limit, _) = ranks.select_nth_unstable(width);
    let mut ties = below.iter().filter(|&&rank| rank == limit).count();
    states.retain(|partial| {
        let is_kept_tie = partial.rank() == limit && ties > 0;
        ties -= usize::from(is_kept_tie);
        partial.rank() < limit || is_kept_tie
    });
    limit
}

/// Keeps the cheapest of the partial tours with the same sets and ends. A clash of hashes lets a
/// repeat through, which only takes room.
fn drop_repeats(states: &mut Vec<Partial>) {
    const MIX: u64 = 0x9e37_79b9_7f4a_7c15;
    let key = |partial: &Partial| (partial.visited, partial.home, partial.node);
    let bits = (2 * states.len() + 2).next_power_of_two().trailing_zeros();
    let (mut slots, mut kept) = (vec![u32::MAX; 1 << bits], 0);
    for index in 0..states.len() {
        let partial = states[index];
        let ends = u64::from(partial.home) << 16 | u64::from(partial.node);
        let words = [partial.visited as u64, (partial.visited >> 64) as u64, ends];
        let hash =
            words.iter().fold(0_u64, |hash, word| (hash.rotate_left(29) ^ word).wrapping_mul(MIX));
        let slot = &mut slots[(hash >> (64 - bits)) as usize];
        match states.get_mut(*slot as usize).filter(|held| key(held) == key(&partial)) {
            Some(held) if partial.estimate < held.estimate => *held = partial,
            Some(_) => {}
            None => {
                (states[kept], *slot) = (partial, kept as u32);
                kept += 1;
            }
        }
    }
    states.truncate(kept);
}
