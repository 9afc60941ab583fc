//! The bounded map, and the sum of a step's terms.

use fieldproof_cases::wire::Wire;
use fieldproof_cases::{Boundary, Branch, Checked, Draw, record};
use fieldproof_checked::reward::{self, Params, Terms, Variant};
use fieldproof_checked::{Refusal, WellFormed};

use crate::tag::Local;

record! { struct Dense { dense: f64 } }
record! { struct Bound { bounded: f64, bound: f64 } }
record! { struct Step { terms: [f64; 10], events: f64, intervened: bool, shaping: f64 } }
record! { struct Reward { reward: f64 } }

impl Checked for Bound {
    const NAME: &str = "bound";
    const RULES: &[&str] = &["Reward.bound"];
    const EXAMPLES: &[(&str, &str)] = &[
        ("5 m outside the corridor", r#"{"dense":-29}"#),
        ("the same with an intervention inside the map", r#"{"dense":-29.5}"#),
        ("neighbours change their order here", r#"{"dense":-20.584914700159633}"#),
        ("the largest sum that the reward takes", r#"{"dense":-1e9}"#),
        ("the sum and its bound cancel", r#"{"dense":-1e17}"#),
        ("the curve would lose this sign", r#"{"params":{"knee":0},"dense":-0.0}"#),
    ];
    const BRANCHES: &[Branch<Self>] = &[
        ("below the knee", |p, i, _| i.dense < p.knee),
        ("on the knee", |p, i, _| i.dense == p.knee),
        ("above the knee", |p, i, _| i.dense > p.knee),
    ];
    type Tag = Local;
    type Params = WellFormed<Params>;
    type In = Dense;
    type Out = Self;

    fn call(p: &Self::Params, i: &Dense) -> Result<Self, Refusal> {
        Ok(Self { bounded: reward::bounded(p, i.dense), bound: reward::bound(p, i.dense) })
    }

    fn typical(draw: &mut Draw, _: &Self::Params) -> Dense {
        Dense { dense: draw.uniform(-30.0, 3.0) }
    }

    const BOUNDARIES: &[Boundary<Self>] = &[
        ("at the knee", |draw, p, i| i.dense = draw.near(p.knee)),
        ("a sum of -0.0", |draw, _, i| i.dense = draw.near(-0.0)),
        ("far below the knee", |draw, _, i| i.dense = -draw.magnitude(5, 64)),
    ];
}

const ZEROS: Step = Step { terms: [0.0; 10], events: 0.0, intervened: false, shaping: 0.0 };

/// Makes any one term `dense` and all else 0, so that nothing hides its last bit.
fn sum_to(dense: f64, draw: &mut Draw, step: &mut Step) {
    *step = ZEROS;
    step.terms[draw.below(10)] = dense;
}

impl Checked for Reward {
    const NAME: &str = "reward";
    const RULES: &[&str] = &["Reward.reward"];
    const EXAMPLES: &[(&str, &str)] = &[
        (
            "4 m/s on a dry lane",
            r#"{"terms":[1,0,-0.25,-0.3,0,0,0,0,0,0],"events":0,"intervened":false,"shaping":0}"#,
        ),
        (
            "a compensated sum does not give 0",
            r#"{"terms":[2.5392,0.4608,-3.0,0,0,0,0,0,0,0],"events":0,"intervened":false,"shaping":0}"#,
        ),
        (
            "the most that a failing step earns",
            r#"{"terms":[35,2,-0.25,0,0,0,0,0,0,0],"events":-1150,"intervened":false,"shaping":0}"#,
        ),
        (
            "a failure that the bound would cancel",
            r#"{"terms":[0,0,-0.25,0,0,0,-5e19,0,0,0],"events":-1200,"intervened":true,"shaping":0}"#,
        ),
        (
            "a variant without shaping refuses its NaN too",
            r#"{"params":{"variant":"v1"},"terms":[1,0,0,0,0,0,0,0,0,0],"events":0,"intervened":false,"shaping":"nan"}"#,
        ),
        (
            "a sum starts at +0.0",
            r#"{"params":{"variant":"v1"},"terms":[-0.0,-0.0,-0.0,-0.0,-0.0,-0.0,-0.0,-0.0,-0.0,-0.0],
                "events":-0.0,"intervened":false,"shaping":0}"#,
        ),
    ];
    const BRANCHES: &[Branch<Self>] = &[
        ("variant v1", |p, _, _| p.variant == Variant::V1),
        ("variant bounded", |p, _, _| p.variant == Variant::Bounded),
        ("variant residual", |p, _, _| p.variant == Variant::Residual),
        ("below the knee", |p, i, _| i.terms.iter().sum::<f64>() < p.knee),
        ("on the knee", |p, i, _| i.terms.iter().sum::<f64>() == p.knee),
        ("an intervention", |_, i, _| i.intervened),
    ];
    const REFUSALS: &[&str] =
        &["an input is not finite", "dense sum out of range", "the reward is not finite"];
    const GOLDEN_DEPTH: u64 = 7;
    type Tag = Local;
    type Params = WellFormed<Params>;
    type In = Step;
    type Out = Self;

    #[inline]
    fn call(p: &Self::Params, i: &Step) -> Result<Self, Refusal> {
        let terms = Terms::take(&mut &i.terms[..]);
        Ok(Self { reward: reward::reward(p, &terms, i.events, i.intervened, i.shaping)? })
    }

    #[inline]
    fn typical(draw: &mut Draw, _: &Self::Params) -> Step {
        const EXTREMES: [f64; 10] = [1.5, 0.5, -0.3, -0.6, -2.0, -1.0, -2.0, -0.2, -0.8, -0.5];
        let mut terms = EXTREMES;
        terms.iter_mut().for_each(|term| *term *= draw.uniform(0.0, 1.0));
        Step {
            terms,
            events: draw.pick(&[0.0, 0.0, 0.0, 0.0, 0.0, 10.0, 50.0, -1200.0]),
            intervened: draw.one_in(3),
            shaping: draw.uniform(-0.5, 2.0),
        }
    }

    const BOUNDARIES: &[Boundary<Self>] = &[
        ("a dense sum at the knee", |draw, p, i| sum_to(draw.near(p.knee), draw, i)),
        ("a dense sum alone, below the knee", |draw, p, i| {
            sum_to(p.knee - draw.magnitude(-3, 3), draw, i)
        }),
        ("the largest dense sum", |draw, _, i| {
            i.terms[9] =
                draw.near_either(1e9) - i.terms[..9].iter().fold(0.0, |sum, term| sum + term);
        }),
        ("far below the knee", |draw, _, i| i.terms[6] = -draw.magnitude(2, 30)),
        ("a dense sum alone, just below the knee", |draw, p, i| {
            sum_to(p.knee - draw.magnitude(-50, -3), draw, i)
        }),
        ("a dense sum alone, of any size", |draw, _, i| {
            let sizes = [draw.magnitude(-1022, -40), draw.magnitude(-40, 30), 1e-320];
            let size = draw.pick(&sizes);
            sum_to(draw.signed(size), draw, i)
        }),
        // The shield's cost then moves the sum to another power of two, and so rounds it.
        ("an intervention, with parts of one size", |draw, _, i| {
            i.terms.iter_mut().for_each(|term| *term = draw.around(0.0, 0.1));
            (i.events, i.intervened, i.shaping) =
                (draw.around(0.0, 0.3), true, draw.around(0.0, 0.5));
        }),
        ("events or shaping that are not finite", |draw, _, i| {
            let broken = draw.pick(&[f64::NAN, f64::INFINITY, f64::NEG_INFINITY]);
            (i.events, i.shaping) = draw.pick(&[(broken, i.shaping), (i.events, broken)]);
        }),
        ("events of each kind", |draw, _, i| {
            i.events = draw.pick(&[-1500.0, -1450.0, -1190.0, -1150.0, -50.0, 60.0, 1e10]);
        }),
        ("above the knee", |draw, _, i| i.terms[0] = draw.uniform(5.0, 35.0)),
        ("large terms that cancel", |draw, _, i| {
            let large = draw.magnitude(10, 60);
            (i.terms[draw.below(5)], i.terms[5 + draw.below(5)]) = (large, -large);
        }),
        ("terms whose sum overflows on the way", |_, _, i| {
            i.terms[..4].copy_from_slice(&[f64::MAX, f64::MAX, f64::MIN, f64::MIN]);
        }),
        ("a reward at the end of the doubles", |draw, _, i| {
            // Half an ULP more rounds to infinity.
            let (sign, half_ulp) = (draw.signed(1.0), (f64::MAX - f64::MAX.next_down()) / 2.0);
            (i.events, i.shaping) = (sign * f64::MAX, sign * draw.near(half_ulp));
        }),
        ("zeros of both signs", |draw, _, i| {
            *i = Step { terms: [-0.0; 10], events: -0.0, shaping: draw.near(-0.0), ..ZEROS };
        }),
    ];

    /// A 1 beside 2^53 is lost or kept, so the result shows the order of the sum.
    fn edges(mut add: impl FnMut(&str, Step)) {
        let large = (1_u64 << 53) as f64;
        for first in 0..9 {
            for last in first + 1..10 {
                let mut terms = [1.0; 10];
                (terms[first], terms[last]) = (large, -large);
                add("two terms that cancel, at each two places", Step { terms, ..ZEROS });
            }
        }
    }
}
