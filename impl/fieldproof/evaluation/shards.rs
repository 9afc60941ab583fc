//! The shards of an evaluation as text, which one process hands to another of the same build.

use anyhow::{Context, Result, ensure};
use fieldproof_fleet::Policy;
use fieldproof_fleet::evaluation::{Evaluation, Evaluator, Share};
use fieldproof_harness::campaign::Shard;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Written {
    /// See [`identity`].
    evaluation: String,
    policy: String,
    shard: Shard,
    drives: Share,
}

/// A hash of all but the policy that decides the drives. The prices stand for the map.
fn identity(evaluator: &Evaluator) -> String {
    let all = (env!("CARGO_PKG_VERSION"), env!("SIMULATOR_DIGEST"), evaluator.premises());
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
    let drives = evaluator.share(policy, shard.index().try_into()?, count)?;
    let written = Written { evaluation: identity(evaluator), policy: name.into(), shard, drives };
    Ok(serde_json::to_string(&written)?)
}

/// The policy's name and the whole evaluation, from each of its shards in any order.
pub fn merge(evaluator: &Evaluator, texts: &[String]) -> Result<(String, Evaluation)> {
    let read = |text: &String| serde_json::from_str(text).context("not a shard of an evaluation");
    let mut shards: Vec<Written> = texts.iter().map(read).collect::<Result<_>>()?;
    shards.sort_by_key(|written| written.shard);
    let first = shards.first().context("there is no shard")?;
    let (own, name) = (identity(evaluator), first.policy.clone());
    for Written { evaluation, policy, shard, .. } in &shards {
        ensure!(*evaluation == own, "shard {shard} has another map, parameters, settings or build");
        ensure!(*policy == name, "shard {shard} is of the policy {policy:?}, not of {name:?}");
    }
    let given: Vec<String> = shards.iter().map(|written| written.shard.to_string()).collect();
    ensure!(
        shards.iter().map(|written| written.shard).eq(first.shard.all()),
        "each shard is needed once, and these are given: {}",
        given.join(", ")
    );
    Ok((name, evaluator.merge(shards.into_iter().map(|written| written.drives))?))
}
