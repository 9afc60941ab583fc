//! Makes a scan by drawing each wall onto the beams that it spans.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::ops::Range;

use fieldproof_checked::number::{max, min};
use fieldproof_map::Point;
use fieldproof_map::obstacles::Obstacles;

use crate::Scan;
use crate::nearby::Nearby;
use crate::params::Scanner;

#[derive(Debug)]
pub struct Caster {
    pub scan: Scan,
    reach_m: f64,
    nearby: Nearby,
}

impl Caster {
    pub fn new(scanner: &Scanner) -> Self {
        let (ranges_m, reach_m) = (vec![f64::INFINITY; scanner.beams], scanner.reach_m);
        Self { scan: Scan::new(&ranges_m, reach_m), reach_m, nearby: Nearby::new(reach_m) }
    }

    pub fn reset(&mut self) {
        self.nearby.forget();
    }

    /// Casts each beam. The far sides of obstacles are skipped, unless `may_be_inside` one.
    pub fn cast(
        &mut self,
        obstacles: &Obstacles,
        from: Point,
        heading: Point,
        may_be_inside: bool,
    ) {
        let (scan, reach_m) = (&mut self.scan, self.reach_m);
        if !scan.is_clear {
            scan.ranges_m.fill(f64::INFINITY);
            scan.is_clear = true;
        }
        let back = Point::new(heading.x, -heading.y);
        self.nearby.visit(obstacles, from, |wall| {
            let (a, b) = (wall.from - from, wall.to - from);
            let faces_us = a.perp_dot(b) < 0.0;
            if (faces_us || may_be_inside) && wall.height_m > 0.0 {
                let (right, left) = if faces_us { (b, a) } else { (a, b) };
                draw(scan, back.rotate(right), back.rotate(left), reach_m);
            }
        });
    }
}

/// Draws a wall whose ends, in the frame of the scanner, are seen on the right and on the left.
#[inline]
fn draw(scan: &mut Scan, right: Point, left: Point, reach_m: f64) {
    let beams = scan.ranges_m.len();
    let (first, past) = (first_beam_from(scan, right), first_beam_from(scan, left));
    let count = if first <= past { past - first } else { past + beams - first };
    // A wall spans half a turn at most: more is a wall seen edge on, whose ends rounding swapped.
    if count == 0 || count > beams / 2 + 1 {
        return;
    }
    scan.is_clear = false;
    let (along, moment) = (left - right, right.perp_dot(left));
    let mut draw_span = |span: Range<usize>| {
        let directions = scan.ahead[span.clone()].iter().zip(&scan.left[span.clone()]);
        for (range_m, (ahead, left)) in scan.ranges_m[span].iter_mut().zip(directions) {
            let hit_m = (moment / (ahead * along.y - left * along.x)).abs();
            *range_m = min(*range_m, if hit_m <= reach_m { hit_m } else { f64::INFINITY });
        }
    };
    if first <= past {
        draw_span(first..past);
    } else {
        draw_span(first..beams);
        draw_span(0..past);
    }
}

/// The first beam at or anticlockwise of a point.
#[inline]
fn first_beam_from(scan: &Scan, point: Point) -> usize {
    let beams = scan.ranges_m.len();
    let wrapped = |beam: usize| if beam >= beams { beam - beams } else { beam };
    let nearest =
        wrapped((rough_angle(point) * (beams as f64 * (1.0 / TAU)) + 0.5) as u32 as usize);
    let is_past = scan.ahead[nearest] * point.y > scan.left[nearest] * point.x;
    wrapped(nearest + usize::from(is_past))
}

/// The angle of a point from 0 to a full turn, within 1e-4: less than half the finest spacing.
#[inline]
fn rough_angle(point: Point) -> f64 {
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
