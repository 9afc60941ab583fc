//! The error of this crate.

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
