//! One turn of a planar scanner.

use std::f64::consts::TAU;

use fieldproof_checked::guard;
use fieldproof_map::geometry::{angle, unit};
use fieldproof_map::{Point, Pose};
use multiversion::multiversion;

/// The beams that are passed over together, without a branch for each.
const BLOCK: usize = 24;

/// Ranges evenly round the circle. Beam 0 points ahead, and the rest follow anticlockwise.
///
/// Only `+inf`, or a range beyond the reach, means no return. A sensor with a blind sector writes
/// NaN there.
#[derive(Clone, Debug, Default)]
pub struct Scan {
    /// The longest range that the sensor can measure.
    pub reach_m: f64,
    /// The time since the ranges were taken.
    pub age_s: f64,
    pub(crate) ranges_m: Vec<f64>,
    /// The part of each beam's direction that points ahead.
    pub(crate) ahead: Vec<f64>,
    /// The part of each beam's direction that points to the left.
    pub(crate) left: Vec<f64>,
    /// Set only while each range is `+inf`, which spares a pass over open ground.
    is_clear: bool,
}

impl Scan {
    /// A fresh scan with any ranges.
    pub fn new(ranges_m: &[f64], reach_m: f64) -> Self {
        let mut scan = Self { reach_m, ..Self::default() };
        scan.set_ranges(ranges_m);
        scan
    }

    /// Takes other ranges. It allocates only when their count changes.
    pub fn set_ranges(&mut self, ranges_m: &[f64]) {
        let beams = ranges_m.len();
        if beams != self.ranges_m.len() {
            let direction = |beam: usize| unit(TAU * beam as f64 / beams as f64);
            (self.ahead, self.left) = (0..beams).map(direction).map(|d| (d.x, d.y)).unzip();
        }
        let is_clear = has_no_return(ranges_m);
        if !(is_clear && self.is_clear && beams == self.ranges_m.len()) {
            ranges_m.clone_into(&mut self.ranges_m);
            self.is_clear = is_clear;
        }
    }

    /// The range of each beam.
    #[inline]
    pub fn ranges_m(&self) -> &[f64] {
        &self.ranges_m
    }

    /// The range of each beam, to be changed.
    #[inline]
    pub fn ranges_m_mut(&mut self) -> &mut [f64] {
        self.beams_mut().0
    }

    /// The parts of the beams' unit vectors that point ahead, and those that point to the left.
    #[inline]
    pub fn directions(&self) -> [&[f64]; 2] {
        [&self.ahead, &self.left]
    }

    /// The ranges, to be changed, beside the [`Self::directions`].
    #[inline]
    pub fn beams_mut(&mut self) -> (&mut [f64], [&[f64]; 2]) {
        self.is_clear = false;
        (&mut self.ranges_m, [&self.ahead, &self.left])
    }

    /// The direction and the range of each beam that can be trusted, for a pose of the scanner.
    pub(crate) fn beams_from(&self, scanner: Pose) -> impl Iterator<Item = (Point, f64)> + Clone {
        let turn = unit(TAU / self.ranges_m.len() as f64);
        let directions =
            std::iter::successors(Some(scanner.heading()), move |it| Some(it.rotate(turn)));
        directions.zip(self.ranges_m.iter().copied()).filter(|&(_, range_m)| range_m > 0.0)
    }

    /// The place and the range of each return, for a pose of the scanner.
    pub(crate) fn returns_from(&self, scanner: Pose) -> impl Iterator<Item = (Point, f64)> {
        let returns = self.beams_from(scanner).filter(|&(_, range_m)| range_m <= self.reach_m);
        returns.map(move |(direction, range_m)| (scanner.at() + direction * range_m, range_m))
    }

    /// Whether a place is within reach, and the beam nearest to it can be trusted.
    pub(crate) fn covers(&self, scanner: Pose, at: Point) -> bool {
        let (offset, beams) = (at - scanner.at(), self.ranges_m.len());
        let turns = (angle(offset) - scanner.yaw).rem_euclid(TAU) / TAU;
        let beam = (turns * beams as f64).round() as usize % beams.max(1);
        offset.length() <= self.reach_m && self.ranges_m.get(beam).is_some_and(|&it| it > 0.0)
    }

    /// Whether each range is known to be `+inf`.
    #[inline]
    pub fn is_clear(&self) -> bool {
        self.is_clear
    }

    /// The scan as the guard reads it, cut off at a range: only the beams that have a return within
    /// that, or no usable range. They are put into `returns`.
    #[inline]
    pub fn within<'a>(
        &self,
        range_m: f64,
        zero_is_no_return: bool,
        returns: &'a mut Vec<guard::Beam>,
    ) -> guard::Scan<'a> {
        // In this order a reach of NaN stays, and makes the scan unusable.
        let reach = if range_m < self.reach_m { range_m } else { self.reach_m };
        returns.clear();
        if !self.is_clear {
            gather(self, reach, zero_is_no_return, returns);
        }
        guard::Scan { beams: self.ranges_m.len().try_into().unwrap_or(u32::MAX), reach, returns }
    }

    /// Sets each range to `+inf`.
    #[inline]
    pub fn clear(&mut self) {
        if !self.is_clear {
            self.ranges_m.fill(f64::INFINITY);
            self.is_clear = true;
        }
    }
}

/// Whether each range is `+inf`. It has no branch for each beam, so it runs on vector instructions.
#[multiversion(targets("x86_64+avx2"))]
fn has_no_return(ranges_m: &[f64]) -> bool {
    ranges_m.iter().fold(0, |bits, range| bits | (range.to_bits() ^ f64::INFINITY.to_bits())) == 0
}

/// Adds each beam that has a return within a reach, or no usable range.
#[multiversion(targets("x86_64+avx2"))]
fn gather(scan: &Scan, reach_m: f64, zero_is_no_return: bool, returns: &mut Vec<guard::Beam>) {
    let mut add = |first: usize, ranges_m: &[f64]| {
        let beams = ranges_m.iter().zip(&scan.ahead[first..]).zip(&scan.left[first..]);
        for ((&range, &x), &y) in beams {
            if !(range > reach_m || range == 0.0 && zero_is_no_return) {
                returns.push(guard::Beam { direction: guard::Point { x, y }, range });
            }
        }
    };
    let (blocks, rest) = scan.ranges_m.as_chunks::<BLOCK>();
    for (block, ranges_m) in blocks.iter().enumerate() {
        if !ranges_m.iter().fold(true, |all, &range| all & (range > reach_m)) {
            add(block * BLOCK, ranges_m);
        }
    }
    add(blocks.len() * BLOCK, rest);
}
