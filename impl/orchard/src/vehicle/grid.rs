//! What the scans have shown of a rectangle of ground, as an occupancy grid.

use std::f64::consts::TAU;
use std::ops::Range;

use fieldproof_map::geometry::unit;
use fieldproof_map::{Point, Pose};
use fieldproof_sim::Scan;

/// The side of a cell.
pub(super) const CELL_M: f64 = 0.1;
/// A return from nearer than this stays for good. One from further off carries the error of the
/// heading, so a beam from this near may clear it.
const SURE_M: f64 = 6.0;

/// One bit for each of 64 cells that lie side by side along `y`.
#[derive(Clone, Copy, Debug, Default)]
struct Word {
    seen: u64,
    hit: u64,
    surely_hit: u64,
}

/// The cells of a rectangle, each unseen, free, or with something on it.
#[derive(Clone, Debug)]
pub(super) struct Grid {
    low: Point,
    /// The counts of cells along `x` and `y`.
    size: [usize; 2],
    words: Vec<Word>,
}

impl Grid {
    /// The grid between a least and a greatest corner, with nothing seen yet.
    pub fn new([low, high]: [Point; 2]) -> Self {
        let size = ((high - low) / CELL_M).to_array().map(|cells| cells as usize + 1);
        Self { low, size, words: vec![Word::default(); size[0] * size[1].div_ceil(64)] }
    }

    /// Counts the cells between two corners as seen.
    pub fn mark_seen(&mut self, corners: [Point; 2]) {
        let [first, last] = corners.map(|corner| self.nearest_cell(corner));
        for along in first[0]..=last[0] {
            for across in first[1]..=last[1] {
                let (word, bit) = self.word([along, across]);
                word.seen |= bit;
            }
        }
    }

    /// Takes in a scan from a pose of the scanner. A range that cannot be trusted shows nothing.
    pub fn observe(&mut self, scanner: Pose, scan: &Scan, is_mapped: impl Fn(Point) -> bool) {
        let (from, ranges_m) = (scanner.at(), scan.ranges_m());
        let turn = unit(TAU / ranges_m.len() as f64);
        let beams = || {
            let directions =
                std::iter::successors(Some(scanner.heading()), |d| Some(d.rotate(turn)));
            directions.zip(ranges_m).filter(|&(_, &range_m)| range_m > 0.0)
        };
        for (direction, &range_m) in beams() {
            self.clear(from, direction, 0.0..range_m.min(scan.reach_m));
        }
        // Far off, two beams are more than a cell apart. The ground between them counts as seen,
        // and what hides there shows as the vehicle comes nearer.
        let parting_m = 0.7 * CELL_M * ranges_m.len() as f64 / TAU;
        for ((direction, one_m), (next, other_m)) in beams().zip(beams().cycle().skip(1)) {
            if direction.rotate(turn).distance(next) < 1e-6 {
                let range_m = one_m.min(*other_m).min(scan.reach_m);
                self.clear(from, (direction + next).normalize(), parting_m..range_m);
            }
        }
        for (direction, &range_m) in beams().filter(|&(_, &range_m)| range_m <= scan.reach_m) {
            let at = from + direction * range_m;
            if !is_mapped(at) {
                // What stands just outside the grid still stops the shield.
                let cell = self.nearest_cell(at);
                let is_near = self.centre(cell).distance(at) < 2.0 * CELL_M;
                let (word, bit) = self.word(cell);
                word.hit |= if is_near { bit } else { 0 };
                word.surely_hit |= if is_near && range_m < SURE_M { bit } else { 0 };
            }
        }
    }

    fn clear(&mut self, from: Point, direction: Point, range_m: Range<f64>) {
        let [first, past] = [range_m.start, range_m.end].map(|metres| (metres / CELL_M) as usize);
        // In fixed point, in which a place before the grid wraps round to one far beyond it.
        let fixed = |cells: Point| (cells * 65536.0).to_array().map(|value| value as i64);
        let (mut at, step) =
            (fixed((from - self.low) / CELL_M + direction * first as f64), fixed(direction));
        for taken in first..past {
            let cell = at.map(|value| (value >> 16) as usize);
            if cell[0] >= self.size[0] || cell[1] >= self.size[1] {
                return;
            }
            let (word, bit) = self.word(cell);
            word.seen |= bit;
            if taken < (SURE_M / CELL_M) as usize - 5 {
                word.hit &= word.surely_hit | !bit;
            }
            at = [at[0] + step[0], at[1] + step[1]];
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
            let words = &self.words[column * self.size[0]..][first..=last];
            for (along, word) in (first..).zip(words) {
                let mut closed = (word.hit | !word.seen & unseen_mask) & within;
                while closed != 0 {
                    let bit = closed.trailing_zeros() as usize;
                    let centre = self.centre([along, 64 * column + bit]);
                    if test(centre) {
                        return Some((centre, word.hit >> bit & 1 == 1));
                    }
                    closed &= closed - 1;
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

    fn word(&mut self, [along, across]: [usize; 2]) -> (&mut Word, u64) {
        (&mut self.words[across / 64 * self.size[0] + along], 1 << (across % 64))
    }
}
