//! The description of a vehicle, from which the guard's contract and the simulated vehicle follow.
//!
//! The defaults are a four-wheel-drive utility vehicle that turns in 5 m.

pub mod extremes;
pub mod lidar;
pub mod soil;

use std::f64::consts::{FRAC_1_SQRT_2, TAU};
use std::str::FromStr;

use fieldproof_checked::number::{max, min};
use fieldproof_map::Point;
use serde::{Deserialize, Serialize};

pub use crate::range::{OutOfRange, within};

/// The pull of the Earth.
pub const GRAVITY_MPS2: f64 = 9.81;

/// Each parameter of a vehicle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Params {
    /// Sizes and mass.
    pub body: Body,
    /// The steering servo.
    pub steering: Steering,
    /// Speed control, gears and fuel.
    pub drive: Drive,
    /// The scanner.
    pub scan: Scanner,
    /// The errors of the sensors.
    pub noise: Noise,
}

/// Sizes and mass. Lengths count from the rear axle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Body {
    /// The distance to the nose of the footprint.
    pub front_m: f64,
    /// The distance to the tail of the footprint.
    pub rear_m: f64,
    /// The width of the footprint.
    pub width_m: f64,
    /// What is taken off each side of the footprint before it is tested for being on crop.
    pub crop_shrink_m: f64,
    /// The distance to the front axle.
    pub wheelbase_m: f64,
    /// The distance between the middles of the left and right tyres.
    pub track_m: f64,
    /// The width of one tyre. With the track, it is the width that crushes crop.
    pub tyre_width_m: f64,
    /// The diameter of an unloaded tyre.
    pub tyre_diameter_m: f64,
    /// The mass with fuel and load.
    pub mass_kg: f64,
    /// The steepest ground that the vehicle may be on, as the rise for each metre.
    pub max_side_slope: f64,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            front_m: 3.42,
            rear_m: 0.5,
            width_m: 1.6,
            crop_shrink_m: 0.5,
            wheelbase_m: 2.87,
            track_m: 1.31,
            tyre_width_m: 0.28,
            tyre_diameter_m: 0.69,
            mass_kg: 1100.0,
            max_side_slope: 0.25,
        }
    }
}

impl Body {
    /// From the rear axle to the centre of the footprint.
    pub fn centre_m(&self) -> f64 {
        0.5 * (self.front_m - self.rear_m)
    }

    /// The width over the tyres.
    pub fn over_tyres_m(&self) -> f64 {
        self.track_m + self.tyre_width_m
    }

    /// Half the length and half the width of the footprint.
    pub fn half_size_m(&self) -> Point {
        0.5 * Point::new(self.front_m + self.rear_m, self.width_m)
    }
}

/// The steering servo. Angles are those of the steering wheel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Steering {
    /// The curvature at full lock, in 1/m.
    pub max_curvature: f64,
    /// The angle from straight ahead to full lock.
    pub lock_deg: f64,
    /// The fastest that the wheel turns.
    pub rate_deg_s: f64,
    /// The fastest that the wheel's rate changes.
    pub acceleration_deg_s2: f64,
    /// The time constant of the servo, within its limits of rate and acceleration.
    pub lag_s: f64,
}

impl Steering {
    /// How fast the steering changes the curvature, in 1/m each second.
    pub fn curvature_rate(&self) -> f64 {
        self.max_curvature * self.rate_deg_s / self.lock_deg
    }
}

impl Default for Steering {
    fn default() -> Self {
        Self {
            max_curvature: 0.2,
            lock_deg: 360.0,
            rate_deg_s: 171.9,
            acceleration_deg_s2: 1000.0,
            lag_s: 0.1,
        }
    }
}

/// Speed control, gears and fuel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Drive {
    /// The top speed. A faster command counts as this.
    pub top_speed_mps: f64,
    /// The time constant of the speed.
    pub lag_s: f64,
    /// The limit of speeding up, where the ground allows it.
    pub acceleration_mps2: f64,
    /// The limit of braking, where the ground allows it.
    pub braking_mps2: f64,
    /// The time in neutral between two gears.
    pub shift_s: f64,
    /// The fuel that the engine burns at rest.
    pub idle_w: f64,
    /// The fuel that spinning the engine and the driveline adds at 1 m/s. It goes with the square.
    pub spin_w: f64,
    /// The share of any further fuel that reaches the wheels.
    pub efficiency: f64,
    /// The frontal area times the drag coefficient.
    pub drag_area_m2: f64,
    /// Whether the fuel is a battery's charge, which reports give in kWh. It changes no drive.
    pub electric: bool,
}

impl Default for Drive {
    fn default() -> Self {
        Self {
            top_speed_mps: 12.0,
            lag_s: 0.4,
            acceleration_mps2: 1.5,
            braking_mps2: 3.0,
            shift_s: 1.0,
            idle_w: 5400.0,
            spin_w: 633.9,
            efficiency: 0.22,
            drag_area_m2: 1.8,
            electric: false,
        }
    }
}

/// How the beams of the scan are made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", try_from = "String")]
pub enum ScanSource {
    /// Each beam is cast at the outlines of obstacles and objects that reach the height band.
    #[default]
    Planar,
    /// The beams are filtered from the returns of a [spinning scanner](lidar).
    Sweep,
}

impl FromStr for ScanSource {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        match word.to_ascii_lowercase().as_str() {
            "planar" => Ok(Self::Planar),
            "sweep" => Ok(Self::Sweep),
            _ => Err(format!("vehicle.scan.source must be \"planar\" or \"sweep\", not {word:?}")),
        }
    }
}

impl TryFrom<String> for ScanSource {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        word.parse()
    }
}

/// The scanner.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scanner {
    /// The count of beams, evenly round the circle.
    pub beams: usize,
    /// The angle that a beam of the planar scan covers. It may be more than their spacing.
    pub beam_width_deg: f64,
    /// The longest range.
    pub reach_m: f64,
    /// How far the scanner is ahead of the rear axle.
    pub origin_m: f64,
    /// How the beams are made.
    pub source: ScanSource,
    /// Whether the sweep sees standing crop. The planar scan never does, so a file of parameters
    /// may set it only with the sweep.
    pub crops: bool,
}

impl Default for Scanner {
    fn default() -> Self {
        Self {
            beams: 360,
            beam_width_deg: 0.5,
            reach_m: 30.0,
            origin_m: 2.5,
            source: ScanSource::Planar,
            crops: false,
        }
    }
}

impl Scanner {
    /// The floor of the height band: only noise shows a lower thing.
    pub const BAND_FLOOR_M: f64 = lidar::BAND_FLOOR_M;
    /// The height from which either source is sure to see a thing, within [`Self::sight_m`].
    pub const LOWEST_SEEN_M: f64 = lidar::LOWEST_SEEN_M;
    /// The width of the thinnest thing that the vehicle is meant to see in time.
    pub const SMALLEST_SEEN_M: f64 = 0.1;

    /// The angle from one beam to the next.
    pub fn spacing_rad(&self) -> f64 {
        TAU / self.beams as f64
    }

    /// The range from the scanner within which a box or a round post is sure to give a return, if
    /// it is at least this wide and long, [`Self::LOWEST_SEEN_M`] high and not hidden. It is from 0
    /// to the reach, and never falls as the width grows.
    ///
    /// The planar scan sees it at once, since it cannot fit between two beams.
    ///
    /// The sweep sees a low thing only while a ring crosses it, and then remembers it. So its
    /// figure is for a thing that stands still, and that the vehicle has driven up to from beyond
    /// the reach, over ground no rougher than the built-in farm's, at up to 6 m/s. A figure below
    /// 9 m is not given: it is 0.
    pub fn sight_m(&self, width_m: f64) -> f64 {
        let width_m = max(0.0, width_m);
        match self.source {
            ScanSource::Planar => {
                let gap_rad = max(0.0, self.spacing_rad() - self.beam_width_deg.to_radians());
                let gap_per_m = 2.0 * libm::sin(0.5 * gap_rad);
                // A disc of that width inside the thing fills the gap up to this range, and the
                // thing's nearest corner is half a diagonal nearer than the disc's centre.
                let centre_m = min(self.reach_m, width_m / gap_per_m);
                centre_m * (1.0 - FRAC_1_SQRT_2 * gap_per_m)
            }
            ScanSource::Sweep => lidar::sight_m(width_m, self.reach_m),
        }
    }

    /// This scanner with the planar source, which is fast and sees no crop.
    pub fn planar(self) -> Self {
        Self { source: ScanSource::Planar, crops: false, ..self }
    }
}

/// The standard deviations of the sensors at full scale.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Noise {
    /// The noise of each coordinate.
    pub position_m: f64,
    /// The noise of the heading.
    pub yaw_deg: f64,
    /// The noise of the speed.
    pub speed_mps: f64,
    /// The noise of each return of the scan.
    pub range_m: f64,
}

impl Default for Noise {
    fn default() -> Self {
        Self { position_m: 0.02, yaw_deg: 0.2, speed_mps: 0.02, range_m: 0.02 }
    }
}

impl Params {
    /// Names the first value that the model does not take.
    pub fn check(&self) -> Result<(), OutOfRange> {
        let Self { body, steering, drive, scan, noise } = self;
        within("body.front_m", body.front_m, 0.1..=10.0)?;
        within("body.rear_m", body.rear_m, 0.0..=10.0)?;
        within("body.width_m", body.width_m, 0.1..=8.0)?;
        within("body.crop_shrink_m", body.crop_shrink_m, 0.0..=4.0)?;
        within("body.wheelbase_m", body.wheelbase_m, 0.1..=10.0)?;
        within("body.track_m", body.track_m, 0.1..=8.0)?;
        within("body.tyre_width_m", body.tyre_width_m, 0.02..=1.5)?;
        within("body.tyre_diameter_m", body.tyre_diameter_m, 0.1..=3.0)?;
        within("body.mass_kg", body.mass_kg, 5.0..=50_000.0)?;
        within("body.max_side_slope", body.max_side_slope, 0.01..=1.0)?;
        within("steering.max_curvature", steering.max_curvature, 0.01..=2.0)?;
        within("steering.lock_deg", steering.lock_deg, 1.0..=2000.0)?;
        within("steering.rate_deg_s", steering.rate_deg_s, 1.0..=1e4)?;
        within("steering.acceleration_deg_s2", steering.acceleration_deg_s2, 1.0..=1e6)?;
        within("steering.lag_s", steering.lag_s, 0.02..=5.0)?;
        within("drive.top_speed_mps", drive.top_speed_mps, 0.1..=30.0)?;
        within("drive.lag_s", drive.lag_s, 0.02..=5.0)?;
        within("drive.acceleration_mps2", drive.acceleration_mps2, 0.05..=10.0)?;
        within("drive.braking_mps2", drive.braking_mps2, 0.05..=10.0)?;
        within("drive.shift_s", drive.shift_s, 0.0..=10.0)?;
        within("drive.idle_w", drive.idle_w, 0.0..=1e6)?;
        within("drive.spin_w", drive.spin_w, 0.0..=1e6)?;
        within("drive.efficiency", drive.efficiency, 0.01..=1.0)?;
        within("drive.drag_area_m2", drive.drag_area_m2, 0.0..=50.0)?;
        within("scan.beams", scan.beams as f64, 8.0..=7200.0)?;
        within("scan.beam_width_deg", scan.beam_width_deg, 0.0..=45.0)?;
        within("scan.reach_m", scan.reach_m, 0.1..=300.0)?;
        within("scan.origin_m", scan.origin_m, -body.rear_m..=body.front_m)?;
        within("noise.position_m", noise.position_m, 0.0..=10.0)?;
        within("noise.yaw_deg", noise.yaw_deg, 0.0..=30.0)?;
        within("noise.speed_mps", noise.speed_mps, 0.0..=2.0)?;
        within("noise.range_m", noise.range_m, 0.0..=2.0)
    }
}
