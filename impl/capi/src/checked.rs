//! The checked functions: any of them in JSON, and with types those that guard a command.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use anyhow::Error;
use fieldproof_cases::{Line, Style};
use fieldproof_checked::residual::{self, Command};
use fieldproof_checked::shield;
use fieldproof_checks::registry;

use crate::errors::{FpStatus, need};
use crate::farm::FpParams;
use crate::memory::{FpText, give, give_text};
use crate::reading::{FpAction, FpScan};

/// The names of all checked functions, a line each.
#[unsafe(no_mangle)]
pub extern "C" fn fp_functions(names: Option<&mut MaybeUninit<*mut c_char>>) -> FpStatus {
    give_text(names, || Ok(registry().functions.iter().flat_map(|it| [it.name, "\n"]).collect()))
}

/// Answers a case such as {"fn":"stop_cap","in":{"room":4}}, as `fieldproof eval` does. With `bits`,
/// each double is its 16 hex digits. A function's refusal is a reply too: {"error":"..."}.
#[unsafe(no_mangle)]
pub extern "C" fn fp_eval(
    json: FpText,
    bits: bool,
    reply: Option<&mut MaybeUninit<*mut c_char>>,
) -> FpStatus {
    give_text(reply, || {
        let Line { case, .. } = Line::parse(registry(), json.read("json")?).map_err(Error::msg)?;
        Ok(case.call().json(case.function, if bits { Style::Bits } else { Style::Decimal }))
    })
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FpCommand {
    /// The steering, in 1/m.
    pub curvature: f64,
    /// Negative backwards.
    pub speed_mps: f64,
}

impl From<Command> for FpCommand {
    fn from(Command { curvature, speed }: Command) -> Self {
        Self { curvature, speed_mps: speed }
    }
}

/// The base command with a policy's correction. It has yet to pass the shield.
#[unsafe(no_mangle)]
pub extern "C" fn fp_residual(
    params: Option<&FpParams>,
    base: FpCommand,
    action: FpAction,
    gain: f64,
    measured_speed_mps: f64,
    proposal: Option<&mut MaybeUninit<FpCommand>>,
) -> FpStatus {
    give(proposal, || {
        let input = residual::Input {
            base_curvature: base.curvature,
            base_speed: base.speed_mps,
            action_curvature: action.curvature,
            action_speed: action.speed,
            gain,
            measured_speed: measured_speed_mps,
        };
        Ok(residual::residual_command(&need(params, "params")?.0.residual, &input).into())
    })
}

/// The input of the shield. Sides are seen in the direction of travel.
#[repr(C)]
pub struct FpShieldInput {
    proposal: FpCommand,
    /// The reference driver's command, which backs the proposal up.
    base: FpCommand,
    /// How far the vehicle is left of the path.
    cross_track_m: f64,
    half_width_left_m: f64,
    half_width_right_m: f64,
    /// Below 0 where the path runs backwards.
    direction: f64,
    speed_cap_mps: f64,
    /// The free distance along the arc of fp_shield_curvature. Only INFINITY is a clear road.
    obstacle_distance_m: f64,
}

impl From<&FpShieldInput> for shield::Input {
    fn from(input: &FpShieldInput) -> Self {
        Self {
            curvature: input.proposal.curvature,
            speed: input.proposal.speed_mps,
            base_curvature: input.base.curvature,
            base_speed: input.base.speed_mps,
            cross_track: input.cross_track_m,
            half_width_left: input.half_width_left_m,
            half_width_right: input.half_width_right_m,
            direction: input.direction,
            speed_cap: input.speed_cap_mps,
            obstacle_distance: input.obstacle_distance_m,
        }
    }
}

/// The bits of `violated`: the rules that a proposal broke.
#[repr(C)]
pub enum FpRule {
    NotFinite = 1,
    FenceCurvature = 2,
    FenceSpeed = 4,
    Corner = 8,
    Obstacle = 16,
    Actuator = 32,
    /// An input cannot be trusted, and the command is a stop.
    Unusable = 64,
}

const _: () = assert!(
    FpRule::NotFinite as u32 == shield::NOT_FINITE
        && FpRule::FenceCurvature as u32 == shield::GEOFENCE_CURVATURE
        && FpRule::FenceSpeed as u32 == shield::GEOFENCE_SPEED
        && FpRule::Corner as u32 == shield::CORNER
        && FpRule::Obstacle as u32 == shield::OBSTACLE
        && FpRule::Actuator as u32 == shield::ACTUATOR
        && FpRule::Unusable as u32 == shield::UNUSABLE
);

#[repr(C)]
#[derive(Default)]
pub struct FpShieldOutput {
    safe: FpCommand,
    /// Whether `safe` differs from the proposal.
    intervened: bool,
    /// A sum of FpRule.
    violated: u32,
}

impl From<shield::Output> for FpShieldOutput {
    fn from(shield::Output { curvature, speed, intervened, violated }: shield::Output) -> Self {
        Self { safe: FpCommand { curvature, speed_mps: speed }, intervened, violated }
    }
}

/// The curvature that fp_shield will give. It does not read the obstacle distance.
#[unsafe(no_mangle)]
pub extern "C" fn fp_shield_curvature(
    params: Option<&FpParams>,
    input: Option<&FpShieldInput>,
    curvature: Option<&mut MaybeUninit<f64>>,
) -> FpStatus {
    give(curvature, || {
        let input = need(input, "input")?.into();
        Ok(shield::shield_curvature(&need(params, "params")?.0.shield, &input))
    })
}

/// How far the body can follow an arc from where a scan was taken, or NAN if the controller would not
/// use it at `now_s`. Subtract the distance driven since. It allocates, and has no Lean model.
#[unsafe(no_mangle)]
pub extern "C" fn fp_obstacle_distance(
    params: Option<&FpParams>,
    scan: Option<&FpScan>,
    now_s: f64,
    curvature: f64,
    backwards: bool,
    distance_m: Option<&mut MaybeUninit<f64>>,
) -> FpStatus {
    give(distance_m, || {
        let (params, scan) = (&need(params, "params")?.0, need(scan, "scan")?.read()?);
        Ok(scan.obstacle_distance_m(params, now_s, curvature, backwards))
    })
}

/// Turns any proposal into a safe command.
#[unsafe(no_mangle)]
pub extern "C" fn fp_shield(
    params: Option<&FpParams>,
    input: Option<&FpShieldInput>,
    output: Option<&mut MaybeUninit<FpShieldOutput>>,
) -> FpStatus {
    give(output, || {
        let input = need(input, "input")?.into();
        Ok(shield::shield(&need(params, "params")?.0.shield, &input).into())
    })
}
