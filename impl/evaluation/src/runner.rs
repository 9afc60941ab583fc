//! Drives studies. It drives no job twice, and keeps no course for long.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use fieldproof_checked::action::Normalised;
use fieldproof_fleet::traffic::Incidents;
use fieldproof_fleet::{
    Agent, BuiltIn, Digest, Error, Job, Order, Policy, Queue, Score, Stages, Trail,
};
use rayon::prelude::*;

use crate::evaluator::{Evaluator, Key, KeyedJob};
use crate::study::{Driven, Study, Table};

/// The fewest missions whose courses are held at once: one of each size of the suite.
const MIN_BATCH: usize = 5;

type Ended = (Score, Option<Trail>);

/// The reference driver alone, which stops when a policy gives up.
struct ReferenceOnly<'a, P: ?Sized>(&'a P);

impl<P: Policy + ?Sized> Policy for ReferenceOnly<'_, P> {
    #[inline]
    fn act(&self, agents: &mut [Agent], actions: &mut [Normalised]) {
        BuiltIn::Zero.act(agents, actions);
    }

    fn has_given_up(&self) -> bool {
        self.0.has_given_up()
    }
}

pub(crate) struct Runner<'a> {
    evaluator: &'a Evaluator<'a>,
    pub driven: BTreeMap<Key, Arc<Driven>>,
    /// The drives of all shards. With them, nothing is driven here.
    given: Option<BTreeMap<Key, Ended>>,
}

impl<'a> Runner<'a> {
    pub fn new(evaluator: &'a Evaluator, given: Option<BTreeMap<Key, Ended>>) -> Self {
        Self { evaluator, driven: BTreeMap::new(), given }
    }

    /// The digest of all drives so far.
    pub fn digest(&self) -> Digest {
        let mut digest = Digest::default();
        self.driven.values().enumerate().for_each(|(index, it)| digest.add(index, &it.score));
        digest
    }

    /// The incidents of the drives with the guard, or of those without it, if there are any.
    pub fn incidents(&self, is_guarded: bool) -> Option<Incidents> {
        let drives =
            self.driven.iter().filter(|it| (it.0.stages == Stages::Shielded) == is_guarded);
        let mut scores = drives.map(|(_, driven)| &driven.score).peekable();
        scores.peek().is_some().then(|| Incidents::of_all(scores))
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
            let jobs = missions.par_iter().map(|fields| match policy.has_given_up() {
                true => Err(Error::GivenUp),
                false => self.evaluator.jobs(&study, fields),
            });
            let jobs = jobs.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, _>>()?;
            let mut seen = BTreeSet::new();
            let is_new = |it: &&KeyedJob| !self.driven.contains_key(&it.key);
            let new = jobs.iter().flatten().flatten().filter(is_new);
            let (alone, corrected): (Vec<&KeyedJob>, Vec<&KeyedJob>) =
                new.filter(|it| seen.insert(&it.key)).partition(|it| it.job.gain == 0.0);
            self.record(&alone, &ReferenceOnly(policy))?;
            self.record(&corrected, policy)?;
            let find = |job: &Option<KeyedJob>| self.driven.get(&job.as_ref()?.key).cloned();
            drives.extend(jobs.iter().map(|runs| runs.iter().map(find).collect()));
            worked(study.work(missions));
        }
        Ok(Table { study, drives })
    }

    /// Keeps the drive of each job: the given one, or else one that is driven here.
    fn record<P: Policy + ?Sized>(&mut self, jobs: &[&KeyedJob], policy: &P) -> Result<(), Error> {
        let ends = vec![OnceLock::new(); jobs.len()];
        if self.given.is_none() {
            let observer = |index: usize, _: &Job| jobs[index].is_traced.then(Trail::default);
            let queue = Queue::of(Order::LongestFirst, jobs.iter().map(|it| it.job.clone()))?;
            let ended = |index: usize, outcome, trail| _ = ends[index].set((outcome, trail));
            self.evaluator.fleet.drive(&queue, policy, observer, ended);
        }
        if policy.has_given_up() {
            return Err(Error::GivenUp);
        }
        for (KeyedJob { key, job, .. }, end) in jobs.iter().zip(ends) {
            let (score, trail) = match &mut self.given {
                Some(given) => given.remove(key).ok_or(Error::NotShared)?,
                None => {
                    let (outcome, trail) = end.into_inner().ok_or(Error::GivenUp)?;
                    (outcome?, trail)
                }
            };
            let trail = trail.map(|trail| (job.course.clone(), trail));
            let driven = Driven { route: key.route.clone(), score, trail };
            self.driven.insert(key.clone(), Arc::new(driven));
        }
        Ok(())
    }
}
