//! Rust values to and from their flat layout.

use super::shape::Shape;

/// A Rust type with a [`Shape`].
pub trait Wire: Clone + 'static {
    /// Its layout, and its names in JSON.
    const SHAPE: Shape;

    /// Appends the value.
    fn put(&self, wire: &mut Vec<f64>);

    /// Appends some values, without their count.
    #[inline]
    fn put_all(values: &[Self], wire: &mut Vec<f64>) {
        values.iter().for_each(|value| value.put(wire));
    }

    /// Takes the value from the front of a valid wire.
    fn take(wire: &mut &[f64]) -> Self;

    /// Visits each double that is not a count, a flag or a choice.
    fn doubles(&mut self, _visit: &mut impl FnMut(&mut f64)) {}

    /// The value alone on a wire.
    fn to_wire(&self) -> Vec<f64> {
        let mut wire = Vec::new();
        self.put(&mut wire);
        wire
    }
}

impl Wire for f64 {
    const SHAPE: Shape = Shape::Double;

    #[inline]
    fn put(&self, wire: &mut Vec<f64>) {
        wire.push(*self);
    }

    #[inline]
    fn put_all(values: &[Self], wire: &mut Vec<f64>) {
        wire.extend_from_slice(values);
    }

    #[inline]
    fn take(wire: &mut &[f64]) -> Self {
        wire.split_off_first().copied().unwrap_or_default()
    }

    #[inline]
    fn doubles(&mut self, visit: &mut impl FnMut(&mut f64)) {
        visit(self);
    }
}

impl Wire for bool {
    const SHAPE: Shape = Shape::Flag;

    #[inline]
    fn put(&self, wire: &mut Vec<f64>) {
        wire.push(f64::from(*self));
    }

    fn take(wire: &mut &[f64]) -> Self {
        f64::take(wire) == 1.0
    }
}

macro_rules! count {
    ($type:ty, $most:expr) => {
        impl Wire for $type {
            const SHAPE: Shape = Shape::Count($most);

            #[inline]
            fn put(&self, wire: &mut Vec<f64>) {
                wire.push(*self as f64);
            }

            fn take(wire: &mut &[f64]) -> Self {
                f64::take(wire) as Self
            }
        }
    };
}

// An index is kept small because a model may list all the numbers below it.
count!(usize, u16::MAX as u64);
count!(u16, u16::MAX as u64);
count!(u32, u32::MAX as u64);
count!(u64, 1 << f64::MANTISSA_DIGITS);

impl<T: Wire> Wire for Vec<T> {
    const SHAPE: Shape = Shape::List(&T::SHAPE);

    fn put(&self, wire: &mut Vec<f64>) {
        self.len().put(wire);
        T::put_all(self, wire);
    }

    fn take(wire: &mut &[f64]) -> Self {
        (0..usize::take(wire)).map(|_| T::take(wire)).collect()
    }

    fn doubles(&mut self, visit: &mut impl FnMut(&mut f64)) {
        self.iter_mut().for_each(|item| item.doubles(visit));
    }
}

impl<T: Wire, const N: usize> Wire for [T; N] {
    const SHAPE: Shape = Shape::Array(N, &T::SHAPE);

    fn put(&self, wire: &mut Vec<f64>) {
        T::put_all(self, wire);
    }

    fn take(wire: &mut &[f64]) -> Self {
        std::array::from_fn(|_| T::take(wire))
    }

    fn doubles(&mut self, visit: &mut impl FnMut(&mut f64)) {
        self.iter_mut().for_each(|item| item.doubles(visit));
    }
}

/// Lets `record!` find the shape of a field without being told its type.
pub(crate) const fn shape_of<R, T: Wire>(_field: fn(&R) -> &T) -> Shape {
    T::SHAPE
}

/// Gives a struct the shape of a record: one that it declares, or one that exists. The fields come
/// in the order in which the Lean entry point reads them.
macro_rules! record {
    (struct $name:ident { $($field:ident: $type:ty),* $(,)? }) => {
        #[derive(Clone)]
        pub(crate) struct $name { $(pub(crate) $field: $type),* }
        $crate::cases::wire::record!($name { $($field),* });
    };
    ($name:ty { $($field:ident),* $(,)? }) => {
        impl $crate::cases::wire::Wire for $name {
            const SHAPE: $crate::cases::shape::Shape = $crate::cases::shape::Shape::Record(&[
                $((stringify!($field), $crate::cases::wire::shape_of(|record: &Self| &record.$field))),*
            ]);

            #[inline]
            fn put(&self, wire: &mut Vec<f64>) {
                $($crate::cases::wire::Wire::put(&self.$field, wire);)*
            }

            #[inline]
            fn take(wire: &mut &[f64]) -> Self {
                Self { $($field: $crate::cases::wire::Wire::take(wire)),* }
            }

            #[inline]
            fn doubles(&mut self, visit: &mut impl FnMut(&mut f64)) {
                $($crate::cases::wire::Wire::doubles(&mut self.$field, visit);)*
            }
        }
    };
}

/// Gives an enum the shape of a choice. The variants come in the order of their declaration, which
/// is also the model's.
macro_rules! choice {
    ($name:ty { $($variant:ident = $word:literal),* $(,)? }) => {
        impl $crate::cases::wire::Wire for $name {
            const SHAPE: $crate::cases::shape::Shape = $crate::cases::shape::Shape::Choice(&[$($word),*]);

            #[inline]
            fn put(&self, wire: &mut Vec<f64>) {
                wire.push(f64::from(*self as u8));
            }

            fn take(wire: &mut &[f64]) -> Self {
                [$(Self::$variant),*][<usize as $crate::cases::wire::Wire>::take(wire)]
            }
        }
    };
}

/// The same for an `Option` of an enum. Its first word is "none".
macro_rules! optional {
    ($name:ty { $($variant:ident = $word:literal),* $(,)? }) => {
        impl $crate::cases::wire::Wire for Option<$name> {
            const SHAPE: $crate::cases::shape::Shape =
                $crate::cases::shape::Shape::Choice(&["none", $($word),*]);

            #[inline]
            fn put(&self, wire: &mut Vec<f64>) {
                wire.push(f64::from(self.map_or(0, |variant| variant as u8 + 1)));
            }

            fn take(wire: &mut &[f64]) -> Self {
                [None, $(Some(<$name>::$variant)),*][<usize as $crate::cases::wire::Wire>::take(wire)]
            }
        }
    };
}

pub(crate) use {choice, optional, record};
