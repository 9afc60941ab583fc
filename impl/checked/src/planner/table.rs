//! The inner loop of Held-Karp. It has the model's results, and not its lines.
//!
//! A partial tour that ends in a field has passed a set of the *other* fields, so the table has a
//! row for each bit set with one bit fewer, and each field reads it as a set of its own others.
//! That leaves out the half of the model's cells that is always infeasible.
//!
//! Each sum is one that the model makes, but minima are taken in another order. That changes no
//! bit, since no cost is NaN, and none is -0.0 once it is added to 0.

use alloc::{vec, vec::Vec};

use super::{Costs, INFEASIBLE, MAX_FIELDS, pay};

const LANES: usize = 4;
/// The groups whose minima are held in registers at once.
const STRIP: usize = 3;
/// The rows that take turns with a field's transits, while those are in the nearest cache.
const BATCH: usize = 64;

/// A cost for each option of a [`Group`].
type Lanes = [f64; LANES];

/// Options of one field. Spare lanes repeat the first, which changes no minimum.
type Group = [usize; LANES];

/// The transits between two groups, from two options in each half. It starts a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Tile([[f64; 2 * LANES]; 2]);

/// Where a row is. A batch lies field by field, so that each field is read as a stream.
#[derive(Clone, Copy, Default)]
struct Place {
    rows_before_batch: u32,
    batch_rows: u16,
    turn: u16,
}

/// The costs as the inner loop reads them.
struct Layout<'a> {
    c: &'a Costs,
    /// In the order of the fields.
    groups: Vec<Group>,
    /// Where the groups of each field start, and so where those of the one before end.
    firsts: [usize; MAX_FIELDS + 1],
    /// For each group, the transits to it from each group.
    tiles: Vec<Tile>,
    /// By bit set.
    places: Vec<Place>,
}

/// The least cost of a partial tour through each set of other fields that ends with each option.
pub(super) struct Table<'a> {
    layout: Layout<'a>,
    cells: Vec<Lanes>,
    filled_rows: usize,
}

impl<'a> Table<'a> {
    /// A table without rows, for one field or more.
    pub(super) fn new(c: &'a Costs) -> Self {
        let mut groups: Vec<Group> = Vec::with_capacity(c.option_fields.len());
        let mut firsts = [0; MAX_FIELDS + 1];
        for field in 0..c.fields {
            let owned = (0..c.option_fields.len()).filter(|&at| c.option_fields[at] == field);
            for (choice, option) in owned.enumerate() {
                match groups.last_mut() {
                    Some(group) if choice % LANES != 0 => group[choice % LANES] = option,
                    _ => groups.push([option; LANES]),
                }
            }
            firsts[field + 1] = groups.len();
        }
        let mut tiles = Vec::with_capacity(groups.len() * groups.len());
        for to in &groups {
            tiles.extend(groups.iter().map(|from| tile(c, from, to)));
        }
        let rows = 1 << (c.fields - 1);
        let (places, cells) =
            (vec![Place::default(); rows], vec![[0.0; LANES]; rows * groups.len()]);
        Self { layout: Layout { c, groups, firsts, tiles, places }, cells, filled_rows: 0 }
    }

    /// The cell of an option whose field is in `visited`.
    pub(super) fn cell(&self, visited: usize, option: usize) -> f64 {
        let field = self.layout.c.option_fields[option];
        let mut options = self.layout.groups[self.layout.firsts[field]..].as_flattened().iter();
        let costs = self.layout.ending_in(&self.cells, visited, field).as_flattened();
        options.position(|&held| held == option).map_or(INFEASIBLE, |lane| costs[lane])
    }

    /// Adds the rows of all sets of one size, after those of the size before.
    pub(super) fn add_rows(&mut self, sets: &[usize]) {
        let width = self.layout.groups.len();
        let (done, rows) = self.cells.split_at_mut(self.filled_rows * width);
        for batch in sets.chunks(BATCH) {
            let (rows_before_batch, batch_rows) = (self.filled_rows as u32, batch.len() as u16);
            for (turn, &set) in (0..).zip(batch) {
                self.layout.places[set] = Place { rows_before_batch, batch_rows, turn };
            }
            self.filled_rows += batch.len();
        }
        let fill = |(sets, rows)| fill_batch(&self.layout, done, sets, rows);
        let batch_cells = BATCH * width.max(1);
        #[cfg(feature = "std")]
        if is_worth_threads(sets.len(), width) {
            use rayon::prelude::*;
            return sets.par_chunks(BATCH).zip(rows.par_chunks_mut(batch_cells)).for_each(fill);
        }
        sets.chunks(BATCH).zip(rows.chunks_mut(batch_cells)).for_each(fill);
    }
}

/// Whether the work is long beside the time that threads take to wake.
#[cfg(feature = "std")]
fn is_worth_threads(rows: usize, width: usize) -> bool {
    rows > BATCH && rows * width > 4096 && rayon::current_num_threads() > 1
}

impl Layout<'_> {
    /// The cells of the partial tours through `visited` that end in `field`.
    #[inline(always)]
    fn ending_in<'a>(&self, cells: &'a [Lanes], visited: usize, field: usize) -> &'a [Lanes] {
        let below = (1 << field) - 1;
        let place = self.places[(visited & below) + (visited >> 1 & !below)];
        let (first, count) = (self.firsts[field], self.firsts[field + 1] - self.firsts[field]);
        let batch = place.rows_before_batch as usize * self.groups.len();
        &cells[batch + first * place.batch_rows as usize + count * place.turn as usize..][..count]
    }

    /// The cheapest partial tour through `before` and on to each option of the `N` groups from `first`.
    #[inline(always)]
    fn arrive<const N: usize>(
        &self,
        done: &[Lanes],
        before: usize,
        first: usize,
        to: &mut [Lanes],
    ) {
        let width = self.groups.len();
        let mut tiles: [&[Tile]; N] = [&[]; N];
        for (group, tiles) in (first..).zip(&mut tiles) {
            *tiles = &self.tiles[group * width..][..width];
        }
        let mut best = [[INFEASIBLE; 2 * LANES]; N];
        let mut left = before;
        while left != 0 {
            let field = left.trailing_zeros() as usize;
            left &= left - 1;
            for (from, &[a, b, c, d]) in
                (self.firsts[field]..).zip(self.ending_in(done, before, field))
            {
                for (best, tiles) in best.iter_mut().zip(tiles) {
                    let Tile([from_ab, from_cd]) = tiles[from];
                    let by_ab = zip_with([a, a, a, a, b, b, b, b], from_ab, pay);
                    let by_cd = zip_with([c, c, c, c, d, d, d, d], from_cd, pay);
                    *best = zip_with(*best, zip_with(by_ab, by_cd, lower), lower);
                }
            }
        }
        // Without the barrier, the compiler fits the loop above to the half vectors below.
        for (costs, [a, b, c, d, e, f, g, h]) in to.iter_mut().zip(core::hint::black_box(best)) {
            *costs = zip_with([a, b, c, d], [e, f, g, h], lower);
        }
    }
}

// A build that names its vector instructions keeps to them.
#[cfg_attr(
    all(feature = "std", not(target_feature = "avx2")),
    multiversion::multiversion(targets("x86_64+avx512f+bmi1+bmi2", "x86_64+avx2+bmi1+bmi2"))
)]
fn fill_batch(layout: &Layout, done: &[Lanes], sets: &[usize], rows: &mut [Lanes]) {
    for field in 0..layout.c.fields {
        let (start, end) = (layout.firsts[field], layout.firsts[field + 1]);
        for first in (start..end).step_by(STRIP) {
            let strip = &layout.groups[first..end.min(first + STRIP)];
            for (turn, &others) in sets.iter().enumerate() {
                let before = others + (others >> field << field);
                let at = start * sets.len() + (end - start) * turn + (first - start);
                let cells = &mut rows[at..][..strip.len()];
                match strip.len() {
                    1 => layout.arrive::<1>(done, before, first, cells),
                    2 => layout.arrive::<2>(done, before, first, cells),
                    _ => layout.arrive::<STRIP>(done, before, first, cells),
                }
                for (costs, group) in cells.iter_mut().zip(strip) {
                    if before == 0 {
                        *costs = zip_with([0.0; LANES], pick(&layout.c.from_home, group), pay);
                    }
                    *costs = zip_with(*costs, pick(&layout.c.visit, group), pay);
                }
            }
        }
    }
}

fn tile(c: &Costs, from: &Group, to: &Group) -> Tile {
    let mut tile = Tile([[INFEASIBLE; 2 * LANES]; 2]);
    for (row, &from) in tile.0.as_flattened_mut().as_chunks_mut().0.iter_mut().zip(from) {
        *row = pick(&c.between[from], to);
    }
    tile
}

#[inline(always)]
fn pick(by_option: &[f64], &[a, b, c, d]: &Group) -> Lanes {
    [by_option[a], by_option[b], by_option[c], by_option[d]]
}

#[inline(always)]
fn zip_with<const N: usize>(mut a: [f64; N], b: [f64; N], f: fn(f64, f64) -> f64) -> [f64; N] {
    for (a, b) in a.iter_mut().zip(b) {
        *a = f(*a, b);
    }
    a
}

/// One instruction, which `f64::min` is not.
#[inline(always)]
fn lower(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}
