//! The errors of episodes and environments.

use fieldproof_checked::Refusal;
use fieldproof_fleet::{BadParams, OutOfRange, observation};

/// Why there is no episode, or no step.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// The parameters cannot be driven with.
    #[error(transparent)]
    Params(#[from] BadParams),
    /// A setting, or a place, is not one of the model's.
    #[error(transparent)]
    OutOfRange(#[from] OutOfRange),
    /// A mission that was asked for has no plan.
    #[error(transparent)]
    Route(#[from] fieldproof_route::Error),
    /// A checked function refused a path, or the reward of a step.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// There is nothing to draw from.
    #[error("no field of this split or list has a mission that can be driven")]
    NoMissions,
    /// The groups, or the length of a slice, do not fit.
    #[error(transparent)]
    Layout(#[from] observation::Error),
    /// A step was asked for before the first episode, or after the last step of one.
    #[error("no episode is under way: call reset first")]
    NotReset,
}
