//! Climbs the ladder in a real headland: measures the depth, and sweeps each candidate.

use std::fmt;

use fieldproof_map::Point;
use fieldproof_map::curves::{Curve, Segment};
use fieldproof_map::line::Station;
use serde::Serialize;

use super::block::{Block, End, Gate};
use super::ladder::{STEP_M, Turn, ladder};
use super::space::{Barrier, FreeSpace, Hit, PROBE_M, blank_memory, straight};
use crate::params::Params;

/// The straight that leads out of a row into a turn, so that the tail is clear of the trunks before it swings.
pub const ENTRY_M: f64 = 0.8;
/// The part of the headland's free depth that a turn leaves unused.
pub const CLEARANCE_M: f64 = 1.0;
/// Between narrow rows the nose needs the turn to end further out, so the entry may grow by these.
const LONGER_ENTRIES_M: [f64; 5] = [0.0, 0.6, 1.2, 1.8, 2.4];
/// A manoeuvre is on its aisle's centre line from this far out, so that it enters straight.
pub(super) const MIN_EXIT_M: f64 = 0.5;

/// Why no turn of the ladder leads into an aisle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Refusal {
    /// The aisle that the vehicle comes out of.
    pub from_aisle: usize,
    /// The aisle that the vehicle cannot turn into.
    pub aisle: usize,
    /// The free ground straight ahead of the row's end.
    pub depth_m: f64,
    /// How far to the left the aisle is.
    pub offset_m: f64,
    /// The turns that fit the depth. Each of them met something.
    pub candidates: usize,
    /// How far the best candidate got, from the row's end.
    pub furthest_m: f64,
    /// What the best turn met. With no candidate, it is what ends the depth.
    pub hit: Hit,
    /// What the padded body meets at the row's end. If it is anything, the map may be wrong.
    pub own_footprint: Option<Hit>,
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { depth_m, offset_m, candidates, furthest_m, hit, own_footprint, .. } = self;
        let side = if *offset_m < 0.0 { "right" } else { "left" };
        let own = own_footprint.map_or("is free".into(), |hit| format!("meets {hit}"));
        write!(formatter, "no turn to an aisle {:.2} m to the {side} fits ", offset_m.abs())?;
        write!(formatter, "{depth_m:.2} m of depth: ")?;
        match candidates {
            0 => write!(formatter, "0 candidates, as the depth ends with {hit}")?,
            _ => write!(
                formatter,
                "of {candidates} candidates the best got {furthest_m:.2} m and met {hit}"
            )?,
        }
        write!(formatter, "; at the row's end the machine's own footprint {own}")
    }
}

/// The first turn that sweeps free, with its segments from one row's end to the other's.
pub(super) fn plan(
    space: &FreeSpace,
    from: Gate,
    aisle: usize,
) -> Result<(Turn, [Segment; 5]), Refusal> {
    let (block, start) = (space.block, Station::new(space.block.pose(from, 0.0)));
    let offset_m = (block.across_m(aisle) - start.at.y) * from.end.outwards();
    let (depth_m, limit) = depth(space, &start);
    let room_m = depth_m - ENTRY_M - CLEARANCE_M;
    let (mut candidates, mut best) = (0, None);
    for turn in ladder(space.params.vehicle.body, space.params.least_radius_m(), offset_m, room_m) {
        let ends_m = ends_m(&turn);
        let entries = LONGER_ENTRIES_M.iter().filter(|&longer_m| turn.reach_m + longer_m <= room_m);
        let entries = entries.map(|longer_m| ENTRY_M + longer_m);
        let mut entries = entries.filter(|entry_m| entry_m + ends_m >= MIN_EXIT_M).peekable();
        candidates += usize::from(entries.peek().is_some());
        for entry_m in entries {
            let segments = turn.with_straights(entry_m);
            let swept = space.sweep(start, &segments, PROBE_M);
            let Err((got_m, met)) = swept.and_then(|_| space.sweep(start, &segments, STEP_M))
            else {
                return Ok((turn, segments));
            };
            if best.is_none_or(|(best_m, _)| got_m > best_m) {
                best = Some((got_m, segments));
            }
            // Further out, the fence is no further off.
            if met.what == Barrier::Geofence {
                break;
            }
        }
    }
    let best = best.and_then(|(_, segments)| space.sweep(start, &segments, STEP_M).err());
    let (furthest_m, hit) = best.map_or((0.0, limit), |(got_m, met)| (got_m, met.on_map(block)));
    let own_footprint = space.meets(&start).map(|met| met.on_map(block));
    let from_aisle = from.aisle;
    Err(Refusal {
        from_aisle,
        aisle,
        depth_m,
        offset_m,
        candidates,
        furthest_m,
        hit,
        own_footprint,
    })
}

impl Turn {
    /// The turn between its entry, and the exit that leads back level with the row's end.
    pub fn with_straights(&self, entry_m: f64) -> [Segment; 5] {
        let [first, second, third] = self.segments;
        [straight(entry_m), first, second, third, straight((entry_m + ends_m(self)).max(0.0))]
    }

    /// Whether the padded body stays off the tree lines and inside the geofence on this turn out of
    /// the far end of an aisle, with the usual entry.
    pub fn clears_trees(&self, block: &Block, params: &Params, aisle: usize) -> bool {
        let start = Station::new(block.pose(Gate { aisle, end: End::Far, nose_out: true }, 0.0));
        let memory = blank_memory(block);
        let space = FreeSpace { unseen_blocks: false, ..FreeSpace::new(block, params, &memory) };
        space.sweep(start, &self.with_straights(ENTRY_M), STEP_M).is_ok()
    }
}

/// How much further up the headland a turn ends than it starts.
fn ends_m(turn: &Turn) -> f64 {
    Curve::new(Default::default(), &turn.segments).end().x
}

/// The free ground straight ahead, over the width of the body, and what ends it.
fn depth(space: &FreeSpace, start: &Station) -> (f64, Hit) {
    let half_m = 0.5 * Point::new(STEP_M, space.params.vehicle.body.width_m);
    let met = |step: u32| {
        // Short by a hair, so that a fence at a whole step does not count.
        let ahead_m = (f64::from(step) + 0.5) * STEP_M - 1e-9;
        let met = space.box_meets(start.at + start.heading * ahead_m, start.heading, half_m)?;
        Some((f64::from(step) * STEP_M, met.on_map(space.block)))
    };
    (0..).find_map(met).expect("the fence ends each headland")
}
