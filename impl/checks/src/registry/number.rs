//! `min`, `max` and `clamp`, on which each model rests.

use fieldproof_cases::{Boundary, Branch, Checked, Draw, record};
use fieldproof_checked::{Refusal, number};

use crate::tag::Local;

/// Built-in functions differ from ours, and from each other, on these.
const CORNERS: [f64; 6] = [0.0, -0.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN, 1.0];

record! { struct Pair { a: f64, b: f64 } }
record! { struct Bounded { x: f64, lo: f64, hi: f64 } }
record! { struct Value { value: f64 } }

pub(super) struct Extreme<const LARGER: bool>;
pub(super) type Min = Extreme<false>;
pub(super) type Max = Extreme<true>;

impl<const LARGER: bool> Checked for Extreme<LARGER> {
    const NAME: &str = if LARGER { "max" } else { "min" };
    const RULES: &[&str] = &[Self::NAME];
    const MODEL: Option<&str> = Some("Number");
    const EXAMPLES: &[(&str, &str)] = &[("two numbers", r#"{"a":1,"b":2}"#)];
    const BRANCHES: &[Branch<Self>] =
        &[("a tie", |_, i, _| i.a == i.b), ("a NaN", |_, i, _| i.a.is_nan() || i.b.is_nan())];
    const GOLDEN_DEPTH: u64 = 1;
    type Tag = Local;
    type Params = ();
    type In = Pair;
    type Out = Value;

    fn call(_: &(), i: &Pair) -> Result<Value, Refusal> {
        Ok(Value { value: if LARGER { number::max(i.a, i.b) } else { number::min(i.a, i.b) } })
    }

    fn typical(draw: &mut Draw, _: &()) -> Pair {
        Pair { a: draw.around(0.0, 10.0), b: draw.around(0.0, 10.0) }
    }

    const BOUNDARIES: &[Boundary<Self>] = &[("a tie", |draw, _, i| i.b = draw.near(i.a))];

    fn edges(mut add: impl FnMut(&str, Pair)) {
        for pair in CORNERS.into_iter().flat_map(|a| CORNERS.map(|b| Pair { a, b })) {
            add("zeros, infinities and NaN", pair);
        }
    }
}

pub(super) struct Clamp;

impl Checked for Clamp {
    const NAME: &str = "clamp";
    const RULES: &[&str] = &["clamp"];
    const MODEL: Option<&str> = Some("Number");
    const EXAMPLES: &[(&str, &str)] = &[("above the interval", r#"{"x":3,"lo":1,"hi":2}"#)];
    const BRANCHES: &[Branch<Self>] = &[
        ("below", |_, i, _| i.x < i.lo),
        ("above", |_, i, _| i.hi < i.x),
        ("bounds in the wrong order", |_, i, _| i.hi < i.lo),
    ];
    const GOLDEN_DEPTH: u64 = 1;
    type Tag = Local;
    type Params = ();
    type In = Bounded;
    type Out = Value;

    fn call(_: &(), i: &Bounded) -> Result<Value, Refusal> {
        Ok(Value { value: number::clamp(i.x, i.lo, i.hi) })
    }

    fn typical(draw: &mut Draw, _: &()) -> Bounded {
        Bounded { x: draw.around(0.0, 10.0), lo: draw.around(-4.0, 5.0), hi: draw.around(4.0, 5.0) }
    }

    const BOUNDARIES: &[Boundary<Self>] = &[
        ("at the lower bound", |draw, _, i| i.x = draw.near(i.lo)),
        ("at the upper bound", |draw, _, i| i.x = draw.near(i.hi)),
    ];

    fn edges(mut add: impl FnMut(&str, Bounded)) {
        Min::edges(|why, Pair { a: lo, b: hi }| {
            CORNERS.into_iter().for_each(|x| add(why, Bounded { x, lo, hi }));
        });
    }
}
