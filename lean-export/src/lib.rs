//! The bridge to Lean: finds or installs the pinned toolchain, builds the models natively, loads
//! them into this process, and lists what is proved about them.
//!
//! Nothing here needs Lean at compile time. All building happens in the user's cache, never beside
//! the sources, and each result is kept under a hash of what it was built from.

mod files;
mod install;
pub mod inventory;
mod model;
mod process;
mod toolchain;
mod workshop;

use std::io;
use std::path::{Path, PathBuf};

pub use files::Files;
pub use inventory::Inventory;
pub use model::{Doubles, Model};
pub use toolchain::Settings;
pub use workshop::{Lean, is_model};

/// Why Lean could not do what was asked.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is no toolchain of the pinned version.
    #[error("Lean {version} is not available: {cause}")]
    NoLean {
        /// The pinned version.
        version: String,
        /// What was tried.
        cause: String,
    },
    /// A program failed, such as Lean on a broken proof.
    #[error("{task} failed:\n{output}")]
    Failed {
        /// What the program was to do.
        task: String,
        /// Its messages.
        output: String,
    },
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The built model does not load, or does not fit its caller.
    #[error("{0}")]
    Model(String),
}

/// Names the file in an I/O error.
fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::File { path: path.to_owned(), cause }
}
