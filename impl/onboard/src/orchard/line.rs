//! The line of a leg between its cusps, with ramps in its curvature and limits on its speed.

use fieldproof_checked::{Refusal, shaping, shield};
use fieldproof_map::Pose;
use fieldproof_map::curves::Segment;
use fieldproof_map::ground::Class;
use fieldproof_route::{Goal, Path, PathLeg, PathPoint};

use super::block::Block;
use crate::course::Course;
use crate::params::Params;
use crate::time::STEP_S;

/// Each step of the curvature is spread over this. It moves the axle by less than a centimetre.
const RAMP_M: f64 = 0.5;
/// The share of the steering's rate that a ramp may take.
const RAMP_RATE_SHARE: f64 = 0.75;
/// The points of the course are at most this far apart.
const SPACING_M: f64 = 0.25;
/// The shield's geofence rule holds the axle this near to the line.
const TUBE_M: f64 = 0.25;
/// The speed lags behind its command, so the limit of a slow band starts this much sooner.
const BAND_LEAD_M: f64 = 0.75;
/// Below this curvature a line counts as straight.
const STRAIGHT: f64 = 0.02;

/// An arc or a straight, with where it starts in the row frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub start: Pose,
    pub segment: Segment,
}

impl Piece {
    /// The pieces of some segments from a pose.
    pub fn chain(mut start: Pose, segments: &[Segment]) -> Vec<Self> {
        let piece = |&segment: &Segment| {
            let end = start.advance(segment.curvature, segment.length_m);
            Self { start: std::mem::replace(&mut start, end), segment }
        };
        segments.iter().map(piece).collect()
    }
}

/// A piece, with the distance and the turn from the start of its stretch to its own.
#[derive(Clone, Copy, Debug)]
struct Placed {
    piece: Piece,
    from_m: f64,
    turn_rad: f64,
}

/// Pieces that are driven in one direction. Before its start and past its end, their arcs go on.
#[derive(Clone, Debug)]
pub(super) struct Stretch {
    pieces: Vec<Placed>,
    pub length_m: f64,
    /// 1 forwards and -1 backwards.
    pub direction: f64,
    /// The speed caps at even steps from its start to its end.
    caps_mps: Vec<f64>,
}

impl Stretch {
    /// Parts a line at its cusps.
    pub fn split(pieces: &[Piece]) -> Vec<Self> {
        let pieces: Vec<&Piece> =
            pieces.iter().filter(|p| p.segment.length_m.abs() > 1e-9).collect();
        let stretch = |pieces: &[&Piece]| {
            let (mut length_m, mut turn_rad, mut placed) = (0.0, 0.0, Vec::new());
            for &&piece in pieces {
                placed.push(Placed { piece, from_m: length_m, turn_rad });
                length_m += piece.segment.length_m.abs();
                turn_rad += piece.segment.length_m * piece.segment.curvature;
            }
            let direction = pieces[0].segment.length_m.signum();
            Self { pieces: placed, length_m, direction, caps_mps: Vec::new() }
        };
        pieces.chunk_by(|a, b| a.segment.length_m * b.segment.length_m > 0.0).map(stretch).collect()
    }

    /// The piece at a place, the signed distance into it, and the turn from the start of the stretch.
    fn locate(&self, arc_m: f64) -> (&Piece, f64, f64) {
        let index = self.pieces[1..].partition_point(|placed| placed.from_m <= arc_m);
        let Placed { piece, from_m, turn_rad } = &self.pieces[index];
        let into_m = (arc_m - from_m) * self.direction;
        (piece, into_m, turn_rad + into_m * piece.segment.curvature)
    }

    /// The pose that was swept.
    pub fn pose(&self, arc_m: f64) -> Pose {
        let (piece, into_m, _) = self.locate(arc_m);
        piece.start.advance(piece.segment.curvature, into_m)
    }

    /// The swept pose with the heading that the ramps give.
    pub fn ramped_pose(&self, arc_m: f64) -> Pose {
        let turn_rad = |share: f64| self.locate(arc_m + share * RAMP_M).2;
        let mean_rad = [-0.4, -0.2, 0.0, 0.2, 0.4].map(turn_rad).iter().sum::<f64>() / 5.0;
        let pose = self.pose(arc_m);
        Pose { yaw: pose.yaw + mean_rad - turn_rad(0.0), ..pose }
    }

    /// The mean curvature over the length of a ramp.
    pub fn curvature(&self, arc_m: f64) -> f64 {
        let [before, after] = [-0.5, 0.5].map(|share| self.locate(arc_m + share * RAMP_M).2);
        (after - before) * self.direction / RAMP_M
    }

    /// The lowest speed cap between two places. [`Self::prepare`] must have been called.
    pub fn cap_mps(&self, from_m: f64, to_m: f64) -> f64 {
        let last = self.caps_mps.len() - 1;
        let index = |arc_m: f64| ((arc_m / self.length_m * last as f64) as usize).min(last - 1);
        self.caps_mps[index(from_m)..=index(to_m) + 1].iter().copied().fold(f64::INFINITY, f64::min)
    }

    fn limit_mps(&self, block: &Block, params: &Params, arc_m: f64) -> f64 {
        let is_slow = block.is_slow(self.pose(arc_m).x, BAND_LEAD_M);
        let band = if is_slow { f64::from(block.slow_percent) / 100.0 } else { 1.0 };
        let is_turning = self.direction < 0.0 || self.curvature(arc_m).abs() > STRAIGHT;
        let turn_mps = if is_turning { -params.shield.min_speed } else { f64::INFINITY };
        let near = self.pieces.windows(2).filter(|pair| (pair[1].from_m - arc_m).abs() <= RAMP_M);
        let swing: f64 = near
            .map(|pair| (pair[1].piece.segment.curvature - pair[0].piece.segment.curvature).abs())
            .sum();
        let steerable_mps =
            RAMP_RATE_SHARE * params.vehicle.steering.curvature_rate() * RAMP_M / swing.abs();
        (band * params.shield.max_speed).min(turn_mps).min(steerable_mps)
    }

    /// Works out the speed caps, and gives the course on the map that the shield is to hold.
    pub fn prepare(&mut self, block: &Block, params: &Params) -> Result<Course, Refusal> {
        let steps = (self.length_m / SPACING_M).ceil();
        let arcs: Vec<f64> =
            (0..=steps as usize).map(|i| self.length_m * i as f64 / steps).collect();
        let limits: Vec<f64> =
            arcs.iter().map(|&arc_m| self.limit_mps(block, params, arc_m)).collect();
        let (caps, last) = (shield::envelope(&params.shield, &arcs, &limits)?, arcs.len() - 1);
        let mut speeds = caps.clone();
        (speeds[0], speeds[last]) = (0.0, 0.0);
        let half_width_m = params.shield.vehicle_margin + params.shield.fence_margin + TUBE_M;
        let point = |index: usize| {
            let pose = block.pose_to_map(self.pose(arcs[index]));
            PathPoint {
                at: pose.at(),
                heading: pose.heading(),
                arc_m: arcs[index],
                curvature: self.curvature(arcs[index]),
                backwards: self.direction < 0.0,
                class: Class::Lane,
                half_width_left_m: half_width_m,
                half_width_right_m: half_width_m,
                limit_mps: limits[index],
                cap_mps: caps[index],
                speed_mps: speeds[index],
            }
        };
        let points = (0..=last).map(point).collect();
        self.caps_mps = caps;
        let steps_left = shaping::cost_to_go(&params.shaping, &arcs, &speeds)?;
        Ok(Course::along(Path {
            points,
            legs: vec![PathLeg { goal: Goal::Return, points: 0..=last }],
            reference_time_s: steps_left[0] * STEP_S,
            steps_left,
        }))
    }
}
