//! Tours, legs and prepared paths.

pub mod gtsp;
pub mod tour;
