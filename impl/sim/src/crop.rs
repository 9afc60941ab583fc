//! The crop that the vehicle crushes.

use fieldproof_map::Point;
use fieldproof_map::ground::{CELL_M, Class, Ground, cell_index};
use rustc_hash::FxHashMap;

use crate::raster::{bounds, rows};

/// Crushed ground is recorded in subcells, of which a cell has 4 by 4.
const CELL_BITS: u32 = 2;
const SUBCELL_M: f64 = CELL_M / (1 << CELL_BITS) as f64;
/// A patch is 32 by 32 subcells, with a word for each row.
const PATCH_BITS: u32 = 5;
type Patch = [u32; 1 << PATCH_BITS];
const PATCH_M: f64 = SUBCELL_M * (1 << PATCH_BITS) as f64;

/// The left and the right end of the rear axle, over the tyres.
pub type Axle = [Point; 2];

/// The ground that a mission has crushed.
#[derive(Debug, Default)]
pub struct Crushed {
    patch_indices: FxHashMap<[i32; 2], u32>,
    patches: Vec<Patch>,
    /// The shares of standing crop and edge band in the last strip that held a subcell.
    standing: [f64; 2],
    backwards: bool,
}

impl Crushed {
    pub fn reserve(&mut self, track_m: f64, width_m: f64) {
        // A diagonal track crosses the most patches.
        let patches = track_m * (width_m + 1.5 * PATCH_M) / (PATCH_M * PATCH_M);
        let more = (patches as usize).saturating_sub(self.patches.len());
        self.patch_indices.reserve(more);
        self.patches.reserve(more);
    }

    pub fn clear(&mut self) {
        self.patch_indices.clear();
        self.patches.clear();
        self.standing = [0.0; 2];
    }

    /// The areas of crop and of edge band that the axle newly crushes between two poses.
    ///
    /// The subcells give only the shares of the strip's exact area, so the grid does not show
    /// where the strip is all of one kind.
    pub fn crush(&mut self, ground: &Ground, from: Axle, to: Axle, backwards: bool) -> [f64; 2] {
        let (behind, ahead) = if backwards { (to, from) } else { (from, to) };
        let strip = [behind[0], behind[1], ahead[1], ahead[0]];
        if std::mem::replace(&mut self.backwards, backwards) != backwards {
            self.standing = [0.0; 2];
        }
        if !is_near_crop(ground, strip) {
            self.standing = [0.0; 2];
            return [0.0; 2];
        }
        let subcells = strip.map(|corner| corner * (1.0 / SUBCELL_M));
        let (mut all, mut fresh) = (0, [0; 2]);
        for (row, columns) in rows(subcells, bounds(subcells)) {
            all += columns.len();
            let mut first = columns.start;
            while first < columns.end {
                let past = columns.end.min((first | ((1 << CELL_BITS) - 1)) + 1);
                match ground.cell([first >> CELL_BITS, row >> CELL_BITS]).class {
                    Class::Crop => fresh[0] += self.mark(row, first, past),
                    Class::EdgeBand => fresh[1] += self.mark(row, first, past),
                    _ => {}
                }
                first = past;
            }
        }
        if all > 0 {
            self.standing = fresh.map(|count| f64::from(count) / all as f64);
        }
        let area_m2 = 0.5 * (strip[2] - strip[0]).perp_dot(strip[3] - strip[1]).abs();
        self.standing.map(|share| share * area_m2)
    }

    /// Marks some subcells of one row of one cell, and counts those that were not marked.
    fn mark(&mut self, row: i32, first: i32, past: i32) -> u32 {
        let key = [first >> PATCH_BITS, row >> PATCH_BITS];
        let patch = *self.patch_indices.entry(key).or_insert_with(|| {
            self.patches.push(Patch::default());
            self.patches.len() as u32 - 1
        });
        let within = |index: i32| index as usize % (1 << PATCH_BITS);
        let word = &mut self.patches[patch as usize][within(row)];
        let fresh = ((1 << (past - first)) - 1) << within(first) & !*word;
        *word |= fresh;
        fresh.count_ones()
    }
}

/// The area of crop that an axle crushes if it keeps exactly to a line of positions and headings.
pub fn crushed_m2(ground: &Ground, line: impl Iterator<Item = [Point; 2]>, width_m: f64) -> f64 {
    let axles =
        line.map(|[at, heading]| [0.5, -0.5].map(|side| at + heading.perp() * side * width_m));
    let (mut crushed, mut last, mut area_m2) = (Crushed::default(), None::<Axle>, 0.0);
    for axle in axles {
        let Some(from) = last.replace(axle) else { continue };
        let backwards = (axle[0] + axle[1] - from[0] - from[1]).perp_dot(from[0] - from[1]) < 0.0;
        area_m2 += crushed.crush(ground, from, axle, backwards).iter().sum::<f64>();
    }
    area_m2
}

fn is_near_crop(ground: &Ground, strip: [Point; 4]) -> bool {
    let [[left, bottom], [right, top]] = bounds(strip).map(cell_index);
    let is_cropped = |cell| matches!(ground.cell(cell).class, Class::Crop | Class::EdgeBand);
    (bottom..top + 1).any(|row| (left..right + 1).any(|column| is_cropped([column, row])))
}
