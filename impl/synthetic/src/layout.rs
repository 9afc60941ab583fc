//! Cuts the tile in two, again and again, until each parcel has a cell.
//!
//! An open border begins on another, and each cell keeps a side on one. So the lanes and verges
//! hang together and lead to each field.

use fieldproof_map::survey::Surface::{Dirt, Grass, Gravel, Paved};
use rand::Rng;

use super::cell::{Border, Cell, Line};
use super::cutting::{Division, Style, ends, halves};
use super::parcels::{Parcel, Use, area_m2};

/// Above this many parcels, both halves get a mix of sizes.
const DISTRICT: usize = 24;
const RESTARTS: usize = 24;
/// Home lies this near to the middle of the tile, if its district allows that.
const HOME_WITHIN_M: f64 = 300.0;

/// A border between two cells.
pub struct Cut {
    pub line: Line,
    /// The ground that the border takes.
    pub strip: Cell,
    /// The lines that the border runs between.
    pub ends: Vec<Line>,
    /// Whether the border is on the route from the roads to the farmyard.
    pub leads_home: bool,
}

pub struct Layout {
    pub half_width_m: f64,
    pub cuts: Vec<Cut>,
    pub cells: Vec<(Use, Cell)>,
}

impl Layout {
    pub fn new(parcels: &[Parcel], rng: &mut impl Rng) -> Self {
        let half_width_m = (0.5 * area_m2(parcels).sqrt()).round();
        let mut layout = Self { half_width_m, cuts: Vec::new(), cells: Vec::new() };
        layout.settle(&Cell::tile(half_width_m), parcels, 0, rng);
        layout
    }

    /// Divides a cell. Early cuts may leave no sound later ones, so it keeps the best of some starts.
    fn settle(&mut self, cell: &Cell, parcels: &[Parcel], depth: usize, rng: &mut impl Rng) {
        let (cuts, cells) = (self.cuts.len(), self.cells.len());
        let mut best = (usize::MAX, Vec::new(), Vec::new());
        // Starting a larger cell afresh would redo each district in it.
        for _ in 0..if parcels.len() > DISTRICT { 1 } else { RESTARTS } {
            let penalty = self.divide(cell, parcels, depth, rng);
            let start = (penalty, self.cuts.split_off(cuts), self.cells.split_off(cells));
            if penalty < best.0 {
                best = start;
            }
            if penalty == 0 {
                break;
            }
        }
        self.cuts.extend(best.1);
        self.cells.extend(best.2);
    }

    /// Divides a cell and returns the penalty, without that of the districts settled within it.
    fn divide(
        &mut self,
        cell: &Cell,
        parcels: &[Parcel],
        depth: usize,
        rng: &mut impl Rng,
    ) -> usize {
        let equal = |used, count| vec![Parcel { used, area_m2: 1.0 }; count];
        let (parcels, style) = match *parcels {
            [Parcel { used: Use::Block(plots), .. }] => (equal(Use::Plot, plots), Style::Square),
            [Parcel { used: Use::FieldAndStrip, .. }] => (equal(Use::Field, 2), Style::Strip),
            [Parcel { used: Use::Wedges, .. }] => (equal(Use::Field, 2), Style::Diagonal),
            [Parcel { used, .. }] => {
                self.cells.push((used, cell.clone()));
                let is_far = cell.centre().length() > HOME_WITHIN_M;
                return usize::from(used == Use::Farmyard && is_far);
            }
            _ => (parcels.to_vec(), if depth < 2 { Style::Skewed } else { Style::Square }),
        };
        let border = choose_border(&parcels, style, depth, rng);
        let is_large = parcels.len() > DISTRICT;
        let groups = if depth < 2 || is_large { deal(&parcels, rng) } else { part(&parcels) };
        let division = Division { cell, groups: &groups, id: self.cuts.len() + 4 };
        let (mut penalty, mut line) = division.best(border, style, rng);
        if penalty > 0 {
            let open = if border.is_open() { border } else { Border::Lane(Grass) };
            (penalty, line) = division.best(open, Style::Square, rng);
            penalty += usize::from(style != Style::Square);
        }
        let half_m = line.border.half_width_m();
        let strip = cell.clipped(line, -half_m).clipped(line.flipped(), -half_m);
        let leads_home = has_farmyard(&parcels);
        self.cuts.push(Cut { line, strip, ends: ends(cell, line).collect(), leads_home });
        for (half, group) in halves(cell, line).iter().zip(&groups) {
            if is_large {
                self.settle(half, group, depth + 1, rng);
            } else {
                penalty += self.divide(half, group, depth + 1, rng);
            }
        }
        penalty
    }
}

fn has_farmyard(parcels: &[Parcel]) -> bool {
    parcels.iter().any(|parcel| parcel.used == Use::Farmyard)
}

fn choose_border(parcels: &[Parcel], style: Style, depth: usize, rng: &mut impl Rng) -> Border {
    use Border::{Bare, Fence, Lane, Shared, Trees, Verge};
    let cropped = parcels.iter().all(|parcel| parcel.used.is_cropped());
    let choices: &[Border] = match parcels[0].used {
        _ if depth == 0 || parcels.len() > 2 * DISTRICT => &[Lane(Paved)],
        _ if depth == 1 => &[Lane(Gravel)],
        _ if has_farmyard(parcels) => &[Lane(Gravel), Lane(Dirt)],
        Use::Plot => &[Shared],
        _ if style == Style::Strip => &[Shared],
        _ if style == Style::Diagonal => &[Lane(Dirt), Lane(Grass), Verge],
        _ if cropped && parcels.len() == 2 => {
            &[Shared, Shared, Shared, Trees, Trees, Fence, Bare, Verge, Lane(Grass)]
        }
        _ if cropped && parcels.len() <= 4 => &[Shared, Shared, Lane(Dirt), Lane(Grass), Verge],
        _ => &[Lane(Gravel), Lane(Dirt), Lane(Dirt), Lane(Grass), Lane(Grass), Verge],
    };
    choices[rng.random_range(0..choices.len())]
}

/// Two groups of like area, each with parcels of each size.
fn deal(parcels: &[Parcel], rng: &mut impl Rng) -> [Vec<Parcel>; 2] {
    let (mut groups, mut areas_m2) = ([Vec::new(), Vec::new()], [0.0; 2]);
    for &parcel in parcels.iter().rev() {
        let smaller =
            usize::from(areas_m2[1] - areas_m2[0] < parcel.area_m2 * rng.random_range(-0.5..0.5));
        groups[smaller].push(parcel);
        areas_m2[smaller] += parcel.area_m2;
    }
    groups.iter_mut().for_each(|group| group.reverse());
    groups
}

/// The small parcels and the large ones, as near to equal in area as that order allows.
fn part(parcels: &[Parcel]) -> [Vec<Parcel>; 2] {
    let imbalance = |&at: &usize| (area_m2(&parcels[..at]) - area_m2(&parcels[at..])).abs();
    let at = (1..parcels.len()).min_by(|a, b| imbalance(a).total_cmp(&imbalance(b))).unwrap_or(1);
    [parcels[..at].to_vec(), parcels[at..].to_vec()]
}
