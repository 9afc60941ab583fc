//! Runs a campaign on all threads.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use fieldproof_cases::divergence::Divergence;
use fieldproof_cases::generate::batch::{Batch, Inputs};
use fieldproof_cases::wire::agree;
use fieldproof_cases::{Case, Function, Shard, Tally};
use rayon::prelude::*;

use super::block::Block;
use super::findings::Findings;
use super::report::Report;
use crate::error::Error;
use crate::oracle::Oracle;
use crate::shrink::{Witness, shrink};
use crate::subject::{BLOCK_CASES, Subject, catch_panic};

/// The functions take turns of this length, so that each has had its share whenever the run ends.
const TURN: Duration = Duration::from_millis(100);

/// What to compare, and for how long.
#[derive(Clone)]
pub struct Campaign<'r> {
    /// The functions to compare.
    pub functions: Vec<&'r Function<'r>>,
    /// What is compared with Lean.
    pub subject: Subject,
    /// The cases for each function, over all shards.
    pub cases: u64,
    /// A time limit, which may end the campaign before all cases have run.
    pub time: Option<Duration>,
    /// The seed from which all cases follow.
    pub seed: u64,
    /// The distribution of the inputs.
    pub inputs: Inputs,
    /// The part of the campaign to run.
    pub shard: Shard,
}

/// How far one function has come.
struct Progress<'r> {
    function: &'r Function<'r>,
    /// The next of this shard's blocks that no thread has taken.
    next: AtomicU64,
    findings: Findings<'r>,
    time: Duration,
}

impl<'r> Campaign<'r> {
    /// A campaign of the Rust mirrors, with mixed inputs from seed 1.
    pub fn new(functions: Vec<&'r Function<'r>>, cases: u64) -> Self {
        let (inputs, shard) = Default::default();
        Self { functions, subject: Subject::Rust, cases, time: None, seed: 1, inputs, shard }
    }

    /// Runs on the threads of the current rayon pool, until the end or until `stop` is set.
    /// `progress` receives the count of cases so far.
    pub fn run(
        &self,
        oracle: Oracle,
        stop: &AtomicBool,
        progress: impl Fn(u64),
    ) -> Result<Report, Error> {
        let start = Instant::now();
        let begin = |&function| {
            let (next, findings, time) = Default::default();
            Progress { function, next, findings, time }
        };
        let mut all: Vec<_> = self.functions.iter().map(begin).collect();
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
                let deadline = began + turn.min(left);
                for findings in rayon::broadcast(|_| self.work(state, oracle, blocks, deadline)) {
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
        let report = |it: &Progress| it.findings.report(it.function, it.time);
        let mut report = Report {
            format: fieldproof_files::format::REPORT,
            seconds: start.elapsed().as_secs_f64(),
            divergences: self.divergences(&all, oracle)?,
            interrupted: stop.load(Ordering::Relaxed),
            subject: self.subject.name().into(),
            planned_cases: self.cases,
            seed: self.seed,
            inputs: self.inputs,
            shards: vec![self.shard],
            functions: all.iter().map(report).collect(),
            ..Report::default()
        };
        report.sum_up();
        Ok(report)
    }

    /// Runs blocks until this shard's `blocks` are all taken, or until `deadline`.
    fn work(
        &self,
        state: &Progress<'r>,
        oracle: Oracle,
        blocks: u64,
        deadline: Instant,
    ) -> Result<Findings<'r>, Error> {
        let (function, entry) = (state.function, oracle.entry(state.function.name)?);
        let is_rust = self.subject.port().is_none();
        let stride = (self.subject.batch_cases() / BLOCK_CASES) as u64;
        let (mut findings, mut tally) = (Findings::default(), Tally::default());
        let (mut batch, mut reply) = (Batch::default(), Vec::new());
        loop {
            let first = state.next.fetch_add(stride, Ordering::Relaxed);
            let mut doubtful = Vec::new();
            for number in (first..blocks.min(first + stride)).map(|own| self.shard.block(own)) {
                let before = number * BLOCK_CASES as u64;
                let length = (self.cases - before).min(BLOCK_CASES as u64) as usize;
                let block =
                    Block { function, seed: self.seed, inputs: self.inputs, number, length };
                tally.clear();
                let own_tally = is_rust.then_some(&mut tally);
                if catch_panic(|| block.fill(None, &mut batch, own_tally)).is_err() {
                    // The mirror panicked, perhaps under a generator. Lean can stand in for it there.
                    block.fill(Some(&oracle), &mut batch, None);
                } else if is_rust {
                    oracle.0.answer(entry, false, &batch.request, &mut reply);
                    if agree(&reply, &batch.mirrored) {
                        findings.compared += length as u64;
                        findings.tally.add(&tally);
                        continue;
                    }
                }
                doubtful.extend((before + 1..).zip(Case::split(function, &batch.request)));
            }
            findings.judge(doubtful, oracle, &self.subject)?;
            if first + stride >= blocks || findings.port_failed || Instant::now() >= deadline {
                return Ok(findings);
            }
        }
    }

    /// The first case of each kind of divergence, shrunk.
    fn divergences(&self, all: &[Progress], oracle: Oracle) -> Result<Vec<Divergence>, Error> {
        let groups: Vec<_> = all.iter().flat_map(|state| &state.findings.groups).collect();
        let shrunk = groups.into_par_iter().map(|(kind, group)| {
            let Witness { case, expected, actual } =
                shrink(group.witness.clone(), kind, oracle, &self.subject)?;
            let (count, first_case) = (group.count, group.first_case);
            let found = Divergence::new(&case, &expected, &actual, self.subject.port());
            Ok(found.map(|found| Divergence { count, first_case, ..found }))
        });
        shrunk.filter_map(Result::transpose).collect()
    }
}
