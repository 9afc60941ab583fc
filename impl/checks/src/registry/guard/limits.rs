//! The thresholds on open ground: what the guard believes, its speed limits, and how far it sees.

use fieldproof_cases::{Boundary, Draw};

use super::asked::{Asked, Guard, at_threshold};
use super::contract::Contract;
use super::scene::{FAR_M, point, wall};

pub(super) fn believed() -> Vec<Boundary<Guard>> {
    let at = Boundary::<Guard>::new;
    vec![
        at("at the top speed", |draw, p, i| i.motion.speed = draw.near_either(p.top_speed)),
        at("the most steering", |draw, _, i| i.motion.steering = draw.near_either(10.0)),
        at("the most curvature", |draw, _, i| i.command.curvature = draw.near_either(10.0)),
        at("at the edge of any map", |draw, p, i| {
            i.open_ground(p);
            let edge = draw.near_either(1e7);
            i.pose.position = draw.pick(&[point(edge, 0.0), point(0.0, edge)]);
        }),
        at("a heading along an axis", |draw, p, i| {
            i.open_ground(p);
            let one = draw.near_either(1.0);
            i.pose.heading = draw.pick(&[point(one, 0.0), point(0.0, one)]);
        }),
        at("a fresh scan", |draw, _, i| i.motion.scan_age = draw.near(0.0)),
        at("a stale scan", |draw, p, i| i.motion.scan_age = draw.near(p.max_scan_age)),
        at("a scan without reach", |draw, _, i| i.scan.reach = draw.near(0.0)),
        at("a map without reach", |draw, _, i| i.map.reach = draw.near(0.0)),
        at("a beam too few", |_, p, i| i.scan.beams = p.beams - 1),
        at("a fault before the guard", |_, _, i| i.trusted = false),
        at("a wall at the most distance", |draw, p, i| {
            i.open_ground(p);
            (i.pose.position, i.pose.heading) = (point(0.0, 0.0), point(1.0, 0.0));
            let (near, far) = (point(0.0, FAR_M), point(draw.near_either(1000.0), FAR_M));
            let (start, finish) = draw.pick(&[(near, far), (far, near)]);
            i.map.walls.push(wall(&i.pose, start, finish, true));
        }),
        at("a corner at the most distance", |draw, p, i| {
            i.open_ground(p);
            (i.pose.position, i.pose.heading) = (point(0.0, 0.0), point(1.0, 0.0));
            i.cruise(draw, p);
            i.map.corners.push(point(0.0, draw.near_either(1000.0)));
        }),
    ]
}

pub(super) fn speeds() -> Vec<Boundary<Guard>> {
    let at = Boundary::<Guard>::new;
    vec![
        at("at the hard cap", |draw, p, i| {
            (i.command.curvature, i.command.speed) = (0.0, draw.near_either(p.max_speed));
        }),
        at("a command at the lateral limit", |draw, p, i| {
            in_bend(draw, p, i);
            (i.motion.speed, i.command.speed) =
                (0.0, (p.max_lateral / i.command.curvature.abs()).sqrt());
            i.command.speed = draw.near_either(i.command.speed);
        }),
        at("a measured speed at the lateral limit", |draw, p, i| {
            in_bend(draw, p, i);
            i.command.speed = 0.0;
            let fastest = draw.signed(p.top_speed);
            at_threshold(draw, p, i, (fastest, 0.0), |i, speed| i.motion.speed = speed);
        }),
    ]
}

/// A curvature whose lateral limit is below the hard cap.
fn in_bend(draw: &mut Draw, p: &Contract, i: &mut Asked) {
    i.open_ground(p);
    let sharper = draw.uniform(1.1, 3.0);
    i.command.curvature = draw.signed(sharper * p.max_lateral / (p.max_speed * p.max_speed));
}

pub(super) fn sight() -> Vec<Boundary<Guard>> {
    let at = Boundary::<Guard>::new;
    vec![
        at("a scan that just covers the stop", |draw, p, i| {
            i.open_ground(p);
            i.creep(draw, p);
            at_threshold(draw, p, i, (FAR_M, 0.1), |i, reach| i.scan.reach = reach);
        }),
        at("a scan that just covers a person's way", |draw, p, i| {
            i.open_ground(p);
            at_threshold(draw, p, i, (FAR_M, 0.1), |i, reach| i.scan.reach = reach);
        }),
        at("a map that just covers the stop", |draw, p, i| {
            i.open_ground(p);
            i.creep(draw, p);
            at_threshold(draw, p, i, (FAR_M, 0.1), |i, reach| i.map.reach = reach);
        }),
        at("a map that just covers a person's way", |draw, p, i| {
            i.open_ground(p);
            at_threshold(draw, p, i, (FAR_M, 0.1), |i, reach| i.map.reach = reach);
        }),
        at("as fast as it sees", |draw, p, i| {
            i.open_ground(p);
            (i.command.curvature, i.motion.steering) = (0.0, 0.0);
            let fastest = draw.signed(p.top_speed);
            at_threshold(draw, p, i, (0.0, fastest), |i, speed| i.motion.speed = speed);
        }),
        at("the most turn", |draw, p, i| {
            i.open_ground(p);
            let sharpest = draw.signed(10.0);
            at_threshold(draw, p, i, (0.0, sharpest), |i, steering| i.motion.steering = steering);
        }),
    ]
}
