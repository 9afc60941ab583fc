//! How far each place of a headland is from a gate, for a disc that fits inside the body.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fieldproof_map::Point;

use super::block::Gate;
use super::space::FreeSpace;

const CELL_M: f64 = 0.25;
/// A manoeuvre stays this near to its ends, across the rows.
const BEYOND_M: f64 = 15.0;
/// The steps to the neighbours of a cell. A straight one is 5 fifths of a cell, and a diagonal 7.
const STEPS: [[isize; 2]; 8] =
    [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]];

/// The heuristic of the search. Where the disc cannot get to, the rear axle cannot.
pub(super) struct Distances {
    low: Point,
    size: [usize; 2],
    fifths: Vec<u32>,
}

impl Distances {
    /// Over the ground that a manoeuvre from a place to a gate may use.
    pub fn new(space: &FreeSpace, from: Point, gate: Gate) -> Self {
        let mut distances = Self::blank(space, from, gate);
        distances.spread(space, [distances.cell(space.block.pose(gate, 0.0).at())]);
        distances
    }

    /// Where across the rows the headland is shut from side to side between a place and a gate, if
    /// it is: the furthest that anything level with the place gets.
    pub fn wall_m(space: &FreeSpace, from: Point, gate: Gate) -> Option<f64> {
        let (mut distances, goal_m) =
            (Self::blank(space, from, gate), space.block.across_m(gate.aisle));
        let (level, depth) = (distances.cell(from)[1], distances.size[0]);
        distances.spread(space, (0..depth as isize).map(|along| [along, level]));
        let lines = distances.fifths.chunks(depth).zip(0..);
        let reached = lines.filter(|(line, _)| line.iter().any(|&fifths| fifths < u32::MAX));
        let nearest_m = reached
            .map(|(_, across)| distances.low.y + (f64::from(across) + 0.5) * CELL_M)
            .min_by(|a, b| (a - goal_m).abs().total_cmp(&(b - goal_m).abs()))?;
        ((nearest_m - goal_m).abs() > CELL_M).then_some(nearest_m)
    }

    fn blank(space: &FreeSpace, from: Point, gate: Gate) -> Self {
        let (block, [least, most]) = (space.block, space.block.fence());
        let goal = block.pose(gate, 0.0).at();
        let inner_m = block.out_m(gate.end, from.x).min(0.0) - CELL_M;
        let [inner, outer] =
            [inner_m, block.headland_m].map(|out_m| block.along_m(gate.end, out_m));
        let low = Point::new(inner.min(outer), (from.y.min(goal.y) - BEYOND_M).max(least.y));
        let high = Point::new(inner.max(outer), (from.y.max(goal.y) + BEYOND_M).min(most.y));
        let size = ((high - low) / CELL_M).to_array().map(|cells| cells as usize + 1);
        Self { low, size, fifths: vec![u32::MAX; size[0] * size[1]] }
    }

    /// The distance from a place to the gate, if there is one.
    pub fn metres(&self, at: Point) -> Option<f64> {
        let fifths = self.fifths[self.index(self.cell(at))?];
        (fifths < u32::MAX).then(|| f64::from(fifths) * (CELL_M / 5.0))
    }

    fn spread(&mut self, space: &FreeSpace, sources: impl IntoIterator<Item = [isize; 2]>) {
        // A square that is inside the body, wherever in a cell the axle is and however it is turned.
        let body = &space.params.vehicle.body;
        let disc_m = (0.5 * body.width_m).min(body.rear_m) + space.tight().padding_m;
        let half_m = Point::splat((disc_m / 2.0_f64.sqrt() - 0.5 * CELL_M).max(0.0));
        let mut is_visited = vec![false; self.fifths.len()];
        let mut open: BinaryHeap<_> = sources.into_iter().map(|cell| Reverse((0, cell))).collect();
        while let Some(Reverse((fifths, cell))) = open.pop() {
            let Some(index) = self.index(cell).filter(|&index| !is_visited[index]) else {
                continue;
            };
            is_visited[index] = true;
            let centre = self.low + (Point::new(cell[0] as f64, cell[1] as f64) + 0.5) * CELL_M;
            if space.box_meets(centre, Point::X, half_m).is_some() {
                self.fifths[index] = u32::MAX;
                continue;
            }
            self.fifths[index] = fifths;
            for step in STEPS {
                let length = if step.contains(&0) { 5 } else { 7 };
                let next = [cell[0] + step[0], cell[1] + step[1]];
                let is_nearer = |&at: &usize| !is_visited[at] && fifths + length < self.fifths[at];
                if let Some(at) = self.index(next).filter(is_nearer) {
                    self.fifths[at] = fifths + length;
                    open.push(Reverse((fifths + length, next)));
                }
            }
        }
    }

    fn cell(&self, at: Point) -> [isize; 2] {
        // The offset makes the cast round down.
        ((at - self.low) * (1.0 / CELL_M) + 1e6).to_array().map(|cells| cells as isize - 1_000_000)
    }

    fn index(&self, cell: [isize; 2]) -> Option<usize> {
        let [along, across] = cell.map(|value| value as usize);
        (along < self.size[0] && across < self.size[1]).then(|| across * self.size[0] + along)
    }
}
