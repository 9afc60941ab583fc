//! Many environments, stepped in one call.

use fieldproof_checked::action::Normalised;
use fieldproof_fleet::observation::expect_length;
use fieldproof_sim::params::within;
use rayon::ThreadPool;
use rayon::prelude::*;

use crate::{Env, Episodes, Error, Transition};

/// The most environments in one vector.
pub const MAX_ENVS: usize = 16_384;

/// Environments that share nothing but their missions, so each gives the bits that it would alone.
///
/// The step that ends an episode gives its real last observation. The *next* step of that
/// environment ignores the action, starts an episode and gives no transition. A caller who wants no
/// such step resets the environment before it.
#[derive(Debug)]
pub struct Envs<'a> {
    /// The threads to step on. With none the caller's own does it all. It changes no result.
    pub pool: Option<ThreadPool>,
    row: usize,
    members: Vec<Member<'a>>,
}

#[derive(Debug)]
struct Member<'a> {
    env: Env<'a>,
    last: Result<Option<Transition>, Error>,
}

impl<'a> Envs<'a> {
    /// A vector of environments, which wait for [`Self::reset`].
    pub fn new(episodes: &'a Episodes, count: usize) -> Result<Self, Error> {
        within("the count of environments", count as f64, 1.0..=MAX_ENVS as f64)?;
        let members = (0..count).map(|_| Member { env: Env::new(episodes), last: Ok(None) });
        Ok(Self { pool: None, row: episodes.layout.size(), members: members.collect() })
    }

    /// The environments, in their order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Env<'a>> {
        self.members.iter().map(|member| &member.env)
    }

    /// Each environment's transition in the last call, or none if it took no step.
    pub fn transitions(&self) -> impl ExactSizeIterator<Item = Option<&Transition>> {
        self.members.iter().map(|member| member.last.as_ref().ok()?.as_ref())
    }

    /// Resets the chosen environments, each with its seed if it has one, and writes a row of
    /// observations for all.
    pub fn reset(
        &mut self,
        chosen: &[bool],
        seeds: &[Option<u64>],
        observations: &mut [f32],
    ) -> Result<(), Error> {
        expect_length("flags", self.members.len(), chosen.len())?;
        expect_length("seeds", self.members.len(), seeds.len())?;
        self.each(observations, |at, env, row| {
            if chosen[at] { env.reset(seeds[at], row) } else { env.observe(row) }.map(|()| None)
        })
    }

    /// Gives each environment its action, and writes a row of observations for each. Only one that
    /// starts an episode allocates.
    pub fn step(&mut self, actions: &[Normalised], observations: &mut [f32]) -> Result<(), Error> {
        expect_length("actions", self.members.len(), actions.len())?;
        self.each(observations, |at, env, row| match env.drive() {
            Some(_) if !env.is_under_way() => env.reset(None, row).map(|()| None),
            _ => env.step(actions[at], row).map(Some),
        })
    }

    /// Works on each environment. A failure stops no other, so no state depends on the threads.
    fn each(
        &mut self,
        observations: &mut [f32],
        work: impl Fn(usize, &mut Env<'a>, &mut [f32]) -> Result<Option<Transition>, Error> + Sync,
    ) -> Result<(), Error> {
        let Self { pool, row, members } = self;
        expect_length("values of observations", members.len() * *row, observations.len())?;
        let work = |(at, (member, row)): (usize, (&mut Member<'a>, &mut [f32]))| {
            member.last = work(at, &mut member.env, row);
        };
        if let Some(pool) = pool {
            let rows = members.par_iter_mut().zip(observations.par_chunks_mut(*row));
            pool.install(|| rows.enumerate().for_each(work));
        } else {
            members.iter_mut().zip(observations.chunks_mut(*row)).enumerate().for_each(work);
        }
        members.iter().find_map(|member| member.last.as_ref().err().cloned()).map_or(Ok(()), Err)
    }
}
