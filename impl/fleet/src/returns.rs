//! The reward of a mission, term by term.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

use crate::StepReward;

const UNSHAPED: &str = "unshaped";

/// Each term of the reward, summed without a discount. It is written as an object with their names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "BTreeMap<String, f64>")]
pub struct Returns {
    /// The sum of each term, in the order of [`StepReward::NAMES`].
    pub parts: [f64; StepReward::NAMES.len()],
    /// The sum of all terms but the shaping, which is what an evaluation reports.
    pub unshaped: f64,
}

impl Returns {
    /// The sum of the term with one of [`StepReward::NAMES`].
    pub fn of(&self, name: &str) -> Option<f64> {
        Some(self.parts[StepReward::NAMES.iter().position(|&known| known == name)?])
    }

    #[inline]
    pub(crate) fn add(&mut self, reward: &StepReward) {
        self.parts.iter_mut().zip(reward.parts()).for_each(|(sum, part)| *sum += part);
        self.unshaped += reward.total - reward.shaping;
    }
}

impl Serialize for Returns {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let parts = StepReward::NAMES.into_iter().zip(self.parts);
        serializer.collect_map(parts.chain([(UNSHAPED, self.unshaped)]))
    }
}

impl TryFrom<BTreeMap<String, f64>> for Returns {
    type Error = String;

    fn try_from(sums: BTreeMap<String, f64>) -> Result<Self, String> {
        let read = |name| sums.get(name).copied().ok_or(format!("the term {name} is missing"));
        let mut returns = Self { unshaped: read(UNSHAPED)?, ..Self::default() };
        for (part, name) in returns.parts.iter_mut().zip(StepReward::NAMES) {
            *part = read(name)?;
        }
        Ok(returns)
    }
}
