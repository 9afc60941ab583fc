//! The skill that covers an orchard aisle by aisle. See [`Controller::cover`](crate::Controller::cover).
//!
//! The planner knows the [`Block`], and otherwise only what its scans have shown. It turns by the
//! [`ladder`], and where no turn fits it runs a hybrid A*, takes another aisle, or backs out.

mod belief;
mod block;
mod coverage;
mod distances;
mod driver;
mod ladder;
mod lattice;
mod ledger;
mod legs;
mod line;
mod order;
mod planner;
mod recovery;
mod schedule;
mod space;
mod tracking;
mod turn;

pub(crate) use belief::Belief;
pub use block::{Block, End, PADDING_M, Unfit, corners};
pub use coverage::Coverage;
pub(crate) use coverage::LegAnswer;
pub use ladder::{Kind, Turn, ladder};
pub use legs::{Approach, Leg, Refused, RefusedKind};
pub use order::{order, skip};
pub use space::{Barrier, Hit};
pub use tracking::nose_offset_m;
pub use turn::{CLEARANCE_M, ENTRY_M, Refusal};
