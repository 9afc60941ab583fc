//! Generates the inputs of a checked function from its declaration.

pub mod batch;
pub mod draw;
pub(crate) mod golden;
pub(crate) mod mix;
