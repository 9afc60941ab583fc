//! The check of a model's parameters. It answers with all of them, so its first golden case holds
//! each default of the model.

use std::marker::PhantomData;

use fieldproof_checked::{Refusal, WellFormed};

use super::{Aim, Checked};
use crate::cases::decimal;
use crate::cases::shape::Shape;
use crate::generate::draw::{Draw, SPECIAL};
use crate::generate::params::{ModelParams, Overrides, Parameters, another};

pub(crate) struct ParamsCheck<P>(PhantomData<P>);

/// The parameters that are doubles.
fn doubles<P: ModelParams>() -> impl Iterator<Item = &'static str> {
    let fields = WellFormed::<P>::FIELDS.iter();
    fields.filter(|field| matches!(field.1, Shape::Double)).map(|field| field.0)
}

impl<P: ModelParams> Checked for ParamsCheck<P> {
    const NAME: &str = P::CHECK.0;
    const RULES: &[&str] = P::CHECK.1;
    const EXAMPLES: &[(&str, &str)] = &[("the defaults", "{}")];
    const GOLDEN_DEPTH: u64 = 1;
    type Params = ();
    type In = Overrides<WellFormed<P>>;
    type Out = P;

    fn call(_: &(), i: &Overrides<WellFormed<P>>) -> Result<P, Refusal> {
        Ok(*P::DEFAULTS.with(&i.0)?)
    }

    fn typical(draw: &mut Draw, _: &()) -> Overrides<WellFormed<P>> {
        let (name, shape) = draw.pick(WellFormed::<P>::FIELDS);
        let usual = match shape {
            Shape::Double => draw.pick(&[0.5, 0.5, 4.0, -4.0]),
            _ => 4.0,
        };
        Overrides::of(&[(name, another(draw, shape, usual, false))])
    }

    fn aims() -> Vec<Aim<Self>> {
        let at_bound = Aim::<Self>::new("a parameter at a bound of its check", |draw, _, i| {
            let name = doubles::<P>().nth(draw.below(doubles::<P>().count())).unwrap_or_default();
            let bound = P::BOUNDS.iter().find(|bound| bound.0 == name).map_or(0.0, |bound| bound.1);
            let bound = draw.pick(&[bound, bound, -0.0, f64::MAX, f64::MIN]);
            *i = Overrides::of(&[(name, draw.near(bound))]);
        });
        [at_bound].into_iter().chain(P::aims()).collect()
    }

    fn edges() -> Vec<(String, Overrides<WellFormed<P>>)> {
        let special = doubles::<P>().flat_map(|name| SPECIAL.map(|value| (name, value)));
        let bounds = P::BOUNDS.iter().flat_map(|&(name, bound)| {
            [bound, bound.next_down(), bound.next_up()].map(|value| (name, value))
        });
        let case = |(name, value)| {
            (format!("{name} is {}", decimal(value)), Overrides::of(&[(name, value)]))
        };
        special.chain(bounds).map(case).collect()
    }

    fn refusals() -> Vec<&'static str> {
        doubles::<P>().chain(P::REFUSALS.iter().copied()).collect()
    }
}
