//! Drives the parts of an evaluation, and puts their results together.

use fieldproof_fleet::traffic::Incidents;
use fieldproof_fleet::{Digest, Error, Policy};
use serde::Serialize;

use crate::runner::Runner;
use crate::study::Study;
use crate::{Evaluator, Part, Protocol, Safety, Settings, Suite, protocol, safety, suite};

/// The results of an evaluation.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evaluation {
    /// The settings that the evaluation ran with.
    pub settings: Settings,
    /// Whether the vehicle is electric, and so has more [`metrics()`](crate::metrics()).
    #[serde(skip)]
    pub is_electric: bool,
    /// The count of drives. No two had the same route, conditions, seed, gain and stages.
    pub drives: usize,
    /// The control steps of all drives.
    pub steps: u64,
    /// A hash of each state of each drive.
    pub digest: Digest,
    /// The incidents of all drives with the guard.
    pub guarded: Incidents,
    /// The incidents of the policy's drives without the guard, if it is judged as a baseline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Incidents>,
    /// The results of the protocol, unless only another part was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub protocol: Option<Protocol>,
    /// The results of the suite, unless only another part was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suite: Option<Suite>,
    /// The results among objects, unless only another part was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub safety: Option<Safety>,
}

impl Evaluation {
    /// Whether no guarded drive hit anything, and gain 0 reproduces the reference driver.
    pub fn ok(&self) -> bool {
        self.guarded.hits() == 0 && self.protocol.iter().all(|it| it.rules.reproduces.answer)
    }

    /// Whether it has a part whose metrics include the fuel and the regret.
    pub fn has_costs(&self) -> bool {
        self.protocol.is_some() || self.suite.is_some()
    }
}

impl Evaluator<'_> {
    /// Evaluates a policy, and tells `progress` how much of how much work is done. The policy is
    /// not asked at gain 0, where the residual law passes the base command on whatever the action.
    pub fn evaluate(
        &self,
        policy: &(impl Policy + ?Sized),
        progress: impl FnMut(usize, usize),
    ) -> Result<Evaluation, Error> {
        self.evaluate_on(Runner::new(self, None), policy, progress)
    }

    /// The protocol's two studies, the suite's and safety's, with the missions that pass a filter.
    /// A part that was not asked for has no missions.
    pub(crate) fn studies(&self, is_kept: impl Fn(&[usize]) -> bool) -> [Study; 4] {
        let [alone, tours] = protocol::studies(self).map(|study| (Part::Protocol, study));
        let all =
            [alone, tours, (Part::Suite, suite::study(self)), (Part::Safety, safety::study(self))];
        all.map(|(part, mut study)| {
            study.missions.retain(|fields| self.includes(part) && is_kept(fields));
            study
        })
    }

    pub(crate) fn evaluate_on(
        &self,
        mut runner: Runner,
        policy: &(impl Policy + ?Sized),
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Evaluation, Error> {
        let studies = self.studies(|_| true);
        let (mut done, all) = (0, studies.iter().map(|it| it.work(&it.missions)).sum());
        let mut worked = |work| {
            done += work;
            progress(done, all);
        };
        let mut drive = |study| runner.drive(study, policy, &mut worked);
        let [alone, tours, suite, safety] = studies;
        let [alone, tours, suite, safety] =
            &[drive(alone)?, drive(tours)?, drive(suite)?, drive(safety)?];
        Ok(Evaluation {
            settings: self.settings,
            is_electric: self.params.vehicle.drive.electric,
            drives: runner.driven.len(),
            steps: runner.driven.values().map(|driven| driven.score.totals.steps).sum(),
            digest: runner.digest(),
            guarded: runner.incidents(true).unwrap_or_default(),
            baseline: runner.incidents(false),
            protocol: self.includes(Part::Protocol).then(|| Protocol::new(self, alone, tours)),
            suite: self.includes(Part::Suite).then(|| Suite::new(self, suite)),
            safety: self.includes(Part::Safety).then(|| Safety::new(self, safety)),
        })
    }

    fn includes(&self, part: Part) -> bool {
        self.settings.only.is_none_or(|only| only == part)
    }
}
