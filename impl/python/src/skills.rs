//! A simulated vehicle that takes skills.

use fieldproof::description::Cost;
use fieldproof::fleet::skills::Skill;
use fieldproof::skills::Line;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::calls::long;
use crate::errors::Result;
use crate::farm::Map;
use crate::keywords::{Given, Keywords};
use crate::missions;
use crate::session::{Events, Exclusive, Owned};
use crate::values::{self, Table, plain};
use crate::vehicle::{default_chunk, given_chunks, true_state};

/// The keywords `steps` and `until`.
type Bounds<'py> = Bound<'py, PyDict>;

/// A simulated vehicle for a planner above it, as `fieldproof skills` drives one.
///
/// It stands at home, or at `start`: x, y and yaw. Each skill returns its events as dicts, the last
/// being `skill_ended`, whose `result` also tells of a refusal. With `steps`, or with `until` and some
/// names of events, it returns earlier and the skill stays running. `close`, or leaving a `with`,
/// completes the `log`. `speed_cap_mps` and `blocked_s` are as for the command, and `params`,
/// `conditions`, `scenario`, `seed` and `force` as for `run`.
#[pyclass(module = "fieldproof", frozen)]
pub struct Skills(Exclusive);

#[pymethods]
impl Skills {
    #[new]
    #[pyo3(signature = (map, **options))]
    fn new(py: Python, map: &Map, options: Option<Given>) -> Result<Self> {
        let accepted = ["params conditions start scenario speed_cap_mps blocked_s seed log force"];
        let keywords = Keywords::read("Skills", options, &accepted)?;
        let site = keywords.site(map)?;
        let Keywords { run, skills, conditions, scenario, .. } = keywords;
        skills.settings(&site.params, conditions.grip()?)?;
        let scenario = run.read_scenario(scenario)?;
        let world = long(py, move |_| site.under(conditions, skills.seed, Cost::Energy))?;
        let owned = Owned::try_new(world, |world| {
            let log = |job: &_| world.site.start_log(run.outputs.log.as_deref(), job);
            world.simulate(skills, scenario, log).map(Some)
        })?;
        Ok(Self(Exclusive::new(owned)))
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
        self.0.execute(py, Line { until: line.until.or(Some(Vec::new())), ..line })
    }

    /// Takes one control step with some chunks, as `Drive.step` does. The event `verdicts` answers.
    fn propose(&self, py: Python, chunks: Vec<Bound<PyAny>>) -> Events {
        self.0.execute(py, Line { chunks: Some(given_chunks(&chunks, None)?), ..Line::default() })
    }

    /// Replaces the objects that the caller moves, as `{"kind": "bin", "x": 12, "y": -40}`.
    fn set_objects(&self, objects: &Bound<PyAny>) -> Events {
        let line = Line { objects: Some(values::given("objects", objects)?), ..Line::default() };
        self.0.execute(objects.py(), line)
    }

    /// Replaces the visits that later skills follow: a `Plan`, or a list in the same form.
    fn set_plan(&self, plan: &Bound<PyAny>) -> Events {
        let line = Line { plan: Some(missions::visits(plan)?), ..Line::default() };
        self.0.execute(plan.py(), line)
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
        self.0.execute(py, Line { skill: Some(skill), ..bounded(bounds)? })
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
