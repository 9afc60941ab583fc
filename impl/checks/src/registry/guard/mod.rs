//! The guard.

pub(super) mod contract;
mod input;
mod ladder;
mod limits;
mod obstacles;
mod region;
pub(super) mod scene;

use fieldproof_cases::{Boundary, Branch, Checked, Draw};
use fieldproof_checked::Refusal;
use fieldproof_checked::guard::{self, Output, Rule, State};

use crate::tag::Local;
use contract::Contract;
pub(super) use input::Guard;
use input::Step;
pub(super) use region::StopRegion;

impl Checked for Guard {
    const NAME: &str = "guard";
    const RULES: &[&str] = &["Guard.step"];
    const EXAMPLES: &[(&str, &str)] = &[
        (
            "along a hedge, whose return is no person",
            r#"{"state":{"curvature":0.01,"creeping":false},"trusted":true,
            "pose":{"position":{"x":10,"y":20},"heading":{"x":1,"y":0}},
            "motion":{"speed":2,"steering":0.01,"scan_age":0.05},
            "scan":{"beams":3600,"reach":40,"returns":[{"direction":{"x":0.6,"y":0.8},"range":5}]},
            "map":{"reach":40,"walls":[{"start":{"x":0,"y":24},"finish":{"x":35,"y":24},"solid":true}],"corners":[{"x":35,"y":24}]},
            "command":{"curvature":0.02,"speed":2}}"#,
        ),
        (
            "a turn towards a person: it brakes along the last curvature",
            r#"{"state":{"curvature":0,"creeping":false},"trusted":true,
            "pose":{"position":{"x":0,"y":0},"heading":{"x":1,"y":0}},
            "motion":{"speed":4,"steering":0,"scan_age":0},
            "scan":{"beams":3600,"reach":40,"returns":[{"direction":{"x":0.8,"y":0.6},"range":4}]},
            "map":{"reach":40,"walls":[],"corners":[]},"command":{"curvature":0.1,"speed":4}}"#,
        ),
        (
            "past a bin at the creep",
            r#"{"state":{"curvature":0,"creeping":true},"trusted":true,
            "pose":{"position":{"x":0,"y":0},"heading":{"x":1,"y":0}},
            "motion":{"speed":0.25,"steering":0,"scan_age":0},
            "scan":{"beams":3600,"reach":40,"returns":[{"direction":{"x":0,"y":1},"range":1.2}]},
            "map":{"reach":40,"walls":[],"corners":[]},"command":{"curvature":0.01,"speed":2}}"#,
        ),
        (
            "water ahead, which no scan shows",
            r#"{"state":{"curvature":0,"creeping":false},"trusted":true,
            "pose":{"position":{"x":0,"y":0},"heading":{"x":0,"y":1}},
            "motion":{"speed":1,"steering":0,"scan_age":0},
            "scan":{"beams":3600,"reach":40,"returns":[]},
            "map":{"reach":40,"walls":[{"start":{"x":-5,"y":5},"finish":{"x":5,"y":5},"solid":false}],"corners":[]},
            "command":{"curvature":0.01,"speed":3}}"#,
        ),
        (
            "in reverse, a beam with no direction does not leave through the nose",
            r#"{"state":{"curvature":0,"creeping":false},"trusted":true,
            "pose":{"position":{"x":0,"y":0},"heading":{"x":1,"y":0}},
            "motion":{"speed":-1,"steering":0,"scan_age":0},
            "scan":{"beams":3600,"reach":40,"returns":[{"direction":{"x":0,"y":0},"range":0}]},
            "map":{"reach":40,"walls":[],"corners":[]},"command":{"curvature":0,"speed":-1}}"#,
        ),
    ];
    const BRANCHES: &[Branch<Self>] = &[
        ("accepted forwards", |_, i, o| o.broken.is_none() && i.command.speed > 0.0),
        ("accepted backwards", |_, i, o| o.broken.is_none() && i.command.speed < 0.0),
        ("accepted as a creep", |_, _, o| o.broken.is_none() && o.state.creeping),
        ("accepted with a blind beam", |_, i, o| {
            o.broken.is_none() && i.scan.returns.iter().any(|beam| beam.range <= 0.0)
        }),
        ("unusable", |_, _, o| o.broken == Some(Rule::Unusable)),
        ("above the hard cap", |_, _, o| o.broken == Some(Rule::SpeedCap)),
        ("above the lateral limit", |_, _, o| o.broken == Some(Rule::Lateral)),
        ("out of sight", |_, _, o| o.broken == Some(Rule::Sight)),
        ("forbidden ground", |_, _, o| o.broken == Some(Rule::Forbidden)),
        ("a corner", |_, _, o| o.broken == Some(Rule::Corner)),
        ("blind", |_, _, o| o.broken == Some(Rule::Blind)),
        ("an obstacle", |_, _, o| o.broken == Some(Rule::Obstacle)),
        ("a person", |_, _, o| o.broken == Some(Rule::Person)),
        ("slowed to the speed limit", ladder::took::<{ ladder::LIMIT }>),
        ("slowed to a large gain", ladder::took::<{ ladder::LARGE_GAIN }>),
        ("slowed to a gain", ladder::took::<{ ladder::GAIN }>),
        ("slowed to the least gain", ladder::took::<{ ladder::MIN_GAIN }>),
        ("slowed to the speed as it is", ladder::took::<{ ladder::STEADY }>),
        ("slowed to the creep", ladder::took::<{ ladder::CREEP }>),
        ("slowed to inching", ladder::took::<{ ladder::INCH }>),
        ("a stop with the new curvature", ladder::took::<{ ladder::STOP }>),
        ("a stop with the last curvature", |_, i, o| o.command.curvature != i.command.curvature),
    ];
    const GOLDEN_DEPTH: u64 = 4;
    type Tag = Local;
    type Params = Contract;
    type In = Step;
    type Out = Output;

    fn call(p: &Contract, i: &Step) -> Result<Output, Refusal> {
        Ok(guard::step(p, i.state, &i.input(), i.command))
    }

    fn typical(draw: &mut Draw, p: &Contract) -> Step {
        let (pose, motion) = (scene::pose(draw), scene::motion(draw));
        let (scan, map) = scene::surroundings(draw, p, &pose);
        let creeping = draw.one_in(2) && motion.speed.abs() < p.creep_speed;
        let state = State { curvature: draw.around(motion.steering, 0.01), creeping };
        let command = scene::command(draw, &motion);
        Step { state, trusted: true, pose, motion, scan, map, command }
    }

    fn boundaries() -> Vec<Boundary<Self>> {
        let open = [limits::PLAUSIBILITY, limits::SPEEDS, limits::SIGHT];
        let near = [obstacles::STANDING, obstacles::BLIND, obstacles::PEOPLE, ladder::BOUNDARIES];
        [open.concat(), near.concat()].concat()
    }
}
