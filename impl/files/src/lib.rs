//! Reads inputs of bounded size, and writes outputs so that no slip, full disk or kill loses a file.
//!
//! The module that writes an output declares its [`Kind`], and asks [`check_outputs`] before its work.

mod checksum;
mod draft;
pub mod format;
pub mod html;
mod input;
mod kind;
mod spool;
pub mod words;

pub use checksum::Placement;
pub use draft::{Draft, replace};
pub use input::{limit_size, open, read_bytes, read_input, read_report, read_text};
pub use kind::{Kind, Output, check_outputs};
pub use spool::{Block, Spool};
