//! The Held-Karp planner, and the checker of plans.

use fieldproof_cases::wire::Wire;
use fieldproof_cases::{Boundary, Branch, Checked, Draw, record};
use fieldproof_checked::Refusal;
use fieldproof_checked::planner::{self, Costs, INFEASIBLE, Stop};

use crate::tag::Local;

record! { Costs { fields, option_fields, from_home, between, visit, to_home } }
record! { Stop { field, choice } }
record! { struct Size { fields: u32, options: u32 } }
record! { struct Fits { fits: bool } }
record! { struct Tour { tour: Vec<usize>, cost: f64 } }
record! { struct Proposal { costs: Costs, stops: Vec<Stop> } }

const RAGGED: &str = "the costs do not have";
const STRAY_OPTION: &str = "an option belongs to no";
const BAD_COST: &str = "a cost is";

/// A mission in which each field has an option, and the `extra` ones fall to any field.
fn mission(draw: &mut Draw, fields: usize, extra: usize) -> Costs {
    let mut option_fields: Vec<usize> = (0..fields).collect();
    for _ in 0..extra.min(8 * fields) {
        option_fields.insert(draw.below(option_fields.len() + 1), draw.below(fields));
    }
    random_costs(draw, fields, option_fields)
}

/// A mission with so many options in each field, in any order.
fn mission_of(draw: &mut Draw, counts: &[usize]) -> Costs {
    let mut option_fields = Vec::new();
    for (field, &count) in counts.iter().enumerate() {
        (0..count).for_each(|_| option_fields.insert(draw.below(option_fields.len() + 1), field));
    }
    random_costs(draw, counts.len(), option_fields)
}

fn random_costs(draw: &mut Draw, fields: usize, option_fields: Vec<usize>) -> Costs {
    let mut row =
        || -> Vec<f64> { option_fields.iter().map(|_| draw.uniform(0.0, 500.0)).collect() };
    let between = option_fields.iter().map(|_| row()).collect();
    Costs { fields, from_home: row(), between, visit: row(), to_home: row(), option_fields }
}

/// Changes one cost.
fn change_one(draw: &mut Draw, costs: &mut Costs, change: impl Fn(&mut Draw, f64) -> f64) {
    let index = draw.below(costs.count_doubles());
    costs.with_double(index, |cost| *cost = change(draw, *cost));
}

fn count_options(costs: &Costs, field: usize) -> usize {
    costs.option_fields.iter().filter(|&&owner| owner == field).count()
}

fn block_some(draw: &mut Draw, costs: &mut Costs, one_in: usize) {
    costs.doubles(&mut |cost| *cost = if draw.one_in(one_in) { INFEASIBLE } else { *cost });
}

impl Checked for Fits {
    const NAME: &str = "fits";
    const RULES: &[&str] = &["Planner.fits"];
    const EXAMPLES: &[(&str, &str)] =
        &[("20 fields of 12 options", r#"{"fields":20,"options":240}"#)];
    const BRANCHES: &[Branch<Self>] = &[
        ("it fits", |_, _, o| o.fits),
        ("too many fields", |_, i, _| i.fields > 20),
        ("too many options", |_, i, o| i.fields <= 20 && !o.fits),
    ];
    const GOLDEN_DEPTH: u64 = 1;
    type Tag = Local;
    type Params = ();
    type In = Size;
    type Out = Self;

    fn call(_: &(), i: &Size) -> Result<Self, Refusal> {
        Ok(Self { fits: planner::fits(i.fields as usize, i.options as usize) })
    }

    fn typical(draw: &mut Draw, _: &()) -> Size {
        Size { fields: draw.below(32) as u32, options: draw.below(400) as u32 }
    }

    const BOUNDARIES: &[Boundary<Self>] = &[("a full table", |draw, _, i| {
        i.options = (1 << 28 >> i.fields.min(28)) + draw.pick(&[0, 1])
    })];

    fn edges(mut add: impl FnMut(&str, Size)) {
        for (fields, more) in (0..=21).flat_map(|fields| [(fields, 0), (fields, 1)]) {
            let options = (1 << 28 >> fields) + more;
            add("a full table, and one option more", Size { fields, options });
        }
    }
}

pub(super) struct Plan;

impl Checked for Plan {
    const NAME: &str = "plan";
    const RULES: &[&str] = &["Planner.plan", "Planner.check"];
    const EXAMPLES: &[(&str, &str)] = &[
        (
            "one field",
            r#"{"fields":1,"option_fields":[0],"from_home":[24],"between":[[0]],"visit":[387],"to_home":[24]}"#,
        ),
        (
            "no fields",
            r#"{"fields":0,"option_fields":[],"from_home":[],"between":[],"visit":[],"to_home":[]}"#,
        ),
        (
            "a tie goes to the lowest last option",
            r#"{"fields":2,"option_fields":[0,1],"from_home":[1,1],"between":[[0,1],[1,0]],"visit":[1,1],"to_home":[1,1]}"#,
        ),
    ];
    const BRANCHES: &[Branch<Self>] = &[
        ("no fields", |_, i, _| i.fields == 0),
        ("no feasible plan", |_, _, o| o.cost == INFEASIBLE),
        ("a plan round an infeasible edge", |_, i, o| {
            o.tour.len() > 1 && i.from_home.contains(&INFEASIBLE)
        }),
        ("five fields or more", |_, _, o| o.tour.len() >= 5),
    ];
    const REFUSALS: &[&str] = &[RAGGED, STRAY_OPTION, BAD_COST, "the mission is too large"];
    type Tag = Local;
    type Params = ();
    type In = Costs;
    type Out = Tour;

    fn call(_: &(), i: &Costs) -> Result<Tour, Refusal> {
        Ok(match planner::plan(&planner::check(i.clone())?)? {
            Some(plan) => Tour { tour: plan.tour, cost: plan.cost },
            None => Tour { tour: Vec::new(), cost: INFEASIBLE },
        })
    }

    fn typical(draw: &mut Draw, _: &()) -> Costs {
        let (fields, extra) = (draw.pick(&[0, 1, 2, 2, 3, 3, 3, 4]), draw.below(4));
        mission(draw, fields, extra)
    }

    const BOUNDARIES: &[Boundary<Self>] = &[
        ("tied tours", |draw, _, i| i.doubles(&mut |cost| *cost = draw.pick(&[1.0, 2.0]))),
        ("all tours tied, but for one edge", |draw, _, i| {
            i.doubles(&mut |cost| *cost = 0.0);
            change_one(draw, i, |draw, _| draw.near(5e-324));
        }),
        ("tours that only rounding parts", |draw, _, i| {
            i.doubles(&mut |cost| *cost = draw.pick(&[0.1, 0.2, 0.3]))
        }),
        ("a way home that swallows the differences", |_, _, i| i.to_home.fill(1e20)),
        ("zeros of both signs", |draw, _, i| {
            i.doubles(&mut |cost| *cost = draw.pick(&[-0.0, -0.0, -0.0, 0.0]))
        }),
        ("a few infeasible edges", |draw, _, i| block_some(draw, i, 8)),
        ("many infeasible edges", |draw, _, i| block_some(draw, i, 3)),
        ("a cost of 0", |draw, _, i| change_one(draw, i, |draw, _| draw.near_either(0.0))),
        ("the largest cost", |draw, _, i| change_one(draw, i, |draw, _| draw.near(1e300))),
        ("a field without options", |_, _, i| i.fields = (i.fields + 1).min(8)),
        ("an option without a field", |_, _, i| i.fields = i.fields.saturating_sub(1).min(8)),
        ("too many fields", |_, _, i| i.fields = 21),
        ("a row too few", |_, _, i| drop(i.between.pop())),
        ("a cost too few", |draw, _, i| {
            let rows = [&mut i.from_home, &mut i.visit, &mut i.to_home].into_iter();
            rows.chain(i.between.last_mut()).nth(draw.below(4)).and_then(Vec::pop);
        }),
        ("a larger mission", |draw, _, i| {
            // Rare, since it takes as long as ten others.
            *i = if draw.one_in(16) {
                let counts = [1, 1 + draw.below(17), 1 + draw.below(2)];
                mission_of(draw, &counts)
            } else {
                mission(draw, 5, 4)
            };
        }),
    ];

    /// The mirror takes 4 options at a time, 12 in one pass, and 64 sets of fields in one batch.
    fn edges(mut add: impl FnMut(&str, Costs)) {
        let draw = &mut Draw::new(0, "plan edges", 0, None);
        for count in [3, 4, 5, 8, 9, 12, 13, 17] {
            let mut costs = mission_of(draw, &[1, count, 2]);
            let last = costs.option_fields.iter().rposition(|&field| field == 1).unwrap_or(0);
            costs.visit[last] = 0.0;
            costs.from_home[last] = 0.0;
            costs.between[last].iter_mut().for_each(|cost| *cost /= 100.0);
            add(&format!("the last of a field's {count} options is cheap"), costs);
        }
        for counts in [&[1, 2, 1, 1, 5, 1, 1, 1, 6][..], &[1; 11]] {
            add("more than one batch of sets", mission_of(draw, counts));
        }
    }
}

pub(super) struct CheckPlan;

impl Checked for CheckPlan {
    const NAME: &str = "check_plan";
    const RULES: &[&str] = &["Planner.checkProposal", "Planner.tourCost", "Planner.check"];
    const EXAMPLES: &[(&str, &str)] = &[(
        "one field",
        r#"{"costs":{"fields":1,"option_fields":[0],"from_home":[24],"between":[[0]],"visit":[387],"to_home":[24]},
            "stops":[{"field":0,"choice":0}]}"#,
    )];
    const BRANCHES: &[Branch<Self>] = &[
        ("the empty plan", |_, i, _| i.stops.is_empty()),
        ("a later option of a field", |_, i, _| i.stops.iter().any(|stop| stop.choice > 0)),
    ];
    const REFUSALS: &[&str] = &[
        RAGGED,
        STRAY_OPTION,
        BAD_COST,
        "the plan names a field",
        "the plan visits a field twice",
        "the plan leaves out a field",
        "the plan names an option",
        "the plan takes an infeasible edge",
    ];
    const GOLDEN_DEPTH: u64 = 2;
    type Tag = Local;
    type Params = ();
    type In = Proposal;
    type Out = Tour;

    fn call(_: &(), i: &Proposal) -> Result<Tour, Refusal> {
        let costs = planner::check(i.costs.clone())?;
        let tour = planner::check_proposal(&costs, &i.stops)?;
        Ok(Tour { cost: planner::tour_cost(&costs, &tour), tour })
    }

    fn typical(draw: &mut Draw, _: &()) -> Proposal {
        let (costs, mut stops) = (Plan::typical(draw, &()), Vec::new());
        for field in 0..costs.fields {
            let choice = draw.below(count_options(&costs, field));
            stops.insert(draw.below(field + 1), Stop { field, choice });
        }
        Proposal { costs, stops }
    }

    const BOUNDARIES: &[Boundary<Self>] = &[
        ("a field that was not requested", |_, _, i| {
            i.stops.iter_mut().take(1).for_each(|stop| stop.field = i.costs.fields);
        }),
        ("a field once more", |_, _, i| i.stops.extend(i.stops.first().copied())),
        ("a field in the place of another", |_, _, i| {
            if let [first, .., last] = &mut i.stops[..] {
                *last = *first;
            }
        }),
        ("a field left out", |_, _, i| _ = i.stops.pop()),
        ("the option after a field's last", |_, _, i| {
            if let Some(stop) = i.stops.first_mut() {
                stop.choice = count_options(&i.costs, stop.field);
            }
        }),
        ("a few infeasible edges", |draw, _, i| block_some(draw, &mut i.costs, 8)),
        ("no way from home", |_, _, i| i.costs.from_home.fill(INFEASIBLE)),
        ("no way between fields", |_, _, i| {
            i.costs.between.iter_mut().for_each(|row| row.fill(INFEASIBLE))
        }),
        ("no way round a field", |_, _, i| i.costs.visit.fill(INFEASIBLE)),
        ("no way home", |_, _, i| i.costs.to_home.fill(INFEASIBLE)),
        ("costs of -0.0", |_, _, i| i.costs.doubles(&mut |cost| *cost = -0.0)),
        ("a row too many", |_, _, i| i.costs.between.push(i.costs.visit.clone())),
        ("an option without a field", |_, _, i| {
            i.costs.option_fields.iter_mut().take(1).for_each(|field| *field = i.costs.fields);
        }),
    ];
}
