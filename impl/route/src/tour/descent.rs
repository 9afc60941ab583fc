//! A closed tour, and the local search that takes it to a local optimum.

use super::graph::Graph;

/// A set in the tour.
#[derive(Clone, Copy, Default)]
struct Link {
    place: usize,
    before: usize,
    node: usize,
    after: usize,
    /// The weight of the edge to `after`, and of the same edge backwards.
    weights: (i64, i64),
    /// Whether the set waits in [`Cycle::changed`].
    waits: bool,
    /// Whether the set has changed since nodes were last chosen.
    is_stale: bool,
}

/// A tour that knows where it has changed, so that a descent looks only there.
#[derive(Clone)]
pub(super) struct Cycle<'a> {
    graph: &'a Graph,
    pub order: Vec<usize>,
    pub weight: i64,
    /// Roughly the weights looked at so far.
    pub work: u64,
    /// By set.
    links: Vec<Link>,
    /// What it adds to drive the edges before each place backwards.
    backwards: Vec<i64>,
    changed: Vec<usize>,
}

impl<'a> Cycle<'a> {
    pub fn new(graph: &'a Graph, order: Vec<usize>) -> Self {
        let (links, backwards) = (vec![Link::default(); order.len()], vec![0; order.len() + 1]);
        let mut cycle =
            Self { graph, order, weight: 0, work: 0, links, backwards, changed: Vec::new() };
        cycle.relink();
        cycle
    }

    pub fn place_of(&self, set: usize) -> usize {
        self.links[set].place
    }

    /// Takes in a change of `order`.
    pub fn relink(&mut self) {
        let (graph, count) = (self.graph, self.order.len());
        let (mut before, mut weight, mut backwards) = (self.order[count - 1], 0, 0);
        for (place, &node) in self.order.iter().enumerate() {
            let after = *self.order.get(place + 1).unwrap_or(&self.order[0]);
            let link = &mut self.links[graph.set_of[node]];
            if (link.before, link.node, link.after) != (before, node, after) {
                if (link.after, link.node, link.before) != (before, node, after) {
                    link.is_stale = true;
                    if !std::mem::replace(&mut link.waits, true) {
                        self.changed.push(graph.set_of[node]);
                    }
                }
                (link.before, link.node, link.after) = (before, node, after);
                link.weights = (graph.weight(node, after), graph.weight(after, node));
                self.work += 2;
            }
            link.place = place;
            weight += link.weights.0;
            backwards += link.weights.1 - link.weights.0;
            self.backwards[place + 1] = backwards;
            before = node;
        }
        self.weight = weight;
        self.work += count as u64;
    }

    /// Makes moves until none gains. That ends, since each move lowers a whole weight.
    pub fn descend(&mut self) {
        while !self.changed.is_empty() {
            while let Some(set) = self.changed.pop() {
                self.links[set].waits = false;
                let link = self.links[set];
                if self.reverse(link) || self.exchange(link) || self.relocate(link) {
                    self.relink();
                }
            }
            self.choose_nodes();
        }
    }

    fn link_of(&self, node: usize) -> &Link {
        &self.links[self.graph.set_of[node]]
    }

    /// How many places `to` lies after `from`.
    fn steps(&self, from: &Link, to: &Link) -> usize {
        to.place + if to.place < from.place { self.order.len() } else { 0 } - from.place
    }

    /// Drives a stretch that starts or ends beside `link` backwards, if that gains (2-opt).
    fn reverse(&mut self, link: Link) -> bool {
        let graph = self.graph;
        let after = graph.near_after[link.node].iter().map(|&set| (&link, &self.links[set]));
        let before = graph.near_before[link.node]
            .iter()
            .map(|&set| (self.link_of(self.links[set].before), self.link_of(link.before)));
        let gain = |&(outside, last): &(&Link, &Link)| {
            let first = self.link_of(outside.after);
            let wrapped = if last.place < first.place { self.order.len() } else { 0 };
            let inside =
                self.backwards[last.place] - self.backwards[first.place] + self.backwards[wrapped];
            outside.weights.0 + last.weights.0
                - inside
                - graph.weight(outside.node, last.node)
                - graph.weight(first.node, last.after)
        };
        let best = after.chain(before).map(|ends| (gain(&ends), ends)).max_by_key(|found| found.0);
        let best =
            best.map(|(gain, (outside, last))| (gain, outside.place, self.steps(outside, last)));
        self.work += 8 * graph.near_after[link.node].len() as u64;
        let Some((1.., start, steps)) = best else { return false };
        self.order.rotate_left(start);
        self.order[1..=steps].reverse();
        true
    }

    /// Exchanges the two stretches that follow `link`, if that gains (Or-opt).
    fn exchange(&mut self, link: Link) -> bool {
        let (graph, mut best) = (self.graph, (0, 0, 0));
        for second in graph.near_after[link.node].iter().map(|&set| &self.links[set]) {
            let opened = link.weights.0 - graph.weight(link.node, second.node);
            if opened <= 0 {
                continue;
            }
            let (first_end, middle) = (*self.link_of(second.before), self.steps(&link, second));
            for rest in graph.near_after[first_end.node].iter().map(|&set| &self.links[set]) {
                let second_end = self.link_of(rest.before);
                let end = self.steps(&link, second_end);
                if end >= middle {
                    let gain = opened + first_end.weights.0 + second_end.weights.0
                        - graph.weight(first_end.node, rest.node)
                        - graph.weight(second_end.node, link.after);
                    best = best.max((gain, middle, end));
                }
                self.work += 3;
            }
        }
        let (1.., middle, end) = best else { return false };
        self.order.rotate_left(link.place);
        self.order[1..=end].rotate_left(middle - 1);
        true
    }

    /// Moves the set of `link` beside a near one, with any of its nodes, if that gains.
    fn relocate(&mut self, link: Link) -> bool {
        let (graph, mut best) = (self.graph, (0, 0, 0));
        let saved = self.link_of(link.before).weights.0 + link.weights.0
            - graph.weight(link.before, link.after);
        for node in graph.sets[graph.set_of[link.node]].clone() {
            let before = graph.near_before[node].iter().map(|&set| &self.links[set]);
            let after =
                graph.near_after[node].iter().map(|&set| self.link_of(self.links[set].before));
            before.chain(after).for_each(|edge| {
                if edge.node != link.node && edge.after != link.node {
                    let detour = graph.weight(edge.node, node) + graph.weight(node, edge.after);
                    let gain = saved + edge.weights.0 - detour;
                    if gain > best.0 {
                        best = (gain, node, self.steps(&link, edge));
                    }
                }
            });
            self.work += 4 * graph.near_after[node].len() as u64;
        }
        let (1.., node, steps) = best else { return false };
        self.order.rotate_left(link.place);
        self.order[0] = node;
        self.order[..=steps].rotate_left(1);
        true
    }

    /// The best nodes for this order, in the stale sets and beside them: a shortest path.
    pub fn choose_nodes(&mut self) {
        let graph = self.graph;
        let is_free = |&node: &usize| {
            let link = self.link_of(node);
            link.is_stale || self.link_of(link.before).is_stale || self.link_of(link.after).is_stale
        };
        let free: Vec<bool> = self.order.iter().map(is_free).collect();
        let (count, start) = (free.len(), free.iter().position(|&free| !free).unwrap_or(0));
        self.links.iter_mut().for_each(|link| link.is_stale = false);
        // Each path is its last node, its weight, and the path that it goes on from.
        let (mut paths, mut layer) = (vec![(self.order[start], 0, 0)], 0..1);
        for place in (start + 1..count).chain(0..=start) {
            let node = self.order[place];
            let is_free = free[place] && place != start;
            for to in if is_free { graph.sets[graph.set_of[node]].clone() } else { node..node + 1 }
            {
                let mut best = (to, i64::MAX, 0);
                for (path, &(from, weight, _)) in layer.clone().zip(&paths[layer.clone()]) {
                    let weight = weight + graph.weight(from, to);
                    best = if weight < best.1 { (to, weight, path) } else { best };
                }
                paths.push(best);
                self.work += 2 + layer.len() as u64;
            }
            layer = layer.end..paths.len();
        }
        let mut path = paths[layer.start];
        if path.1 < self.weight {
            for node in self.order.iter_mut().rev() {
                *node = path.0;
                path = paths[path.2];
            }
            self.relink();
        }
    }
}
