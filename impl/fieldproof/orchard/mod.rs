//! Orchards as a user asks for them: from a file, with a trace, a log and Lean looking on.

pub mod file;
mod trace;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use fieldproof_harness::shadow::{Compared, Diverged};
use fieldproof_harness::{Oracle, REPORT_FORMAT};
pub use fieldproof_orchard::*;
use serde::Serialize;

use crate::drive::{Models, Shadowed};
use crate::log::{Log, Setting};
use trace::Trace;

/// Who looks on at a run.
#[derive(Clone, Copy, Default)]
pub struct Onlookers<'a> {
    /// The models that each call of a checked function in a control step is compared with.
    pub shadow: Option<Oracle>,
    /// Where a CSV with a row for each control step goes.
    pub trace: Option<&'a Path>,
    /// Where an MCAP log goes.
    pub log: Option<&'a Path>,
}

/// A run with what the shadow made of it.
#[derive(Clone, Debug, Serialize)]
pub struct Watched {
    format: u32,
    /// Whether each aisle is covered, with no contact and no divergence.
    pub ok: bool,
    /// The run.
    #[serde(flatten)]
    pub report: Report,
    /// The calls that were compared with Lean.
    pub shadow_calls: u64,
    /// The same by function.
    pub shadow_functions: BTreeMap<&'static str, u64>,
    /// The first call of each kind that differs.
    pub divergences: Vec<Diverged>,
    /// What the planner was told.
    pub block: Block,
    /// What drove.
    pub machine: Machine,
}

/// Covers an orchard, and writes what the onlookers saw.
pub fn run(orchard: &Orchard, settings: &Settings, onlookers: Onlookers) -> Result<Watched> {
    orchard.check()?;
    let params = orchard.machine.params()?;
    let models = onlookers.shadow.map(|oracle| Models::new(oracle, &params));
    let shadow = models.as_ref().map(|models| models.watch(0));
    let trace = onlookers.trace.map(|path| Trace::new(path, &orchard.block)).transpose()?;
    let log = onlookers.log.map(|path| Log::create(path, &Setting::new(&params))).transpose()?;

    let (report, (shadow, (trace, log))) = cover(orchard, settings, (shadow, (trace, log)))?;
    trace.map(Trace::finish).transpose()?;
    log.map(Log::finish).transpose()?;
    let Compared { calls, divergences } =
        shadow.map(Shadowed::finish).transpose()?.unwrap_or_default();
    Ok(Watched {
        format: REPORT_FORMAT,
        ok: report.ok() && divergences.is_empty(),
        report,
        shadow_calls: calls.values().sum(),
        shadow_functions: calls,
        divergences,
        block: orchard.block,
        machine: orchard.machine,
    })
}
