//! The shaping term of one control step.

use fieldproof_cases::generate::draw::SPECIAL;
use fieldproof_cases::{Boundary, Branch, Checked, Draw, record};
use fieldproof_checked::shaping::{self, Params};
use fieldproof_checked::{Refusal, WellFormed};

use super::potential::{Point, Potential, at_knot, at_repeated_knot};
use crate::registry::table::{self, Columns, EMPTY, NOT_FINITE, RAGGED, UNSORTED, ZEROS};
use crate::tag::Local;

record! { struct Move { arcs: Vec<f64>, steps: Vec<f64>, from: f64, to: f64, terminated: bool } }
record! { struct Shaping { shaping: f64 } }

impl Columns for Move {
    fn columns(&mut self) -> (&mut Vec<f64>, &mut Vec<f64>) {
        (&mut self.arcs, &mut self.steps)
    }
}

/// A progress between the ends of a table.
fn on_path(draw: &mut Draw, arcs: &[f64]) -> f64 {
    let (start, end) = (arcs.first().unwrap_or(&0.0), arcs.last().unwrap_or(&0.0));
    let share = draw.uniform(0.0, 1.0);
    let progress = (1.0 - share) * start + share * end;
    // Files hold one NaN, and a computed one may be another.
    if progress.is_nan() { 0.0 } else { progress }
}

impl Checked for Shaping {
    const NAME: &str = "shaping";
    const RULES: &[&str] = &["Shaping.shaping", "Shaping.table"];
    const EXAMPLES: &[(&str, &str)] = &[
        (
            "a driving step",
            r#"{"arcs":[0,1,2],"steps":[5,2.5,0],"from":0.2,"to":0.6,"terminated":false}"#,
        ),
        (
            "a termination gives the rest back",
            r#"{"arcs":[0,1,2],"steps":[5,2.5,0],"from":0.2,"to":0.6,"terminated":true}"#,
        ),
        (
            "a NaN counts after a termination too",
            r#"{"arcs":[0,1],"steps":[5,0],"from":0.2,"to":"nan","terminated":true}"#,
        ),
        (
            "a knot whose slope overflows",
            r#"{"arcs":[0,5e-324],"steps":[5,0],"from":0,"to":0,"terminated":false}"#,
        ),
        (
            "a width that overflows",
            r#"{"arcs":[-1e308,1e308],"steps":[5,0],"from":0,"to":9e307,"terminated":false}"#,
        ),
        (
            "an overflow that a termination hides",
            r#"{"arcs":[0,1e-320],"steps":[5,0],"from":0,"to":5e-324,"terminated":true}"#,
        ),
    ];
    const BRANCHES: &[Branch<Self>] = &[
        ("a termination", |_, i, _| i.terminated),
        ("from a knot", |_, i, _| i.arcs.contains(&i.from)),
        ("to a knot", |_, i, _| i.arcs.contains(&i.to)),
        ("an infinite progress", |_, i, _| i.from.is_infinite() || i.to.is_infinite()),
    ];
    const REFUSALS: &[&str] = &[
        EMPTY,
        RAGGED,
        NOT_FINITE,
        UNSORTED,
        "the progress is NaN",
        "the shaping term is not finite",
    ];
    const GOLDEN_DEPTH: u64 = 6;
    type Tag = Local;
    type Params = WellFormed<Params>;
    type In = Move;
    type Out = Self;

    fn call(p: &Self::Params, i: &Move) -> Result<Self, Refusal> {
        let table = shaping::table(&i.arcs, &i.steps)?;
        Ok(Self { shaping: shaping::shaping(p, &table, i.from, i.to, i.terminated)? })
    }

    fn typical(draw: &mut Draw, p: &Self::Params) -> Move {
        let Point { arcs, steps, progress: from } = Potential::typical(draw, p);
        Move { arcs, steps, from, to: from + draw.uniform(0.0, 0.6), terminated: draw.one_in(4) }
    }

    const BOUNDARIES: &[Boundary<Self>] = &[
        ("from a knot", |draw, _, i| i.from = at_knot(draw, &i.arcs)),
        ("to a knot", |draw, _, i| (i.to, i.terminated) = (at_knot(draw, &i.arcs), false)),
        ("from a repeated knot", |draw, _, i| i.from = at_repeated_knot(draw, &mut i.arcs)),
        ("a stop", |_, _, i| i.to = i.from),
        ("anywhere on a longer path", |draw, _, i| {
            table::lengthen_to_mission(draw, i);
            (i.from, i.to) = (on_path(draw, &i.arcs), on_path(draw, &i.arcs));
        }),
        ("special values for both progresses", |draw, _, i| {
            (i.from, i.to) = (draw.pick(&SPECIAL), draw.pick(&SPECIAL));
        }),
        ("a termination at a progress that is not finite", |draw, _, i| {
            i.to = draw.pick(&[f64::NAN, f64::INFINITY, f64::NEG_INFINITY]);
            (i.from, i.terminated) = (draw.pick(&[i.from, i.to]), true);
        }),
        // Tables on which the interpolation overflows, or rounds past a knot.
        ("into a segment whose width or slope overflows", |draw, _, i| {
            let end = draw.pick(&[1e-320, f64::MAX]);
            (i.arcs, i.steps) = (vec![-end, end], vec![draw.uniform(1.0, 30.0), 0.0]);
            (i.from, i.to, i.terminated) = (-end, on_path(draw, &i.arcs), draw.one_in(2));
        }),
        ("at a knot of 0, with either sign", |draw, _, i| {
            i.arcs = vec![-1.0, draw.signed(0.0), draw.signed(0.0), 1.0];
            i.steps.resize(4, 0.0);
            (i.from, i.to) = (draw.near_either(0.0), draw.near_either(0.0));
        }),
        ("inside a segment of any width and slope", |draw, _, i| {
            let mut size = || {
                let sizes = [draw.magnitude(-1022, 1024), draw.magnitude(1023, 1024), 1e-320];
                draw.pick(&sizes)
            };
            (i.arcs, i.steps) = (vec![-size(), size()], vec![size(), size()]);
            i.steps[1] = draw.pick(&[i.steps[0], i.steps[1], -i.steps[1], 0.0]);
            (i.from, i.to) = (on_path(draw, &i.arcs), on_path(draw, &i.arcs));
        }),
        ("where rounding may carry past the last value", |draw, _, i| {
            i.arcs = vec![-draw.uniform(1.0, 9.0), draw.uniform(0.1, 1.0)];
            i.steps = vec![draw.uniform(1.0, 30.0), 0.0];
            (i.from, i.terminated) = (draw.near(i.arcs[1].next_down()), true);
        }),
        ("between knots with zeros of both signs", |draw, _, i| {
            i.steps.iter_mut().for_each(|steps| *steps = draw.pick(&[0.0, -0.0, -0.0, *steps]));
            (i.from, i.to) = (at_knot(draw, &i.arcs), at_knot(draw, &i.arcs));
        }),
        ("on a knot whose slope overflows", |draw, _, i| {
            i.arcs.iter_mut().for_each(|arc| *arc *= 1e-320);
            (i.from, i.to) = (at_knot(draw, &i.arcs), 1.0);
        }),
    ];

    fn boundaries() -> Vec<Boundary<Self>> {
        table::boundaries::<Self>()
    }

    fn edges(mut add: impl FnMut(&str, Move)) {
        for (steps, terminated) in ZEROS.into_iter().flat_map(|it| [(it, false), (it, true)]) {
            let (arcs, steps) = (vec![0.0, 1.0], steps.into());
            add("the sign of a zero", Move { arcs, steps, from: 0.0, to: 1.0, terminated });
        }
        let mut add = |why: &str, arcs: &[f64], steps: &[f64], from, to| {
            add(why, Move { arcs: arcs.into(), steps: steps.into(), from, to, terminated: false });
        };
        table::edges(|why, arcs, steps| add(why, arcs, steps, -0.0, 0.5));
        let (arcs, steps) = table::mission();
        add("the end of a whole mission", &arcs, &steps, 200.1, 200.5);
        let arcs = [0.0, 0.0, 1.0, 1.0, 1.0, 2.0, 2.0];
        let places = [f64::NEG_INFINITY, -0.0, 1.0, 2.0, f64::INFINITY];
        for (from, to) in places.into_iter().flat_map(|from| places.map(|to| (from, to))) {
            add("each knot is repeated", &arcs, &[17.0, 13.0, 11.0, 7.0, 5.0, 3.0, 2.0], from, to);
        }
        let almost_last = 3.8_f64.next_down();
        add("rounding carries past the last value", &[0.7, 3.8], &[25.0, 0.0], almost_last, 4.0);
    }
}
