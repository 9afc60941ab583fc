//! The table of the control steps that remain along a path.

use fieldproof_cases::{Boundary, Branch, Checked, Draw, record};
use fieldproof_checked::shaping::{self, Params};
use fieldproof_checked::{Refusal, WellFormed};

use crate::registry::table::{self, Columns, EMPTY, NOT_FINITE, RAGGED, UNSORTED};
use crate::tag::Local;

record! { struct Profile { arcs: Vec<f64>, speeds: Vec<f64> } }
record! { struct CostToGo { steps: Vec<f64> } }

impl Columns for Profile {
    fn columns(&mut self) -> (&mut Vec<f64>, &mut Vec<f64>) {
        (&mut self.arcs, &mut self.speeds)
    }
}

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
    type Tag = Local;
    type Params = WellFormed<Params>;
    type In = Profile;
    type Out = Self;

    fn call(p: &Self::Params, i: &Profile) -> Result<Self, Refusal> {
        Ok(Self { steps: shaping::cost_to_go(p, &i.arcs, &i.speeds)? })
    }

    fn typical(draw: &mut Draw, _: &Self::Params) -> Profile {
        let arcs = table::arcs(draw);
        Profile { speeds: arcs.iter().map(|_| draw.uniform(-1.5, 5.0)).collect(), arcs }
    }

    const BOUNDARIES: &[Boundary<Self>] = &[
        ("at the floor of the speed", |draw, p, i| {
            let speed = draw.near(p.min_speed);
            i.speeds.iter_mut().for_each(|each| *each = draw.signed(speed));
        }),
        ("a crawl", |draw, p, i| {
            i.speeds.iter_mut().for_each(|speed| *speed = draw.around(0.0, 2.0) * p.min_speed)
        }),
        ("a mean speed that overflows", |draw, _, i| {
            i.speeds.fill_with(|| draw.magnitude(1023, 1024))
        }),
        ("a longer path", |draw, _, i| table::lengthen_to_mission(draw, i)),
    ];

    fn boundaries() -> Vec<Boundary<Self>> {
        table::boundaries::<Self>()
    }

    fn edges(mut add: impl FnMut(&str, Profile)) {
        table::edges(|why, arcs, speeds| {
            add(why, Profile { arcs: arcs.into(), speeds: speeds.into() })
        });
        let (arcs, speeds) = table::mission();
        add("a whole mission", Profile { arcs, speeds });
    }
}
