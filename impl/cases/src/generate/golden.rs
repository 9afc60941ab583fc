//! The inputs of a golden file. Lean computes each threshold, so they do not depend on the Rust.

use std::collections::HashSet;

use super::batch::{Inputs, Sample};
use super::draw::{Draw, Reference};
use super::mix::Recipe;
use crate::declaration::{Boundary, Checked};
use crate::json::{object::whole, parse::arguments, print::decimal};
use crate::params::Parameters;
use crate::shape::Shape;
use crate::wire::{Put, Wire, bits};

/// Mixed and realistic cases for each unit of a function's `GOLDEN_DEPTH`.
const MIXED_CASES: u64 = 20;

/// Each case has a stream of its own, so that a new boundary or example leaves the others as they are.
struct Selection<'a, F: Checked> {
    boundaries: &'a [Boundary<F>],
    model: &'a dyn Reference,
    defaults: F::Params,
    cases: Vec<Sample>,
}

/// The cases, each with the reason why it is there.
pub(crate) fn inputs<F: Checked>(
    boundaries: &[Boundary<F>],
    model: &dyn Reference,
) -> Result<Vec<Sample>, String> {
    let defaults = F::Params::defaults_of(&Draw::new(0, "", 0, Some(model)));
    let mut selection = Selection::<F> { boundaries, model, defaults, cases: Vec::new() };
    for &(why, json) in F::EXAMPLES {
        selection.example(why, json).map_err(|cause| format!("example `{why}`: {cause}"))?;
    }
    F::edges(|why, input| selection.push(&[0.0], &input, why));
    selection.special_values();
    for boundary in boundaries {
        for repeat in 0..F::GOLDEN_DEPTH {
            selection.threshold(boundary, repeat, &[0.0], defaults);
        }
    }
    selection.mixed();
    selection.drop_repeats();
    let usual = selection.cases.iter().filter(|case| case.params.len() == 1).count();
    selection.other_params();
    selection.drop_repeats();
    // At least three cases in four keep the default parameters.
    selection.cases.truncate(usual + usual / 3);
    Ok(selection.cases)
}

impl<'a, F: Checked> Selection<'a, F> {
    fn draw(&self, purpose: &str, index: u64) -> Draw<'a> {
        Draw::new(0, &format!("{} {purpose}", F::NAME), index, Some(self.model))
    }

    fn push(&mut self, params: &[f64], input: &F::In, why: &str) {
        self.cases.push(Sample { params: params.into(), input: input.to_wire(), why: why.into() });
    }

    fn example(&mut self, why: &str, json: &str) -> Result<(), String> {
        let shape = Shape::Overrides(F::Params::FIELDS);
        let (params, input) = whole(json, "`in`", |given| arguments(shape, F::In::SHAPE, given))?;
        F::Params::DEFAULTS.with(&params).map_err(|_| "its parameters are ill-formed")?;
        self.cases.push(Sample { params, input, why: why.into() });
        Ok(())
    }

    /// An input as a campaign would draw it.
    fn random_input(&self, draw: &mut Draw, inputs: Inputs, params: &F::Params) -> F::In {
        let recipe = Recipe::<F>::draw(draw, self.boundaries, inputs);
        let mut input = F::typical(draw, params);
        recipe.apply(draw, params, &mut input);
        input
    }

    fn drop_repeats(&mut self) {
        let mut seen = HashSet::<Vec<u64>>::new();
        self.cases.retain(|it| {
            seen.insert(it.params.iter().chain(&it.input).map(|&x| bits(x)).collect())
        });
    }

    /// Each special value in each double of the first example.
    fn special_values(&mut self) {
        let Some(example) = self.cases.first().filter(|_| !F::EXAMPLES.is_empty()) else {
            return;
        };
        let example = example.input.clone();
        let mut doubles = F::In::SHAPE.parts(&example);
        doubles.retain(|part| matches!(part.shape, Shape::Double));
        for (index, part) in doubles.iter().enumerate() {
            for &special in F::GOLDEN_SPECIALS {
                let mut input = F::In::take(&mut &example[..]);
                input.with_double(index, |double| *double = special);
                self.push(&[0.0], &input, &format!("{} is {}", part.path, decimal(special)));
            }
        }
    }

    /// A boundary, on its threshold and on both neighbouring doubles.
    fn threshold(&mut self, boundary: &Boundary<F>, repeat: u64, overrides: &[f64], p: F::Params) {
        let (name, apply) = boundary;
        for (ulps, side) in [(0, ""), (-1, ", 1 ULP below"), (1, ", 1 ULP above")] {
            let mut draw = self.draw(name, repeat);
            draw.ulps = Some(ulps);
            let mut input = F::typical(&mut draw, &p);
            apply(&mut draw, &p, &mut input);
            self.push(overrides, &input, &format!("{name}{side}"));
        }
    }

    fn mixed(&mut self) {
        for index in 0..MIXED_CASES * F::GOLDEN_DEPTH {
            for (inputs, why) in [(Inputs::Uniform, "realistic"), (Inputs::Mixed, "mixed")] {
                let input = self.random_input(&mut self.draw(why, index), inputs, &self.defaults);
                self.push(&[0.0], &input, why);
            }
        }
    }

    /// Each boundary under each preset, then random parameters.
    fn other_params(&mut self) {
        if F::Params::FIELDS.is_empty() {
            return;
        }
        for (index, preset) in (0..).zip(F::Params::PRESETS) {
            let overrides = F::Params::named(preset);
            let Ok(params) = self.defaults.with(&overrides) else { continue };
            for boundary in self.boundaries {
                self.threshold(boundary, index, &overrides, params);
            }
        }
        for index in 0..MIXED_CASES / 2 * F::GOLDEN_DEPTH {
            let mut draw = self.draw("other parameters", index);
            let (params, overrides) = self.defaults.vary(&mut draw);
            let inputs = draw.pick(&[Inputs::Uniform, Inputs::Mixed]);
            let input = self.random_input(&mut draw, inputs, &params);
            self.push(&overrides, &input, "other parameters");
        }
    }
}
