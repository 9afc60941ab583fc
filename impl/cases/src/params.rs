//! The parameters of a model: their overrides, and random sets of them.

use std::marker::PhantomData;

use crate::generate::draw::{Draw, TINY};
use crate::shape::{Field, Shape};
use crate::wire::{Put, Tag, Wire, bits};

/// How many random sets may be ill-formed before the defaults serve.
const MAX_TRIES: usize = 16;

/// What a checked function takes as parameters: those of its model, or none.
pub trait Parameters<T: Tag>: Copy + 'static {
    /// The name and the shape of each parameter. Each takes one double.
    const FIELDS: &[Field<'static>];
    /// The defaults of the Rust mirror.
    const DEFAULTS: Self;
    /// Sets that open branches which the defaults never take. A choice is given by its index.
    const PRESETS: &[&[(&str, f64)]] = &[];

    /// The value of each field.
    fn values(&self) -> Vec<f64>;

    /// These parameters with some fields replaced.
    fn with(self, overrides: &[f64]) -> Result<Self, T::Refusal>;

    /// The defaults of the Lean model, if `draw` asks Lean.
    fn defaults_of(draw: &Draw) -> Self;

    /// Overrides that give these parameters whatever the defaults.
    fn all_overrides(&self) -> Vec<f64> {
        overrides(self.values().into_iter().enumerate())
    }

    /// The parameters that differ from the defaults.
    fn changed(&self) -> Changed<'static> {
        let (values, defaults) = (self.values().into_iter().enumerate(), Self::DEFAULTS.values());
        let changed = values.filter(|&(index, value)| bits(value) != bits(defaults[index]));
        Changed { fields: Self::FIELDS, overrides: overrides(changed) }
    }

    /// Overrides from names and values.
    fn named(values: &[(&str, f64)]) -> Vec<f64> {
        let value = |name: &str| values.iter().find(|given| given.0 == name).map(|given| given.1);
        let fields = Self::FIELDS.iter().enumerate();
        overrides(fields.filter_map(|(index, field)| Some((index, value(field.0)?))))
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
                    let shape = Self::FIELDS[index].1;
                    draw.one_in(rarity).then(|| (index, another(draw, shape, value, wild)))
                }))
            };
            if let Ok(params) = self.with(&varied) {
                return (params, varied);
            }
        }
        (self, vec![0.0])
    }
}

/// The parameters of one model that differ from the defaults. Lean takes the others from its own
/// defaults, so a comparison covers those too.
#[derive(Clone, Debug)]
pub struct Changed<'r> {
    /// All parameters of the model.
    pub fields: &'r [Field<'r>],
    /// The changed parameters, as [`Shape::Overrides`].
    pub overrides: Vec<f64>,
}

/// The wire of [`Shape::Overrides`] for some indices and values.
pub fn overrides(values: impl Iterator<Item = (usize, f64)>) -> Vec<f64> {
    let mut wire = Vec::with_capacity(64);
    wire.push(0.0);
    wire.extend(values.flat_map(|(index, value)| [index as f64, value]));
    wire[0] = (wire.len() / 2) as f64;
    wire
}

/// Replaces the values that some overrides name.
#[inline]
pub fn apply(overrides: &[f64], mut values: Vec<f64>) -> Vec<f64> {
    overrides[1..].chunks_exact(2).for_each(|pair| values[pair[0] as usize] = pair[1]);
    values
}

/// Another value for a parameter, with the sign of `usual`. A `wild` one may have any size.
#[inline]
pub fn another(draw: &mut Draw, shape: Shape, usual: f64, wild: bool) -> f64 {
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

impl<T: Tag> Parameters<T> for () {
    const FIELDS: &[Field<'static>] = &[];
    const DEFAULTS: Self = ();

    fn values(&self) -> Vec<f64> {
        Vec::new()
    }

    fn with(self, _overrides: &[f64]) -> Result<Self, T::Refusal> {
        Ok(())
    }

    fn defaults_of(_draw: &Draw) -> Self {}
}

/// Some fields of `P`, as the input of its check.
#[derive(Clone)]
pub struct Overrides<P>(pub Vec<f64>, PhantomData<P>);

impl<P> Overrides<P> {
    /// The overrides with these names and values.
    pub fn of<T: Tag>(values: &[(&str, f64)]) -> Self
    where
        P: Parameters<T>,
    {
        Self(P::named(values), PhantomData)
    }
}

impl<T, P> Put<T> for Overrides<P> {
    fn put(&self, wire: &mut Vec<f64>) {
        wire.extend(&self.0);
    }
}

impl<T: Tag, P: Parameters<T>> Wire<T> for Overrides<P> {
    const SHAPE: Shape<'static> = Shape::Overrides(P::FIELDS);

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
