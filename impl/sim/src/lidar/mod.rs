//! A spinning scanner of 32 rings, and the [`Filter`] that makes a planar scan of its returns.
//!
//! Sizes are those of a RoboSense Helios-5515. `docs/reference/lidar.md` declares the model.

mod cast;
mod fan;
mod filter;
mod relief;
mod sides;
mod sweep;

use std::f64::consts::TAU;
use std::ops::Range;

use fieldproof_checked::number::min;
use fieldproof_map::geometry::unit;

pub use self::filter::Filter;
use self::sides::Scene;
pub use self::sweep::{Stance, Sweep};
use crate::params::Scanner;
use crate::{Object, Params, Report, Scan, World};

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
/// The height of the vehicle's own body, which fills the plan box.
pub const DECK_M: f64 = 1.0;
/// The height of standing crop.
pub const CROP_M: f64 = 0.9;

/// A value for each ring, from the lowest.
pub type Column = [f64; RINGS];

/// The rings on which [`sight_m`] relies, from the nearest. At 6 m/s a nearer one can cross a low
/// thing between two turns, and a further one can take it for a rise of the ground.
const SURE_RINGS: Range<usize> = 15..18;
/// The built-in farm's swells change the range at which those rings land by less than this share.
const SWELL_SHARE: f64 = 0.08;

/// [`Scanner::sight_m`] of the sweep: where the furthest ring that cannot miss a thing leaves it.
pub(crate) fn sight_m(width_m: f64, reach_m: f64) -> f64 {
    let between_columns_m = width_m * (COLUMNS as f64 / TAU);
    let ring_sight_m = |degrees: &f64| {
        let ray = unit(-degrees.to_radians());
        let meets_m = (1.0 + SWELL_SHARE) * (MOUNT_M - Scanner::BAND_FLOOR_M) / ray.y;
        let leaves_m = (1.0 - SWELL_SHARE) * (MOUNT_M - Scanner::LOWEST_SEEN_M) * ray.x / ray.y;
        (meets_m <= min(reach_m, between_columns_m)).then_some(leaves_m)
    };
    ELEVATIONS_DEG[SURE_RINGS].iter().rev().find_map(ring_sight_m).unwrap_or(0.0)
}

/// The scanner on a vehicle, with its filter.
#[derive(Debug)]
pub(crate) struct Lidar {
    params: Params,
    pub sweep: Sweep,
    scene: Scene,
    filter: Filter,
    /// At the start and at the end of the last step.
    stances: [Stance; 2],
}

impl Lidar {
    pub fn new(params: &Params) -> Self {
        Self {
            params: *params,
            sweep: Sweep::new(params),
            scene: Scene::new(&params.scan),
            filter: Filter::new(params),
            stances: Default::default(),
        }
    }

    /// Starts a mission, as if the vehicle had stood there for a step.
    pub fn reset(&mut self, world: &World, report: &Report) {
        self.stances = [Stance::of(&self.params, world.terrain, report); 2];
        self.filter.forget();
    }

    /// Takes in the end of a step.
    pub fn follow(&mut self, world: &World, report: &Report) {
        self.stances = [self.stances[1], Stance::of(&self.params, world.terrain, report)];
        self.filter.settle();
    }

    /// Casts the turn of the last step.
    pub fn cast(&mut self, world: &World, objects: &[Object]) {
        self.sweep.carry(self.stances);
        self.scene.gather(world, objects, self.stances.map(|stance| stance.origin.truncate()));
        cast::cast(&mut self.sweep, &mut self.scene, world, self.params.scan.reach_m);
    }

    /// Writes the beams that the filter makes of the turn.
    pub fn filter(&mut self, report: &Report, scan: &mut Scan) {
        self.filter.rewind();
        self.filter.apply(&self.sweep, report.pose, scan);
    }
}
