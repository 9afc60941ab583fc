//! Each field alone, on a frozen plan, at each gain, on both soils, without and with noise.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::Serialize;

use crate::missions::Listed;
use crate::rules::Rules;
use crate::study::{Driven, Run, Study, Table};
use crate::{Condition, Evaluator, Settings, Summary};
use fieldproof_fleet::{Course, Score, Stages, Trail};

/// The gains, from the reference driver alone to the policy's full authority.
pub const GAINS: [f64; 4] = [0.0, 0.25, 0.5, 1.0];
/// The soils.
pub const SOILS: [Condition; 2] = [Condition::Dry, Condition::Wet];
/// The runs of each mission with noise. Without noise one is enough.
pub const NOISY_RUNS: u64 = 4;

/// The results of the protocol.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Protocol {
    /// The field of each mission.
    pub missions: Vec<String>,
    /// The answers.
    pub rules: Rules,
    /// By soil, then noise, then gain.
    pub cells: Vec<Cell>,
    /// The median and the worst mission at gain 1 on wet soil, in the first run with noise.
    #[serde(skip)]
    pub shown: Vec<Shown>,
}

/// A drive that is worth a picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Shown {
    /// Why it was picked.
    pub label: &'static str,
    /// The index of its field in the map.
    pub field: usize,
    /// How it went.
    pub score: Score,
    /// What it had to follow.
    pub course: Arc<Course>,
    /// Where it went.
    pub trail: Trail,
}

/// All missions at one gain, on one soil, without or with noise.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cell {
    /// Dry or wet.
    pub soil: Condition,
    /// Whether the sensors have noise, and the drive-by-wire half of its spread.
    pub noise: bool,
    /// One of [`GAINS`].
    pub gain: f64,
    /// How they went.
    #[serde(flatten)]
    pub summary: Summary,
}

/// The numbers of the runs without noise, or with it.
pub(crate) fn noises(is_noisy: bool) -> RangeInclusive<u64> {
    if is_noisy { 1..=NOISY_RUNS } else { 0..=0 }
}

/// A run on the frozen plan, which is the optimal one on dry soil.
pub(crate) fn frozen(soil: Condition, noise: u64, gain: f64, stages: Stages) -> Run {
    Run { priced: Some(Condition::Dry), gain, stages, ..Run::reference(soil, noise) }
}

/// The shortest tour, driven by the reference driver.
pub(crate) fn shortest(condition: Condition) -> Run {
    Run { priced: None, ..Run::reference(condition, 0) }
}

/// The first so many fields alone, and the suite's tours of several for the fourth rule.
pub(crate) fn studies(fields: usize, suite: &[Listed], settings: &Settings) -> [Study; 2] {
    let mut runs = Vec::new();
    for soil in SOILS {
        for noise in 0..=NOISY_RUNS {
            runs.push(Run::reference(soil, noise));
            runs.extend(GAINS.map(|gain| frozen(soil, noise, gain, settings.stages)));
        }
    }
    let traced = Some(frozen(Condition::Wet, 1, 1.0, settings.stages));
    let alone = Study { missions: (0..fields).map(|field| vec![field]).collect(), runs, traced };
    let tours = Study {
        missions: suite.iter().map(|it| it.fields.clone()).filter(|it| it.len() > 1).collect(),
        runs: Condition::ALL.map(|it| [Run::reference(it, 0), shortest(it)]).concat(),
        traced: None,
    };
    [alone, tours]
}

impl Protocol {
    pub(crate) fn new(evaluator: &Evaluator, alone: &Table, tours: &Table) -> Self {
        let (stages, fields) = (evaluator.settings.stages, alone.study.missions.concat());
        let mut cells = Vec::new();
        for soil in SOILS {
            for noise in [false, true] {
                cells.extend(GAINS.map(|gain| {
                    let runs: Vec<Run> =
                        noises(noise).map(|noise| frozen(soil, noise, gain, stages)).collect();
                    let summary = Summary::new(
                        evaluator.metrics(),
                        evaluator.map,
                        alone,
                        0..fields.len(),
                        &runs,
                    );
                    Cell { soil, noise, gain, summary }
                }));
            }
        }
        let missions = evaluator.names(&fields);
        let rules = Rules::new(&missions, stages, alone, tours);
        Self { missions, rules, cells, shown: shown(alone) }
    }
}

/// Any failure is worse than any success, and a larger cross-track error worse than a smaller.
fn shown(table: &Table) -> Vec<Shown> {
    let missions = 0..table.study.missions.len();
    let mut drives: Vec<&Driven> =
        missions.filter_map(|mission| table.get(mission, table.study.traced?)).collect();
    drives.sort_by_key(|it| (!it.score.success, it.score.cross_track_m.rms.to_bits()));
    let show = |label, driven: &Driven| {
        let (field, score) = (driven.route.visits[0].0, driven.score.clone());
        let (course, trail) = driven.trail.clone()?;
        Some(Shown { label, field, score, course, trail })
    };
    let Some((worst, others)) = drives.split_last() else { return Vec::new() };
    let median = others.get(others.len() / 2).and_then(|median| show("median", median));
    median.into_iter().chain(show("worst", worst)).collect()
}
