//! The parameters of a model: their overrides, and random sets of them.

use std::marker::PhantomData;

use fieldproof_checked::{Refusal, WellFormed};

use super::draw::{Draw, TINY};
use crate::cases::shape::{Field, Shape};
use crate::cases::wire::Wire;
use crate::registry::{Aim, ParamsCheck};

/// How many random sets may be ill-formed before the defaults serve.
const MAX_TRIES: usize = 16;

/// The parameter struct of a model.
pub(crate) trait ModelParams: Wire + Copy {
    /// The name of the checked function that judges these parameters, and the rules that it runs.
    const CHECK: (&str, &[&str]);
    const DEFAULTS: WellFormed<Self>;
    /// Sets that open branches which the defaults never take. A choice is given by its index.
    const PRESETS: &[&[(&str, f64)]] = &[];
    /// Bounds of the check other than 0 and infinity.
    const BOUNDS: &[(&str, f64)] = &[];
    /// How each refusal starts that does not start with the name of a double.
    const REFUSALS: &[&str] = &[];

    fn check(self) -> Result<WellFormed<Self>, Refusal>;

    /// Aims at the bounds that depend on other parameters.
    fn aims() -> Vec<Aim<ParamsCheck<Self>>> {
        Vec::new()
    }
}

/// What a checked function takes as parameters: those of its model, or none.
pub(crate) trait Parameters: Copy + 'static {
    const FIELDS: &[Field];
    const DEFAULTS: Self;
    const PRESETS: &[&[(&str, f64)]] = &[];

    /// The value of each field.
    fn values(&self) -> Vec<f64>;

    /// These parameters with some fields replaced.
    fn with(self, overrides: &[f64]) -> Result<Self, Refusal>;

    /// The defaults of the Lean model, if `draw` asks Lean.
    fn defaults_of(draw: &Draw) -> Self;

    /// Overrides that give these parameters whatever the defaults.
    fn all_overrides(&self) -> Vec<f64> {
        overrides(self.values().into_iter().enumerate())
    }

    /// Overrides from names and values.
    fn named(values: &[(&str, f64)]) -> Vec<f64> {
        let value = |name: &str| values.iter().find(|given| given.0 == name).map(|given| given.1);
        overrides(
            Self::FIELDS
                .iter()
                .enumerate()
                .filter_map(|(index, field)| Some((index, value(field.0)?))),
        )
    }

    /// Other well-formed parameters, and the overrides that lead to them.
    fn vary(self, draw: &mut Draw) -> (Self, Vec<f64>) {
        let values = self.values();
        for _ in 0..MAX_TRIES {
            let varied = if !Self::PRESETS.is_empty() && draw.one_in(3) {
                Self::named(draw.pick(Self::PRESETS))
            } else {
                let (rarity, wild) = (draw.pick(&[1, 2, 4]), draw.one_in(3));
                overrides(values.iter().enumerate().filter_map(|(index, &value)| {
                    if !draw.one_in(rarity) {
                        return None;
                    }
                    Some((index, another(draw, Self::FIELDS[index].1, value, wild)))
                }))
            };
            if let Ok(params) = self.with(&varied) {
                return (params, varied);
            }
        }
        (self, vec![0.0])
    }
}

pub(crate) fn overrides(values: impl Iterator<Item = (usize, f64)>) -> Vec<f64> {
    let mut wire = Vec::with_capacity(64);
    wire.push(0.0);
    wire.extend(values.flat_map(|(index, value)| [index as f64, value]));
    wire[0] = (wire.len() / 2) as f64;
    wire
}

/// Another value for a parameter, with the sign of `usual`.
pub(crate) fn another(draw: &mut Draw, shape: Shape, usual: f64, wild: bool) -> f64 {
    match shape {
        Shape::Choice(words) => draw.below(words.len()) as f64,
        Shape::Double if wild && draw.one_in(4) => {
            let magnitude = draw.magnitude(-1000, 1000);
            draw.pick(&[0.0, -0.0, TINY, magnitude]) * usual.signum()
        }
        Shape::Double => usual * draw.uniform(0.25, 1.75),
        _ => draw.below(2 * usual as usize + 2) as f64,
    }
}

impl Parameters for () {
    const FIELDS: &[Field] = &[];
    const DEFAULTS: Self = ();

    fn values(&self) -> Vec<f64> {
        Vec::new()
    }

    fn with(self, _overrides: &[f64]) -> Result<Self, Refusal> {
        Ok(())
    }

    fn defaults_of(_draw: &Draw) -> Self {}
}

impl<P: ModelParams> Parameters for WellFormed<P> {
    const FIELDS: &[Field] = match P::SHAPE {
        Shape::Record(fields) => fields,
        _ => panic!("parameters are a record"),
    };
    const DEFAULTS: Self = P::DEFAULTS;
    const PRESETS: &[&[(&str, f64)]] = P::PRESETS;

    fn values(&self) -> Vec<f64> {
        let mut values = Vec::with_capacity(Self::FIELDS.len());
        self.put(&mut values);
        values
    }

    fn with(self, overrides: &[f64]) -> Result<Self, Refusal> {
        if overrides.len() == 1 {
            return P::check(*self);
        }
        let mut values = self.values();
        for pair in overrides[1..].chunks_exact(2) {
            values[pair[0] as usize] = pair[1];
        }
        P::take(&mut &values[..]).check()
    }

    fn defaults_of(draw: &Draw) -> Self {
        let defaults = draw.ask::<ParamsCheck<P>>(&(), &Overrides::of(&[]));
        defaults.and_then(|defaults| defaults.check().ok()).unwrap_or(P::DEFAULTS)
    }
}

/// Some fields of `P`, as the input of its check.
#[derive(Clone)]
pub(crate) struct Overrides<P>(pub(crate) Vec<f64>, PhantomData<P>);

impl<P: Parameters> Overrides<P> {
    pub(crate) fn of(values: &[(&str, f64)]) -> Self {
        Self(P::named(values), PhantomData)
    }
}

impl<P: Parameters> Wire for Overrides<P> {
    const SHAPE: Shape = Shape::Overrides(P::FIELDS);

    fn put(&self, wire: &mut Vec<f64>) {
        wire.extend(&self.0);
    }

    fn take(wire: &mut &[f64]) -> Self {
        let span = Self::SHAPE.span(wire).unwrap_or_default();
        Self(wire.split_off(..span).unwrap_or_default().to_vec(), PhantomData)
    }

    fn doubles(&mut self, visit: &mut impl FnMut(&mut f64)) {
        for pair in self.0[1..].chunks_exact_mut(2) {
            if let Shape::Double = P::FIELDS[pair[0] as usize].1 {
                visit(&mut pair[1]);
            }
        }
    }
}
