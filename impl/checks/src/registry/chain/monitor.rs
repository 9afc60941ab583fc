//! The contract monitor: a reading, and then the command that is sent.

use fieldproof_cases::{Boundary, Branch, Checked, Draw, optional, record};
use fieldproof_checked::Refusal;
use fieldproof_checked::chain::monitor::{self, Breach, Reading, Span, State};
use fieldproof_checked::guard::{Point, Pose};
use fieldproof_checked::residual::Command;

use crate::registry::guard::contract::Contract;
use crate::registry::guard::scene::{self, on_map, point, turned};
use crate::tag::Local;

record! { Reading { time, pose, speed, steering } }
record! { Span { speed, low, high } }
optional!(Breach { Speed = "speed", Brakes = "brakes", Steering = "steering", Track = "track" });
record! { State { truth, older, newer, age, breach } }
record! {
    struct Observed {
        state: State, before: Reading, now: Reading, trusted: bool, stands: bool, command: Command,
    }
}

pub(super) const BREACHES: [Breach; 4] =
    [Breach::Speed, Breach::Brakes, Breach::Steering, Breach::Track];

/// A monitor, and two readings of a vehicle that keeps its contract.
pub(super) fn in_motion(draw: &mut Draw, p: &Contract) -> (State, Reading, Reading) {
    let (pose, motion) = (scene::pose(draw), scene::motion(draw));
    let (speed, steering) = (motion.speed, motion.steering);
    let before = Reading { time: draw.uniform(0.0, 20.0), pose, speed, steering };
    let (jittered, is_braking) = (draw.uniform(0.01, 0.2), draw.one_in(4));
    let gap = draw.pick(&[0.1, jittered]);
    let mut span = |speed: f64, spread: f64| Span {
        speed,
        low: steering - draw.uniform(0.0, spread),
        high: steering + draw.uniform(0.0, spread),
    };
    let commanded = |more: f64| if is_braking { 0.0 } else { speed.abs() + more };
    let state = State {
        truth: span(speed.abs() + 0.5 * p.speed_error, p.steering_error),
        older: span(commanded(0.1 - gap / 2.0), 0.01),
        newer: span(commanded(gap), 0.01),
        age: draw.pick(&[0.0, 0.0, 0.01, 0.1]),
        breach: None,
    };
    let braked = (speed.abs() - gap * p.braking).max(0.0).copysign(speed);
    let now = Reading {
        time: before.time + gap,
        pose: Pose {
            position: on_map(&pose, point(speed * gap, draw.around(0.0, p.position_error))),
            heading: turned(pose.heading, steering * speed * gap / 2.0),
        },
        speed: if is_braking { braked } else { draw.around(speed, 0.5 * p.speed_error) },
        steering: draw.around(steering, 0.4 * gap * p.steering_rate),
    };
    (state, before, now)
}

/// Makes `speed` that of each command in force.
pub(super) fn command_all(state: &mut State, speed: f64) {
    (state.older.speed, state.newer.speed) = (speed, speed);
}

pub(crate) struct Monitor;

impl Checked for Monitor {
    const NAME: &str = "monitor";
    const RULES: &[&str] = &["Monitor.observe", "Monitor.record"];
    const EXAMPLES: &[(&str, &str)] = &[
        (
            "speeding up in a bend",
            r#"{"state":{"truth":{"speed":2.05,"low":0.019,"high":0.021},"older":{"speed":2.2,"low":0.02,"high":0.02},
            "newer":{"speed":2.4,"low":0.03,"high":0.03},"age":0,"breach":"none"},
            "before":{"time":1,"pose":{"position":{"x":5,"y":7},"heading":{"x":1,"y":0}},"speed":2,"steering":0.02},
            "now":{"time":1.1,"pose":{"position":{"x":5.2,"y":7},"heading":{"x":1,"y":0.004}},"speed":2.1,"steering":0.022},
            "trusted":true,"stands":false,"command":{"curvature":0.04,"speed":2.5}}"#,
        ),
        (
            "the brakes have failed",
            r#"{"state":{"truth":{"speed":3,"low":0,"high":0},"older":{"speed":0,"low":0,"high":0},
            "newer":{"speed":0,"low":0,"high":0},"age":0,"breach":"none"},
            "before":{"time":1,"pose":{"position":{"x":5,"y":7},"heading":{"x":1,"y":0}},"speed":3,"steering":0},
            "now":{"time":1.2,"pose":{"position":{"x":5.6,"y":7},"heading":{"x":1,"y":0}},"speed":3,"steering":0},
            "trusted":true,"stands":false,"command":{"curvature":0,"speed":0}}"#,
        ),
    ];
    const BRANCHES: &[Branch<Self>] = &[
        ("within the contract", |_, i, o| i.trusted && o.breach.is_none()),
        ("not trusted", |_, i, _| !i.trusted),
        ("too fast", |_, i, o| is_new(i, o, Breach::Speed)),
        ("weak brakes", |_, i, o| is_new(i, o, Breach::Brakes)),
        ("wrong steering", |_, i, o| is_new(i, o, Breach::Steering)),
        ("off its track", |_, i, o| is_new(i, o, Breach::Track)),
        ("a breach stays", |_, i, o| i.state.breach.is_some() && o.breach.is_some()),
        ("a breach clears", |_, i, o| i.state.breach.is_some() && o.breach.is_none()),
        ("the newer commands have arrived", |_, _, o| o.age == 0.0),
        ("they are on their way", |_, _, o| o.age > 0.0),
    ];
    const GOLDEN_DEPTH: u64 = 5;
    const GOLDEN_SPECIALS: &[f64] = &[f64::NAN, -0.0, f64::INFINITY, f64::NEG_INFINITY];
    type Tag = Local;
    type Params = Contract;
    type In = Observed;
    type Out = State;

    fn call(p: &Contract, i: &Observed) -> Result<State, Refusal> {
        let observed = monitor::observe(p, &i.state, &i.before, &i.now, i.trusted, i.stands);
        Ok(monitor::record(p, &observed, i.command))
    }

    fn typical(draw: &mut Draw, p: &Contract) -> Observed {
        let (state, before, now) = in_motion(draw, p);
        let curvature = draw.around(now.steering, 0.02);
        let command = Command { curvature, speed: draw.around(now.speed, 0.5) };
        let (trusted, stands) = (!draw.one_in(16), now.speed.abs() < 0.1);
        Observed { state, before, now, trusted, stands, command }
    }

    const BOUNDARIES: &[Boundary<Self>] = &[
        ("the most speed of its commands", |draw, p, i| {
            command_all(&mut i.state, i.before.speed.abs() + draw.uniform(0.0, 0.5));
            fastest(draw, p, i);
        }),
        ("the least braking", |draw, p, i| {
            command_all(&mut i.state, 0.0);
            fastest(draw, p, i);
        }),
        ("the least braking of a slow vehicle", |draw, p, i| {
            command_all(&mut i.state, 0.0);
            i.state.truth.speed = draw.uniform(0.0, p.braking * p.speed_lag);
            i.now.pose = i.before.pose;
            fastest(draw, p, i);
        }),
        ("commands of 0", |draw, _, i| {
            command_all(&mut i.state, draw.near(0.0));
            i.now.speed += draw.pick(&[0.0, 9.0]);
        }),
        ("the fastest steering", |draw, p, i| {
            (i.state.newer.low, i.state.newer.high) = (-0.2, 0.2);
            let range = (i.before.steering, draw.signed(1.0));
            at_breach(draw, p, i, range, |i, steering| i.now.steering = steering);
        }),
        ("steering past its commands to the left", |draw, p, i| overshoot(draw, p, i, 1.0)),
        ("steering past them to the right", |draw, p, i| overshoot(draw, p, i, -1.0)),
        ("the longest move", |draw, p, i| furthest(draw, p, i, |x| point(x, 0.0))),
        ("the widest slide", |draw, p, i| furthest(draw, p, i, |y| point(0.0, y))),
        ("the sharpest turn", |draw, p, i| {
            let range = (0.0, draw.signed(1.0));
            at_breach(draw, p, i, range, |i, turn| {
                i.now.pose.heading = turned(i.before.pose.heading, turn)
            });
        }),
        ("commands as old as the delay", |draw, p, i| {
            (i.trusted, i.state.age) = (false, draw.near(p.delay));
        }),
        ("an earlier breach, at rest", |draw, _, i| {
            (i.state.breach, i.stands) = (Some(draw.pick(&BREACHES)), true);
        }),
        ("an earlier breach, and another", |draw, _, i| {
            (i.state.breach, i.stands) = (Some(draw.pick(&BREACHES[..2])), draw.one_in(2));
            i.now.steering += 1.0;
        }),
    ];
}

fn is_new(i: &Observed, o: &State, breach: Breach) -> bool {
    i.state.breach.is_none() && o.breach == Some(breach)
}

/// Moves a value through a range, to where the monitor first finds a breach.
fn at_breach(
    draw: &mut Draw,
    p: &Contract,
    i: &mut Observed,
    range: (f64, f64),
    set: impl Fn(&mut Observed, f64),
) {
    (i.trusted, i.state.breach) = (true, None);
    draw.solve(i, range, set, |draw, i| draw.ask::<Monitor>(p, i).and_then(|state| state.breach));
}

fn fastest(draw: &mut Draw, p: &Contract, i: &mut Observed) {
    let range = (0.0, draw.signed(p.top_speed));
    at_breach(draw, p, i, range, |i, speed| i.now.speed = speed);
}

/// Moves the position along an axis of the vehicle's frame, to where that is a breach.
fn furthest(draw: &mut Draw, p: &Contract, i: &mut Observed, axis: impl Fn(f64) -> Point) {
    let range = (0.0, draw.signed(9.0));
    at_breach(draw, p, i, range, |i, to| i.now.pose.position = on_map(&i.before.pose, axis(to)));
}

/// Both readings move, so that the steering keeps to its rate.
fn overshoot(draw: &mut Draw, p: &Contract, i: &mut Observed, side: f64) {
    at_breach(draw, p, i, (i.before.steering, side), |i, steering| {
        (i.before.steering, i.now.steering) = (steering, steering);
    });
}
