//! Why edge costs could not be simulated, or many missions not be planned or driven.

use fieldproof_checked::Refusal;
use fieldproof_sim::OutOfRange;

use crate::traffic::BadScenario;
use crate::{BadParams, NotQueued};

/// Why there are no edge costs, no campaign or no evaluation. A mission that fails, or has no plan,
/// is a result instead.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// The parameters cannot be driven with.
    #[error(transparent)]
    Params(#[from] BadParams),
    /// The gain, a condition or a place is not one of the model's.
    #[error(transparent)]
    OutOfRange(#[from] OutOfRange),
    /// A drive's conditions are not those of the model.
    #[error(transparent)]
    NotQueued(#[from] NotQueued),
    /// The edge costs do not fit the map.
    #[error(transparent)]
    Route(#[from] fieldproof_route::Error),
    /// A checked function refused a path.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// A generated scenario does not fit its course.
    #[error(transparent)]
    Scenario(#[from] BadScenario),
    /// The policy will answer no more. See [`crate::Policy::has_given_up`].
    #[error("the policy has given up")]
    GivenUp,
    /// The shards that were merged are not all those of this evaluation.
    #[error("a drive is in none of the shares")]
    NotShared,
}
