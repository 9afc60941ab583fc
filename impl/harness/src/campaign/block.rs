//! A block of generated cases, which is the unit of work of a campaign.

use fieldproof_cases::generate::batch::{Batch, Inputs, Sampling};
use fieldproof_cases::generate::draw::{Draw, Reference};
use fieldproof_cases::{Case, Function, Tally};

use crate::subject::BLOCK_CASES;

/// In the first blocks of a campaign, each case is a scene of its own.
const FRESH_BLOCKS: u64 = 512;

/// Of this many later blocks, one has no repeated scenes. A prime gives shards equal shares.
const BLOCKS_PER_FRESH: u64 = 7;

/// One block of the generated cases of a campaign.
#[derive(Clone, Copy)]
pub struct Block<'r> {
    /// The function of the cases.
    pub function: &'r Function<'r>,
    /// The seed of the campaign.
    pub seed: u64,
    /// The distribution of the inputs.
    pub inputs: Inputs,
    /// The block's number in the campaign, from 0.
    pub number: u64,
    /// The count of cases, up to [`BLOCK_CASES`].
    pub length: usize,
}

impl<'r> Block<'r> {
    /// A whole block of mixed inputs.
    pub fn new(function: &'r Function<'r>, seed: u64, number: u64) -> Self {
        Self { function, seed, inputs: Inputs::Mixed, number, length: BLOCK_CASES }
    }

    /// Most of the time of a fresh scene goes to mispredicted branches. Once the start of a campaign
    /// has tried the coarse combinations, most blocks repeat each scene with other last digits.
    fn repeats_scenes(self) -> bool {
        self.inputs == Inputs::Mixed
            && self.number >= FRESH_BLOCKS
            && !self.number.is_multiple_of(BLOCKS_PER_FRESH)
    }

    /// Makes `batch` hold the cases. With a tally it also runs the function's own code on them.
    pub(super) fn fill(
        self,
        model: Option<&dyn Reference>,
        batch: &mut Batch,
        tally: Option<&mut Tally>,
    ) {
        let Self { function, seed, inputs, number, length } = self;
        let sampling = Sampling { inputs, cases: length, repeats_scenes: self.repeats_scenes() };
        let mut draw = Draw::new(seed, function.name, number, model);
        batch.request.clear();
        batch.mirrored.clear();
        function.implementation.fill(&mut draw, sampling, batch, tally);
    }

    /// The cases, as a request for Lean.
    pub fn request(self) -> Vec<f64> {
        let mut batch = Batch::default();
        self.fill(None, &mut batch, None);
        batch.request
    }

    /// The cases, one by one.
    pub fn cases(self) -> Vec<Case<'r>> {
        Case::split(self.function, &self.request())
    }
}
