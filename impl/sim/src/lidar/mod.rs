//! A spinning lidar of 32 rings, and the [`Filter`] that makes a planar scan of its returns.
//!
//! Sizes are those of a RoboSense Helios-5515. `docs/reference/lidar.md` declares the model.

mod cast;
mod fan;
mod filter;
mod relief;
mod sides;
mod sweep;

pub use fieldproof_onboard::vehicle::lidar::{COLUMNS, ELEVATIONS_DEG, MOUNT_M, RINGS};

pub use self::filter::Filter;
pub use self::sides::CROP_M;
use self::sides::Scene;
pub use self::sweep::{LidarPose, Sweep};
use crate::{Object, Params, Report, Scan, World};

/// The height of the vehicle's own body, which fills its footprint.
pub const DECK_M: f64 = 1.0;

/// A value for each ring, from the lowest.
pub type Column = [f64; RINGS];

/// The scanner on a vehicle, with its filter.
#[derive(Debug)]
pub(crate) struct Lidar {
    params: Params,
    pub sweep: Sweep,
    scene: Scene,
    filter: Filter,
    /// The lidar's poses at the start and at the end of the last step.
    poses: [LidarPose; 2],
}

impl Lidar {
    pub fn new(params: &Params) -> Self {
        Self {
            params: *params,
            sweep: Sweep::new(params),
            scene: Scene::new(&params.scan),
            filter: Filter::new(params),
            poses: Default::default(),
        }
    }

    /// Starts a mission, as if the vehicle had stood there for a step.
    pub fn reset(&mut self, world: &World, report: &Report) {
        self.poses = [LidarPose::of(&self.params, world.terrain, report); 2];
        self.filter.clear();
    }

    /// Moves the lidar on to the end of a step.
    pub fn advance(&mut self, world: &World, report: &Report) {
        self.poses = [self.poses[1], LidarPose::of(&self.params, world.terrain, report)];
        self.filter.commit();
    }

    /// Casts the turn of the last step.
    pub fn cast(&mut self, world: &World, objects: &[Object]) {
        self.sweep.interpolate_poses(self.poses);
        self.scene.gather(world, objects, self.poses.map(|pose| pose.origin.truncate()));
        cast::cast(&mut self.sweep, &mut self.scene, world, self.params.scan.reach_m);
    }

    /// Writes the beams that the filter makes of the turn.
    pub fn filter(&mut self, report: &Report, scan: &mut Scan) {
        self.filter.roll_back();
        self.filter.apply(&self.sweep, report.pose, scan);
    }
}
