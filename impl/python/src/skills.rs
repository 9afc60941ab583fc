//! A simulated vehicle that takes skills.

use std::num::NonZero;
use std::sync::{Mutex, MutexGuard};

use anyhow::{anyhow, ensure};
use fieldproof::description::Cost;
use fieldproof::fleet::skills::{Skill, SkillDrive};
use fieldproof::log::Log;
use fieldproof::skills::{Line, Listener, Reply, Session};
use fieldproof::world::World;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::calls::{Caller, long, stoppable};
use crate::errors::Result;
use crate::farm::Map;
use crate::keywords::{Keywords, Kwargs};
use crate::missions;
use crate::values::{self, Table, to_python};
use crate::vehicle::{chunk_table, drive_is_over, read_chunks, true_state};

type Events = Result<Py<PyAny>>;
type UntilClosed<'a> = Option<Session<'a, Option<Log>>>;

self_cell::self_cell!(
    struct Owned {
        owner: World,
        #[covariant]
        dependent: UntilClosed,
    }
);

struct State {
    owned: Owned,
    /// The replies that no call has returned yet.
    pending: Vec<serde_json::Value>,
}

/// A simulated vehicle for a planner above it, as `fieldproof skills` drives one.
///
/// It stands at home, or at `start`: x, y and yaw. Each skill returns its events as dicts, the last
/// being `skill_ended`, whose `result` also tells of a refusal. With `steps`, or with `until` and some
/// names of events, it returns earlier and the skill stays running. `close`, or leaving a `with`,
/// completes the `log`. `speed_cap_mps` and `blocked_s` are as for the command, and `params`,
/// `conditions`, `scenario`, `seed` and `force` as for `run`.
#[pyclass(module = "fieldproof", frozen)]
pub struct Skills(Mutex<State>);

#[pymethods]
impl Skills {
    #[new]
    #[pyo3(signature = (map, **options))]
    fn new(py: Python, map: &Map, options: Option<Kwargs>) -> Result<Self> {
        let accepted = ["params conditions start scenario speed_cap_mps blocked_s seed log force"];
        let keywords = Keywords::read("Skills", options, &accepted)?;
        let site = keywords.site(map)?;
        let Keywords { run, skills, conditions, scenario, .. } = keywords;
        skills.settings(&site.params, conditions.grip()?)?;
        let scenario = run.read_scenario(scenario)?;
        let world = long(py, move || site.under(conditions, skills.seed, Cost::Energy))?;
        let owned = Owned::try_new(world, |world| {
            let log = |job: &_| world.site.start_log(run.outputs.log.as_deref(), job);
            world.simulate(skills, scenario, log).map(Some)
        })?;
        Ok(Self(State { owned, pending: Vec::new() }.into()))
    }

    /// Drives to the entry of a field, or to "home".
    #[pyo3(signature = (place, *, speed_cap_mps=None, **bounds))]
    fn goto(
        &self,
        py: Python,
        place: String,
        speed_cap_mps: Option<f64>,
        bounds: Option<Kwargs>,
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
        bounds: Option<Kwargs>,
    ) -> Events {
        self.request(py, Skill::Scout { field, speed_cap_mps }, bounds)
    }

    /// Drives home, and stops there.
    #[pyo3(signature = (*, speed_cap_mps=None, **bounds))]
    fn return_home(
        &self,
        py: Python,
        speed_cap_mps: Option<f64>,
        bounds: Option<Kwargs>,
    ) -> Events {
        self.request(py, Skill::ReturnHome { speed_cap_mps }, bounds)
    }

    /// The skill `continue`: goes on with the driving skill that was stopped or blocked.
    #[pyo3(signature = (*, speed_cap_mps=None, **bounds))]
    fn resume(&self, py: Python, speed_cap_mps: Option<f64>, bounds: Option<Kwargs>) -> Events {
        self.request(py, Skill::Continue { speed_cap_mps }, bounds)
    }

    /// Brakes along the path, and stands until so many seconds have passed.
    #[pyo3(signature = (seconds, **bounds))]
    fn wait(&self, py: Python, seconds: f64, bounds: Option<Kwargs>) -> Events {
        self.request(py, Skill::Wait { seconds }, bounds)
    }

    /// Brakes along the path until the vehicle stands.
    fn stop(&self, py: Python) -> Events {
        self.request(py, Skill::Stop {}, None)
    }

    /// Lets the running skill go on: to its end, for `steps`, or `until` an event.
    #[pyo3(signature = (**bounds))]
    fn proceed(&self, py: Python, bounds: Option<Kwargs>) -> Events {
        let line = bounded(bounds)?;
        self.execute(py, Line { until: line.until.or(Some(Vec::new())), ..line })
    }

    /// Takes one control step with some chunks, as `Drive.step` does. The event `verdicts` answers.
    fn propose(&self, py: Python, chunks: Vec<Bound<PyAny>>) -> Events {
        self.execute(py, Line { chunks: Some(read_chunks(&chunks, None)?), ..Line::default() })
    }

    /// Replaces the objects that the caller moves, as `{"kind": "bin", "x": 12, "y": -40}`.
    fn set_objects(&self, objects: &Bound<PyAny>) -> Events {
        let line =
            Line { objects: Some(values::from_python("objects", objects)?), ..Line::default() };
        self.execute(objects.py(), line)
    }

    /// Replaces the visits that later skills follow: a `Plan`, or a list in the same form.
    fn set_plan(&self, plan: &Bound<PyAny>) -> Events {
        let line = Line { plan: Some(missions::visits(plan)?), ..Line::default() };
        self.execute(plan.py(), line)
    }

    /// What a model needs to propose chunks, as `Drive.observe` gives it.
    fn observe<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        self.inspect(|vehicle| values::numbers(py, &vehicle.drive().observe()))?
    }

    /// The chunk that follows the path.
    fn default_chunk<'py>(&self, py: Python<'py>) -> Result<Table<'py>> {
        self.inspect(|vehicle| chunk_table(py, &vehicle.drive().default_chunk()))
    }

    /// The true x, y and yaw of the rear axle, and the speed.
    #[getter]
    fn state(&self) -> Result<(f64, f64, f64, f64)> {
        self.inspect(|vehicle| true_state(vehicle.drive()))
    }

    /// Each object as it is now, those of the scenario first.
    #[getter]
    fn objects<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        self.inspect(|vehicle| to_python(py, &vehicle.drive().traffic().objects()))?
    }

    /// Whether a skill is running.
    #[getter]
    fn is_busy(&self) -> Result<bool> {
        self.inspect(|vehicle| vehicle.is_busy())
    }

    /// A hash of all the vehicle's states so far.
    #[getter]
    fn digest(&self) -> Result<String> {
        self.inspect(|vehicle| format!("{:016x}", vehicle.drive().totals().digest))
    }

    /// Takes no more skills, and completes the log.
    fn close(&self) -> Result<()> {
        let log = self.lock()?.owned.with_dependent_mut(|_, session| session.take()?.observer);
        Ok(log.map_or(Ok(()), Log::finish)?)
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
    fn request(&self, py: Python, skill: Skill, bounds: Option<Kwargs>) -> Events {
        self.execute(py, Line { skill: Some(skill), ..bounded(bounds)? })
    }

    fn execute(&self, py: Python, line: Line) -> Events {
        let State { owned, pending } = &mut *self.lock()?;
        stoppable(py, Some(NonZero::<u8>::MIN), |caller| {
            owned.with_dependent_mut(|_, session| {
                let session = session.as_mut().ok_or_else(drive_is_over)?;
                session.execute(line, &mut Collector(pending, caller))?;
                session.observer.as_ref().map_or(Ok(()), Log::check)
            })
        })?;
        Ok(to_python(py, &std::mem::take(pending))?.unbind())
    }

    fn inspect<T>(&self, read: impl FnOnce(&SkillDrive) -> T) -> Result<T> {
        let state = self.lock()?;
        Ok(read(&state.owned.borrow_dependent().as_ref().ok_or_else(drive_is_over)?.vehicle))
    }

    /// Refuses a second caller and does not wait, since the first may need the GIL.
    fn lock(&self) -> anyhow::Result<MutexGuard<'_, State>> {
        self.0.try_lock().map_err(|_| anyhow!("another call is using this vehicle"))
    }
}

struct Collector<'a>(&'a mut Vec<serde_json::Value>, &'a Caller<'a>);

impl Listener for Collector<'_> {
    fn receive(&mut self, reply: &Reply) -> anyhow::Result<()> {
        self.0.push(serde_json::to_value(reply)?);
        Ok(())
    }

    fn before_step(&mut self) -> anyhow::Result<()> {
        ensure!(!self.1.has_stopped(), "interrupted");
        Ok(())
    }
}

/// A request with only the keywords `steps` and `until`, which say when a call returns.
fn bounded(bounds: Option<Kwargs>) -> Result<Line> {
    let Some(bounds) = bounds else { return Ok(Line::default()) };
    let mut keys = bounds.iter().map(|(key, _)| key.to_string());
    if let Some(other) = keys.find(|key| key != "steps" && key != "until") {
        Err(PyTypeError::new_err(format!("got an unexpected keyword argument {other:?}")))?;
    }
    Ok(Line::parse(&values::json("steps and until", &bounds)?)?)
}
