//! Chooses the next leg and plans it: by the ladder, by a search, or to another aisle.

use std::collections::BTreeMap;

use fieldproof_map::Pose;

use super::block::{Block, Gate};
use super::ledger::{Ledger, Transition};
use super::legs::Approach;
use super::line::Piece;
use super::recovery::{self, Manoeuvre, NoPath};
use super::space::{FreeSpace, straight};
use super::turn::{self, Refusal};

/// A leg ends with the rear axle this far out of its aisle.
pub(super) const OUT_M: f64 = 0.15;
/// A vehicle this near to a centre line is on it.
pub(super) const IN_LINE_M: f64 = 0.1;
/// A transition is given up once the vehicle has had to stop on it so often.
const MAX_HALTS: u32 = 4;
/// After each such stop, the next plan keeps this much more padding.
const MORE_PADDING_M: f64 = 0.02;

/// Where a leg starts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    /// Where the vehicle last came out of an aisle.
    pub gate: Gate,
    /// Where it stands, if it has stopped anywhere else.
    pub stands: Option<Pose>,
}

/// A leg, before it is driven.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub transition: Transition,
    pub way: Approach,
    /// The last one runs along the aisle.
    pub pieces: Vec<Piece>,
    /// Where it comes out.
    pub exit: Gate,
}

impl Plan {
    /// Some pieces that lead to a gate, and then the whole aisle.
    fn through(
        block: &Block,
        transition @ [_, to]: Transition,
        way: Approach,
        mut pieces: Vec<Piece>,
    ) -> Self {
        let segment = straight((block.row_length_m + OUT_M) * to.inwards());
        pieces.push(Piece { start: block.pose(to, 0.0), segment });
        Self { transition, way, pieces, exit: to.opposite() }
    }

    /// Along the aisle in whose gate, or behind whose gate, the vehicle is already, if it is.
    fn straight_on(block: &Block, transition @ [_, to]: Transition, from: Pose) -> Option<Self> {
        let out_m = block.out_m(to.end, from.x);
        let start = block.pose(to, out_m);
        let off_m = start.at().distance(from.at()) + start.heading().distance(from.heading());
        let segment = straight((out_m + block.row_length_m + OUT_M) * to.inwards());
        let way = if to.nose_out { Approach::BackOut } else { Approach::Straight };
        let plan =
            Self { transition, way, pieces: vec![Piece { start, segment }], exit: to.opposite() };
        (off_m <= IN_LINE_M && out_m <= 2.0 * OUT_M).then_some(plan)
    }

    /// From a place along an aisle, back to the gate by which the vehicle came in.
    pub fn back_out(block: &Block, gate: Gate, along_m: f64) -> Self {
        let out_m = block.out_m(gate.end, along_m);
        let segment = straight((out_m - OUT_M) * gate.inwards());
        let pieces = vec![Piece { start: block.pose(gate, out_m), segment }];
        Self { transition: [gate; 2], way: Approach::BackOut, pieces, exit: gate }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Planner {
    pub ledger: Ledger,
    halts: BTreeMap<Transition, u32>,
    /// What the ladder has refused since the last leg was chosen.
    pub refusals: Vec<Refusal>,
}

impl Planner {
    pub fn new(ledger: Ledger) -> Self {
        Self { ledger, halts: BTreeMap::new(), refusals: Vec::new() }
    }

    /// Notes that the vehicle had to stop on a transition.
    pub fn halted(&mut self, transition: Transition) {
        let halts = self.halts.entry(transition).or_default();
        *halts += 1;
        if *halts >= MAX_HALTS {
            self.ledger.fail(transition);
        }
    }

    /// The next leg, unless nothing is left. Each turn of the loop rules out a transition, so it ends.
    pub fn next(&mut self, space: &FreeSpace, place: Place) -> Option<Plan> {
        loop {
            let [first, last] = self.ledger.next(place.gate)?;
            // No detour is driven for a transition that the map rules out already.
            if first != last
                && let Err(why) = self.plan(space, last, None)
            {
                self.ledger.no_path(last, why);
                continue;
            }
            match self.plan(space, first, place.stands) {
                Ok(plan) => return Some(plan),
                Err(why) => self.ledger.no_path(first, why),
            }
        }
    }

    fn plan(
        &mut self,
        space: &FreeSpace,
        transition @ [from, to]: Transition,
        stands: Option<Pose>,
    ) -> Result<Plan, NoPath> {
        let halts = f64::from(self.halts.get(&transition).copied().unwrap_or(0));
        let space = &FreeSpace { padding_m: space.padding_m + halts * MORE_PADDING_M, ..*space };
        let (block, start) = (space.block, stands.unwrap_or(space.block.pose(from, OUT_M)));
        if let Some(plan) = Plan::straight_on(block, transition, start) {
            return Ok(plan);
        }
        if stands.is_none() && from.nose_out {
            match turn::plan(space, from, to.aisle) {
                Ok((turn, mut segments)) => {
                    let way = Approach::Turn { turn, entry_m: segments[0].length_m };
                    segments[0].length_m -= OUT_M;
                    return Ok(Plan::through(
                        block,
                        transition,
                        way,
                        Piece::chain(start, &segments),
                    ));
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
        let way = Approach::Search { length_m, is_seen };
        Ok(Plan::through(block, transition, way, Piece::chain(start, &segments)))
    }
}
