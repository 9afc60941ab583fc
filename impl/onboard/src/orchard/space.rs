//! Where the padded body may be: inside the fence, off the tree lines, and on ground seen to be free.

use std::fmt;

use fieldproof_map::Point;
use fieldproof_map::curves::Segment;
use fieldproof_map::line::Station;
use serde::Serialize;

use super::block::{Block, PADDING_M, corners};
use crate::params::Params;
use crate::sensors::memory::{CELL_M, ScanMemory};

/// What is left of the padding for a line that is being driven. A plan starts with more, so that a
/// fuller view of a tree does not void it at once.
pub(super) const MIN_PADDING_M: f64 = 0.08;
/// Most lines that collide do so on a first sweep with steps of this length.
pub(super) const PROBE_M: f64 = 1.0;

/// What closes a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Barrier {
    /// The edge of the block.
    Geofence,
    /// A surveyed tree line.
    TreeLine,
    /// Something that the scan has shown.
    Obstacle,
    /// Ground that no beam has crossed.
    Unseen,
}

/// Where the padded body meets something.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Hit {
    /// What the body meets.
    pub what: Barrier,
    /// Metres east on the map.
    pub x: f64,
    /// Metres north on the map.
    pub y: f64,
}

impl fmt::Display for Hit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let what = ["the geofence", "a tree line", "an obstacle", "unseen ground"];
        write!(formatter, "{} at ({:.2}, {:.2})", what[self.what as usize], self.x, self.y)
    }
}

/// A [`Hit`] in the row frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Collision {
    pub what: Barrier,
    pub at: Point,
}

impl Collision {
    pub fn on_map(self, block: &Block) -> Hit {
        let Point { x, y } = block.to_map(self.at);
        Hit { what: self.what, x, y }
    }
}

/// The collision test of the planner and the driver.
#[derive(Clone, Copy, Debug)]
pub(super) struct FreeSpace<'a> {
    pub block: &'a Block,
    pub params: &'a Params,
    pub memory: &'a ScanMemory,
    pub padding_m: f64,
    /// The shield looks this far along the arc that is steered, past the end of a segment too.
    pub overrun_m: f64,
    /// Off only to ask whether a path could exist. The vehicle never drives on unseen ground.
    pub unseen_blocks: bool,
}

impl<'a> FreeSpace<'a> {
    /// The space of a plan.
    pub fn new(block: &'a Block, params: &'a Params, memory: &'a ScanMemory) -> Self {
        let overrun_m = params.shield.obstacle_margin;
        Self { block, params, memory, padding_m: PADDING_M, overrun_m, unseen_blocks: true }
    }

    /// The space of a line that is being driven.
    pub fn tight(self) -> Self {
        Self { padding_m: MIN_PADDING_M, overrun_m: 0.0, ..self }
    }

    /// The space with as little padding as it takes to stand at a station. So a vehicle that has
    /// stopped beside something may leave, but gets no nearer. The shield still holds its margin.
    pub fn leaving(self, station: &Station) -> Self {
        let less =
            |steps: u8| Self { padding_m: MIN_PADDING_M - 0.04 * f64::from(steps), ..self.tight() };
        (0..5).map(less).find(|space| space.meets(station).is_none()).unwrap_or(self.tight())
    }

    /// What the body meets at a station.
    pub fn meets(&self, station: &Station) -> Option<Collision> {
        let body = &self.params.vehicle.body;
        let centre = station.at + station.heading * body.centre_m();
        self.box_meets(centre, station.heading, body.half_size_m() + self.padding_m)
    }

    /// What a box with these half sizes meets.
    pub fn box_meets(&self, centre: Point, heading: Point, half_m: Point) -> Option<Collision> {
        let (ahead, left) = (heading.abs(), heading.perp().abs());
        let extent_m = ahead * half_m.x + left * half_m.y;
        let bounds @ [low, high] = [centre - extent_m, centre + extent_m];
        // Whether neither axis of the box parts it from a rectangle of the row frame.
        let overlaps = |middle: Point, other_half_m: Point| {
            heading.dot(middle - centre).abs() < half_m.x + ahead.dot(other_half_m)
                && heading.perp_dot(middle - centre).abs() < half_m.y + left.dot(other_half_m)
        };
        let [least, most] = self.block.fence();
        if low.cmplt(least).any() || high.cmpgt(most).any() {
            let corners = corners([-half_m, half_m]).map(|c| centre + heading.rotate(c));
            let outside = corners.into_iter().find(|&at| at.clamp(least, most) != at);
            let at = outside.unwrap_or(centre).clamp(least, most);
            return Some(Collision { what: Barrier::Geofence, at });
        }
        if high.x > 0.0 && low.x < self.block.row_length_m {
            let mut lines = self.block.tree_lines_near(centre.y, extent_m.y);
            if let Some([from, to]) = lines.find(|&[a, b]| overlaps(a.midpoint(b), 0.5 * (b - a))) {
                return Some(Collision { what: Barrier::TreeLine, at: centre.clamp(from, to) });
            }
        }
        let is_under = |cell: Point| overlaps(cell, Point::splat(0.5 * CELL_M));
        let (at, is_hit) = self.memory.find(bounds, self.unseen_blocks, is_under)?;
        Some(Collision { what: if is_hit { Barrier::Obstacle } else { Barrier::Unseen }, at })
    }

    /// Drives some segments in steps of at most `step_m`. It gives their end, or how far the body
    /// got and what it met.
    pub fn sweep(
        &self,
        mut from: Station,
        segments: &[Segment],
        step_m: f64,
    ) -> Result<Station, (f64, Collision)> {
        let mut done_m = 0.0;
        for &Segment { curvature, length_m } in segments.iter().filter(|s| s.length_m != 0.0) {
            let steps = (length_m.abs() / step_m).ceil();
            for station in from.arc(curvature, length_m / steps).skip(1).take(steps as usize) {
                if let Some(met) = self.meets(&station) {
                    return Err((done_m, met));
                }
                (from, done_m) = (station, done_m + length_m.abs() / steps);
            }
            let beyond = from.arc(curvature, self.overrun_m.copysign(length_m)).nth(1);
            if let Some(met) = beyond.and_then(|beyond| self.meets(&beyond)) {
                return Err((done_m, met));
            }
        }
        Ok(from)
    }
}

/// The grid of a block before any scan. The tree lines count as seen, since the survey has them.
pub(super) fn blank_memory(block: &Block) -> ScanMemory {
    let mut memory = ScanMemory::new(block.fence());
    (0..block.aisles - 1).for_each(|line| memory.mark_seen(block.tree_line(line)));
    memory
}

/// A straight segment. A negative length goes backwards.
pub(super) fn straight(length_m: f64) -> Segment {
    Segment { curvature: 0.0, length_m }
}
