//! Whole missions, and the replay of their logs.

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::{Context, anyhow};

use fieldproof::drive::{Request, Run, TRACE, Trace};
use fieldproof::farm::PICTURE;
use fieldproof::fleet::BuiltIn;
use fieldproof::log::{self, FleetLog, LOG, Reader};
use fieldproof::sim::params::within;
use fieldproof::store;
use pyo3::prelude::*;

use crate::caller::attended;
use crate::calls::long;
use crate::conditions::{self, Conditions, Fields, Traffic};
use crate::errors::Result;
use crate::farm::{Map, Params};
use crate::policy::{Asked, Given};
use crate::values::{plain, whole};

/// Plans and drives a mission to some fields, and gives the report of `fieldproof run --json`.
///
/// The fields are by default those of `plan`, or else all; `each_field` makes a mission of each.
/// `policy` is a `Policy`, a callable, or "zero", "random", "hostile", "adversary", "chunks" or
/// "weave". Its `gain`
/// is 1 unless it is given. `fault` is a kind and a time, as `("dead_scan", 20)`. `scenario` is a
/// file or such a dict, and `traffic` generates objects.
/// `log`, `trace` and `svg` are files to write, and `force` lets them replace files of another kind.
/// A mission that fails is a result, not an exception.
#[pyfunction]
#[pyo3(signature = (
    map, fields=None, *, each_field=false, plan=None, params=None, conditions=None, policy=None,
    gain=None, unshielded_baseline=false, unguarded_baseline=false,
    fault=None, scenario=None, traffic=None, seed=0, repeat=1,
    log=None, trace=None, svg=None, threads=None, force=false,
))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
fn run<'py>(
    py: Python<'py>,
    map: &Map,
    fields: Option<Fields>,
    each_field: bool,
    plan: Option<Bound<PyAny>>,
    params: Option<Params>,
    conditions: Option<Conditions>,
    policy: Option<Bound<PyAny>>,
    gain: Option<f64>,
    unshielded_baseline: bool,
    unguarded_baseline: bool,
    fault: Option<(String, f64)>,
    scenario: Option<Bound<PyAny>>,
    traffic: Option<Traffic>,
    #[pyo3(from_py_with = whole)] seed: u64,
    #[pyo3(from_py_with = whole)] repeat: u32,
    log: Option<PathBuf>,
    trace: Option<PathBuf>,
    svg: Option<PathBuf>,
    #[pyo3(from_py_with = whole)] threads: Option<NonZero<u8>>,
    force: bool,
) -> Result<Bound<'py, PyAny>> {
    let outputs = LOG.at(&log).chain(TRACE.at(&trace)).chain(PICTURE.at(&svg));
    map.check_outputs(&scenario, outputs, force)?;
    let (params, conditions) = (map.params_or(params)?, conditions.unwrap_or_default());
    let skipped = if fields.is_none() && plan.is_none() { &map.map.skipped[..] } else { &[] };
    let requests = missions(conditions::request(&map.map, fields, plan)?, each_field)?;
    let objects = conditions::objects(scenario, traffic)?;
    let policy = policy.map(|given| Given::new(given, &params)).transpose()?;
    let policy = policy.unwrap_or(Given::BuiltIn(BuiltIn::Zero));
    let run = Run {
        conditions: conditions.drawn(seed)?,
        grip: conditions.grip(),
        gain: gain.unwrap_or((!matches!(policy, Given::BuiltIn(BuiltIn::Zero))).into()),
        stages: conditions::stages(unshielded_baseline, unguarded_baseline),
        fault: conditions::fault(fault)?,
        objects: objects.as_ref(),
        seed,
        repeat: NonZero::new(repeat as usize).context("repeat is 1 or more")?,
        slots: policy.slots(),
        draws: svg.is_some(),
        ..Run::new(&map.map, &params)
    };
    within("gain", run.gain, 0.0..=1.0)?;
    let prices = conditions.prices(py, map, params, seed)?;
    let report = attended(py, threads, |caller| {
        let trace = trace.as_deref().map(Trace::new).transpose()?;
        let log = log.map(|path| FleetLog::create(&path, &map.setting(&params))).transpose()?;
        let (policy, mut missions) = (&Asked(&policy, caller), Vec::new());
        let watched = Run { policy, trace: trace.as_ref(), log: log.as_ref(), ..run };
        let summary = watched.drive(&prices, &requests, caller.stop, |mission| {
            missions.push(mission);
            Ok(())
        });
        let is_whole = summary.as_ref().is_ok_and(|summary| !summary.interrupted);
        let logged = log.map(|log| log.finish(!is_whole)).transpose();
        let summary = summary.and_then(|summary| logged.map(|_| summary))?;
        trace.filter(|_| is_whole).map(Trace::finish).transpose()?;
        if let Some(path) = svg.filter(|_| is_whole) {
            store::replace([(path, summary.picture.svg(run.map).as_bytes())])?;
        }
        Ok(run.report(&summary, &missions, skipped))
    })?;
    plain(py, &report)
}

fn missions(request: Request, each_field: bool) -> anyhow::Result<Vec<Request>> {
    let alone = |&field: &usize| Request { fields: vec![field], visits: None };
    match (each_field, &request.visits) {
        (false, _) => Ok(vec![request]),
        (true, None) => Ok(request.fields.iter().map(alone).collect()),
        (true, Some(_)) => Err(anyhow!("give a plan or each_field, not both")),
    }
}

/// Computes each decision of a log again, and gives the report of `fieldproof replay --json`.
///
/// With `drive_on`, the simulator drives again on that map, and each state is compared.
#[pyfunction]
#[pyo3(signature = (log, *, drive_on=None))]
fn replay<'py>(py: Python<'py>, log: PathBuf, drive_on: Option<&Map>) -> Result<Bound<'py, PyAny>> {
    let map = drive_on.map(|map| map.map.clone());
    let report = long(py, move |_| match map {
        Some(map) => Ok(log::drive_again(Reader::open(&log)?, &map.land)),
        None => log::replay(Reader::open(&log)?, None),
    })?;
    plain(py, &report)
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(run, module)?)?;
    module.add_function(wrap_pyfunction!(replay, module)?)
}
