//! What is known of each aisle and of the ways between them, and so which aisle is next.

use std::collections::{BTreeMap, BTreeSet};

use pathfinding::prelude::dijkstra;

use crate::block::Gate;
use crate::lattice::Miss;
use crate::order::{order, skip};
use crate::recovery::NoWay;
use crate::report::{Ending, Refused, Why};
use crate::{Block, End, Hit, Machine, Refusal};

/// An end of an aisle is given up once so many searches for it have run out of poses.
const MOST_SEARCHES: u32 = 4;
/// After so many vain searches from one gate, each other way goes before another search from it.
const DISCOURAGING_SEARCHES: u32 = 2;
const DISCOURAGED_PRICE_M: f64 = 1e5;
/// A turn that is tighter than a U-turn counts as this many more metres.
const TIGHT_PRICE_M: f64 = 12.0;

/// A way over a headland: from where the machine came out, to where it goes in.
pub(crate) type Hop = [Gate; 2];

/// What is known of going in at one end.
#[derive(Clone, Copy, Debug, Default)]
struct Door {
    /// What stands in the way of a machine that goes in here.
    blocked: Option<Hit>,
    is_sealed: bool,
    vain_searches: u32,
    /// The ladder's last word on it.
    refusal: Option<Refusal>,
}

impl Door {
    fn is_open(&self) -> bool {
        self.blocked.is_none() && !self.is_sealed && self.vain_searches < MOST_SEARCHES
    }
}

pub(crate) struct Ledger<'a> {
    block: &'a Block,
    skip: usize,
    order: Vec<usize>,
    is_through: Vec<bool>,
    doors: Vec<[Door; 2]>,
    failed: BTreeSet<Hop>,
    vain_searches_from: BTreeMap<Gate, u32>,
    /// Pairs of places across a headland, between which it is shut.
    walls: Vec<(End, [f64; 2])>,
}

impl<'a> Ledger<'a> {
    pub fn new(block: &'a Block, machine: &Machine) -> Self {
        let (skip, aisles) = (skip(machine.least_radius_m(), block.pitch_m), block.aisles);
        Self {
            block,
            skip,
            order: order(aisles, skip),
            is_through: vec![false; aisles],
            doors: vec![Default::default(); aisles],
            failed: BTreeSet::new(),
            vain_searches_from: BTreeMap::new(),
            walls: Vec::new(),
        }
    }

    pub fn is_through(&self, aisle: usize) -> bool {
        self.is_through[aisle]
    }

    pub fn set_through(&mut self, aisle: usize, is_through: bool) {
        self.is_through[aisle] = is_through;
    }

    pub fn blocked(&mut self, gate: Gate, hit: Hit) {
        self.door(gate).blocked = Some(hit);
    }

    pub fn refused(&mut self, gate: Gate, refusal: Refusal) {
        self.door(gate).refusal = Some(refusal);
    }

    pub fn fail(&mut self, hop: Hop) {
        self.failed.insert(hop);
    }

    /// Takes all that a vain search shows.
    pub fn no_way(&mut self, hop @ [from, to]: Hop, why: NoWay) {
        self.fail(hop);
        *self.vain_searches_from.entry(from).or_default() +=
            u32::from(matches!(why, NoWay::Missed(_)));
        match why {
            // A door is for going in forwards.
            _ if to.nose_out => {}
            NoWay::Blocked(hit) => self.blocked(to, hit),
            NoWay::Sealed => self.door(to).is_sealed = true,
            NoWay::Cut(wall_m) => {
                let from_m = self.block.across_m(from.aisle);
                let beyond = |wall_m: f64| wall_m + 0.1_f64.copysign(wall_m - from_m);
                self.walls.extend(wall_m.map(|wall_m| (to.end, [from_m, beyond(wall_m)])));
            }
            NoWay::Missed(Miss::GaveUp) => self.door(to).vain_searches += 1,
            NoWay::Missed(Miss::Enclosed([least_m, most_m])) => {
                let near_m = least_m - self.block.pitch_m..=most_m + self.block.pitch_m;
                let is_far = |&aisle: &usize| !near_m.contains(&self.block.across_m(aisle));
                if is_far(&to.aisle) {
                    let side = |aisle: &usize| aisle.cmp(&from.aisle);
                    let beyond =
                        (0..self.block.aisles).filter(|a| is_far(a) && side(a) == side(&to.aisle));
                    self.failed.extend(beyond.map(|aisle| [from, Gate { aisle, ..to }]));
                }
            }
        }
    }

    fn door(&mut self, gate: Gate) -> &mut Door {
        &mut self.doors[gate.aisle][gate.end as usize]
    }

    fn may_try(&self, hop @ [from, to]: Hop) -> bool {
        let [least_m, most_m] =
            [usize::min, usize::max].map(|of| self.block.across_m(of(from.aisle, to.aisle)));
        let is_spanned =
            |wall: &[f64; 2]| wall.iter().all(|at_m| (least_m..=most_m).contains(at_m));
        if self.walls.iter().any(|(end, wall)| *end == to.end && is_spanned(wall)) {
            return false;
        }
        let is_open = self.doors[to.aisle][to.end as usize].is_open();
        !self.failed.contains(&hop) && if to.nose_out { self.is_through[to.aisle] } else { is_open }
    }

    /// The first and the last hop on the way to more work: the next aisle in the order, or else the
    /// nearest one, through covered aisles if need be.
    pub fn next(&self, from: Gate) -> Option<[Hop; 2]> {
        let later = self.order.iter().skip_while(|&&aisle| aisle != from.aisle).skip(1);
        let in_order = later.copied().find(|&aisle| !self.is_through[aisle]);
        let hop = in_order.map(|aisle| [from, Gate { aisle, nose_out: false, ..from }]);
        let is_near = |[from, to]: &Hop| from.aisle.abs_diff(to.aisle) <= self.skip;
        if let Some(hop) = hop.filter(|hop| is_near(hop) && self.may_try(*hop)) {
            return Some([hop; 2]);
        }
        let is_work = |&(_, is_work): &(Gate, bool)| is_work;
        let (route, _) = dijkstra(&(from, false), |&(at, _)| self.moves(at), is_work)?;
        let hop = |index: usize| [route[index].0, route[index + 1].0.opposite()];
        Some([hop(0), hop(route.len() - 2)])
    }

    /// Where one more leg could end, whether it covers new ground, and its price in centimetres.
    fn moves(&self, from: Gate) -> Vec<((Gate, bool), u64)> {
        let forwards = (0..self.block.aisles).map(|aisle| Gate { aisle, nose_out: false, ..from });
        let gates = forwards.chain([Gate { nose_out: true, ..from }]);
        let is_discouraged = self.vain_searches_from.get(&from) >= Some(&DISCOURAGING_SEARCHES);
        let priced = |to: Gate| {
            let (apart, is_work) = (from.aisle.abs_diff(to.aisle), !self.is_through[to.aisle]);
            let is_straight = from == to;
            let turn_m = match is_straight {
                false if is_discouraged => DISCOURAGED_PRICE_M,
                false if apart < self.skip => TIGHT_PRICE_M,
                _ => 0.0,
            };
            // The last hop weighs more, so that an aisle is approached from close by.
            let (across, along) = match (is_work, to.nose_out) {
                (true, _) => (1.5, 0.0),
                (false, false) => (1.0, 1.0),
                (false, true) => (1.0, 3.0),
            };
            let price_m =
                turn_m + across * self.block.across_m(apart) + along * self.block.row_length_m;
            ((to.opposite(), is_work), (100.0 * price_m) as u64)
        };
        gates.filter(|&to| self.may_try([from, to])).map(priced).collect()
    }

    /// Why an aisle is not covered.
    pub fn explain(&self, aisle: usize, driven_m: f64, ending: Ending) -> Refused {
        let doors = &self.doors[aisle];
        let hit = doors.iter().find_map(|door| door.blocked);
        let at = |end: End| {
            let door = &doors[end as usize];
            let cause = match (door.blocked, door.is_sealed) {
                (Some(hit), _) => return format!("from the {end}, {hit} stands in the way"),
                (None, true) => "there is no room to steer in",
                (None, false) if ending != Ending::Finished => "it was not driven",
                (None, false) => "no way to it was found",
            };
            let ladder = door
                .refusal
                .map(|refusal| format!(" (from aisle {}, {refusal})", refusal.from_aisle));
            format!("at the {end}, {cause}{}", ladder.unwrap_or_default())
        };
        let ends = End::BOTH.map(at).join("; ");
        let (kind, reason) = match hit {
            Some(_) => (Why::Blocked, ends),
            None if ending != Ending::Finished => (Why::CutShort, ending.to_string()),
            None if self.is_through[aisle] => (Why::CutShort, "the machine left it early".into()),
            None => (Why::Unreachable, ends),
        };
        Refused { aisle, kind, hit, driven_m, reason }
    }
}
