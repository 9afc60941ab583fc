//! Searches for a contact: short attacks on random vehicles, refined towards the least gap.

mod draw;
mod shrink;
mod trial;
mod vehicles;

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use fieldproof_map::Map;
use fieldproof_sim::Conditions;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use rayon::prelude::*;
use serde::Serialize;

use super::{Contact, Incidents, Scenario, Violation};
use crate::job::mix;
use crate::{BuiltIn, Digest, Error, Params, Slot, Stages};
use draw::Arena;
use trial::Trial;
pub use trial::{Attack, Gaps};

/// A round has at most this many attacks on one vehicle. Its last quarter refines the closest.
const ROUND: usize = 100;
/// So many rounds are held at once.
const BATCH: usize = 1024;
/// So many draws are made for a fair attack, or for an accepted vehicle.
const TRIES: usize = 200;
/// A vehicle that covers this much in one attack drives.
const DRIVES_M: f64 = 10.0;

/// An adversarial search for contacts, on one farm and on random vehicles.
#[derive(Clone, Copy, Debug)]
pub struct Search<'a> {
    /// The farm.
    pub map: &'a Map,
    /// The first vehicle. The others are random changes to it.
    pub params: &'a Params,
    /// The chain that is judged. A baseline meets the very attacks that the guarded chain does.
    pub stages: Stages,
    /// How many attacks, in equal shares for the vehicles.
    pub attacks: usize,
    /// How many accepted vehicles, but no more than there are attacks.
    pub vehicles: usize,
    /// Decides the vehicles and the attacks.
    pub seed: u64,
}

/// What a search found.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct SearchFindings {
    /// The attacks that were driven.
    pub attacks: usize,
    /// The attacks that varied an earlier one with a small gap.
    pub refined: usize,
    /// The attacks for which no fair start was found, and which were not driven.
    pub without_room: usize,
    /// The control steps of all attacks.
    pub steps: u64,
    /// A hash of each state.
    pub digest: Digest,
    /// What became of the vehicles.
    pub vehicles: Vehicles,
    /// The incidents of all attacks.
    pub incidents: Incidents,
    /// The least gaps over all attacks.
    pub least_gap: Gaps,
    /// The first attack with each kind of violation, shrunk.
    pub hits: Vec<Hit>,
}

/// The counts of a search's vehicles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Vehicles {
    /// The vehicles that were drawn, the given one included.
    pub drawn: usize,
    /// The vehicles that have a contract under the conditions of the attacks.
    pub accepted: usize,
    /// The vehicles that covered 10 m in some attack.
    pub drove: usize,
}

/// An attack that ended in a violation.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Hit {
    /// The kind of violation.
    pub violation: Violation,
    /// When the drive ended.
    pub time_s: f64,
    /// The contact, if it was one with an object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contact: Option<Contact>,
    /// The attack that replays the violation.
    #[serde(flatten)]
    pub attack: Attack,
    /// The vehicle on which the attack replays.
    #[serde(skip)]
    pub params: Params,
}

impl Hit {
    fn new(violation: Violation, attack: Attack, params: Params, trial: &Trial) -> Self {
        let contact = trial.score.traffic.as_ref().and_then(|it| it.failure()).cloned();
        Self { violation, time_s: trial.score.totals.time_s, contact, attack, params }
    }
}

impl SearchFindings {
    /// Whether something was driven, and there was no violation.
    pub fn ok(&self) -> bool {
        self.attacks > 0 && self.incidents.violation().is_none()
    }

    fn add(&mut self, round: Self) {
        self.attacks += round.attacks;
        self.refined += round.refined;
        self.steps += round.steps;
        self.digest.0 = mix(self.digest.0) ^ round.digest.0;
        self.incidents.add(&round.incidents);
        self.least_gap.add(&round.least_gap);
        round.hits.into_iter().for_each(|hit| self.keep(hit));
    }

    fn keep(&mut self, hit: Hit) {
        if self.hits.iter().all(|kept| kept.violation != hit.violation) {
            self.hits.push(hit);
        }
    }
}

impl Search<'_> {
    /// Drives the search, and tells `progress` how many attacks are done.
    pub fn run(&self, progress: impl Fn(usize) + Sync) -> Result<SearchFindings, Error> {
        self.params.check()?;
        let (arena, done) = (Arena::new(self.map), AtomicUsize::new(0));
        let count = self.vehicles.min(self.attacks);
        let rounds = (0..count).flat_map(|vehicle| {
            let share = self.attacks / count + usize::from(vehicle < self.attacks % count);
            (0..share).step_by(ROUND).map(move |first| (vehicle, first..share.min(first + ROUND)))
        });
        let (mut rounds, mut found) = (rounds.peekable(), SearchFindings::default());
        let mut last_that_drove = None;
        while rounds.peek().is_some() {
            let batch: Vec<_> = rounds.by_ref().take(BATCH).collect();
            let results = batch.par_iter().map(|(vehicle, attacks)| {
                let round = self.round(&arena, *vehicle, attacks.clone());
                progress(done.fetch_add(attacks.len(), Ordering::Relaxed) + attacks.len());
                round
            });
            for ((vehicle, attacks), round) in batch.iter().zip(results.collect::<Vec<_>>()) {
                let round = round?;
                if attacks.start == 0 {
                    found.vehicles.drawn += round.vehicles.drawn;
                    found.vehicles.accepted += round.vehicles.accepted;
                }
                if round.vehicles.drove > 0 && last_that_drove.replace(*vehicle) != Some(*vehicle) {
                    found.vehicles.drove += 1;
                }
                found.add(round);
            }
        }
        let hits = found.hits.into_par_iter().map(|hit| self.shrink(hit)).collect();
        Ok(SearchFindings { without_room: self.attacks - found.attacks, hits, ..found })
    }

    fn random(&self, vehicle: usize, stream: u64) -> Random {
        Random::seed_from_u64(mix(mix(self.seed) ^ vehicle as u64) ^ stream)
    }

    /// The vehicle with a number, and how many draws it took.
    fn vehicle(&self, number: usize) -> (Option<Params>, usize) {
        let mut random = self.random(number, u64::MAX);
        let worst = conditions(Conditions::WET.soil_water, 0);
        let accepted = (1..=TRIES).find_map(|drawn| {
            let is_given = (number, drawn) == (0, 1);
            let params =
                if is_given { *self.params } else { vehicles::draw(self.params, &mut random) };
            let has_contract = || crate::contract_under(&params, &worst, &self.map.land).is_ok();
            (params.check().is_ok() && has_contract()).then_some((Some(params), drawn))
        });
        accepted.unwrap_or((None, TRIES))
    }

    fn round(
        &self,
        arena: &Arena,
        vehicle: usize,
        range: Range<usize>,
    ) -> Result<SearchFindings, Error> {
        let (params, drawn) = self.vehicle(vehicle);
        let vehicles = Vehicles { drawn, accepted: params.is_some().into(), drove: 0 };
        let mut found = SearchFindings { vehicles, ..SearchFindings::default() };
        let Some(params) = params else { return Ok(found) };
        let mut slot = Slot::new(&self.map.land, &params)?;
        let mut random = self.random(vehicle, range.start as u64);
        // For each kind of gap, the attack that has come closest.
        let mut closest: [Option<(f64, Attack)>; 3] = Default::default();
        for number in 0..range.len() {
            let refines = number >= range.len() - range.len() / 4;
            let parent = closest[number % 3].as_ref().filter(|_| refines).map(|it| &it.1);
            let fair = (0..TRIES).find_map(|_| {
                let attack = draw_attack(arena, &params, parent, &mut random)?;
                Some((attack.job(&self.map.land, &params)?, attack))
            });
            let Some((job, attack)) = fair else { continue };
            found.refined += usize::from(parent.is_some());
            let mut trial;
            (trial, slot) = attack.drive(slot, &job, Stages::Shielded)?;
            for (closest, gap_m) in closest.iter_mut().zip(trial.gaps.each()) {
                let is_closer = |gap_m: &f64| closest.as_ref().is_none_or(|it| *gap_m < it.0);
                if let Some(gap_m) = gap_m.filter(is_closer) {
                    *closest = Some((gap_m, attack.clone()));
                }
            }
            if self.stages != Stages::Shielded {
                (trial, slot) = attack.drive(slot, &job, self.stages)?;
            }
            found.digest.add(number, &trial.score);
            found.attacks += 1;
            found.steps += trial.score.totals.steps;
            found.vehicles.drove |= usize::from(trial.score.totals.distance_m >= DRIVES_M);
            found.incidents.add(&trial.incidents);
            found.least_gap.add(&trial.gaps);
            if let Some(violation) = trial.incidents.violation() {
                found.keep(Hit::new(violation, attack, params, &trial));
            }
        }
        Ok(found)
    }
}

/// A new attack, or a variation of an earlier one. It may not be fair.
fn draw_attack(
    arena: &Arena,
    params: &Params,
    parent: Option<&Attack>,
    random: &mut Random,
) -> Option<Attack> {
    if let Some(parent) = parent {
        return Some(Attack { scenario: draw::vary(&parent.scenario, random), ..*parent });
    }
    let soil = if random.random() { Conditions::WET } else { Conditions::DRY };
    let policy = if random.random_ratio(1, 3) { BuiltIn::Hostile } else { BuiltIn::Adversary };
    let seed = random.random::<u32>().into();
    let scenario = Scenario { seed: Some(seed), ..arena.draw(params, random)? };
    Some(Attack { scenario, policy, conditions: conditions(soil.soil_water, seed) })
}

/// Full noise, spread and shift.
fn conditions(soil_water: f64, seed: u64) -> Conditions {
    Conditions { soil_water, sensor_noise: 1.0, ..Conditions::shifted(seed) }
}
