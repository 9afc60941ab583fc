//! The heuristic of a beam: a guess at the weight of the sets that a partial tour has left.
//!
//! Each of them needs an edge in and an edge out, at one node, among those same sets. Without this
//! a beam spends the cheap edges first, and is left with sets that have none between them.

use super::graph::Graph;

/// The nodes of a larger set share this many places.
const MAX_SLOTS: usize = 8;
/// The bytes that are compared at once.
const LANES: usize = 32;
/// The steps in which the mean edge of a tour is measured. An edge has at most 127.
const STEPS: i64 = 12;
const MAX_STEPS: u8 = u8::MAX / 2;

type Block = [u8; LANES];

/// Tables of the cheapest edges, by byte of a mask of sets, its value, block of sets and slot.
pub(super) struct Heuristic {
    into: Vec<Block>,
    out_of: Vec<Block>,
    count: usize,
    slots: usize,
    step: i64,
}

impl Heuristic {
    /// `reduced` is an edge's reduced weight, and `tour_reduced` that of some tour.
    pub fn new(graph: &Graph, reduced: impl Fn(usize, usize) -> i64, tour_reduced: i64) -> Self {
        let count = graph.sets.len();
        let slots = graph.sets.iter().map(|set| set.len()).fold(1, usize::max).min(MAX_SLOTS);
        let step = (tour_reduced / count as i64 / STEPS).max(1);
        let size = count.div_ceil(LANES) * slots;
        let table = |weight: &dyn Fn(usize, usize) -> i64| {
            let mut table = vec![[MAX_STEPS; LANES]; count.div_ceil(8) * 256 * size];
            for (other, nodes) in graph.sets.iter().enumerate() {
                let mut alone = vec![[MAX_STEPS; LANES]; size];
                for (node, &set) in graph.set_of.iter().enumerate().filter(|it| *it.1 != other) {
                    let least = nodes.clone().map(|end| weight(node, end)).min().unwrap_or(0);
                    let held = &mut alone[set / LANES * slots + node % slots][set % LANES];
                    *held = (least / step).clamp(0, (*held).into()) as u8;
                }
                for byte in (0..256).filter(|byte| byte >> (other % 8) & 1 == 1) {
                    let row = &mut table[(other / 8 * 256 + byte) * size..];
                    row.iter_mut().zip(&alone).for_each(|(held, new)| *held = lesser(held, new));
                }
            }
            table
        };
        let (into, out_of) = (table(&|node, end| reduced(end, node)), table(&reduced));
        Self { into, out_of, count, slots, step }
    }

    /// The blocks that one guess looks at.
    pub fn blocks(&self) -> usize {
        2 * self.into.len() / 256
    }

    /// The guess for a partial tour that leads from the set `home` through `visited` to `last`.
    pub fn guess(&self, visited: u128, last: usize, home: usize) -> i64 {
        let open = !visited & u128::MAX >> (128 - self.count);
        let steps = steps(self, open, open | 1 << last, open | 1 << home);
        i64::from(steps) * self.step
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn steps(heuristic: &Heuristic, open: u128, sources: u128, targets: u128) -> u32 {
    let Heuristic { into, out_of, count, slots, .. } = heuristic;
    let (blocks, mut total) = (count.div_ceil(LANES), 0);
    let (sources, targets) = (sources.to_le_bytes(), targets.to_le_bytes());
    for block in 0..blocks {
        let mut least = [u8::MAX; LANES];
        for slot in 0..*slots {
            let (mut enter, mut leave) = ([MAX_STEPS; LANES], [MAX_STEPS; LANES]);
            for byte in 0..count.div_ceil(8) {
                let at =
                    |value: u8| ((byte * 256 + usize::from(value)) * blocks + block) * slots + slot;
                enter = lesser(&enter, &into[at(sources[byte])]);
                leave = lesser(&leave, &out_of[at(targets[byte])]);
            }
            for lane in 0..LANES {
                least[lane] = least[lane].min(enter[lane] + leave[lane]);
            }
        }
        let open = (open >> (block * LANES)) as u32;
        for (lane, &steps) in least.iter().enumerate() {
            total += u32::from(steps) * (open >> lane & 1);
        }
    }
    total
}

#[inline(always)]
fn lesser(a: &Block, b: &Block) -> Block {
    let mut least = *a;
    for lane in 0..LANES {
        least[lane] = least[lane].min(b[lane]);
    }
    least
}
