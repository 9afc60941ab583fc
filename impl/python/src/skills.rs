//! A simulated vehicle that takes skills.

use std::path::PathBuf;

use fieldproof::fleet::Job;
use fieldproof::fleet::skills::{Server, Settings, Skill, SkillDrive};
use fieldproof::log::LOG;
use fieldproof::skills::{Line, Talk};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::conditions::{self, Conditions};
use crate::errors::Result;
use crate::farm::{Map, Params};
use crate::talk::{Conversation, Events, Talking};
use crate::values::{self, Table, plain, whole};
use crate::vehicle::{default_chunk, given_chunks, true_state};

/// The keywords `steps` and `until`.
type Bounds<'py> = Bound<'py, PyDict>;

/// A simulated vehicle for a planner above it, as `fieldproof skills` drives one.
///
/// It stands at home, or at `start`: x, y and yaw. Each skill returns its events as dicts, the last
/// being `skill_ended`, whose `result` also tells of a refusal. With `steps`, or with `until` and some
/// names of events, it returns earlier and the skill stays running. `close`, or leaving a `with`,
/// completes the `log`.
#[pyclass(module = "fieldproof", frozen)]
pub struct Skills(Conversation);

#[pymethods]
impl Skills {
    #[new]
    #[pyo3(signature = (
        map, *, params=None, conditions=None, start=None, scenario=None, speed_cap_mps=None,
        blocked_s=10.0, seed=0, log=None, force=false,
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        py: Python,
        map: &Map,
        params: Option<Params>,
        conditions: Option<Conditions>,
        start: Option<[f64; 3]>,
        scenario: Option<Bound<PyAny>>,
        speed_cap_mps: Option<f64>,
        blocked_s: f64,
        #[pyo3(from_py_with = whole)] seed: u64,
        log: Option<PathBuf>,
        force: bool,
    ) -> Result<Self> {
        map.check_outputs(&scenario, LOG.at(&log), force)?;
        let (params, conditions) = (map.params_or(params)?, conditions.unwrap_or_default());
        let settings = Settings { speed_cap_mps, blocked_s, grip: conditions.grip() };
        settings.check(&params)?;
        let scenario = scenario.as_ref().map(conditions::scenario).transpose()?;
        let pose = start.map(values::pose).transpose()?.unwrap_or(map.map.home.pose);
        let standing = Job::standing(&map.map.land, pose, &params)?;
        let job = Job { conditions: conditions.drawn(seed)?, seed, ..standing };
        let prices = conditions.prices(py, map, params, seed)?;
        let mut watch = map.log_of(&job, &params, log)?;
        let talking =
            Talking::try_new((map.map.clone(), prices, params), |(map, prices, params)| {
                let server = Server::new(map, prices.clone().into(), params, settings)?;
                let mut vehicle = SkillDrive::new(server, job, &mut watch)?;
                scenario.map(|file| vehicle.set_scenario(file.scenario)).transpose()?;
                anyhow::Ok(Some(Talk { vehicle, watch }))
            })?;
        Ok(Self(Conversation::new(talking)))
    }

    /// Drives to the entry of a field, or to "home".
    #[pyo3(signature = (place, *, speed_cap_mps=None, **bounds))]
    fn goto(
        &self,
        py: Python,
        place: String,
        speed_cap_mps: Option<f64>,
        bounds: Option<Bounds>,
    ) -> Events {
        self.request(py, Skill::Goto { place, speed_cap_mps }, bounds)
    }

    /// Drives to the entry of a field if need be, and then its loop.
    #[pyo3(signature = (field, *, speed_cap_mps=None, **bounds))]
    fn scout(
        &self,
        py: Python,
        field: String,
        speed_cap_mps: Option<f64>,
        bounds: Option<Bounds>,
    ) -> Events {
        self.request(py, Skill::Scout { field, speed_cap_mps }, bounds)
    }

    /// Drives home, and stops there.
    #[pyo3(signature = (*, speed_cap_mps=None, **bounds))]
    fn return_home(
        &self,
        py: Python,
        speed_cap_mps: Option<f64>,
        bounds: Option<Bounds>,
    ) -> Events {
        self.request(py, Skill::ReturnHome { speed_cap_mps }, bounds)
    }

    /// The skill `continue`: goes on with the driving skill that was stopped or blocked.
    #[pyo3(signature = (*, speed_cap_mps=None, **bounds))]
    fn resume(&self, py: Python, speed_cap_mps: Option<f64>, bounds: Option<Bounds>) -> Events {
        self.request(py, Skill::Continue { speed_cap_mps }, bounds)
    }

    /// Brakes along the path, and stands until so many seconds have passed.
    #[pyo3(signature = (seconds, **bounds))]
    fn wait(&self, py: Python, seconds: f64, bounds: Option<Bounds>) -> Events {
        self.request(py, Skill::Wait { seconds }, bounds)
    }

    /// Brakes along the path until the vehicle stands.
    fn stop(&self, py: Python) -> Events {
        self.request(py, Skill::Stop {}, None)
    }

    /// Lets the running skill go on: to its end, for `steps`, or `until` an event.
    #[pyo3(signature = (**bounds))]
    fn proceed(&self, py: Python, bounds: Option<Bounds>) -> Events {
        let line = bounded(bounds)?;
        self.0.carry_out(py, Line { until: line.until.or(Some(Vec::new())), ..line })
    }

    /// Takes one control step with some chunks, as `Drive.step` does. The event `verdicts` answers.
    fn propose(&self, py: Python, chunks: Vec<Bound<PyAny>>) -> Events {
        self.0.carry_out(py, Line { chunks: Some(given_chunks(&chunks, None)?), ..Line::default() })
    }

    /// Replaces the objects that the caller moves, as `{"kind": "bin", "x": 12, "y": -40}`.
    fn set_objects(&self, objects: &Bound<PyAny>) -> Events {
        let line = Line { objects: Some(values::given("objects", objects)?), ..Line::default() };
        self.0.carry_out(objects.py(), line)
    }

    /// Replaces the visits that later skills follow: a `Plan`, or a list in the same form.
    fn set_plan(&self, plan: &Bound<PyAny>) -> Events {
        let line = Line { plan: Some(conditions::visits(plan)?), ..Line::default() };
        self.0.carry_out(plan.py(), line)
    }

    /// See `Drive.observe`.
    fn observe<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        self.0.look(|vehicle| values::numbers(py, &vehicle.drive().observe()))?
    }

    /// The chunk that follows the path.
    fn default_chunk<'py>(&self, py: Python<'py>) -> Result<Table<'py>> {
        self.0.look(|vehicle| default_chunk(py, vehicle.drive()))
    }

    /// The true x, y and yaw of the rear axle, and the speed.
    #[getter]
    fn state(&self) -> Result<(f64, f64, f64, f64)> {
        self.0.look(|vehicle| true_state(vehicle.drive()))
    }

    /// Each object as it is now, those of the scenario first.
    #[getter]
    fn objects<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        self.0.look(|vehicle| plain(py, &vehicle.drive().traffic().objects()))?
    }

    /// Whether a skill is running.
    #[getter]
    fn is_busy(&self) -> Result<bool> {
        self.0.look(|vehicle| vehicle.is_busy())
    }

    /// A hash of each state so far.
    #[getter]
    fn digest(&self) -> Result<String> {
        self.0.look(|vehicle| format!("{:016x}", vehicle.drive().totals().digest))
    }

    /// Takes no more skills, and completes the log.
    fn close(&self) -> Result<()> {
        self.0.close()
    }

    fn __enter__(this: Bound<Self>) -> Bound<Self> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, _exception: Bound<PyAny>) -> Result<()> {
        self.close()
    }
}

impl Skills {
    fn request(&self, py: Python, skill: Skill, bounds: Option<Bounds>) -> Events {
        self.0.carry_out(py, Line { skill: Some(skill), ..bounded(bounds)? })
    }
}

/// A line that only says when it ends.
fn bounded(bounds: Option<Bounds>) -> Result<Line> {
    let Some(bounds) = bounds else { return Ok(Line::default()) };
    let mut keys = bounds.iter().map(|(key, _)| key.to_string());
    if let Some(other) = keys.find(|key| key != "steps" && key != "until") {
        Err(PyTypeError::new_err(format!("got an unexpected keyword argument {other:?}")))?;
    }
    Ok(Line::parse(&values::json("steps and until", &bounds)?)?)
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Skills>()
}
