//! The lower speeds that the guard tries, and a person who leaves it just one of them.

use fieldproof_cases::{Boundary, Draw};
use fieldproof_checked::guard::{Beam, Output};

use super::contract::Contract;
use super::input::{Guard, Step, broken};
use super::scene::{FAR_M, point};

pub(super) const LIMIT: usize = 0;
pub(super) const LARGE_GAIN: usize = 1;
pub(super) const GAIN: usize = 2;
pub(super) const MIN_GAIN: usize = 3;
pub(super) const STEADY: usize = 4;
pub(super) const CREEP: usize = 5;
pub(super) const INCH: usize = 6;
pub(super) const STOP: usize = 7;

/// The speed of each rung. It is spelt out, so that no input follows the Rust under test.
fn rungs(p: &Contract, i: &Step) -> [f64; 8] {
    let limit = p.max_speed.min((p.max_lateral / i.command.curvature.abs()).sqrt());
    let creep = p.creep_speed - p.overspeed - 1e-5;
    let (steady, gain) = (i.motion.speed.abs().max(creep), 0.1 + 0.1 + 0.1);
    let caps = [steady + gain + gain + gain, steady + gain, steady + 0.1, steady];
    let [large, gain, least, steady] = caps.map(|cap| cap.min(limit));
    [limit, large, gain, least, steady, creep, 0.1, 0.0]
}

/// Whether the guard slowed the command to this rung.
pub(super) fn took<const RUNG: usize>(p: &Contract, i: &Step, o: &Output) -> bool {
    o.broken.is_some()
        && o.command.curvature != i.state.curvature
        && rungs(p, i).iter().position(|&cap| cap == o.command.speed.abs()) == Some(RUNG)
}

/// A fast command, and a person at the least range at which a rung is accepted.
fn room_for<const RUNG: usize>(draw: &mut Draw, p: &Contract, i: &mut Step) {
    i.open_ground(p);
    let (direction, curvature) = (draw.pick(&[1.0, 1.0, -1.0]), draw.around(0.0, 0.002));
    (i.command.curvature, i.motion.steering, i.motion.scan_age) = (curvature, 0.0, 0.0);
    i.state.creeping = RUNG == CREEP;
    // The stop from a rung below the measured speed is no shorter than that from the rung above.
    i.motion.speed = direction
        * match RUNG {
            LIMIT | INCH | STOP => 0.0,
            STEADY => -draw.uniform(0.5, 1.0),
            CREEP => p.creep_speed + 0.1,
            _ => draw.uniform(0.4, 1.0),
        };
    i.command.speed = direction * rungs(p, i)[RUNG];
    i.scan.returns.push(Beam { direction: point(direction, 0.0), range: FAR_M });
    let set = |i: &mut Step, range| i.scan.returns[0].range = range;
    draw.solve(i, (FAR_M, 0.01), set, |draw, i| broken(draw, p, i));
    i.command.speed = direction * (p.max_speed + draw.pick(&[0.0, 1.0]));
}

pub(super) const BOUNDARIES: &[Boundary<Guard>] = &[
    ("room for the speed limit", |draw, p, i| {
        room_for::<LIMIT>(draw, p, i);
        i.command.speed *= 2.0;
    }),
    ("room for a large gain", room_for::<LARGE_GAIN>),
    ("room for a gain", room_for::<GAIN>),
    ("room for the least gain", room_for::<MIN_GAIN>),
    ("room for the speed as it is", room_for::<STEADY>),
    ("room for the creep", room_for::<CREEP>),
    ("room to inch", room_for::<INCH>),
    ("room for a stop with the new curvature", room_for::<STOP>),
];
