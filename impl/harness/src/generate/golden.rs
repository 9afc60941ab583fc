//! The inputs of a golden file. Lean computes each threshold, so they do not depend on the Rust.

use std::collections::HashSet;

use super::draw::Draw;
use super::mix::{Recipe, with_double};
use super::params::Parameters;
use crate::campaign::Inputs;
use crate::cases::shape::Shape;
use crate::cases::wire::Wire;
use crate::cases::{decimal, parse_input};
use crate::registry::{Aim, Checked};
use crate::{Case, Error, Function, Oracle};

/// Mixed and realistic cases for each unit of a function's `GOLDEN_DEPTH`.
const MIXED_CASES: u64 = 20;

/// Each case has a stream of its own, so that a new aim or example leaves the others as they are.
struct Selection<'a, F: Checked> {
    function: &'static Function,
    aims: &'a [Aim<F>],
    oracle: Oracle,
    defaults: F::Params,
    cases: Vec<(Case, String)>,
}

/// The cases, each with the reason why it is there.
pub(crate) fn inputs<F: Checked>(
    function: &'static Function,
    aims: &[Aim<F>],
    oracle: Oracle,
) -> Result<Vec<(Case, String)>, Error> {
    let mut selection =
        Selection { function, aims, oracle, defaults: F::Params::DEFAULTS, cases: Vec::new() };
    selection.defaults = F::Params::defaults_of(&selection.draw("", 0));
    for (why, json) in F::EXAMPLES {
        let case = parse_input(function, json)
            .map_err(|cause| Error::Bridge(format!("example `{why}`: {cause}")))?;
        selection.cases.push((case, why.to_string()));
    }
    for (why, input) in F::edges() {
        selection.push(&[0.0], &input, why);
    }
    selection.special_values();
    selection.thresholds();
    selection.mixed();
    selection.drop_repeats();
    let usual = selection.cases.iter().filter(|(case, _)| case.uses_defaults()).count();
    selection.other_params();
    selection.drop_repeats();
    // At least three cases in four keep the default parameters.
    selection.cases.truncate(usual + usual / 3);
    Ok(selection.cases)
}

impl<F: Checked> Selection<'_, F> {
    fn draw(&self, purpose: &str, index: u64) -> Draw {
        let mut draw = Draw::new(0, &format!("{} {purpose}", F::NAME), index);
        draw.oracle = Some(self.oracle);
        draw
    }

    fn push(&mut self, overrides: &[f64], input: &F::In, why: String) {
        let case =
            Case { function: self.function, params: overrides.to_vec(), input: input.to_wire() };
        self.cases.push((case, why));
    }

    fn drop_repeats(&mut self) {
        let mut seen = HashSet::new();
        self.cases.retain(|(case, _)| seen.insert(case.key()));
    }

    /// Each special value in each double of the first example.
    fn special_values(&mut self) {
        let Some((example, _)) = self.cases.first().filter(|_| !F::EXAMPLES.is_empty()) else {
            return;
        };
        let example = example.input.clone();
        let parts = F::In::SHAPE.parts(&example);
        for (index, part) in
            parts.iter().filter(|part| matches!(part.shape, Shape::Double)).enumerate()
        {
            for &special in F::GOLDEN_SPECIALS {
                let mut input = F::In::take(&mut &example[..]);
                with_double(&mut input, index, |double| *double = special);
                self.push(&[0.0], &input, format!("{} is {}", part.path, decimal(special)));
            }
        }
    }

    /// Each aim, on its threshold and on both neighbouring doubles.
    fn thresholds(&mut self) {
        for aim in self.aims {
            for repeat in 0..F::GOLDEN_DEPTH {
                self.threshold(aim, repeat, &[0.0], self.defaults);
            }
        }
    }

    fn threshold(&mut self, aim: &Aim<F>, repeat: u64, overrides: &[f64], params: F::Params) {
        for (ulps, side) in [(0, ""), (-1, ", 1 ULP below"), (1, ", 1 ULP above")] {
            let mut draw = self.draw(aim.name, repeat);
            draw.ulps = Some(ulps);
            let mut input = F::typical(&mut draw, &params);
            (aim.apply)(&mut draw, &params, &mut input);
            self.push(overrides, &input, format!("{}{side}", aim.name));
        }
    }

    fn mixed(&mut self) {
        for index in 0..MIXED_CASES * F::GOLDEN_DEPTH {
            for (inputs, why) in [(Inputs::Uniform, "realistic"), (Inputs::Aimed, "mixed")] {
                let mut draw = self.draw(why, index);
                let input =
                    Recipe::draw(&mut draw, self.aims, inputs).input(&mut draw, &self.defaults);
                self.push(&[0.0], &input, why.into());
            }
        }
    }

    /// Each aim under each preset, then random parameters.
    fn other_params(&mut self) {
        if F::Params::FIELDS.is_empty() {
            return;
        }
        for (index, preset) in (0..).zip(F::Params::PRESETS) {
            let overrides = F::Params::named(preset);
            if let Ok(params) = self.defaults.with(&overrides) {
                self.aims.iter().for_each(|aim| self.threshold(aim, index, &overrides, params));
            }
        }
        for index in 0..MIXED_CASES / 2 * F::GOLDEN_DEPTH {
            let mut draw = self.draw("other parameters", index);
            let (params, overrides) = self.defaults.vary(&mut draw);
            let inputs = draw.pick(&[Inputs::Uniform, Inputs::Aimed]);
            let input = Recipe::draw(&mut draw, self.aims, inputs).input(&mut draw, &params);
            self.push(&overrides, &input, "other parameters".into());
        }
    }
}
