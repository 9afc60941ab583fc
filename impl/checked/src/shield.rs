//! Turns any proposed command into a safe one.
//!
//! It clamps the curvature and the speed into what each rule allows, one rule after the
//! other. It takes any doubles: the output is inside the actuator limits whatever comes in. Call
//! [`shield_curvature`], measure the obstacle distance along that arc, then call [`shield`].

use alloc::vec::Vec;
use libm::sqrt;

use crate::number::{
    check_table, clamp, max, min, non_negative, non_positive, outside, positive, require,
};
use crate::{Refusal, WellFormed};

/// The limits of the vehicle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Params {
    /// The steering limit to each side, in 1/m.
    pub max_curvature: f64,
    /// The fastest speed backwards, as a number not above 0.
    pub min_speed: f64,
    /// The fastest speed forwards.
    pub max_speed: f64,
    /// Half the width of the vehicle.
    pub vehicle_margin: f64,
    /// The gap to keep between the vehicle and the edge of the corridor.
    pub fence_margin: f64,
    /// The limit in corners, in m/s².
    pub lateral_acceleration: f64,
    /// The gap to keep before an obstacle.
    pub obstacle_margin: f64,
    /// The time from a stop command to braking.
    pub latency: f64,
    /// Braking for an obstacle, in m/s².
    pub brake_deceleration: f64,
    /// Braking for a later limit of the path, in m/s².
    pub envelope_deceleration: f64,
}

/// A proposed command, the base command that backs it up, and where the vehicle is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Input {
    /// The proposed curvature.
    pub curvature: f64,
    /// The proposed speed, negative backwards.
    pub speed: f64,
    /// The curvature of the base driver.
    pub base_curvature: f64,
    /// The speed of the base driver.
    pub base_speed: f64,
    /// How far the vehicle is left of the path, looking in the direction of travel.
    pub cross_track: f64,
    /// The drivable ground left of the path.
    pub half_width_left: f64,
    /// The drivable ground right of the path.
    pub half_width_right: f64,
    /// Below 0 where the path runs backwards.
    pub direction: f64,
    /// The path's cap here, from [`envelope`].
    pub speed_cap: f64,
    /// The free distance along the output arc. Only `+inf` means a clear road.
    pub obstacle_distance: f64,
}

/// The safe command, whether it differs from the proposal, and the codes of the broken rules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Output {
    /// The curvature to send.
    pub curvature: f64,
    /// The speed to send.
    pub speed: f64,
    /// Whether the command is another number than the proposal.
    pub intervened: bool,
    /// The sum of the codes, from [`NOT_FINITE`] to [`UNUSABLE`].
    pub violated: u32,
}

/// Code of rule 1: a proposed value is not finite.
pub const NOT_FINITE: u32 = 1;
/// Code of rule 2: the proposal steers further out beyond a fence.
pub const GEOFENCE_CURVATURE: u32 = 2;
/// Code of rule 2: beyond a fence, the speed is not between 0 and the base speed.
pub const GEOFENCE_SPEED: u32 = 4;
/// Code of rule 3: too fast for the output arc or the path's cap.
pub const CORNER: u32 = 8;
/// Code of rule 4: too fast to stop before the obstacle margin.
pub const OBSTACLE: u32 = 16;
/// Code of rule 5: beyond the actuator limits.
pub const ACTUATOR: u32 = 32;
/// Code of rule 0, always alone: an input cannot be trusted, and the output is a stop.
pub const UNUSABLE: u32 = 64;

/// The limits of a utility vehicle that turns in 5 m.
pub const fn defaults() -> WellFormed<Params> {
    WellFormed(Params {
        max_curvature: 0.2,
        min_speed: -1.5,
        max_speed: 6.0,
        vehicle_margin: 0.8,
        fence_margin: 0.3,
        lateral_acceleration: 1.5,
        obstacle_margin: 1.5,
        latency: 0.5,
        brake_deceleration: 0.8,
        envelope_deceleration: 1.5,
    })
}

/// Accepts the parameters for which the theorems hold.
pub fn check(p: Params) -> Result<WellFormed<Params>, Refusal> {
    require(non_negative(p.max_curvature), "max_curvature must be finite and not negative")?;
    require(non_positive(p.min_speed), "min_speed must be finite and not above 0")?;
    require(non_negative(p.max_speed), "max_speed must be finite and not negative")?;
    require(non_negative(p.vehicle_margin), "vehicle_margin must be finite and not negative")?;
    require(non_negative(p.fence_margin), "fence_margin must be finite and not negative")?;
    require(positive(p.lateral_acceleration), "lateral_acceleration must be finite and above 0")?;
    require(non_negative(p.obstacle_margin), "obstacle_margin must be finite and not negative")?;
    require(non_negative(p.latency), "latency must be finite and not negative")?;
    require(positive(p.brake_deceleration), "brake_deceleration must be finite and above 0")?;
    require(positive(p.envelope_deceleration), "envelope_deceleration must be finite and above 0")?;
    Ok(WellFormed(p))
}

/// Rule 0 for the curvature: the base command and the place in the corridor are finite.
fn can_steer(i: &Input) -> bool {
    i.base_curvature.is_finite()
        && i.base_speed.is_finite()
        && i.cross_track.is_finite()
        && i.half_width_left.is_finite()
        && i.half_width_right.is_finite()
        && i.direction.is_finite()
}

/// Rule 0 for the scan: the distance is finite, or `+inf` for a clear road.
fn can_see(i: &Input) -> bool {
    i.obstacle_distance.is_finite() || 0.0 < i.obstacle_distance
}

/// Rule 1: a proposed value that is not finite gives way to its backup.
#[inline]
pub(crate) fn finite_or(proposed: f64, backup: f64) -> f64 {
    if proposed.is_finite() { proposed } else { backup }
}

/// Rule 5 for the curvature: the steering limit.
#[inline]
pub(crate) fn limit_curvature(p: &Params, curvature: f64) -> f64 {
    clamp(curvature, -p.max_curvature, p.max_curvature)
}

/// Rule 5 for the speed: the limits backwards and forwards.
#[inline]
pub(crate) fn limit_speed(p: &Params, speed: f64) -> f64 {
    clamp(speed, p.min_speed, p.max_speed)
}

/// The base curvature inside the steering limit, or straight ahead if it is not finite.
fn backup_curvature(p: &Params, i: &Input) -> f64 {
    if i.base_curvature.is_finite() { limit_curvature(p, i.base_curvature) } else { 0.0 }
}

/// The base speed inside the speed limits.
fn backup_speed(p: &Params, i: &Input) -> f64 {
    limit_speed(p, i.base_speed)
}

/// How far the vehicle may stray to one side: what both margins leave of that side, or 0.
#[inline]
pub fn fence(p: &WellFormed<Params>, half_width: f64) -> f64 {
    max(0.0, half_width - p.vehicle_margin - p.fence_margin)
}

/// The vehicle is beyond the left fence.
fn outside_left(p: &WellFormed<Params>, i: &Input) -> bool {
    fence(p, i.half_width_left) < i.cross_track
}

/// The vehicle is beyond the right fence.
fn outside_right(p: &WellFormed<Params>, i: &Input) -> bool {
    fence(p, i.half_width_right) < -i.cross_track
}

/// Rule 2 for the curvature: beyond a fence a driver may only steer back, relative to the base
/// command. A backward stretch exchanges the sides.
fn geofence_curvature(p: &WellFormed<Params>, i: &Input, curvature: f64) -> f64 {
    let backup = backup_curvature(p, i);
    let backward = i.direction < 0.0;
    if outside_left(p, i) {
        if backward { max(curvature, backup) } else { min(curvature, backup) }
    } else if outside_right(p, i) {
        if backward { min(curvature, backup) } else { max(curvature, backup) }
    } else {
        curvature
    }
}

/// Rule 2 for the speed: beyond a fence it is between 0 and the base speed.
fn geofence_speed(p: &WellFormed<Params>, i: &Input, speed: f64) -> f64 {
    let backup = backup_speed(p, i);
    if outside_left(p, i) || outside_right(p, i) {
        clamp(speed, min(backup, 0.0), max(backup, 0.0))
    } else {
        speed
    }
}

/// Rule 3: the path's cap and the lateral limit on this arc. The base speed always passes.
#[inline]
pub fn corner_cap(p: &WellFormed<Params>, i: &Input, curvature: f64) -> f64 {
    let cap = if curvature == 0.0 {
        i.speed_cap
    } else {
        min(i.speed_cap, sqrt(p.lateral_acceleration / curvature.abs()))
    };
    max(cap, backup_speed(p, i).abs())
}

/// The distance that a stop from `speed` takes: the latency, then the braking.
pub fn stop_distance(p: &WellFormed<Params>, speed: f64) -> f64 {
    speed * p.latency + speed * speed / (2.0 * p.brake_deceleration)
}

/// Room beyond this counts as this, so that doubling it cannot overflow.
const MAX_ROOM: f64 = 1e300;

/// The largest speed that stops within `room`. Never NaN and never negative.
#[inline]
pub fn stop_cap(p: &WellFormed<Params>, room: f64) -> f64 {
    if 0.0 < room {
        let room = min(room, MAX_ROOM);
        let denominator =
            p.latency + sqrt(p.latency * p.latency + 2.0 * room / p.brake_deceleration);
        if 0.0 < denominator { 2.0 * room / denominator } else { 0.0 }
    } else {
        0.0
    }
}

/// Rule 4: a speed that stops before the obstacle margin. A clear road sets no limit.
fn obstacle_speed(p: &WellFormed<Params>, i: &Input, speed: f64) -> f64 {
    if i.obstacle_distance.is_finite() {
        let cap = stop_cap(p, i.obstacle_distance - p.obstacle_margin);
        clamp(speed, -cap, cap)
    } else {
        speed
    }
}

/// The output curvature, by rules 0, 1, 2 and 5. It reads neither the speed cap nor the obstacle
/// distance, which the caller measures along this arc before it calls [`shield`].
#[inline]
pub fn shield_curvature(p: &WellFormed<Params>, i: &Input) -> f64 {
    let backup = backup_curvature(p, i);
    if can_steer(i) {
        limit_curvature(p, geofence_curvature(p, i, finite_or(i.curvature, backup)))
    } else {
        backup
    }
}

/// The output speed under the corner cap `cap`, by rules 1 to 5. The order decides only the sign
/// of a zero.
fn shield_speed(p: &WellFormed<Params>, i: &Input, cap: f64) -> f64 {
    let speed = finite_or(i.speed, backup_speed(p, i));
    limit_speed(p, obstacle_speed(p, i, clamp(geofence_speed(p, i, speed), -cap, cap)))
}

/// `value` if a rule is broken, else 0.
fn code(broken: bool, value: u32) -> u32 {
    if broken { value } else { 0 }
}

/// Adds up one code for each broken rule. Each rule judges the proposal as it stands after
/// rule 1, not what earlier rules made of it.
fn violations(p: &WellFormed<Params>, i: &Input, cap: f64) -> u32 {
    let curvature = finite_or(i.curvature, backup_curvature(p, i));
    let speed = finite_or(i.speed, backup_speed(p, i));
    code(!(i.curvature.is_finite() && i.speed.is_finite()), NOT_FINITE)
        + code(geofence_curvature(p, i, curvature) != curvature, GEOFENCE_CURVATURE)
        + code(geofence_speed(p, i, speed) != speed, GEOFENCE_SPEED)
        + code(outside(speed, -cap, cap), CORNER)
        + code(obstacle_speed(p, i, speed) != speed, OBSTACLE)
        + code(
            limit_curvature(p, curvature) != curvature || limit_speed(p, speed) != speed,
            ACTUATOR,
        )
}

/// The output for a command. The flag compares as IEEE 754 does: NaN differs, the zeros do not.
fn verdict(i: &Input, curvature: f64, speed: f64, violated: u32) -> Output {
    Output {
        curvature,
        speed,
        intervened: !(curvature == i.curvature && speed == i.speed),
        violated,
    }
}

/// The safe command. Inputs that cannot be trusted give a stop and the code [`UNUSABLE`] alone.
pub fn shield(p: &WellFormed<Params>, i: &Input) -> Output {
    if !(can_steer(i) && i.speed_cap.is_finite()) {
        return verdict(i, backup_curvature(p, i), 0.0, UNUSABLE);
    }
    let curvature = shield_curvature(p, i);
    if !can_see(i) {
        return verdict(i, curvature, 0.0, UNUSABLE);
    }
    let cap = corner_cap(p, i, curvature);
    verdict(i, curvature, shield_speed(p, i, cap), violations(p, i, cap))
}

/// The cap at a point: its own limit, or the speed that brakes to the next cap over `gap`.
#[inline]
pub(crate) fn envelope_cap(p: &Params, limit: f64, next_cap: f64, gap: f64) -> f64 {
    min(limit, sqrt(next_cap * next_cap + 2.0 * p.envelope_deceleration * gap))
}

/// The caps of a path, found from its end in one pass.
fn envelope_caps(p: &Params, arcs: &[f64], limits: &[f64]) -> Vec<f64> {
    let mut caps = limits.to_vec();
    for next in (1..caps.len()).rev() {
        caps[next - 1] = envelope_cap(p, limits[next - 1], caps[next], arcs[next] - arcs[next - 1]);
    }
    caps
}

/// The braking envelope: at each point, the largest speed that can brake to each later limit.
///
/// Refuses a table that is empty, ragged, unsorted or not finite, and a negative limit.
pub fn envelope(p: &WellFormed<Params>, arcs: &[f64], limits: &[f64]) -> Result<Vec<f64>, Refusal> {
    check_table(arcs, limits)?;
    require(limits.iter().all(|&limit| 0.0 <= limit), "a speed limit is negative")?;
    Ok(envelope_caps(p, arcs, limits))
}
