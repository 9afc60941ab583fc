//! The potential at a progress along the table of the cost to go.

use fieldproof_cases::{Boundary, Branch, Checked, Draw, record};
use fieldproof_checked::shaping::{self, Params};
use fieldproof_checked::{Refusal, WellFormed};

use crate::registry::table::{self, Columns, EMPTY, NOT_FINITE, RAGGED, UNSORTED};
use crate::tag::Local;

record! { struct Point { arcs: Vec<f64>, steps: Vec<f64>, progress: f64 } }
record! { struct Potential { remaining: f64, potential: f64 } }

impl Columns for Point {
    fn columns(&mut self) -> (&mut Vec<f64>, &mut Vec<f64>) {
        (&mut self.arcs, &mut self.steps)
    }
}

/// A progress at one of the knots.
pub(super) fn at_knot(draw: &mut Draw, arcs: &[f64]) -> f64 {
    let knot = arcs.get(draw.below(arcs.len())).copied();
    draw.near(knot.unwrap_or(0.0))
}

/// A progress at a knot that the table holds twice, or three times.
pub(super) fn at_repeated_knot(draw: &mut Draw, arcs: &mut [f64]) -> f64 {
    let mut knot = 0.0;
    table::with_neighbours(draw, arcs, |_, pair| (pair[1], knot) = (pair[0], pair[0]));
    if draw.one_in(3) {
        arcs.iter_mut().filter(|arc| knot < **arc).take(1).for_each(|arc| *arc = knot);
    }
    draw.near(knot)
}

impl Checked for Potential {
    const NAME: &str = "potential";
    const RULES: &[&str] = &["Shaping.potential", "Shaping.table"];
    const EXAMPLES: &[(&str, &str)] = &[(
        "rounding lifts it above 0",
        r#"{"arcs":[0.7,3.8],"steps":[25,0],"progress":3.7999999999999994}"#,
    )];
    const BRANCHES: &[Branch<Self>] = &[
        ("before the path", |_, i, _| i.progress < i.arcs[0]),
        ("on a knot", |_, i, _| i.arcs.contains(&i.progress)),
        ("past the path", |_, i, _| i.arcs.iter().all(|&arc| arc < i.progress)),
    ];
    const REFUSALS: &[&str] = &[EMPTY, RAGGED, NOT_FINITE, UNSORTED];
    type Tag = Local;
    type Params = WellFormed<Params>;
    type In = Point;
    type Out = Self;

    fn call(p: &Self::Params, i: &Point) -> Result<Self, Refusal> {
        let table = shaping::table(&i.arcs, &i.steps)?;
        let remaining = shaping::remaining(&table, i.progress);
        Ok(Self { remaining, potential: shaping::potential(p, &table, i.progress) })
    }

    /// A short table, and a progress on it or just off its ends.
    fn typical(draw: &mut Draw, _: &Self::Params) -> Point {
        let (arcs, mut total) = (table::arcs(draw), draw.pick(&[0.0, 0.0, 300.0]));
        let mut steps = vec![total; arcs.len()];
        for earlier in steps.iter_mut().rev().skip(1) {
            total += draw.uniform(1.0, 20.0);
            *earlier = total;
        }
        let progress = draw.uniform(arcs[0] - 0.3, arcs[arcs.len() - 1] + 0.3);
        Point { arcs, steps, progress }
    }

    const BOUNDARIES: &[Boundary<Self>] = &[
        ("on a knot", |draw, _, i| i.progress = at_knot(draw, &i.arcs)),
        ("on a repeated knot", |draw, _, i| i.progress = at_repeated_knot(draw, &mut i.arcs)),
    ];

    fn boundaries() -> Vec<Boundary<Self>> {
        table::boundaries::<Self>()
    }
}
