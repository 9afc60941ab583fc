//! The four acceptance rules, each with the numbers that decide it.

use fieldproof_fleet::{Ending, Score, Stages};
use serde::Serialize;

use crate::statistics::{Estimate, average, median};
use crate::study::{Driven, Run, Table};
use crate::{Condition, GAINS, NOISY_RUNS, SOILS};

/// The least share of the tours that must differ for there to be headroom.
pub const MIN_DIFFERING: f64 = 0.1;
/// The least median saving for there to be headroom, as a share of the objective.
pub const MIN_SAVING: f64 = 0.03;

/// The acceptance rules.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Rules {
    /// Does gain 0 complete each mission, on dry soil without noise?
    pub reproduces: Rule<Failed>,
    /// Does each gain complete as many runs with noise as gain 0, on each soil?
    pub floor: Rule<Floor>,
    /// Does some gain lower both the cross-track error and the ground energy on wet soil?
    pub margin: Rule<Margin>,
    /// Does planning by energy beat planning by distance, under some condition?
    pub headroom: Rule<Headroom>,
}

/// An answer with its evidence.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Rule<Evidence> {
    /// Whether the rule is met.
    pub answer: bool,
    /// The numbers that the answer follows from.
    pub evidence: Vec<Evidence>,
}

/// A mission that gain 0 did not complete.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Failed {
    /// The name of the mission's field.
    pub field: String,
    /// Whether the mission had a feasible plan.
    pub has_plan: bool,
    /// How the drive ended, if there was a plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ending: Option<Ending>,
}

/// One gain against gain 0 on one soil, on the same missions with the same noise.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Floor {
    /// The gain that is compared with gain 0.
    pub gain: f64,
    /// The soil: dry or wet.
    pub soil: Condition,
    /// The count of runs with noise.
    pub runs: usize,
    /// The runs that this gain completed.
    pub complete: usize,
    /// The runs that gain 0 completed.
    pub complete_at_zero: usize,
    /// The runs that gain 0 completed and this gain did not.
    pub lost: usize,
}

/// One gain less gain 0 on wet soil, over the pairs of runs that are both complete.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Margin {
    /// The gain that is compared with gain 0.
    pub gain: f64,
    /// The change in the root mean square of the cross-track error.
    pub cross_track_rms_m: Estimate,
    /// The change in the ground energy.
    pub ground_kj: Estimate,
    /// Whether both intervals are wholly below 0.
    pub improves: bool,
}

/// The energy-optimal against the distance-optimal tour, both driven by the reference driver.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Headroom {
    /// The condition under which both tours are driven, and the energy-optimal one is planned.
    pub condition: Condition,
    /// The missions of several fields whose energy-optimal tour was complete.
    pub missions: usize,
    /// The missions whose energy-optimal tour was not complete, which are not compared.
    pub left_out: usize,
    /// The missions whose two tours differ in order, entry, direction or lane.
    pub differ: usize,
    /// The missions whose shortest tour failed. Each counts as a saving of 100 %.
    pub shortest_failed: usize,
    /// The median saving, as a share of the shortest tour's objective, unless `missions` is 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub median_saving: Option<f64>,
    /// Whether [`MIN_DIFFERING`] and [`MIN_SAVING`] are both reached.
    pub has_headroom: bool,
}

fn complete(driven: Option<&Driven>) -> Option<&Score> {
    driven.map(|driven| &driven.score).filter(|score| score.success)
}

impl Rules {
    pub(crate) fn new(names: &[String], stages: Stages, alone: &Table, tours: &Table) -> Self {
        let failed = names.iter().enumerate().filter_map(|(mission, field)| {
            let driven = alone.get(mission, Run::frozen(Condition::Dry, 0, 0.0, stages));
            let ending = driven.map(|driven| driven.score.ending);
            let failed = || Failed { field: field.clone(), has_plan: driven.is_some(), ending };
            complete(driven).is_none().then(failed)
        });
        let failed: Vec<Failed> = failed.collect();
        let pair = |mission, soil, noise, gain| {
            let run = |gain| Run::frozen(soil, noise, gain, stages);
            [0.0, gain].map(|gain| complete(alone.get(mission, run(gain))))
        };
        let floor = |gain, soil| {
            let runs =
                |mission| (1..=NOISY_RUNS).map(move |noise| pair(mission, soil, noise, gain));
            Floor::new(gain, soil, &(0..names.len()).flat_map(runs).collect::<Vec<_>>())
        };
        let margin = |&gain: &f64| {
            let runs = |mission| {
                let pairs = (0..=NOISY_RUNS).map(|it| pair(mission, Condition::Wet, it, gain));
                pairs.filter_map(|[before, after]| Some([before?, after?])).collect()
            };
            Margin::new(gain, &(0..names.len()).map(runs).collect::<Vec<_>>())
        };
        let floors: Vec<Floor> =
            GAINS[1..].iter().flat_map(|&gain| SOILS.map(|soil| floor(gain, soil))).collect();
        let margins: Vec<Margin> = GAINS[1..].iter().map(margin).collect();
        let rooms = Vec::from(Condition::ALL.map(|condition| Headroom::new(condition, tours)));
        Self {
            reproduces: Rule { answer: failed.is_empty(), evidence: failed },
            floor: Rule { answer: floors.iter().all(Floor::holds), evidence: floors },
            margin: Rule { answer: margins.iter().any(|it| it.improves), evidence: margins },
            headroom: Rule { answer: rooms.iter().any(|it| it.has_headroom), evidence: rooms },
        }
    }
}

impl Floor {
    fn new(gain: f64, soil: Condition, pairs: &[[Option<&Score>; 2]]) -> Self {
        let count = |side: usize| pairs.iter().filter(|pair| pair[side].is_some()).count();
        let lost = pairs.iter().filter(|pair| matches!(pair, [Some(_), None])).count();
        Self { gain, soil, runs: pairs.len(), complete: count(1), complete_at_zero: count(0), lost }
    }

    /// Whether this gain completes no fewer runs than gain 0.
    pub fn holds(&self) -> bool {
        self.complete >= self.complete_at_zero
    }
}

impl Margin {
    fn new(gain: f64, missions: &[Vec<[&Score; 2]>]) -> Self {
        let change = |read: fn(&Score) -> f64| {
            let of_mission = |pairs: &Vec<[&Score; 2]>| {
                average(pairs.iter().map(|[before, after]| read(after) - read(before)))
            };
            Estimate::mean(&missions.iter().filter_map(of_mission).collect::<Vec<_>>())
        };
        let cross_track_rms_m = change(|score| score.cross_track_m.rms);
        let ground_kj = change(|score| score.totals.ground_j / 1e3);
        let improves = cross_track_rms_m.is_below_zero() && ground_kj.is_below_zero();
        Self { gain, cross_track_rms_m, ground_kj, improves }
    }
}

impl Headroom {
    fn new(condition: Condition, tours: &Table) -> Self {
        let all = tours.study.missions.len();
        let (mut savings, mut differ, mut shortest_failed) = (Vec::new(), 0, 0);
        for mission in 0..all {
            let best = tours.get(mission, Run::reference(condition, 0));
            let Some(best) = best.filter(|best| best.score.success) else { continue };
            let short = tours.get(mission, Run::shortest(condition));
            differ += usize::from(short.is_none_or(|short| short.route != best.route));
            shortest_failed += usize::from(complete(short).is_none());
            let short_j = complete(short).map_or(f64::INFINITY, |score| score.objective_j);
            let best_j = best.score.objective_j;
            savings.push(if best_j == short_j { 0.0 } else { 1.0 - best_j / short_j });
        }
        let (missions, median_saving) = (savings.len(), median(savings));
        let has_headroom = median_saving.is_some_and(|saving| saving >= MIN_SAVING)
            && differ as f64 / missions as f64 >= MIN_DIFFERING;
        let left_out = all - missions;
        Self { condition, missions, left_out, differ, shortest_failed, median_saving, has_headroom }
    }
}
