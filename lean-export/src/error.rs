//! The error of this crate.

use std::io;
use std::path::{Path, PathBuf};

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
        /// The program's messages.
        output: String,
    },
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The path of the file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The built model does not load, or does not fit its caller.
    #[error("{0}")]
    Model(String),
}

/// Names the file in an I/O error.
pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::File { path: path.to_owned(), cause }
}
