//! Bends the straight plan a little, so that lanes and headlands curve as real ones do.

use std::f64::consts::TAU;

use fieldproof_geometry::{Point, coord};
use geo::{LineString, Polygon};
use rand::Rng;

use super::cell::{Border, Cell, Side};

/// A chord this long stays within 0.2 m of its bend.
const STATION_M: f64 = 24.0;
const AMPLITUDE_M: f64 = 13.0;

/// Shifts east by a wave that runs north, and north by one that runs east.
pub struct Warp {
    half_width_m: f64,
    wave_numbers: Point,
    phases: Point,
}

impl Warp {
    pub fn new(half_width_m: f64, rng: &mut impl Rng) -> Self {
        let mut pair = |low, high| Point::from([(); 2].map(|()| rng.random_range(low..high)));
        Self { half_width_m, wave_numbers: TAU / pair(600.0, 1000.0), phases: pair(0.0, TAU) }
    }

    /// Where a point of the plan lies on the map. The edges of the tile stay straight.
    pub fn at(&self, plan: Point) -> Point {
        let angles = Point::new(plan.y, plan.x) * self.wave_numbers + self.phases;
        let outwards = plan / self.half_width_m;
        let fade = 1.0 - outwards * outwards;
        let amplitude_m = AMPLITUDE_M.min(0.025 * self.half_width_m);
        plan + Point::new(libm::sin(angles.x), libm::sin(angles.y)) * fade * amplitude_m
    }

    pub fn line(&self, from: Point, to: Point) -> LineString {
        let steps = (from.distance(to) / STATION_M).ceil().max(1.0);
        (0..=steps as usize).map(|i| coord(self.at(from.lerp(to, i as f64 / steps)))).collect()
    }

    pub fn polygon(&self, cell: &Cell) -> Polygon {
        let ring = cell.sides().flat_map(|side| self.line(side.from, side.to).into_iter().skip(1));
        Polygon::new(ring.collect(), Vec::new())
    }
}

/// Points between the ends of a side, in order. The cell across a shared side gets the same bits.
pub fn stations(side: Side) -> impl Iterator<Item = Point> {
    let along = side.line.along();
    let shared = side.line.border == Border::Shared;
    let out_m = if shared { side.line.offset_m } else { side.line.inward.dot(side.from) };
    let [first, last] = [side.from, side.to].map(|end| end.dot(along) / STATION_M);
    (first.floor() as i64 + 1..last.ceil() as i64)
        .map(move |i| side.line.inward * out_m + along * (i as f64 * STATION_M))
}

pub fn polygon(ring: impl IntoIterator<Item = Point>) -> Polygon {
    Polygon::new(ring.into_iter().map(coord).collect(), Vec::new())
}
