//! The gate, and the steps that it adds for a user's own parameters and map.

pub mod hypotheses;

pub use fieldproof_gate::gate::*;
