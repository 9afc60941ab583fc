//! One turn of a planar scanner.

use std::f64::consts::TAU;

use fieldproof_map::geometry::unit;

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

    pub(crate) fn clear(&mut self) {
        if !self.is_clear {
            self.ranges_m.fill(f64::INFINITY);
            self.is_clear = true;
        }
    }
}
