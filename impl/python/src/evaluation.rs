//! The evaluator, whole or in shards.

use std::num::NonZero;
use std::sync::Arc;

use anyhow::Context;
use fieldproof::drive;
use fieldproof::evaluation::{Report, shards};
use fieldproof::fleet::{self, evaluation};
use fieldproof::map;
use fieldproof::route::Grip;
use pyo3::prelude::*;

use crate::caller::attended;
use crate::calls::long;
use crate::conditions::stages;
use crate::errors::Result;
use crate::farm::{Map, Params};
use crate::policy::{Asked, Given};
use crate::values::{plain, whole, word};

type Priced<'a> = evaluation::Evaluator<'a>;

self_cell::self_cell!(
    struct Owned {
        owner: (Arc<map::Map>, fleet::Params),
        #[covariant]
        dependent: Priced,
    }
);

/// A priced farm on which policies are judged, as by `fieldproof evaluate`.
///
/// `gain` is the policy's in the suite and among objects; the protocol has its own. `only` is
/// "protocol", "suite" or "safety", and `missions` takes the first so many of each part.
#[pyclass(module = "fieldproof", frozen)]
pub struct Evaluator {
    priced: Arc<Owned>,
    is_synthetic: bool,
}

/// What an `Evaluator` found.
#[pyclass(module = "fieldproof", frozen)]
pub struct Evaluation {
    map: Arc<map::Map>,
    is_synthetic: bool,
    policy: String,
    found: evaluation::Evaluation,
}

#[pymethods]
impl Evaluator {
    #[new]
    #[pyo3(signature = (
        map, *, params=None, gain=1.0, unshielded_baseline=false, unguarded_baseline=false,
        only=None, missions=None, seed=0,
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        py: Python,
        map: &Map,
        params: Option<Params>,
        gain: f64,
        unshielded_baseline: bool,
        unguarded_baseline: bool,
        only: Option<&str>,
        #[pyo3(from_py_with = whole)] missions: Option<NonZero<usize>>,
        #[pyo3(from_py_with = whole)] seed: u64,
    ) -> Result<Self> {
        let (stages, only) =
            (stages(unshielded_baseline, unguarded_baseline), only.map(|part| word("only", part)));
        let settings =
            evaluation::Settings { seed, gain, stages, only: only.transpose()?, missions };
        let owner = (map.map.clone(), map.params_or(params)?);
        let priced = long(py, move |_| {
            Owned::try_new(owner, |(map, params)| {
                Priced::new(map, params, settings, |it| {
                    drive::prices(map, params, it, Grip::Unknown)
                })
            })
        })?;
        Ok(Self { priced: priced.into(), is_synthetic: map.is_synthetic() })
    }

    /// Drives it all with a `Policy`, a callable, or the name of a built-in policy.
    #[pyo3(signature = (policy, *, threads=None))]
    fn evaluate(
        &self,
        policy: Bound<PyAny>,
        #[pyo3(from_py_with = whole)] threads: Option<NonZero<u8>>,
    ) -> Result<Evaluation> {
        let (name, found) = self.drive(policy, threads, |priced, policy| {
            Ok((policy.0.name(), priced.evaluate(policy, |_, _| ())?))
        })?;
        Ok(self.evaluation(name, found))
    }

    /// Drives one part, such as "1/4", and gives a text for `merge`.
    #[pyo3(signature = (policy, shard, *, threads=None))]
    fn shard(
        &self,
        policy: Bound<PyAny>,
        shard: &str,
        #[pyo3(from_py_with = whole)] threads: Option<NonZero<u8>>,
    ) -> Result<String> {
        let shard = shard.parse().map_err(anyhow::Error::msg)?;
        self.drive(policy, threads, |priced, policy| {
            shards::drive(priced, policy, &policy.0.name(), shard)
        })
    }

    /// What `evaluate` gives, from each shard of an evaluator with the same arguments.
    fn merge(&self, py: Python, shards: Vec<String>) -> Result<Evaluation> {
        let priced = self.priced.clone();
        let (name, found) = long(py, move |_| shards::merge(priced.borrow_dependent(), &shards))?;
        Ok(self.evaluation(name, found))
    }
}

impl Evaluator {
    fn drive<T: Send>(
        &self,
        policy: Bound<PyAny>,
        threads: Option<NonZero<u8>>,
        work: impl FnOnce(&Priced, &Asked) -> anyhow::Result<T> + Send,
    ) -> Result<T> {
        let (py, policy) = (policy.py(), Given::new(policy, &self.priced.borrow_owner().1)?);
        attended(py, threads, |caller| {
            let mut priced = self.priced.borrow_dependent().clone();
            priced.fleet.threads =
                NonZero::new(rayon::current_num_threads()).context("no thread")?;
            priced.fleet.slots = policy.slots();
            work(&priced, &Asked(&policy, caller))
        })
    }

    fn evaluation(&self, policy: String, found: evaluation::Evaluation) -> Evaluation {
        let (map, is_synthetic) = (self.priced.borrow_owner().0.clone(), self.is_synthetic);
        Evaluation { map, is_synthetic, policy, found }
    }
}

#[pymethods]
impl Evaluation {
    /// All figures, as `fieldproof evaluate --json` gives them.
    fn report<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        plain(py, &self.whole())
    }

    /// One page, with plots and driven tracks.
    fn html(&self, py: Python) -> String {
        py.detach(|| self.whole().html())
    }
}

impl Evaluation {
    fn whole(&self) -> Report<'_> {
        Report::new(&self.map, self.is_synthetic, &self.policy, &self.found)
    }
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Evaluator>()?;
    module.add_class::<Evaluation>()
}
