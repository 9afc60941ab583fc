//! One mission, step by step.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use fieldproof::checked::action::Normalised;
use fieldproof::drive::Run;
use fieldproof::fleet::{self, ActionKind, Hindrance, Proposal, Score, Slot, Wish};
use fieldproof::log::{LOG, Log};
use fieldproof::map;
use fieldproof::sim::Object;
use fieldproof::sim::params::within;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::caller::attended;
use crate::conditions::{self, Conditions, Fields, Traffic};
use crate::errors::Result;
use crate::farm::{Map, Params};
use crate::policy::{Observer, groups_or_usual};
use crate::values::{self, Table, name, plain, whole, word};
use crate::vehicle::{default_chunk, given_chunks, over, true_state};

type Going<'a> = Option<fleet::Drive<'a>>;

self_cell::self_cell!(
    struct Owned {
        owner: (Arc<map::Map>, fleet::Params),
        #[covariant]
        dependent: Going,
    }
);

/// A vehicle on a mission, whose control steps the caller takes.
///
/// The arguments are those of `run`, and with the same actions it drives the same bits. `action` is
/// "residual" or "flat". The mission's end completes the `log`, as does `close` or leaving a `with`.
#[pyclass(module = "fieldproof")]
pub struct Drive {
    going: Owned,
    action: ActionKind,
    /// A class must be `Sync`. Only `&mut self` reaches the log, so it is never locked.
    log: Mutex<Option<Log>>,
    score: Option<Score>,
}

#[pymethods]
impl Drive {
    #[new]
    #[pyo3(signature = (
        map, fields=None, *, plan=None, params=None, conditions=None, action="residual", gain=1.0,
        unshielded_baseline=false, unguarded_baseline=false,
        fault=None, scenario=None, traffic=None, seed=0, log=None, force=false,
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        py: Python,
        map: &Map,
        fields: Option<Fields>,
        plan: Option<Bound<PyAny>>,
        params: Option<Params>,
        conditions: Option<Conditions>,
        action: &str,
        gain: f64,
        unshielded_baseline: bool,
        unguarded_baseline: bool,
        fault: Option<(String, f64)>,
        scenario: Option<Bound<PyAny>>,
        traffic: Option<Traffic>,
        #[pyo3(from_py_with = whole)] seed: u64,
        log: Option<PathBuf>,
        force: bool,
    ) -> Result<Self> {
        within("gain", gain, 0.0..=1.0)?;
        map.check_outputs(&scenario, LOG.at(&log), force)?;
        let (params, conditions) = (map.params_or(params)?, conditions.unwrap_or_default());
        let (request, action) =
            (conditions::request(&map.map, fields, plan)?, word("action", action)?);
        let objects = conditions::objects(scenario, traffic)?;
        let run = Run {
            conditions: conditions.drawn(seed)?,
            grip: conditions.grip(),
            gain,
            stages: conditions::stages(unshielded_baseline, unguarded_baseline),
            fault: conditions::fault(fault)?,
            objects: objects.as_ref(),
            seed,
            ..Run::new(&map.map, &params)
        };
        let prices = conditions.prices(py, map, params, seed)?;
        let job = attended(py, None, |_| run.first_job(&prices, &request))?;
        let mut log = map.log_of(&job, &params, log)?;
        let going = Owned::try_new((map.map.clone(), params), |(map, params)| {
            anyhow::Ok(Some(Slot::new(&map.land, params)?.start(job, &mut log)?))
        })?;
        Ok(Self { going, action, log: log.into(), score: None })
    }

    /// Takes one control step, and gives the command with the shield's verdict, the verdict on each
    /// chunk, the reward and any ending.
    ///
    /// The first accepted of `chunks` drives; else the `action`, and with none the reference driver.
    /// A chunk has a row of `arc_m`, `offset_m` and `speed_mps` for each station, and is late after the
    /// mission time `deadline_s`. `speed_cap_mps` slows the final command, and `stop` brakes.
    #[pyo3(signature = (action=None, *, chunks=None, deadline_s=None, speed_cap_mps=None, stop=false))]
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        action: Option<[f64; 2]>,
        chunks: Option<Vec<Bound<PyAny>>>,
        deadline_s: Option<f64>,
        speed_cap_mps: Option<f64>,
        stop: bool,
    ) -> Result<Bound<'py, PyDict>> {
        let chunks = &given_chunks(&chunks.unwrap_or_default(), deadline_s)?;
        let (kind, log) = (self.action, self.log.get_mut().map_err(|_| over())?);
        let mut paid = (Paid(None), log.take());
        let stepped = self.going.with_dependent_mut(|_, going| {
            let drive = going.as_mut()?;
            let action = action.map(|[curvature, speed]| Normalised { curvature, speed });
            let wish = action.map_or(Wish::FOLLOW, |it| drive.wish_for(kind, it, &mut paid));
            let proposal = if stop { Proposal::Stop } else { wish.proposal };
            let wish = Wish { proposal, cap_mps: speed_cap_mps.unwrap_or(wish.cap_mps), chunks };
            let (decision, progress) = drive.step_with(&wish, &mut paid);
            let verdicts = drive.verdicts().to_vec();
            self.score = progress.ending.and_then(|ending| Some(going.take()?.finish(ending).0));
            Some((decision, progress, verdicts))
        });
        *log = paid.1;
        let (decision, progress, verdicts) = stepped.ok_or_else(over)?;
        log.as_ref().map(Log::check).transpose()?;
        log.take_if(|_| progress.ending.is_some()).map(Log::finish).transpose()?;

        let step = PyDict::new(py);
        step.set_item("curvature", decision.command.curvature)?;
        step.set_item("speed", decision.command.speed)?;
        step.set_item("intervened", decision.intervened())?;
        step.set_item("hindrance", decision.hindrance().map(Hindrance::name))?;
        step.set_item("violated", decision.safe.violated)?;
        step.set_item("verdicts", values::numbers(py, &verdicts)?)?;
        step.set_item("cross_track_m", progress.projection.cross_track_m)?;
        step.set_item("reward", paid.0.0)?;
        step.set_item("ending", progress.ending.map(name))?;
        Ok(step)
    }

    /// What a model needs to propose chunks: the state, the scan, the place on the path and the
    /// corridor ahead.
    fn observe<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        values::numbers(py, &self.drive()?.observe())
    }

    /// What a `Policy` of these groups would get, as a batch of one.
    #[pyo3(signature = (groups=None))]
    fn observe_groups<'py>(
        &self,
        py: Python<'py>,
        groups: Option<Vec<String>>,
    ) -> Result<Bound<'py, PyDict>> {
        let groups = groups_or_usual(groups, self.action)?;
        let observer = Observer::new(&groups, &self.going.borrow_owner().1)?;
        Ok(observer.observe(&[self.drive()?.observation()])?.into_dict(py)?)
    }

    /// The chunk that follows the path.
    fn default_chunk<'py>(&self, py: Python<'py>) -> Result<Table<'py>> {
        Ok(default_chunk(py, self.drive()?))
    }

    /// Replaces the objects that the caller moves, as `{"kind": "bin", "x": 12, "y": -40}`.
    fn set_objects(&mut self, objects: &Bound<PyAny>) -> Result<()> {
        let rows: Vec<Object> = values::given("objects", objects)?;
        self.going.with_dependent_mut(|_, going| {
            Ok(going.as_mut().ok_or_else(over)?.set_objects(&rows)?)
        })
    }

    /// Each object as it is now, those of the scenario first.
    #[getter]
    fn objects<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        plain(py, &self.drive()?.traffic().objects())
    }

    /// The true x, y and yaw of the rear axle, and the speed.
    #[getter]
    fn state(&self) -> Result<(f64, f64, f64, f64)> {
        Ok(true_state(self.drive()?))
    }

    /// The totals, as of a mission of `run`, once it has ended. Until then it is None.
    #[getter]
    fn score<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        plain(py, &self.score)
    }

    /// Gives the mission up, and completes the log.
    fn close(&mut self) -> Result<()> {
        self.going.with_dependent_mut(|_, going| *going = None);
        Ok(self.log.get_mut().map_err(|_| over())?.take().map_or(Ok(()), Log::finish)?)
    }

    fn __enter__(this: Bound<Self>) -> Bound<Self> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&mut self, _exception: Bound<PyAny>) -> Result<()> {
        self.close()
    }
}

impl Drive {
    fn drive(&self) -> anyhow::Result<&fleet::Drive<'_>> {
        self.going.borrow_dependent().as_ref().ok_or_else(over)
    }
}

/// Keeps the reward of a step, unless a guard refused it.
struct Paid(Option<f64>);

impl fleet::Watch for Paid {
    fn step(&mut self, step: &fleet::Step) {
        self.0 = step.pay.ok().map(|pay| pay.total);
    }
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Drive>()
}
