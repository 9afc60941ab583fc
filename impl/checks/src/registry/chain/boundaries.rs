//! The chain's own thresholds, and the steps in which the order of its stages shows. Those of a
//! stage belong to that stage's function.

use fieldproof_cases::{Boundary, Draw};
use fieldproof_checked::chain::{Fault, Params, Proposal};
use fieldproof_checked::gear::{self, Direction};
use fieldproof_checked::residual::Command;

use super::monitor::{BREACHES, command_all};
use super::wire::{Chain, Step};
use crate::registry::guard::scene::{along, direction, on_map, open_ground, point, turned};

/// Moves a value through a range, to where the pose has jumped too far to be trusted.
fn at_jump(draw: &mut Draw, p: &Params, i: &mut Step, most: f64, set: impl Fn(&mut Step, f64)) {
    (i.scan, i.map) = open_ground(&p.guard);
    draw.solve(i, (0.0, most), set, |draw, i| {
        draw.ask::<Chain>(p, i).is_some_and(|o| o.fault == Some(Fault::Pose))
    });
}

/// From the origin, where a position has as many digits as the jump.
fn longest_jump(draw: &mut Draw, p: &Params, i: &mut Step) {
    i.state.last.pose.position = point(0.0, 0.0);
    let towards = direction(draw);
    at_jump(draw, p, i, 40.0, |i, distance| {
        i.reading.pose.position = along(i.state.last.pose.position, towards, distance);
    });
}

pub(super) const READINGS: &[Boundary<Chain>] = &[
    ("the time of the last step", |draw, _, i| {
        (i.state.running, i.reading.time) = (true, draw.near(i.state.last.time));
    }),
    ("a late step", |draw, _, i| {
        (i.state.running, i.state.last.time, i.reading.time) = (true, 0.0, draw.near(0.25));
    }),
    ("a first step", |draw, _, i| {
        i.state.running = false;
        i.reading.time = draw.pick(&[i.state.last.time, -1.0, f64::NAN]);
    }),
    ("the longest leap", longest_jump),
    ("the longest leap after a long wait for the first step", |draw, p, i| {
        (i.state.running, i.reading.time) = (false, i.state.last.time + 3.0);
        i.state.last.speed = draw.uniform(0.5, 2.0);
        longest_jump(draw, p, i);
    }),
    ("the widest leap of the heading", |draw, p, i| {
        let most = draw.signed(1.0);
        at_jump(draw, p, i, most, |i, turn| {
            i.reading.pose.heading = turned(i.state.last.pose.heading, turn);
        });
    }),
    ("a stale scan", |draw, p, i| i.scan_age = draw.near(p.guard.max_scan_age)),
    ("several faults at once", |draw, _, i| {
        (i.state.monitor.breach, i.scan.beams) = (Some(draw.pick(&BREACHES)), 0);
        i.reading.speed = 1.0;
        i.reading.pose.position.x += draw.pick(&[0.0, 50.0]);
        i.reading.time += draw.pick(&[0.0, 0.0, 1.0]);
    }),
];

pub(super) const CONTRACT: &[Boundary<Chain>] = &[
    ("a surge", |_, _, i| {
        command_all(&mut i.state.monitor, 0.5);
        i.reading.speed = i.state.last.speed.abs() + 2.0;
    }),
    ("a surge under the brakes", |_, _, i| {
        command_all(&mut i.state.monitor, 0.0);
        i.reading.speed = i.state.last.speed.abs() + 2.0;
    }),
    ("a jerk of the steering", |draw, _, i| i.reading.steering += draw.signed(1.0)),
    ("a slide", |draw, p, i| {
        let aside = draw.signed(2.0 * p.guard.position_error + 0.9);
        i.reading.pose.position = on_map(&i.state.last.pose, point(0.0, aside));
    }),
    ("a standstill after a breach", |draw, p, i| {
        i.state.monitor.breach = Some(draw.pick(&BREACHES));
        command_all(&mut i.state.monitor, 1.0);
        i.reading.speed = draw.near_either(p.gear.standstill_speed);
    }),
];

/// A vehicle at rest on open ground and in the forward gear, which is asked for `speed`.
fn set_off(p: &Params, i: &mut Step, curvature: f64, speed: f64) {
    (i.scan, i.map) = open_ground(&p.guard);
    (i.state.last.speed, i.reading.speed, i.reading.pose) = (0.0, 0.0, i.state.last.pose);
    (i.state.gear, i.gear) = (gear::State::default(), Some(Direction::Forward));
    i.request.proposal = Proposal::Command(Command { curvature, speed });
    (i.request.cap, i.request.path.cross_track) = (f64::INFINITY, 0.0);
}

pub(super) const STAGES: &[Boundary<Chain>] = &[
    ("a launch at the tolerance of the steering", |draw, p, i| {
        let curvature = i.reading.steering + draw.signed(p.launch_hold.curvature_tolerance);
        set_off(p, i, draw.near(curvature), 1.0);
    }),
    ("a launch whose curvature the shield changes", |draw, p, i| {
        set_off(p, i, draw.signed(0.15), 1.0);
        i.request.path.base.curvature = i.reading.steering;
        i.request.path.cross_track = 9.0;
        i.request.path.base.speed = 1.0;
        if draw.one_in(2) {
            i.request.proposal =
                Proposal::Command(Command { curvature: f64::NAN, speed: f64::NAN });
        }
    }),
    ("a request for the other gear", |draw, p, i| {
        set_off(p, i, i.reading.steering, -1.0);
        i.request.cap = draw.pick(&[0.0, 0.1, f64::INFINITY]);
    }),
    ("a request for the other gear, in neutral", |_, p, i| {
        set_off(p, i, i.reading.steering, -1.0);
        i.gear = None;
    }),
    ("a request for the other gear, with a wrong clock", |_, p, i| {
        set_off(p, i, i.reading.steering, -1.0);
        i.reading.time = f64::INFINITY;
    }),
    ("out of gear", |draw, p, i| {
        set_off(p, i, i.reading.steering, 1.0);
        i.gear = draw.pick(&[None, Some(Direction::Reverse)]);
    }),
    ("a speed of 0", |draw, p, i| set_off(p, i, i.reading.steering, draw.near(0.0))),
    ("at the caller's cap", |draw, p, i| {
        let speed = draw.uniform(0.2, 1.0);
        set_off(p, i, i.reading.steering, speed);
        i.request.cap = draw.near(speed);
    }),
    ("a last curvature at the steering limit", |draw, p, i| {
        (i.state.guard.curvature, i.scan.beams) = (draw.near_either(p.shield.max_curvature), 0);
    }),
    ("a last curvature that is not finite", |draw, _, i| {
        (i.state.guard.curvature, i.scan.beams) =
            (draw.pick(&[f64::NAN, f64::NAN, f64::INFINITY]), 0);
    }),
];
