//! The gate: whether the Rust about to be merged still computes what the proved models say.
//!
//! Each step runs if it can, so that one run shows each cause. A step that cannot run has failed.
//! A project adds steps of its own with [`Gate::push`].

mod axioms;
pub(crate) mod finding;
pub(crate) mod mirrors;
pub(crate) mod step;
mod verify;

#[doc(hidden)]
pub use axioms::forbidden_words;
pub use finding::Finding;
pub use step::{Gate, Step};
pub use verify::verify;
