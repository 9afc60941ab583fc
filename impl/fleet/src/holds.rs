//! Where each rule held a vehicle back, and which of them was the cause of a failure.

use std::collections::BTreeMap;

use fieldproof_map::Point;
use fieldproof_onboard::Hindrance;
use serde::{Deserialize, Serialize};

/// A vehicle that stays within this of one place is held there.
const HELD_WITHIN_M: f64 = 1.0;

/// Where and when a mission went wrong, and the rule that held the vehicle if one did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    /// The rule that held the vehicle, if one did.
    pub rule: Option<Hindrance>,
    /// The rear axle's distance east of the map's origin.
    pub x: f64,
    /// The rear axle's distance north of the map's origin.
    pub y: f64,
    /// When the rule began to hold the vehicle there, or else when the mission ended.
    pub time_s: f64,
}

impl Cause {
    /// A message of a failure, with this cause's rule, place and time.
    pub fn explain(&self, failure: &str) -> String {
        let Self { x, y, time_s, .. } = self;
        match self.rule.map(Hindrance::in_words) {
            Some(rule) => format!(
                "{failure}: {rule} held the vehicle at x = {x:.1} m, y = {y:.1} m from {time_s:.1} s on"
            ),
            None => format!("{failure} at x = {x:.1} m, y = {y:.1} m after {time_s:.1} s"),
        }
    }
}

/// The steps that each rule held a vehicle back, and the place at which it was held longest.
#[derive(Clone, Debug, Default)]
pub(crate) struct Holds {
    steps: [u64; Hindrance::ALL.len()],
    latest: Option<Hold>,
    longest: Option<Hold>,
}

#[derive(Clone, Copy, Debug)]
struct Hold {
    at: Point,
    since_s: f64,
    steps: [u32; Hindrance::ALL.len()],
    total: u32,
}

impl Holds {
    /// Counts a step on which a rule acted.
    pub fn add(&mut self, rule: Hindrance, at: Point, time_s: f64) {
        self.steps[rule as usize] += 1;
        if self.latest.is_some_and(|hold| hold.at.distance(at) > HELD_WITHIN_M) {
            self.longest = self.worst();
            self.latest = None;
        }
        let new = Hold { at, since_s: time_s, steps: Default::default(), total: 0 };
        let hold = self.latest.get_or_insert(new);
        hold.steps[rule as usize] += 1;
        hold.total += 1;
    }

    fn worst(&self) -> Option<Hold> {
        self.longest.into_iter().chain(self.latest).max_by_key(|hold| hold.total)
    }

    /// The longest hold, with the rule that acted on most of its steps.
    pub fn cause(&self) -> Option<Cause> {
        let Hold { at, since_s, steps, .. } = self.worst()?;
        let rule = Hindrance::ALL.into_iter().max_by_key(|&rule| steps[rule as usize]);
        Some(Cause { rule, x: at.x, y: at.y, time_s: since_s })
    }

    /// The steps of each rule that acted at all.
    pub fn steps(&self) -> BTreeMap<Hindrance, u64> {
        Hindrance::ALL.into_iter().zip(self.steps).filter(|&(_, steps)| steps > 0).collect()
    }
}
