//! Makes a scan by drawing each wall onto the beams that it spans.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use fieldproof_checked::number::{max, min};
use fieldproof_map::Point;
use fieldproof_map::obstacles::{Obstacles, THIN_M};
use multiversion::multiversion;

use crate::nearby::Nearby;
use crate::params::Scanner;
use crate::{Object, Scan};

/// The walls that are drawn together.
const BATCH: usize = 32;
/// A wall whose line passes this near the scanner is not seen, since its ranges are all rounding.
const EDGE_ON_M: f64 = 1e-9;

/// The ends of a wall in the frame of the scanner: the one seen on the right, then the left.
type Ends = [Point; 2];

#[derive(Debug)]
pub struct Caster {
    pub scan: Scan,
    reach_m: f64,
    nearby: Nearby,
    walls: [Ends; BATCH],
}

impl Caster {
    pub fn new(scanner: &Scanner) -> Self {
        let (ranges_m, reach_m) = (vec![f64::INFINITY; scanner.beams], scanner.reach_m);
        Self {
            scan: Scan::new(&ranges_m, reach_m),
            reach_m,
            nearby: Nearby::new(reach_m),
            walls: Default::default(),
        }
    }

    pub fn reset(&mut self) {
        self.nearby.forget();
        self.scan.clear();
        self.scan.age_s = f64::INFINITY;
    }

    /// Casts each beam. The far sides of obstacles are skipped, unless `may_be_inside` one.
    pub fn cast(
        &mut self,
        obstacles: &Obstacles,
        objects: &[Object],
        from: Point,
        heading: Point,
        may_be_inside: bool,
    ) {
        let Self { scan, reach_m, nearby, walls } = self;
        scan.clear();
        scan.age_s = 0.0;
        let mut batch = Batch { scan, reach_m: *reach_m, walls, count: 0 };
        let back = Point::new(heading.x, -heading.y);
        let seen = |at: Point| back.rotate(at - from);
        nearby.visit(obstacles, from, |wall| {
            if wall.height_m > 0.0 {
                batch.add(seen(wall.from), seen(wall.to), may_be_inside);
                if wall.is_thin {
                    draw_point(batch.scan, seen(wall.from), batch.reach_m);
                }
            }
        });
        let is_seen = |it: &&Object| it.may_be_within(*reach_m, from) && it.height_m > 0.0;
        for object in objects.iter().filter(is_seen) {
            let ([a, b, c, d], is_near) = (object.corners(), object.may_be_within(0.0, from));
            let corners = [seen(a), seen(b), seen(c), seen(d)];
            for side in 0..corners.len() {
                batch.add(corners[side], corners[(side + 1) % corners.len()], is_near);
            }
            if min(object.length_m, object.width_m) < THIN_M {
                corners.into_iter().for_each(|corner| draw_point(batch.scan, corner, *reach_m));
            }
        }
        batch.draw();
    }
}

/// The walls that wait to be drawn on a scan.
struct Batch<'a> {
    scan: &'a mut Scan,
    reach_m: f64,
    walls: &'a mut [Ends; BATCH],
    count: usize,
}

impl Batch<'_> {
    /// Takes a wall that has its obstacle on its left.
    #[inline(always)]
    fn add(&mut self, from: Point, to: Point, may_be_inside: bool) {
        let faces_us = from.perp_dot(to) < 0.0;
        self.walls[self.count] = if may_be_inside && !faces_us { [from, to] } else { [to, from] };
        self.count += usize::from(faces_us | may_be_inside);
        if self.count == BATCH {
            self.draw();
        }
    }

    #[inline(always)]
    fn draw(&mut self) {
        if self.count > 0 {
            draw_walls(self.scan, &self.walls[..self.count], self.reach_m);
            self.count = 0;
        }
    }
}

/// A corner of a thin thing. A beam stands for the sector round it, so the nearest one returns it.
fn draw_point(scan: &mut Scan, point: Point, reach_m: f64) {
    let (beams, distance_m) = (scan.ranges_m.len(), point.length());
    if distance_m > 0.0 && distance_m <= reach_m {
        let beam = (rough_angle(point) * (beams as f64 / TAU) + 0.5) as usize % beams;
        scan.ranges_m[beam] = min(scan.ranges_m[beam], distance_m);
        scan.is_clear = false;
    }
}

/// Each stage runs over all walls, so that no wall waits for the slow arithmetic of another.
#[multiversion(targets("x86_64+avx2"))]
fn draw_walls(scan: &mut Scan, walls: &[Ends], reach_m: f64) {
    let (mut angles, mut spans) = ([[0.0; 2]; BATCH], [[0; 2]; BATCH]);
    let ends = walls.as_flattened();
    for (angle, &end) in angles.as_flattened_mut().iter_mut().zip(ends) {
        *angle = rough_angle(end);
    }
    let ends = ends.iter().zip(angles.as_flattened());
    for (beam, (&end, &angle)) in spans.as_flattened_mut().iter_mut().zip(ends) {
        *beam = first_beam_from(scan, end, angle) as u16;
    }
    for (&wall, span) in walls.iter().zip(&spans) {
        draw(scan, wall, span[0].into(), span[1].into(), reach_m);
    }
}

#[inline(always)]
fn draw(scan: &mut Scan, [right, left]: Ends, first: usize, past: usize, reach_m: f64) {
    let beams = scan.ranges_m.len();
    let (along, moment) = (left - right, right.perp_dot(left));
    let is_edge_on = moment * moment <= EDGE_ON_M * EDGE_ON_M * along.length_squared();
    let count = if first <= past { past - first } else { past + beams - first };
    // A wall spans half a turn at most: more is a speck whose ends rounding swapped.
    if count == 0 || count > beams / 2 + 1 || is_edge_on {
        return;
    }
    scan.is_clear = false;
    let spans = if first <= past { [first..past, 0..0] } else { [first..beams, 0..past] };
    for span in spans {
        let directions = scan.ahead[span.clone()].iter().zip(&scan.left[span.clone()]);
        for (range_m, (ahead, left)) in scan.ranges_m[span].iter_mut().zip(directions) {
            let hit_m = moment / (ahead * along.y - left * along.x);
            *range_m = min(*range_m, if hit_m <= reach_m { hit_m } else { f64::INFINITY });
        }
    }
}

/// The first beam at or anticlockwise of a point.
#[inline(always)]
fn first_beam_from(scan: &Scan, point: Point, rough_angle: f64) -> usize {
    let beams = scan.ranges_m.len();
    let wrapped = |beam: usize| if beam >= beams { beam - beams } else { beam };
    let nearest = wrapped((rough_angle * (beams as f64 * (1.0 / TAU)) + 0.5) as u32 as usize);
    let is_past = scan.ahead[nearest] * point.y > scan.left[nearest] * point.x;
    wrapped(nearest + usize::from(is_past))
}

/// The angle of a point from 0 to a full turn, within 1e-4: less than half the finest spacing.
#[inline(always)]
pub fn rough_angle(point: Point) -> f64 {
    let (x, y) = (point.x.abs(), point.y.abs());
    let ratio = min(x, y) / max(x, y);
    let square = ratio * ratio;
    let angle = ratio * (0.999215 + square * (-0.321182 + square * (0.146277 - square * 0.038993)));
    let angle = if x < y { FRAC_PI_2 - angle } else { angle };
    let angle = if point.x < 0.0 { PI - angle } else { angle };
    if point.y < 0.0 { TAU - angle } else { angle }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rough_angle_is_within_its_bound() {
        for angle in (1..100_000).map(|step| TAU * f64::from(step) / 100_000.0) {
            assert!((rough_angle(fieldproof_map::geometry::unit(angle)) - angle).abs() < 1e-4);
        }
    }
}
