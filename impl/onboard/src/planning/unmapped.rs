//! The obstacles that scans have shown and the map does not have, as a detour keeps off them.

use std::f64::consts::TAU;

use fieldproof_map::geometry::coord;
use fieldproof_map::land::Land;
use fieldproof_map::survey::{Obstacle, ObstacleKind};
use fieldproof_map::{Point, Pose};
use geo::{LineString, Polygon};

use crate::sensors::Scan;
use crate::sensors::memory::{CELL_M, ScanMemory};

/// A return this near to an obstacle of the map is that obstacle.
const MAPPED_M: f64 = 0.3;
/// A scan shows only the near side of a thing, which is taken to be this deep.
const DEPTH_M: f64 = 2.0;

/// Whether a return comes from an obstacle of the map.
pub(crate) fn is_mapped(land: &Land, at: Point) -> bool {
    land.obstacles.has_wall_near(at, MAPPED_M)
}

/// Lets a fresh scan replace what is remembered where it has looked. The rest is kept, or two
/// obstacles would send the vehicle back and forth between them.
pub(crate) fn remember(memory: &mut ScanMemory, land: &Land, scanner: Pose, scan: &Scan) {
    memory.forget_rescanned(scanner, scan);
    memory.add_returns(scanner, scan, |at| is_mapped(land, at));
}

/// Each remembered return as an obstacle, as wide as the beams of a scan are apart there.
pub(crate) fn obstacles(memory: &ScanMemory, scanner: Pose, scan: &Scan) -> Vec<Obstacle> {
    let spacing_rad = TAU / scan.ranges_m().len().max(1) as f64;
    let obstacle = |near: Point| {
        let (direction, range_m) = (near - scanner.at()).normalize_and_length();
        let width_m = (spacing_rad * range_m.min(scan.reach_m)).max(CELL_M);
        let (far, side) = (near + direction * DEPTH_M, direction.perp() * 0.5 * width_m);
        let corners = [near - side, far - side, far + side, near + side].map(coord);
        let shape = Polygon::new(LineString::from(corners.to_vec()), Vec::new());
        Obstacle::new(shape, ObstacleKind::Structure, 1.0)
    };
    memory.returns().into_iter().map(obstacle).collect()
}
