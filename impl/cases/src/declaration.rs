//! The one declaration of a checked function, from which its cases and its generators follow.

use crate::generate::draw::{Draw, SPECIAL};
use crate::params::Parameters;
use crate::tally::{MAX_BRANCHES, Tally};
use crate::wire::{Put, Refusal, Tag, Wire};

/// The declaration of a checked function that is written in Rust.
pub trait Checked: Sized + 'static {
    /// The name in files, and the name of its Lean entry point.
    const NAME: &str;
    /// The definitions that the entry point calls, without the namespace of the Lean library.
    const RULES: &[&str];
    /// The name of the model, where it is not the namespace of the first rule.
    const MODEL: Option<&str> = None;
    /// Worked examples, as a reason and the object under `in`. The goldens also put each special
    /// value into each double of the first.
    const EXAMPLES: &[(&str, &str)];
    /// The branches that a campaign should reach among the answered cases.
    const BRANCHES: &[Branch<Self>] = &[];
    /// Generators that move an input to where implementations differ. Each must take any input.
    const BOUNDARIES: &[Boundary<Self>] = &[];
    /// How the reason of each refusal starts.
    const REFUSALS: &[&str] = &[];
    /// How many golden cases each boundary gets. The rest of the file grows with it.
    const GOLDEN_DEPTH: u64 = 3;
    /// The special values for the first example. One with many doubles can afford only a few.
    const GOLDEN_SPECIALS: &[f64] = &SPECIAL;

    /// The [`Tag`] of the crate that declares the function.
    type Tag: Tag;
    /// The parameters of the model, or `()`.
    type Params: Parameters<Self::Tag>;
    /// The arguments besides the parameters, as a record.
    type In: Wire<Self::Tag>;
    /// The results, as a record.
    type Out: Wire<Self::Tag>;

    /// Calls the Rust mirror.
    fn call(p: &Self::Params, i: &Self::In) -> Result<Self::Out, <Self::Tag as Tag>::Refusal>;

    /// A realistic input.
    fn typical(draw: &mut Draw, p: &Self::Params) -> Self::In;

    /// Calls `add` with the reason and the input of each case that the goldens must list.
    fn edges(_add: impl FnMut(&str, Self::In)) {}

    /// All boundary generators. Override it to join [`Self::BOUNDARIES`] with shared ones.
    fn boundaries() -> Vec<Boundary<Self>> {
        Self::BOUNDARIES.to_vec()
    }

    /// How the reason of each refusal starts. Override it if [`Self::REFUSALS`] cannot list them.
    fn refusals() -> Vec<&'static str> {
        Self::REFUSALS.to_vec()
    }
}

/// The name of a branch, and a test of whether an answered case took it.
pub type Branch<F> =
    (&'static str, fn(&<F as Checked>::Params, &<F as Checked>::In, &<F as Checked>::Out) -> bool);

/// A name, and a generator that moves an input onto a threshold or into a rare corner.
/// The name seeds the generator's golden cases, and is their `why`.
pub type Boundary<F> =
    (&'static str, fn(&mut Draw, &<F as Checked>::Params, &mut <F as Checked>::In));

impl Draw<'_> {
    /// The result of a checked function, for a boundary whose threshold has to be computed.
    #[inline]
    pub fn ask<F: Checked>(&self, params: &F::Params, input: &F::In) -> Option<F::Out> {
        let Some(model) = self.model else { return F::call(params, input).ok() };
        let output =
            model.output(F::NAME, F::Out::SHAPE, &params.all_overrides(), &input.to_wire())?;
        Some(F::Out::take(&mut &output[..]))
    }
}

/// Counts the branches or the refusal of one call.
#[inline]
pub(crate) fn count<F: Checked>(
    tally: &mut Tally,
    params: &F::Params,
    input: &F::In,
    result: &Result<F::Out, <F::Tag as Tag>::Refusal>,
) {
    const { assert!(F::BRANCHES.len() <= MAX_BRANCHES) };
    match result {
        Ok(output) => {
            for (count, (_, taken)) in tally.branches.iter_mut().zip(F::BRANCHES) {
                *count += u64::from(taken(params, input, output));
            }
        }
        Err(refusal) => tally.count_refusal(&Refusal::of::<F::Tag>(*refusal), 1),
    }
}
