//! The guard.

mod contract;
mod ladder;
mod limits;
mod region;
pub(super) mod scene;
mod things;

use fieldproof_checked::guard::{
    self, Beam, Input, Motion, Output, Params, Point, Pose, Rule, State, Surroundings, Wall,
};
use fieldproof_checked::residual::Command;
use fieldproof_checked::{Refusal, WellFormed};

pub(super) use region::StopRegion;

use super::{Aim, Branch, Checked};
use crate::cases::wire::{optional, record};
use crate::generate::draw::Draw;

record! { Point { x, y } }
record! { Pose { position, heading } }
record! { Motion { speed, steering, scan_age } }
record! { Beam { direction, range } }
record! { Wall { start, finish, solid } }
record! { struct Scan { beams: u32, reach: f64, returns: Vec<Beam> } }
record! { struct Map { reach: f64, walls: Vec<Wall>, corners: Vec<Point> } }
record! { State { curvature, creeping } }
record! {
    struct Asked {
        state: State, trusted: bool, pose: Pose, motion: Motion, scan: Scan, map: Map,
        command: Command,
    }
}
optional! {
    Rule {
        Unusable = "unusable", SpeedCap = "speed_cap", Lateral = "lateral", Sight = "sight",
        Forbidden = "forbidden", Corner = "corner", Blind = "blind", Obstacle = "obstacle",
        Person = "person",
    }
}
record! { Output { state, command, broken } }

pub(super) type Contract = WellFormed<Params>;

impl Scan {
    pub(super) fn borrowed(&self) -> guard::Scan<'_> {
        guard::Scan { beams: self.beams, reach: self.reach, returns: &self.returns }
    }
}

impl Map {
    pub(super) fn borrowed(&self) -> Surroundings<'_> {
        Surroundings { reach: self.reach, walls: &self.walls, corners: &self.corners }
    }
}

impl Asked {
    fn input(&self) -> Input<'_> {
        let Self { trusted, pose, motion, .. } = *self;
        Input { trusted, pose, motion, scan: self.scan.borrowed(), map: self.map.borrowed() }
    }

    /// Takes each thing away, so that the one which an aim adds decides.
    fn open_ground(&mut self, p: &Contract) {
        (self.scan, self.map) = scene::open_ground(p);
        self.trusted = true;
    }

    /// Slow enough that people do not matter.
    fn creep(&mut self, draw: &mut Draw, p: &Contract) {
        self.motion.speed = draw.around(0.0, 0.5 * p.creep_speed);
        self.command.speed = draw.around(0.0, 0.5 * p.creep_speed);
        self.state.creeping = true;
    }

    /// Fast enough that they do.
    fn cruise(&mut self, draw: &mut Draw, p: &Contract) {
        self.motion.speed = p.creep_speed + draw.uniform(0.7, 1.5);
        self.command.speed = draw.around(self.motion.speed, 0.2);
    }
}

/// The rule that the command breaks. A campaign asks so often that it skips the lower speeds.
fn broken(draw: &Draw, p: &Contract, i: &Asked) -> Option<Rule> {
    match draw.oracle {
        Some(_) => draw.ask::<Guard>(p, i)?.broken,
        None => guard::broken_rule(p, i.state, &i.input(), i.command),
    }
}

/// Moves a value through a range, to where the command first breaks another rule, or none.
fn at_threshold(
    draw: &mut Draw,
    p: &Contract,
    i: &mut Asked,
    range: (f64, f64),
    set: impl Fn(&mut Asked, f64),
) {
    draw.solve(i, range, set, |draw, i| broken(draw, p, i));
}

pub(super) struct Guard;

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
        ("slowed to the least gain", ladder::took::<{ ladder::LEAST_GAIN }>),
        ("slowed to the speed as it is", ladder::took::<{ ladder::STEADY }>),
        ("slowed to the creep", ladder::took::<{ ladder::CREEP }>),
        ("slowed to inching", ladder::took::<{ ladder::INCH }>),
        ("a stop with the new curvature", ladder::took::<{ ladder::STOP }>),
        ("a stop with the last curvature", |_, i, o| o.command.curvature != i.command.curvature),
    ];
    const GOLDEN_DEPTH: u64 = 4;
    type Params = Contract;
    type In = Asked;
    type Out = Output;

    fn call(p: &Contract, i: &Asked) -> Result<Output, Refusal> {
        Ok(guard::step(p, i.state, &i.input(), i.command))
    }

    fn typical(draw: &mut Draw, p: &Contract) -> Asked {
        let (pose, motion) = (scene::pose(draw), scene::motion(draw));
        let (scan, map) = scene::surroundings(draw, p, &pose);
        let creeping = draw.one_in(2) && motion.speed.abs() < p.creep_speed;
        let state = State { curvature: draw.around(motion.steering, 0.01), creeping };
        let command = scene::command(draw, &motion);
        Asked { state, trusted: true, pose, motion, scan, map, command }
    }

    fn aims() -> Vec<Aim<Self>> {
        let open = [limits::believed(), limits::speeds(), limits::sight()];
        let near = [things::standing(), things::blind(), things::people(), ladder::aims()];
        open.into_iter().chain(near).flatten().collect()
    }
}
