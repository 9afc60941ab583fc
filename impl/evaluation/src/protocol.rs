//! Each field alone, on a frozen plan, at each gain, on both soils, without and with noise.

use std::sync::Arc;

use fieldproof_fleet::{Course, Score, Trail};
use serde::Serialize;

use crate::rules::Rules;
use crate::study::{Driven, Run, Study, Table};
use crate::{Condition, Evaluator, GAINS, NOISY_RUNS, SOILS, Summary, metrics};

/// The results of the protocol.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Protocol {
    /// The field of each mission.
    pub missions: Vec<String>,
    /// The answers of the acceptance rules.
    pub rules: Rules,
    /// The summaries, by soil, then noise, then gain.
    pub cells: Vec<Cell>,
    /// The median and the worst mission at gain 1 on wet soil, in the first run with noise.
    #[serde(skip)]
    pub shown: Vec<Shown>,
}

/// A drive that is worth a picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Shown {
    /// Why the drive was picked: `median` or `worst`.
    pub label: &'static str,
    /// The index of its field in the map.
    pub field: usize,
    /// The score of the drive.
    pub score: Score,
    /// The course that the vehicle had to follow.
    pub course: Arc<Course>,
    /// Where the vehicle drove.
    pub trail: Trail,
}

/// All missions at one gain, on one soil, without or with noise.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cell {
    /// The soil: dry or wet.
    pub soil: Condition,
    /// Whether the sensors have noise, and the drive-by-wire half of its spread.
    pub noise: bool,
    /// The policy's gain, which is one of [`GAINS`].
    pub gain: f64,
    /// The metrics of these missions.
    #[serde(flatten)]
    pub summary: Summary,
}

/// The study of each field alone, and that of the suite's tours of several for the fourth rule.
pub(crate) fn studies(Evaluator { settings, suite, single_fields, .. }: &Evaluator) -> [Study; 2] {
    let mut runs = Vec::new();
    for soil in SOILS {
        for noise in 0..=NOISY_RUNS {
            runs.push(Run::reference(soil, noise));
            runs.extend(GAINS.map(|gain| Run::frozen(soil, noise, gain, settings.stages)));
        }
    }
    let traced = Some(Run::frozen(Condition::Wet, 1, 1.0, settings.stages));
    let alone = Study { missions: single_fields.clone(), runs, traced };
    let tours = Study {
        missions: suite.iter().map(|it| it.fields.clone()).filter(|it| it.len() > 1).collect(),
        runs: Condition::ALL.map(|it| [Run::reference(it, 0), Run::shortest(it)]).concat(),
        traced: None,
    };
    [alone, tours]
}

impl Protocol {
    pub(crate) fn new(evaluator: &Evaluator, alone: &Table, tours: &Table) -> Self {
        let (stages, fields) = (evaluator.settings.stages, alone.study.missions.concat());
        let metrics = metrics(evaluator.params.vehicle.drive.electric);
        let mut cells = Vec::new();
        for soil in SOILS {
            for (noise, numbers) in [(false, 0..=0), (true, 1..=NOISY_RUNS)] {
                cells.extend(GAINS.map(|gain| {
                    let runs =
                        numbers.clone().map(|number| Run::frozen(soil, number, gain, stages));
                    let summary = Summary::new(evaluator, metrics, alone, |_| true, runs);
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
    let mut drives =
        Vec::from_iter(table.study.traced.iter().flat_map(|&run| table.drives_of(run)));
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
