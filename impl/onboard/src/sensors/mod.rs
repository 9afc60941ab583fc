//! What the sensors tell the controller. An adapter for a new sensor fills in a [`Reading`].

pub(crate) mod clock;
pub(crate) mod memory;
mod scan;

use fieldproof_map::Pose;
pub use scan::Scan;
use serde::Serialize;

/// The sensors at one time. Any doubles will do.
#[derive(Clone, Copy, Debug)]
pub struct Reading<'a> {
    /// The time on any clock that runs forwards. Scans, deadlines, events and the log use it too.
    pub time_s: f64,
    /// The state of the vehicle. A pose that is not known is NaN.
    pub measured: Measured,
    /// The newest scan. Without one the last is kept, and ages.
    pub scan: Option<TimedScan<'a>>,
}

/// The state of the vehicle, as its sensors measure it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measured {
    /// The pose of the rear axle.
    pub pose: Pose,
    /// The speed over the ground, negative backwards.
    pub speed_mps: f64,
    /// The curvature that the steering wheel shows, in 1/m.
    pub curvature: f64,
    /// The engaged gear.
    pub gear: Gear,
}

/// The position of the gear lever.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Gear {
    /// The forward gear.
    #[default]
    Low,
    /// No drive, with the brakes on.
    Neutral,
    /// The reverse gear.
    Reverse,
}

/// A [`Scan`] as a sensor gives it.
#[derive(Clone, Copy, Debug)]
pub struct TimedScan<'a> {
    /// When the first beam was taken.
    pub time_s: f64,
    /// The longest range that the sensor can measure.
    pub reach_m: f64,
    /// The ranges, evenly round the circle and anticlockwise from straight ahead.
    pub ranges_m: &'a [f64],
}

/// The inertial and wheel sensors, which a policy reads and the chain does not. NaN reads as 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    /// The rate of turn, anticlockwise, in radians a second.
    pub yaw_rate: f64,
    /// The acceleration towards the left, without gravity.
    pub lateral_acceleration_mps2: f64,
    /// The pitch in radians, positive with the nose up.
    pub pitch: f64,
    /// The roll in radians, positive with the left side up.
    pub roll: f64,
    /// The speeds of the treads: front left, front right, rear left, rear right.
    pub wheel_speeds_mps: [f64; 4],
}

/// The sensors that only a policy needs. They are read on demand, since most policies need none.
pub trait AuxiliarySensors {
    /// The inertial and wheel sensors.
    fn motion(&self) -> Motion;

    /// The water in the soil, if the vehicle has a measurement or a map of it.
    fn soil_water(&self) -> Option<f64> {
        None
    }
}

impl AuxiliarySensors for Motion {
    fn motion(&self) -> Motion {
        *self
    }
}
