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

/// What to drive.
#[derive(Clone, Copy, Debug)]
pub struct Campaign<'a> {
    /// The farm.
    pub land: &'a Land,
    /// The vehicle and the task.
    pub params: &'a Params,
    /// The missions, which take turns. Their seeds and scenarios are replaced.
    pub jobs: &'a [Job],
    /// They take turns too.
    pub scripts: &'a [Script],
    /// How many scenarios are drawn.
    pub scenarios: usize,
    /// Decides them, and the noise.
    pub seed: u64,
}

/// What a campaign found.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Findings {
    /// The scenarios that were driven.
    pub scenarios: usize,
    /// Those for which no mission had room.
    pub without_room: usize,
    /// The control steps.
    pub steps: u64,
    /// A hash of each state.
    pub digest: Digest,
    /// The scenarios in which nothing blocks the way for good, on a mission that is complete
    /// without objects.
    pub finishable: usize,
    /// Those of them that are complete.
    pub finished: usize,
    /// Over all scenarios.
    pub incidents: Incidents,
    /// The first [`Self::KEPT`] scenarios with a violation.
    pub violations: Vec<Violated>,
    /// For each script.
    pub scripts: Vec<ScriptFindings>,
    /// The first [`Self::KEPT`] contacts that [were avoidable](Contact::was_avoidable).
    pub avoidable: Vec<Avoidable>,
}

/// The scenarios of one script.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ScriptFindings {
    /// Which.
    pub script: Script,
    /// How many were driven.
    pub scenarios: usize,
    /// The objects that showed in a scan.
    pub seen: u64,
    /// The scenarios in which the shield's obstacle rule acted on more steps than without objects.
    pub slowed: usize,
    /// The contacts.
    pub class_count: ByClass,
    /// The same by how they are judged, and the other incidents.
    pub incidents: Incidents,
    /// The contacts that were avoidable.
    pub avoidable: usize,
    /// How the missions ended.
    pub endings: Vec<Ended>,
}

/// A contact that the shield should have prevented.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Avoidable {
    /// The place of its mission among the jobs.
    pub job: usize,
    /// What happened.
    pub contact: Contact,
    /// The objects.
    pub scenario: Scenario,
}

/// A scenario with something that a guarded vehicle must never have.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Violated {
    /// The place of its mission among the jobs.
    pub job: usize,
    /// What happened.
    pub violation: Violation,
    /// The contact, if it was one with an object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contact: Option<Contact>,
    /// With the seed of the drive, and shrunk to one object or none if that has the same violation.
    pub scenario: Scenario,
}

impl Violated {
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
    /// Later ones are only counted.
    pub const KEPT: usize = 10;

    /// Whether something was driven, with no violation and no avoidable contact.
    pub fn ok(&self) -> bool {
        self.scenarios > 0 && self.violations.is_empty() && self.avoidable.is_empty()
    }
}

struct Drawn {
    job: usize,
    script: usize,
    seed: u64,
    scenario: Scenario,
}

impl Campaign<'_> {
    /// Drives it all, and tells `progress` how many scenarios are done.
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
                if let Some(found) = Violated::of(drawn, &score).filter(|_| has_room) {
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
        found: Violated,
    ) -> Result<Violated, Error> {
        for objects in std::iter::once(&[][..]).chain(drawn.scenario.objects.chunks(1)) {
            let less = Drawn { scenario: Scenario::new(objects.to_vec()), ..*drawn };
            let score = fleet.drive_all([self.job(&less)?], policy)?.remove(0)?;
            match Violated::of(&less, &score) {
                Some(again) if again.violation == found.violation => return Ok(again),
                _ => {}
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

impl Findings {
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
