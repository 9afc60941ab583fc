//! A Python callable as the fleet's policy.

use std::num::NonZero;
use std::sync::Arc;

use anyhow::{Context, anyhow};
use fieldproof::checked::action::Normalised;
use fieldproof::description::MAX_SLOTS;
use fieldproof::fleet::episodes::{Group, Layout};
use fieldproof::fleet::{self, ActionKind, Agent, BuiltIn, Chunk, Observation, Params};
use fieldproof::policy::PolicySource;
use numpy::{PyArray1, PyArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::calls::Caller;
use crate::errors::Result;
use crate::values::{self, integer, name, word, words};
use crate::vehicle::{chunk_table, read_chunks};

const DEFAULT_BATCH: usize = 64;

/// A callable that answers for a batch of vehicles, with what it observes and how it acts.
///
/// `act` gets a dict with a float32 array for each of `groups`, as from the vector environment, and
/// returns an array of two numbers for each row. The groups are by default all of the `action` but
/// the critic's. A batch has up to `batch` rows, in no fixed order. `act` runs on the thread that
/// called fieldproof, and an exception in it ends that call.
///
/// `propose` gets a list with what `Drive.observe` gives for each vehicle, and its `default_chunk`
/// under that key. It returns a list of chunks for each, and the action applies where none is accepted.
#[pyclass(module = "fieldproof", frozen, from_py_object)]
#[derive(Clone)]
pub struct Policy {
    act: Arc<Py<PyAny>>,
    propose: Option<Arc<Py<PyAny>>>,
    groups: Vec<Group>,
    action: ActionKind,
    batch: NonZero<usize>,
    name: String,
}

#[pymethods]
impl Policy {
    #[new]
    #[pyo3(signature = (act, *, propose=None, groups=None, action="residual", batch=64, name=None))]
    fn new(
        act: Bound<PyAny>,
        propose: Option<Bound<PyAny>>,
        groups: Option<Vec<String>>,
        action: &str,
        #[pyo3(from_py_with = integer)] batch: usize,
        name: Option<String>,
    ) -> Result<Self> {
        if !act.is_callable() {
            Err(PyTypeError::new_err("a policy is a callable, or the name of a built-in one"))?;
        }
        if propose.as_ref().is_some_and(|propose| !propose.is_callable()) {
            Err(PyTypeError::new_err("propose must be a callable"))?;
        }
        let action = word("action", action)?;
        let groups = groups_or_default(groups, action)?;
        if groups.contains(&Group::Critic) {
            Err(anyhow!("a policy cannot read the critic's group, which no vehicle has"))?;
        }
        let batch = NonZero::new(batch).filter(|_| batch <= MAX_SLOTS as usize);
        let batch = batch.with_context(|| format!("batch is from 1 to {MAX_SLOTS}"))?;
        let own = act.getattr_opt("__name__")?.unwrap_or(act.get_type().name()?.into_any());
        let name = name.unwrap_or_else(|| own.to_string());
        let propose = propose.map(|propose| propose.unbind().into());
        Ok(Self { act: act.unbind().into(), propose, groups, action, batch, name })
    }

    fn __getnewargs_ex__(&self, py: Python) -> PyResult<((Py<PyAny>,), Py<PyDict>)> {
        let arguments = PyDict::new(py);
        arguments.set_item("propose", self.propose.as_deref())?;
        arguments.set_item("groups", Vec::from_iter(self.groups.iter().map(name)))?;
        arguments.set_item("action", name(self.action))?;
        arguments.set_item("batch", self.batch)?;
        arguments.set_item("name", &self.name)?;
        Ok(((self.act.clone_ref(py),), arguments.unbind()))
    }
}

/// The groups of some names, or all that an actor may read.
pub fn groups_or_default(
    names: Option<Vec<String>>,
    action: ActionKind,
) -> anyhow::Result<Vec<Group>> {
    match names {
        Some(names) => words("groups", &names),
        None => Ok(Group::usual(action).into_iter().filter(|&it| it != Group::Critic).collect()),
    }
}

/// The shape and the layout of each observation group, which gets an array of its own.
pub struct GroupLayouts(Vec<(Group, Vec<usize>, Layout)>);

/// Each group with the shape and the values of its array.
pub struct GroupArrays(Vec<(Group, Vec<usize>, Vec<f32>)>);

impl GroupLayouts {
    pub fn new(groups: &[Group], params: &Params) -> anyhow::Result<Self> {
        Layout::new(groups, params)?;
        let alone =
            |&group: &Group| Ok((group, group.shape(params), Layout::new(&[group], params)?));
        groups.iter().map(alone).collect::<anyhow::Result<_>>().map(Self)
    }

    pub fn observe(&self, seen: &[Observation]) -> anyhow::Result<GroupArrays> {
        let observe = |(group, shape, layout): &(Group, Vec<usize>, Layout)| {
            let mut values = vec![0.0; seen.len() * layout.size()];
            let mut rows = seen.iter().zip(values.chunks_mut(layout.size().max(1)));
            rows.try_for_each(|(seen, row)| layout.write(seen, row))?;
            Ok((*group, [&[seen.len()], &shape[..]].concat(), values))
        };
        self.0.iter().map(observe).collect::<anyhow::Result<_>>().map(GroupArrays)
    }
}

impl GroupArrays {
    pub fn into_dict(self, py: Python) -> PyResult<Bound<PyDict>> {
        let array = |(group, shape, values)| {
            Ok((name(group), PyArray1::<f32>::from_vec(py, values).reshape::<Vec<usize>>(shape)?))
        };
        self.0.into_iter().map(array).collect::<PyResult<Vec<_>>>()?.into_py_dict(py)
    }
}

/// A policy as an argument: the name of a built-in one, a [`Policy`], or any callable.
pub enum AnyPolicy {
    BuiltIn(BuiltIn),
    Python(Policy, GroupLayouts),
}

impl AnyPolicy {
    pub fn new(given: Bound<PyAny>, params: &Params) -> Result<Self> {
        if let Ok(name) = given.extract::<&str>() {
            return Ok(Self::BuiltIn(word("policy", name)?));
        }
        let policy = match given.extract::<Policy>() {
            Ok(policy) => policy,
            Err(_) => Policy::new(given, None, None, "residual", DEFAULT_BATCH, None)?,
        };
        let layouts = GroupLayouts::new(&policy.groups, params)?;
        Ok(Self::Python(policy, layouts))
    }

    pub fn name(&self) -> String {
        match self {
            Self::BuiltIn(built_in) => name(built_in),
            Self::Python(policy, _) => policy.name.clone(),
        }
    }

    pub fn source(&self) -> PolicySource {
        if let Self::BuiltIn(it) = *self { PolicySource::BuiltIn(it) } else { PolicySource::Caller }
    }

    /// How many vehicles a thread should drive in turn.
    pub fn slots(&self) -> NonZero<usize> {
        if let Self::Python(policy, _) = self { policy.batch } else { NonZero::<usize>::MIN }
    }
}

/// A policy that gives up when its caller stops.
pub struct Stoppable<'a>(pub &'a AnyPolicy, pub &'a Caller<'a>);

impl fleet::Policy for Stoppable<'_> {
    fn act(&self, agents: &mut [Agent], actions: &mut [Normalised]) {
        let (policy, layouts) = match self.0 {
            AnyPolicy::BuiltIn(built_in) => return built_in.act(agents, actions),
            AnyPolicy::Python(..) if self.has_given_up() => return,
            AnyPolicy::Python(policy, layouts) => (policy, layouts),
        };
        let seen = Vec::from_iter(agents.iter().map(|agent| agent.observation));
        let (act, observed, count) = (policy.act.clone(), layouts.observe(&seen), seen.len());
        let answer = self.1.ask(move |py| {
            let answer = act.bind(py).call1((observed?.into_dict(py)?,))?;
            let rows = values::rows::<2>("the policy's actions", &answer)?;
            if rows.len() != count {
                Err(anyhow!("the policy gave {} actions for {count} vehicles", rows.len()))?;
            }
            Ok(rows)
        });
        for (action, [curvature, speed]) in actions.iter_mut().zip(answer.unwrap_or_default()) {
            *action = Normalised { curvature, speed };
        }
    }

    fn propose(&self, agents: &mut [Agent], chunks: &mut [Vec<Chunk>]) {
        let propose = match self.0 {
            AnyPolicy::BuiltIn(built_in) => return built_in.propose(agents, chunks),
            AnyPolicy::Python(policy, _) => policy.propose.clone(),
        };
        let Some(propose) = propose.filter(|_| !self.has_given_up()) else { return };
        let seen = Vec::from_iter(agents.iter().map(|it| it.observation.for_chunks()));
        let seen = values::json_with_floats(&seen);
        let defaults = Vec::from_iter(agents.iter().map(|it| it.observation.default_chunk()));
        let answer = self.1.ask(move |py| ask_for_chunks(propose.bind(py), &seen?, &defaults));
        chunks.iter_mut().zip(answer.unwrap_or_default()).for_each(|(own, given)| *own = given);
    }

    fn kind(&self) -> ActionKind {
        match self.0 {
            AnyPolicy::BuiltIn(built_in) => built_in.kind(),
            AnyPolicy::Python(policy, _) => policy.action,
        }
    }

    fn has_given_up(&self) -> bool {
        self.1.has_stopped()
    }
}

fn ask_for_chunks(
    propose: &Bound<PyAny>,
    seen: &str,
    defaults: &[Chunk],
) -> Result<Vec<Vec<Chunk>>> {
    let (py, count) = (propose.py(), defaults.len());
    let seen = values::loads(py, seen)?;
    for (observation, chunk) in seen.try_iter()?.zip(defaults) {
        observation?.set_item("default_chunk", chunk_table(py, chunk))?;
    }
    let lists: Vec<Vec<Bound<PyAny>>> = propose.call1((seen,))?.extract()?;
    if lists.len() != count {
        Err(anyhow!("propose gave {} lists of chunks for {count} vehicles", lists.len()))?;
    }
    lists.iter().map(|tables| read_chunks(tables, None)).collect()
}
