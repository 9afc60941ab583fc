//! How often the cases of one function took each branch and met each refusal.

use fieldproof_checked::Refusal;

use super::Hit;
use crate::Function;
use crate::registry::Checked;

/// The most branches that one function may declare.
const MAX_BRANCHES: usize = 32;

/// Counts from the answers of the Rust mirror.
#[derive(Clone, Default)]
pub struct Tally {
    branches: [u64; MAX_BRANCHES],
    refusals: Vec<(&'static str, u64)>,
}

impl Tally {
    #[inline]
    pub(crate) fn count<F: Checked>(
        &mut self,
        params: &F::Params,
        input: &F::In,
        result: &Result<F::Out, Refusal>,
    ) {
        const { assert!(F::BRANCHES.len() <= MAX_BRANCHES) };
        match result {
            Ok(output) => {
                for (count, (_, taken)) in self.branches.iter_mut().zip(F::BRANCHES) {
                    *count += u64::from(taken(params, input, output));
                }
            }
            Err(refusal) => self.refused(refusal.reason(), 1),
        }
    }

    fn refused(&mut self, reason: &'static str, times: u64) {
        // By address, which is quick. Two copies of one text meet again in `hits`.
        match self.refusals.iter_mut().find(|known| std::ptr::eq(known.0, reason)) {
            Some((_, count)) => *count += times,
            None => self.refusals.push((reason, times)),
        }
    }

    pub(super) fn clear(&mut self) {
        self.branches.fill(0);
        self.refusals.clear();
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.branches.iter_mut().zip(other.branches).for_each(|(count, more)| *count += more);
        other.refusals.iter().for_each(|&(reason, times)| self.refused(reason, times));
    }

    /// Each declared branch and refusal with its count, then each refusal that was not declared.
    pub fn hits(&self, function: &Function) -> Vec<Hit> {
        let refusal = |reason: &str, count| Hit { name: format!("refused: {reason}"), count };
        let branches = function.branches.iter().zip(self.branches);
        let mut hits: Vec<Hit> =
            branches.map(|(&name, count)| Hit { name: name.into(), count }).collect();
        hits.extend(function.refusals.iter().map(|start| refusal(start, 0)));
        let mut met = self.refusals.clone();
        met.sort_unstable();
        for (reason, count) in met {
            match function.refusals.iter().position(|start| reason.starts_with(start)) {
                Some(index) => hits[function.branches.len() + index].count += count,
                None => hits.push(refusal(reason, count)),
            }
        }
        hits
    }
}
