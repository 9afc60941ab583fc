//! The shards of an evaluation as text, which one process hands to another of the same build.

use anyhow::{Context, Result, ensure};
use fieldproof_cases::Shard;
use fieldproof_evaluation::{Evaluation, Evaluator, ShardDrives};
use fieldproof_fleet::Policy;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

#[derive(Serialize, Deserialize)]
struct ShardText<Drives> {
    /// See [`identity`].
    evaluation: String,
    policy: String,
    shard: Shard,
    drives: Drives,
}

/// A hash of all but the policy that decides the drives. The edge costs stand for the map.
fn identity(evaluator: &Evaluator) -> String {
    let all = (env!("CARGO_PKG_VERSION"), env!("SIMULATOR_DIGEST"), evaluator.inputs());
    blake3::hash(format!("{all:?}").as_bytes()).to_string()
}

/// Drives one shard with a policy of some name.
pub fn drive(
    evaluator: &Evaluator,
    policy: &dyn Policy,
    name: &str,
    shard: Shard,
) -> Result<String> {
    let count = usize::try_from(shard.count())?.try_into()?;
    let drives = evaluator.drive_shard(policy, shard.index().try_into()?, count)?;
    let written = ShardText { evaluation: identity(evaluator), policy: name.into(), shard, drives };
    Ok(serde_json::to_string(&written)?)
}

/// The policy's name and the whole evaluation, from each of its shards in any order.
pub fn merge(evaluator: &Evaluator, texts: &[String]) -> Result<(String, Evaluation)> {
    // The drives are read last, since those of another build may have other keys.
    let mut shards: Vec<ShardText<&RawValue>> = Vec::new();
    for (place, text) in texts.iter().enumerate() {
        let fault = || format!("shards[{place}] is not a shard of an evaluation");
        shards.push(serde_json::from_str(text).with_context(fault)?);
    }
    shards.sort_by_key(|written| written.shard);
    let first = shards.first().context("there is no shard")?;
    let (own, name) = (identity(evaluator), first.policy.clone());
    for ShardText { evaluation, policy, shard, .. } in &shards {
        ensure!(*evaluation == own, "shard {shard} has another map, parameters, settings or build");
        ensure!(*policy == name, "shard {shard} is of the policy {policy:?}, not of {name:?}");
    }
    let given: Vec<String> = shards.iter().map(|written| written.shard.to_string()).collect();
    ensure!(
        shards.iter().map(|written| written.shard).eq(first.shard.all()),
        "each shard is needed once, and these are given: {}",
        given.join(", ")
    );
    let read = |ShardText { shard, drives, .. }: &ShardText<&RawValue>| {
        serde_json::from_str(drives.get()).with_context(|| format!("shard {shard} is damaged"))
    };
    Ok((name, evaluator.merge(shards.iter().map(read).collect::<Result<Vec<ShardDrives>>>()?)?))
}
