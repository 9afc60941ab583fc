//! What is known of each aisle and of the transitions between them, and so which aisle is next.

use std::collections::{BTreeMap, BTreeSet};

use fieldproof_map::geometry::hybrid_a_star::Failure;
use pathfinding::prelude::dijkstra;

use super::block::{Block, End, Gate};
use super::legs::{Refused, RefusedKind};
use super::order::{order, skip};
use super::recovery::NoPath;
use super::space::Hit;
use super::turn::Refusal;
use crate::ending::Ending;

/// A transition is given up once the vehicle has had to stop on it so often.
const MAX_HALTS: u32 = 4;
/// An end of an aisle is given up once so many searches for it have run out of poses.
const MAX_SEARCHES: u32 = 4;
/// After so many failed searches from one gate, each other route goes before another search from it.
const DISCOURAGING_SEARCHES: u32 = 2;
const DISCOURAGED_COST_M: f64 = 1e5;
/// A turn that is tighter than a U-turn counts as this many more metres.
const TIGHT_COST_M: f64 = 12.0;

/// A move over a headland: from where the vehicle came out, to where it goes in.
pub(super) type Transition = [Gate; 2];

/// What is known of going in at one end.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entrance {
    /// What stops a vehicle that goes in here.
    pub blocked: Option<Hit>,
    is_sealed: bool,
    failed_searches: u32,
    /// Why the ladder last refused a turn into it.
    pub refusal: Option<Refusal>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Ledger {
    block: Block,
    skip: usize,
    order: Vec<usize>,
    /// Whether each aisle has been driven from end to end.
    pub is_through: Vec<bool>,
    /// How often the vehicle has had to stop on each transition.
    pub halts: BTreeMap<Transition, u32>,
    /// What the ladder has refused since the last leg was chosen.
    pub refusals: Vec<Refusal>,
    entrances: Vec<[Entrance; 2]>,
    failed: BTreeSet<Transition>,
    failed_searches_from: BTreeMap<Gate, u32>,
    /// Pairs of places across a headland, between which it is shut.
    walls: Vec<(End, [f64; 2])>,
}

impl Ledger {
    pub fn new(block: Block, least_radius_m: f64) -> Self {
        let (skip, aisles) = (skip(least_radius_m, block.pitch_m), block.aisles);
        let (is_through, entrances) = (vec![false; aisles], vec![Default::default(); aisles]);
        Self { block, skip, order: order(aisles, skip), is_through, entrances, ..Self::default() }
    }

    /// Records that the vehicle had to stop on a transition.
    pub fn halted(&mut self, transition: Transition) {
        let halts = self.halts.entry(transition).or_default();
        *halts += 1;
        if *halts >= MAX_HALTS {
            self.failed.insert(transition);
        }
    }

    /// Records all that a failed search shows.
    pub fn no_path(&mut self, transition @ [from, to]: Transition, why: NoPath) {
        self.failed.insert(transition);
        *self.failed_searches_from.entry(from).or_default() +=
            u32::from(matches!(why, NoPath::Missed(_)));
        match why {
            // An entrance is for going in forwards.
            _ if to.nose_out => {}
            NoPath::Blocked(hit) => self.entrance(to).blocked = Some(hit),
            NoPath::Sealed => self.entrance(to).is_sealed = true,
            NoPath::Cut(wall_m) => {
                let from_m = self.block.across_m(from.aisle);
                let beyond = |wall_m: f64| wall_m + 0.1_f64.copysign(wall_m - from_m);
                self.walls.extend(wall_m.map(|wall_m| (to.end, [from_m, beyond(wall_m)])));
            }
            NoPath::Missed(Failure::GaveUp) => self.entrance(to).failed_searches += 1,
            NoPath::Missed(Failure::Enclosed([least, most])) => {
                let near_m = least.y - self.block.pitch_m..=most.y + self.block.pitch_m;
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

    pub fn entrance(&mut self, gate: Gate) -> &mut Entrance {
        &mut self.entrances[gate.aisle][gate.end as usize]
    }

    fn may_try(&self, transition @ [from, to]: Transition) -> bool {
        let [least_m, most_m] =
            [usize::min, usize::max].map(|of| self.block.across_m(of(from.aisle, to.aisle)));
        let is_spanned =
            |wall: &[f64; 2]| wall.iter().all(|at_m| (least_m..=most_m).contains(at_m));
        if self.walls.iter().any(|(end, wall)| *end == to.end && is_spanned(wall)) {
            return false;
        }
        let Entrance { blocked, is_sealed, failed_searches, .. } =
            self.entrances[to.aisle][to.end as usize];
        let is_open = blocked.is_none() && !is_sealed && failed_searches < MAX_SEARCHES;
        !self.failed.contains(&transition)
            && if to.nose_out { self.is_through[to.aisle] } else { is_open }
    }

    /// The first and the last transition of the route to more work: the next aisle in the order, or else the
    /// nearest one, through covered aisles if need be.
    pub fn next(&self, from: Gate) -> Option<[Transition; 2]> {
        if from == Gate::FIRST && !self.is_through[0] && self.may_try([from; 2]) {
            return Some([[from; 2]; 2]);
        }
        let later = self.order.iter().skip_while(|&&aisle| aisle != from.aisle).skip(1);
        let in_order = later.copied().find(|&aisle| !self.is_through[aisle]);
        let transition = in_order.map(|aisle| [from, Gate { aisle, nose_out: false, ..from }]);
        let is_near = |[from, to]: &Transition| from.aisle.abs_diff(to.aisle) <= self.skip;
        if let Some(transition) = transition.filter(|it| is_near(it) && self.may_try(*it)) {
            return Some([transition; 2]);
        }
        let is_work = |&(_, is_work): &(Gate, bool)| is_work;
        let (route, _) = dijkstra(&(from, false), |&(at, _)| self.moves(at), is_work)?;
        let transition = |index: usize| [route[index].0, route[index + 1].0.opposite()];
        Some([transition(0), transition(route.len() - 2)])
    }

    /// Where one more leg could end, whether it covers new ground, and its cost in centimetres.
    fn moves(&self, from: Gate) -> Vec<((Gate, bool), u64)> {
        let forwards = (0..self.block.aisles).map(|aisle| Gate { aisle, nose_out: false, ..from });
        let gates = forwards.chain([Gate { nose_out: true, ..from }]);
        let is_discouraged = self.failed_searches_from.get(&from) >= Some(&DISCOURAGING_SEARCHES);
        let with_cost = |to: Gate| {
            let (apart, is_work) = (from.aisle.abs_diff(to.aisle), !self.is_through[to.aisle]);
            let is_straight = from == to;
            let turn_m = match is_straight {
                false if is_discouraged => DISCOURAGED_COST_M,
                false if apart < self.skip => TIGHT_COST_M,
                _ => 0.0,
            };
            // The last transition weighs more, so that an aisle is approached from close by.
            let (across, along) = match (is_work, to.nose_out) {
                (true, _) => (1.5, 0.0),
                (false, false) => (1.0, 1.0),
                (false, true) => (1.0, 3.0),
            };
            let cost_m =
                turn_m + across * self.block.across_m(apart) + along * self.block.row_length_m;
            ((to.opposite(), is_work), (100.0 * cost_m) as u64)
        };
        gates.filter(|&to| self.may_try([from, to])).map(with_cost).collect()
    }

    /// Why an aisle is not covered, if the block has it.
    pub fn explain(&self, aisle: usize, driven_m: f64, ending: Ending) -> Option<Refused> {
        let entrances = self.entrances.get(aisle)?;
        let hit = entrances.iter().find_map(|entrance| entrance.blocked);
        let at = |end: End| {
            let entrance = &entrances[end as usize];
            let cause = match (entrance.blocked, entrance.is_sealed) {
                (Some(hit), _) => return format!("from the {end}, {hit} stands in the way"),
                (None, true) => "there is no room to steer in",
                (None, false) if ending != Ending::Complete => "it was not driven",
                (None, false) => "no way to it was found",
            };
            let turn = entrance.refusal.map(|it| format!(" (from aisle {}, {it})", it.from_aisle));
            format!("at the {end}, {cause}{}", turn.unwrap_or_default())
        };
        let ends = End::BOTH.map(at).join("; ");
        let (kind, reason) = match hit {
            Some(_) => (RefusedKind::Blocked, ends),
            None if ending != Ending::Complete => (RefusedKind::CutShort, ending.to_string()),
            None if self.is_through[aisle] => {
                (RefusedKind::CutShort, "the machine left it early".into())
            }
            None => (RefusedKind::Unreachable, ends),
        };
        Some(Refused { aisle, kind, hit, driven_m, reason })
    }
}
