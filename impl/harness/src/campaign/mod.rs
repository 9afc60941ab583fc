//! A differential campaign: generated cases, answered by Lean and by the subject.
//!
//! Cases come in blocks. A block follows from the seed, the function and its own number alone, so
//! threads and shards only decide who runs it.

mod report;
mod shard;
mod tally;
mod worker;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use report::{FunctionReport, Hit, Report};
pub use shard::Shard;
pub use tally::Tally;
pub use worker::{BLOCK_CASES, Block};

use crate::divergence::Divergence;
use crate::shrink::shrink;
use crate::{Error, Function, Oracle, Subject};
use worker::Findings;

/// The functions take turns of this length, so that each has had its share whenever the run ends.
const TURN: Duration = Duration::from_millis(100);

/// How inputs are made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Inputs {
    /// Realistic values, thresholds, special values, raw bits and other parameters.
    #[default]
    Aimed,
    /// Realistic values alone, as a baseline.
    Uniform,
    /// Raw bits alone, as a baseline.
    Bits,
}

/// What to compare, and for how long.
#[derive(Clone)]
pub struct Campaign {
    /// The functions to compare.
    pub functions: Vec<&'static Function>,
    /// What is compared with Lean.
    pub subject: Subject,
    /// The cases for each function, over all shards.
    pub cases: u64,
    /// Ends the campaign before it has run them all.
    pub time: Option<Duration>,
    /// Decides the cases.
    pub seed: u64,
    /// How inputs are made.
    pub inputs: Inputs,
    /// The part of the campaign to run.
    pub shard: Shard,
}

/// How far one function has come.
struct Progress {
    function: &'static Function,
    /// The next of this shard's blocks that no thread has taken.
    next: AtomicU64,
    findings: Findings,
    time: Duration,
}

impl Campaign {
    /// A campaign of the Rust mirrors, with aimed inputs from seed 1.
    pub fn new(functions: Vec<&'static Function>, cases: u64) -> Self {
        let (inputs, shard) = Default::default();
        Self { functions, subject: Subject::Rust, cases, time: None, seed: 1, inputs, shard }
    }

    /// Runs on the threads of the current rayon pool, until the end or until `stop` is set.
    /// `progress` hears the count of cases so far.
    pub fn run(
        &self,
        oracle: Oracle,
        stop: &AtomicBool,
        progress: impl Fn(u64),
    ) -> Result<Report, Error> {
        let start = Instant::now();
        let mut all: Vec<_> =
            self.functions.iter().map(|function| Progress::new(function)).collect();
        let blocks = self.shard.share(self.cases.div_ceil(BLOCK_CASES as u64));
        let turn = self.time.map_or(TURN, |time| TURN.min(time / all.len().max(1) as u32));
        let is_open = |state: &Progress| state.next.load(Ordering::Relaxed) < blocks;
        let mut sent = 0;
        'rounds: for round in 0_u64.. {
            if !all.iter().any(is_open) {
                break;
            }
            for state in all.iter_mut().filter(|state| is_open(state)) {
                let left = self.time.map_or(turn, |time| time.saturating_sub(start.elapsed()));
                // The first round goes to its end, so that no function is left without a case.
                if stop.load(Ordering::Relaxed) || (left.is_zero() && round > 0) {
                    break 'rounds;
                }
                let began = Instant::now();
                for findings in
                    rayon::broadcast(|_| self.work(state, oracle, blocks, began + turn.min(left)))
                {
                    let findings = findings?;
                    sent += findings.compared + findings.skipped;
                    state.findings.add(findings);
                }
                state.time += began.elapsed();
                progress(sent);
                if state.findings.port_failed {
                    break 'rounds;
                }
            }
        }
        let seconds = start.elapsed().as_secs_f64();
        let functions =
            all.iter().map(|state| state.findings.report(state.function, state.time)).collect();
        let divergences = self.divergences(&all, oracle)?;
        Ok(Report::new(self, functions, divergences, seconds, stop.load(Ordering::Relaxed)))
    }

    /// The first case of each kind of divergence, shrunk.
    fn divergences(&self, all: &[Progress], oracle: Oracle) -> Result<Vec<Divergence>, Error> {
        let groups: Vec<_> = all.iter().flat_map(|state| &state.findings.groups).collect();
        let shrunk = groups.into_par_iter().map(|(kind, group)| {
            let simple = shrink(group.witness.clone(), kind, oracle, &self.subject)?;
            let divergence =
                Divergence::new(&simple.case, &simple.expected, &simple.actual, &self.subject);
            Ok(divergence.map(|found| Divergence {
                count: group.count,
                first_case: group.first_case,
                ..found
            }))
        });
        shrunk.filter_map(Result::transpose).collect()
    }
}

impl Progress {
    fn new(function: &'static Function) -> Self {
        Self {
            function,
            next: AtomicU64::new(0),
            findings: Findings::default(),
            time: Duration::ZERO,
        }
    }
}
