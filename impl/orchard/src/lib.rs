//! Covers an orchard aisle by aisle, on the fleet's control step and through its shield.
//!
//! The planner knows the [`Block`], and otherwise only what its scans have shown. It turns by the
//! [`ladder`], and where no turn fits it searches, takes another aisle, or backs out.
//!
//! ```
//! use fieldproof_orchard::{Block, Orchard, Settings, cover};
//!
//! let block = Block { aisles: 3, row_length_m: 12.0, ..Block::default() };
//! let (report, ()) = cover(&Orchard { block, ..Orchard::default() }, &Settings::default(), ())?;
//! assert_eq!((report.covered, report.figures.contacts), (3, 0));
//! # Ok::<(), fieldproof_orchard::Error>(())
//! ```

mod block;
mod distances;
mod driver;
mod grid;
mod judge;
mod ladder;
mod lattice;
mod ledger;
mod line;
mod machine;
pub mod masks;
mod mission;
mod order;
mod picture;
mod planner;
mod recovery;
pub mod report;
mod space;
mod tracking;
mod trial;
mod turn;
mod world;

pub use block::{Block, End};
pub use ladder::{Kind, Turn, ladder};
pub use machine::{Machine, PADDING_M};
pub use mission::{Settings, cover, cover_until};
pub use order::{order, skip};
pub use report::Report;
pub use space::{Barrier, Hit};
pub use tracking::nose_offset_m;
pub use trial::Trial;
pub use turn::{CLEARANCE_M, ENTRY_M, Refusal};
pub use world::{LongLine, Orchard, StrayTree};

/// Why an orchard cannot be driven at all.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    OutOfRange(#[from] fieldproof_sim::OutOfRange),
    #[error(
        "block.pitch_m is {pitch_m}, but the padded machine and a tree line need {needed_m:.2}"
    )]
    Narrow { pitch_m: f64, needed_m: f64 },
    #[error("block.headland_m is {headland_m}, but the machine needs {needed_m:.2} to leave a row")]
    Shallow { headland_m: f64, needed_m: f64 },
    #[error(
        "long_lines.after_aisle is {after}, but no tree line follows that aisle: there are {aisles}, counted from 0"
    )]
    NoSuchLine { after: usize, aisles: usize },
    #[error("the stray tree at ({x}, {y}) stands where the machine starts, or within its padding")]
    OnTheStart { x: f64, y: f64 },
    #[error(transparent)]
    Params(#[from] fieldproof_fleet::BadParams),
    #[error(transparent)]
    Refused(#[from] fieldproof_checked::Refusal),
}
