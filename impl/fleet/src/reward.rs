//! The reward of a step, term by term, from the checked functions.

use std::ops::RangeInclusive;

use fieldproof_checked::action::Normalised;
use fieldproof_checked::automaton::State;
use fieldproof_checked::reward::{self, Failure, Milestone, Quantities, Terms, Variant};
use fieldproof_checked::{Refusal, shaping};
use fieldproof_onboard::{Call, Course, Decision, Observer, Params, Progress};
use fieldproof_sim::Report;

use crate::segment::Segment;

/// The reward of one step, with its parts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StepReward {
    /// The dense terms.
    pub terms: Terms,
    /// The bonus of a milestone and the penalty of a failure.
    pub events: f64,
    /// What the bounded map adds. It is 0 in the first variant.
    pub bound: f64,
    /// The cost of an intervention. Only the residual variant has one.
    pub shield: f64,
    /// The shaping term. Only the residual variant has one.
    pub shaping: f64,
    /// The checked sum of all terms.
    pub total: f64,
}

impl StepReward {
    /// The name of each of [`Self::parts`].
    pub const NAMES: [&str; 14] = [
        "progress",
        "coverage",
        "time",
        "energy",
        "crop",
        "presence",
        "tracking",
        "smoothness",
        "safety",
        "gear",
        "events",
        "bound",
        "shield",
        "shaping",
    ];

    /// Each term, in the order of their sum.
    pub fn parts(&self) -> [f64; 14] {
        let Self { terms, events, bound, shield, shaping, .. } = *self;
        let Terms { progress, coverage, time, energy, crop, .. } = terms;
        let Terms { presence, tracking, smoothness, safety, gear, .. } = terms;
        [
            progress, coverage, time, energy, crop, presence, tracking, smoothness, safety, gear,
            events, bound, shield, shaping,
        ]
    }
}

/// One step, as the reward sees it.
pub(crate) struct Driven<'a> {
    pub params: &'a Params,
    pub course: &'a Course,
    pub decision: &'a Decision,
    pub report: &'a Report,
    pub progress: Progress,
    /// The final commands of the step before and of this one.
    pub actions: [Normalised; 2],
    pub segment: Option<&'a Segment>,
}

impl Driven<'_> {
    /// The reward of the step, unless a checked function refuses the step.
    #[inline]
    pub fn reward(&self, observer: &mut impl Observer) -> Result<StepReward, Refusal> {
        let (p, input) = (&self.params.reward, self.quantities());
        let output = reward::dense_terms(p, &input);
        observer.call(Call::DenseTerms { input: &input, output });
        let terms = output?;

        let Progress { milestone, failure, .. } = self.progress;
        let whole_mission = self.segment.is_none();
        let events = reward::event_reward(p, milestone, failure, whole_mission);
        observer.call(Call::Events { milestone, failure, whole_mission, output: events });
        let is_residual = p.variant == Variant::Residual;
        let shaping = if is_residual { self.shaping(observer)? } else { 0.0 };
        let intervened = self.decision.intervened();
        let output = reward::reward(p, &terms, events, intervened, shaping);
        observer.call(Call::Reward { terms: &terms, events, intervened, shaping, output });

        let dense = reward::dense_sum(&terms);
        let bound = reward::bound(p, dense);
        observer.call(Call::Bound { dense, output: bound });
        let bound = if p.variant == Variant::V1 { 0.0 } else { bound };
        let shield = reward::shield_term(p, intervened && is_residual);
        Ok(StepReward { terms, events, bound, shield, shaping, total: output? })
    }

    #[inline]
    fn quantities(&self) -> Quantities {
        let Self { course, decision, report, progress, actions: [previous, action], .. } = self;
        Quantities {
            progress: progress.furthest[1].arc_m - progress.furthest[0].arc_m,
            checkpoints: progress.checkpoints,
            scouting: matches!(progress.phase, State::Scout(_)),
            in_crop: report.on_crop,
            fuel_energy: report.energy.fuel_j,
            ground_energy: report.energy.ground_j(),
            crop_area: report.crushed_crop_m2,
            edge_area: report.crushed_edge_m2,
            cross_track: progress.projection.cross_track_m,
            half_width: progress.projection.half_width_m(course),
            action_curvature: action.curvature,
            action_speed: action.speed,
            previous_curvature: previous.curvature,
            previous_speed: previous.speed,
            speed: report.speed_mps,
            nearest_obstacle: report.obstacle_distance_m,
            gear_commands: decision.shift.is_some().into(),
        }
    }

    /// Between two knots the potential reads no others, so the few that the step spans suffice.
    #[inline]
    fn shaping(&self, observer: &mut impl Observer) -> Result<f64, Refusal> {
        let Progress { furthest: [from, to], failure, milestone, .. } = self.progress;
        let (arcs, steps) = knots(self.course, self.segment, from.segment..=to.segment + 1);
        let (before, after) = (from.arc_m, to.arc_m);
        let terminated = failure != Failure::None || milestone == Milestone::HomeStopped;
        let (p, table) = (&self.params.shaping, shaping::table(arcs, steps));
        let output = table.and_then(|it| shaping::shaping(p, &it, before, after, terminated));
        observer.call(Call::Shaping { arcs, steps, before, after, terminated, output });
        output
    }
}

/// The arc lengths of some points, and the steps that are left from there to the episode's end.
#[inline]
pub(crate) fn knots<'a>(
    course: &'a Course,
    segment: Option<&'a Segment>,
    points: RangeInclusive<usize>,
) -> (&'a [f64], &'a [f64]) {
    let (first, steps) =
        segment.map_or((0, &course.path.steps_left[..]), |it| (it.first(), &it.steps_left[..]));
    let [from, to] =
        [points.start(), points.end()].map(|point| (point - first).min(steps.len() - 1));
    (&course.arcs_m()[first + from..=first + to], &steps[from..=to])
}
