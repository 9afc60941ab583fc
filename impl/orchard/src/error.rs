//! The error of this crate.

/// Why an orchard cannot be driven at all.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    OutOfRange(#[from] fieldproof_sim::OutOfRange),
    #[error(transparent)]
    Unfit(#[from] fieldproof_onboard::orchard::Unfit),
    #[error(transparent)]
    NotTaken(#[from] fieldproof_onboard::controller::NotTaken),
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
