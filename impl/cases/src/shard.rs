//! One machine's part of a campaign.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The largest number of shards in one campaign.
const MAX_SHARDS: u64 = 65_536;

/// Shard `I/N` runs each `N`-th block, from the `I`-th on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Shard {
    number: u64,
    count: u64,
}

impl Default for Shard {
    fn default() -> Self {
        Self { number: 1, count: 1 }
    }
}

impl Shard {
    /// How many of a campaign's blocks are this shard's.
    pub fn share(self, blocks: u64) -> u64 {
        blocks.saturating_sub(self.number - 1).div_ceil(self.count)
    }

    /// The number in the campaign of one of this shard's blocks.
    pub fn block(self, own: u64) -> u64 {
        own * self.count + self.number - 1
    }

    /// Each shard of the same campaign.
    pub fn all(self) -> impl Iterator<Item = Self> {
        (1..=self.count).map(move |number| Self { number, ..self })
    }

    /// This shard's index in the campaign, from 0.
    pub fn index(self) -> u64 {
        self.number - 1
    }

    /// How many shards the campaign has.
    pub fn count(self) -> u64 {
        self.count
    }
}

impl FromStr for Shard {
    type Err = String;

    /// Job matrices count from 0 or from 1, so `0/N` is another name of `N/N`.
    fn from_str(text: &str) -> Result<Self, String> {
        let parse = |number: &str| number.trim().parse().ok();
        match text.split_once('/').and_then(|(i, n)| parse(i).zip(parse(n))) {
            Some((number, count @ 1..=MAX_SHARDS)) if number <= count => {
                Ok(Self { number: if number == 0 { count } else { number }, count })
            }
            _ => Err(format!("a shard is I/N, with I from 1 to N and N from 1 to {MAX_SHARDS}")),
        }
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.number, self.count)
    }
}
