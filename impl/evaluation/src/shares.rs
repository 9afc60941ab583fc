//! An evaluation in shares, which any machines drive and one puts together.

use std::num::NonZero;

use fieldproof_map::Point;
use serde::{Deserialize, Serialize};

use crate::bench::Bench;
use crate::booking::Key;
use crate::study::Study;
use crate::{Error, Evaluation, Evaluator};
use fieldproof_fleet::score::RULES;
use fieldproof_fleet::{BuiltIn, Policy, Score, Trail};

/// The drives of some of an evaluation's missions.
#[derive(Debug, Serialize, Deserialize)]
pub struct Share(Vec<(Key, Score, Option<Way>)>);

/// A [`Trail`] of a drive without objects, as each traced one is.
#[derive(Debug, Serialize, Deserialize)]
struct Way {
    line: Vec<[f64; 2]>,
    interventions: [Vec<[f64; 2]>; RULES.len()],
    #[serde(default)]
    guarded: Vec<[f64; 2]>,
    failure: Option<[f64; 2]>,
}

impl From<&Trail> for Way {
    fn from(trail: &Trail) -> Self {
        let pairs = |points: &Vec<Point>| points.iter().map(Point::to_array).collect();
        Self {
            line: pairs(&trail.line),
            interventions: trail.interventions.each_ref().map(pairs),
            guarded: pairs(&trail.guarded),
            failure: trail.failure.map(Into::into),
        }
    }
}

impl From<Way> for Trail {
    fn from(way: Way) -> Self {
        let points = |pairs: Vec<[f64; 2]>| pairs.into_iter().map(Point::from).collect();
        Self {
            line: points(way.line),
            interventions: way.interventions.map(points),
            guarded: points(way.guarded),
            failure: way.failure.map(Into::into),
            ..Self::default()
        }
    }
}

impl Evaluator<'_> {
    /// Drives share `index` of `count`, from 0. Missions to the same fields fall into one share, so
    /// no two shares hold the same drive.
    pub fn share(
        &self,
        policy: &(impl Policy + ?Sized),
        index: usize,
        count: NonZero<usize>,
    ) -> Result<Share, Error> {
        let mut bench = Bench::new(self);
        let studies = self.studies();
        for study in studies.all() {
            let is_own = |fields: &&Vec<usize>| fields.iter().sum::<usize>() % count == index;
            let missions = study.missions.iter().filter(is_own).cloned().collect();
            bench.drive(Study { missions, runs: study.runs.clone(), ..*study }, policy, drop)?;
        }
        let drives = bench.driven.into_iter().map(|(key, driven)| {
            (key, driven.score.clone(), driven.trail.as_ref().map(|(_, trail)| trail.into()))
        });
        Ok(Share(drives.collect()))
    }

    /// What [`Self::evaluate`] gives, from all shares of the same evaluation. It plans each mission
    /// again, and drives none.
    pub fn merge(&self, shares: impl IntoIterator<Item = Share>) -> Result<Evaluation, Error> {
        let drives = shares.into_iter().flat_map(|Share(drives)| drives);
        let mut bench = Bench::new(self);
        bench.given =
            Some(drives.map(|(key, score, way)| (key, (score, way.map(Into::into)))).collect());
        self.evaluate_on(bench, &BuiltIn::Zero, |_, _| ())
    }
}
