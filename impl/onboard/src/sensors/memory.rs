//! What the scans have shown, as an occupancy grid that is stored only where they have reached.

use std::f64::consts::TAU;
use std::ops::Range;
use std::sync::Arc;

use fieldproof_map::geometry::unit;
use fieldproof_map::{Point, Pose};
use rustc_hash::FxHashMap;

use super::Scan;

/// The side of a cell.
pub(crate) const CELL_M: f64 = 0.1;
/// A return from nearer than this stays for good. One from further off carries the error of the
/// heading, so a beam from this near may clear it.
const SURE_M: f64 = 6.0;

/// One bit for each of 64 cells that lie side by side along `y`.
#[derive(Clone, Copy, Debug)]
struct Word {
    seen: u64,
    hit: u64,
    surely_hit: u64,
}

/// A square of 64 by 64 cells.
type Tile = [Word; 64];
static UNSEEN: Tile = [Word { seen: 0, hit: 0, surely_hit: 0 }; 64];

/// The cells of a rectangle, each unseen, free, or with something on it. A clone shares its tiles,
/// so a plan request can take one along.
#[derive(Clone, Debug)]
pub(crate) struct ScanMemory {
    low: Point,
    /// The counts of cells along `x` and `y`.
    size: [usize; 2],
    tiles: FxHashMap<[usize; 2], Arc<Tile>>,
}

impl ScanMemory {
    /// The grid between a least and a greatest corner, with nothing seen yet.
    pub fn new([low, high]: [Point; 2]) -> Self {
        let size = ((high - low) / CELL_M).to_array().map(|cells| cells as usize + 1);
        Self { low, size, tiles: FxHashMap::default() }
    }

    /// Counts the cells between two corners as seen.
    pub fn mark_seen(&mut self, corners: [Point; 2]) {
        let [first, last] = corners.map(|corner| self.nearest_cell(corner));
        for along in first[0]..=last[0] {
            for across in first[1]..=last[1] {
                let (word, bit) = word(self.tile([along, across]), [along, across]);
                word.seen |= bit;
            }
        }
    }

    /// Marks the ground that the beams of a scan have crossed as seen.
    pub fn add_free_ground(&mut self, scanner: Pose, scan: &Scan) {
        // The beams of a scan without a reach would have no end.
        if scan.reach_m.is_nan() {
            return;
        }
        let (from, count) = (scanner.at(), scan.ranges_m().len() as f64);
        let (beams, turn) = (scan.beams_from(scanner), unit(TAU / count));
        for (direction, range_m) in beams.clone() {
            self.clear(from, direction, 0.0..range_m.min(scan.reach_m));
        }
        // Far off, two beams are more than a cell apart. The ground between them counts as seen,
        // and what hides there shows as the vehicle comes nearer.
        let parting_m = 0.7 * CELL_M * count / TAU;
        for ((direction, one_m), (next, other_m)) in beams.clone().zip(beams.cycle().skip(1)) {
            if direction.rotate(turn).distance(next) < 1e-6 {
                let range_m = one_m.min(other_m).min(scan.reach_m);
                self.clear(from, (direction + next).normalize(), parting_m..range_m);
            }
        }
    }

    /// Marks the returns of a scan, except those from what a map has already.
    pub fn add_returns(&mut self, scanner: Pose, scan: &Scan, is_mapped: impl Fn(Point) -> bool) {
        for (at, range_m) in scan.returns_from(scanner).filter(|&(at, _)| !is_mapped(at)) {
            // What stands just outside the grid still stops the shield.
            let cell = self.nearest_cell(at);
            if self.centre(cell).distance(at) < 2.0 * CELL_M {
                let (word, bit) = word(self.tile(cell), cell);
                word.hit |= bit;
                word.surely_hit |= if range_m < SURE_M { bit } else { 0 };
            }
        }
    }

    /// The centres of the cells in which a beam has ended, in a fixed order.
    pub fn returns(&self) -> Vec<Point> {
        let mut cells = Vec::new();
        for (&[x, y], tile) in &self.tiles {
            for (row, word) in tile.iter().enumerate() {
                cells.extend(bits(word.hit).map(|bit| [64 * x + row, 64 * y + bit]));
            }
        }
        cells.sort_unstable();
        cells.into_iter().map(|cell| self.centre(cell)).collect()
    }

    /// Forgets the returns that a scan has looked at again, since what gave them may have moved.
    pub fn forget_rescanned(&mut self, scanner: Pose, scan: &Scan) {
        for at in self.returns().into_iter().filter(|&at| scan.covers(scanner, at)) {
            let cell = self.nearest_cell(at);
            let (word, bit) = word(self.tile(cell), cell);
            (word.hit, word.surely_hit) = (word.hit & !bit, word.surely_hit & !bit);
        }
        self.tiles.retain(|_, tile| tile.iter().any(|word| word.hit | word.seen != 0));
    }

    fn clear(&mut self, from: Point, direction: Point, range_m: Range<f64>) {
        let [mut taken, past] = [range_m.start, range_m.end].map(|it| (it / CELL_M) as usize);
        // In fixed point, in which a place before the grid wraps round to one far beyond it.
        let fixed = |cells: Point| (cells * 65536.0).to_array().map(|value| value as i64);
        let (mut at, step) =
            (fixed((from - self.low) / CELL_M + direction * taken as f64), fixed(direction));
        let (size, mut cell) = (self.size, at.map(|value| (value >> 16) as usize));
        let goes_on =
            |taken, cell: [usize; 2]| taken < past && cell[0] < size[0] && cell[1] < size[1];
        while goes_on(taken, cell) {
            let (key, tile) = (cell.map(|index| index / 64), self.tile(cell));
            while goes_on(taken, cell) && cell.map(|index| index / 64) == key {
                let (word, bit) = word(tile, cell);
                word.seen |= bit;
                if taken < (SURE_M / CELL_M) as usize - 5 {
                    word.hit &= word.surely_hit | !bit;
                }
                (at, taken) = ([at[0] + step[0], at[1] + step[1]], taken + 1);
                cell = at.map(|value| (value >> 16) as usize);
            }
        }
    }

    /// The centre of a closed cell between two corners that passes a test, and whether a beam
    /// ended in it. With `unseen_too`, a cell that no beam has crossed is closed.
    pub fn find(
        &self,
        [low, high]: [Point; 2],
        unseen_too: bool,
        test: impl Fn(Point) -> bool,
    ) -> Option<(Point, bool)> {
        let ([first, left], [last, right]) = (self.nearest_cell(low), self.nearest_cell(high));
        let unseen_mask = if unseen_too { u64::MAX } else { 0 };
        for column in left / 64..=right / 64 {
            let (from, to) = (left.saturating_sub(64 * column), (right - 64 * column).min(63));
            let within = (u64::MAX << from) & (u64::MAX >> (63 - to));
            for x in first / 64..=last / 64 {
                let rows = first.saturating_sub(64 * x)..=(last - 64 * x).min(63);
                let tile = self.tiles.get(&[x, column]).map_or(&UNSEEN, |tile| tile);
                for (along, word) in (64 * x + rows.start()..).zip(&tile[rows]) {
                    for bit in bits((word.hit | !word.seen & unseen_mask) & within) {
                        let centre = self.centre([along, 64 * column + bit]);
                        if test(centre) {
                            return Some((centre, word.hit >> bit & 1 == 1));
                        }
                    }
                }
            }
        }
        None
    }

    fn nearest_cell(&self, at: Point) -> [usize; 2] {
        let cells = (at - self.low) * (1.0 / CELL_M);
        [0, 1].map(|axis| (cells[axis] as u32 as usize).min(self.size[axis] - 1))
    }

    fn centre(&self, [along, across]: [usize; 2]) -> Point {
        self.low + (Point::new(along as f64, across as f64) + 0.5) * CELL_M
    }

    fn tile(&mut self, cell: [usize; 2]) -> &mut Tile {
        let key = cell.map(|index| index / 64);
        Arc::make_mut(self.tiles.entry(key).or_insert_with(|| Arc::new(UNSEEN)))
    }
}

/// The word of a tile that holds a cell, and the cell's bit in it.
fn word(tile: &mut Tile, [along, across]: [usize; 2]) -> (&mut Word, u64) {
    (&mut tile[along % 64], 1 << (across % 64))
}

/// The indices of the bits that are set, the lowest first.
fn bits(word: u64) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_seen_after_an_empty_scan(reach_m: f64, at: Point) -> bool {
        let mut memory = ScanMemory::new([-10.0, 10.0].map(Point::splat));
        memory.add_free_ground(Pose::default(), &Scan::new(&[f64::INFINITY; 360], reach_m));
        memory.find([at; 2], true, |_| true).is_none()
    }

    #[test]
    fn a_scan_shows_free_ground_only_within_its_reach() {
        assert!(is_seen_after_an_empty_scan(5.0, Point::new(2.05, 0.05)));
        assert!(!is_seen_after_an_empty_scan(5.0, Point::new(7.05, 0.05)));
        assert!(!is_seen_after_an_empty_scan(f64::NAN, Point::new(2.05, 0.05)));
    }

    #[test]
    fn a_return_is_forgotten_only_where_a_beam_that_can_be_trusted_reaches() {
        let returns_left = |ranges_m: &[f64], reach_m| {
            let mut memory = ScanMemory::new([-10.0, 10.0].map(Point::splat));
            memory.add_returns(Pose::default(), &Scan::new(&[4.0; 4], 8.0), |_| false);
            memory.forget_rescanned(Pose::default(), &Scan::new(ranges_m, reach_m));
            Vec::from_iter(memory.returns().iter().map(|at| at.round().to_array()))
        };
        let open = f64::INFINITY;
        assert_eq!(returns_left(&[open; 4], 8.0).len(), 0);
        let to_the_sides = returns_left(&[open, f64::NAN, open, 0.0], 8.0);
        assert!(matches!(to_the_sides[..], [[0.0, one], [0.0, other]] if one == -other));
        for (ranges_m, reach_m) in [(&[open; 4][..], 3.0), (&[open; 4], f64::NAN), (&[], 8.0)] {
            assert_eq!(returns_left(ranges_m, reach_m).len(), 4);
        }
    }
}
