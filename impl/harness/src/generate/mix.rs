//! The inputs of a campaign: realistic ones, moved onto thresholds, and spoiled.

use super::draw::{Draw, SPECIAL};
use super::params::Parameters;
use crate::campaign::{Block, Inputs, Tally};
use crate::cases::bits;
use crate::cases::wire::Wire;
use crate::registry::{Aim, Checked};

/// The cases that share their parameters, which Lean has to allocate.
const GROUP_CASES: usize = 16;

/// The last group of each run of this many has other parameters than the defaults.
const GROUPS_PER_VARIED: usize = 5;

/// The same where they are all one scene.
const REPEATED_GROUP_CASES: usize = 32;

/// The scenes that share a recipe, which keeps the generator's own branches predictable.
const RECIPE_SCENES: usize = 4;

/// What happens to an input after its aims.
#[derive(Clone, Copy)]
enum Spoil {
    Nothing,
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

const SPOILS: [Spoil; 12] = {
    use Spoil::*;
    [
        OneSpecial,
        OneSpecial,
        OneSpecial,
        SomeSpecial,
        SomeZeros,
        SomeZeros,
        OneRaw,
        AllRaw,
        OneWide,
        OneWide,
        Copy,
        Decimals,
    ]
};

/// How one input is made.
pub(crate) struct Recipe<'a, F: Checked> {
    aims: [Option<&'a Aim<F>>; 2],
    spoil: Spoil,
}

impl<'a, F: Checked> Recipe<'a, F> {
    pub(crate) fn draw(draw: &mut Draw, aims: &'a [Aim<F>], inputs: Inputs) -> Self {
        let (count, spoil) = match inputs {
            Inputs::Uniform => (0, Spoil::Nothing),
            Inputs::Bits => (0, Spoil::AllRaw),
            Inputs::Aimed if draw.one_in(3) => (draw.below(2), draw.pick(&SPOILS)),
            Inputs::Aimed => (draw.pick(&[0, 1, 1, 1, 2]), Spoil::Nothing),
        };
        Self {
            aims: [0, 1].map(|slot| aims.get(draw.below(aims.len())).filter(|_| slot < count)),
            spoil,
        }
    }

    pub(crate) fn input(&self, draw: &mut Draw, params: &F::Params) -> F::In {
        let mut input = F::typical(draw, params);
        self.apply(draw, params, &mut input);
        input
    }

    #[inline]
    fn apply(&self, draw: &mut Draw, params: &F::Params, input: &mut F::In) {
        for aim in self.aims.iter().flatten() {
            (aim.apply)(draw, params, input);
        }
        if !matches!(self.spoil, Spoil::Nothing) {
            spoil(draw, self.spoil, input);
        }
    }
}

fn spoil(draw: &mut Draw, spoil: Spoil, input: &mut impl Wire) {
    // Files hold one NaN, so a case with another could not be replayed.
    let raw = |draw: &mut Draw| f64::from_bits(bits(f64::from_bits(draw.bits())));
    let one = match spoil {
        Spoil::Nothing => return,
        Spoil::OneSpecial => draw.pick(&SPECIAL),
        Spoil::OneRaw => raw(draw),
        Spoil::OneWide => {
            let magnitude = draw.magnitude(-64, 64);
            draw.signed(magnitude)
        }
        Spoil::Copy => {
            let (index, mut copied) = (draw.below(count_doubles(input)), 0.0);
            with_double(input, index, |double| copied = *double);
            draw.signed(copied)
        }
        Spoil::SomeSpecial => {
            return input.doubles(&mut |x| *x = [draw.pick(&SPECIAL), *x, *x, *x][draw.below(4)]);
        }
        Spoil::SomeZeros => return input.doubles(&mut |x| *x = draw.pick(&[0.0, -0.0, *x, *x])),
        Spoil::AllRaw => return input.doubles(&mut |x| *x = raw(draw)),
        Spoil::Decimals => return input.doubles(&mut |x| *x = (*x * 10.0) as i64 as f64 / 10.0),
    };
    let index = draw.below(count_doubles(input));
    with_double(input, index, |double| *double = one);
}

#[inline]
pub(crate) fn count_doubles(input: &mut impl Wire) -> usize {
    let mut count = 0;
    input.doubles(&mut |_| count += 1);
    count
}

#[inline]
pub(crate) fn with_double(input: &mut impl Wire, index: usize, mut visit: impl FnMut(&mut f64)) {
    let mut position = 0;
    input.doubles(&mut |double| {
        if position == index {
            visit(double);
        }
        position += 1;
    });
}

/// The buffers of one block of a campaign, kept from block to block.
#[derive(Default)]
pub(crate) struct Batch {
    /// The cases, as a request for Lean.
    pub(crate) request: Vec<f64>,
    /// The reply that Lean must give if the Rust is right.
    pub(crate) mirrored: Vec<f64>,
}

/// Writes the inputs of a block into the batch. With a tally it also runs the Rust on them.
pub(crate) fn fill<F: Checked>(
    draw: &mut Draw,
    aims: &[Aim<F>],
    block: Block,
    batch: &mut Batch,
    mut tally: Option<&mut Tally>,
) {
    let (inputs, cases) = (block.inputs, block.length);
    let group_cases = if block.repeats_scenes() { REPEATED_GROUP_CASES } else { GROUP_CASES };
    let mut drawn = Vec::with_capacity(group_cases);
    batch.request.clear();
    batch.mirrored.clear();
    for (group, start) in (0..cases).step_by(group_cases).enumerate() {
        let mut params = F::Params::DEFAULTS;
        if inputs == Inputs::Aimed && (group + 1) % GROUPS_PER_VARIED == 0 {
            let (varied, overrides) = params.vary(draw);
            params = varied;
            batch.request.extend(overrides);
        } else {
            batch.request.push(0.0);
        }
        let count = group_cases.min(cases - start);
        batch.request.push(count as f64);
        let repeats = if block.repeats_scenes() { count } else { 1 };
        draw_inputs(draw, aims, inputs, &params, count / repeats, repeats, &mut drawn);
        // A pass of its own: reading an input just after it was written stalls the processor.
        for input in &drawn {
            input.put(&mut batch.request);
            if let Some(tally) = &mut tally {
                let result = F::call(&params, input);
                tally.count::<F>(&params, input, &result);
                result.is_ok().put(&mut batch.mirrored);
                result.iter().for_each(|output| output.put(&mut batch.mirrored));
            }
        }
    }
}

/// Makes `drawn` hold some scenes, each some times over with other last digits.
fn draw_inputs<F: Checked>(
    draw: &mut Draw,
    aims: &[Aim<F>],
    inputs: Inputs,
    params: &F::Params,
    scenes: usize,
    repeats: usize,
    drawn: &mut Vec<F::In>,
) {
    drawn.clear();
    for first in (0..scenes).step_by(RECIPE_SCENES) {
        let recipe = Recipe::draw(draw, aims, inputs);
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
