//! Each metric over a group of missions.

use std::collections::BTreeMap;

use fieldproof_map::Map;
use serde::Serialize;

use crate::Metric;
use crate::metrics::Sample;
use crate::statistics::Estimate;
use crate::study::{Run, Table};
use fieldproof_fleet::Stages;
use fieldproof_fleet::score::Ended;

/// How a group of missions went.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// The count of missions.
    pub missions: usize,
    /// The count of their runs.
    pub runs: usize,
    /// The runs that had no feasible plan. They count as failed.
    pub no_plan: usize,
    /// How the others ended, the most common first.
    pub endings: Vec<Ended>,
    /// The least distance to an obstacle in any run. It is there if `nearest_obstacle_m` is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub least_obstacle_m: Option<f64>,
    /// Each metric of its part, by its key.
    pub metrics: BTreeMap<&'static str, Estimate>,
}

impl Summary {
    /// Of some runs of some of a table's missions. The table also holds their reference runs.
    pub(crate) fn new(
        metrics: &'static [Metric],
        map: &Map,
        table: &Table,
        missions: impl Iterator<Item = usize>,
        runs: &[Run],
    ) -> Self {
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
        let runs = samples.len() * runs.len();
        Self {
            missions: samples.len(),
            runs,
            no_plan: runs - scores().count(),
            endings,
            least_obstacle_m: scores()
                .filter_map(|it| it.totals.nearest_obstacle_m)
                .reduce(f64::min),
            metrics: metrics.iter().map(|it| (it.key.as_str(), it.estimate(&samples))).collect(),
        }
    }
}
