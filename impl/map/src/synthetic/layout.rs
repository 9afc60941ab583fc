//! Cuts the tile in two, again and again, until each parcel has a cell.
//!
//! An open border begins on another, and each cell keeps a side on one. So the lanes and verges
//! hang together and lead to each field.

use rand::Rng;

use super::Dice;
use super::cell::{Border, Cell, Line};
use super::cutting::{Style, Task, ends, halves};
use super::parcels::{Parcel, Use, area_m2};
use crate::survey::Surface::{Dirt, Grass, Gravel, Paved};

/// Above this many parcels, both halves get a mix of sizes.
const DISTRICT: usize = 24;
const FRESH_STARTS: usize = 24;
/// Of the middle of the tile, if its district allows that.
const HOME_WITHIN_M: f64 = 300.0;

/// A border between two cells.
pub struct Cut {
    pub line: Line,
    /// The ground that it takes.
    pub strip: Cell,
    /// The lines that it runs between.
    pub ends: Vec<Line>,
    /// Whether it is on the way from the roads to the farmyard.
    pub leads_home: bool,
}

pub struct Layout {
    pub half_width_m: f64,
    pub cuts: Vec<Cut>,
    pub cells: Vec<(Use, Cell)>,
}

impl Layout {
    pub fn new(parcels: Vec<Parcel>, dice: &mut Dice) -> Self {
        let half_width_m = (0.5 * area_m2(&parcels).sqrt()).round();
        let mut layout = Self { half_width_m, cuts: Vec::new(), cells: Vec::new() };
        layout.settle(Cell::tile(half_width_m), parcels, 0, dice);
        layout
    }

    /// Divides a cell. A district starts afresh if its early cuts leave no sound way to go on.
    fn settle(&mut self, cell: Cell, parcels: Vec<Parcel>, depth: usize, dice: &mut Dice) {
        let (cuts, cells) = (self.cuts.len(), self.cells.len());
        for _ in 0..FRESH_STARTS {
            self.cuts.truncate(cuts);
            self.cells.truncate(cells);
            if self.divide(cell.clone(), parcels.clone(), depth, dice) {
                break;
            }
        }
    }

    /// Whether each cut was sound. Those of a district within a larger cell count as sound.
    fn divide(&mut self, cell: Cell, parcels: Vec<Parcel>, depth: usize, dice: &mut Dice) -> bool {
        let equal = |used, count| vec![Parcel { used, area_m2: 1.0 }; count];
        let (parcels, style) = match parcels[..] {
            [Parcel { used: Use::Block(plots), .. }] => (equal(Use::Plot, plots), Style::Square),
            [Parcel { used: Use::FieldAndStrip, .. }] => (equal(Use::Field, 2), Style::Strip),
            [Parcel { used: Use::Wedges, .. }] => (equal(Use::Field, 2), Style::Diagonal),
            [only] => {
                let remote = only.used == Use::Farmyard && cell.centre().length() > HOME_WITHIN_M;
                self.cells.push((only.used, cell));
                return !remote;
            }
            _ if depth < 2 => (parcels, Style::Skewed),
            _ => (parcels, Style::Square),
        };
        let border = choose_border(&parcels, style, depth, dice);
        let leads_home = has_farmyard(&parcels);
        let groups = if depth < 2 || parcels.len() > DISTRICT {
            deal(&parcels, dice)
        } else {
            part(&parcels)
        };
        let task = Task { cell: &cell, groups: &groups, id: self.cuts.len() + 4 };
        let (mut sound, mut line) = task.best(border, style, dice);
        if !sound {
            let open = if border.is_open() { border } else { Border::Lane(Grass) };
            (sound, line) = task.best(open, Style::Square, dice);
            // A strip or a diagonal that did not fit is worth a fresh start.
            sound &= style == Style::Square;
        }
        let half_m = line.border.half_width_m();
        let strip = cell.beyond(line, -half_m).beyond(line.flipped(), -half_m);
        self.cuts.push(Cut { line, strip, ends: ends(&cell, line).collect(), leads_home });
        for (half, group) in halves(&cell, line).into_iter().zip(groups) {
            if parcels.len() > DISTRICT {
                self.settle(half, group, depth + 1, dice);
            } else {
                sound &= self.divide(half, group, depth + 1, dice);
            }
        }
        sound
    }
}

fn has_farmyard(parcels: &[Parcel]) -> bool {
    parcels.iter().any(|parcel| parcel.used == Use::Farmyard)
}

fn choose_border(parcels: &[Parcel], style: Style, depth: usize, dice: &mut Dice) -> Border {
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
    choices[dice.random_range(0..choices.len())]
}

/// Two groups of like area, each with parcels of each size.
fn deal(parcels: &[Parcel], dice: &mut Dice) -> [Vec<Parcel>; 2] {
    let (mut groups, mut areas_m2) = ([Vec::new(), Vec::new()], [0.0; 2]);
    for &parcel in parcels.iter().rev() {
        let lighter =
            usize::from(areas_m2[1] - areas_m2[0] < parcel.area_m2 * dice.random_range(-0.5..0.5));
        groups[lighter].push(parcel);
        areas_m2[lighter] += parcel.area_m2;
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
