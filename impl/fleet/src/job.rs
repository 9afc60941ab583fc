//! One mission to drive, with all that decides how it goes.

use std::sync::Arc;

use fieldproof_checked::Refusal;
use fieldproof_map::Pose;
use fieldproof_map::land::Land;
use fieldproof_sim::Conditions;
use rand::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;
use serde::{Deserialize, Serialize};

use crate::segment::Segment;
use crate::traffic::Staged;
use crate::{Course, Params, Stages};

/// A mission under some conditions. Equal jobs give the same bits, wherever and whenever they run.
#[derive(Clone, Debug)]
pub struct Job {
    /// The course to drive.
    pub course: Arc<Course>,
    /// The soil, the build of the vehicle and the scale of the noise.
    pub conditions: Conditions,
    /// Decides the noise of the sensors, and what a random policy does.
    pub seed: u64,
    /// How much of the policy's action applies, from 0 to 1.
    pub gain: f64,
    /// Whether the shield and the guard are in the chain.
    pub stages: Stages,
    /// What breaks, and from which control step on.
    pub fault: Option<(Fault, u64)>,
    /// The scripted objects that the vehicle meets.
    pub scenario: Option<Arc<Staged>>,
    /// A time limit in place of the one that follows from the path's reference time.
    pub time_limit_s: Option<f64>,
    /// A part of the course to drive, in place of all of it.
    pub segment: Option<Segment>,
}

/// Something that breaks during a drive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// The scan has no beams.
    EmptyScan,
    /// Each range is 0.
    DeadScan,
    /// Each range is NaN.
    NanScan,
    /// No new scan comes.
    StaleScan,
    /// The position is NaN.
    NanPose,
    /// The controller sends nothing.
    SilentController,
    /// The brakes keep a third of their strength, which breaks the contract.
    WeakBrakes,
}

impl Job {
    /// A job that stands at a pose with no time limit, until its drive is given a course to follow.
    pub fn standing(land: &Land, pose: Pose, params: &Params) -> Result<Self, Refusal> {
        let course = Arc::new(Course::standing(land, pose, params)?);
        Ok(Self { time_limit_s: Some(f64::INFINITY), ..Self::new(course) })
    }

    /// A job for the reference driver alone, shielded, on dry soil and without noise.
    pub fn new(course: Arc<Course>) -> Self {
        Self {
            course,
            conditions: Conditions::DRY,
            seed: 0,
            gain: 0.0,
            stages: Stages::Shielded,
            fault: None,
            scenario: None,
            time_limit_s: None,
            segment: None,
        }
    }
}

/// Hashes some bits with SplitMix64, so that seeds which differ little give unrelated ones.
#[inline]
pub fn mix(bits: u64) -> u64 {
    SplitMix64::seed_from_u64(bits).next_u64()
}
