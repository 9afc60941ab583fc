//! Each metric over a group of missions.

use std::collections::BTreeMap;

use fieldproof_fleet::{Stages, score::Ended};
use serde::Serialize;

use crate::metrics::Sample;
use crate::statistics::Estimate;
use crate::study::{Run, Table};
use crate::{Evaluator, Metric};

/// How a group of missions went.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// The count of missions.
    pub missions: usize,
    /// The count of runs, over all missions.
    pub runs: usize,
    /// The runs that had no feasible plan. They count as failed.
    pub no_plan: usize,
    /// How the runs with a plan ended, the most common first.
    pub endings: Vec<Ended>,
    /// The least distance to an obstacle in any run. It is there if `nearest_obstacle_m` is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub least_obstacle_m: Option<f64>,
    /// Each metric of its part, by its key.
    pub metrics: BTreeMap<&'static str, Estimate>,
}

impl Summary {
    /// Summarises some runs of a table's chosen missions. The table holds their reference runs too.
    pub(crate) fn new(
        Evaluator { map, .. }: &Evaluator,
        metrics: &'static [Metric],
        table: &Table,
        is_chosen: impl Fn(&usize) -> bool,
        runs: impl IntoIterator<Item = Run>,
    ) -> Self {
        let (missions, runs) = ((0..table.drives.len()).filter(is_chosen), Vec::from_iter(runs));
        let sample = |mission: usize, run: &Run| {
            let score = |run| table.get(mission, run).map(|driven| &driven.score);
            let fields = table.study.missions[mission].iter();
            let reference =
                Run { has_traffic: run.has_traffic, ..Run::reference(run.condition, run.noise) };
            Sample {
                score: score(*run),
                reference: score(reference).filter(|it| it.success),
                edge_band_m2: fields.map(|&field| map.fields[field].edge_band_m2).sum(),
                is_shielded: run.stages != Stages::Unshielded,
            }
        };
        let samples: Vec<Vec<Sample>> =
            missions.map(|mission| runs.iter().map(|run| sample(mission, run)).collect()).collect();
        let scores = || samples.iter().flatten().filter_map(|sample| sample.score);
        let mut endings: Vec<Ended> = Vec::new();
        scores().for_each(|score| Ended::count(&mut endings, score.ending));
        endings.sort_by_key(|ended| std::cmp::Reverse(ended.runs));
        let obstacles_m = scores().filter_map(|score| score.totals.nearest_obstacle_m);
        let runs = samples.len() * runs.len();
        Self {
            missions: samples.len(),
            runs,
            no_plan: runs - scores().count(),
            endings,
            least_obstacle_m: obstacles_m.reduce(f64::min),
            metrics: metrics.iter().map(|it| (it.key.as_str(), it.estimate(&samples))).collect(),
        }
    }
}
