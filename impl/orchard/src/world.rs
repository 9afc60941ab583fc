//! The orchard as it really is, which only the simulator knows.

use std::f64::consts::TAU;

use fieldproof_fleet::Forbidden;
use fieldproof_map::Point;
use fieldproof_map::geometry::{coord, unit};
use fieldproof_map::land::Land;
use fieldproof_map::obstacles::Obstacles;
use fieldproof_map::survey::{Obstacle, ObstacleKind};
use fieldproof_onboard::orchard::{Block, End, PADDING_M, corners};
use fieldproof_sim::params::within;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::machine::Machine;

/// The trunks of a tree line stand at most this far apart.
const TRUNK_SPACING_M: f64 = 3.0;
/// A trunk takes this share of the width of its line.
const TRUNK_SHARE: f64 = 0.6;
const TRUNK_SIDES: usize = 6;
const STRAY_SIDES: usize = 16;
const MAX_UNSURVEYED: f64 = 10_000.0;

/// A block, a machine, and what the survey left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Orchard {
    /// The survey, which is all that the planner is told.
    pub block: Block,
    /// The machine that covers the block.
    pub machine: Machine,
    /// Trees that only the scan shows.
    pub stray_trees: Vec<StrayTree>,
    /// Tree lines that run on past the rows, which only the scan shows too.
    pub long_lines: Vec<LongLine>,
}

/// A round obstacle, in map metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StrayTree {
    /// The east coordinate of the tree's centre.
    pub x: f64,
    /// The north coordinate of the tree's centre.
    pub y: f64,
    /// The tree's radius, which is 0.2 m unless it is given.
    #[serde(default = "StrayTree::usual_radius_m")]
    pub radius_m: f64,
}

/// A closed hedge, as wide as the tree line that it continues.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LongLine {
    /// The line stands between this aisle and the next.
    pub after_aisle: usize,
    /// The end of the rows that the line runs past.
    pub end: End,
    /// How far the line runs past the end of the rows.
    pub past_m: f64,
}

impl StrayTree {
    /// The radius of a stray tree for which none is given.
    pub fn usual_radius_m() -> f64 {
        0.2
    }
}

impl LongLine {
    /// The line's least and greatest corner, in the row frame.
    pub fn rectangle(&self, block: &Block) -> [Point; 2] {
        let [low, high] = block.tree_line(self.after_aisle);
        let [one, other] = [0.0, self.past_m].map(|out_m| block.along_m(self.end, out_m));
        [low.with_x(one.min(other)), high.with_x(one.max(other))]
    }
}

impl Orchard {
    /// Names the first thing that cannot be driven with.
    pub fn check(&self) -> Result<(), Error> {
        let Self { block, machine, stray_trees, long_lines } = self;
        block.check()?;
        machine.check()?;
        block.check_fit(&machine.body())?;
        let count = (stray_trees.len() + long_lines.len()) as f64;
        within("the count of stray trees and long lines", count, 0.0..=MAX_UNSURVEYED)?;
        for line in long_lines {
            if line.after_aisle >= block.aisles - 1 {
                return Err(Error::NoSuchLine { after: line.after_aisle, aisles: block.aisles });
            }
            within("long_lines.past_m", line.past_m, 0.01..=50.0)?;
        }
        stray_trees.iter().try_for_each(|tree| self.check_stray(tree))
    }

    fn check_stray(&self, tree: &StrayTree) -> Result<(), Error> {
        within("stray_trees.x", tree.x, -1e7..=1e7)?;
        within("stray_trees.y", tree.y, -1e7..=1e7)?;
        within("stray_trees.radius_m", tree.radius_m, 0.05..=10.0)?;
        let at = self.block.to_rows(Point::new(tree.x, tree.y));
        let [low, _, high, _] = self.machine.corners(Point::ZERO, Point::X);
        // The shield would let nothing move with a tree against its flank.
        let is_clear = at.clamp(low, high).distance(at) > tree.radius_m + PADDING_M;
        is_clear.then_some(()).ok_or(Error::OnTheStart { x: tree.x, y: tree.y })
    }

    /// The outline of each trunk of the tree lines, in map metres.
    pub fn trunks(&self) -> impl Iterator<Item = Vec<Point>> {
        let block = &self.block;
        let radius_m = (0.5 * TRUNK_SHARE * block.tree_line_width_m).min(1.0);
        let span_m = block.row_length_m - 2.0 * radius_m;
        let gaps = (span_m / TRUNK_SPACING_M).ceil();
        (0..block.aisles - 1).flat_map(move |line| {
            let [low, high] = block.tree_line(line);
            (0..=gaps as usize).map(move |trunk| {
                let at = low.midpoint(high).with_x(radius_m + span_m * trunk as f64 / gaps);
                round(at, radius_m, TRUNK_SIDES).map(|at| block.to_map(at)).collect()
            })
        })
    }

    /// The outline of each stray tree and of each long line, in map metres.
    pub fn unsurveyed(&self) -> impl Iterator<Item = Vec<Point>> {
        let stray =
            |it: &StrayTree| round(Point::new(it.x, it.y), it.radius_m, STRAY_SIDES).collect();
        let hedge = |line: &LongLine| {
            corners(line.rectangle(&self.block)).map(|at| self.block.to_map(at)).to_vec()
        };
        self.stray_trees.iter().map(stray).chain(self.long_lines.iter().map(hedge))
    }

    /// Level grass with the trunks, the stray trees and the long lines on it.
    pub fn land(&self) -> Land {
        Land { obstacles: trees(self.trunks().chain(self.unsurveyed())), ..Land::default() }
    }

    /// What the guard's map has: the trunks alone. It takes each unsurveyed tree for a person.
    pub(crate) fn mapped(&self) -> Forbidden {
        Forbidden { obstacles: trees(self.trunks()), ..Forbidden::default() }
    }
}

fn trees(outlines: impl Iterator<Item = Vec<Point>>) -> Obstacles {
    let tree = |outline| Obstacle::new(polygon(outline), ObstacleKind::Trees, 3.0);
    Obstacles::new(outlines.map(tree).collect())
}

pub(crate) fn polygon(outline: Vec<Point>) -> geo::Polygon {
    geo::Polygon::new(outline.into_iter().map(coord).collect(), Vec::new())
}

fn round(centre: Point, radius_m: f64, sides: usize) -> impl Iterator<Item = Point> {
    (0..sides).map(move |side| centre + unit(TAU * side as f64 / sides as f64) * radius_m)
}
