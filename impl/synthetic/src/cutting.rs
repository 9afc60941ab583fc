//! Finds where to cut a cell, so that both halves suit their parcels.

use fieldproof_geometry::unit;
use rand::Rng;
use rand::seq::IndexedRandom;

use super::cell::{Border, Cell, Line, Side};
use super::parcels::{Parcel, Use, area_m2};

const TRIES: usize = 48;
/// So many sound cuts are compared by their shapes.
const CHOICES: usize = 4;
const MIN_FRONTAGE_M: f64 = 20.0;
/// The penalty for a flaw that could keep a field from being scouted. Lesser ones only look odd.
const SEVERE: usize = 100;
const LOOP_RADIUS_M: f64 = 7.5;
const EDGE_MARGIN_M: f64 = 6.0;
const SIGHT_M: f64 = 8.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Square to a side, or nearly so.
    Square,
    Skewed,
    Diagonal,
    /// Close beside a side.
    Strip,
}

pub fn halves(cell: &Cell, line: Line) -> [Cell; 2] {
    [line, line.flipped()].map(|line| cell.clipped(line, line.border.half_width_m()))
}

pub fn ends(cell: &Cell, line: Line) -> impl Iterator<Item = Line> {
    let crossed =
        cell.sides().filter(move |s| (line.depth_m(s.from) > 0.0) != (line.depth_m(s.to) > 0.0));
    crossed.map(|side| side.line)
}

/// A cell that is to be shared between two groups of parcels.
pub struct Division<'a> {
    pub cell: &'a Cell,
    pub groups: &'a [Vec<Parcel>; 2],
    pub id: usize,
}

impl Division<'_> {
    /// The penalty and the line of the best of some random cuts.
    pub fn best(&self, border: Border, style: Style, rng: &mut impl Rng) -> (usize, Line) {
        let mut tried = Vec::new();
        for attempt in 0..TRIES {
            let line = self.propose(border, style, attempt, rng);
            let halves = halves(self.cell, line);
            let compactness = |half: &Cell| half.width_m() / half.area_m2().max(1.0).sqrt();
            // Beyond a point more compact is no better, or each field would be a square.
            let shape = halves.iter().map(compactness).fold(0.5, f64::min);
            tried.push((self.penalty(line, &halves, style), shape, line));
            if tried.iter().filter(|(penalty, ..)| *penalty == 0).count() == CHOICES {
                break;
            }
        }
        tried.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        (tried[0].0, tried[0].2)
    }

    fn propose(&self, border: Border, style: Style, attempt: usize, rng: &mut impl Rng) -> Line {
        let sides: Vec<_> = self.cell.sides().collect();
        let side = sides.choose(rng).expect("a cell has sides");
        let line = |inward, offset_m| Line { id: self.id, border, inward, offset_m };
        let skew = match style {
            Style::Strip => {
                let offset_m = side.line.inward.dot(side.at(0.0, rng.random_range(17.0..23.0)));
                return line(side.line.inward, offset_m);
            }
            Style::Diagonal => rng.random_range(0.65..0.85),
            Style::Skewed => rng.random_range(0.05..0.33),
            Style::Square if self.groups[0][0].used == Use::Plot || rng.random_bool(0.75) => 0.0,
            Style::Square => rng.random_range(0.05..0.3),
        };
        let across = side.line.along().rotate(unit(if rng.random() { skew } else { -skew }));
        // Small fields keep away from the tile's edge, where a loop must cut their corners.
        let inward = if across.dot(self.cell.centre()) > 1.0 { -across } else { across };
        let [first, second] = self.groups.each_ref().map(|group| area_m2(group));
        // Where the wanted areas allow no sound cut, the later attempts even them out.
        let evening = (2 * attempt).saturating_sub(TRIES / 2) as f64 / (1.5 * TRIES as f64);
        let share = first / (first + second) * (1.0 - evening) + 0.5 * evening;
        let wanted_m2 = share * self.cell.area_m2();
        let (mut low, mut high) = self.cell.span_m(inward);
        for _ in 0..8 {
            let middle = 0.5 * (low + high);
            let too_large = self.cell.clipped(line(inward, middle), 0.0).area_m2() > wanted_m2;
            *(if too_large { &mut low } else { &mut high }) = middle;
        }
        // Off the round fractions, so that no cut meets a corner exactly.
        line(inward, rng.random_range(low..high))
    }

    /// The penalty of a cut, which is 0 for a sound one.
    fn penalty(&self, line: Line, halves: &[Cell; 2], style: Style) -> usize {
        let is_first = self.cell.sides().all(|side| side.line.border == Border::TileEdge);
        let joins = is_first || ends(self.cell, line).any(|end| end.border.is_open());
        let cut_off = line.border.is_open() && !joins;
        let hemmed_in = style == Style::Strip && halves[1].frontage_m() < 3.0 * MIN_FRONTAGE_M;
        // A lane that left by a corner would run on into the field beside it.
        let clear_m = line.border.half_width_m() + 12.0;
        let cornered = self.cell.sides().any(|side| line.depth_m(side.from).abs() < clear_m);
        let each =
            halves.iter().zip(self.groups).map(|(half, group)| cell_penalty(half, group, style));
        each.sum::<usize>() + SEVERE * usize::from(cut_off || hemmed_in || cornered)
    }
}

/// The penalty for all that makes a cell unfit for its parcels.
fn cell_penalty(cell: &Cell, parcels: &[Parcel], style: Style) -> usize {
    let least_m = match style {
        Style::Strip => 17.0,
        _ => parcels.iter().map(least_width_m).fold(0.0, f64::max),
    };
    let is_field = matches!(parcels, [Parcel { used: Use::Field | Use::Plot, .. }]);
    let flaws = [
        (SEVERE, cell.width_m() < 0.8 * least_m),
        (SEVERE, cell.neck_m() < (0.7 * least_m).max(16.8)),
        (SEVERE, cell.frontage_m() < MIN_FRONTAGE_M * parcels.len().min(3) as f64),
        (SEVERE, is_field && seen_share(cell) < 0.97),
        (2, cell.width_m() < least_m),
        (1, cell.sharpness() > if style == Style::Diagonal { 0.72 } else { 0.4 }),
    ];
    flaws.iter().filter(|(_, found)| *found).map(|(weight, _)| weight).sum()
}

/// About how much of a field's outline is in sight of a loop that rounds its corners.
fn seen_share(cell: &Cell) -> f64 {
    let inset_m = |side: &Side| match side.line.border {
        Border::TileEdge => LOOP_RADIUS_M + EDGE_MARGIN_M,
        _ => LOOP_RADIUS_M,
    };
    let (centres, reach_m) = (cell.shrunk_by(inset_m), LOOP_RADIUS_M + SIGHT_M);
    let seen_m = |side: Side| {
        let past_m = ((reach_m - inset_m(&side)) * (reach_m + inset_m(&side))).sqrt();
        let straight = centres.sides().find(|straight| straight.line.id == side.line.id)?;
        let [from_m, to_m] =
            [straight.from, straight.to].map(|at| (at - side.from).dot(side.line.along()));
        Some(((to_m + past_m).min(side.length_m()) - (from_m - past_m).max(0.0)).max(0.0))
    };
    let perimeter_m: f64 = cell.sides().map(|side| side.length_m()).sum();
    cell.sides().filter_map(seen_m).sum::<f64>() / perimeter_m.max(1.0)
}

fn least_width_m(parcel: &Parcel) -> f64 {
    match parcel.used {
        Use::Plot => 24.0,
        Use::Field => 30.0,
        Use::Depot | Use::Wood | Use::Pond | Use::Paddock => 48.0,
        Use::Farmyard | Use::FieldAndStrip => 72.0,
        Use::Block(_) | Use::Wedges => 100.0,
    }
}
