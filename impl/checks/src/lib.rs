//! What the checker needs to know of this project: the declaration and the Lean entry point of each
//! checked function, and the [`trust`] text of the audit.
//!
//! Nothing here runs Lean, so the C library and the parameter files can use the declarations too.

mod named;
mod params;
mod registry;
mod tag;
pub mod trust;

use include_dir::{Dir, include_dir};

pub use named::Named;
pub use registry::registry;
pub use tag::Local;

/// The Lean modules that serve each checked function. `Bridge/Entries.lean` lists them.
pub static ENTRY_POINTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/lean");

/// The entry points that inline into C functions too long for the highest level of optimisation.
pub const LARGE_ENTRY_POINTS: &[&str] = &["Bridge.Guard", "Bridge.Chain"];
