//! A campaign of generated scenarios on the missions of a run.

use anyhow::{Result, ensure};
use fieldproof_fleet::traffic::{Campaign, Findings, Script};
use fieldproof_fleet::{Job, Policy};
use fieldproof_route::EdgeCosts;
use rayon::prelude::*;

use super::prepare::Request;
use super::run::Run;

impl Run<'_> {
    /// Drives so many scenarios on missions to single fields. Gives the field of each of the
    /// campaign's jobs too, which are those that have a plan.
    pub fn campaign(
        &self,
        edge_costs: &EdgeCosts,
        fields: &[usize],
        (scripts, scenarios): (&[Script], usize),
        policy: &impl Policy,
        progress: impl FnMut(usize),
    ) -> Result<(Findings, Vec<usize>)> {
        let job = |&field: &usize| {
            let (planned, _) = self.prepare(edge_costs, &Request::to_field(field), 0)?;
            Ok(planned.ok().map(|planned| (self.job(0, &planned.course), field)))
        };
        let planned = fields.par_iter().map(job).collect::<Result<Vec<_>>>()?;
        let (jobs, fields): (Vec<Job>, Vec<usize>) = planned.into_iter().flatten().unzip();
        ensure!(!jobs.is_empty(), "no field has a feasible plan under these conditions");
        let (land, params, seed) = (&self.map.land, self.params, self.seed);
        let campaign = Campaign { land, params, jobs: &jobs, scripts, scenarios, seed };
        Ok((campaign.drive(policy, progress)?, fields))
    }
}
