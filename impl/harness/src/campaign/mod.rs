//! A differential campaign: generated cases, answered by Lean and by the subject.
//!
//! Cases come in blocks. A block follows from the seed, the function and its own number alone, so
//! threads and shards only decide who runs it.

mod block;
mod findings;
mod report;
mod run;

pub use block::Block;
pub use fieldproof_cases::Shard;
pub use fieldproof_cases::generate::batch::Inputs;
pub use report::{FunctionReport, Report};
pub use run::Campaign;
