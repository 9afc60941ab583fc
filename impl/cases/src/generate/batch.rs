//! What a generator is asked for, and what it delivers.

use serde::{Deserialize, Serialize};

/// The distribution of generated inputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Inputs {
    /// Realistic values, thresholds, special values, raw bits and other parameters.
    #[default]
    #[serde(rename = "aimed")]
    Mixed,
    /// Realistic values alone, as a baseline.
    Uniform,
    /// Raw bits alone, as a baseline.
    Bits,
}

/// Which cases a batch is to hold.
#[derive(Clone, Copy)]
pub struct Sampling {
    /// The distribution of the inputs.
    pub inputs: Inputs,
    /// How many cases to generate.
    pub cases: usize,
    /// Whether each scene (a drawn input) is repeated with other last digits, which is faster.
    pub repeats_scenes: bool,
}

/// The buffers of one block of a campaign, kept from block to block.
#[derive(Default)]
pub struct Batch {
    /// The cases, as a request for Lean: groups of overrides, a count of cases, and their inputs.
    pub request: Vec<f64>,
    /// The reply that Lean must give if the code is right: 1 and the output, or 0, for each case.
    pub mirrored: Vec<f64>,
}

/// The input of a golden case.
pub struct Sample {
    /// The overrides of the parameters.
    pub params: Vec<f64>,
    /// The arguments besides the parameters.
    pub input: Vec<f64>,
    /// The reason why the golden file holds the case.
    pub why: String,
}
