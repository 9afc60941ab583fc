//! The whole control step.

mod boundaries;
mod monitor;
mod params;
mod start;
mod wire;

use fieldproof_cases::{Boundary, Branch, Checked, Draw};
use fieldproof_checked::action::Normalised;
use fieldproof_checked::chain::monitor::Breach;
use fieldproof_checked::chain::{self, Fault, Input, Params, Path, Proposal, Request, State};
use fieldproof_checked::gear::{self, Direction};
use fieldproof_checked::residual::Command;
use fieldproof_checked::{Refusal, guard};

use super::guard::scene;
use crate::tag::Local;
pub(super) use monitor::Monitor;
pub(super) use params::ChainParams;
pub(super) use start::ChainStart;
pub(super) use wire::Chain;
use wire::Step;

impl Checked for Chain {
    const NAME: &str = "chain";
    const RULES: &[&str] = &["Chain.step"];
    const EXAMPLES: &[(&str, &str)] = &[(
        "a policy's correction on an open lane",
        r#"{"state":{"held_steps":0,"gear":{"gear":"forward","hold":0},"guard":{"curvature":0.02,"creeping":false},
        "monitor":{"truth":{"speed":2.05,"low":0.019,"high":0.021},"older":{"speed":2.2,"low":0.02,"high":0.02},
        "newer":{"speed":2.2,"low":0.02,"high":0.02},"age":0,"breach":"none"},
        "last":{"time":1,"pose":{"position":{"x":5,"y":7},"heading":{"x":1,"y":0}},"speed":2,"steering":0.02},"running":true},
        "request":{"proposal":{"kind":"residual","curvature":0.2,"speed":0.5,"gain":1},"cap":4,
        "path":{"base":{"curvature":0.02,"speed":2.2},"cross_track":0.1,"half_width_left":3,"half_width_right":3,"direction":1,"speed_cap":5},
        "obstacle_distance":30},
        "reading":{"time":1.1,"pose":{"position":{"x":5.2,"y":7},"heading":{"x":1,"y":0.004}},"speed":2.1,"steering":0.02},
        "gear":"forward","scan_age":0.05,"scan":{"beams":3600,"reach":40,"returns":[]},"map":{"reach":40,"walls":[],"corners":[]}}"#,
    )];
    const BRANCHES: &[Branch<Self>] = &[
        ("forwards", |_, _, o| o.command.speed > 0.0),
        ("backwards", |_, _, o| o.command.speed < 0.0),
        ("a residual", |_, i, _| matches!(i.request.proposal, Proposal::Residual { .. })),
        ("a whole command", |_, i, _| matches!(i.request.proposal, Proposal::Command(_))),
        ("a stop", |_, i, _| i.request.proposal == Proposal::Stop),
        ("a first step", |_, i, o| !i.state.running && o.fault.is_none()),
        ("a wrong clock", |_, _, o| o.fault == Some(Fault::Clock)),
        ("a late step", |_, _, o| o.fault == Some(Fault::Late)),
        ("a wrong pose", |_, _, o| o.fault == Some(Fault::Pose)),
        ("a broken contract", |_, _, o| o.fault == Some(Fault::Contract)),
        ("an unusable scan", |_, _, o| o.fault == Some(Fault::Scan)),
        ("too fast", |_, i, o| is_new(i, o, Breach::Speed)),
        ("weak brakes", |_, i, o| is_new(i, o, Breach::Brakes)),
        ("wrong steering", |_, i, o| is_new(i, o, Breach::Steering)),
        ("off its track", |_, i, o| is_new(i, o, Breach::Track)),
        ("a breach clears", |_, i, o| i.state.monitor.breach.is_some() && o.fault.is_none()),
        ("a launch is held", |_, i, o| o.state.held_steps > i.state.held_steps),
        ("the shield intervenes", |_, _, o| o.shield.intervened),
        ("a change of gear", |_, _, o| o.shift.is_some()),
        ("out of gear", |_, i, _| i.gear != Some(i.state.gear.gear)),
        ("slowed by the caller", |_, i, o| {
            o.capped.speed.abs() == i.request.cap && i.request.cap < o.shield.speed.abs()
        }),
        ("slowed by the guard", |_, _, o| o.broken.is_some() && o.command.speed != 0.0),
        ("stopped by the guard", |_, _, o| {
            o.fault.is_none() && o.command.curvature != o.capped.curvature
        }),
    ];
    const GOLDEN_SPECIALS: &[f64] = &[f64::NAN, f64::INFINITY, -0.0];
    type Tag = Local;
    type Params = Params;
    type In = Step;
    type Out = Self;

    fn call(p: &Params, i: &Step) -> Result<Self, Refusal> {
        let Step { request, reading, gear, scan_age, .. } = *i;
        let (scan, map) = (i.scan.borrowed(), i.map.borrowed());
        let o = chain::step(p, &i.state, &Input { request, reading, gear, scan_age, scan, map });
        Ok(Self {
            state: o.state,
            command: o.command,
            fault: o.fault,
            broken: o.broken,
            shift: o.shielded.geared.command,
            shield: o.shielded.safe,
            capped: o.shielded.capped,
            backwards: chain::aim(p, &request.path, o.shielded.proposed).1,
        })
    }

    fn typical(draw: &mut Draw, p: &Params) -> Step {
        let (monitor, last, reading) = monitor::in_motion(draw, &p.guard);
        let (scan, map) = scene::surroundings(draw, &p.guard, &reading.pose);
        let (gear, direction) =
            if last.speed < 0.0 { (Direction::Reverse, -1.0) } else { (Direction::Forward, 1.0) };
        let creeping = draw.one_in(2) && last.speed.abs() < p.guard.creep_speed;
        let state = State {
            held_steps: draw.pick(&[0, 0, 3]),
            gear: gear::State { gear, hold: 2 * u32::from(draw.one_in(16)) },
            guard: guard::State { curvature: draw.around(last.steering, 0.01), creeping },
            monitor,
            last,
            running: true,
        };
        let base = Command {
            curvature: draw.around(reading.steering, 0.015),
            speed: reading.speed + direction * draw.uniform(0.0, 1.0),
        };
        let (request, scan_age) = (request(draw, base, direction), draw.uniform(0.0, 0.1));
        Step { state, request, reading, gear: Some(gear), scan_age, scan, map }
    }

    fn boundaries() -> Vec<Boundary<Self>> {
        [boundaries::READINGS, boundaries::CONTRACT, boundaries::STAGES].concat()
    }
}

fn is_new(i: &Step, o: &Chain, breach: Breach) -> bool {
    i.state.monitor.breach.is_none() && o.state.monitor.breach == Some(breach)
}

fn request(draw: &mut Draw, base: Command, direction: f64) -> Request {
    let (curvature, speed) = (draw.around(0.0, 1.0), draw.around(0.0, 1.0));
    let (action, gain) = (Normalised { curvature, speed }, draw.uniform(0.0, 1.0));
    let residual = Proposal::Residual { action, gain };
    let (curvature, speed) = (base.curvature + 0.05 * curvature, base.speed + speed);
    let whole = Proposal::Command(Command { curvature, speed });
    let path = Path {
        base,
        cross_track: draw.around(0.0, 1.5),
        half_width_left: draw.uniform(2.0, 4.0),
        half_width_right: draw.uniform(2.0, 4.0),
        direction,
        speed_cap: draw.uniform(2.0, 6.0),
    };
    Request {
        proposal: draw.pick(&[residual, residual, residual, whole, whole, Proposal::Stop]),
        cap: draw.pick(&[f64::INFINITY, f64::INFINITY, 0.7]),
        path,
        obstacle_distance: draw.pick(&[f64::INFINITY, 30.0, 6.0]),
    }
}
