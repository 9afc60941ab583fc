//! What the vehicle believes of its pose and of the ground round it.

use std::borrow::Cow;

use fieldproof_map::Pose;
use fieldproof_map::geometry::wrap;

use super::block::Block;
use super::space::{FreeSpace, blank_memory};
use crate::decision::Situation;
use crate::params::Params;
use crate::sensors::Measured;
use crate::sensors::memory::ScanMemory;

/// The share of a new measurement in the estimate of the pose.
const BLEND: f64 = 0.25;
/// Over a longer gap between two measurements, dead reckoning is worse than the new one alone.
const LONGEST_GAP_S: f64 = 0.25;
/// A return this near to a tree line is one of its trunks, of which the block tells already.
const TRUNK_SLACK_M: f64 = 0.08;

#[derive(Clone, Debug)]
pub(crate) struct Belief<'a> {
    pub block: Block,
    pub params: &'a Params,
    memory: ScanMemory,
    /// The last measurement that was trusted, with the estimate of its pose in the row frame.
    pub state: Measured,
    pub time_s: f64,
}

impl<'a> Belief<'a> {
    pub fn new(block: Block, params: &'a Params, now: &Situation) -> Self {
        let state =
            Measured { pose: block.pose_to_rows(now.senses.measured.pose), ..*now.senses.measured };
        let mut belief =
            Self { memory: blank_memory(&block), block, params, state, time_s: now.time_s };
        belief.look(now);
        belief
    }

    pub(super) fn space(&self) -> FreeSpace<'_> {
        FreeSpace::new(&self.block, self.params, &self.memory)
    }

    /// Blends a trusted measurement with dead reckoning from the last one, which calms its noise.
    pub fn locate(&mut self, now: &Situation) {
        let (before, measured) = (self.state, *now.senses.measured);
        // In whole microseconds, so that the size of the clock's time does not show in a run.
        let gap_s = ((now.time_s - self.time_s) * 1e6).round() / 1e6;
        let mut pose = self.block.pose_to_rows(measured.pose);
        if (0.0..=LONGEST_GAP_S).contains(&gap_s) {
            let driven_m = before.speed_mps.midpoint(measured.speed_mps) * gap_s;
            let rolled =
                before.pose.advance(before.curvature.midpoint(measured.curvature), driven_m);
            let yaw = wrap(rolled.yaw + BLEND * wrap(pose.yaw - rolled.yaw));
            pose = Pose::new(rolled.at().lerp(pose.at(), BLEND), yaw);
        }
        (self.state, self.time_s) = (Measured { pose, ..measured }, now.time_s);
    }

    /// Adds the newest scan to the grid, from where the vehicle was when it was taken.
    pub fn look(&mut self, now: &Situation) {
        let (scan, Measured { pose, speed_mps, curvature, .. }) = (now.senses.scan, self.state);
        if scan.age_s <= self.params.driver.stale_scan_s {
            let then = pose.advance(curvature, -speed_mps * scan.age_s);
            let scanner = then.advance(0.0, self.params.vehicle.scan.origin_m);
            let mut scan = Cow::Borrowed(scan);
            if self.params.driver.zero_is_no_return {
                let zeros = scan.to_mut().ranges_m_mut().iter_mut().filter(|range| **range == 0.0);
                zeros.for_each(|range| *range = f64::INFINITY);
            }
            self.memory.add_free_ground(scanner, &scan);
            self.memory
                .add_returns(scanner, &scan, |at| self.block.is_on_tree_line(at, TRUNK_SLACK_M));
        }
    }
}
