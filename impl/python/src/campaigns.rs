//! Differential campaigns against Lean, whole or in shards.

use std::num::NonZero;

use anyhow::{Context, Error, anyhow};
use fieldproof::checks::registry;
use fieldproof::harness::Oracle;
use fieldproof::harness::campaign::{Campaign, Report};
use fieldproof::{lean, project, store};
use pyo3::prelude::*;

use crate::calls::{long, stoppable};
use crate::errors::Result;
use crate::values::{self, integer, to_python};

/// What `hunt` runs in its child process.
#[pyfunction]
#[pyo3(signature = (functions, cases, seed, shard, threads))]
pub fn hunt_in_process<'py>(
    py: Python<'py>,
    functions: Option<Vec<String>>,
    #[pyo3(from_py_with = integer)] cases: u64,
    #[pyo3(from_py_with = integer)] seed: u64,
    shard: &str,
    #[pyo3(from_py_with = integer)] threads: Option<NonZero<u8>>,
) -> Result<Bound<'py, PyAny>> {
    let functions = registry().select(&functions.unwrap_or_default()).map_err(Error::msg)?;
    let shard = shard.parse().map_err(Error::msg)?;
    let campaign = Campaign { seed, shard, ..Campaign::new(functions, cases) };
    let (oracle, project) = long(py, || {
        let project = project::here()?;
        project.require_own_mirrors()?;
        Ok((Oracle(project.lean(&lean::Settings::from_env()?)?.model()?), project))
    })?;
    let report = stoppable(py, threads, |caller| Ok(campaign.run(oracle, caller.stop, drop)?))?;
    to_python(py, &Report { hashes: project.hashes(), ..report })
}

/// The report of a whole campaign, from the reports of its shards.
#[pyfunction]
pub fn merge_campaigns<'py>(
    py: Python<'py>,
    reports: Vec<Bound<PyAny>>,
) -> Result<Bound<'py, PyAny>> {
    let read = |report| -> Result<Report> {
        Ok(store::read_report(values::json("a report", report)?.as_bytes())?)
    };
    let mut reports = reports.iter().map(read);
    let mut merged = reports.next().context("there is no report")??;
    for (index, report) in (1..).zip(reports) {
        merged.merge(report?).map_err(|cause| anyhow!("reports[{index}]: {cause}"))?;
    }
    if let Some(shard) = merged.missing_shards().first() {
        Err(anyhow!("the campaign is not whole: shard {shard} is missing"))?;
    }
    merged.sum_up();
    to_python(py, &merged)
}
