//! Differential campaigns against Lean, whole or in shards.

use std::num::NonZero;

use anyhow::{Context, anyhow};
use fieldproof::checks::registry;
use fieldproof::harness::Oracle;
use fieldproof::harness::campaign::{Campaign, Report};
use fieldproof::{lean, project, store};
use pyo3::prelude::*;

use crate::caller::attended;
use crate::calls::long;
use crate::errors::Result;
use crate::values::{self, plain, whole};

/// What `hunt` runs in its child process.
#[pyfunction]
#[pyo3(signature = (functions, cases, seed, shard, threads))]
fn hunt_in_process<'py>(
    py: Python<'py>,
    functions: Option<Vec<String>>,
    #[pyo3(from_py_with = whole)] cases: u64,
    #[pyo3(from_py_with = whole)] seed: u64,
    shard: &str,
    #[pyo3(from_py_with = whole)] threads: Option<NonZero<u8>>,
) -> Result<Bound<'py, PyAny>> {
    let functions =
        registry().select(&functions.unwrap_or_default()).map_err(anyhow::Error::msg)?;
    let shard = shard.parse().map_err(anyhow::Error::msg)?;
    let campaign = Campaign { seed, shard, ..Campaign::new(functions, cases) };
    let (oracle, project) = long(py, |_| {
        let project = project::here()?;
        project.require_own_mirrors()?;
        Ok((Oracle(project.lean(&lean::Settings::from_env()?)?.model()?), project))
    })?;
    let report = attended(py, threads, |caller| Ok(campaign.run(oracle, caller.stop, drop)?))?;
    plain(py, &Report { hashes: project.hashes(), ..report })
}

/// The report of a whole campaign, from that of each of its shards.
#[pyfunction]
fn merge_campaigns<'py>(py: Python<'py>, reports: Vec<Bound<PyAny>>) -> Result<Bound<'py, PyAny>> {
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
    plain(py, &merged)
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(hunt_in_process, module)?)?;
    module.add_function(wrap_pyfunction!(merge_campaigns, module)?)
}
