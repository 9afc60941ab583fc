//! The inputs of a golden file. Lean computes each threshold, so they do not depend on the Rust.

use std::collections::HashSet;

use super::batch::{Inputs, Sample};
use super::draw::{Draw, Reference};
use super::mix::Recipe;
use crate::declaration::{Boundary, Checked};
use crate::json::{object, parse, print::decimal};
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
    let mut selection = Selection { boundaries, model, defaults, cases: Vec::new() };
    for &(why, json) in F::EXAMPLES {
        let example =
            example::<F>(why, json).map_err(|cause| format!("example `{why}`: {cause}"))?;
        selection.cases.push(example);
    }
    for (why, input) in F::edges() {
        selection.push(&[0.0], &input, why);
    }
    selection.special_values();
    selection.thresholds();
    selection.mixed();
    selection.drop_repeats();
    let usual = selection.cases.iter().filter(|case| case.params.len() == 1).count();
    selection.other_params();
    selection.drop_repeats();
    // At least three cases in four keep the default parameters.
    selection.cases.truncate(usual + usual / 3);
    Ok(selection.cases)
}

fn example<F: Checked>(why: &str, json: &str) -> Result<Sample, String> {
    let read = |given: object::Object| {
        parse::arguments(Shape::Overrides(F::Params::FIELDS), F::In::SHAPE, given)
    };
    let (params, input) = object::whole(json, "`in`", read)?;
    F::Params::DEFAULTS.with(&params).map_err(|_| "its parameters are ill-formed")?;
    Ok(Sample { params, input, why: why.into() })
}

impl<'a, F: Checked> Selection<'a, F> {
    fn draw(&self, purpose: &str, index: u64) -> Draw<'a> {
        Draw::new(0, &format!("{} {purpose}", F::NAME), index, Some(self.model))
    }

    fn push(&mut self, overrides: &[f64], input: &F::In, why: String) {
        self.cases.push(Sample { params: overrides.to_vec(), input: input.to_wire(), why });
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
        let parts = F::In::SHAPE.parts(&example);
        for (index, part) in
            parts.iter().filter(|part| matches!(part.shape, Shape::Double)).enumerate()
        {
            for &special in F::GOLDEN_SPECIALS {
                let mut input = F::In::take(&mut &example[..]);
                input.with_double(index, |double| *double = special);
                self.push(&[0.0], &input, format!("{} is {}", part.path, decimal(special)));
            }
        }
    }

    /// Each boundary, on its threshold and on both neighbouring doubles.
    fn thresholds(&mut self) {
        for boundary in self.boundaries {
            for repeat in 0..F::GOLDEN_DEPTH {
                self.threshold(boundary, repeat, &[0.0], self.defaults);
            }
        }
    }

    fn threshold(
        &mut self,
        boundary: &Boundary<F>,
        repeat: u64,
        overrides: &[f64],
        params: F::Params,
    ) {
        for (ulps, side) in [(0, ""), (-1, ", 1 ULP below"), (1, ", 1 ULP above")] {
            let mut draw = self.draw(boundary.name, repeat);
            draw.ulps = Some(ulps);
            let mut input = F::typical(&mut draw, &params);
            (boundary.apply)(&mut draw, &params, &mut input);
            self.push(overrides, &input, format!("{}{side}", boundary.name));
        }
    }

    fn mixed(&mut self) {
        for index in 0..MIXED_CASES * F::GOLDEN_DEPTH {
            for (inputs, why) in [(Inputs::Uniform, "realistic"), (Inputs::Mixed, "mixed")] {
                let mut draw = self.draw(why, index);
                let input = Recipe::draw(&mut draw, self.boundaries, inputs)
                    .input(&mut draw, &self.defaults);
                self.push(&[0.0], &input, why.into());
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
            if let Ok(params) = self.defaults.with(&overrides) {
                self.boundaries
                    .iter()
                    .for_each(|boundary| self.threshold(boundary, index, &overrides, params));
            }
        }
        for index in 0..MIXED_CASES / 2 * F::GOLDEN_DEPTH {
            let mut draw = self.draw("other parameters", index);
            let (params, overrides) = self.defaults.vary(&mut draw);
            let inputs = draw.pick(&[Inputs::Uniform, Inputs::Mixed]);
            let input = Recipe::draw(&mut draw, self.boundaries, inputs).input(&mut draw, &params);
            self.push(&overrides, &input, "other parameters".into());
        }
    }
}
