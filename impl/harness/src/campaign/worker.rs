//! What one thread does in a turn: it takes blocks, runs both sides and compares them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::{Campaign, FunctionReport, Inputs, Progress, Tally};
use crate::cases::agree;
use crate::divergence::{Class, Kind, compare};
use crate::generate::draw::Draw;
use crate::generate::mix::Batch;
use crate::shrink::Witness;
use crate::subject::quietly;
use crate::{Answer, Case, Error, Function, Oracle, Subject};

/// The cases of one block. Its buffers stay in the processor's cache.
pub const BLOCK_CASES: usize = 256;

/// In the first blocks of a campaign, each case is a scene of its own.
const FRESH_BLOCKS: u64 = 512;

/// So it is in one of this many later blocks. It is prime, so that shards get equal shares.
const BLOCKS_PER_FRESH: u64 = 7;

/// Some cases of a campaign.
#[derive(Clone, Copy)]
pub struct Block {
    /// Their function.
    pub function: &'static Function,
    /// The seed of the campaign.
    pub seed: u64,
    /// How they are made.
    pub inputs: Inputs,
    /// The block's number in the campaign, from 0.
    pub number: u64,
    /// Up to [`BLOCK_CASES`].
    pub length: usize,
}

impl Block {
    /// A whole block of aimed cases.
    pub fn new(function: &'static Function, seed: u64, number: u64) -> Self {
        Self { function, seed, inputs: Inputs::Aimed, number, length: BLOCK_CASES }
    }

    /// Most of the time of a fresh scene goes to mispredicted branches. Once the start of a campaign
    /// has tried the coarse combinations, most blocks repeat each scene with other last digits.
    pub(crate) fn repeats_scenes(self) -> bool {
        self.inputs == Inputs::Aimed
            && self.number >= FRESH_BLOCKS
            && !self.number.is_multiple_of(BLOCKS_PER_FRESH)
    }

    fn fill(self, oracle: Option<Oracle>, batch: &mut Batch, tally: Option<&mut Tally>) {
        let mut draw = Draw::new(self.seed, self.function.name, self.number);
        draw.oracle = oracle;
        self.function.fill(&mut draw, self, batch, tally);
    }

    /// The cases, as a request for Lean.
    pub fn request(self) -> Vec<f64> {
        let mut batch = Batch::default();
        self.fill(None, &mut batch, None);
        batch.request
    }

    /// The cases, one by one.
    pub fn cases(self) -> Vec<Case> {
        Case::split(self.function, &self.request())
    }
}

/// The cases that diverge in one way.
pub(super) struct Group {
    pub(super) count: u64,
    pub(super) first_case: u64,
    pub(super) witness: Witness,
}

/// What some blocks of one function showed. Its size does not grow with their number.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) compared: u64,
    pub(super) skipped: u64,
    /// A port died, hung or printed rubbish, so it is not asked again.
    pub(super) port_failed: bool,
    pub(super) groups: BTreeMap<Kind, Group>,
    tally: Tally,
}

impl Findings {
    pub(super) fn add(&mut self, other: Self) {
        self.compared += other.compared;
        self.skipped += other.skipped;
        self.port_failed |= other.port_failed;
        self.tally.add(&other.tally);
        other.groups.into_iter().for_each(|(kind, group)| self.group(kind, group));
    }

    fn group(&mut self, kind: Kind, new: Group) {
        match self.groups.entry(kind) {
            Entry::Vacant(entry) => drop(entry.insert(new)),
            Entry::Occupied(entry) => {
                let known = entry.into_mut();
                known.count += new.count;
                if new.first_case < known.first_case {
                    *known = Group { count: known.count, ..new };
                }
            }
        }
    }

    pub(super) fn report(&self, function: &Function, time: Duration) -> FunctionReport {
        FunctionReport {
            name: function.name.into(),
            cases: self.compared,
            skipped: self.skipped,
            seconds: time.as_secs_f64(),
            hits: self.tally.hits(function),
        }
    }

    /// Compares case by case. Each case comes with its number in the campaign.
    fn judge(
        &mut self,
        cases: Vec<(u64, Case)>,
        oracle: Oracle,
        subject: &Subject,
    ) -> Result<(), Error> {
        let (numbers, cases): (Vec<u64>, Vec<Case>) = cases.into_iter().unzip();
        let answers = subject.answers(&cases)?;
        for ((first_case, case), actual) in numbers.into_iter().zip(cases).zip(answers) {
            if matches!(actual, Answer::Unsupported) {
                self.skipped += 1;
                continue;
            }
            self.compared += 1;
            case.function.count(&case, &mut self.tally);
            let expected = oracle.answer(&case)?;
            if let Some((kind, _)) = compare(case.function, &expected, &actual) {
                self.port_failed |=
                    kind.class == Class::Crash && matches!(subject, Subject::Port(_));
                self.group(
                    kind,
                    Group { count: 1, first_case, witness: Witness { case, expected, actual } },
                );
            }
        }
        Ok(())
    }
}

impl Campaign {
    /// Runs blocks until this shard's `blocks` are all taken, or until `deadline`.
    pub(super) fn work(
        &self,
        state: &Progress,
        oracle: Oracle,
        blocks: u64,
        deadline: Instant,
    ) -> Result<Findings, Error> {
        let (function, entry) = (state.function, oracle.entry(state.function)?);
        let is_rust = matches!(self.subject, Subject::Rust);
        let stride = (self.subject.batch_cases() / BLOCK_CASES) as u64;
        let (mut findings, mut batch, mut reply) =
            (Findings::default(), Batch::default(), Vec::new());
        let mut tally = Tally::default();
        loop {
            let first = state.next.fetch_add(stride, Ordering::Relaxed);
            let mut doubtful = Vec::new();
            for number in (first..blocks.min(first + stride)).map(|own| self.shard.block(own)) {
                let before = number * BLOCK_CASES as u64;
                let length = (self.cases - before).min(BLOCK_CASES as u64) as usize;
                let block =
                    Block { function, seed: self.seed, inputs: self.inputs, number, length };
                tally.clear();
                if quietly(|| block.fill(None, &mut batch, is_rust.then_some(&mut tally))).is_err()
                {
                    // The mirror panicked, perhaps under a generator. Lean can stand in for it there.
                    block.fill(Some(oracle), &mut batch, None);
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
}
