//! Golden files: cases with the answers that Lean gave.

pub(crate) mod file;
mod refresh;
mod replay;

pub use file::{Located, read, render, stream};
pub use refresh::{Changed, Refreshed, generate, is_generated, recompute};
pub use replay::{Replay, replay};
