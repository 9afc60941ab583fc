//! The geometry of the spinning scanner, a RoboSense Helios-5515, and how far it is sure to see.

use std::f64::consts::TAU;
use std::ops::Range;

use fieldproof_checked::number::min;
use fieldproof_map::geometry::unit;

/// The firings in one turn, which takes a control step.
pub const COLUMNS: usize = 1800;
/// The rays of one firing.
pub const RINGS: usize = 32;
/// The elevation of each ring.
pub const ELEVATIONS_DEG: [f64; RINGS] = [
    -55.0, -52.0, -49.0, -46.0, -43.0, -40.0, -37.0, -34.0, -31.0, -28.0, -25.0, -22.0, -19.0,
    -16.0, -13.0, -10.0, -8.0, -6.67, -5.33, -4.0, -2.67, -1.33, 0.0, 1.33, 2.67, 4.0, 5.5, 7.0,
    9.0, 11.0, 13.0, 15.0,
];
/// The height of the scanner above the wheels' contact.
pub const MOUNT_M: f64 = 2.05;
/// The floor of the height band. The default noise can put returns from level ground 0.11 m apart.
pub(super) const BAND_FLOOR_M: f64 = 0.12;
/// The lowest thing that is sure to be seen. A ring must meet it between its top and the floor.
pub(super) const LOWEST_SEEN_M: f64 = 0.25;

/// The rings on which [`sight_m`] relies, from the nearest. At 6 m/s a nearer one can cross a low
/// thing between two turns, and a further one can take it for a rise of the ground.
const SURE_RINGS: Range<usize> = 15..18;
/// The built-in farm's swells change the range at which those rings land by less than this share.
const SWELL_SHARE: f64 = 0.08;

/// How far the sweep is sure to see a thing: where the furthest ring that cannot miss it leaves it.
pub(super) fn sight_m(width_m: f64, reach_m: f64) -> f64 {
    let between_columns_m = width_m * (COLUMNS as f64 / TAU);
    let ring_sight_m = |degrees: &f64| {
        let ray = unit(-degrees.to_radians());
        let meets_m = (1.0 + SWELL_SHARE) * (MOUNT_M - BAND_FLOOR_M) / ray.y;
        let leaves_m = (1.0 - SWELL_SHARE) * (MOUNT_M - LOWEST_SEEN_M) * ray.x / ray.y;
        (meets_m <= min(reach_m, between_columns_m)).then_some(leaves_m)
    };
    ELEVATIONS_DEG[SURE_RINGS].iter().rev().find_map(ring_sight_m).unwrap_or(0.0)
}
