//! One turn of the scanner: where each ray starts, where it points, and what it measured.

use std::f64::consts::{FRAC_PI_2, TAU};

use fieldproof_checked::number::min;
use fieldproof_map::Point;
use fieldproof_map::geometry::unit;
use fieldproof_map::terrain::Terrain;
use glam::DVec3;

use super::{COLUMNS, Column, DECK_M, ELEVATIONS_DEG, MOUNT_M, RINGS};
use crate::caster::rough_angle;
use crate::{Params, Report};

/// The position and the axes of the lidar on the map, with z up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LidarPose {
    /// Where the rays start.
    pub origin: DVec3,
    /// The unit vector towards the nose.
    pub ahead: DVec3,
    /// The axis of the spin.
    pub up: DVec3,
}

impl LidarPose {
    /// The vehicle stands on the plane that touches the ground between its axles.
    pub(super) fn of(params: &Params, terrain: &Terrain, report: &Report) -> Self {
        let middle_m = 0.5 * params.body.wheelbase_m;
        let middle = report.pose.at() + report.heading * middle_m;
        let gradient = terrain.gradient(middle);
        let ahead = report.heading.extend(gradient.dot(report.heading)).normalize();
        let up = (-gradient).extend(1.0).normalize();
        let foot = middle.extend(terrain.height_m(middle));
        Self { origin: foot + ahead * (params.scan.origin_m - middle_m) + up * MOUNT_M, ahead, up }
    }

    fn lerp(self, to: Self, share: f64) -> Self {
        let up = self.up.lerp(to.up, share).normalize();
        let ahead = self.ahead.lerp(to.ahead, share).reject_from_normalized(up).normalize();
        Self { origin: self.origin.lerp(to.origin, share), ahead, up }
    }

    /// The direction on the map of an azimuth, which is given ahead and to the left.
    #[inline]
    pub(super) fn outward(&self, azimuth: Point) -> DVec3 {
        self.ahead * azimuth.x + self.up.cross(self.ahead) * azimuth.y
    }

    /// How far a point is ahead, to the left and above.
    #[inline]
    pub(super) fn local(&self, point: DVec3) -> DVec3 {
        let step = point - self.origin;
        DVec3::new(step.dot(self.ahead), step.dot(self.up.cross(self.ahead)), step.dot(self.up))
    }
}

/// The returns of one turn. It starts on the right and runs clockwise, so that what is ahead is
/// fresh, and the seam lies where the vehicle does not drive.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// The ranges of each column: `+inf` for no return, and 0 where the lidar is inside something.
    pub ranges_m: Vec<Column>,
    /// The lidar's pose at each column's firing. The last fires at the end of the step.
    pub poses: Vec<LidarPose>,
    pub(super) azimuths: Vec<Point>,
    pub(super) cosines: Column,
    pub(super) sines: Column,
    /// For each column, the distance to the edge of the vehicle's footprint.
    pub(super) edges_m: Vec<f64>,
    /// For each column, the count of the lowest rings, which end on the vehicle's own body.
    pub(super) on_body: Vec<usize>,
}

impl Sweep {
    pub(super) fn new(Params { body, scan, .. }: &Params) -> Self {
        let elevations = ELEVATIONS_DEG.map(|degrees| unit(degrees.to_radians()));
        let azimuth = |column| unit(-FRAC_PI_2 - TAU * column as f64 / COLUMNS as f64);
        let azimuths: Vec<Point> = (0..COLUMNS).map(azimuth).collect();
        let edge_m = |azimuth: &Point| {
            let end_m = if azimuth.x > 0.0 { body.front_m } else { -body.rear_m } - scan.origin_m;
            min((0.5 * body.width_m / azimuth.y).abs(), (end_m / azimuth.x).abs())
        };
        let edges_m: Vec<f64> = azimuths.iter().map(edge_m).collect();
        let on_body = |edge_m: &f64| {
            elevations.partition_point(|ring| -ring.y * edge_m >= ring.x * (MOUNT_M - DECK_M))
        };
        Self {
            ranges_m: vec![[f64::INFINITY; RINGS]; COLUMNS],
            poses: vec![LidarPose::default(); COLUMNS],
            cosines: elevations.map(|ring| ring.x),
            sines: elevations.map(|ring| ring.y),
            on_body: edges_m.iter().map(on_body).collect(),
            azimuths,
            edges_m,
        }
    }

    /// The share of the step that has passed when a column fires.
    pub(super) fn share(column: usize) -> f64 {
        (column + 1) as f64 / COLUMNS as f64
    }

    pub(super) fn interpolate_poses(&mut self, [from, to]: [LidarPose; 2]) {
        for (column, pose) in self.poses.iter_mut().enumerate() {
            *pose = from.lerp(to, Self::share(column));
        }
    }

    /// The column that is nearest to a direction from the scanner.
    pub(super) fn column_towards(direction: Point) -> usize {
        nearest_of(COLUMNS, Point::new(-direction.y, -direction.x))
    }

    /// Where on the map a ray ended, if it has a return.
    #[inline]
    pub fn point(&self, column: usize, ring: usize) -> Option<DVec3> {
        let (pose, range_m) = (&self.poses[column], self.ranges_m[column][ring]);
        let outward = pose.outward(self.azimuths[column]);
        let direction = outward * self.cosines[ring] + pose.up * self.sines[ring];
        range_m.is_finite().then(|| pose.origin + direction * range_m)
    }
}

/// Which of some directions, evenly round the circle from the x axis, is nearest to another.
pub(super) fn nearest_of(count: usize, direction: Point) -> usize {
    let nearest = (rough_angle(direction) * (count as f64 * (1.0 / TAU)) + 0.5) as usize;
    if nearest < count { nearest } else { 0 }
}
