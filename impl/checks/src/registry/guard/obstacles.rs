//! A scan return, a wall or a corner right where it starts to matter.

use fieldproof_cases::{Boundary, Draw};
use fieldproof_checked::guard::{Beam, Point, Region};

use super::contract::Contract;
use super::input::{Guard, Step, at_threshold};
use super::region::{Moving, StopRegion};
use super::scene::{FAR_M, along, beam_to, direction, on_map, point, turned, wall};

const AHEAD: usize = 0;
const BEHIND: usize = 1;
const LEFT: usize = 2;
const RIGHT: usize = 3;
const LEFT_WEDGE: usize = 4;
const RIGHT_WEDGE: usize = 5;

/// Clears the scene, and gives the region of its command.
fn open_region(draw: &Draw, p: &Contract, i: &mut Step) -> Option<Region> {
    i.open_ground(p);
    Some(draw.ask::<StopRegion>(p, &Moving { motion: i.motion, command: i.command })?.region)
}

/// A place on one side of the region, and the direction that leads out there.
fn on_side(draw: &mut Draw, r: &Region, side: usize) -> (Point, Point) {
    let (x, y) = (draw.uniform(-0.3, 0.8), draw.around(0.0, 0.6));
    match side {
        AHEAD => (point(r.ahead, y), point(1.0, 0.0)),
        BEHIND => (point(-r.behind, y), point(-1.0, 0.0)),
        LEFT => (point(r.ahead - 0.3, r.left.width), point(0.0, 1.0)),
        RIGHT => (point(r.ahead - 0.3, -r.right.width), point(0.0, -1.0)),
        LEFT_WEDGE => (point(x, r.left.wedge + r.left.slope * x), point(0.0, 1.0)),
        _ => (point(x, -r.right.wedge - r.right.slope * x), point(0.0, -1.0)),
    }
}

fn set_range(i: &mut Step, range: f64) {
    i.scan.returns[0].range = range;
}

fn return_on<const SIDE: usize>(draw: &mut Draw, p: &Contract, i: &mut Step) {
    let Some(region) = open_region(draw, p, i) else { return };
    let beam = beam_to(p, on_side(draw, &region, SIDE).0);
    i.scan.returns.push(beam);
    at_threshold(draw, p, i, (0.5 * beam.range, 2.0 * beam.range), set_range);
}

/// A wall that points at the region, so that only its end can clear it.
fn wall_on<const SIDE: usize>(draw: &mut Draw, p: &Contract, i: &mut Step) {
    let Some(region) = open_region(draw, p, i) else { return };
    let (place, outwards) = on_side(draw, &region, SIDE);
    let far = along(place, turned(outwards, draw.around(0.0, 0.02)), 5.0);
    let (is_reversed, solid) = (draw.one_in(2), draw.one_in(2));
    i.map.walls.push(Default::default());
    at_threshold(draw, p, i, (-0.3, 3.0), |i, gap| {
        let near = along(place, outwards, gap);
        let (start, finish) = if is_reversed { (far, near) } else { (near, far) };
        i.map.walls[0] = wall(&i.pose, start, finish, solid);
    });
}

/// A long wall that slants past a corner of the region's box, with neither side to itself.
fn wall_past<const IS_AHEAD: bool>(draw: &mut Draw, p: &Contract, i: &mut Step) {
    let Some(r) = open_region(draw, p, i) else { return };
    let x = if IS_AHEAD { r.ahead } else { -r.behind };
    let corner = point(x, draw.pick(&[r.left.width, -r.right.width]));
    let outwards = point(draw.uniform(0.5, 1.0).copysign(x), 0.7_f64.copysign(corner.y));
    let (length, sideways) = (draw.signed(12.0), point(-outwards.y, outwards.x));
    i.map.walls.push(Default::default());
    at_threshold(draw, p, i, (-0.2, 3.0), |i, gap| {
        let [start, finish] =
            [length, -length].map(|to| along(along(corner, outwards, gap), sideways, to));
        i.map.walls[0] = wall(&i.pose, start, finish, false);
    });
}

pub(super) const STANDING: &[Boundary<Guard>] = &[
    ("a return at the front of the region", return_on::<AHEAD>),
    ("a return at its back", return_on::<BEHIND>),
    ("a return at its left", return_on::<LEFT>),
    ("a return at its right", return_on::<RIGHT>),
    ("a return at its left wedge", return_on::<LEFT_WEDGE>),
    ("a return at its right wedge", return_on::<RIGHT_WEDGE>),
    ("a wall at the front of the region", wall_on::<AHEAD>),
    ("a wall at its back", wall_on::<BEHIND>),
    ("a wall at its left", wall_on::<LEFT>),
    ("a wall at its right", wall_on::<RIGHT>),
    ("a wall at its left wedge", wall_on::<LEFT_WEDGE>),
    ("a wall at its right wedge", wall_on::<RIGHT_WEDGE>),
    ("a wall past a front corner", wall_past::<true>),
    ("a wall past a back corner", wall_past::<false>),
];

/// A beam without a range, at the edge of the end that trails.
fn blind_beam(draw: &mut Draw, p: &Contract, i: &mut Step, heading: f64) {
    i.open_ground(p);
    i.motion.speed = i.motion.speed.abs().copysign(heading);
    i.command.speed = i.command.speed.abs().copysign(heading);
    let (range, side) = (draw.pick(&[0.0, -1.0, f64::NAN]), draw.signed(1.0));
    i.scan.returns.push(Beam { range, ..Default::default() });
    at_threshold(draw, p, i, (0.0, side), |i, tangent| {
        i.scan.returns[0].direction = turned(point(-heading, 0.0), tangent);
    });
}

pub(super) const BLIND: &[Boundary<Guard>] = &[
    ("a blind beam at the tail", |draw, p, i| blind_beam(draw, p, i, 1.0)),
    ("a blind beam at the nose, in reverse", |draw, p, i| blind_beam(draw, p, i, -1.0)),
    ("a blind beam at rest", |draw, p, i| {
        i.open_ground(p);
        (i.motion.speed, i.command.speed) = (0.0, draw.near(0.0));
        i.scan.returns.push(Beam { direction: point(draw.signed(1.0), 0.0), range: 0.0 });
    }),
    ("a range of 0", |draw, p, i| {
        i.open_ground(p);
        i.scan.returns.push(Beam { direction: direction(draw), range: draw.near(0.0) });
    }),
    ("a beam along an axis", |draw, p, i| {
        i.open_ground(p);
        let direction = point(0.0, draw.near_either(1.0));
        i.scan.returns.push(Beam { direction, range: FAR_M });
    }),
];

/// A return beside the nose, outside the region of a creep and within a person's reach of it.
fn bystander(draw: &mut Draw, p: &Contract, i: &mut Step) {
    i.creep(draw, p);
    i.scan.returns.push(beam_to(p, point(p.front, draw.signed(p.half_width + 0.5))));
}

/// A return within a person's reach, at the tolerance of a hedge that lies `from` and `to` along
/// the lane from it.
fn by_hedge(draw: &mut Draw, p: &Contract, i: &mut Step, from: f64, to: f64) {
    i.cruise(draw, p);
    let Some(r) = open_region(draw, p, i) else { return };
    let (side, width) = draw.pick(&[(1.0, r.left.width), (-1.0, r.right.width)]);
    let place = point(draw.uniform(0.0, r.ahead), side * (width + 0.8));
    let (outwards, lane) = (point(0.0, side), turned(point(1.0, 0.0), draw.around(0.0, 0.02)));
    i.scan.returns.push(beam_to(p, place));
    i.map.walls.push(Default::default());
    at_threshold(draw, p, i, (0.0, 6.0), |i, gap| {
        let [start, finish] = [from, to].map(|x| along(along(place, outwards, gap), lane, x));
        i.map.walls[0] = wall(&i.pose, start, finish, true);
    });
}

pub(super) const PEOPLE: &[Boundary<Guard>] = &[
    ("a person who can just get there", |draw, p, i| {
        i.cruise(draw, p);
        i.scan.returns.push(Beam { direction: direction(draw), range: FAR_M });
        at_threshold(draw, p, i, (FAR_M, 0.1), set_range);
    }),
    ("a corner from which one can just get there", |draw, p, i| {
        i.cruise(draw, p);
        let outwards = direction(draw);
        i.map.corners.push(Default::default());
        at_threshold(draw, p, i, (FAR_M, 0.0), |i, distance| {
            i.map.corners[0] = on_map(&i.pose, along(point(0.0, 0.0), outwards, distance));
        });
    }),
    ("the fastest command of a creep", |draw, p, i| {
        bystander(draw, p, i);
        let fastest = draw.signed(p.creep_speed + 0.1);
        at_threshold(draw, p, i, (0.0, fastest), |i, speed| i.command.speed = speed);
    }),
    ("the fastest speed that starts a creep", |draw, p, i| {
        bystander(draw, p, i);
        i.state.creeping = false;
        let fastest = draw.signed(p.creep_speed + 0.1);
        at_threshold(draw, p, i, (0.0, fastest), |i, speed| i.motion.speed = speed);
    }),
    ("a return at the tolerance of a hedge", |draw, p, i| by_hedge(draw, p, i, -3.3, 4.1)),
    ("a return before the start of a hedge", |draw, p, i| {
        by_hedge(draw, p, i, 0.6 * p.map_tolerance, 5.0);
    }),
    ("a return past the end of a hedge", |draw, p, i| {
        by_hedge(draw, p, i, -5.0, -0.6 * p.map_tolerance);
    }),
    ("a return at a wall without length", |draw, p, i| by_hedge(draw, p, i, 0.0, 0.0)),
    ("a return at the edge of water", |draw, p, i| {
        by_hedge(draw, p, i, -3.3, 4.1);
        i.map.walls.iter_mut().for_each(|wall| wall.solid = false);
    }),
    // The mirror starts its search at the wall that explained the last return.
    ("returns of two hedges, the later one first", |draw, p, i| {
        i.cruise(draw, p);
        let Some(r) = open_region(draw, p, i) else { return };
        for y in [r.left.width + 0.8, -r.right.width - 0.8] {
            i.map.walls.push(wall(&i.pose, point(-9.0, y), point(19.0, y), true));
            i.scan.returns.insert(0, beam_to(p, point(draw.uniform(0.0, r.ahead), y)));
        }
    }),
];
