//! The simulated orchard: its trees, a run of the vehicle's controller in it, and that run's judge,
//! report and picture. It also writes a block as masks for Nav2.
//!
//! ```
//! use fieldproof_orchard::{Block, Orchard, Settings, cover};
//!
//! let block = Block { aisles: 3, row_length_m: 12.0, ..Block::default() };
//! let (report, ()) = cover(&Orchard { block, ..Orchard::default() }, &Settings::default(), ())?;
//! assert_eq!((report.covered, report.figures.contacts), (3, 0));
//! # Ok::<(), fieldproof_orchard::Error>(())
//! ```

mod error;
mod judge;
mod machine;
pub mod masks;
mod picture;
pub mod report;
mod run;
mod trial;
mod world;

pub use error::Error;
pub use fieldproof_onboard::orchard::{
    Barrier, Block, End, Hit, Kind, Refusal, Turn, nose_offset_m, order, skip,
};
pub use machine::{Machine, ladder};
pub use report::Report;
pub use run::{Settings, cover, cover_until};
pub use trial::Trial;
pub use world::{LongLine, Orchard, StrayTree};
