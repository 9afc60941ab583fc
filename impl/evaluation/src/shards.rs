//! An evaluation in shards, which any machines drive and one merges.

use std::num::NonZero;

use fieldproof_fleet::{BuiltIn, Error, Policy, Score, Trail};
use serde::{Deserialize, Serialize};

use crate::evaluator::Key;
use crate::runner::Runner;
use crate::{Evaluation, Evaluator};

/// The drives of one shard of an evaluation.
#[derive(Debug, Serialize, Deserialize)]
pub struct ShardDrives(Vec<(Key, Score, Option<Trail>)>);

impl Evaluator<'_> {
    /// Drives shard `index` of `count`, from 0. Missions to the same fields fall into one shard, so
    /// no two shards hold the same drive.
    pub fn drive_shard(
        &self,
        policy: &(impl Policy + ?Sized),
        index: usize,
        count: NonZero<usize>,
    ) -> Result<ShardDrives, Error> {
        let mut runner = Runner::new(self, None);
        for study in self.studies(|fields| fields.iter().sum::<usize>() % count == index) {
            runner.drive(study, policy, drop)?;
        }
        let drives = runner.driven.into_iter().map(|(key, driven)| {
            (key, driven.score.clone(), driven.trail.clone().map(|(_, trail)| trail))
        });
        Ok(ShardDrives(drives.collect()))
    }

    /// The result of [`Self::evaluate`], from all shards of the same evaluation. It plans each
    /// mission again, and drives none.
    pub fn merge(
        &self,
        shards: impl IntoIterator<Item = ShardDrives>,
    ) -> Result<Evaluation, Error> {
        let drives = shards.into_iter().flat_map(|ShardDrives(drives)| drives);
        let given = drives.map(|(key, score, trail)| (key, (score, trail))).collect();
        self.evaluate_on(Runner::new(self, Some(given)), &BuiltIn::Zero, |_, _| ())
    }
}
