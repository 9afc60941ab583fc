//! Counts how often the cases of one function took each branch and met each refusal.

use serde::{Deserialize, Serialize};

use crate::wire::Refusal;

/// The most branches that one function may declare.
pub(crate) const MAX_BRANCHES: usize = 32;

/// The count of one branch or refusal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hit {
    /// The name of the branch, or `refused: ` and the start of a reason.
    pub name: String,
    /// How many compared cases reached the branch or refusal.
    pub count: u64,
}

/// The branches and refusals that a function's own implementation has reached.
#[derive(Clone, Default)]
pub struct Tally {
    /// The count of each branch, in the order of their declaration.
    pub branches: [u64; MAX_BRANCHES],
    refusals: Vec<(Refusal, u64)>,
}

impl Tally {
    /// Adds `times` to the count of a refusal.
    #[inline]
    pub fn count_refusal(&mut self, refusal: &Refusal, times: u64) {
        // Most reasons are constants, whose addresses are quicker to compare than their text.
        let is_same = |known: &Refusal| std::ptr::eq(&*known.0, &*refusal.0) || known == refusal;
        match self.refusals.iter_mut().find(|known| is_same(&known.0)) {
            Some((_, count)) => *count += times,
            None => self.refusals.push((refusal.clone(), times)),
        }
    }

    /// Sets each count to 0.
    pub fn clear(&mut self) {
        self.branches.fill(0);
        self.refusals.clear();
    }

    /// Adds the counts of other cases of the same function.
    pub fn add(&mut self, other: &Self) {
        self.branches.iter_mut().zip(other.branches).for_each(|(count, more)| *count += more);
        other.refusals.iter().for_each(|(refusal, times)| self.count_refusal(refusal, *times));
    }

    /// Each declared branch and refusal with its count, then each refusal that was not declared.
    pub fn hits(&self, branches: &[&str], refusals: &[&str]) -> Vec<Hit> {
        let refused = |reason: &str, count| Hit { name: format!("refused: {reason}"), count };
        let counted = branches.iter().zip(self.branches);
        let mut hits: Vec<Hit> =
            counted.map(|(&name, count)| Hit { name: name.into(), count }).collect();
        let first_refusal = hits.len();
        hits.extend(refusals.iter().map(|start| refused(start, 0)));
        let mut met = Vec::from_iter(self.refusals.iter().map(|(it, count)| (&*it.0, *count)));
        met.sort_unstable();
        for (reason, count) in met {
            match refusals.iter().position(|start| reason.starts_with(start)) {
                Some(index) => hits[first_refusal + index].count += count,
                None => hits.push(refused(reason, count)),
            }
        }
        hits
    }
}
