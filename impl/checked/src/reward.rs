//! The reward of one control step.
//!
//! [`dense_terms`] and [`event_reward`] turn what happened into terms, and [`reward`] adds them up
//! by variant. What is not finite is refused, never rewarded.

use crate::number::{max, non_negative, non_positive, positive, require};
use crate::{Refusal, WellFormed, shaping};

/// Which terms the reward has, and how much a failure costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// The plain sum of the dense terms and the events.
    V1,
    /// The dense sum passes the bounded map.
    Bounded,
    /// Bounded, with the shield's cost and the shaping term.
    Residual,
}

/// The variant, the weights of the dense terms, the bounded map, the guards and the events.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Params {
    /// Which terms the reward has.
    pub variant: Variant,
    /// The reward for each metre of progress.
    pub progress_weight: f64,
    /// The reward for each new checkpoint.
    pub checkpoint_bonus: f64,
    /// The cost of each control step.
    pub time_cost: f64,
    /// The cost of one reference energy.
    pub energy_weight: f64,
    /// How often energy lost at the ground counts again, beside the fuel that paid for it.
    pub ground_weight: f64,
    /// The joules of one step at 4 m/s on a dry lane.
    pub reference_energy: f64,
    /// The cost of one reference area of crushed crop.
    pub crop_weight: f64,
    /// The cost of one reference area of crop crushed inside the edge band.
    pub edge_weight: f64,
    /// The square metres that one step at 4 m/s sweeps.
    pub reference_area: f64,
    /// The cost of a step in crop.
    pub presence_cost: f64,
    /// The cost of the squared distance outside the corridor.
    pub tracking_weight: f64,
    /// Half the width of the vehicle.
    pub vehicle_margin: f64,
    /// The cost of the squared change of action.
    pub smoothness_weight: f64,
    /// The cost of each m/s close to an obstacle.
    pub safety_weight: f64,
    /// The distance from an obstacle at which the safety cost has its full weight.
    pub safety_distance: f64,
    /// The further distance over which the safety cost fades to 0.
    pub safety_range: f64,
    /// The cost of each change of gear.
    pub gear_cost: f64,
    /// Below this dense sum the bounded map bends.
    pub knee: f64,
    /// What the bounded map nears.
    pub floor: f64,
    /// The cost of a step on which the shield intervened.
    pub shield_cost: f64,
    /// The most progress of one step that the residual variant accepts.
    pub max_progress: f64,
    /// The most new checkpoints of one step that the residual variant accepts.
    pub max_checkpoints: u32,
    /// The reward for reaching an entry.
    pub entry_bonus: f64,
    /// The reward for a scouted field.
    pub scouted_bonus: f64,
    /// The reward for the stop at home.
    pub home_bonus: f64,
}

/// What happened in one control step, in metres, seconds and joules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantities {
    /// The gain of the furthest arc length.
    pub progress: f64,
    /// Checkpoints covered for the first time.
    pub checkpoints: u32,
    /// Whether the vehicle is on the loop of a field.
    pub scouting: bool,
    /// Whether part of the vehicle is in crop outside the edge band.
    pub in_crop: bool,
    /// The fuel burnt.
    pub fuel_energy: f64,
    /// The energy lost to slip and ruts.
    pub ground_energy: f64,
    /// Crop newly crushed outside the edge band.
    pub crop_area: f64,
    /// Crop newly crushed inside the edge band.
    pub edge_area: f64,
    /// How far the vehicle is left of the path.
    pub cross_track: f64,
    /// The drivable ground on the vehicle's side of the path.
    pub half_width: f64,
    /// The final curvature command as an action from -1 to 1.
    pub action_curvature: f64,
    /// The final speed command as an action from -1 to 1.
    pub action_speed: f64,
    /// `action_curvature` of the step before.
    pub previous_curvature: f64,
    /// `action_speed` of the step before.
    pub previous_speed: f64,
    /// The forward speed of the vehicle.
    pub speed: f64,
    /// The distance to the nearest obstacle, or `+inf` for none.
    pub nearest_obstacle: f64,
    /// Changes of gear asked for.
    pub gear_commands: u32,
}

/// The ten dense terms, in the order of their sum.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Terms {
    /// The reward for metres along the path.
    pub progress: f64,
    /// The reward for new checkpoints.
    pub coverage: f64,
    /// The penalty for each step.
    pub time: f64,
    /// The penalty for fuel and ground losses.
    pub energy: f64,
    /// The penalty for crushed crop.
    pub crop: f64,
    /// The penalty for being in crop.
    pub presence: f64,
    /// The penalty for leaving the corridor.
    pub tracking: f64,
    /// The penalty for changes of action.
    pub smoothness: f64,
    /// The penalty for speed near an obstacle.
    pub safety: f64,
    /// The penalty for changes of gear.
    pub gear: f64,
}

/// The milestone of a step. A step has at most one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Milestone {
    /// An ordinary step.
    None,
    /// The vehicle reached the entry of a field.
    EntryReached,
    /// The vehicle closed a loop with enough coverage.
    FieldScouted,
    /// The vehicle stands at home.
    HomeStopped,
}

/// The failure that ends an episode on a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The step does not fail.
    None,
    /// The vehicle touched an obstacle.
    Collision,
    /// The wheels spin and the vehicle does not move.
    Stuck,
    /// The vehicle is far inside a crop.
    DeepInCrop,
    /// A wheel is off the map.
    LeftMap,
    /// The vehicle is far outside the corridor.
    Lost,
    /// The vehicle stood for too long.
    Stalled,
}

/// How far the mildest penalty, and the best step that fails, are below the worst way to go on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Margins {
    /// The margin of the penalty alone: failing against going on from the same step.
    pub same_step: f64,
    /// The margin with the best dense sum and bonus: failing against any run without a failure.
    pub any_step: f64,
}

/// The residual variant. A step at 4 m/s on a dry lane earns 0.45 before shaping.
pub const fn defaults() -> WellFormed<Params> {
    WellFormed(Params {
        variant: Variant::Residual,
        progress_weight: 2.5,
        checkpoint_bonus: 0.5,
        time_cost: 0.25,
        energy_weight: 0.3,
        ground_weight: 1.0,
        reference_energy: 2689.8,
        crop_weight: 5.0,
        edge_weight: 0.2,
        reference_area: 0.636,
        presence_cost: 1.0,
        tracking_weight: 0.5,
        vehicle_margin: 0.8,
        smoothness_weight: 0.05,
        safety_weight: 0.2,
        safety_distance: 2.0,
        safety_range: 8.0,
        gear_cost: 0.5,
        knee: -2.0,
        floor: -5.0,
        shield_cost: 0.5,
        max_progress: 14.0,
        max_checkpoints: 4,
        entry_bonus: 10.0,
        scouted_bonus: 50.0,
        home_bonus: 50.0,
    })
}

/// Accepts the parameters for which each term has its intended sign.
pub fn check(p: Params) -> Result<WellFormed<Params>, Refusal> {
    require(non_negative(p.progress_weight), "progress_weight must be finite and not negative")?;
    require(non_negative(p.checkpoint_bonus), "checkpoint_bonus must be finite and not negative")?;
    require(non_negative(p.time_cost), "time_cost must be finite and not negative")?;
    require(non_negative(p.energy_weight), "energy_weight must be finite and not negative")?;
    require(non_negative(p.ground_weight), "ground_weight must be finite and not negative")?;
    require(positive(p.reference_energy), "reference_energy must be finite and above 0")?;
    require(non_negative(p.crop_weight), "crop_weight must be finite and not negative")?;
    require(non_negative(p.edge_weight), "edge_weight must be finite and not negative")?;
    require(positive(p.reference_area), "reference_area must be finite and above 0")?;
    require(non_negative(p.presence_cost), "presence_cost must be finite and not negative")?;
    require(non_negative(p.tracking_weight), "tracking_weight must be finite and not negative")?;
    require(non_negative(p.vehicle_margin), "vehicle_margin must be finite and not negative")?;
    require(
        non_negative(p.smoothness_weight),
        "smoothness_weight must be finite and not negative",
    )?;
    require(non_negative(p.safety_weight), "safety_weight must be finite and not negative")?;
    require(non_negative(p.safety_distance), "safety_distance must be finite and not negative")?;
    require(positive(p.safety_range), "safety_range must be finite and above 0")?;
    require(non_negative(p.gear_cost), "gear_cost must be finite and not negative")?;
    require(non_positive(p.knee), "knee must be finite and not above 0")?;
    require(p.floor.is_finite() && p.floor < p.knee, "floor must be finite and below the knee")?;
    require(non_negative(p.shield_cost), "shield_cost must be finite and not negative")?;
    require(non_negative(p.max_progress), "max_progress must be finite and not negative")?;
    require(non_negative(p.entry_bonus), "entry_bonus must be finite and not negative")?;
    require(non_negative(p.scouted_bonus), "scouted_bonus must be finite and not negative")?;
    require(non_negative(p.home_bonus), "home_bonus must be finite and not negative")?;
    Ok(WellFormed(p))
}

/// `x` times itself.
fn square(x: f64) -> f64 {
    x * x
}

/// The ten dense terms, without guards.
fn terms_of(p: &Params, q: &Quantities) -> Terms {
    let corridor = max(0.0, q.half_width - p.vehicle_margin);
    let closeness = max(0.0, 1.0 - (q.nearest_obstacle - p.safety_distance) / p.safety_range);
    let change = square(q.action_curvature - q.previous_curvature)
        + square(q.action_speed - q.previous_speed);
    Terms {
        progress: p.progress_weight * q.progress,
        coverage: if q.scouting && !q.in_crop {
            p.checkpoint_bonus * f64::from(q.checkpoints)
        } else {
            0.0
        },
        time: -p.time_cost,
        energy: -p.energy_weight * (q.fuel_energy + p.ground_weight * q.ground_energy)
            / p.reference_energy,
        crop: -(p.crop_weight * q.crop_area + p.edge_weight * q.edge_area) / p.reference_area,
        presence: if q.in_crop { -p.presence_cost } else { 0.0 },
        tracking: -p.tracking_weight * square(max(0.0, q.cross_track.abs() - corridor)),
        smoothness: -p.smoothness_weight * change,
        safety: -p.safety_weight * q.speed.abs() * closeness,
        gear: -p.gear_cost * f64::from(q.gear_commands),
    }
}

/// Each quantity is finite, the nearest obstacle aside.
fn finite_quantities(q: &Quantities) -> bool {
    q.progress.is_finite()
        && q.fuel_energy.is_finite()
        && q.ground_energy.is_finite()
        && q.crop_area.is_finite()
        && q.edge_area.is_finite()
        && q.cross_track.is_finite()
        && q.half_width.is_finite()
        && q.action_curvature.is_finite()
        && q.action_speed.is_finite()
        && q.previous_curvature.is_finite()
        && q.previous_speed.is_finite()
        && q.speed.is_finite()
}

/// Each term is finite.
fn finite_terms(t: &Terms) -> bool {
    t.progress.is_finite()
        && t.coverage.is_finite()
        && t.time.is_finite()
        && t.energy.is_finite()
        && t.crop.is_finite()
        && t.presence.is_finite()
        && t.tracking.is_finite()
        && t.smoothness.is_finite()
        && t.safety.is_finite()
        && t.gear.is_finite()
}

/// The ten dense terms. A NaN is refused because `max` would turn it into no penalty. The residual
/// variant also refuses a step beyond the limits that its theorems assume.
pub fn dense_terms(p: &WellFormed<Params>, q: &Quantities) -> Result<Terms, Refusal> {
    require(finite_quantities(q), "a quantity is not finite")?;
    require(
        q.nearest_obstacle.is_finite() || 0.0 < q.nearest_obstacle,
        "the nearest obstacle is NaN or -inf",
    )?;
    require(0.0 <= q.fuel_energy && 0.0 <= q.ground_energy, "an energy is negative")?;
    require(0.0 <= q.crop_area && 0.0 <= q.edge_area, "an area is negative")?;
    let unlimited = p.variant != Variant::Residual;
    require(
        unlimited || q.progress <= p.max_progress,
        "the progress is above the limit of one step",
    )?;
    require(
        unlimited || q.checkpoints <= p.max_checkpoints,
        "the checkpoints are above the limit of one step",
    )?;
    let terms = terms_of(p, q);
    require(finite_terms(&terms), "a term is not finite")?;
    Ok(terms)
}

/// The sum of the ten terms.
pub fn dense_sum(t: &Terms) -> f64 {
    0.0 + t.progress
        + t.coverage
        + t.time
        + t.energy
        + t.crop
        + t.presence
        + t.tracking
        + t.smoothness
        + t.safety
        + t.gear
}

/// The bounded map: the identity down to the knee, then a curve that nears the floor.
pub fn bounded(p: &WellFormed<Params>, dense: f64) -> f64 {
    if dense < p.knee {
        let depth = p.knee - p.floor;
        let excess = p.knee - dense;
        p.knee - depth * excess / (excess + depth)
    } else {
        dense
    }
}

/// What the bounded map adds to the dense sum.
pub fn bound(p: &WellFormed<Params>, dense: f64) -> f64 {
    bounded(p, dense) - dense
}

/// The penalty of a failure. It grows with the variant so that failing never earns more.
fn penalty(variant: Variant, failure: Failure) -> f64 {
    match (variant, failure) {
        (_, Failure::None) => 0.0,
        (Variant::V1, Failure::Collision | Failure::Stalled) => -100.0,
        (Variant::V1, _) => -50.0,
        (Variant::Bounded, Failure::Collision) => -1250.0,
        (Variant::Bounded, _) => -1000.0,
        (Variant::Residual, Failure::Collision) => -1500.0,
        (Variant::Residual, _) => -1200.0,
    }
}

/// The bonus of a milestone. Only a whole mission rewards entries and fields, and only a success
/// the stop at home.
fn bonus(p: &Params, milestone: Milestone, failure: Failure, whole_mission: bool) -> f64 {
    match milestone {
        Milestone::EntryReached if whole_mission => p.entry_bonus,
        Milestone::FieldScouted if whole_mission => p.scouted_bonus,
        Milestone::HomeStopped if failure == Failure::None => p.home_bonus,
        _ => 0.0,
    }
}

/// The events of a step: its bonus and its penalty.
pub fn event_reward(
    p: &WellFormed<Params>,
    milestone: Milestone,
    failure: Failure,
    whole_mission: bool,
) -> f64 {
    bonus(p, milestone, failure, whole_mission) + penalty(p.variant, failure)
}

/// The cost of an intervention. It stands outside the bounded map, which would flatten it.
pub fn shield_term(p: &Params, intervened: bool) -> f64 {
    if intervened { -p.shield_cost } else { 0.0 }
}

/// The reward of a step, without guards.
fn total(p: &WellFormed<Params>, t: &Terms, events: f64, intervened: bool, shaping: f64) -> f64 {
    let dense = dense_sum(t);
    match p.variant {
        Variant::V1 => dense + events,
        Variant::Bounded => dense + events + bound(p, dense),
        Variant::Residual => {
            dense + events + bound(p, dense) + shield_term(p, intervened) + shaping
        }
    }
}

/// Beyond this size the dense sum and its bound cancel, and take the events with them.
const MAX_DENSE: f64 = 1e9;

/// The reward of a step. It refuses an input or a result that is not finite, and a dense sum beyond
/// 1e9 in size.
pub fn reward(
    p: &WellFormed<Params>,
    t: &Terms,
    events: f64,
    intervened: bool,
    shaping: f64,
) -> Result<f64, Refusal> {
    require(
        finite_terms(t) && events.is_finite() && shaping.is_finite(),
        "an input is not finite",
    )?;
    require(dense_sum(t).abs() <= MAX_DENSE, "dense sum out of range")?;
    let result = total(p, t, events, intervened, shaping);
    require(result.is_finite(), "the reward is not finite")?;
    Ok(result)
}

/// Accepts the parameters with which failing never earns more. A refusal names the inequality.
pub fn check_failures(
    p: &WellFormed<Params>,
    shaping: &WellFormed<shaping::Params>,
) -> Result<Margins, Refusal> {
    require(
        p.variant == Variant::Residual,
        "variant must be residual: in the others a failure can pay",
    )?;
    let going_on = (p.floor - p.shield_cost) / (1.0 - shaping.discount);
    let mildest = penalty(Variant::Residual, Failure::Stuck);
    let best = p.progress_weight * p.max_progress
        + p.checkpoint_bonus * f64::from(p.max_checkpoints)
        - p.time_cost;
    let best_failing = bounded(p, best) + max(p.entry_bonus, p.scouted_bonus) + mildest;
    require(
        mildest <= going_on,
        "a penalty can pay: (floor - shield_cost) / (1 - discount) must be at least -1200",
    )?;
    require(
        best_failing < going_on,
        "a good step that fails can pay: the best dense sum and bonus, less 1200, must be below \
         (floor - shield_cost) / (1 - discount)",
    )?;
    Ok(Margins { same_step: going_on - mildest, any_step: going_on - best_failing })
}
