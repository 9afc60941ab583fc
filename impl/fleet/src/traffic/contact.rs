//! Whether two moving footprints touch within a step, and who moved into whom.

use std::ops::{Index, IndexMut};

use fieldproof_map::Point;
use fieldproof_sim::{Footprint, STEP_S};
use serde::{Deserialize, Serialize};

/// A graze that is shorter than this may be missed.
const FINEST_M: f64 = 0.001;
/// A party that closes in more slowly than this is at rest.
pub(super) const REST_MPS: f64 = 0.001;
/// A party whose closing speed is less than this share of the other's is at rest too.
const MIN_SHARE: f64 = 0.1;
/// The share of a step over which a closing speed is measured.
const MOMENT: f64 = 1e-4;

/// Who moved into whom in a contact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    /// The vehicle moved into the object.
    Vehicle,
    /// The object moved into the vehicle.
    Actor,
    /// Each moved into the other.
    Both,
    /// Neither moved into the other, as when an object is put on a vehicle that stands.
    Rest,
}

impl Class {
    /// Each class, in the order of a report.
    pub const ALL: [Self; 4] = [Self::Vehicle, Self::Actor, Self::Both, Self::Rest];

    /// The name of the class in JSON.
    pub fn name(self) -> &'static str {
        ["vehicle", "actor", "both", "rest"][self as usize]
    }
}

/// A count for each class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the fields are the classes")]
pub struct ByClass {
    pub vehicle: u64,
    pub actor: u64,
    pub both: u64,
    pub rest: u64,
}

impl ByClass {
    /// The sum over all classes.
    pub fn total(&self) -> u64 {
        self.vehicle + self.actor + self.both + self.rest
    }

    /// Adds other counts to these.
    pub fn add(&mut self, other: &Self) {
        Class::ALL.into_iter().for_each(|class| self[class] += other[class]);
    }
}

impl Index<Class> for ByClass {
    type Output = u64;

    fn index(&self, class: Class) -> &u64 {
        [&self.vehicle, &self.actor, &self.both, &self.rest][class as usize]
    }
}

impl IndexMut<Class> for ByClass {
    fn index_mut(&mut self, class: Class) -> &mut u64 {
        [&mut self.vehicle, &mut self.actor, &mut self.both, &mut self.rest][class as usize]
    }
}

/// The share of a step after which two footprints first touch, each given at its start and its end.
///
/// Conservative advancement: time goes on by what the two need to close their gap, so none tunnels.
pub(super) fn first_touch(a: [Footprint; 2], b: [Footprint; 2]) -> Option<f64> {
    let swing_m = |[from, to]: [Footprint; 2]| {
        2.0 * from.half_size_m.element_sum() * from.heading.distance(to.heading)
    };
    let shift = (a[1].centre - a[0].centre) - (b[1].centre - b[0].centre);
    let closing_m = shift.length() + swing_m(a) + swing_m(b);
    let (mut share, mut gap_m) = (0.0, a[0].separation_m(&b[0]));
    while gap_m > 0.0 {
        if share == 1.0 || gap_m > (1.0 - share) * closing_m {
            return None;
        }
        share = (share + gap_m.max(FINEST_M) / closing_m).min(1.0);
        gap_m = a[0].lerp(&a[1], share).separation_m(&b[0].lerp(&b[1], share));
    }
    Some(share)
}

/// The class of a contact at a share of a step. The object counts as moving by `shift` besides.
pub(super) fn class(
    body: [Footprint; 2],
    object: [Footprint; 2],
    shift: Point,
    share: f64,
) -> Class {
    let gap_m = |body_later: f64, object_later: f64| {
        let mut other = object[0].lerp(&object[1], share + object_later);
        other.centre += shift * object_later;
        body[0].lerp(&body[1], share + body_later).separation_m(&other)
    };
    // Looking back, since the two may have come from a corner that is past a moment later.
    let closing_mps = |before_m: f64| (before_m - gap_m(0.0, 0.0)) / (MOMENT * STEP_S);
    let (vehicle, actor) = (closing_mps(gap_m(-MOMENT, 0.0)), closing_mps(gap_m(0.0, -MOMENT)));
    let counts = |own_mps: f64, other_mps: f64| own_mps > REST_MPS.max(MIN_SHARE * other_mps);
    match (counts(vehicle, actor), counts(actor, vehicle)) {
        (true, false) => Class::Vehicle,
        (false, true) => Class::Actor,
        (true, true) => Class::Both,
        (false, false) => Class::Rest,
    }
}
