//! Which groups an observation has, and where each one lies in it.

use serde::{Deserialize, Serialize};

use super::observation::{self, CROP_SIDE, WAYPOINTS};
use super::{Error, Motion, Sight, expect_length};
use crate::{ActionKind, Drive, Params};

/// No value of an observation is larger in size.
const LARGEST: f32 = 1e6;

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
    /// What the potential depends on. It is for the critic alone.
    Critic,
    /// The vehicle's own state, and the flat policy's last action.
    FlatProprioception,
    /// The waypoints in metres, and the way and the time that are left.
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

    /// The length of each of its axes.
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

    /// Without a drive, it can write only the groups that a real vehicle has.
    fn write(
        self,
        sight: &Sight,
        motion: impl Fn() -> Motion,
        drive: Option<&Drive>,
        values: &mut [f32],
    ) -> Result<(), Error> {
        match (self, drive) {
            (Self::Proprioception, _) => {
                observation::proprioception(sight, motion(), sight.action, values)
            }
            (Self::Path, _) => observation::path(sight, values),
            (Self::MapCrop, _) => observation::map_crop(sight, values),
            (Self::Scan, _) => observation::scan(sight, values),
            (_, None) => return Err(Error::Simulated),
            (Self::FlatProprioception, Some(drive)) => {
                observation::proprioception(sight, motion(), drive.asked, values)
            }
            (Self::FlatPath, Some(drive)) => observation::flat_path(drive, values),
            (Self::FlatMapCrop, Some(drive)) => observation::flat_map_crop(drive, values),
            (Self::Critic, Some(drive)) => observation::critic(drive, values),
        }
        Ok(())
    }
}

/// Writes doubles as values of an observation. What is not known reads as 0.
#[inline]
pub(super) fn put<const N: usize>(values: &mut [f32], doubles: [f64; N]) {
    let single =
        |value: f64| if value.is_nan() { 0.0 } else { (value as f32).clamp(-LARGEST, LARGEST) };
    values.copy_from_slice(&doubles.map(single));
}

/// Some groups, one after another in a row of numbers. No other group is computed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    groups: Vec<(Group, usize)>,
    size: usize,
}

impl Layout {
    /// One or more different groups, for a vehicle.
    pub fn new(groups: &[Group], params: &Params) -> Result<Self, Error> {
        if groups.is_empty() || (1..groups.len()).any(|at| groups[..at].contains(&groups[at])) {
            return Err(Error::Groups);
        }
        let sized = |&group: &Group| (group, group.shape(params).iter().product());
        let groups: Vec<(Group, usize)> = groups.iter().map(sized).collect();
        Ok(Self { size: groups.iter().map(|(_, size)| size).sum(), groups })
    }

    /// Each group, with the count of its values.
    pub fn groups(&self) -> &[(Group, usize)] {
        &self.groups
    }

    /// The count of all values.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Writes what a vehicle observes now. Each value is finite, and it does not allocate.
    pub fn observe(&self, drive: &Drive, observation: &mut [f32]) -> Result<(), Error> {
        self.write(&drive.sight(), || drive.motion(), Some(drive), observation)
    }

    pub(crate) fn write(
        &self,
        sight: &Sight,
        motion: impl Fn() -> Motion,
        drive: Option<&Drive>,
        mut observation: &mut [f32],
    ) -> Result<(), Error> {
        expect_length("values of an observation", self.size, observation.len())?;
        for &(group, size) in &self.groups {
            let (values, rest) = observation.split_at_mut(size);
            group.write(sight, &motion, drive, values)?;
            observation = rest;
        }
        Ok(())
    }
}
