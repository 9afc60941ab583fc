//! Orchards as a user asks for them: from a file, with a trace, a log and Lean looking on.

pub mod file;
mod outputs;
mod trace;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};
use fieldproof_cases::divergence::{Compared, Diverged};
use fieldproof_harness::Oracle;
pub use fieldproof_orchard::*;
use fieldproof_route::Grip;
use serde::Serialize;

use crate::drive::{Models, Shadowed};
use crate::log::{LOG, Log, Setting};
use crate::{farm, store};
use outputs::{MASK_IMAGE, MASK_YAML, TRACE};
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
    /// Where a picture goes.
    pub svg: Option<&'a Path>,
}

impl Onlookers<'_> {
    /// Asks [`store::check_outputs`] about their files. `input` is that of the orchard.
    pub fn check_outputs(&self, input: &Option<PathBuf>, force: bool) -> Result<()> {
        let [trace, log, svg] = [self.trace, self.log, self.svg].map(|it| it.map(PathBuf::from));
        let outputs = TRACE.at(&trace).chain(LOG.at(&log));
        store::check_outputs(&[input], outputs.chain(farm::PICTURE.at(&svg)), force)
    }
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
    pub shadow_functions: BTreeMap<String, u64>,
    /// The first call of each kind that differs.
    pub divergences: Vec<Diverged>,
    /// What the planner was told.
    pub block: Block,
    /// What drove.
    pub machine: Machine,
}

/// Refuses a level of grip, which only the speed profile of a farm has.
pub fn refuse_grip(grip: Grip) -> Result<()> {
    ensure!(
        grip == Grip::Unknown,
        "an orchard has no levels of grip: lower machine.row_speed_mps and machine.turn_speed_mps"
    );
    Ok(())
}

/// Writes the [`masks::files`] into a folder, if [`store::check_outputs`] agrees, and gives their paths.
pub fn write_masks(
    block: &Block,
    folder: &Path,
    input: &Option<PathBuf>,
    force: bool,
) -> Result<Vec<PathBuf>> {
    let mut files = masks::files(block)?;
    let paths: Vec<PathBuf> = files.iter().map(|(name, _)| folder.join(name)).collect();
    let kinds = [MASK_IMAGE, MASK_YAML].into_iter().cycle();
    store::check_outputs(&[input], kinds.zip(&paths), force)?;
    for [(_, image), (_, yaml)] in files.as_chunks_mut().0 {
        let of_image = MASK_IMAGE.checksum(image);
        *yaml = MASK_YAML.seal(format!("{}# {of_image}\n", str::from_utf8(yaml)?)).into();
    }
    store::replace(paths.iter().cloned().zip(files.iter().map(|(_, bytes)| &bytes[..])))?;
    Ok(paths)
}

/// Covers an orchard, and writes what the onlookers saw. A run that is stopped leaves only its log.
pub fn run(
    orchard: &Orchard,
    settings: &Settings,
    onlookers: Onlookers,
    stop: &AtomicBool,
) -> Result<Watched> {
    orchard.check()?;
    let params = orchard.machine.params()?;
    let models = onlookers.shadow.map(|oracle| Models::new(oracle, &params));
    let shadow = models.as_ref().map(|models| models.watch(0));
    let trace = onlookers.trace.map(|path| Trace::new(path, &orchard.block)).transpose()?;
    let log = onlookers.log.map(|path| Log::create(path, &Setting::new(&params))).transpose()?;

    let (report, (shadow, (trace, log))) =
        cover_until(orchard, settings, (shadow, (trace, log)), stop)?;
    if report.ending != report::Ending::Interrupted {
        log.map(Log::finish).transpose()?;
        trace.map(Trace::finish).transpose()?;
        if let Some(path) = onlookers.svg {
            store::replace([(path.into(), report.svg(orchard).as_bytes())])?;
        }
    }
    let Compared { calls, divergences } =
        shadow.map(Shadowed::finish).transpose()?.unwrap_or_default();
    Ok(Watched {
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
