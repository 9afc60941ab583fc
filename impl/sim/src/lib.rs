//! A simulated vehicle on a farm: its motion, its soil, its sensors and the objects round it.
//!
//! [`Vehicle::reset`] starts a mission. Each control step is then one [`Vehicle::sense`] and one
//! [`Vehicle::step`], neither of which allocates. `docs/reference/simulator.md` declares the model.
//!
//! ```
//! use fieldproof_checked::shield;
//! use fieldproof_sim::corridor::obstacle_distance;
//! use fieldproof_sim::{Command, Conditions, Corridor, Params, Start, TICKS, Vehicle, World};
//!
//! let (ground, obstacles, terrain) = Default::default();
//! let world = World { ground: &ground, obstacles: &obstacles, terrain: &terrain, edge: None };
//! let params = Params::default();
//! let corridor = Corridor::new(&params, &shield::defaults());
//! let mut vehicle = Vehicle::new(&params)?;
//! vehicle.reset(&world, Start::default(), &Conditions::WET)?;
//!
//! let measured = vehicle.sense(&world, &[]);
//! assert_eq!(obstacle_distance(vehicle.scan(), 0.1, false, &corridor), f64::INFINITY);
//! let report = vehicle.step(&world, &[Command { curvature: 0.1, speed: 2.0 }; TICKS], None);
//! assert!(report.pose.x > measured.pose.x);
//! # Ok::<(), fieldproof_sim::OutOfRange>(())
//! ```

mod caster;
mod conditions;
mod contact;
mod crop;
mod energy;
mod footprint;
mod gearbox;
pub mod lidar;
mod motion;
mod nearby;
mod noise;
mod object;
mod presence;
mod raster;
mod report;
mod vehicle;

use fieldproof_map::{ground::Ground, obstacles::Obstacles, terrain::Terrain};

pub use conditions::Conditions;
pub use crop::crushed_m2;
pub use energy::Energy;
pub use fieldproof_checked::residual::Command;
pub use fieldproof_onboard::corridor::{self, Corridor};
pub use fieldproof_onboard::time::{STEP_S, TICK_S, TICKS};
pub use fieldproof_onboard::vehicle::{self as params, GRAVITY_MPS2, OutOfRange, Params};
pub use fieldproof_onboard::{Gear, Measured, Scan};
pub use footprint::Footprint;
pub use object::{Object, UnknownSize};
pub use report::Report;
pub use vehicle::{Start, Vehicle};

/// The land that a vehicle drives on. It must stay the same from one reset to the next.
#[derive(Clone, Copy, Debug)]
pub struct World<'a> {
    /// The class and the surface of each cell.
    pub ground: &'a Ground,
    /// The fixed obstacles, which can be hit and seen.
    pub obstacles: &'a Obstacles,
    /// The heights and slopes.
    pub terrain: &'a Terrain,
    /// Where the ground ends, if it does.
    pub edge: Option<geo::Rect>,
}
