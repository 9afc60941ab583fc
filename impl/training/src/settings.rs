//! What a user chooses of the episodes.

use std::num::NonZero;

use fieldproof_checked::reward::{self, Variant};
use fieldproof_checked::shaping;
use fieldproof_fleet::{ActionKind, Params, Stages};
use fieldproof_map::Map;
use fieldproof_map::splits::Split;
use fieldproof_sim::Conditions;
use fieldproof_sim::params::within;
use serde::Deserialize;

use crate::{Error, Group};

/// An episode fails this far outside the corridor, unless the parameters say otherwise.
const LOST_M: f64 = 10.0;

/// How much of a mission an episode is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extent {
    /// Up to 300 m of one leg.
    Segment,
    /// A whole mission, from home to home.
    Mission,
}

/// The missions that episodes are drawn from.
#[derive(Clone, Debug, PartialEq)]
pub enum Missions {
    /// Each field of a split alone.
    Split(Split),
    /// Each field of the map alone.
    EachField,
    /// The listed missions, each by the indices of its fields.
    Listed(Vec<Vec<usize>>),
}

impl Missions {
    pub(crate) fn of(&self, map: &Map) -> Vec<Vec<usize>> {
        let alone = (0..map.fields.len()).map(|field| vec![field]);
        match self {
            Self::Split(split) => alone.filter(|it| map.fields[it[0]].split == *split).collect(),
            Self::EachField => alone.collect(),
            Self::Listed(missions) => missions.clone(),
        }
    }
}

/// How episodes are drawn and rewarded. The defaults are those that a residual policy trains with.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// Whether an episode is a segment or a whole mission.
    pub extent: Extent,
    /// The missions that episodes are drawn from.
    pub missions: Missions,
    /// What an action means.
    pub action: ActionKind,
    /// How much of an action applies, from 0 to 1.
    pub gain: f64,
    /// Whether the shield and the guard are in the chain.
    pub stages: Stages,
    /// The groups of an observation, in their order.
    pub groups: Vec<Group>,
    /// A variant of the reward, in place of the one in the parameters.
    pub reward: Option<Variant>,
    /// Whether the residual variant has its shaping term. A validation leaves it out.
    pub shaping: bool,
    /// Each episode draws its soil water from this range.
    pub soil_water: [f64; 2],
    /// Whether the sensors have noise, and the drive-by-wire half of its spread.
    pub noise: bool,
    /// Truncates an episode before its own time limit does.
    pub max_steps: Option<NonZero<u64>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            extent: Extent::Segment,
            missions: Missions::Split(Split::Train),
            action: ActionKind::Residual,
            gain: 1.0,
            stages: Stages::Shielded,
            groups: Group::usual(ActionKind::Residual).into(),
            reward: None,
            shaping: true,
            soil_water: [0.5, 1.3],
            noise: true,
            max_steps: None,
        }
    }
}

impl Settings {
    /// The parameters that episodes are driven with, unless a setting is out of range.
    pub fn applied_to(&self, params: &Params) -> Result<Params, Error> {
        within("gain", self.gain, 0.0..=1.0)?;
        for soil_water in self.soil_water {
            Conditions { soil_water, ..Conditions::DRY }.check()?;
        }
        within("the least soil_water", self.soil_water[0], 0.0..=self.soil_water[1])?;
        let mut params = *params;
        params.task.lost_m.get_or_insert(LOST_M);
        let variant = self.reward.unwrap_or(params.reward.variant);
        params.reward = reward::check(reward::Params { variant, ..*params.reward })?;
        if !self.shaping {
            params.shaping =
                shaping::check(shaping::Params { cost_per_step: 0.0, ..*params.shaping })?;
        }
        params.check()?;
        Ok(params)
    }
}
