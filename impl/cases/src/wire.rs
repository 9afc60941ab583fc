//! Converts Rust values to and from the wire: the flat run of doubles that a [`Shape`] describes.

use std::borrow::Cow;

use crate::shape::Shape;

/// A type that is local to a crate of declarations. As the parameter of [`Wire`], it lets that crate
/// describe the types of another crate, which Rust's orphan rule would forbid. The macros of this
/// crate expect it at `crate::Local`.
pub trait Tag: 'static {
    /// The error of the crate's checked functions.
    type Refusal: Copy;

    /// The reason for a refusal, in the words of the model.
    fn reason(refusal: Self::Refusal) -> &'static str;
}

/// The reason why a checked function gave no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub Cow<'static, str>);

impl Refusal {
    /// The refusal that the error of a checked function stands for.
    pub fn of<T: Tag>(refusal: T::Refusal) -> Self {
        Self(T::reason(refusal).into())
    }
}

/// A value that can be written to a wire. It may be borrowed, and may stand for several fields.
pub trait Put<T> {
    /// Appends the value.
    fn put(&self, wire: &mut Vec<f64>);

    /// The value alone on a wire.
    fn to_wire(&self) -> Vec<f64> {
        let mut wire = Vec::new();
        self.put(&mut wire);
        wire
    }
}

/// A Rust type with a [`Shape`]. `T` is a [`Tag`].
pub trait Wire<T>: Put<T> + Clone + 'static {
    /// The type's layout, and its names in JSON.
    const SHAPE: Shape<'static>;

    /// Appends some values, without their count.
    #[inline]
    fn put_all(values: &[Self], wire: &mut Vec<f64>) {
        values.iter().for_each(|value| value.put(wire));
    }

    /// Takes the value from the front of a valid wire.
    fn take(wire: &mut &[f64]) -> Self;

    /// Visits each double that is not a count, a flag or a choice.
    fn doubles(&mut self, _visit: &mut impl FnMut(&mut f64)) {}

    /// How many doubles [`Self::doubles`] visits.
    #[inline]
    fn count_doubles(&mut self) -> usize {
        let mut count = 0;
        self.doubles(&mut |_| count += 1);
        count
    }

    /// Visits the double at an index below [`Self::count_doubles`].
    #[inline]
    fn with_double(&mut self, index: usize, mut visit: impl FnMut(&mut f64)) {
        let mut position = 0;
        self.doubles(&mut |double| {
            if position == index {
                visit(double);
            }
            position += 1;
        });
    }
}

/// Takes one double from the front of a wire.
#[inline]
pub fn next(wire: &mut &[f64]) -> f64 {
    wire.split_off_first().copied().unwrap_or_default()
}

/// The bits of a double, with one NaN for all. Two doubles agree when these are equal.
#[inline]
pub fn bits(double: f64) -> u64 {
    if double.is_nan() { 0x7ff8_0000_0000_0000 } else { double.to_bits() }
}

/// Whether two wires have the same length and the same [`bits`].
pub fn agree(a: &[f64], b: &[f64]) -> bool {
    // No early exit, so that the loop is vectorised.
    a.len() == b.len() && a.iter().zip(b).fold(true, |same, (&a, &b)| same & (bits(a) == bits(b)))
}

impl<T> Put<T> for f64 {
    #[inline]
    fn put(&self, wire: &mut Vec<f64>) {
        wire.push(*self);
    }
}

impl<T> Wire<T> for f64 {
    const SHAPE: Shape<'static> = Shape::Double;

    #[inline]
    fn put_all(values: &[Self], wire: &mut Vec<f64>) {
        wire.extend_from_slice(values);
    }

    #[inline]
    fn take(wire: &mut &[f64]) -> Self {
        next(wire)
    }

    #[inline]
    fn doubles(&mut self, visit: &mut impl FnMut(&mut f64)) {
        visit(self);
    }
}

/// Implements [`Put`] and [`Wire`] for a type that takes one double: a count, a flag or a choice.
#[doc(hidden)]
#[macro_export]
macro_rules! discrete {
    (<$($any:ident)?> $tag:ty, $type:ty, $shape:expr, $to_double:expr, $from_double:expr) => {
        impl<$($any)?> $crate::wire::Put<$tag> for $type {
            #[inline]
            fn put(&self, wire: &mut Vec<f64>) {
                let to_double: fn(Self) -> f64 = $to_double;
                wire.push(to_double(*self));
            }
        }

        impl<$($any)?> $crate::wire::Wire<$tag> for $type {
            const SHAPE: $crate::shape::Shape<'static> = $shape;

            fn take(wire: &mut &[f64]) -> Self {
                let from_double: fn(f64) -> Self = $from_double;
                from_double($crate::wire::next(wire))
            }
        }
    };
}

discrete!(<T> T, bool, Shape::Flag, f64::from, |x| x == 1.0);
// An index is kept small because a model may list all the numbers below it.
discrete!(<T> T, usize, Shape::Count(u16::MAX as u64), |n| n as f64, |x| x as Self);
discrete!(<T> T, u16, Shape::Count(u16::MAX as u64), f64::from, |x| x as Self);
discrete!(<T> T, u32, Shape::Count(u32::MAX as u64), f64::from, |x| x as Self);
discrete!(<T> T, u64, Shape::Count(1 << f64::MANTISSA_DIGITS), |n| n as f64, |x| x as Self);

impl<T, Item: Wire<T>> Put<T> for &[Item] {
    fn put(&self, wire: &mut Vec<f64>) {
        wire.push(self.len() as f64);
        Item::put_all(self, wire);
    }
}

impl<T, Item: Wire<T>> Put<T> for Vec<Item> {
    fn put(&self, wire: &mut Vec<f64>) {
        self.as_slice().put(wire);
    }
}

impl<T, Item: Wire<T>> Wire<T> for Vec<Item> {
    const SHAPE: Shape<'static> = Shape::List(&Item::SHAPE);

    fn take(wire: &mut &[f64]) -> Self {
        (0..next(wire) as usize).map(|_| Item::take(wire)).collect()
    }

    fn doubles(&mut self, visit: &mut impl FnMut(&mut f64)) {
        self.iter_mut().for_each(|item| item.doubles(visit));
    }
}

impl<T, Item: Wire<T>, const N: usize> Put<T> for [Item; N] {
    fn put(&self, wire: &mut Vec<f64>) {
        Item::put_all(self, wire);
    }
}

impl<T, Item: Wire<T>, const N: usize> Wire<T> for [Item; N] {
    const SHAPE: Shape<'static> = Shape::Array(N, &Item::SHAPE);

    fn take(wire: &mut &[f64]) -> Self {
        std::array::from_fn(|_| Item::take(wire))
    }

    fn doubles(&mut self, visit: &mut impl FnMut(&mut f64)) {
        self.iter_mut().for_each(|item| item.doubles(visit));
    }
}

/// Lets `record!` find the shape of a field without being told its type.
#[doc(hidden)]
pub const fn shape_of<T, Record, Field: Wire<T>>(_field: fn(&Record) -> &Field) -> Shape<'static> {
    Field::SHAPE
}

/// Gives a struct the shape of a record: one that it declares, or one that exists. The fields come
/// in the order in which the Lean entry point reads them.
#[macro_export]
#[expect(clippy::crate_in_macro_def, reason = "the tag is the caller's")]
macro_rules! record {
    (struct $name:ident { $($field:ident: $type:ty),* $(,)? }) => {
        #[derive(Clone)]
        pub(crate) struct $name { $(pub(crate) $field: $type),* }
        $crate::record!($name { $($field),* });
    };
    ($name:ty { $($field:ident),* $(,)? }) => {
        impl $crate::wire::Put<crate::Local> for $name {
            #[inline]
            fn put(&self, wire: &mut Vec<f64>) {
                $($crate::wire::Put::<crate::Local>::put(&self.$field, wire);)*
            }
        }

        impl $crate::wire::Wire<crate::Local> for $name {
            const SHAPE: $crate::shape::Shape<'static> = $crate::shape::Shape::Record(&[$((
                stringify!($field),
                $crate::wire::shape_of::<crate::Local, Self, _>(|record| &record.$field),
            )),*]);

            #[inline]
            fn take(wire: &mut &[f64]) -> Self {
                Self { $($field: $crate::wire::Wire::<crate::Local>::take(wire)),* }
            }

            #[inline]
            fn doubles(&mut self, visit: &mut impl FnMut(&mut f64)) {
                $($crate::wire::Wire::<crate::Local>::doubles(&mut self.$field, visit);)*
            }
        }
    };
}

/// Gives an enum the shape of a choice. The variants come in the order of their declaration, which
/// is also the model's. With `const NAME:` before the type, it also lists them under that name.
#[macro_export]
#[expect(clippy::crate_in_macro_def, reason = "the tag is the caller's")]
macro_rules! choice {
    ($vis:vis const $all:ident: $name:ty { $($variant:ident = $word:literal),* $(,)? }) => {
        $vis const $all: &[$name] = &[$(<$name>::$variant),*];
        $crate::choice!($name { $($variant = $word),* });
    };
    ($name:ty { $($variant:ident = $word:literal),* $(,)? }) => {
        $crate::discrete!(<> crate::Local, $name, $crate::shape::Shape::Choice(&[$($word),*]),
            |variant| f64::from(variant as u8),
            |index| [$(Self::$variant),*][index as usize]);
    };
}

/// Gives an `Option` of an enum the shape of a choice, whose first word is "none".
#[macro_export]
#[expect(clippy::crate_in_macro_def, reason = "the tag is the caller's")]
macro_rules! optional {
    ($name:ty { $($variant:ident = $word:literal),* $(,)? }) => {
        $crate::discrete!(<> crate::Local, Option<$name>,
            $crate::shape::Shape::Choice(&["none", $($word),*]),
            |option| f64::from(option.map_or(0, |variant| variant as u8 + 1)),
            |index| [None, $(Some(<$name>::$variant)),*][index as usize]);
    };
}
