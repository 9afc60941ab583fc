//! Compares checked functions, or a port of them, with their Lean models.
//!
//! It works for any project: the functions come from a [`cases::Registry`], and the models from an
//! [`Oracle`]. It replays [`golden`] files, runs a [`campaign`] of generated cases, serves [`fuzz`]
//! targets, and checks the calls of a running system in a [`shadow`].

pub mod campaign;
mod error;
pub mod fuzz;
pub mod golden;
mod oracle;
pub mod port;
pub mod shadow;
mod shrink;
pub mod subject;

pub use error::Error;
pub use fieldproof_cases::{self as cases, Answer, Case, Function, divergence};
pub use oracle::Oracle;
pub use subject::Subject;
