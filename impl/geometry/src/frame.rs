//! Where the map lies on the Earth.
//!
//! The projection is stereographic: the WGS84 ellipsoid is cast on the plane that touches it at the
//! origin, from the point straight below on the far side. It has no zones and no seam, and lengths
//! are true to 2 parts in 100,000 within 50 km of the origin.

use glam::DVec3;

use crate::{Point, Pose, angle};

const EQUATOR_M: f64 = 6_378_137.0;
const POLE_M: f64 = EQUATOR_M * (1.0 - 1.0 / 298.257_223_563);
const RADII_M: DVec3 = DVec3::new(EQUATOR_M, EQUATOR_M, POLE_M);

/// Map metres, east and north of an origin.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    origin: DVec3,
    east: DVec3,
    north: DVec3,
    up: DVec3,
    /// From the origin down to the far side of the Earth.
    depth_m: f64,
}

impl Default for Frame {
    fn default() -> Self {
        Self::at(0.0, 0.0)
    }
}

impl Frame {
    /// The frame whose origin is at a longitude and a latitude, in degrees.
    pub fn at(lon: f64, lat: f64) -> Self {
        let (origin, up) = (geocentric(lon, lat), vertical(lon, lat));
        let (sin, cos) = libm::sincos(lon.to_radians());
        let east = DVec3::new(-sin, cos, 0.0);
        Self { origin, east, north: up.cross(east), up, depth_m: chord(origin, -up) }
    }

    /// The place on the map of a longitude and a latitude.
    pub fn to_map(&self, lon: f64, lat: f64) -> Point {
        let step = geocentric(lon, lat) - self.origin;
        let stretch = self.depth_m / (self.depth_m + step.dot(self.up));
        Point::new(step.dot(self.east), step.dot(self.north)) * stretch
    }

    /// The longitude, from -180 to 180, and the latitude of a place on the map.
    pub fn to_wgs84(&self, at: Point) -> [f64; 2] {
        let far_side = self.origin - self.up * self.depth_m;
        let ray = self.east * at.x + self.north * at.y + self.up * self.depth_m;
        let up = (far_side + ray * chord(far_side, ray)) / (RADII_M * RADII_M);
        [libm::atan2(up.y, up.x), libm::atan2(up.z, up.truncate().length())].map(f64::to_degrees)
    }

    /// A place as messages give it and `--home` takes it: longitude, then latitude.
    pub fn describe(&self, at: Point) -> String {
        let [lon, lat] = self.to_wgs84(at);
        format!("{lon:.6},{lat:.6}")
    }

    /// The direction of a pose, in degrees clockwise from true north.
    pub fn bearing_deg(&self, pose: Pose) -> f64 {
        (self.north_yaw(pose.at()) - pose.yaw).to_degrees().rem_euclid(360.0)
    }

    /// The yaw of true north at a place. Away from the origin it leans from the north of the map.
    pub fn north_yaw(&self, at: Point) -> f64 {
        let [lon, lat] = self.to_wgs84(at);
        angle(at - self.to_map(lon, lat - 1e-4))
    }
}

/// A place on the ellipsoid, in metres from the centre of the Earth.
pub fn geocentric(lon: f64, lat: f64) -> DVec3 {
    let scaled = vertical(lon, lat) * RADII_M;
    scaled * RADII_M / scaled.length()
}

fn vertical(lon: f64, lat: f64) -> DVec3 {
    let (sin_lon, cos_lon) = libm::sincos(lon.to_radians());
    let (sin_lat, cos_lat) = libm::sincos(lat.to_radians());
    DVec3::new(cos_lat * cos_lon, cos_lat * sin_lon, sin_lat)
}

/// How many steps lead from a place on the ellipsoid, through it, to its surface again.
fn chord(from: DVec3, step: DVec3) -> f64 {
    let (from, step) = (from / RADII_M, step / RADII_M);
    -2.0 * from.dot(step) / step.length_squared()
}
