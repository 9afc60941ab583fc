//! Drives studies. It drives no job twice, and keeps no course for long.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use fieldproof_checked::action::Normalised;
use rayon::prelude::*;

use crate::Evaluator;
use crate::booking::{Booked, Key};
use crate::study::{Driven, Study, Table};
use fieldproof_fleet::traffic::Incidents;
use fieldproof_fleet::{
    Agent, BuiltIn, Digest, Error, Job, Order, Outcome, Policy, Queue, Score, Stages, Trail,
};

/// The fewest missions whose courses are held at once: one of each size of the suite.
const MIN_BATCH: usize = 5;

type Ended = (Score, Option<Trail>);

/// The reference driver alone, which stops when a policy gives up.
struct Unasked<'a, P: ?Sized>(&'a P);

impl<P: Policy + ?Sized> Policy for Unasked<'_, P> {
    #[inline]
    fn act(&self, agents: &mut [Agent], actions: &mut [Normalised]) {
        BuiltIn::Zero.act(agents, actions);
    }

    fn has_given_up(&self) -> bool {
        self.0.has_given_up()
    }
}

pub(crate) struct Bench<'a> {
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

    /// The incidents of the drives with the guard, or of those without it, if there are any.
    pub fn incidents(&self, is_guarded: bool) -> Option<Incidents> {
        let drives =
            self.driven.iter().filter(|it| (it.0.stages == Stages::Shielded) == is_guarded);
        drives.map(|(_, driven)| Incidents::of(&driven.score)).reduce(|mut all, more| {
            all.add(&more);
            all
        })
    }

    /// Drives a study, and tells `worked` of each part of [`Study::work`] that is done.
    pub fn drive(
        &mut self,
        study: Study,
        policy: &(impl Policy + ?Sized),
        mut worked: impl FnMut(usize),
    ) -> Result<Table, Error> {
        let fleet = &self.evaluator.fleet;
        let batch = MIN_BATCH.max(fleet.threads.saturating_mul(fleet.slots).get() / 2);
        let mut drives = Vec::new();
        for missions in study.missions.chunks(batch) {
            let booked = missions.par_iter().map(|fields| match policy.has_given_up() {
                true => Err(Error::GivenUp),
                false => self.evaluator.book(&study, fields),
            });
            let booked = booked.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, _>>()?;
            let mut seen = BTreeSet::new();
            let is_new = |it: &&Booked| !self.driven.contains_key(&it.key);
            let new = booked.iter().flatten().flatten().filter(is_new);
            let (alone, corrected): (Vec<&Booked>, Vec<&Booked>) =
                new.filter(|it| seen.insert(&it.key)).partition(|it| it.job.gain == 0.0);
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
        let observer = |index: usize, _: &Job| jobs[index].is_traced.then(Trail::default);
        let queue = Queue::of(Order::LongestFirst, jobs.iter().map(|booked| booked.job.clone()))?;
        let ended = |index: usize, outcome, trail| _ = ends[index].set((outcome, trail));
        self.evaluator.fleet.drive(&queue, policy, observer, ended);
        if policy.has_given_up() {
            return Err(Error::GivenUp);
        }
        let ends = ends.into_iter().map(|end| end.into_inner().ok_or(Error::GivenUp));
        ends.map(|end| end.and_then(|(outcome, trail)| Ok((outcome?, trail)))).collect()
    }
}
