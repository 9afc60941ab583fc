//! Judges a user's own parameters and map against what the theorems assume.

mod hypothesis;
mod rewards;
mod vehicle;

use fieldproof_fleet::Params;
use fieldproof_map::Map;

pub use self::hypothesis::{Hypothesis, lapsed_theorems};
use self::rewards::{checkpoints, crop, failures, progress};
pub use self::vehicle::CONTRACT_THEOREMS;
use self::vehicle::{clearances, contract, gear, link, width};

/// Each hypothesis beyond the modules' own checks.
pub fn all(params: &Params, map: &Map) -> Vec<Hypothesis> {
    let of_vehicle =
        [contract(params, map), link(params), width(params), clearances(params, map), gear(params)];
    let of_rewards =
        [failures(params), crop(params), progress(params), checkpoints(params, &map.fields)];
    of_vehicle.into_iter().chain(of_rewards).collect()
}
