//! The guard's thresholds on open ground: plausible inputs, speed limits, and the range of sight.

use fieldproof_cases::{Boundary, Draw};

use super::contract::Contract;
use super::input::{Guard, Step, at_threshold};
use super::scene::{FAR_M, point, wall};

pub(super) const PLAUSIBILITY: &[Boundary<Guard>] = &[
    ("at the top speed", |draw, p, i| i.motion.speed = draw.near_either(p.top_speed)),
    ("the most steering", |draw, _, i| i.motion.steering = draw.near_either(10.0)),
    ("the most curvature", |draw, _, i| i.command.curvature = draw.near_either(10.0)),
    ("at the edge of any map", |draw, p, i| {
        i.open_ground(p);
        let edge = draw.near_either(1e7);
        i.pose.position = draw.pick(&[point(edge, 0.0), point(0.0, edge)]);
    }),
    ("a heading along an axis", |draw, p, i| {
        i.open_ground(p);
        let one = draw.near_either(1.0);
        i.pose.heading = draw.pick(&[point(one, 0.0), point(0.0, one)]);
    }),
    ("a fresh scan", |draw, _, i| i.motion.scan_age = draw.near(0.0)),
    ("a stale scan", |draw, p, i| i.motion.scan_age = draw.near(p.max_scan_age)),
    ("a scan without reach", |draw, _, i| i.scan.reach = draw.near(0.0)),
    ("a map without reach", |draw, _, i| i.map.reach = draw.near(0.0)),
    ("a beam too few", |_, p, i| i.scan.beams = p.beams - 1),
    ("a fault before the guard", |_, _, i| i.trusted = false),
    ("a wall at the most distance", |draw, p, i| {
        i.open_ground(p);
        (i.pose.position, i.pose.heading) = (point(0.0, 0.0), point(1.0, 0.0));
        let (near, far) = (point(0.0, FAR_M), point(draw.near_either(1000.0), FAR_M));
        let (start, finish) = draw.pick(&[(near, far), (far, near)]);
        i.map.walls.push(wall(&i.pose, start, finish, true));
    }),
    ("a corner at the most distance", |draw, p, i| {
        i.cruise(draw, p);
        (i.pose.position, i.pose.heading) = (point(0.0, 0.0), point(1.0, 0.0));
        i.map.corners.push(point(0.0, draw.near_either(1000.0)));
    }),
];

pub(super) const SPEEDS: &[Boundary<Guard>] = &[
    ("at the hard cap", |draw, p, i| {
        (i.command.curvature, i.command.speed) = (0.0, draw.near_either(p.max_speed));
    }),
    ("a command at the lateral limit", |draw, p, i| {
        in_bend(draw, p, i);
        let limit = (p.max_lateral / i.command.curvature.abs()).sqrt();
        (i.motion.speed, i.command.speed) = (0.0, draw.near_either(limit));
    }),
    ("a measured speed at the lateral limit", |draw, p, i| {
        in_bend(draw, p, i);
        i.command.speed = 0.0;
        let fastest = draw.signed(p.top_speed);
        at_threshold(draw, p, i, (fastest, 0.0), |i, speed| i.motion.speed = speed);
    }),
];

/// A curvature whose lateral limit is below the hard cap.
fn in_bend(draw: &mut Draw, p: &Contract, i: &mut Step) {
    i.open_ground(p);
    let sharper = draw.uniform(1.1, 3.0);
    i.command.curvature = draw.signed(sharper * p.max_lateral / (p.max_speed * p.max_speed));
}

pub(super) const SIGHT: &[Boundary<Guard>] = &[
    ("a scan that just covers the stop", |draw, p, i| {
        i.creep(draw, p);
        at_threshold(draw, p, i, (FAR_M, 0.1), |i, reach| i.scan.reach = reach);
    }),
    ("a scan that just covers a person's way", |draw, p, i| {
        i.open_ground(p);
        at_threshold(draw, p, i, (FAR_M, 0.1), |i, reach| i.scan.reach = reach);
    }),
    ("a map that just covers the stop", |draw, p, i| {
        i.creep(draw, p);
        at_threshold(draw, p, i, (FAR_M, 0.1), |i, reach| i.map.reach = reach);
    }),
    ("a map that just covers a person's way", |draw, p, i| {
        i.open_ground(p);
        at_threshold(draw, p, i, (FAR_M, 0.1), |i, reach| i.map.reach = reach);
    }),
    ("as fast as it sees", |draw, p, i| {
        i.open_ground(p);
        (i.command.curvature, i.motion.steering) = (0.0, 0.0);
        let fastest = draw.signed(p.top_speed);
        at_threshold(draw, p, i, (0.0, fastest), |i, speed| i.motion.speed = speed);
    }),
    ("the most turn", |draw, p, i| {
        i.open_ground(p);
        let sharpest = draw.signed(10.0);
        at_threshold(draw, p, i, (0.0, sharpest), |i, steering| i.motion.steering = steering);
    }),
];
