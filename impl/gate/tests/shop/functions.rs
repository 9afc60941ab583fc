//! The shop's checked functions: one with Rust types, and one that is described at run time.

use fieldproof_cases::generate::batch::{Batch, Sample, Sampling};
use fieldproof_cases::generate::draw::Reference;
use fieldproof_cases::shape::{Field, Shape};
use fieldproof_cases::wire::Tag;
use fieldproof_cases::{Boundary, Checked, Draw, Function, Implementation, Refusal, Tally, record};

pub struct Local;

impl Tag for Local {
    type Refusal = &'static str;

    fn reason(refusal: &'static str) -> &'static str {
        refusal
    }
}

record! { struct Offer { price: f64, limit: f64 } }
record! { struct Capped { value: f64 } }

impl Checked for Capped {
    const NAME: &str = "capped";
    const RULES: &[&str] = &["Till.capped"];
    const EXAMPLES: &[(&str, &str)] = &[("above the limit", r#"{"price":12,"limit":10}"#)];
    type Tag = Local;
    type Params = ();
    type In = Offer;
    type Out = Self;

    fn call(_: &(), offer: &Offer) -> Result<Self, &'static str> {
        Ok(Self { value: crate::till::capped(offer.price, offer.limit) })
    }

    fn typical(draw: &mut Draw, _: &()) -> Offer {
        Offer { price: draw.uniform(0.0, 20.0), limit: draw.uniform(0.0, 20.0) }
    }

    const BOUNDARIES: &[Boundary<Self>] =
        &[("at the limit", |draw, _, it| it.price = draw.near(it.limit))];
}

/// A function from one double to another, which has no record types.
struct Unary(fn(f64) -> f64);

impl Implementation for Unary {
    fn check_params(&self, _: &[f64]) -> Result<(), Refusal> {
        Ok(())
    }

    fn call(&self, _: &[f64], input: &[f64], _: Option<&mut Tally>) -> Result<Vec<f64>, Refusal> {
        Ok(vec![self.0(input[0])])
    }

    fn to_boundary(&self, _: usize, _: &[f64], _: &[f64], _: &mut Draw) -> Option<Vec<f64>> {
        None
    }

    fn fill(&self, draw: &mut Draw, sampling: Sampling, batch: &mut Batch, _: Option<&mut Tally>) {
        batch.request.extend([0.0, sampling.cases as f64]);
        for price in (0..sampling.cases).map(|_| draw.uniform(0.0, 20.0)) {
            batch.request.push(price);
            batch.mirrored.extend([1.0, self.0(price)]);
        }
    }

    fn golden_inputs(&self, _: &dyn Reference) -> Result<Vec<Sample>, String> {
        let sample = |euros: u8| Sample {
            params: vec![0.0],
            input: vec![euros.into()],
            why: "whole".into(),
        };
        Ok((0..20).map(sample).collect())
    }
}

pub fn unary<'r>(
    name: &'r str,
    rules: &'r [&str],
    [input, output]: &'r [[Field; 1]; 2],
    code: fn(f64) -> f64,
) -> Function<'r> {
    Function {
        name,
        model: "Till",
        rules,
        params: Shape::Overrides(&[]),
        input: Shape::Record(input),
        output: Shape::Record(output),
        branches: Vec::new(),
        refusals: Vec::new(),
        boundaries: Vec::new(),
        implementation: Box::new(Unary(code)),
    }
}
