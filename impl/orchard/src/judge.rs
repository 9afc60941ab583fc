//! Scores a run by the true state of the simulator, whatever the planner believes.

use fieldproof_fleet::{DriveObserver, Step};
use fieldproof_map::{Point, Pose};
use fieldproof_onboard::orchard::Block;

use crate::machine::Machine;
use crate::report::Figures;

/// An aisle is covered once the rear axle has passed the middle of each such length of it.
const MARK_M: f64 = 0.1;
/// Only a rear axle this near to an aisle's centre line covers it.
const ON_LINE_M: f64 = 0.3;
/// The poses of the track are this far apart.
const TRACK_SPACING_M: f64 = 0.25;

pub(crate) struct Judge<'a> {
    block: &'a Block,
    machine: &'a Machine,
    /// For each aisle, the marks that were passed.
    passed: Vec<Vec<bool>>,
    last: Point,
    steer_rad: f64,
    pub figures: Figures,
    /// The true poses on the map, each with whether the machine went backwards.
    pub track: Vec<(Pose, bool)>,
}

impl<'a> Judge<'a> {
    pub fn new(block: &'a Block, machine: &'a Machine) -> Self {
        let marks = (block.row_length_m / MARK_M).round() as usize;
        let passed = vec![vec![false; marks]; block.aisles];
        let figures = Figures { least_fence_gap_m: f64::INFINITY, ..Figures::default() };
        let track = vec![(block.pose_to_map(Pose::default()), false)];
        Self { block, machine, passed, last: Point::ZERO, steer_rad: 0.0, figures, track }
    }

    /// The length of an aisle that was driven. It is the row's length only if all of it was.
    pub fn driven_m(&self, aisle: usize) -> f64 {
        let marks = &self.passed[aisle];
        let share = marks.iter().filter(|&&passed| passed).count() as f64 / marks.len() as f64;
        share * self.block.row_length_m
    }

    fn judge_rows(&mut self, pose: Pose) {
        let (block, figures) = (self.block, &mut self.figures);
        let aisle = ((pose.y / block.pitch_m).round() as usize).min(block.aisles - 1);
        let across_m = pose.y - block.across_m(aisle);
        if (0.0..=block.row_length_m).contains(&pose.x) {
            let nose_m = across_m + self.machine.front_m * pose.heading().y;
            figures.worst_cross_track_m = figures.worst_cross_track_m.max(across_m.abs());
            figures.worst_nose_offset_m = figures.worst_nose_offset_m.max(nose_m.abs());
        }
        if across_m.abs() <= ON_LINE_M {
            let marks = &mut self.passed[aisle];
            let count = marks.len();
            let before =
                |x: f64| ((x / block.row_length_m * count as f64 + 0.5) as usize).min(count);
            marks[before(pose.x.min(self.last.x))..before(pose.x.max(self.last.x))].fill(true);
        }
        let [low, high] = block.fence();
        for corner in self.machine.corners(pose.at(), pose.heading()) {
            let gap_m = (corner - low).min(high - corner).min_element();
            figures.least_fence_gap_m = figures.least_fence_gap_m.min(gap_m);
        }
        self.last = pose.at();
    }
}

impl DriveObserver for Judge<'_> {
    fn step(&mut self, step: &Step) {
        let (report, figures) = (step.report, &mut self.figures);
        let steer_rad = self.machine.steer_rad(step.decision.command.curvature);
        let change_rad = (steer_rad - std::mem::replace(&mut self.steer_rad, steer_rad)).abs();
        figures.largest_steering_step_rad = figures.largest_steering_step_rad.max(change_rad);
        figures.steps = step.number;
        figures.distance_m += report.distance_m;
        figures.contacts += u32::from(report.contact);
        figures.cusps += u32::from(step.decision.shift.is_some());
        figures.interventions += u64::from(step.decision.intervened());
        self.judge_rows(self.block.pose_to_rows(report.pose));
        let is_far =
            |(last, _): &(Pose, bool)| last.at().distance(report.pose.at()) >= TRACK_SPACING_M;
        if report.distance_m > 0.0
            && (report.speed_mps == 0.0 || self.track.last().is_none_or(is_far))
        {
            self.track.push((report.pose, report.gear == fieldproof_sim::Gear::Reverse));
        }
    }
}
