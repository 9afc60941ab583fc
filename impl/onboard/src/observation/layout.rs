//! Which groups an observation has, and where each one lies in it.

use serde::{Deserialize, Serialize};

use super::Observation;
use super::groups::{self, CROP_SIDE, LARGEST, WAYPOINTS};
use crate::decision::ActionKind;
use crate::params::Params;

/// Why an observation cannot be laid out.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// A layout has no group, or one twice.
    #[error("an observation needs one or more groups, and each of them once")]
    Groups,
    /// A group needs what this vehicle does not know.
    #[error("a vehicle has no group critic, and flat_map_crop only if it knows the soil water")]
    Unknown,
    /// A slice has the wrong length.
    #[error("expected {expected} {what}, but got {given}")]
    #[expect(missing_docs, reason = "the message says what they are")]
    Length { what: &'static str, expected: usize, given: usize },
}

/// Accepts a slice of `what` that has the expected length.
pub fn expect_length(what: &'static str, expected: usize, given: usize) -> Result<(), Error> {
    if expected == given { Ok(()) } else { Err(Error::Length { what, expected, given }) }
}

/// A part of an observation. `docs/python.md` lists the values of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Group {
    /// The vehicle's own state, and its last final command.
    Proprioception,
    /// The waypoints as directions and logarithms of distances, and the reference driver's command.
    Path,
    /// The ground round the vehicle.
    MapCrop,
    /// The ranges that the shield reads.
    Scan,
    /// What the shaping potential depends on. It is for the critic alone.
    Critic,
    /// The vehicle's own state, and the flat policy's last action.
    FlatProprioception,
    /// The waypoints in metres, and the distance and the time that are left.
    FlatPath,
    /// The ground round the vehicle, and the water in the soil.
    FlatMapCrop,
}

impl Group {
    /// All groups of a kind of policy.
    pub fn usual(action: ActionKind) -> [Self; 5] {
        use Group::*;
        match action {
            ActionKind::Residual => [Proprioception, Path, MapCrop, Scan, Critic],
            ActionKind::Flat => [FlatProprioception, FlatPath, FlatMapCrop, Scan, Critic],
        }
    }

    /// The length of each of the group's axes.
    pub fn shape(self, params: &Params) -> Vec<usize> {
        match self {
            Self::Proprioception | Self::FlatProprioception => vec![13],
            Self::Path => vec![WAYPOINTS * 8 + 8],
            Self::FlatPath => vec![WAYPOINTS * 7 + 5],
            Self::MapCrop => vec![4, CROP_SIDE, CROP_SIDE],
            Self::FlatMapCrop => vec![5, CROP_SIDE, CROP_SIDE],
            Self::Scan => vec![params.vehicle.scan.beams],
            Self::Critic => vec![2],
        }
    }

    /// The least and the largest that a value can be.
    pub fn bounds(self, params: &Params) -> [f32; 2] {
        match self {
            Self::MapCrop => [0.0, 1.0],
            Self::FlatMapCrop => [0.0, 2.0],
            Self::Scan => [0.0, params.vehicle.scan.reach_m as f32],
            Self::Critic => [0.0, LARGEST],
            _ => [-LARGEST, LARGEST],
        }
    }
}

/// Some groups, one after another in a row of numbers. No other group is computed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    groups: Vec<(Group, usize)>,
}

impl Layout {
    /// The layout of one or more different groups, for a vehicle.
    pub fn new(groups: &[Group], params: &Params) -> Result<Self, Error> {
        if groups.is_empty() || (1..groups.len()).any(|at| groups[..at].contains(&groups[at])) {
            return Err(Error::Groups);
        }
        let sized = |&group: &Group| (group, group.shape(params).iter().product());
        Ok(Self { groups: groups.iter().map(sized).collect() })
    }

    /// Each group, with the count of its values.
    pub fn groups(&self) -> &[(Group, usize)] {
        &self.groups
    }

    /// The count of all values.
    pub fn size(&self) -> usize {
        self.groups.iter().map(|(_, size)| size).sum()
    }

    /// Writes what a vehicle observes now. Each value is finite, and it does not allocate.
    pub fn write(&self, seen: &Observation, row: &mut [f32]) -> Result<(), Error> {
        self.write_with_critic(seen, || None, row)
    }

    /// Writes an observation for training, in which the critic's two values come from the truth.
    pub fn write_with_critic(
        &self,
        seen: &Observation,
        critic: impl Fn() -> Option<[f64; 2]>,
        mut row: &mut [f32],
    ) -> Result<(), Error> {
        expect_length("values of an observation", self.size(), row.len())?;
        for &(group, size) in &self.groups {
            let values;
            (values, row) = row.split_at_mut(size);
            match group {
                Group::Proprioception => groups::proprioception(seen, seen.last_action(), values),
                Group::Path => groups::path(seen, values),
                Group::MapCrop => groups::map_crop(seen, values),
                Group::Scan => groups::scan(seen, values),
                Group::Critic => groups::put(values, critic().ok_or(Error::Unknown)?),
                Group::FlatProprioception => {
                    groups::proprioception(seen, seen.navigator.last_flat_action, values);
                }
                Group::FlatPath => groups::flat_path(seen, values),
                Group::FlatMapCrop => {
                    let soil_water = seen.auxiliary.soil_water().ok_or(Error::Unknown)?;
                    groups::flat_map_crop(seen, soil_water, values);
                }
            }
        }
        Ok(())
    }
}
