//! Runs in an orchard, with their trace, log, picture and shadow.

pub mod file;
mod outputs;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};
use fieldproof_cases::divergence::{Compared, Diverged};
use fieldproof_log::{LOG, Log, Setting};
pub use fieldproof_orchard::*;
use serde::Serialize;

use crate::description::{ConditionOptions, Outputs, TimedFault};
use crate::drive::shadow::{self, Shadow};
use crate::drive::trace::{Ground, ORCHARD_TRACE};
use crate::farm;
use outputs::{MASK_IMAGE, MASK_YAML};

/// Does [`fieldproof_files::check_outputs`] for a run in the orchard of the file `input`.
pub fn check_outputs(outputs: &Outputs, input: &Option<PathBuf>, force: bool) -> Result<()> {
    let Outputs { trace, log, svg } = outputs;
    let files = ORCHARD_TRACE.at(trace).chain(LOG.at(log)).chain(farm::PICTURE.at(svg));
    fieldproof_files::check_outputs(&[input], files, force)
}

/// What `orchard run --json` prints.
#[derive(Clone, Debug, Serialize)]
pub struct RunReport {
    format: u32,
    /// Whether each aisle is covered, with no contact and no divergence.
    pub ok: bool,
    /// The legs, the figures and the ending.
    #[serde(flatten)]
    pub report: Report,
    /// The count of calls that were compared with Lean.
    pub shadow_calls: u64,
    /// The count of compared calls for each function.
    pub shadow_functions: BTreeMap<String, u64>,
    /// The first call of each kind that differs.
    pub divergences: Vec<Diverged>,
    /// The block, as the planner was told of it.
    pub block: Block,
    /// The machine that drove.
    pub machine: Machine,
}

/// The settings of a run. A level of grip is refused, since only the speed profile of a farm has one.
pub fn settings(
    conditions: ConditionOptions,
    fault: Option<TimedFault>,
    seed: u64,
) -> Result<Settings> {
    ensure!(
        conditions.grip == 0,
        "an orchard has no levels of grip: lower machine.row_speed_mps and machine.turn_speed_mps"
    );
    let fault = fault.map(TimedFault::onset).transpose()?;
    Ok(Settings { conditions: conditions.draw(seed)?, seed, fault })
}

/// Writes the [`masks::files`] into a folder, if they may replace what is there, and gives their paths.
pub fn write_masks(
    block: &Block,
    folder: &Path,
    input: &Option<PathBuf>,
    force: bool,
) -> Result<Vec<PathBuf>> {
    let mut files = masks::files(block)?;
    let paths: Vec<PathBuf> = files.iter().map(|(name, _)| folder.join(name)).collect();
    let kinds = [MASK_IMAGE, MASK_YAML].into_iter().cycle();
    fieldproof_files::check_outputs(&[input], kinds.zip(&paths), force)?;
    for [(_, image), (_, yaml)] in files.as_chunks_mut().0 {
        let of_image = MASK_IMAGE.checksum(image);
        *yaml = MASK_YAML.seal(format!("{}# {of_image}\n", str::from_utf8(yaml)?)).into();
    }
    let contents = files.iter().map(|(_, bytes)| &bytes[..]);
    fieldproof_files::replace(paths.iter().cloned().zip(contents))?;
    Ok(paths)
}

/// Covers an orchard, and writes its outputs. A run that is stopped leaves only its log.
pub fn run(
    orchard: &Orchard,
    settings: &Settings,
    outputs: &Outputs,
    shadow: Option<&dyn Shadow>,
    stop: &AtomicBool,
) -> Result<RunReport> {
    orchard.check()?;
    let params = orchard.machine.params()?;
    let shadow = shadow.map(|shadow| shadow.start(&params, 0));
    let ground = Ground::Orchard(&orchard.block);
    let trace = outputs.start_trace(ground)?;
    let rows = trace.as_ref().map(|trace| trace.part(ground, 0));
    let log =
        outputs.log.as_deref().map(|path| Log::create(path, &Setting::new(&params))).transpose()?;

    let (report, (shadow, (rows, log))) =
        cover_until(orchard, settings, (shadow, (rows, log)), stop)?;
    if report.ending != report::Ending::Interrupted {
        log.map(Log::finish).transpose()?;
        if let Some((trace, rows)) = trace.zip(rows) {
            trace.append(rows)?;
            trace.finish()?;
        }
        if let Some(path) = &outputs.svg {
            fieldproof_files::replace([(path.into(), report.svg(orchard).as_bytes())])?;
        }
    }
    let Compared { calls, divergences } = shadow::compared(shadow)?;
    Ok(RunReport {
        format: fieldproof_files::format::REPORT,
        ok: report.ok() && divergences.is_empty(),
        report,
        shadow_calls: calls.values().sum(),
        shadow_functions: calls,
        divergences,
        block: orchard.block,
        machine: orchard.machine,
    })
}
