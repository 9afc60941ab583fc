//! The bridge to Lean: finds or installs the pinned toolchain, builds the models natively, loads
//! them into this process, and lists what is proved about them.
//!
//! Nothing here needs Lean at compile time. All building happens in the user's cache, never beside
//! the sources, and each result is kept under a hash of what it was built from.

mod error;
mod files;
mod install;
pub mod inventory;
mod model;
mod package;
mod process;
mod toolchain;
mod workspace;

pub use error::Error;
pub use files::Files;
pub use inventory::Inventory;
pub use model::{Doubles, Model};
pub use package::Package;
pub use toolchain::Settings;
pub use workspace::Lean;
