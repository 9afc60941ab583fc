//! What a vehicle meets on a farm: hedges with their returns, water, and people.
//!
//! The geometry is spelt out here, without sines: the inputs of the goldens must follow neither the
//! Rust under test nor the platform's library.

use fieldproof_cases::{Draw, record};
use fieldproof_checked::guard::{self, Beam, Motion, Params, Point, Pose, Surroundings, Wall};
use fieldproof_checked::residual::Command;

record! { Point { x, y } }
record! { Pose { position, heading } }
record! { Motion { speed, steering, scan_age } }
record! { Beam { direction, range } }
record! { Wall { start, finish, solid } }
record! { struct Scan { beams: u32, reach: f64, returns: Vec<Beam> } }
record! { struct Map { reach: f64, walls: Vec<Wall>, corners: Vec<Point> } }

impl Scan {
    pub(crate) fn borrowed(&self) -> guard::Scan<'_> {
        guard::Scan { beams: self.beams, reach: self.reach, returns: &self.returns }
    }
}

impl Map {
    pub(crate) fn borrowed(&self) -> Surroundings<'_> {
        Surroundings { reach: self.reach, walls: &self.walls, corners: &self.corners }
    }
}

/// Further than any stop, plus the distance that a person walks in its time.
pub(super) const FAR_M: f64 = 60.0;

pub(crate) const fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

/// The place `distance` from `from` along `direction`.
pub(crate) fn along(from: Point, direction: Point, distance: f64) -> Point {
    point(from.x + distance * direction.x, from.y + distance * direction.y)
}

/// A place in the frame of the vehicle, on the map.
pub(crate) fn on_map(pose: &Pose, q: Point) -> Point {
    let Pose { position, heading } = *pose;
    along(along(position, heading, q.x), point(-heading.y, heading.x), q.y)
}

/// A unit vector turned to the left by the angle whose half has this tangent.
pub(crate) fn turned(direction: Point, tangent: f64) -> Point {
    let square = tangent * tangent;
    let turn = point((1.0 - square) / (1.0 + square), 2.0 * tangent / (1.0 + square));
    on_map(&Pose { position: point(0.0, 0.0), heading: direction }, turn)
}

/// Any unit vector.
pub(crate) fn direction(draw: &mut Draw) -> Point {
    turned(point(draw.signed(1.0), 0.0), draw.around(0.0, 1.0))
}

/// Half of them are near the origin, where a wall's place has as many digits as the region.
pub(crate) fn pose(draw: &mut Draw) -> Pose {
    let spread = draw.pick(&[1.0, 200.0]);
    let position = point(draw.around(0.0, spread), draw.around(0.0, spread));
    Pose { position, heading: direction(draw) }
}

pub(crate) fn motion(draw: &mut Draw) -> Motion {
    let (low, high) = draw.pick(&[(0.0, 0.0), (-0.2, 0.2), (-1.5, 0.0), (0.2, 2.0), (1.0, 4.5)]);
    let age = draw.uniform(0.0, 0.1);
    let (speed, steering) = (draw.uniform(low, high), draw.around(0.0, 0.06));
    Motion { speed, steering, scan_age: draw.pick(&[0.0, age, age]) }
}

pub(super) fn command(draw: &mut Draw, motion: &Motion) -> Command {
    let spread = draw.pick(&[0.25, 0.25, 1.5]);
    let curvature = draw.around(motion.steering, 0.02);
    Command { curvature, speed: draw.around(motion.speed, spread) }
}

/// The return of a thing at a place in the frame of the vehicle.
pub(super) fn beam_to(p: &Params, q: Point) -> Beam {
    let x = q.x - p.scan_origin;
    let range = (x * x + q.y * q.y).sqrt();
    Beam { direction: point(x / range, q.y / range), range }
}

/// A wall between two places in the frame of the vehicle.
pub(super) fn wall(pose: &Pose, start: Point, finish: Point, solid: bool) -> Wall {
    Wall { start: on_map(pose, start), finish: on_map(pose, finish), solid }
}

/// Nothing in sight, and nothing on the map.
pub(crate) fn open_ground(p: &Params) -> (Scan, Map) {
    let scan = Scan { beams: p.beams, reach: FAR_M, returns: Vec::new() };
    (scan, Map { reach: FAR_M, walls: Vec::new(), corners: Vec::new() })
}

/// A few things only, since the guard judges each by itself.
pub(crate) fn surroundings(draw: &mut Draw, p: &Params, pose: &Pose) -> (Scan, Map) {
    let (mut scan, mut map) = open_ground(p);
    for side in [1.0, -1.0] {
        if draw.one_in(3) {
            hedge(draw, p, pose, side, &mut scan, &mut map);
        }
    }
    if draw.one_in(4) {
        let [start, finish] = [-6.0, 6.0].map(|y| point(draw.uniform(2.0, 16.0), y));
        map.walls.push(wall(pose, start, finish, false));
    }
    if draw.one_in(3) {
        scan.returns.push(beam_to(p, point(draw.uniform(-3.0, 12.0), draw.around(0.0, 4.0))));
    }
    if draw.one_in(8) {
        let direction = turned(point(-1.0, 0.0), draw.around(0.0, 0.2));
        scan.returns.push(Beam { direction, range: draw.pick(&[0.0, f64::NAN]) });
    }
    (scan, map)
}

/// A hedge along one side of the lane, which may end in a corner.
fn hedge(draw: &mut Draw, p: &Params, pose: &Pose, side: f64, scan: &mut Scan, map: &mut Map) {
    let start = point(draw.uniform(-9.0, -1.0), side * draw.uniform(2.0, 6.0));
    let (heading, length) =
        (turned(point(1.0, 0.0), draw.around(0.0, 0.03)), draw.uniform(10.0, 25.0));
    let hedge = wall(pose, start, along(start, heading, length), true);
    map.walls.push(hedge);
    if draw.one_in(2) {
        map.corners.push(hedge.finish);
    }
    for _ in 0..2 {
        let leaf = along(start, heading, draw.uniform(0.0, length));
        scan.returns.push(beam_to(p, point(leaf.x, draw.around(leaf.y, 0.1))));
    }
}
