//! The inputs of a campaign: realistic ones, moved onto boundaries, and given special values.

use super::batch::{Batch, Inputs, Sampling};
use super::draw::{Draw, SPECIAL};
use crate::declaration::{Boundary, Checked, count};
use crate::params::Parameters;
use crate::tally::Tally;
use crate::wire::{Put, Wire, bits};

/// The cases that share their parameters, which Lean has to allocate.
const GROUP_CASES: usize = 16;

/// The last group of each run of this many has other parameters than the defaults.
const GROUPS_PER_VARIED: usize = 5;

/// The cases that share their parameters, where they all repeat one scene.
const REPEATED_GROUP_CASES: usize = 32;

/// The scenes that share a recipe, which keeps the generator's own branches predictable.
const RECIPE_SCENES: usize = 4;

/// How an input is perturbed after its boundary generators.
#[derive(Clone, Copy)]
enum Perturbation {
    OneSpecial,
    SomeSpecial,
    SomeZeros,
    OneRaw,
    AllRaw,
    OneWide,
    /// One double takes the size of another, which makes ties.
    Copy,
    /// Each double has one decimal, as people type them. That makes ties, and near misses.
    Decimals,
}

/// The likelier kinds are listed more than once.
#[rustfmt::skip]
const PERTURBATIONS: [Perturbation; 12] = {
    use Perturbation::*;
    [
        OneSpecial, OneSpecial, OneSpecial, SomeSpecial, SomeZeros, SomeZeros,
        OneRaw, AllRaw, OneWide, OneWide, Copy, Decimals,
    ]
};

/// How one input is made.
pub(crate) struct Recipe<'a, F: Checked> {
    boundaries: [Option<&'a Boundary<F>>; 2],
    perturbation: Option<Perturbation>,
}

impl<'a, F: Checked> Recipe<'a, F> {
    pub(crate) fn draw(draw: &mut Draw, boundaries: &'a [Boundary<F>], inputs: Inputs) -> Self {
        let (count, perturbation) = match inputs {
            Inputs::Uniform => (0, None),
            Inputs::Bits => (0, Some(Perturbation::AllRaw)),
            Inputs::Mixed if draw.one_in(3) => (draw.below(2), Some(draw.pick(&PERTURBATIONS))),
            Inputs::Mixed => (draw.pick(&[0, 1, 1, 1, 2]), None),
        };
        let pick = |slot| boundaries.get(draw.below(boundaries.len())).filter(|_| slot < count);
        Self { boundaries: [0, 1].map(pick), perturbation }
    }

    #[inline]
    pub(crate) fn apply(&self, draw: &mut Draw, params: &F::Params, input: &mut F::In) {
        for (_, apply) in self.boundaries.iter().flatten() {
            apply(draw, params, input);
        }
        if let Some(perturbation) = self.perturbation {
            perturb(draw, perturbation, input);
        }
    }
}

fn perturb<T>(draw: &mut Draw, perturbation: Perturbation, input: &mut impl Wire<T>) {
    // Files hold one NaN, so a case with another could not be replayed.
    let raw = |draw: &mut Draw| f64::from_bits(bits(f64::from_bits(draw.bits())));
    let one = match perturbation {
        Perturbation::OneSpecial => draw.pick(&SPECIAL),
        Perturbation::OneRaw => raw(draw),
        Perturbation::OneWide => {
            let magnitude = draw.magnitude(-64, 64);
            draw.signed(magnitude)
        }
        Perturbation::Copy => {
            let (index, mut copied) = (draw.below(input.count_doubles()), 0.0);
            input.with_double(index, |double| copied = *double);
            draw.signed(copied)
        }
        Perturbation::SomeSpecial => {
            return input.doubles(&mut |x| *x = [draw.pick(&SPECIAL), *x, *x, *x][draw.below(4)]);
        }
        Perturbation::SomeZeros => {
            return input.doubles(&mut |x| *x = draw.pick(&[0.0, -0.0, *x, *x]));
        }
        Perturbation::AllRaw => return input.doubles(&mut |x| *x = raw(draw)),
        Perturbation::Decimals => {
            return input.doubles(&mut |x| *x = (*x * 10.0) as i64 as f64 / 10.0);
        }
    };
    let index = draw.below(input.count_doubles());
    input.with_double(index, |double| *double = one);
}

/// Writes the inputs of a block into the batch. With a tally it also runs the Rust on them.
pub(crate) fn fill<F: Checked>(
    draw: &mut Draw,
    boundaries: &[Boundary<F>],
    sampling: Sampling,
    batch: &mut Batch,
    mut tally: Option<&mut Tally>,
) {
    let Sampling { inputs, cases, repeats_scenes } = sampling;
    let group_cases = if repeats_scenes { REPEATED_GROUP_CASES } else { GROUP_CASES };
    let mut drawn = Vec::with_capacity(group_cases);
    for (group, start) in (0..cases).step_by(group_cases).enumerate() {
        let mut params = F::Params::DEFAULTS;
        if inputs == Inputs::Mixed && (group + 1) % GROUPS_PER_VARIED == 0 {
            let (varied, overrides) = params.vary(draw);
            params = varied;
            batch.request.extend(overrides);
        } else {
            batch.request.push(0.0);
        }
        let group = Sampling { cases: group_cases.min(cases - start), ..sampling };
        batch.request.push(group.cases as f64);
        draw_inputs::<F>(draw, boundaries, group, &params, &mut drawn);
        // A pass of its own: reading an input just after it was written stalls the processor.
        for input in &drawn {
            input.put(&mut batch.request);
            if let Some(tally) = &mut tally {
                let result = F::call(&params, input);
                count::<F>(tally, &params, input, &result);
                batch.mirrored.push(f64::from(result.is_ok()));
                result.iter().for_each(|output| output.put(&mut batch.mirrored));
            }
        }
    }
}

/// Fills `drawn` with one group: fresh inputs, or one input repeated with other last digits.
fn draw_inputs<F: Checked>(
    draw: &mut Draw,
    boundaries: &[Boundary<F>],
    Sampling { inputs, cases, repeats_scenes }: Sampling,
    params: &F::Params,
    drawn: &mut Vec<F::In>,
) {
    let (scenes, repeats) = if repeats_scenes { (1, cases) } else { (cases, 1) };
    drawn.clear();
    for first in (0..scenes).step_by(RECIPE_SCENES) {
        let recipe = Recipe::<F>::draw(draw, boundaries, inputs);
        for _ in first..scenes.min(first + RECIPE_SCENES) {
            let start = drawn.len();
            drawn.resize(start + repeats, F::typical(draw, params));
            draw.repeat(&mut drawn[start..], |draw, input| {
                input.doubles(&mut |double| *double = draw.jitter(*double));
                recipe.apply(draw, params, input);
            });
        }
    }
}
