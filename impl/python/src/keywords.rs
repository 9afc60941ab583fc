//! The keyword arguments that several calls share, as the options of `fieldproof::description`.
//!
//! One that is not given keeps its default from there. The stubs list those of each call.

use std::num::NonZero;

use anyhow::{Context, anyhow};
use fieldproof::description::{ConditionOptions, RunOptions, SkillOptions, TimedFault};
use fieldproof::drive::ScenarioFile;
use fieldproof::fleet::traffic::Script;
use fieldproof::world::Site;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::conditions::Conditions;
use crate::errors::Result;
use crate::farm::{Map, Params};
use crate::values::{integer, json, pose, word, words};

/// What PyO3 gives for `**options`.
pub type Kwargs<'py> = Bound<'py, PyDict>;

/// The keywords of each call that puts a policy behind the chain.
pub const CHAIN_KEYWORDS: &str = "params gain unshielded_baseline unguarded_baseline";

/// The values of a call's keywords.
#[derive(Default)]
pub struct Keywords<'py> {
    pub run: RunOptions,
    pub skills: SkillOptions,
    pub conditions: ConditionOptions,
    pub params: Option<Params>,
    pub plan: Option<Bound<'py, PyAny>>,
    pub policy: Option<Bound<'py, PyAny>>,
    /// A scenario that was given as a dict. A file is in `run`.
    pub scenario: Option<ScenarioFile>,
    pub each_field: bool,
    pub threads: Option<NonZero<u8>>,
    pub force: bool,
}

impl<'py> Keywords<'py> {
    /// Reads the keywords of a call. `accepted` has the names that it takes, with spaces between.
    pub fn read(call: &str, given: Option<Kwargs<'py>>, accepted: &[&str]) -> Result<Self> {
        let mut keywords = Self::default();
        for (name, value) in given.into_iter().flatten() {
            let name = name.to_string();
            if !accepted.iter().flat_map(|names| names.split(' ')).any(|known| known == name) {
                let message = format!("{call}() got an unexpected keyword argument '{name}'");
                Err(PyTypeError::new_err(message))?;
            }
            keywords.set(&name, &value).map_err(PyErr::from).inspect_err(|cause| {
                _ = cause.add_note(value.py(), format!("while processing '{name}'"));
            })?;
        }
        keywords.run.check()?;
        keywords.skills.seed = keywords.run.seed;
        Ok(keywords)
    }

    fn set(&mut self, name: &str, value: &Bound<'py, PyAny>) -> Result<()> {
        let Self { run, skills, .. } = self;
        match name {
            "conditions" => {
                self.conditions = take::<Option<Conditions>>(value)?.unwrap_or_default().0
            }
            "params" => self.params = take(value)?,
            "plan" => self.plan = take(value)?,
            "policy" => self.policy = take(value)?,
            "each_field" => self.each_field = take(value)?,
            "threads" => self.threads = integer(value)?,
            "force" => self.force = take(value)?,
            "gain" => run.gain = take(value)?,
            "unshielded_baseline" => run.baseline.unshielded = take(value)?,
            "unguarded_baseline" => run.baseline.unguarded = take(value)?,
            "fault" => run.fault = take::<Option<_>>(value)?.map(fault).transpose()?,
            "scenario" => match take(value) {
                Ok(file) => run.scenario = file,
                Err(_) => self.scenario = Some(ScenarioFile::parse(name, &json(name, value)?)?),
            },
            "traffic" => run.traffic = scripts(take(value)?)?,
            "seed" => run.seed = integer(value)?,
            "repeat" => run.repeat = integer(value)?,
            "log" => run.outputs.log = take(value)?,
            "trace" => run.outputs.trace = take(value)?,
            "svg" => run.outputs.svg = take(value)?,
            "start" => skills.start = take::<Option<_>>(value)?.map(pose).transpose()?,
            "speed_cap_mps" => skills.speed_cap_mps = take(value)?,
            "blocked_s" => skills.blocked_s = take(value)?,
            _ => Err(anyhow!("no call takes {name}"))?,
        }
        Ok(())
    }

    /// The site to drive on, if each output may be written.
    pub fn site(&self, map: &Map) -> anyhow::Result<Site> {
        map.0.farm.check_outputs(&[&self.run.scenario], self.run.files(), self.force)?;
        map.site(self.params)
    }
}

fn take<'py, T: FromPyObjectOwned<'py>>(value: &Bound<'py, PyAny>) -> PyResult<T> {
    value.extract::<T>().map_err(Into::into)
}

fn fault((kind, time_s): (String, f64)) -> anyhow::Result<TimedFault> {
    Ok(TimedFault { kind: word("its kind", &kind.replace('-', "_")).context("fault")?, time_s })
}

/// Whether to generate objects, or the scripts to generate them of.
#[derive(FromPyObject)]
enum Traffic {
    Whether(bool),
    Scripts(Vec<String>),
}

fn scripts(traffic: Option<Traffic>) -> anyhow::Result<Option<Vec<Script>>> {
    Ok(match traffic {
        Some(Traffic::Whether(true)) => Some(Vec::new()),
        Some(Traffic::Scripts(names)) if !names.is_empty() => Some(words("traffic", &names)?),
        _ => None,
    })
}
