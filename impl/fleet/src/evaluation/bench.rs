//! Plans and drives missions in many ways. It drives no job twice, and keeps no course for long.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use fieldproof_checked::action::Normalised;
use fieldproof_route::tour::{self, Planner, Search};
use fieldproof_route::{Grip, Mission, Path, Start};
use rand::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Condition, Error, Evaluator};
use crate::traffic::Generator;
use crate::{
    BuiltIn, Course, Digest, Drive, Job, Order, Outcome, Policy, Queue, Score, Stages, Trail,
};

/// The fewest missions whose courses are held at once: one of each size of the suite.
const LEAST_BATCH: usize = 5;

/// One way to plan and drive a mission.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Run {
    /// Whose prices the planner reads. With none it reads lengths.
    pub priced: Option<Condition>,
    pub planner: Planner,
    pub condition: Condition,
    /// 0 has no noise, and each other number has its own.
    pub noise: u64,
    pub gain: f64,
    pub stages: Stages,
    /// Whether it meets generated objects.
    pub has_traffic: bool,
}

impl Run {
    /// The optimal plan, driven by the reference driver.
    pub fn reference(condition: Condition, noise: u64) -> Self {
        let (priced, planner) = (Some(condition), Planner::Best);
        Self {
            priced,
            planner,
            condition,
            noise,
            gain: 0.0,
            stages: Stages::Shielded,
            has_traffic: false,
        }
    }
}

/// Some missions, each to be taken in each of some ways.
pub(super) struct Study {
    pub missions: Vec<Vec<usize>>,
    pub runs: Vec<Run>,
    /// The run whose drives keep their trace.
    pub traced: Option<Run>,
}

impl Study {
    /// A rough measure of the time that it takes.
    pub fn work(&self) -> usize {
        self.work_of(&self.missions)
    }

    fn work_of(&self, missions: &[Vec<usize>]) -> usize {
        missions.iter().map(|fields| (fields.len() + 1) * self.runs.len()).sum()
    }
}

/// All that decides a course.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Route {
    /// The field, the entry, and whether the loop is clockwise.
    pub visits: Vec<(usize, usize, bool)>,
    edges: Vec<Vec<usize>>,
}

/// A finished drive.
#[derive(Debug)]
pub(super) struct Driven {
    pub route: Arc<Route>,
    pub score: Score,
    /// Only for the run that is drawn.
    pub trail: Option<(Arc<Course>, Trail)>,
}

/// A study with its drives.
pub(super) struct Table {
    pub study: Study,
    /// By mission and run. A run without a feasible plan has none.
    drives: Vec<Vec<Option<Arc<Driven>>>>,
}

impl Table {
    /// The drive of a mission in one of the study's runs.
    pub fn get(&self, mission: usize, run: Run) -> Option<&Driven> {
        let place = self.study.runs.iter().position(|&known| known == run);
        self.drives[mission][place.expect("a study lists each run that is read")].as_deref()
    }
}

/// All that decides a job. The seed follows from the route's fields and the noise.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Key {
    route: Arc<Route>,
    condition: Condition,
    noise: u64,
    gain_bits: u64,
    is_shielded: bool,
    has_traffic: bool,
}

#[derive(Clone)]
struct Booked {
    key: Key,
    job: Job,
    is_traced: bool,
}

type Ended = (Score, Option<Trail>);
type Prepared = (Arc<Route>, Arc<Course>);

/// The reference driver alone, which stops when a policy gives up.
struct Unasked<'a, P: ?Sized>(&'a P);

impl<P: Policy + ?Sized> Policy for Unasked<'_, P> {
    #[inline]
    fn act(&self, drives: &[Drive], actions: &mut [Normalised]) {
        BuiltIn::Zero.act(drives, actions);
    }

    fn has_given_up(&self) -> bool {
        self.0.has_given_up()
    }
}

pub(super) struct Bench<'a> {
    evaluator: &'a Evaluator<'a>,
    pub driven: BTreeMap<Key, Arc<Driven>>,
    /// What was driven elsewhere. With it, nothing is driven here.
    pub given: Option<BTreeMap<Key, Ended>>,
}

impl<'a> Bench<'a> {
    pub fn new(evaluator: &'a Evaluator) -> Self {
        Self { evaluator, driven: BTreeMap::new(), given: None }
    }

    /// The count of all drives so far, their steps and their digest.
    pub fn totals(&self) -> (usize, u64, Digest) {
        let (mut steps, mut digest) = (0, Digest::default());
        for (index, driven) in self.driven.values().enumerate() {
            steps += driven.score.totals.steps;
            digest.add(index, &driven.score);
        }
        (self.driven.len(), steps, digest)
    }

    /// Drives a study, and tells `worked` of each part of [`Study::work`] that is done.
    pub fn drive(
        &mut self,
        study: Study,
        policy: &(impl Policy + ?Sized),
        mut worked: impl FnMut(usize),
    ) -> Result<Table, Error> {
        let fleet = &self.evaluator.fleet;
        let batch = LEAST_BATCH.max(fleet.threads.saturating_mul(fleet.slots).get() / 2);
        let mut drives = Vec::new();
        for missions in study.missions.chunks(batch) {
            let booked = missions.par_iter().map(|fields| match policy.has_given_up() {
                true => Err(Error::GivenUp),
                false => self.book(&study, fields),
            });
            let booked = booked.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, _>>()?;
            let mut seen = BTreeSet::new();
            let (alone, corrected): (Vec<&Booked>, Vec<&Booked>) = (booked
                .iter()
                .flatten()
                .flatten())
            .filter(|booked| !self.driven.contains_key(&booked.key) && seen.insert(&booked.key))
            .partition(|booked| booked.job.gain == 0.0);
            self.drive_new(&alone, &Unasked(policy))?;
            self.drive_new(&corrected, policy)?;
            let find = |booked: &Option<Booked>| self.driven.get(&booked.as_ref()?.key).cloned();
            drives.extend(booked.iter().map(|runs| runs.iter().map(find).collect()));
            worked(study.work_of(missions));
        }
        Ok(Table { study, drives })
    }

    fn drive_new(
        &mut self,
        jobs: &[&Booked],
        policy: &(impl Policy + ?Sized),
    ) -> Result<(), Error> {
        let ends: Result<Vec<Ended>, Error> = match &mut self.given {
            Some(given) => {
                jobs.iter().map(|it| given.remove(&it.key).ok_or(Error::NotShared)).collect()
            }
            None => self.drive_here(jobs, policy),
        };
        for (Booked { key, job, .. }, (score, trail)) in jobs.iter().zip(ends?) {
            let trail = trail.map(|trail| (job.course.clone(), trail));
            let driven = Driven { route: key.route.clone(), score, trail };
            self.driven.insert(key.clone(), Arc::new(driven));
        }
        Ok(())
    }

    fn drive_here(
        &self,
        jobs: &[&Booked],
        policy: &(impl Policy + ?Sized),
    ) -> Result<Vec<Ended>, Error> {
        let ends: Vec<OnceLock<(Outcome, Option<Trail>)>> = vec![OnceLock::new(); jobs.len()];
        let watch = |index: usize, _: &Job| jobs[index].is_traced.then(Trail::default);
        let queue = Queue::of(Order::LongestFirst, jobs.iter().map(|booked| booked.job.clone()))?;
        let ended = |index: usize, outcome, trail| _ = ends[index].set((outcome, trail));
        self.evaluator.fleet.drive(&queue, policy, watch, ended);
        if policy.has_given_up() {
            return Err(Error::GivenUp);
        }
        let ends = ends.into_iter().map(|end| end.into_inner().ok_or(Error::GivenUp));
        ends.map(|end| end.and_then(|(outcome, trail)| Ok((outcome?, trail)))).collect()
    }

    /// The job of each run of one mission.
    fn book(&self, study: &Study, fields: &[usize]) -> Result<Vec<Option<Booked>>, Error> {
        let Evaluator { map, prices, lengths, .. } = self.evaluator;
        let mut booked = vec![None; study.runs.len()];
        let mut known = Vec::new();
        for priced in study.runs.iter().map(|run| run.priced).collect::<BTreeSet<_>>() {
            let prices = priced.map_or(lengths, |condition| &prices[condition as usize]);
            let mission = Mission::new(map, prices, fields, &Start::Home)?;
            for planner in [Planner::Best, Planner::NearestFirst, Planner::AsListed] {
                let is_its = |run: &Run| (run.priced, run.planner) == (priced, planner);
                if study.runs.iter().any(is_its)
                    && let Some(prepared) = self.prepare(&mission, planner, &mut known)?
                {
                    for (booked, run) in booked.iter_mut().zip(&study.runs) {
                        if is_its(run) {
                            *booked = Some(self.job(&prepared, run, study.traced == Some(*run))?);
                        }
                    }
                }
            }
        }
        Ok(booked)
    }

    /// The course of a planner, unless it finds no plan. Equal routes share one.
    fn prepare(
        &self,
        mission: &Mission,
        planner: Planner,
        known: &mut Vec<Prepared>,
    ) -> Result<Option<Prepared>, Error> {
        use fieldproof_route::Error::Tour;
        let Evaluator { map, params, .. } = self.evaluator;
        let plan = match mission.plan(planner, &Search::default()) {
            Err(Tour(tour::Error::Infeasible | tour::Error::NoneFound)) => return Ok(None),
            plan => plan?,
        };
        let legs = mission.legs(&plan)?;
        let route = Route {
            visits: plan.visits.iter().map(|at| (at.field, at.entry, at.clockwise)).collect(),
            edges: legs.iter().map(|leg| leg.edges.clone()).collect(),
        };
        if let Some(same) = known.iter().find(|(other, _)| **other == route) {
            return Ok(Some(same.clone()));
        }
        let path = Path::new(&map.land, &legs, &params.limits(Grip::Unknown))?;
        known.push((Arc::new(route), Arc::new(Course::new(map, path))));
        Ok(known.last().cloned())
    }

    fn job(&self, (route, course): &Prepared, run: &Run, is_traced: bool) -> Result<Booked, Error> {
        let &Run { condition, noise, gain, stages, has_traffic, .. } = run;
        let common_seed = self.evaluator.settings.seed;
        // The same for each plan, soil and gain, so that two of them differ in nothing else.
        let mix = |bits: u64| SplitMix64::seed_from_u64(bits).next_u64();
        let of_fields = course.fields.iter().fold(0, |bits, &field| bits ^ mix(field as u64));
        let seed = mix(mix(mix(common_seed) ^ noise) ^ of_fields);
        let calm = condition.conditions(common_seed);
        let conditions = if noise == 0 { calm } else { calm.noisy(mix(seed)) };
        let (gain_bits, is_shielded) = (gain.abs().to_bits(), stages == Stages::Shielded);
        let Evaluator { map, params, .. } = self.evaluator;
        let generate =
            || Generator::default().generate(&map.land, params, course, seed).lay(course);
        let scenario = has_traffic.then(generate).transpose()?;
        Ok(Booked {
            key: Key {
                route: route.clone(),
                condition,
                noise,
                gain_bits,
                is_shielded,
                has_traffic,
            },
            job: Job { conditions, seed, gain, stages, scenario, ..Job::new(course.clone()) },
            is_traced,
        })
    }
}
