//! Compares the checked functions, or a port of them, with their Lean models.
//!
//! Each function is declared once, in [`registry`]. Its JSON form, its goldens, its campaigns and
//! its fuzz input all follow from that declaration.

pub mod campaign;
pub mod cases;
pub mod divergence;
pub mod fuzz;
pub mod golden;
pub mod named;
pub mod oracle;
pub mod port;
pub mod registry;
pub mod shadow;
pub mod subject;

mod generate;
mod shrink;

pub use cases::{Answer, Case};
pub use oracle::Oracle;
pub use registry::Function;
pub use subject::Subject;

/// The version of the JSON reports that can be read back.
pub const REPORT_FORMAT: u32 = 1;

/// Why a comparison could not be made. A divergence is a result, not an error.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Something that the user gave cannot be used.
    #[error("{0}")]
    Input(String),
    /// Lean's entry points and the registry do not fit together.
    #[error("{0}")]
    Bridge(String),
}
