//! Checked functions and their cases, for any project. Nothing here runs Lean or another program.
//!
//! A function is declared once, as a [`Checked`], and a [`Registry`] lists a project's functions.
//! The JSON form of its cases and the generators of their inputs follow from the declaration. A
//! function without Rust types supplies an [`Implementation`] instead.

mod case;
mod columns;
mod declaration;
pub mod divergence;
mod function;
pub mod generate;
mod json;
mod line;
mod lines;
pub mod params;
mod registry;
pub mod shape;
mod shard;
mod tally;
mod typed;
pub mod wire;

pub use case::{Answer, Case};
pub use declaration::{Boundary, Branch, Checked};
pub use function::{Function, Implementation, RefusedRow};
pub use generate::draw::Draw;
pub use json::object::excerpt;
pub use json::parse::parse_value;
pub use json::print::{Style, decimal, print_value};
pub use line::{Line, parse_reply};
pub use lines::Lines;
pub use registry::Registry;
pub use shard::Shard;
pub use tally::{Hit, Tally};
pub use wire::{Refusal, bits};
