//! Drives many generated scenarios, each of one script, and counts what happens.

use fieldproof_map::land::Land;
use rand::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;
use rayon::prelude::*;
use serde::Serialize;

use super::{BadScenario, ByClass, Contact, Generator, Incidents, Scenario, Script, Violation};
use crate::job::mix;
use crate::score::Ended;
use crate::{Digest, Error, Fleet, Job, Params, Policy, Score};

/// So many scenarios are held at once.
const BATCH: usize = 256;
/// So many missions are tried for one on which a script fits.
const TRIES: usize = 16;

/// A campaign of generated scenarios, each of one script, on some missions.
#[derive(Clone, Copy, Debug)]
pub struct Campaign<'a> {
    /// The farm.
    pub land: &'a Land,
    /// The vehicle and the task.
    pub params: &'a Params,
    /// The missions, which take turns. Their seeds and scenarios are replaced.
    pub jobs: &'a [Job],
    /// The scripts, which take turns.
    pub scripts: &'a [Script],
    /// How many scenarios are drawn.
    pub scenarios: usize,
    /// Decides the scenarios and the noise.
    pub seed: u64,
}

/// What a campaign found.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Findings {
    /// The scenarios that were driven.
    pub scenarios: usize,
    /// The scenarios for which no mission had room.
    pub without_room: usize,
    /// The control steps of all scenarios.
    pub steps: u64,
    /// A hash of each state.
    pub digest: Digest,
    /// The scenarios in which nothing blocks the lane for good, on a mission that is complete
    /// without objects.
    pub finishable: usize,
    /// The finishable scenarios that are complete.
    pub finished: usize,
    /// The incidents of all scenarios.
    pub incidents: Incidents,
    /// The first [`Self::KEPT`] scenarios with a violation.
    pub violations: Vec<ViolatingScenario>,
    /// The findings of each script.
    pub scripts: Vec<ScriptFindings>,
    /// The first [`Self::KEPT`] contacts that [were avoidable](Contact::was_avoidable).
    pub avoidable: Vec<Avoidable>,
}

/// The scenarios of one script.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ScriptFindings {
    /// The script that these scenarios have.
    pub script: Script,
    /// The count of the scenarios that were driven.
    pub scenarios: usize,
    /// The objects that showed in a scan.
    pub seen: u64,
    /// The scenarios in which the shield's obstacle rule acted on more steps than without objects.
    pub slowed: usize,
    /// The contacts, by who moved into whom.
    pub class_count: ByClass,
    /// The contacts by severity, and the other incidents.
    pub incidents: Incidents,
    /// The contacts that were avoidable.
    pub avoidable: usize,
    /// How the missions ended.
    pub endings: Vec<Ended>,
}

/// A contact that the shield should have prevented.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Avoidable {
    /// The index of its mission among the campaign's jobs.
    pub job: usize,
    /// The contact.
    pub contact: Contact,
    /// The scenario in which the contact happened.
    pub scenario: Scenario,
}

/// A scenario with something that a guarded vehicle must never have.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ViolatingScenario {
    /// The index of its mission among the campaign's jobs.
    pub job: usize,
    /// The kind of violation.
    pub violation: Violation,
    /// The contact, if it was one with an object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contact: Option<Contact>,
    /// The scenario with the drive's seed, shrunk to at most one object if the violation stays.
    pub scenario: Scenario,
}

impl ViolatingScenario {
    fn of(drawn: &Drawn, score: &Score) -> Option<Self> {
        Some(Self {
            job: drawn.job,
            violation: Incidents::of(score).violation()?,
            contact: score.traffic.as_ref().and_then(|it| it.failure()).cloned(),
            scenario: Scenario { seed: Some(drawn.seed), ..drawn.scenario.clone() },
        })
    }
}

impl Findings {
    /// The most violations, and the most avoidable contacts, that are kept. Later ones are counted.
    pub const KEPT: usize = 10;

    /// Whether something was driven, with no violation and no avoidable contact.
    pub fn ok(&self) -> bool {
        self.scenarios > 0 && self.violations.is_empty() && self.avoidable.is_empty()
    }

    fn add(&mut self, drawn: &Drawn, score: &Score, alone: &Score) {
        self.digest.add(self.scenarios, score);
        (self.scenarios, self.steps) = (self.scenarios + 1, self.steps + score.totals.steps);
        let row = &mut self.scripts[drawn.script];
        row.scenarios += 1;
        let rule = fieldproof_checked::shield::OBSTACLE.trailing_zeros() as usize;
        row.slowed += usize::from(score.totals.rule_steps[rule] > alone.totals.rule_steps[rule]);
        let incidents = Incidents::of(score);
        row.incidents.add(&incidents);
        self.incidents.add(&incidents);
        if alone.success && row.script != Script::Static {
            self.finishable += 1;
            self.finished += usize::from(score.success);
        }
        Ended::count(&mut row.endings, score.ending);
        let Some(encounters) = &score.traffic else { return };
        row.seen += encounters.seen;
        row.class_count.add(&encounters.class_count);
        for contact in encounters.contacts.iter().filter(|contact| contact.was_avoidable()) {
            row.avoidable += 1;
            if self.avoidable.len() < Self::KEPT {
                let (contact, scenario) = (contact.clone(), drawn.scenario.clone());
                self.avoidable.push(Avoidable { job: drawn.job, contact, scenario });
            }
        }
    }
}

struct Drawn {
    job: usize,
    script: usize,
    seed: u64,
    scenario: Scenario,
}

impl Campaign<'_> {
    /// Drives the campaign, and tells `progress` how many scenarios are done.
    pub fn drive(
        &self,
        policy: &impl Policy,
        mut progress: impl FnMut(usize),
    ) -> Result<Findings, Error> {
        let fleet = Fleet::new(self.land, self.params)?;
        let row = |&script| ScriptFindings { script, ..ScriptFindings::default() };
        let mut findings =
            Findings { scripts: self.scripts.iter().map(row).collect(), ..Findings::default() };
        let alone = fleet.drive_all(self.jobs.iter().cloned(), policy)?;
        let alone = alone.into_iter().collect::<Result<Vec<_>, _>>()?;
        for first in (0..self.scenarios).step_by(BATCH) {
            let numbers = first..self.scenarios.min(first + BATCH);
            let drawn: Vec<_> =
                numbers.clone().into_par_iter().filter_map(|it| self.draw(it)).collect();
            let jobs = drawn.iter().map(|it| self.job(it)).collect::<Result<Vec<_>, _>>()?;
            for (drawn, outcome) in drawn.iter().zip(fleet.drive_all(jobs, policy)?) {
                let score = outcome?;
                findings.add(drawn, &score, &alone[drawn.job]);
                let has_room = findings.violations.len() < Findings::KEPT;
                if let Some(found) = ViolatingScenario::of(drawn, &score).filter(|_| has_room) {
                    findings.violations.push(self.shrink(&fleet, policy, drawn, found)?);
                }
            }
            progress(numbers.end);
        }
        Ok(Findings { without_room: self.scenarios - findings.scenarios, ..findings })
    }

    /// Tries the mission with no object, and then with each one alone.
    fn shrink(
        &self,
        fleet: &Fleet,
        policy: &impl Policy,
        drawn: &Drawn,
        found: ViolatingScenario,
    ) -> Result<ViolatingScenario, Error> {
        for objects in std::iter::once(&[][..]).chain(drawn.scenario.objects.chunks(1)) {
            let less = Drawn { scenario: Scenario::new(objects.to_vec()), ..*drawn };
            let score = fleet.drive_all([self.job(&less)?], policy)?.remove(0)?;
            let again = ViolatingScenario::of(&less, &score);
            if let Some(again) = again.filter(|again| again.violation == found.violation) {
                return Ok(again);
            }
        }
        Ok(found)
    }

    fn draw(&self, number: usize) -> Option<Drawn> {
        let (script, round) =
            (number.checked_rem(self.scripts.len())?, number / self.scripts.len());
        let scripts = vec![self.scripts[script]];
        let generator = Generator { scripts, may_block: true, ..Generator::default() };
        let mut seeds = SplitMix64::seed_from_u64(mix(self.seed) ^ number as u64);
        (0..TRIES).find_map(|further| {
            let (job, seed) = ((round + further).checked_rem(self.jobs.len())?, seeds.next_u64());
            let scenario = generator.generate(self.land, self.params, &self.jobs[job].course, seed);
            (!scenario.objects.is_empty()).then_some(Drawn { job, script, seed, scenario })
        })
    }

    fn job(&self, drawn: &Drawn) -> Result<Job, BadScenario> {
        let job = &self.jobs[drawn.job];
        let scenario = drawn.scenario.lay(&job.course)?;
        Ok(Job { seed: drawn.seed, scenario: Some(scenario), ..job.clone() })
    }
}
