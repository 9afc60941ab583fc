//! What the scans have shown that is not on the map.

use std::collections::VecDeque;
use std::f64::consts::TAU;

use fieldproof_map::geometry::{coord, unit};
use fieldproof_map::land::Land;
use fieldproof_map::survey::{Obstacle, ObstacleKind};
use fieldproof_map::{Point, Pose};
use geo::{LineString, Polygon};

use crate::params::Params;
use crate::sensors::Scan;

/// A return this near to an obstacle of the map is that obstacle.
const MAPPED_M: f64 = 0.3;
/// A scan shows only the near side of a thing, which is taken to be this deep.
const DEPTH_M: f64 = 2.0;
/// So many of the latest returns are kept.
const MOST_KEPT: usize = 8192;

/// The returns from where the vehicle was held. They are kept, or two obstacles would send it back
/// and forth between them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Seen {
    /// Each with the direction of its beam, and half the gap to the next beam.
    returns: VecDeque<(Point, Point, f64)>,
}

impl Seen {
    /// Replaces what is within the reach of the scan.
    pub fn look(&mut self, land: &Land, params: &Params, pose: Pose, scan: &Scan) {
        let ranges_m = scan.ranges_m();
        let origin = pose.at() + pose.heading() * params.vehicle.scan.origin_m;
        self.returns.retain(|(at, ..)| at.distance(origin) > scan.reach_m);
        let spacing_rad = TAU / ranges_m.len() as f64;
        for (beam, &range_m) in ranges_m.iter().enumerate() {
            let direction = unit(pose.yaw + beam as f64 * spacing_rad);
            let at = origin + direction * range_m;
            let is_return = range_m > 0.0 && range_m <= scan.reach_m && at.is_finite();
            if is_return && land.obstacles.distance_m(at) > MAPPED_M {
                self.returns.push_back((at, direction, 0.5 * spacing_rad * range_m));
            }
        }
        self.returns.drain(..self.returns.len().saturating_sub(MOST_KEPT));
    }

    /// The distance from a point to the nearest.
    pub fn distance_m(&self, from: Point) -> f64 {
        self.returns.iter().map(|(at, ..)| at.distance(from)).fold(f64::INFINITY, f64::min)
    }

    pub fn obstacles(&self) -> Vec<Obstacle> {
        let obstacle = |&(near, direction, half_m): &(Point, Point, f64)| {
            let (far, side) = (near + direction * DEPTH_M, direction.perp() * half_m.max(0.01));
            let corners = [near - side, far - side, far + side, near + side].map(coord);
            let shape = Polygon::new(LineString::from(corners.to_vec()), Vec::new());
            Obstacle::new(shape, ObstacleKind::Structure, 1.0)
        };
        self.returns.iter().map(obstacle).collect()
    }
}
