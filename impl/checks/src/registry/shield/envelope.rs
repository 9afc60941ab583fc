//! The braking envelope of a path.

use fieldproof_cases::{Boundary, Branch, Checked, Draw, record};
use fieldproof_checked::shield::{self, Params};
use fieldproof_checked::{Refusal, WellFormed};

use crate::registry::table::{self, Columns, EMPTY, NOT_FINITE, RAGGED, UNSORTED};
use crate::tag::Local;

record! { struct Limits { arcs: Vec<f64>, limits: Vec<f64> } }
record! { struct Envelope { caps: Vec<f64> } }

impl Columns for Limits {
    fn columns(&mut self) -> (&mut Vec<f64>, &mut Vec<f64>) {
        (&mut self.arcs, &mut self.limits)
    }
}

impl Checked for Envelope {
    const NAME: &str = "envelope";
    const RULES: &[&str] = &["Shield.envelope"];
    const EXAMPLES: &[(&str, &str)] =
        &[("a lane that meets an edge band", r#"{"arcs":[0,5,6],"limits":[5,5,3]}"#)];
    const BRANCHES: &[Branch<Self>] = &[
        ("a later limit lowers a cap", |_, i, o| i.limits != o.caps),
        ("each limit stands", |_, i, o| i.limits == o.caps),
    ];
    const REFUSALS: &[&str] = &[EMPTY, RAGGED, NOT_FINITE, UNSORTED, "a speed limit is negative"];
    type Tag = Local;
    type Params = WellFormed<Params>;
    type In = Limits;
    type Out = Self;

    fn call(p: &Self::Params, i: &Limits) -> Result<Self, Refusal> {
        Ok(Self { caps: shield::envelope(p, &i.arcs, &i.limits)? })
    }

    fn typical(draw: &mut Draw, _: &Self::Params) -> Limits {
        let arcs = table::arcs(draw);
        Limits { limits: arcs.iter().map(|_| draw.uniform(0.0, 6.0)).collect(), arcs }
    }

    const BOUNDARIES: &[Boundary<Self>] = &[
        ("a limit of 0", |draw, _, i| {
            table::with_neighbours(draw, &mut i.limits, |draw, pair| {
                pair[1] = draw.near_either(0.0)
            });
        }),
        ("the first limit at the speed that brakes to the next", |draw, p, i| {
            let Some(first) = i.limits.first_mut() else { return };
            *first = f64::MAX;
            let caps = draw.ask::<Self>(p, i).map(|answer| answer.caps);
            i.limits[0] = draw.near(caps.map_or(0.0, |caps| caps[0]));
        }),
    ];

    fn boundaries() -> Vec<Boundary<Self>> {
        table::boundaries::<Self>()
    }

    fn edges(mut add: impl FnMut(&str, Limits)) {
        table::edges(|why, arcs, limits| {
            add(why, Limits { arcs: arcs.into(), limits: limits.into() })
        });
    }
}
