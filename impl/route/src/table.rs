//! The costs of the best walks from each option of a field, found in one search.
//!
//! The options of a field lie close together, so their walks soon share their edges. A node holds
//! a label for each, side by side for the vector unit, and takes the best of what its edges bring
//! until nothing changes. Each sum is the left fold along a walk, and a tie goes as it does in
//! [`WeightedGraph::walks`], so the costs have the bits of that search.

use std::hint::select_unpredictable;

use fieldproof_checked::planner::INFEASIBLE;
use fieldproof_map::transit::MAX_ENTRIES;
use rayon::prelude::*;

use crate::walks::{Source, Step, WeightedGraph};

/// The most sources of one search.
const SOURCES: usize = 2 * MAX_ENTRIES;
/// Nodes wait in buckets by their weight. The order decides the time, and not the result.
const BUCKETS: usize = 1 << 14;
const BUCKETS_PER_EDGE: f64 = 2.0;
const NOT_DUE: u32 = u32::MAX;

/// The costs from an option to each option, and to the best of some ends.
pub(crate) type Row = (Vec<f64>, f64);

/// The row of each option of some fields. An option without a node cannot be driven.
pub(crate) fn rows(
    weighted: &WeightedGraph,
    fields: &[Vec<Option<usize>>],
    ends: &[usize],
) -> Vec<Row> {
    let options = fields.concat();
    let targets: Vec<usize> = options.iter().flatten().chain(ends).copied().collect();
    let Some(inbound) = Inbound::new(weighted) else {
        let row = |&from| row_of_one(weighted, from, &targets, &options, ends);
        return options.par_iter().map(row).collect();
    };
    let rows_of = |scratch: &mut Scratch, sources: &[Option<usize>]| {
        let labels = inbound.labels(sources, &targets, scratch);
        let mut rows: Vec<Row> =
            Vec::from_iter(sources.iter().map(|_| (Vec::with_capacity(options.len()), INFEASIBLE)));
        for to in &options {
            let costs = &to.map_or(&UNREACHED, |node| &labels[node]).costs;
            rows.iter_mut().zip(costs).for_each(|(row, &cost)| row.0.push(cost));
        }
        for (place, row) in rows.iter_mut().enumerate() {
            let ends = ends.iter().map(|&end| &labels[end]);
            let best = ends.min_by(|a, b| a.weights[place].total_cmp(&b.weights[place]));
            row.1 = best.unwrap_or(&UNREACHED).costs[place];
        }
        rows
    };
    let groups: Vec<_> = fields.iter().flat_map(|options| options.chunks(SOURCES)).collect();
    groups.into_par_iter().map_init(Scratch::default, rows_of).flatten_iter().collect()
}

fn row_of_one(
    weighted: &WeightedGraph,
    from: Option<usize>,
    targets: &[usize],
    options: &[Option<usize>],
    ends: &[usize],
) -> Row {
    let walks = weighted.walks(from.map(Source::at), targets);
    (walks.costs(options), walks.best_of(ends).map_or(INFEASIBLE, |end| walks.cost(end)))
}

/// The best walks to one node, by source.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Labels {
    weights: [f64; SOURCES],
    costs: [f64; SOURCES],
}

const UNREACHED: Labels = Labels { weights: [INFEASIBLE; SOURCES], costs: [INFEASIBLE; SOURCES] };

/// The open edges, by the node that they reach.
struct Inbound<'a> {
    weighted: &'a WeightedGraph<'a>,
    /// Each with the node that it leaves, in the order of those.
    steps: Vec<(usize, Step)>,
    /// The index of each node's first step, and then the count of steps.
    firsts: Vec<usize>,
    buckets_per_weight: f64,
}

/// The memory of a search, which the next one uses again.
#[derive(Default)]
struct Scratch {
    labels: Vec<Labels>,
    /// The bucket in which each node waits.
    due: Vec<u32>,
    buckets: Vec<Vec<u32>>,
}

impl<'a> Inbound<'a> {
    /// None unless each edge adds weight to any walk. Labels could else go round a cycle for ever.
    fn new(weighted: &'a WeightedGraph<'a>) -> Option<Self> {
        let nodes = 0..weighted.graph.nodes.len();
        let leaving = |node| weighted.steps_from(node).iter().map(move |&step| (node, step));
        let mut steps: Vec<_> = nodes.clone().flat_map(leaving).collect();
        steps.retain(|(_, step)| step.cost != INFEASIBLE);
        let total: f64 = steps.iter().map(|(_, step)| step.weight).sum();
        if !steps.iter().all(|(_, step)| step.weight > 4.0 * f64::EPSILON * total) {
            return None;
        }
        steps.sort_by_key(|(_, step)| step.to);
        let first = |node| steps.partition_point(|(_, step)| step.to < node);
        let firsts = (0..=nodes.end).map(first).collect();
        let buckets_per_weight = BUCKETS_PER_EDGE * steps.len() as f64 / total;
        Some(Self { weighted, steps, firsts, buckets_per_weight })
    }

    /// The labels of all nodes, of which those of the targets are final.
    fn labels<'s>(
        &self,
        sources: &[Option<usize>],
        targets: &[usize],
        scratch: &'s mut Scratch,
    ) -> &'s [Labels] {
        scratch.clear(self.weighted.graph.nodes.len());
        let mut places = Vec::new();
        for (place, node) in sources.iter().enumerate() {
            let Some(node) = *node else { continue };
            let labels = &mut scratch.labels[node];
            (labels.weights[place], labels.costs[place]) = (0.0, 0.0);
            self.wake_after(node, 0.0, 0, scratch);
            places.push(place);
        }
        search(self, &places, targets, scratch);
        &scratch.labels
    }

    fn bucket(&self, weight: f64) -> usize {
        ((weight * self.buckets_per_weight) as u32 as usize).min(BUCKETS - 1)
    }

    /// Makes the nodes after one wait, since a label of this weight has changed there.
    #[inline(always)]
    fn wake_after(&self, node: usize, weight: f64, now: usize, scratch: &mut Scratch) {
        for step in self.weighted.steps_from(node) {
            let bucket = self.bucket(weight + step.weight).max(now);
            if (bucket as u32) < scratch.due[step.to] {
                scratch.due[step.to] = bucket as u32;
                if scratch.buckets.len() <= bucket {
                    scratch.buckets.resize(bucket + 1, Vec::new());
                }
                scratch.buckets[bucket].push(step.to as u32);
            }
        }
    }

    /// Takes in what the edges bring to a node, and gives the least weight of a label that changed.
    #[inline(always)]
    fn update(&self, node: usize, labels: &mut [Labels]) -> f64 {
        let old = labels[node];
        let (mut new, mut came_from) = (old, [INFEASIBLE; SOURCES]);
        for (from, step) in &self.steps[self.firsts[node]..self.firsts[node + 1]] {
            let before = &labels[*from];
            for (place, came_from) in came_from.iter_mut().enumerate() {
                let (start, best) = (before.weights[place], new.weights[place]);
                let (weight, cost) = (start + step.weight, before.costs[place] + step.cost);
                // Without branches, so that all places are judged at once.
                let wins = (weight < best) | (weight == best) & (start < *came_from);
                new.weights[place] = select_unpredictable(wins, weight, best);
                new.costs[place] = select_unpredictable(wins, cost, new.costs[place]);
                *came_from = select_unpredictable(wins, start, *came_from);
            }
        }
        labels[node] = new;
        let changed = |place: usize| {
            let weight = new.weights[place];
            let is_new = (weight != old.weights[place]) | (new.costs[place] != old.costs[place]);
            // The bits of doubles that are not negative are in their order.
            select_unpredictable(is_new, weight, INFEASIBLE).to_bits() as i64
        };
        f64::from_bits((0..SOURCES).map(changed).fold(i64::MAX, i64::min) as u64)
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
fn search(inbound: &Inbound, places: &[usize], mut targets: &[usize], scratch: &mut Scratch) {
    let mut now = 0;
    while now < scratch.buckets.len() && !targets.is_empty() {
        let mut next = 0;
        while let Some(node) = scratch.buckets[now].get(next).map(|&node| node as usize) {
            next += 1;
            if scratch.due[node] as usize == now {
                scratch.due[node] = NOT_DUE;
                let weight = inbound.update(node, &mut scratch.labels);
                if weight != INFEASIBLE {
                    inbound.wake_after(node, weight, now, scratch);
                }
            }
        }
        let is_final = |node: usize| {
            places.iter().all(|&place| inbound.bucket(scratch.labels[node].weights[place]) <= now)
        };
        targets = &targets[targets.iter().take_while(|&&node| is_final(node)).count()..];
        now += 1;
    }
}

impl Scratch {
    fn clear(&mut self, nodes: usize) {
        self.labels.clear();
        self.labels.resize(nodes, UNREACHED);
        self.due.clear();
        self.due.resize(nodes, NOT_DUE);
        self.buckets.iter_mut().for_each(Vec::clear);
    }
}

#[cfg(test)]
mod tests {
    use fieldproof_map::{Map, Turning};
    use fieldproof_synthetic as synthetic;
    use rand::SeedableRng;
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::EdgeCosts;

    #[test]
    fn a_shared_search_gives_the_same_costs_as_one_search_for_each_option() {
        let map = Map::build(synthetic::farm_of(1, 12), Turning::default()).unwrap();
        let nodes = |field: &fieldproof_map::MappedField| {
            let nodes = field.entries.iter().flat_map(|it| [it.anticlockwise, it.clockwise]);
            nodes.chain([None]).collect()
        };
        let all: Vec<Vec<Option<usize>>> = map.fields.iter().map(nodes).collect();
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        // Few costs make ties, and tenths make the order of a sum show.
        let kinds: [(&[f64], f64, bool); 5] = [
            (&[0.1, 0.2, 0.3], 0.0, true),
            (&[1.0, 1.0, 1.0, 2.0, 1e7], 1.0, true),
            (&[0.7, 0.7, 0.7, 0.7, 0.7, 9.1, INFEASIBLE], 0.1, true),
            (&[0.0, 0.1], 0.0, false),
            (&[0.1, 1e200], 0.0, false),
        ];
        for (costs, metre, is_shared) in kinds {
            let mut edge_costs = EdgeCosts { metre, ..EdgeCosts::lengths(&map) };
            edge_costs.edges.fill_with(|| *costs.choose(&mut random).unwrap());
            let weighted = WeightedGraph::new(&map.graph, &edge_costs);
            assert_eq!(Inbound::new(&weighted).is_some(), is_shared);
            for fields in all.chunks(1).chain([&all[..]]) {
                let (options, ends) = (fields.concat(), &map.home.ends);
                let everywhere = Vec::from_iter(0..weighted.graph.nodes.len());
                let alone = |from: &Option<usize>| {
                    row_of_one(&weighted, *from, &everywhere, &options, ends)
                };
                assert!(rows(&weighted, fields, ends) == Vec::from_iter(options.iter().map(alone)));
            }
        }
    }
}
