//! The parameters of a model, and the checked function that judges them.

use std::marker::PhantomData;

use fieldproof_cases::generate::draw::SPECIAL;
use fieldproof_cases::params::{Overrides, Parameters, another, apply};
use fieldproof_cases::shape::{Field, Shape};
use fieldproof_cases::wire::Wire;
use fieldproof_cases::{Boundary, Checked, Draw, decimal};
use fieldproof_checked::{Refusal, WellFormed};

use crate::tag::Local;

/// The function of a mirror that accepts or refuses its parameters.
pub(crate) type Check<P> = fn(P) -> Result<WellFormed<P>, Refusal>;

/// The parameter struct of a model.
pub(crate) trait ModelParams: Wire<Local> + Copy {
    /// The name of the checked function that judges these parameters, and the rules that it runs.
    const FUNCTION: (&str, &[&str]);
    const CHECK: Check<Self>;
    const DEFAULTS: WellFormed<Self>;
    /// Sets that open branches which the defaults never take. A choice is given by its index.
    const PRESETS: &[&[(&str, f64)]] = &[];
    /// Bounds of the check other than 0 and infinity.
    const BOUNDS: &[(&str, f64)] = &[];
    /// How each refusal starts that does not start with the name of a double.
    const REFUSALS: &[&str] = &[];
    /// Generators for the bounds that depend on other parameters.
    const BOUNDARIES: &[Boundary<ParamsCheck<Self>>] = &[];
}

impl<P: ModelParams> Parameters<Local> for WellFormed<P> {
    const FIELDS: &[Field<'static>] = P::SHAPE.fields();
    const DEFAULTS: Self = P::DEFAULTS;
    const PRESETS: &[&[(&str, f64)]] = P::PRESETS;

    fn values(&self) -> Vec<f64> {
        let mut values = Vec::with_capacity(Self::FIELDS.len());
        self.put(&mut values);
        values
    }

    fn with(self, overrides: &[f64]) -> Result<Self, Refusal> {
        if overrides.len() == 1 {
            return P::CHECK(*self);
        }
        P::CHECK(P::take(&mut &apply(overrides, self.values())[..]))
    }

    fn defaults_of(draw: &Draw) -> Self {
        let defaults = draw.ask::<ParamsCheck<P>>(&(), &Overrides::of(&[]));
        defaults.and_then(|defaults| P::CHECK(defaults).ok()).unwrap_or(P::DEFAULTS)
    }
}

/// The check of a model's parameters. It answers with all of them, so its first golden case holds
/// each default of the model.
pub(crate) struct ParamsCheck<P>(PhantomData<P>);

/// Overrides any one parameter. A double gets a value near one of `sizes`.
pub(crate) fn one_override<P: Parameters<Local>>(draw: &mut Draw, sizes: &[f64]) -> Overrides<P> {
    let (name, shape) = draw.pick(P::FIELDS);
    let usual = if let Shape::Double = shape { draw.pick(sizes) } else { 4.0 };
    Overrides::of(&[(name, another(draw, shape, usual, false))])
}

/// The names of the parameters that are doubles.
fn doubles<P: ModelParams>() -> impl Iterator<Item = &'static str> {
    let fields = WellFormed::<P>::FIELDS.iter();
    fields.filter(|field| matches!(field.1, Shape::Double)).map(|field| field.0)
}

impl<P: ModelParams> Checked for ParamsCheck<P> {
    const NAME: &str = P::FUNCTION.0;
    const RULES: &[&str] = P::FUNCTION.1;
    const EXAMPLES: &[(&str, &str)] = &[("the defaults", "{}")];
    const GOLDEN_DEPTH: u64 = 1;
    type Tag = Local;
    type Params = ();
    type In = Overrides<WellFormed<P>>;
    type Out = P;

    fn call(_: &(), i: &Overrides<WellFormed<P>>) -> Result<P, Refusal> {
        Ok(*P::DEFAULTS.with(&i.0)?)
    }

    fn typical(draw: &mut Draw, _: &()) -> Self::In {
        one_override(draw, &[0.5, 0.5, 4.0, -4.0])
    }

    const BOUNDARIES: &[Boundary<Self>] =
        &[("a parameter at a bound of its check", |draw, _, i| {
            let name = doubles::<P>().nth(draw.below(doubles::<P>().count())).unwrap_or_default();
            let bound = P::BOUNDS.iter().find(|bound| bound.0 == name).map_or(0.0, |bound| bound.1);
            let bound = draw.pick(&[bound, bound, -0.0, f64::MAX, f64::MIN]);
            *i = Overrides::of(&[(name, draw.near(bound))]);
        })];

    fn boundaries() -> Vec<Boundary<Self>> {
        [Self::BOUNDARIES, P::BOUNDARIES].concat()
    }

    fn edges(mut add: impl FnMut(&str, Self::In)) {
        let special = doubles::<P>().flat_map(|name| SPECIAL.map(|value| (name, value)));
        let bounds = P::BOUNDS.iter().flat_map(|&(name, bound)| {
            [bound, bound.next_down(), bound.next_up()].map(|value| (name, value))
        });
        for (name, value) in special.chain(bounds) {
            add(&format!("{name} is {}", decimal(value)), Overrides::of(&[(name, value)]));
        }
    }

    fn refusals() -> Vec<&'static str> {
        doubles::<P>().chain(P::REFUSALS.iter().copied()).collect()
    }
}
