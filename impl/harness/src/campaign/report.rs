//! The result of a campaign, and the sum of the results of its shards.

use std::collections::{BTreeMap, BTreeSet};

use fieldproof_cases::divergence::{Class, Divergence};
use fieldproof_cases::generate::batch::Inputs;
use fieldproof_cases::{Hit, Shard};
use serde::{Deserialize, Serialize};

use crate::subject::Subject;

/// What a campaign compared, and what it found.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    /// The version of the JSON form.
    pub format: u32,
    /// Whether the campaign ran to its end, compared something and found nothing.
    pub ok: bool,
    /// The cases that both sides answered.
    pub cases: u64,
    /// The cases that a port does not support.
    pub skipped: u64,
    /// The wall time of generating, evaluating and comparing, summed over the shards.
    pub seconds: f64,
    /// The first divergence of each function and kind, shrunk.
    pub divergences: Vec<Divergence>,
    /// Each rule, branch or refusal of a compared function that no case reached.
    pub never_hit: Vec<String>,
    /// Whether the campaign was stopped early.
    pub interrupted: bool,
    /// `rust`, or the command of a port.
    pub subject: String,
    /// The cases that were asked for, for each function over all shards.
    pub planned_cases: u64,
    /// The seed from which the cases followed.
    pub seed: u64,
    /// The distribution of the inputs.
    pub inputs: Inputs,
    /// The shards that this report covers.
    pub shards: Vec<Shard>,
    /// Hashes of what was compared, by name. The caller fills them in.
    pub hashes: BTreeMap<String, String>,
    /// The figures of each function.
    pub functions: Vec<FunctionReport>,
}

/// One function's part of a report.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FunctionReport {
    /// The name of the function.
    pub name: String,
    /// The cases that both sides answered.
    pub cases: u64,
    /// The cases that a port does not support.
    pub skipped: u64,
    /// The wall time spent on the function.
    pub seconds: f64,
    /// How often each rule, branch and refusal was hit.
    pub hits: Vec<Hit>,
}

impl Report {
    /// Derives the totals and the verdict from the functions and the divergences.
    pub fn sum_up(&mut self) {
        let total = |part: fn(&FunctionReport) -> u64| {
            self.functions.iter().map(part).fold(0, u64::saturating_add)
        };
        (self.cases, self.skipped) = (total(|it| it.cases), total(|it| it.skipped));
        let compared = self.functions.iter().filter(|function| function.cases > 0);
        let missed = compared.flat_map(|function| {
            let unreached = function.hits.iter().filter(|hit| hit.count == 0);
            unreached.map(|hit| format!("{}: {}", function.name, hit.name))
        });
        self.never_hit = missed.collect();
        self.ok = self.cases > 0 && self.divergences.is_empty() && !self.interrupted;
    }

    /// Whether a port did nothing but crash, which says more of its command than of a case.
    pub fn port_never_answered(&self) -> bool {
        let crashes = self.divergences.iter().filter(|it| it.kind.class == Class::Crash);
        let crashed = crashes.map(|crash| crash.count).fold(0, u64::saturating_add);
        self.subject != Subject::Rust.name() && crashed >= self.cases + self.skipped
    }

    /// The shards of the campaign that this report does not cover.
    pub fn missing_shards(&self) -> Vec<Shard> {
        let all = self.shards.first().copied().unwrap_or_default().all();
        let present: BTreeSet<_> = self.shards.iter().collect();
        all.filter(|shard| !present.contains(shard)).collect()
    }

    /// Adds other shards of the same campaign.
    pub fn merge(&mut self, other: Self) -> Result<(), String> {
        let names = |of: &Self| Vec::from_iter(of.functions.iter().map(|it| it.name.clone()));
        let shards = |report: &Self| report.shards.first().map(|shard| shard.count());
        let differences = [
            (self.seed != other.seed, "seed"),
            (self.planned_cases != other.planned_cases, "count of cases"),
            (self.subject != other.subject, "subject"),
            (self.inputs != other.inputs, "kind of inputs"),
            (self.hashes != other.hashes, "version of the models or the mirrors"),
            (shards(self) != shards(&other), "count of shards"),
            (names(self) != names(&other), "list of functions"),
        ];
        if let Some((_, what)) = differences.iter().find(|difference| difference.0) {
            return Err(format!("it is from a campaign with another {what}"));
        }
        if let Some(shard) = other.shards.iter().find(|shard| self.shards.contains(shard)) {
            return Err(format!("shard {shard} is given twice"));
        }
        self.shards.extend(other.shards);
        self.shards.sort_unstable();
        self.seconds += other.seconds;
        self.interrupted |= other.interrupted;
        self.functions.iter_mut().zip(other.functions).for_each(|(own, more)| own.add(more));
        other.divergences.into_iter().for_each(|divergence| self.group(divergence));
        self.sum_up();
        Ok(())
    }

    fn group(&mut self, new: Divergence) {
        let is_same = |known: &Divergence| known.function == new.function && known.kind == new.kind;
        let same = self.divergences.iter_mut().find(|known| is_same(known));
        let Some(known) = same else { return self.divergences.push(new) };
        let count = known.count.saturating_add(new.count);
        if new.first_case < known.first_case {
            *known = new;
        }
        known.count = count;
    }
}

impl FunctionReport {
    fn add(&mut self, other: Self) {
        self.cases = self.cases.saturating_add(other.cases);
        self.skipped = self.skipped.saturating_add(other.skipped);
        self.seconds += other.seconds;
        for hit in other.hits {
            match self.hits.iter_mut().find(|known| known.name == hit.name) {
                Some(known) => known.count = known.count.saturating_add(hit.count),
                None => self.hits.push(hit),
            }
        }
    }
}
