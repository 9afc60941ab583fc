//! Whole missions, and the replay of their logs.

use std::path::PathBuf;

use fieldproof::log::{self, Reader};
use pyo3::prelude::*;

use crate::calls::{long, stoppable};
use crate::errors::Result;
use crate::farm::Map;
use crate::keywords::{CHAIN_KEYWORDS, Keywords, Kwargs};
use crate::missions::{Fields, prepare};
use crate::policy::{AnyPolicy, Stoppable};
use crate::values::to_python;

/// Plans and drives a mission to some fields, and gives the report of `fieldproof run --json`.
///
/// The fields are by default those of `plan`, or else all; `each_field` makes a mission of each.
/// `params` replace those of the map, and `conditions` are dry unless they are given. `policy` is a
/// `Policy`, a callable, or "zero", "random", "hostile", "adversary", "chunks" or "weave". Its `gain`
/// is 1 unless it is given. `unguarded_baseline` leaves out the guard, and `unshielded_baseline` the
/// shield too. `fault` is a kind and a time, as `("dead_scan", 20)`. `scenario` is a file or such a
/// dict, and `traffic` generates objects. `seed`, `repeat` and `threads` are as for the command.
/// `log`, `trace` and `svg` are files to write, and `force` lets them replace files of another kind.
/// A mission that fails is a result, not an exception.
#[pyfunction]
#[pyo3(signature = (map, fields=None, **options))]
pub fn run<'py>(
    py: Python<'py>,
    map: &Map,
    fields: Option<Fields>,
    options: Option<Kwargs>,
) -> Result<Bound<'py, PyAny>> {
    let accepted = [
        CHAIN_KEYWORDS,
        "each_field plan conditions policy fault scenario traffic seed repeat",
        "log trace svg threads force",
    ];
    let mut keywords = Keywords::read("run", options, &accepted)?;
    let (site, threads) = (keywords.site(map)?, keywords.threads);
    let policy = keywords.policy.take().map(|given| AnyPolicy::new(given, &site.params));
    let policy = policy.transpose()?.unwrap_or(AnyPolicy::BuiltIn(Default::default()));
    (keywords.run.policy, keywords.run.slots) = (policy.source(), policy.slots().get().try_into()?);
    let prepared = prepare(py, site, fields, keywords)?;
    let report = stoppable(py, threads, |it| prepared.report(&Stoppable(&policy, it), it.stop))?;
    to_python(py, &report)
}

/// Computes each decision of a log again, and gives the report of `fieldproof replay --json`.
///
/// With `drive_on`, the simulator drives again on that map, and each state is compared.
#[pyfunction]
#[pyo3(signature = (log, *, drive_on=None))]
pub fn replay<'py>(
    py: Python<'py>,
    log: PathBuf,
    drive_on: Option<&Map>,
) -> Result<Bound<'py, PyAny>> {
    let map = drive_on.map(|map| map.0.map.clone());
    let report = long(py, move || match map {
        Some(map) => Ok(log::drive_again(Reader::open(&log)?, &map.land)),
        None => log::replay(Reader::open(&log)?, None),
    })?;
    to_python(py, &report)
}
