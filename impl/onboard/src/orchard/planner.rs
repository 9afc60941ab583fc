//! Chooses the next leg and plans it: by the ladder, by a search, or to another aisle.

use fieldproof_map::Pose;
use fieldproof_map::curves::Segment;

use super::block::{Block, Gate};
use super::ledger::{Ledger, Transition};
use super::legs::Approach;
use super::line::Piece;
use super::recovery::{self, NoPath};
use super::space::{FreeSpace, straight};
use super::turn;

/// A leg ends with the rear axle this far out of its aisle.
pub(super) const OUT_M: f64 = 0.15;
/// A vehicle this near to a centre line is on it.
const IN_LINE_M: f64 = 0.1;
/// After each stop on a transition, its next plan keeps this much more padding.
const MORE_PADDING_M: f64 = 0.02;

/// Where a leg starts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    /// Where the vehicle last came out of an aisle.
    pub gate: Gate,
    /// Where the vehicle stands, if it has stopped anywhere but at the gate.
    pub stands: Option<Pose>,
}

/// A leg, before it is driven.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub transition: Transition,
    pub approach: Approach,
    /// The line of the leg, whose last piece runs along the aisle.
    pub pieces: Vec<Piece>,
    /// Where the vehicle comes out.
    pub exit: Gate,
}

impl Plan {
    /// Along the aisle in whose gate, or behind whose gate, the vehicle is already, if it is.
    fn straight_on(block: &Block, transition @ [_, to]: Transition, from: Pose) -> Option<Self> {
        let out_m = block.out_m(to.end, from.x);
        let start = block.pose(to, out_m);
        let off_m = start.at().distance(from.at()) + start.heading().distance(from.heading());
        let segment = straight((out_m + block.row_length_m + OUT_M) * to.inwards());
        let approach = if to.nose_out { Approach::BackOut } else { Approach::Straight };
        let pieces = vec![Piece { start, segment }];
        let plan = Self { transition, approach, pieces, exit: to.opposite() };
        (off_m <= IN_LINE_M && out_m <= 2.0 * OUT_M).then_some(plan)
    }

    /// From a place along an aisle, back to the gate by which the vehicle came in.
    pub fn back_out(block: &Block, gate: Gate, along_m: f64) -> Self {
        let out_m = block.out_m(gate.end, along_m);
        let segment = straight((out_m - OUT_M) * gate.inwards());
        let pieces = vec![Piece { start: block.pose(gate, out_m), segment }];
        Self { transition: [gate; 2], approach: Approach::BackOut, pieces, exit: gate }
    }
}

/// The next leg, unless nothing is left. Each turn of the loop rules out a transition, so it ends.
pub(super) fn choose_leg(ledger: &mut Ledger, space: &FreeSpace, place: Place) -> Option<Plan> {
    loop {
        let [first, last] = ledger.next(place.gate)?;
        // No detour is driven for a transition that the map rules out already.
        if first != last
            && let Err(why) = plan(ledger, space, last, None)
        {
            ledger.no_path(last, why);
            continue;
        }
        match plan(ledger, space, first, place.stands) {
            Ok(plan) => return Some(plan),
            Err(why) => ledger.no_path(first, why),
        }
    }
}

/// The leg of one transition: straight on, by a turn of the ladder, or else by a search.
fn plan(
    ledger: &mut Ledger,
    space: &FreeSpace,
    transition @ [from, to]: Transition,
    stands: Option<Pose>,
) -> Result<Plan, NoPath> {
    let halts = f64::from(ledger.halts.get(&transition).copied().unwrap_or(0));
    let space = &FreeSpace { padding_m: space.padding_m + halts * MORE_PADDING_M, ..*space };
    let (block, start) = (space.block, stands.unwrap_or(space.block.pose(from, OUT_M)));
    if let Some(plan) = Plan::straight_on(block, transition, start) {
        return Ok(plan);
    }
    let then_the_aisle = |approach: Approach, segments: &[Segment]| {
        let mut pieces = Piece::chain(start, segments);
        let segment = straight((block.row_length_m + OUT_M) * to.inwards());
        pieces.push(Piece { start: block.pose(to, 0.0), segment });
        Ok(Plan { transition, approach, pieces, exit: to.opposite() })
    };
    if stands.is_none() && from.nose_out {
        match turn::plan(space, from, to.aisle) {
            Ok((turn, mut segments)) => {
                let approach = Approach::Turn { turn, entry_m: segments[0].length_m };
                segments[0].length_m -= OUT_M;
                return then_the_aisle(approach, &segments);
            }
            // Back into the same aisle is a matter for the search.
            Err(_) if to.aisle == from.aisle => {}
            Err(refusal) => {
                ledger.entrance(to).refusal = Some(refusal);
                ledger.refusals.push(refusal);
            }
        }
    }
    let (segments, is_seen) = recovery::find(space, start, stands.is_none().then_some(from), to)?;
    let length_m = segments.iter().map(|segment| segment.length_m.abs()).sum();
    then_the_aisle(Approach::Search { length_m, is_seen }, &segments)
}
