//! Checks the measured motion against the contract on each control step.
//!
//! A breach stays until the vehicle stands. It reports only what no vehicle within the contract can
//! do, so a breach that hides in the errors of the sensors passes.

use crate::guard::{MAX_CURVATURE, Params, Point, Pose, SLACK, to_vehicle};
use crate::number::{max, min};
use crate::residual::Command;

/// What the sensors say of the vehicle itself, and when.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reading {
    /// The time, on any clock that runs forwards.
    pub time: f64,
    /// The pose on the map.
    pub pose: Pose,
    /// The speed, negative backwards.
    pub speed: f64,
    /// The steering, as a curvature.
    pub steering: f64,
}

/// Bounds on some speeds and curvatures.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span {
    /// The largest size of a speed.
    pub speed: f64,
    /// The least curvature.
    pub low: f64,
    /// The largest curvature.
    pub high: f64,
}

/// The part of the contract that the vehicle broke.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breach {
    /// The vehicle sped up beyond its commands.
    Speed,
    /// The vehicle slowed down too little under a stop.
    Brakes,
    /// The steering moved too fast, or away from its commands.
    Steering,
    /// The pose moved as the speed and steering cannot explain.
    Track,
}

/// What the monitor carries from one control step to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct State {
    /// The bounds that the contract puts on the true speed and steering.
    pub truth: Span,
    /// The commands of the period before `newer`, some of which may still be in force.
    pub older: Span,
    /// The commands of the last `age` seconds.
    pub newer: Span,
    /// The time since the first of `newer` was sent.
    pub age: f64,
    /// The first breach since the vehicle last stood.
    pub breach: Option<Breach>,
}

/// Any speed, and any curvature.
#[inline]
fn anything(p: &Params) -> Span {
    Span { speed: p.top_speed, low: -MAX_CURVATURE, high: MAX_CURVATURE }
}

/// The monitor of a vehicle of which nothing is known yet.
pub fn start(p: &Params) -> State {
    State { truth: anything(p), older: anything(p), newer: anything(p), age: 0.0, breach: None }
}

/// The span that holds two others.
#[inline]
fn hull(a: Span, b: Span) -> Span {
    Span { speed: max(a.speed, b.speed), low: min(a.low, b.low), high: max(a.high, b.high) }
}

/// The least that a stop command slows a vehicle at `speed`.
#[inline]
fn deceleration(p: &Params, speed: f64) -> f64 {
    min(p.braking, max(speed / p.speed_lag, p.final_braking))
}

/// The commands that may have been in force since the last reading.
#[inline]
fn in_force(s: &State) -> Span {
    hull(s.older, s.newer)
}

/// The bounds that the contract puts on the true speed and steering `gap` seconds later.
#[inline]
pub fn predicted(p: &Params, s: &State, gap: f64) -> Span {
    let commands = in_force(s);
    let speed = s.truth.speed;
    let braked = max(0.0, speed - gap * deceleration(p, speed - gap * p.braking));
    Span {
        speed: if 0.0 < commands.speed { max(speed, commands.speed + p.overspeed) } else { braked },
        ..hull(s.truth, commands)
    }
}

/// The bounds that a reading puts on the true speed and steering.
#[inline]
fn measured(p: &Params, now: &Reading) -> Span {
    Span {
        speed: now.speed.abs() + p.speed_error,
        low: now.steering - p.steering_error,
        high: now.steering + p.steering_error,
    }
}

/// The time between two readings may truly be this much more or less than their stamps say.
const JITTER: f64 = 0.1;

/// The steering kept to its rate, and to the span of its commands.
#[inline]
fn steering_kept(p: &Params, expected: Span, before: &Reading, now: &Reading, gap: f64) -> bool {
    let error = p.steering_error + SLACK;
    (now.steering - before.steering).abs() <= p.steering_rate * gap + 2.0 * error
        && expected.low - p.steering_overshoot - error <= now.steering
        && now.steering <= expected.high + p.steering_overshoot + error
}

/// The pose moved and turned no further than `speed` and the steering allow.
#[inline]
fn track_kept(
    p: &Params,
    expected: Span,
    before: &Reading,
    now: &Reading,
    speed: f64,
    gap: f64,
) -> bool {
    let steering = max(-expected.low, expected.high) + p.steering_overshoot;
    let curvature = p.steering_gain * steering + p.steering_offset;
    let distance = speed * gap;
    let turn = curvature * distance + 2.0 * p.heading_error;
    let slip = p.side_slip + p.cornering_slip * (speed * speed) * curvature;
    let sideways = distance * (slip + turn) + 2.0 * p.position_error + SLACK;
    let moved = to_vehicle(&before.pose, now.pose.position);
    let heading = to_vehicle(&Pose { position: Point::default(), ..before.pose }, now.pose.heading);
    moved.x.abs() <= distance + sideways
        && moved.y.abs() <= sideways
        && heading.y.abs() <= turn + SLACK
}

/// The first part of the contract that two readings break.
#[inline]
fn breach_of(p: &Params, s: &State, before: &Reading, now: &Reading, gap: f64) -> Option<Breach> {
    let expected = predicted(p, s, gap);
    if expected.speed + p.speed_error + p.braking * JITTER < now.speed.abs() {
        Some(if 0.0 < in_force(s).speed { Breach::Speed } else { Breach::Brakes })
    } else if !steering_kept(p, expected, before, now, gap + JITTER) {
        Some(Breach::Steering)
    } else if !track_kept(
        p,
        expected,
        before,
        now,
        max(s.truth.speed, expected.speed),
        gap + JITTER,
    ) {
        Some(Breach::Track)
    } else {
        None
    }
}

/// Takes in a reading. Readings that are not `trusted` prove nothing, and clear nothing.
#[inline]
pub fn observe(
    p: &Params,
    s: &State,
    before: &Reading,
    now: &Reading,
    trusted: bool,
    stands: bool,
) -> State {
    if !trusted {
        return State { truth: anything(p), ..*s };
    }
    let gap = now.time - before.time;
    let expected = predicted(p, s, gap);
    let seen = measured(p, now);
    match breach_of(p, s, before, now, gap) {
        Some(breach) => {
            State { truth: seen, age: s.age + gap, breach: s.breach.or(Some(breach)), ..*s }
        }
        None => State {
            truth: Span {
                speed: min(expected.speed, seen.speed),
                low: max(expected.low, seen.low),
                high: min(expected.high, seen.high),
            },
            age: s.age + gap,
            breach: if stands { None } else { s.breach },
            ..*s
        },
    }
}

/// Takes in the command that is sent. Once the first of `newer` has arrived, none before it is in
/// force.
#[inline]
pub fn record(p: &Params, s: &State, c: Command) -> State {
    let sent = Span { speed: c.speed.abs(), low: c.curvature, high: c.curvature };
    if p.delay <= s.age {
        State { older: s.newer, newer: sent, age: 0.0, ..*s }
    } else {
        State { newer: hull(s.newer, sent), ..*s }
    }
}
