//! Covers an orchard aisle by aisle.
//!
//! The planner knows the [`Block`], and otherwise only what its scans have shown. It turns by the
//! [`ladder`], and where no turn fits it runs a hybrid A*, takes another aisle, or backs out.

mod belief;
mod block;
mod coverage;
mod distances;
mod driver;
mod grid;
mod ladder;
mod lattice;
mod ledger;
mod legs;
mod line;
mod order;
mod planner;
mod recovery;
mod space;
mod tracking;
mod turn;

pub use block::{Block, End, corners};
pub use coverage::Coverage;
pub use ladder::{Kind, Turn, ladder};
pub use legs::{Ending, Leg, Refused, Way, Why};
pub use order::{order, skip};
pub use space::{Barrier, Hit, PADDING_M};
pub use tracking::nose_offset_m;
pub use turn::{CLEARANCE_M, ENTRY_M, Refusal};
