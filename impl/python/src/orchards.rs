//! Orchards: whole blocks, single turns and masks.

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::anyhow;
use fieldproof::farm::PICTURE;
use fieldproof::orchard::{self, Trial};
use fieldproof::store;
use pyo3::prelude::*;

use crate::calls::stoppable;
use crate::errors::Result;
use crate::keywords::{Keywords, Kwargs};
use crate::values::{from_python, to_python};

/// A block of tree rows and the machine that covers it, from a TOML `file` or from its tables.
///
/// `block` and `machine` are dicts in which each key is optional, so `Orchard()` is the surveyed
/// block. `stray_trees` and `long_lines` are lists of dicts, for what only the scan shows.
#[pyclass(module = "fieldproof", frozen)]
pub struct Orchard {
    orchard: orchard::Orchard,
    file: Option<PathBuf>,
}

#[pymethods]
impl Orchard {
    #[new]
    #[pyo3(signature = (file=None, *, block=None, machine=None, stray_trees=None, long_lines=None))]
    fn new(
        file: Option<PathBuf>,
        block: Option<Bound<PyAny>>,
        machine: Option<Bound<PyAny>>,
        stray_trees: Option<Bound<PyAny>>,
        long_lines: Option<Bound<PyAny>>,
    ) -> Result<Self> {
        fn table<T: Default + serde::de::DeserializeOwned>(
            name: &'static str,
            value: Option<Bound<PyAny>>,
        ) -> Result<T> {
            value.map_or_else(|| Ok(T::default()), |value| from_python(name, &value))
        }
        let tables = [&block, &machine, &stray_trees, &long_lines];
        let has_tables = tables.into_iter().any(Option::is_some);
        let orchard = match &file {
            Some(_) if has_tables => Err(anyhow!("give a file or tables, not both"))?,
            Some(file) => orchard::file::read(file)?,
            None => orchard::Orchard {
                block: table("block", block)?,
                machine: table("machine", machine)?,
                stray_trees: table("stray_trees", stray_trees)?,
                long_lines: table("long_lines", long_lines)?,
            },
        };
        Ok(Self { orchard, file })
    }

    /// Covers each aisle in the simulator, and gives the report of `fieldproof orchard run --json`.
    ///
    /// It takes `conditions` without a `grip`, and `fault`, `seed`, `log`, `trace`, `svg` and
    /// `force`, as `fieldproof.run` does.
    #[pyo3(signature = (**options))]
    fn run<'py>(&self, py: Python<'py>, options: Option<Kwargs>) -> Result<Bound<'py, PyAny>> {
        let accepted = ["conditions fault seed log trace svg force"];
        let Keywords { run, conditions, force, .. } =
            Keywords::read("Orchard.run", options, &accepted)?;
        let settings = orchard::settings(conditions, run.fault, run.seed)?;
        orchard::check_outputs(&run.outputs, &self.file, force)?;
        let report = stoppable(py, Some(NonZero::<u8>::MIN), |caller| {
            orchard::run(&self.orchard, &settings, &run.outputs, None, caller.stop)
        })?;
        to_python(py, &report)
    }

    /// The preferred turn to an aisle `offset_m` to the left that fits `room_m` of headland,
    /// as `fieldproof orchard turn --json` gives it. `svg` is a file to draw it in.
    #[pyo3(signature = (offset_m, room_m, *, svg=None, force=false))]
    fn turn<'py>(
        &self,
        py: Python<'py>,
        offset_m: f64,
        room_m: f64,
        svg: Option<PathBuf>,
        force: bool,
    ) -> Result<Bound<'py, PyAny>> {
        store::check_outputs(&[&self.file], PICTURE.at(&svg), force)?;
        let orchard::Orchard { machine, block, .. } = &self.orchard;
        let trial = py.detach(|| Trial::new(machine, offset_m, room_m, block.pitch_m))?;
        if let Some(path) = svg {
            store::replace([(path, trial.svg().as_bytes())])?;
        }
        to_python(py, &trial)
    }

    /// Writes the keep-out and the speed mask for Nav2 into a folder, and gives their files.
    #[pyo3(signature = (folder, *, force=false))]
    fn write_masks(&self, py: Python, folder: PathBuf, force: bool) -> Result<Vec<PathBuf>> {
        Ok(py.detach(|| orchard::write_masks(&self.orchard.block, &folder, &self.file, force))?)
    }
}
