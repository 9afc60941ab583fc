//! One mission, step by step.

use std::sync::Mutex;

use fieldproof::checked::action::Normalised;
use fieldproof::fleet::{self, ActionKind, BuiltIn, ControlRequest, Proposal, Score, Slot};
use fieldproof::log::Log;
use fieldproof::policy::PolicySource;
use fieldproof::sim::Object;
use fieldproof::world::Site;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::calls::stoppable;
use crate::errors::Result;
use crate::farm::Map;
use crate::keywords::{CHAIN_KEYWORDS, Keywords, Kwargs};
use crate::missions::{Fields, prepare};
use crate::policy::{GroupLayouts, groups_or_default};
use crate::values::{self, Table, name, to_python, word};
use crate::vehicle::{chunk_table, drive_is_over, read_chunks, true_state};

type Running<'a> = Option<fleet::Drive<'a>>;

self_cell::self_cell!(
    struct Owned {
        owner: Site,
        #[covariant]
        dependent: Running,
    }
);

/// A vehicle on a mission, whose control steps the caller takes.
///
/// It takes the keywords of `run` for one mission without a policy, a trace or a picture, and with
/// the same actions it drives the same bits. `action` is "residual" or "flat". The mission's end
/// completes the `log`, as does `close` or leaving a `with`.
#[pyclass(module = "fieldproof")]
pub struct Drive {
    running: Owned,
    action: ActionKind,
    /// A class must be `Sync`. Only `&mut self` reaches the log, so it is never locked.
    log: Mutex<Option<Log>>,
    score: Option<Score>,
}

#[pymethods]
impl Drive {
    #[new]
    #[pyo3(signature = (map, fields=None, *, action="residual", **options))]
    fn new(
        py: Python,
        map: &Map,
        fields: Option<Fields>,
        action: &str,
        options: Option<Kwargs>,
    ) -> Result<Self> {
        let accepted = [CHAIN_KEYWORDS, "plan conditions fault scenario traffic seed log force"];
        let mut keywords = Keywords::read("Drive", options, &accepted)?;
        keywords.run.policy = PolicySource::Caller;
        let (site, action) = (keywords.site(map)?, word("action", action)?);
        let prepared = prepare(py, site.clone(), fields, keywords)?;
        let (run, edge_costs) = (prepared.run(&BuiltIn::Zero)?, &prepared.world.edge_costs);
        let job = stoppable(py, None, |_| run.first_job(edge_costs, &prepared.requests[0]))?;
        let mut log = site.start_log(prepared.options.outputs.log.as_deref(), &job)?;
        let running = Owned::try_new(site, |Site { map, params, .. }| {
            anyhow::Ok(Some(Slot::new(&map.land, params)?.start(job, &mut log)?))
        })?;
        Ok(Self { running, action, log: log.into(), score: None })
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
        let chunks = &read_chunks(&chunks.unwrap_or_default(), deadline_s)?;
        let (kind, log) = (self.action, self.log.get_mut().map_err(|_| drive_is_over())?);
        let mut observers = (LastReward(None), log.take());
        let stepped = self.running.with_dependent_mut(|_, running| {
            let drive = running.as_mut()?;
            let action = action.map(|[curvature, speed]| Normalised { curvature, speed });
            let asked = action.map(|action| drive.request_for(kind, action, &mut observers));
            let mut request = ControlRequest { chunks, ..asked.unwrap_or(ControlRequest::FOLLOW) };
            request.proposal = if stop { Proposal::Stop } else { request.proposal };
            request.cap_mps = speed_cap_mps.unwrap_or(request.cap_mps);
            let (decision, progress) = drive.step_with(&request, &mut observers);
            let verdicts = drive.verdicts().to_vec();
            self.score = progress.ending.and_then(|ending| Some(running.take()?.finish(ending).0));
            Some((decision, progress, verdicts))
        });
        *log = observers.1;
        let (decision, progress, verdicts) = stepped.ok_or_else(drive_is_over)?;
        log.as_ref().map(Log::check).transpose()?;
        log.take_if(|_| progress.ending.is_some()).map(Log::finish).transpose()?;

        let step = PyDict::new(py);
        step.set_item("curvature", decision.command.curvature)?;
        step.set_item("speed", decision.command.speed)?;
        step.set_item("intervened", decision.intervened())?;
        step.set_item("hindrance", decision.hindrance().map(fleet::Hindrance::name))?;
        step.set_item("violated", decision.safe.violated)?;
        step.set_item("verdicts", values::numbers(py, &verdicts)?)?;
        step.set_item("cross_track_m", progress.projection.cross_track_m)?;
        step.set_item("reward", observers.0.0)?;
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
        let groups = groups_or_default(groups, self.action)?;
        let layouts = GroupLayouts::new(&groups, &self.running.borrow_owner().params)?;
        Ok(layouts.observe(&[self.drive()?.observation()])?.into_dict(py)?)
    }

    /// The chunk that follows the path.
    fn default_chunk<'py>(&self, py: Python<'py>) -> Result<Table<'py>> {
        Ok(chunk_table(py, &self.drive()?.default_chunk()))
    }

    /// Replaces the objects that the caller moves, as `{"kind": "bin", "x": 12, "y": -40}`.
    fn set_objects(&mut self, objects: &Bound<PyAny>) -> Result<()> {
        let rows: Vec<Object> = values::from_python("objects", objects)?;
        self.running.with_dependent_mut(|_, running| {
            Ok(running.as_mut().ok_or_else(drive_is_over)?.set_objects(&rows)?)
        })
    }

    /// Each object as it is now, those of the scenario first.
    #[getter]
    fn objects<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        to_python(py, &self.drive()?.traffic().objects())
    }

    /// The true x, y and yaw of the rear axle, and the speed.
    #[getter]
    fn state(&self) -> Result<(f64, f64, f64, f64)> {
        Ok(true_state(self.drive()?))
    }

    /// The mission's totals as `run` reports them, or None until it has ended.
    #[getter]
    fn score<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        to_python(py, &self.score)
    }

    /// Gives the mission up, and completes the log.
    fn close(&mut self) -> Result<()> {
        self.running.with_dependent_mut(|_, running| *running = None);
        Ok(self.log.get_mut().map_err(|_| drive_is_over())?.take().map_or(Ok(()), Log::finish)?)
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
        self.running.borrow_dependent().as_ref().ok_or_else(drive_is_over)
    }
}

/// Keeps the reward of a step, unless a guard refused it.
struct LastReward(Option<f64>);

impl fleet::DriveObserver for LastReward {
    fn step(&mut self, step: &fleet::Step) {
        self.0 = step.reward.ok().map(|reward| reward.total);
    }
}
