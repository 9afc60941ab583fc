//! What comes out of a control step.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use anyhow::Result;
use fieldproof_checked::gear::Direction;
use fieldproof_fleet::chunk::{Quantity, Rule};
use fieldproof_fleet::controller::{Activity, ControlFault, Output};
use fieldproof_fleet::skills::Code;
use fieldproof_fleet::{Pilot, Verdict};

use crate::checked::{FpCommand, FpShieldOutput};
use crate::errors::need;
use crate::hindrance::FpHindrance;
use crate::reading::{FP_MOST_CHUNKS, FpGear};

/// A fault: a reading that could not be trusted. With any of them the speed is 0.
#[repr(C)]
#[derive(Default)]
pub enum FpTrouble {
    #[default]
    None,
    /// The time is not finite, or not after that of the last step.
    Clock,
    /// More than 0.25 s have passed since the last step.
    Late,
    /// The pose, the speed or the steering is not finite, or the pose has leapt.
    Pose,
    /// The vehicle is far outside the corridor that it is to follow.
    OffCourse,
    /// The scan is missing, stale, or unusable along the path.
    Scan,
    /// The gear that was asked for is not engaged, although its time has passed.
    Gear,
    /// The vehicle has broken its contract, and has not stood since.
    Contract,
}

/// What the vehicle is doing. From FP_ACTIVITY_DONE on it has nothing to do, and this is how its last
/// skill or route came out.
#[repr(C)]
pub enum FpActivity {
    /// The step gave an error.
    #[expect(dead_code, reason = "it is the zero of a blank output")]
    Unknown,
    /// The vehicle has had no request yet.
    Idle,
    /// The vehicle stands, and waits for fp_controller_plan.
    NeedsPlan,
    Busy,
    Done,
    /// The shield or the guard held the vehicle for too long.
    Blocked,
    /// The request was not valid or beyond a limit, or there is no plan for it.
    Refused,
    Failed,
}

#[repr(C)]
#[derive(Default)]
pub enum FpVerdictKind {
    /// The chunk was not checked, since its deadline has passed.
    #[default]
    Late,
    Refused,
    /// The chunk keeps each rule, but an earlier one drives, or the step is a stop.
    Accepted,
    /// The chunk gave the command.
    Drives,
}

/// What became of a chunk. The other fields are set for a refusal: its first broken bound.
#[repr(C)]
#[derive(Default)]
pub struct FpVerdict {
    kind: FpVerdictKind,
    /// Names such as "corridor" and "offset", which last for ever.
    rule: *const c_char,
    quantity: *const c_char,
    station: usize,
    value: f64,
    limit: f64,
}

/// The result of a control step.
#[repr(C)]
pub struct FpOutput {
    /// The command for the drive-by-wire.
    command: FpCommand,
    /// The gear to be in. It is told on each step, so that no request can get lost.
    gear: FpGear,
    trouble: FpTrouble,
    activity: FpActivity,
    /// What the shield made of the proposal, and the free distance that it was given.
    shield: FpShieldOutput,
    obstacle_distance_m: f64,
    /// What the reference driver asked for.
    base: FpCommand,
    /// How far along the path the vehicle is, and how far left of it.
    arc_m: f64,
    cross_track_m: f64,
    /// The log could not be written. fp_controller_close_log says why.
    log_failed: bool,
    /// What slowed or stopped the vehicle, which may be the guard.
    hindrance: FpHindrance,
    /// One verdict for each chunk of the control request.
    verdict_count: usize,
    verdicts: [FpVerdict; FP_MOST_CHUNKS],
}

/// Sets the result of a control step to a stop, with far less code than its fields would take.
#[inline]
pub fn blank(out: Option<&mut MaybeUninit<FpOutput>>) -> Result<&mut FpOutput> {
    let out = need(out, "the place for the result")?;
    *out = MaybeUninit::zeroed();
    // SAFETY: it has only numbers, flags, raw pointers, and enums that count from 0.
    Ok(unsafe { out.assume_init_mut() })
}

impl FpOutput {
    /// Fills an output that is all zeros, in place: between two steps the caches grow cold.
    #[inline]
    pub fn fill(&mut self, output: Output, pilot: &Pilot, log_failed: bool) {
        let (decision, base, verdicts) = (output.decision, pilot.base(), pilot.verdicts());
        self.command = decision.command.into();
        self.gear = output.gear.into();
        self.trouble = output.fault.map(Into::into).unwrap_or_default();
        self.activity = output.activity.into();
        self.shield = decision.safe.into();
        self.obstacle_distance_m = decision.input.obstacle_distance;
        self.base = base.command.into();
        self.arc_m = base.projection.arc_m;
        self.cross_track_m = base.projection.cross_track_m;
        self.log_failed = log_failed;
        self.hindrance = decision.hindrance().map(Into::into).unwrap_or_default();
        self.verdict_count = verdicts.len();
        self.verdicts.iter_mut().zip(verdicts).for_each(|(own, verdict)| *own = verdict.into());
    }
}

impl From<Direction> for FpGear {
    fn from(direction: Direction) -> Self {
        if direction == Direction::Reverse { Self::Reverse } else { Self::Forward }
    }
}

impl From<ControlFault> for FpTrouble {
    fn from(fault: ControlFault) -> Self {
        match fault {
            ControlFault::Clock => Self::Clock,
            ControlFault::Late => Self::Late,
            ControlFault::Pose => Self::Pose,
            ControlFault::OffCourse => Self::OffCourse,
            ControlFault::Scan => Self::Scan,
            ControlFault::Gear => Self::Gear,
            ControlFault::Contract => Self::Contract,
        }
    }
}

impl From<Activity> for FpActivity {
    fn from(activity: Activity) -> Self {
        match activity {
            Activity::NeedsPlan => Self::NeedsPlan,
            Activity::Busy => Self::Busy,
            // What stops a skill is another, whose result comes later.
            Activity::Idle(None | Some(Code::Stopped)) => Self::Idle,
            Activity::Idle(Some(Code::Done)) => Self::Done,
            Activity::Idle(Some(Code::Blocked)) => Self::Blocked,
            Activity::Idle(Some(Code::Failed)) => Self::Failed,
            Activity::Idle(Some(Code::RefusedPlan | Code::RefusedLimit | Code::RefusedRequest)) => {
                Self::Refused
            }
        }
    }
}

impl From<&Verdict> for FpVerdict {
    fn from(verdict: &Verdict) -> Self {
        let plain = |kind| Self { kind, ..Self::default() };
        match *verdict {
            Verdict::Accepted { drives: true } => plain(FpVerdictKind::Drives),
            Verdict::Accepted { drives: false } => plain(FpVerdictKind::Accepted),
            // A request with too many chunks is refused as a whole.
            Verdict::Late | Verdict::TooMany => plain(FpVerdictKind::Late),
            Verdict::Refused(refusal) => Self {
                kind: FpVerdictKind::Refused,
                rule: rule_name(refusal.rule).as_ptr(),
                quantity: quantity_name(refusal.quantity).as_ptr(),
                station: refusal.index,
                value: refusal.value,
                limit: refusal.limit,
            },
        }
    }
}

fn rule_name(rule: Rule) -> &'static CStr {
    match rule {
        Rule::Finite => c"finite",
        Rule::Count => c"count",
        Rule::Increasing => c"increasing",
        Rule::Start => c"start",
        Rule::Corridor => c"corridor",
        Rule::Curvature => c"curvature",
        Rule::Speed => c"speed",
        Rule::Acceleration => c"acceleration",
        Rule::Obstacle => c"obstacle",
    }
}

fn quantity_name(quantity: Quantity) -> &'static CStr {
    match quantity {
        Quantity::Arc => c"arc",
        Quantity::Offset => c"offset",
        Quantity::Speed => c"speed",
        Quantity::Stations => c"stations",
        Quantity::Gap => c"gap",
        Quantity::Slope => c"slope",
        Quantity::HalfWidth => c"half_width",
        Quantity::Inset => c"inset",
        Quantity::Curvature => c"curvature",
        Quantity::LateralAcceleration => c"lateral_acceleration",
        Quantity::Acceleration => c"acceleration",
        Quantity::ObstacleDistance => c"obstacle_distance",
    }
}
