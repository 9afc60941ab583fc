//! One turn of a planar scanner.

use std::f64::consts::TAU;

use fieldproof_checked::guard;
use fieldproof_map::geometry::unit;

/// The beams that are passed over together, without a branch for each.
const BLOCK: usize = 8;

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
    /// The part that points to the left.
    pub(crate) left: Vec<f64>,
    /// Set only while each range is `+inf`, which spares a pass over open ground.
    pub(crate) is_clear: bool,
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
        ranges_m.clone_into(&mut self.ranges_m);
        self.is_clear = false;
    }

    /// The range of each beam.
    pub fn ranges_m(&self) -> &[f64] {
        &self.ranges_m
    }

    /// The same, to be changed.
    pub fn ranges_m_mut(&mut self) -> &mut [f64] {
        self.is_clear = false;
        &mut self.ranges_m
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
        let blocks = if self.is_clear { &[][..] } else { &self.ranges_m[..] }.chunks(BLOCK);
        for (block, ranges_m) in blocks.enumerate() {
            if ranges_m.iter().fold(true, |all, &range| all & (range > reach)) {
                continue;
            }
            for (beam, &range) in (block * BLOCK..).zip(ranges_m) {
                if !(range > reach || range == 0.0 && zero_is_no_return) {
                    let direction = guard::Point { x: self.ahead[beam], y: self.left[beam] };
                    returns.push(guard::Beam { direction, range });
                }
            }
        }
        guard::Scan { beams: self.ranges_m.len().try_into().unwrap_or(u32::MAX), reach, returns }
    }

    pub(crate) fn clear(&mut self) {
        if !self.is_clear {
            self.ranges_m.fill(f64::INFINITY);
            self.is_clear = true;
        }
    }
}
