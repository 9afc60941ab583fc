//! Turns the declaration of a function in Rust into a [`Function`].

use crate::columns;
use crate::declaration::{Boundary, Checked, count};
use crate::function::{Function, Implementation, RefusedRow};
use crate::generate::batch::{Batch, Sample, Sampling};
use crate::generate::draw::{Draw, Reference};
use crate::generate::{golden, mix};
use crate::params::Parameters;
use crate::shape::Shape;
use crate::tally::Tally;
use crate::wire::{Put, Refusal, Wire};

impl Function<'_> {
    /// The function that `F` declares.
    pub fn of<F: Checked>() -> Self {
        let boundaries = F::boundaries();
        let namespace = F::RULES.first().and_then(|rule| rule.split('.').next());
        Self {
            name: F::NAME,
            model: F::MODEL.or(namespace).unwrap_or(F::NAME),
            rules: F::RULES,
            params: Shape::Overrides(F::Params::FIELDS),
            input: F::In::SHAPE,
            output: F::Out::SHAPE,
            branches: F::BRANCHES.iter().map(|branch| branch.0).collect(),
            refusals: F::refusals(),
            boundaries: boundaries.iter().map(|boundary| boundary.0).collect(),
            implementation: Box::new(Typed::<F>(boundaries)),
        }
    }
}

struct Typed<F: Checked>(Vec<Boundary<F>>);

fn params<F: Checked>(overrides: &[f64]) -> Result<F::Params, Refusal> {
    F::Params::DEFAULTS.with(overrides).map_err(Refusal::of::<F::Tag>)
}

impl<F: Checked> Implementation for Typed<F> {
    fn check_params(&self, overrides: &[f64]) -> Result<(), Refusal> {
        params::<F>(overrides).map(drop)
    }

    fn call(
        &self,
        overrides: &[f64],
        mut input: &[f64],
        tally: Option<&mut Tally>,
    ) -> Result<Vec<f64>, Refusal> {
        let (params, input) = (params::<F>(overrides)?, F::In::take(&mut input));
        let result = F::call(&params, &input);
        if let Some(tally) = tally {
            count::<F>(tally, &params, &input, &result);
        }
        result.map(|output| output.to_wire()).map_err(Refusal::of::<F::Tag>)
    }

    fn call_columns(
        &self,
        overrides: &[f64],
        input: &[&[f64]],
        output: &mut [&mut [f64]],
    ) -> Result<(), RefusedRow> {
        columns::call::<F>(&params::<F>(overrides).map_err(|refusal| (0, refusal))?, input, output)
    }

    fn to_boundary(
        &self,
        index: usize,
        overrides: &[f64],
        mut input: &[f64],
        draw: &mut Draw,
    ) -> Option<Vec<f64>> {
        let mut input = F::In::take(&mut input);
        let (_, apply) = self.0.get(index)?;
        apply(draw, &params::<F>(overrides).ok()?, &mut input);
        Some(input.to_wire())
    }

    fn fill(
        &self,
        draw: &mut Draw,
        sampling: Sampling,
        batch: &mut Batch,
        tally: Option<&mut Tally>,
    ) {
        mix::fill::<F>(draw, &self.0, sampling, batch, tally);
    }

    fn golden_inputs(&self, model: &dyn Reference) -> Result<Vec<Sample>, String> {
        golden::inputs::<F>(&self.0, model)
    }
}
