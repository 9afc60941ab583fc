//! The versions of the rules by which a map is built.

/// Which version's rules the lines of a map follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edition {
    Current,
    /// The rules of version 0.1.0: neighbours have a line each, and fewer places are reached.
    First,
}
