//! The totals of a mission.

use std::collections::BTreeMap;

use fieldproof_checked::action::Normalised;
use fieldproof_checked::automaton::State;
use fieldproof_checked::reward::{Failure, Milestone};
use fieldproof_map::Point;
pub use fieldproof_onboard::hindrance::SHIELD_RULES as RULES;
use fieldproof_onboard::time::time_of;
use fieldproof_sim::Energy;
use serde::{Deserialize, Serialize};

use crate::chunk::Counts;
use crate::holds::Holds;
use crate::job::mix;
use crate::traffic::Encounters;
use crate::{Cause, Course, Ending, Hindrance, Params, Returns, Step};

/// The cross-track errors are counted in bins of this width, for their percentile.
const BIN_M: f64 = 0.005;
const BINS: usize = 2048;
/// Slip is sustained when it lasts this many steps.
const SUSTAINED_STEPS: u64 = 10;

/// How a mission went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// Whether the mission is complete.
    pub success: bool,
    /// How the mission ended.
    pub ending: Ending,
    /// Where and when the mission failed, and the rule that held the vehicle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    /// The steps on which each rule slowed or stopped the vehicle.
    #[serde(default)]
    pub hindered_steps: BTreeMap<Hindrance, u64>,
    /// The mean share of the checkpoints that were covered, over its fields.
    pub coverage: f64,
    /// The time of the path's profile.
    pub reference_time_s: f64,
    /// The fuel and the weighted ground energy: what the planner minimises.
    pub objective_j: f64,
    /// The fuel in litres. Of an electric vehicle, the petrol that holds as much energy.
    pub fuel_l: f64,
    /// What an electric vehicle drew from its battery.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub battery_kwh: Option<f64>,
    /// The distance from the path.
    pub cross_track_m: Spread,
    /// The root mean square of the change of the normalised command in a step.
    pub smoothness: f64,
    /// The contacts and the distances among objects, if there were any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub traffic: Option<Encounters>,
    /// The sums and the extremes over the steps.
    #[serde(flatten)]
    pub totals: Totals,
}

impl Score {
    /// What went wrong, in words, with its cause.
    pub fn reason(&self) -> Option<String> {
        let failure = self.ending.reason()?;
        Some(self.cause.map_or(failure.into(), |cause| cause.explain(failure)))
    }
}

/// Statistics of a quantity over the steps of a mission.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    /// The mean.
    pub mean: f64,
    /// The root mean square.
    pub rms: f64,
    /// The 95th percentile, rounded up to 5 mm.
    pub p95: f64,
    /// The largest value.
    pub max: f64,
}

/// The sums and the extremes of a mission.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    /// The count of control steps.
    pub steps: u64,
    /// The time of all control steps.
    pub time_s: f64,
    /// The distance driven.
    pub distance_m: f64,
    /// The fuel burnt.
    pub fuel_j: f64,
    /// The energy lost to slip, side slip and ruts.
    pub ground_j: f64,
    /// Crop crushed outside the edge band.
    pub crop_m2: f64,
    /// Crop crushed inside the edge band.
    pub edge_band_m2: f64,
    /// The steps on which the shield changed the command.
    pub interventions: u64,
    /// The steps on which the guard changed the command.
    #[serde(default)]
    pub guard_interventions: u64,
    /// How often the vehicle broke its contract.
    #[serde(default)]
    pub breaches: u64,
    /// The steps on which the proposal broke each of [`RULES`].
    pub rule_steps: [u64; RULES.len()],
    /// What became of the chunks. It is not written if there were none.
    #[serde(default, skip_serializing_if = "Counts::is_empty")]
    pub chunks: Counts,
    /// The changes of gear.
    pub gear_changes: u64,
    /// How many goto, scout and return phases were begun.
    pub phases_started: [u32; 3],
    /// How many goto, scout and return phases ended with their milestone.
    pub phases_completed: [u32; 3],
    /// The least distance from the vehicle's centre to an obstacle, if one came within 10 m.
    pub nearest_obstacle_m: Option<f64>,
    /// The highest slip, averaged over about a second.
    pub sustained_slip: f64,
    /// The deepest rut.
    pub rut_m: f64,
    /// Each term of the reward.
    pub reward: Returns,
    /// The steps whose reward a checked function refused. They are not in `reward`.
    pub refused_rewards: u64,
    /// A hash of each state.
    #[serde(with = "hex")]
    pub digest: u64,
}

/// The accumulator of a score.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    pub totals: Totals,
    /// With sums in place of the means.
    cross_track_m: Spread,
    bins: Vec<u32>,
    squared_changes: f64,
    recent_slip: f64,
    phase: Option<State>,
    holds: Holds,
    is_in_breach: bool,
    at: Point,
}

impl Tally {
    pub fn new() -> Self {
        Self { bins: vec![0; BINS], phase: Some(State::Idle), ..Self::default() }
    }

    #[inline]
    pub fn add(&mut self, step: &Step, hindrance: Option<Hindrance>, actions: [Normalised; 2]) {
        let (totals, Step { report, decision, .. }) = (&mut self.totals, step);
        self.at = report.pose.at();
        if let Some(rule) = hindrance {
            self.holds.add(rule, self.at, time_of(totals.steps));
        }
        totals.guard_interventions += u64::from(decision.guarded.is_some());
        let was_in_breach = std::mem::replace(&mut self.is_in_breach, decision.breach.is_some());
        totals.breaches += u64::from(self.is_in_breach && !was_in_breach);
        totals.steps += 1;
        totals.distance_m += report.distance_m;
        totals.fuel_j += report.energy.fuel_j;
        totals.ground_j += report.energy.ground_j();
        totals.crop_m2 += report.crushed_crop_m2;
        totals.edge_band_m2 += report.crushed_edge_m2;
        totals.gear_changes += u64::from(decision.shift.is_some());
        totals.rut_m = totals.rut_m.max(report.rut_m);
        totals.digest = report.fold_into(totals.digest);
        totals.interventions += u64::from(decision.safe.intervened);
        if decision.safe.violated != 0 {
            for (bit, steps) in totals.rule_steps.iter_mut().enumerate() {
                *steps += u64::from(decision.safe.violated >> bit & 1);
            }
        }
        if report.obstacle_distance_m < totals.nearest_obstacle_m.unwrap_or(f64::INFINITY) {
            totals.nearest_obstacle_m = Some(report.obstacle_distance_m);
        }
        match &step.reward {
            Ok(reward) => totals.reward.add(reward),
            Err(_) => totals.refused_rewards += 1,
        }
        // A plain mean at first, so that the start does not count as a time without slip.
        self.recent_slip +=
            (report.slip - self.recent_slip) / totals.steps.min(SUSTAINED_STEPS) as f64;
        let so_far = if totals.steps <= SUSTAINED_STEPS { 0.0 } else { totals.sustained_slip };
        totals.sustained_slip = so_far.max(self.recent_slip);

        let error_m = step.progress.projection.cross_track_m.abs();
        self.cross_track_m.mean += error_m;
        self.cross_track_m.rms += error_m * error_m;
        self.cross_track_m.max = self.cross_track_m.max.max(error_m);
        self.bins[((error_m * (1.0 / BIN_M)) as usize).min(BINS - 1)] += 1;
        let [previous, action] = actions;
        self.squared_changes += (action.curvature - previous.curvature).powi(2)
            + (action.speed - previous.speed).powi(2);
        self.count_phases(step);
    }

    #[inline]
    fn count_phases(&mut self, Step { progress, .. }: &Step) {
        let kind = match progress.phase {
            State::Goto(_) => 0,
            State::Scout(_) => 1,
            _ => 2,
        };
        if self.phase.replace(progress.phase) != Some(progress.phase) {
            self.totals.phases_started[kind] += 1;
        }
        if progress.milestone != Milestone::None && progress.failure == Failure::None {
            self.totals.phases_completed[kind] += 1;
        }
    }

    pub fn score(&self, ending: Ending, coverage: f64, course: &Course, params: &Params) -> Score {
        let (totals, sums) = (&self.totals, self.cross_track_m);
        let steps = totals.steps.max(1) as f64;
        let mut counted = 0.0;
        let bin = self.bins[..BINS - 1].iter().position(|&count| {
            counted += f64::from(count);
            counted >= 0.95 * steps
        });
        let end = Cause { rule: None, x: self.at.x, y: self.at.y, time_s: time_of(totals.steps) };
        let cause = match ending {
            Ending::Complete | Ending::SegmentEnd => None,
            Ending::TimeLimit | Ending::Stalled => self.holds.cause().or(Some(end)),
            _ => Some(end),
        };
        Score {
            success: ending == Ending::Complete,
            ending,
            cause,
            hindered_steps: self.holds.steps(),
            coverage,
            reference_time_s: course.path.reference_time_s,
            objective_j: totals.fuel_j + params.reward.ground_weight * totals.ground_j,
            fuel_l: totals.fuel_j / Energy::LITRE_J,
            battery_kwh: params.vehicle.drive.electric.then_some(totals.fuel_j / Energy::KWH_J),
            cross_track_m: Spread {
                mean: sums.mean / steps,
                rms: (sums.rms / steps).sqrt(),
                p95: bin.map_or(sums.max, |bin| sums.max.min((bin + 1) as f64 * BIN_M)),
                max: sums.max,
            },
            smoothness: (self.squared_changes / steps).sqrt(),
            traffic: None,
            totals: Totals { time_s: time_of(totals.steps), ..totals.clone() },
        }
    }
}

/// The count of the runs that had one ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Ended {
    /// How the runs ended.
    pub ending: Ending,
    /// The count of the runs.
    pub runs: usize,
}

impl Ended {
    /// Counts one more run with an ending.
    pub fn count(endings: &mut Vec<Self>, ending: Ending) {
        match endings.iter_mut().find(|ended| ended.ending == ending) {
            Some(ended) => ended.runs += 1,
            None => endings.push(Self { ending, runs: 1 }),
        }
    }
}

/// One hash of many missions, whatever the order in which they end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digest(#[serde(with = "hex")] pub u64);

impl Digest {
    /// Adds the mission with an index in the queue.
    pub fn add(&mut self, index: usize, score: &Score) {
        self.0 = self.0.wrapping_add(mix(mix(index as u64) ^ score.totals.digest));
    }
}

/// As text, since many readers of JSON keep only 53 bits of a number.
mod hex {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(bits: &u64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{bits:016x}"))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
        u64::from_str_radix(&String::deserialize(deserializer)?, 16).map_err(D::Error::custom)
    }
}
