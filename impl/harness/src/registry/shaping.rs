//! The table of the cost to go, its potential, and the shaping term.

use fieldproof_checked::shaping::{self, Params};
use fieldproof_checked::{Refusal, WellFormed};

use super::table::{self, Columns, EMPTY, NOT_FINITE, RAGGED, UNSORTED};
use super::{Aim, Branch, Checked};
use crate::cases::wire::record;
use crate::generate::draw::{Draw, SPECIAL};
use crate::generate::params::ModelParams;

record! { Params { cost_per_step, discount, control_step, min_speed } }
record! { struct Profile { arcs: Vec<f64>, speeds: Vec<f64> } }
record! { struct Steps { steps: Vec<f64> } }
record! { struct Point { arcs: Vec<f64>, steps: Vec<f64>, progress: f64 } }
record! { struct Remaining { remaining: f64, potential: f64 } }
record! { struct Move { arcs: Vec<f64>, steps: Vec<f64>, from: f64, to: f64, terminated: bool } }
record! { struct Term { shaping: f64 } }

impl ModelParams for Params {
    const CHECK: (&str, &[&str]) = ("shaping_params", &["Shaping.check", "Shaping.defaults"]);
    const DEFAULTS: WellFormed<Self> = shaping::defaults();
    const PRESETS: &[&[(&str, f64)]] = &[&[("discount", -0.0), ("control_step", 0.25)]];
    const BOUNDS: &[(&str, f64)] = &[("discount", 1.0)];

    fn check(self) -> Result<WellFormed<Self>, Refusal> {
        shaping::check(self)
    }
}

impl Columns for Profile {
    fn columns(&mut self) -> (&mut Vec<f64>, &mut Vec<f64>) {
        (&mut self.arcs, &mut self.speeds)
    }
}

impl Columns for Point {
    fn columns(&mut self) -> (&mut Vec<f64>, &mut Vec<f64>) {
        (&mut self.arcs, &mut self.steps)
    }
}

impl Columns for Move {
    fn columns(&mut self) -> (&mut Vec<f64>, &mut Vec<f64>) {
        (&mut self.arcs, &mut self.steps)
    }
}

/// A progress at one of the knots.
fn at_knot(draw: &mut Draw, arcs: &[f64]) -> f64 {
    let knot = arcs.get(draw.below(arcs.len())).copied();
    draw.near(knot.unwrap_or(0.0))
}

/// A progress at a knot that the table holds twice, or three times.
fn at_repeated_knot(draw: &mut Draw, arcs: &mut [f64]) -> f64 {
    let mut knot = 0.0;
    table::with_neighbours(draw, arcs, |_, pair| (pair[1], knot) = (pair[0], pair[0]));
    if draw.one_in(3) {
        arcs.iter_mut().filter(|arc| knot < **arc).take(1).for_each(|arc| *arc = knot);
    }
    draw.near(knot)
}

/// A progress between the ends of a table.
fn on_path(draw: &mut Draw, arcs: &[f64]) -> f64 {
    let (start, end) = (arcs.first().unwrap_or(&0.0), arcs.last().unwrap_or(&0.0));
    let share = draw.uniform(0.0, 1.0);
    let progress = (1.0 - share) * start + share * end;
    // Files hold one NaN, and a computed one may be another.
    if progress.is_nan() { 0.0 } else { progress }
}

pub(super) struct CostToGo;

impl Checked for CostToGo {
    const NAME: &str = "cost_to_go";
    const RULES: &[&str] = &["Shaping.costToGo"];
    const EXAMPLES: &[(&str, &str)] =
        &[("a lane that ends in a stop", r#"{"arcs":[0,1,2],"speeds":[4,3,0]}"#)];
    const BRANCHES: &[Branch<Self>] = &[
        ("one point", |_, i, _| i.arcs.len() == 1),
        ("a backward stretch", |_, i, _| i.speeds.iter().any(|&speed| speed < 0.0)),
        ("a segment below the floor of the speed", |p, i, _| {
            i.speeds.windows(2).any(|pair| pair[0].abs().max(pair[1].abs()) < p.min_speed)
        }),
    ];
    const REFUSALS: &[&str] =
        &[EMPTY, RAGGED, NOT_FINITE, UNSORTED, "the cost to go is not finite"];
    const GOLDEN_DEPTH: u64 = 5;
    type Params = WellFormed<Params>;
    type In = Profile;
    type Out = Steps;

    fn call(p: &Self::Params, i: &Profile) -> Result<Steps, Refusal> {
        Ok(Steps { steps: shaping::cost_to_go(p, &i.arcs, &i.speeds)? })
    }

    fn typical(draw: &mut Draw, _: &Self::Params) -> Profile {
        let arcs = table::arcs(draw);
        Profile { speeds: arcs.iter().map(|_| draw.uniform(-1.5, 5.0)).collect(), arcs }
    }

    fn aims() -> Vec<Aim<Self>> {
        let aim = Aim::<Self>::new;
        let own = [
            aim("at the floor of the speed", |draw, p, i| {
                let speed = draw.near(p.min_speed);
                i.speeds.iter_mut().for_each(|each| *each = draw.signed(speed));
            }),
            aim("a crawl", |draw, p, i| {
                i.speeds.iter_mut().for_each(|speed| *speed = draw.around(0.0, 2.0) * p.min_speed)
            }),
            aim("a mean speed that overflows", |draw, _, i| {
                i.speeds.fill_with(|| draw.magnitude(1023, 1024))
            }),
            aim("a longer path", |draw, _, i| table::lengthen_to_mission(draw, i)),
        ];
        table::aims().into_iter().chain(own).collect()
    }

    fn edges() -> Vec<(String, Profile)> {
        let (arcs, speeds) = table::mission();
        let tables = table::edges().into_iter().chain([("a whole mission", arcs, speeds)]);
        tables.map(|(why, arcs, speeds)| (why.into(), Profile { arcs, speeds })).collect()
    }
}

pub(super) struct Potential;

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
    type Params = WellFormed<Params>;
    type In = Point;
    type Out = Remaining;

    fn call(p: &Self::Params, i: &Point) -> Result<Remaining, Refusal> {
        let table = shaping::table(&i.arcs, &i.steps)?;
        Ok(Remaining {
            remaining: shaping::remaining(&table, i.progress),
            potential: shaping::potential(p, &table, i.progress),
        })
    }

    fn typical(draw: &mut Draw, _: &Self::Params) -> Point {
        let (arcs, mut steps) = (table::arcs(draw), Vec::new());
        let mut total = draw.pick(&[0.0, 0.0, 300.0]);
        steps.resize(arcs.len(), total);
        for earlier in steps.iter_mut().rev().skip(1) {
            total += draw.uniform(1.0, 20.0);
            *earlier = total;
        }
        Point { progress: draw.uniform(arcs[0] - 0.3, arcs[arcs.len() - 1] + 0.3), arcs, steps }
    }

    fn aims() -> Vec<Aim<Self>> {
        let aim = Aim::<Self>::new;
        let own = [
            aim("on a knot", |draw, _, i| i.progress = at_knot(draw, &i.arcs)),
            aim("on a repeated knot", |draw, _, i| {
                i.progress = at_repeated_knot(draw, &mut i.arcs)
            }),
        ];
        table::aims().into_iter().chain(own).collect()
    }
}

pub(super) struct Shaping;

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
    type Params = WellFormed<Params>;
    type In = Move;
    type Out = Term;

    fn call(p: &Self::Params, i: &Move) -> Result<Term, Refusal> {
        let table = shaping::table(&i.arcs, &i.steps)?;
        Ok(Term { shaping: shaping::shaping(p, &table, i.from, i.to, i.terminated)? })
    }

    fn typical(draw: &mut Draw, p: &Self::Params) -> Move {
        let Point { arcs, steps, progress } = Potential::typical(draw, p);
        Move {
            arcs,
            steps,
            from: progress,
            to: progress + draw.uniform(0.0, 0.6),
            terminated: draw.one_in(4),
        }
    }

    fn aims() -> Vec<Aim<Self>> {
        let aim = Aim::<Self>::new;
        let own = [
            aim("from a knot", |draw, _, i| i.from = at_knot(draw, &i.arcs)),
            aim("to a knot", |draw, _, i| (i.to, i.terminated) = (at_knot(draw, &i.arcs), false)),
            aim("from a repeated knot", |draw, _, i| i.from = at_repeated_knot(draw, &mut i.arcs)),
            aim("a stop", |_, _, i| i.to = i.from),
            aim("anywhere on a longer path", |draw, _, i| {
                table::lengthen_to_mission(draw, i);
                (i.from, i.to) = (on_path(draw, &i.arcs), on_path(draw, &i.arcs));
            }),
            aim("special values for both progresses", |draw, _, i| {
                (i.from, i.to) = (draw.pick(&SPECIAL), draw.pick(&SPECIAL));
            }),
            aim("a termination at a progress that is not finite", |draw, _, i| {
                i.to = draw.pick(&[f64::NAN, f64::INFINITY, f64::NEG_INFINITY]);
                (i.from, i.terminated) = (draw.pick(&[i.from, i.to]), true);
            }),
            aim("into a segment whose width or slope overflows", |draw, _, i| {
                let end = draw.pick(&[1e-320, f64::MAX]);
                (i.arcs, i.steps) = (vec![-end, end], vec![draw.uniform(1.0, 30.0), 0.0]);
                (i.from, i.to, i.terminated) = (-end, on_path(draw, &i.arcs), draw.one_in(2));
            }),
            aim("at a knot of 0, with either sign", |draw, _, i| {
                i.arcs = vec![-1.0, draw.signed(0.0), draw.signed(0.0), 1.0];
                i.steps.resize(4, 0.0);
                (i.from, i.to) = (draw.near_either(0.0), draw.near_either(0.0));
            }),
            aim("inside a segment of any width and slope", |draw, _, i| {
                let mut size = || {
                    let sizes = [draw.magnitude(-1022, 1024), draw.magnitude(1023, 1024), 1e-320];
                    draw.pick(&sizes)
                };
                (i.arcs, i.steps) = (vec![-size(), size()], vec![size(), size()]);
                i.steps[1] = draw.pick(&[i.steps[0], i.steps[1], -i.steps[1], 0.0]);
                (i.from, i.to) = (on_path(draw, &i.arcs), on_path(draw, &i.arcs));
            }),
            aim("where rounding may carry past the last value", |draw, _, i| {
                i.arcs = vec![-draw.uniform(1.0, 9.0), draw.uniform(0.1, 1.0)];
                i.steps = vec![draw.uniform(1.0, 30.0), 0.0];
                (i.from, i.terminated) = (draw.near(i.arcs[1].next_down()), true);
            }),
            aim("between knots with zeros of both signs", |draw, _, i| {
                i.steps.iter_mut().for_each(|steps| *steps = draw.pick(&[0.0, -0.0, -0.0, *steps]));
                (i.from, i.to) = (at_knot(draw, &i.arcs), at_knot(draw, &i.arcs));
            }),
            aim("on a knot whose slope overflows", |draw, _, i| {
                i.arcs.iter_mut().for_each(|arc| *arc *= 1e-320);
                (i.from, i.to) = (at_knot(draw, &i.arcs), 1.0);
            }),
        ];
        table::aims().into_iter().chain(own).collect()
    }

    fn edges() -> Vec<(String, Move)> {
        let zeros = [[0.0, 0.0], [0.0, -0.0], [-0.0, 0.0], [-0.0, -0.0]];
        let moves = zeros.into_iter().flat_map(|steps| {
            [false, true].map(|terminated| Move {
                arcs: vec![0.0, 1.0],
                steps: steps.to_vec(),
                from: 0.0,
                to: 1.0,
                terminated,
            })
        });
        let mut edges: Vec<_> = moves.map(|input| ("the sign of a zero".into(), input)).collect();
        let mut add = |why: &str, arcs: &[f64], steps: &[f64], from, to| {
            let (arcs, steps) = (arcs.to_vec(), steps.to_vec());
            edges.push((why.into(), Move { arcs, steps, from, to, terminated: false }));
        };
        for (why, arcs, steps) in table::edges() {
            add(why, &arcs, &steps, -0.0, 0.5);
        }
        let (arcs, steps) = table::mission();
        add("the end of a whole mission", &arcs, &steps, 200.1, 200.5);
        let arcs = [0.0, 0.0, 1.0, 1.0, 1.0, 2.0, 2.0];
        let places = [f64::NEG_INFINITY, -0.0, 1.0, 2.0, f64::INFINITY];
        for (from, to) in places.into_iter().flat_map(|from| places.map(|to| (from, to))) {
            add("each knot is repeated", &arcs, &[17.0, 13.0, 11.0, 7.0, 5.0, 3.0, 2.0], from, to);
        }
        add(
            "rounding carries past the last value",
            &[0.7, 3.8],
            &[25.0, 0.0],
            3.8_f64.next_down(),
            4.0,
        );
        edges
    }
}
