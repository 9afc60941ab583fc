//! What plans and drives are asked for with: conditions, fields, faults and objects.

use std::path::PathBuf;

use anyhow::{Context, anyhow};
use fieldproof::drive::{self, Objects, Request, ScenarioFile, asked};
use fieldproof::farm::{self, plan_file};
use fieldproof::fleet::evaluation::Condition;
use fieldproof::fleet::traffic::Generator;
use fieldproof::fleet::{self, Fault, Stages};
use fieldproof::route::{Grip, Prices, Visit};
use fieldproof::{map, sim};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::calls::long;
use crate::errors::Result;
use crate::farm::{Map, NewArguments};
use crate::values::{self, name, whole, word, words};

/// The soil and the build of the vehicle: "dry", "wet", or "shifted", whose vehicle a seed draws.
///
/// `soil_water`, from 0 to 2, replaces that of the kind. `noise` makes the sensors noisy, and spreads
/// the lags and the steering. Each level of `grip`, from 0 to 3, takes 20 % off the lateral and
/// braking limits of the speed profile.
#[pyclass(module = "fieldproof", frozen, from_py_object)]
#[derive(Clone, Copy)]
pub struct Conditions {
    kind: Condition,
    soil_water: Option<f64>,
    noise: bool,
    grip: usize,
}

#[pymethods]
impl Conditions {
    #[new]
    #[pyo3(signature = (kind="dry", *, soil_water=None, noise=false, grip=0))]
    fn new(
        kind: &str,
        soil_water: Option<f64>,
        noise: bool,
        #[pyo3(from_py_with = whole)] grip: usize,
    ) -> Result<Self> {
        let conditions = Self { kind: word("kind", kind)?, soil_water, noise, grip };
        Grip::LEVELS.get(grip).context("grip is from 0 to 3")?;
        conditions.drawn(0).map(|_| conditions)
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<NewArguments<'py>> {
        let arguments = PyDict::new(py);
        arguments.set_item("kind", name(self.kind))?;
        arguments.set_item("soil_water", self.soil_water)?;
        arguments.set_item("noise", self.noise)?;
        arguments.set_item("grip", self.grip)?;
        Ok(((), arguments))
    }
}

impl Default for Conditions {
    fn default() -> Self {
        Self { kind: Condition::Dry, soil_water: None, noise: false, grip: 0 }
    }
}

impl Conditions {
    pub fn drawn(self, seed: u64) -> Result<sim::Conditions> {
        Ok(asked::conditions(self.kind, self.soil_water, self.noise, seed)?)
    }

    pub fn grip(self) -> Grip {
        Grip::LEVELS[self.grip]
    }

    /// The simulated costs of a map, from the cache if it has them.
    pub fn prices(self, py: Python, map: &Map, params: fleet::Params, seed: u64) -> Result<Prices> {
        let (map, conditions) = (map.map.clone(), self.drawn(seed)?);
        long(py, move |_| drive::prices(&map, &params, &conditions, self.grip()))
    }
}

/// The name of a field, or the names of some.
#[derive(FromPyObject)]
pub enum Fields {
    One(String),
    Many(Vec<String>),
}

/// The visits of a `Plan`, or a list of dicts in the same form.
pub fn visits(plan: &Bound<PyAny>) -> Result<Vec<plan_file::NamedVisit>> {
    values::given("plan", &plan.getattr_opt("visits")?.unwrap_or_else(|| plan.clone()))
}

/// A mission to some fields: by default those of its plan, or else all.
pub fn request(
    map: &map::Map,
    fields: Option<Fields>,
    plan: Option<Bound<PyAny>>,
) -> Result<Request> {
    let resolve = |plan| -> Result<_> { Ok(plan_file::resolve(&visits(&plan)?, map)?) };
    let visits = plan.map(resolve).transpose()?;
    let fields = match (fields, &visits) {
        (Some(Fields::One(name)), _) => vec![farm::field(map, &name)?],
        (Some(Fields::Many(names)), _) if names.is_empty() => Vec::new(),
        (Some(Fields::Many(names)), _) => farm::fields(map, &names)?,
        (None, Some(visits)) => Visit::fields(visits),
        (None, None) => farm::fields(map, &[])?,
    };
    Ok(Request { fields, visits })
}

pub fn stages(unshielded_baseline: bool, unguarded_baseline: bool) -> Stages {
    match (unshielded_baseline, unguarded_baseline) {
        (true, _) => Stages::Unshielded,
        (_, true) => Stages::Unguarded,
        _ => Stages::Shielded,
    }
}

/// From its kind, and the seconds after which it acts.
pub fn fault(given: Option<(String, f64)>) -> Result<Option<(Fault, u64)>> {
    let read = |(kind, seconds): (String, f64)| {
        asked::fault(word("its kind", &kind.replace('-', "_"))?, seconds)
    };
    Ok(given.map(read).transpose().context("fault")?)
}

/// From a file, or from a dict of the same form.
pub fn scenario(given: &Bound<PyAny>) -> Result<ScenarioFile> {
    Ok(match given.extract::<PathBuf>() {
        Ok(path) => ScenarioFile::read(&path)?,
        Err(_) => ScenarioFile::parse("scenario", &values::json("scenario", given)?)?,
    })
}

/// Whether to generate objects, or the scripts to generate them of.
#[derive(FromPyObject)]
pub enum Traffic {
    Whether(bool),
    Scripts(Vec<String>),
}

pub fn objects(given: Option<Bound<PyAny>>, traffic: Option<Traffic>) -> Result<Option<Objects>> {
    let names = match traffic {
        None | Some(Traffic::Whether(false)) => None,
        Some(Traffic::Whether(true)) => Some(Vec::new()),
        Some(Traffic::Scripts(names)) => Some(names).filter(|names| !names.is_empty()),
    };
    Ok(match (given, names) {
        (None, None) => None,
        (Some(given), None) => Some(Objects::Given(scenario(&given)?)),
        (None, Some(names)) => {
            let scripts = words("traffic", &names)?;
            Some(Objects::Generated(Generator { scripts, ..Generator::default() }))
        }
        _ => Err(anyhow!("give a scenario or traffic, not both"))?,
    })
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Conditions>()
}
