//! A* over short arcs, forwards and backwards, with the whole padded body.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fieldproof_map::curves::Segment;
use fieldproof_map::line::Station;
use fieldproof_map::{Point, Pose};
use rustc_hash::FxHashSet;

use super::space::{FreeSpace, PROBE_M};

/// The radius of the arcs, as a multiple of the least. The rest of the steering is the tracker's.
pub(super) const RADIUS_SHARE: f64 = 1.1;
/// The step at which an arc is swept.
pub(super) const SWEEP_M: f64 = 0.1;
/// A metre backwards counts as this many.
const BACKWARD_COST: f64 = 1.3;
/// A change of direction counts as this many metres.
const CUSP_COST_M: f64 = 2.5;
/// So does steering from straight to the lock.
const STEERING_COST_M: f64 = 0.7;
/// The estimate overstates the rest of the way. That finds a line sooner, and nearly as good a one.
const GREED: f64 = 2.0;

/// What a search is after.
pub(super) trait Aim {
    /// The way that is left from a station, unless the search may not go there.
    fn estimate_m(&self, station: &Station) -> Option<f64>;
    /// Segments that would end the search from a station, if they sweep free.
    fn finish(&self, station: &Station) -> Option<[Segment; 2]>;
}

/// How finely a search tells poses apart, and how many it tries.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lattice {
    /// The turn of one arc.
    pub turn_deg: f64,
    pub most_poses: usize,
}

/// Why a search found nothing.
#[derive(Clone, Copy, Debug)]
pub(super) enum Miss {
    /// It has tried each pose that it can reach. They lie between these places across the rows.
    Enclosed([f64; 2]),
    /// It has tried as many as it may.
    GaveUp,
}

/// A station, and the move that led to it. That move is swept only when the node's turn comes.
#[derive(Clone, Copy)]
struct Node {
    station: Station,
    last: Segment,
    cost_m: f64,
    parent: usize,
    /// Still as near to something as the vehicle stood at the start, so it may keep the least padding.
    is_squeezed: bool,
}

struct Tree<'a, A> {
    space: &'a FreeSpace<'a>,
    aim: &'a A,
    radius_m: f64,
    /// Each arc, with its end as seen from its start.
    arcs: Vec<(Segment, Point, Point)>,
    cell_m: f64,
    turn_rad: f64,
    nodes: Vec<Node>,
    /// The rank, the node, and whether it is the node's finish that waits.
    open: BinaryHeap<Reverse<(u64, u32, bool)>>,
    closed: FxHashSet<[i32; 4]>,
}

impl Lattice {
    /// The segments from a start to the aim.
    pub fn search(
        self,
        space: &FreeSpace,
        start: Station,
        aim: &impl Aim,
    ) -> Result<Vec<Segment>, Miss> {
        let mut tree = Tree::new(space, aim, self.turn_deg.to_radians(), start);
        let mut span_m = [start.at.y; 2];
        while let Some(Reverse((_, index, is_finish))) = tree.open.pop() {
            let (index, station) = (index as usize, tree.nodes[index as usize].station);
            if is_finish {
                match tree.finished(index) {
                    Some(segments) => return Ok(segments),
                    None => continue,
                }
            }
            if tree.closed.len() >= self.most_poses {
                return Err(Miss::GaveUp);
            }
            if tree.close(index) {
                span_m = [span_m[0].min(station.at.y), span_m[1].max(station.at.y)];
                tree.expand(index);
            }
        }
        Err(Miss::Enclosed(span_m))
    }
}

impl<'a, A: Aim> Tree<'a, A> {
    fn new(space: &'a FreeSpace, aim: &'a A, turn_rad: f64, station: Station) -> Self {
        let radius_m = RADIUS_SHARE * space.params.least_radius_m();
        let arc = |length_m: f64, lock: f64| {
            let end = Pose::default().advance(lock / radius_m, length_m);
            (Segment { curvature: lock / radius_m, length_m }, end.at(), end.heading())
        };
        let length_m = radius_m * turn_rad;
        let arcs = [length_m, -length_m].map(|length_m| [0.0, 1.0, -1.0].map(|l| arc(length_m, l)));
        let root = Node {
            station,
            last: Segment::default(),
            cost_m: 0.0,
            parent: 0,
            is_squeezed: space.meets(&station).is_some(),
        };
        Self {
            space,
            aim,
            radius_m,
            arcs: arcs.concat(),
            // Each arc then leaves its cell.
            cell_m: 0.7 * length_m,
            turn_rad,
            nodes: vec![root],
            open: [Reverse((0, 0, false))].into(),
            closed: FxHashSet::default(),
        }
    }

    fn key(&self, station: &Station) -> [i32; 4] {
        // The offsets make the casts round to the nearest.
        let place = station.at * (1.0 / self.cell_m) + 1e6;
        let heading = station.heading * (1.5 / self.turn_rad) + 1000.5;
        [place.x, place.y, heading.x, heading.y].map(|value| value as i32)
    }

    fn space_from(&self, node: &Node) -> FreeSpace<'a> {
        if node.is_squeezed { self.space.leaving(&node.station) } else { *self.space }
    }

    /// Takes a node if its cell is new and its move sweeps free.
    fn close(&mut self, index: usize) -> bool {
        let (node, key) = (self.nodes[index], self.key(&self.nodes[index].station));
        let parent = &self.nodes[node.parent];
        if self.closed.contains(&key)
            || self.space_from(parent).sweep(parent.station, &[node.last], SWEEP_M).is_err()
        {
            return false;
        }
        self.nodes[index].is_squeezed =
            parent.is_squeezed && self.space.meets(&node.station).is_some();
        self.closed.insert(key)
    }

    fn expand(&mut self, parent: usize) {
        let from = self.nodes[parent];
        if let Some([first, second]) = self.aim.finish(&from.station) {
            let cost_m = from.cost_m + self.cost_m(from.last, first) + self.cost_m(first, second);
            self.open.push(Reverse((cost_m.to_bits(), parent as u32, true)));
        }
        for &(last, step, turn) in &self.arcs {
            let Station { at, heading, .. } = from.station;
            let station = Station {
                at: at + heading.rotate(step),
                heading: heading.rotate(turn),
                ..from.station
            };
            if !self.closed.contains(&self.key(&station))
                && let Some(left_m) = self.aim.estimate_m(&station)
            {
                let cost_m = from.cost_m + self.cost_m(from.last, last);
                let rank = (cost_m + GREED * left_m).to_bits();
                self.open.push(Reverse((rank, self.nodes.len() as u32, false)));
                self.nodes.push(Node { station, last, cost_m, parent, is_squeezed: false });
            }
        }
    }

    fn cost_m(&self, last: Segment, next: Segment) -> f64 {
        let change_m = match last.length_m * next.length_m < 0.0 {
            true => CUSP_COST_M,
            false => STEERING_COST_M * self.radius_m * (next.curvature - last.curvature).abs(),
        };
        change_m + next.length_m.max(-BACKWARD_COST * next.length_m)
    }

    /// The whole way, if the finish from a node sweeps free.
    fn finished(&self, index: usize) -> Option<Vec<Segment>> {
        let node = &self.nodes[index];
        let (space, finish) = (self.space_from(node), self.aim.finish(&node.station)?);
        space.sweep(node.station, &finish, PROBE_M).ok()?;
        space.sweep(node.station, &finish, SWEEP_M).ok()?;
        let back = std::iter::successors(Some(index), |&index| Some(self.nodes[index].parent));
        let mut segments: Vec<Segment> =
            back.take_while(|&index| index > 0).map(|index| self.nodes[index].last).collect();
        segments.reverse();
        segments.extend(finish);
        Some(segments)
    }
}
