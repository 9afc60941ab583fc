//! Chunks as the controller has them, and the counts of their verdicts over many steps.

use std::fmt;
use std::ops::AddAssign;

pub use fieldproof_onboard::chunk::*;
use serde::{Deserialize, Serialize};

/// The count of each verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// The steps whose command a chunk gave.
    pub steps: u64,
    /// The chunks that kept each rule.
    pub accepted: u64,
    /// The chunks that each of [`RULES`] refused.
    pub refused: [u64; RULES.len()],
    /// The chunks that came after their deadline.
    pub late: u64,
    /// The chunks that came after [`MAX_CHUNKS`] others.
    pub too_many: u64,
}

impl Counts {
    /// Counts the verdicts of one step.
    #[inline]
    pub fn count(&mut self, verdicts: &[Verdict]) {
        for verdict in verdicts {
            match *verdict {
                Verdict::Accepted { drives } => {
                    self.accepted += 1;
                    self.steps += u64::from(drives);
                }
                Verdict::Late => self.late += 1,
                Verdict::TooMany => self.too_many += 1,
                Verdict::Refused(refusal) => self.refused[refusal.rule as usize] += 1,
            }
        }
    }

    /// The count of all chunks that were proposed.
    pub fn proposed(&self) -> u64 {
        self.accepted + self.refused.iter().sum::<u64>() + self.late + self.too_many
    }

    /// Whether no chunk was proposed.
    pub fn is_empty(&self) -> bool {
        self.proposed() == 0
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, more: Self) {
        self.steps += more.steps;
        self.accepted += more.accepted;
        self.refused.iter_mut().zip(more.refused).for_each(|(sum, count)| *sum += count);
        self.late += more.late;
        self.too_many += more.too_many;
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} drove, {} accepted", self.steps, self.accepted)?;
        let refused = RULES.map(|rule| format!("refused for {rule:?}").to_lowercase());
        let unchecked = [("late".into(), self.late), ("too many".into(), self.too_many)];
        let others = refused.into_iter().zip(self.refused).chain(unchecked);
        let mut counted = others.filter(|&(_, count)| count > 0);
        counted.try_for_each(|(what, count)| write!(formatter, ", {count} {what}"))
    }
}
