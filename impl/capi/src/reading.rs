//! What goes into a control step.

use anyhow::Result;
use fieldproof_checked::action::Normalised;
use fieldproof_fleet::chunk::{self, Station};
use fieldproof_fleet::controller::{Reading, TimedScan};
use fieldproof_fleet::sensors::Motion;
use fieldproof_fleet::{Chunk, ControlRequest};
use fieldproof_map::Pose;
use fieldproof_runs::description::check_gain;
use fieldproof_sim::{Gear, Measured};

use crate::errors::bad_argument;
use crate::memory::FpList;

/// The most beams of a scan.
pub const FP_MOST_BEAMS: usize = 65536;
/// The most chunks of a step.
pub const FP_MOST_CHUNKS: usize = 32;
/// A chunk with more stations is refused.
pub const FP_MOST_STATIONS: usize = 64;
const _: () = assert!(FP_MOST_CHUNKS == chunk::MAX_CHUNKS);
const _: () = assert!(FP_MOST_STATIONS == chunk::MOST_STATIONS);

/// The middle of the rear axle on the map, and the heading anticlockwise from east.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FpPose {
    x: f64,
    y: f64,
    yaw: f64,
}

impl From<Pose> for FpPose {
    fn from(Pose { x, y, yaw }: Pose) -> Self {
        Self { x, y, yaw }
    }
}

impl From<FpPose> for Pose {
    fn from(FpPose { x, y, yaw }: FpPose) -> Self {
        Self { x, y, yaw }
    }
}

/// The sensors that a trained actor reads, and the controller does not. NaN reads as 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FpMotion {
    /// Anticlockwise, in radians a second.
    yaw_rate: f64,
    /// Towards the left, without gravity.
    lateral_acceleration_mps2: f64,
    /// In radians, positive with the nose up.
    pitch: f64,
    /// In radians, positive with the left side up.
    roll: f64,
    /// The speeds of the treads: front left, front right, rear left, rear right.
    wheel_speeds_mps: [f64; 4],
}

impl From<FpMotion> for Motion {
    fn from(it: FpMotion) -> Self {
        let FpMotion { yaw_rate, lateral_acceleration_mps2, pitch, roll, wheel_speeds_mps } = it;
        Self { yaw_rate, lateral_acceleration_mps2, pitch, roll, wheel_speeds_mps }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub enum FpGear {
    /// In a reading: neutral, shifting or not known. In a result: no request.
    #[default]
    None,
    Forward,
    Reverse,
}

impl From<Gear> for FpGear {
    fn from(gear: Gear) -> Self {
        match gear {
            Gear::Low => Self::Forward,
            Gear::Neutral => Self::None,
            Gear::Reverse => Self::Reverse,
        }
    }
}

/// An enum comes in as a number, since C can store any in it.
#[inline]
pub fn gear_of(number: u32) -> Result<Gear> {
    let mut gears = [Gear::Low, Gear::Neutral, Gear::Reverse].into_iter();
    let gear = gears.find(|&gear| FpGear::from(gear) as u32 == number);
    gear.ok_or_else(|| bad_argument(format!("{number} is no FpGear")))
}

/// One turn of a scanner that sits `vehicle.scan.origin_m` ahead of the rear axle.
#[repr(C)]
pub struct FpScan {
    /// When its first beam was taken, on the clock of the readings.
    pub time_s: f64,
    /// The longest range that the sensor can measure.
    pub reach_m: f64,
    /// Evenly round the whole circle, anticlockwise from straight ahead. Only INFINITY, or more than
    /// the reach, is no return. A blind sector is NAN.
    pub ranges_m: FpList<f64>,
}

impl FpScan {
    #[inline]
    pub fn read(&self) -> Result<TimedScan<'_>> {
        let ranges_m = self.ranges_m.read("ranges_m", FP_MOST_BEAMS)?;
        Ok(TimedScan { time_s: self.time_s, reach_m: self.reach_m, ranges_m })
    }
}

/// The sensors at one time. A value that is not known is NAN.
#[repr(C)]
pub struct FpReading<'a> {
    /// On a clock that runs forwards, such as CLOCK_MONOTONIC.
    pub time_s: f64,
    pub pose: FpPose,
    /// Negative backwards.
    pub speed_mps: f64,
    /// The steering as it is now, in 1/m.
    pub curvature: f64,
    /// The FpGear that is engaged.
    pub gear: u32,
    /// The newest scan. With NULL the last one is kept, and ages.
    pub scan: Option<&'a FpScan>,
}

impl FpReading<'_> {
    #[inline]
    pub fn read(&self) -> Result<Reading<'_>> {
        let &Self { time_s, pose, speed_mps, curvature, gear, scan } = self;
        let measured = Measured { pose: pose.into(), speed_mps, curvature, gear: gear_of(gear)? };
        Ok(Reading { time_s, measured, scan: scan.map(FpScan::read).transpose()? })
    }
}

/// A policy's two outputs, each from -1 to 1. Any doubles will do.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FpAction {
    pub curvature: f64,
    pub speed: f64,
}

impl From<FpAction> for Normalised {
    fn from(FpAction { curvature, speed }: FpAction) -> Self {
        Self { curvature, speed }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FpStation {
    /// The distance along the path.
    pub arc_m: f64,
    /// How far left of the path.
    pub offset_m: f64,
    /// Negative backwards.
    pub speed_mps: f64,
}

impl From<Station> for FpStation {
    fn from(Station { arc_m, offset_m, speed_mps }: Station) -> Self {
        Self { arc_m, offset_m, speed_mps }
    }
}

/// A chunk: a short trajectory that a model proposes.
#[repr(C)]
pub struct FpChunk {
    /// The chunk is late for a reading after this time. INFINITY for never.
    deadline_s: f64,
    stations: FpList<FpStation>,
}

impl FpChunk {
    fn read(&self) -> Result<Chunk> {
        // A model's chunk that is merely too long gets its verdict, and the step goes on.
        let stations = self.stations.read("stations", 16 * FP_MOST_STATIONS)?.iter();
        let station =
            |&FpStation { arc_m, offset_m, speed_mps }| Station { arc_m, offset_m, speed_mps };
        Ok(Chunk { deadline_s: self.deadline_s, stations: stations.map(station).collect() })
    }
}

/// The control request of one step. All zeros leave the step to the reference driver.
#[repr(C)]
pub struct FpWish {
    /// The residual, and how much of it applies, from 0 to 1.
    action: FpAction,
    gain: f64,
    /// The chunks, best first. The first that is accepted drives in place of the residual.
    chunks: FpList<FpChunk>,
    /// If set, the command is slowed to the cap. One that is 0, negative or NAN gives a stop.
    has_speed_cap: bool,
    speed_cap_mps: f64,
}

impl FpWish {
    #[inline]
    pub fn read<'a>(&self, chunks: &'a mut Vec<Chunk>) -> Result<ControlRequest<'a>> {
        check_gain(self.gain)?;
        for chunk in self.chunks.read("chunks", FP_MOST_CHUNKS)? {
            chunks.push(chunk.read()?);
        }
        let cap_mps = if self.has_speed_cap { self.speed_cap_mps } else { f64::INFINITY };
        let residual = ControlRequest::residual(self.action.into(), self.gain);
        Ok(ControlRequest { cap_mps, chunks, ..residual })
    }
}
