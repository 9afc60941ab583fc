//! Chooses the next leg and plans it: by the ladder, by a search, or to another aisle.

use std::collections::BTreeMap;

use fieldproof_map::Pose;

use crate::block::Gate;
use crate::ledger::{Hop, Ledger};
use crate::line::Piece;
use crate::recovery::{self, Manoeuvre, NoWay};
use crate::report::Way;
use crate::space::{Space, straight};
use crate::{Block, Refusal, turn};

/// A leg ends with the rear axle this far out of its aisle.
pub(crate) const OUT_M: f64 = 0.15;
/// A machine this near to a centre line is on it.
const IN_LINE_M: f64 = 0.1;
/// A hop is given up once the machine has had to stop on it so often.
const MOST_HALTS: u32 = 4;
/// After each such stop, the next plan keeps this much more padding.
const MORE_PADDING_M: f64 = 0.02;

/// Where a leg starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    /// Where the machine last came out of an aisle.
    pub gate: Gate,
    /// Where it stands, if it has stopped anywhere else.
    pub stands: Option<Pose>,
}

/// A leg, before it is driven.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub hop: Hop,
    pub way: Way,
    /// The last one runs along the aisle.
    pub pieces: Vec<Piece>,
    /// Where it comes out.
    pub exit: Gate,
}

impl Plan {
    /// Some pieces that lead to a gate, and then the whole aisle.
    pub fn through(block: &Block, hop @ [_, to]: Hop, way: Way, mut pieces: Vec<Piece>) -> Self {
        let segment = straight((block.row_length_m + OUT_M) * to.inwards());
        pieces.push(Piece { start: block.pose(to, 0.0), segment });
        Self { hop, way, pieces, exit: to.opposite() }
    }

    /// Along the aisle in whose gate, or behind whose gate, the machine is already, if it is.
    fn straight_on(block: &Block, hop @ [_, to]: Hop, from: Pose) -> Option<Self> {
        let out_m = block.out_m(to.end, from.x);
        let start = block.pose(to, out_m);
        let off_m = start.at().distance(from.at()) + start.heading().distance(from.heading());
        let segment = straight((out_m + block.row_length_m + OUT_M) * to.inwards());
        let way = if to.nose_out { Way::BackOut } else { Way::Straight };
        let plan = Self { hop, way, pieces: vec![Piece { start, segment }], exit: to.opposite() };
        (off_m <= IN_LINE_M && out_m <= 2.0 * OUT_M).then_some(plan)
    }

    /// From a place along an aisle, back to the gate by which the machine came in.
    pub fn back_out(block: &Block, gate: Gate, along_m: f64) -> Self {
        let out_m = block.out_m(gate.end, along_m);
        let segment = straight((out_m - OUT_M) * gate.inwards());
        let pieces = vec![Piece { start: block.pose(gate, out_m), segment }];
        Self { hop: [gate; 2], way: Way::BackOut, pieces, exit: gate }
    }
}

pub(crate) struct Planner<'a> {
    pub ledger: Ledger<'a>,
    halts: BTreeMap<Hop, u32>,
    /// What the ladder has refused since the last leg was chosen.
    pub refusals: Vec<Refusal>,
}

impl<'a> Planner<'a> {
    pub fn new(ledger: Ledger<'a>) -> Self {
        Self { ledger, halts: BTreeMap::new(), refusals: Vec::new() }
    }

    /// Notes that the machine had to stop on a hop.
    pub fn halted(&mut self, hop: Hop) {
        let halts = self.halts.entry(hop).or_default();
        *halts += 1;
        if *halts >= MOST_HALTS {
            self.ledger.fail(hop);
        }
    }

    /// The next leg, unless nothing is left. Each turn of the loop rules out a hop, so it ends.
    pub fn next(&mut self, space: &Space, place: Place) -> Option<Plan> {
        loop {
            let [first, last] = self.ledger.next(place.gate)?;
            // No detour is driven for a hop that the map rules out already.
            if first != last
                && let Err(why) = self.plan(space, last, None)
            {
                self.ledger.no_way(last, why);
                continue;
            }
            match self.plan(space, first, place.stands) {
                Ok(plan) => return Some(plan),
                Err(why) => self.ledger.no_way(first, why),
            }
        }
    }

    fn plan(
        &mut self,
        space: &Space,
        hop @ [from, to]: Hop,
        stands: Option<Pose>,
    ) -> Result<Plan, NoWay> {
        let halts = f64::from(self.halts.get(&hop).copied().unwrap_or(0));
        let space = &Space { padding_m: space.padding_m + halts * MORE_PADDING_M, ..*space };
        let (block, start) = (space.block, stands.unwrap_or(space.block.pose(from, OUT_M)));
        if let Some(plan) = Plan::straight_on(block, hop, start) {
            return Ok(plan);
        }
        if stands.is_none() && from.nose_out {
            match turn::plan(space, from, to.aisle) {
                Ok((turn, mut segments)) => {
                    let way = Way::Turn { turn, entry_m: segments[0].length_m };
                    segments[0].length_m -= OUT_M;
                    return Ok(Plan::through(block, hop, way, Piece::chain(start, &segments)));
                }
                // Back into the same aisle is a matter for the search.
                Err(_) if to.aisle == from.aisle => {}
                Err(refusal) => {
                    self.ledger.refused(to, refusal);
                    self.refusals.push(refusal);
                }
            }
        }
        let Manoeuvre { segments, is_seen } =
            recovery::find(space, start, stands.is_none().then_some(from), to)?;
        let length_m = segments.iter().map(|segment| segment.length_m.abs()).sum();
        let way = Way::Search { length_m, is_seen };
        Ok(Plan::through(block, hop, way, Piece::chain(start, &segments)))
    }
}
