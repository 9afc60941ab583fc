//! The planar scan, made by drawing each wall onto the beams that it spans. A beam is a sector, and
//! returns the nearest point within it.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use fieldproof_checked::number::{max, min};
use fieldproof_map::Point;
use fieldproof_map::geometry::unit;
use fieldproof_map::obstacles::Obstacles;
use multiversion::multiversion;

use crate::nearby::Nearby;
use crate::params::Scanner;
use crate::{Object, Scan};

/// The count of walls that are drawn together.
const BATCH: usize = 32;
/// A wall whose line passes this near the scanner is not seen, since its ranges are all rounding.
const EDGE_ON_M: f64 = 1e-9;

/// The ends of a wall in the frame of the scanner: the one seen on the right, then the left.
type Ends = [Point; 2];

/// The shape that all beams share.
#[derive(Debug)]
struct Beam {
    reach_m: f64,
    half_width_rad: f64,
    /// The directions of its edges, if its axis is the x axis.
    left_edge: Point,
    right_edge: Point,
    /// A wall spans half a turn at most: more is a speck whose ends rounding swapped.
    max_beams_per_wall: usize,
}

#[derive(Debug)]
pub struct Caster {
    pub scan: Scan,
    beam: Beam,
    nearby: Nearby,
    walls: [Ends; BATCH],
}

impl Caster {
    pub fn new(scanner: &Scanner) -> Self {
        let (reach_m, half_width_rad) =
            (scanner.reach_m, 0.5 * scanner.beam_width_deg.to_radians());
        let (left_edge, right_edge) = (unit(half_width_rad), unit(-half_width_rad));
        let span_rad = PI + 2.0 * half_width_rad;
        let max_beams_per_wall = (span_rad / scanner.spacing_rad()).ceil() as usize + 1;
        Self {
            scan: Scan::new(&vec![f64::INFINITY; scanner.beams], reach_m),
            beam: Beam { reach_m, half_width_rad, left_edge, right_edge, max_beams_per_wall },
            nearby: Nearby::new(reach_m),
            walls: Default::default(),
        }
    }

    pub fn reset(&mut self) {
        self.nearby.invalidate();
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
        let Self { scan, beam, nearby, walls } = self;
        scan.clear();
        scan.age_s = 0.0;
        let mut batch = Batch { scan, beam, walls, count: 0 };
        let back = Point::new(heading.x, -heading.y);
        let seen = |at: Point| back.rotate(at - from);
        nearby.visit(obstacles, from, |wall| {
            if wall.height_m >= Scanner::BAND_FLOOR_M {
                batch.add(seen(wall.from), seen(wall.to), may_be_inside);
            }
        });
        let is_seen = |it: &&Object| {
            it.may_be_within(beam.reach_m, from) && it.height_m >= Scanner::BAND_FLOOR_M
        };
        for object in objects.iter().filter(is_seen) {
            let ([a, b, c, d], is_near) = (object.corners(), object.may_be_within(0.0, from));
            let corners = [seen(a), seen(b), seen(c), seen(d)];
            for side in 0..corners.len() {
                batch.add(corners[side], corners[(side + 1) % corners.len()], is_near);
            }
        }
        batch.draw();
    }
}

/// The walls that wait to be drawn on a scan.
struct Batch<'a> {
    scan: &'a mut Scan,
    beam: &'a Beam,
    walls: &'a mut [Ends; BATCH],
    count: usize,
}

impl Batch<'_> {
    /// Adds a wall that has its obstacle on its left.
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
            draw_walls(self.scan, &self.walls[..self.count], self.beam);
            self.count = 0;
        }
    }
}

/// Each stage runs over all walls, so that no wall waits for the slow arithmetic of another.
#[multiversion(targets("x86_64+avx2"))]
fn draw_walls(scan: &mut Scan, walls: &[Ends], beam: &Beam) {
    let (mut angles, mut spans) = ([[0.0; 2]; BATCH], [[0; 2]; BATCH]);
    for (angle, &end) in angles.as_flattened_mut().iter_mut().zip(walls.as_flattened()) {
        *angle = rough_angle(end);
    }
    // A beam meets a wall if its axis is within half its width of the wall's ends.
    for ((span, [right, left]), angles) in spans.iter_mut().zip(walls).zip(&angles) {
        let (right, left) = (beam.right_edge.rotate(*right), beam.left_edge.rotate(*left));
        span[0] = first_beam_from(scan, right, angles[0] + (TAU - beam.half_width_rad)) as u16;
        span[1] = first_beam_from(scan, left, angles[1] + beam.half_width_rad) as u16;
    }
    let mut nearests_m = [0.0; BATCH];
    for (nearest_m, &wall) in nearests_m.iter_mut().zip(walls) {
        *nearest_m = distance_m(wall);
    }
    for ((&wall, span), &nearest_m) in walls.iter().zip(&spans).zip(&nearests_m) {
        draw(scan, wall, nearest_m, span.map(usize::from), beam);
    }
}

#[inline(always)]
fn draw(
    scan: &mut Scan,
    [right, left]: Ends,
    nearest_m: f64,
    [first, past]: [usize; 2],
    beam: &Beam,
) {
    let beams = scan.ranges_m().len();
    let (along, moment) = (left - right, right.perp_dot(left));
    let is_edge_on = moment * moment <= EDGE_ON_M * EDGE_ON_M * along.length_squared();
    let count = if first <= past { past - first } else { past + beams - first };
    if count == 0 || count > beam.max_beams_per_wall || is_edge_on {
        return;
    }
    let (ranges_m, [ahead, left]) = scan.beams_mut();
    let (edge, reach_m) = (beam.left_edge, beam.reach_m);
    let spans = if first <= past { [first..past, 0..0] } else { [first..beams, 0..past] };
    for span in spans {
        let directions = ahead[span.clone()].iter().zip(&left[span.clone()]);
        for (range_m, (ahead, left)) in ranges_m[span].iter_mut().zip(directions) {
            // The wall's line is nearest on the edge of the beam that is more square to it, unless
            // the beam holds its normal. If the wall ends short of that edge, its end is nearest.
            let across = ahead * along.y - left * along.x;
            let aslant = (ahead * along.x + left * along.y).abs();
            let holds_normal = aslant * edge.x <= across * edge.y;
            let on_edge_m = moment / (across * edge.x + aslant * edge.y);
            let hit_m = if holds_normal { nearest_m } else { max(nearest_m, on_edge_m) };
            *range_m = min(*range_m, if hit_m <= reach_m { hit_m } else { f64::INFINITY });
        }
    }
}

/// The distance from the scanner to the nearest point of a wall.
#[inline(always)]
fn distance_m([right, left]: Ends) -> f64 {
    let along = left - right;
    let share = min(max(0.0, -right.dot(along) / along.length_squared()), 1.0);
    (right + along * share).length()
}

/// The first beam at or anticlockwise of a point, whose angle is from 0 to two turns.
#[inline(always)]
fn first_beam_from(scan: &Scan, point: Point, rough_angle: f64) -> usize {
    let beams = scan.ranges_m().len();
    let wrapped = |beam: usize| if beam >= beams { beam - beams } else { beam };
    let nearest = (rough_angle * (beams as f64 * (1.0 / TAU)) + 0.5) as u32 as usize;
    let nearest = wrapped(wrapped(nearest));
    let [ahead, left] = scan.directions();
    let is_past = ahead[nearest] * point.y > left[nearest] * point.x;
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
            assert!((rough_angle(unit(angle)) - angle).abs() < 1e-4);
        }
    }
}
