//! The evaluator, whole or in shards.

use std::num::NonZero;
use std::sync::Arc;

use fieldproof::evaluation::{Report, shards};
use fieldproof::fleet::evaluation::{self, Evaluator as Borrowing, Settings};
use fieldproof::world::Site;
use pyo3::prelude::*;

use crate::calls::{long, stoppable};
use crate::errors::Result;
use crate::farm::Map;
use crate::keywords::{CHAIN_KEYWORDS, Keywords, Kwargs};
use crate::policy::{AnyPolicy, Stoppable};
use crate::values::{integer, to_python, word};

self_cell::self_cell!(
    struct Owned {
        owner: Site,
        #[covariant]
        dependent: Borrowing,
    }
);

/// A farm with its edge costs, on which policies are judged, as by `fieldproof evaluate`.
///
/// `gain` is the policy's in the suite and among objects; the protocol has its own. `only` is
/// "protocol", "suite" or "safety", and `missions` takes the first so many of each part. `params`,
/// `seed`, `unguarded_baseline` and `unshielded_baseline` are as for `run`.
#[pyclass(module = "fieldproof", frozen)]
pub struct Evaluator(Arc<Owned>);

/// What an `Evaluator` found.
#[pyclass(module = "fieldproof", frozen)]
pub struct Evaluation {
    site: Site,
    policy: String,
    found: evaluation::Evaluation,
}

#[pymethods]
impl Evaluator {
    #[new]
    #[pyo3(signature = (map, *, only=None, missions=None, **options))]
    fn new(
        py: Python,
        map: &Map,
        only: Option<&str>,
        #[pyo3(from_py_with = integer)] missions: Option<NonZero<usize>>,
        options: Option<Kwargs>,
    ) -> Result<Self> {
        let Keywords { run, params, .. } =
            Keywords::read("Evaluator", options, &[CHAIN_KEYWORDS, "seed"])?;
        let (site, only) = (map.site(params)?, only.map(|part| word("only", part)).transpose()?);
        let (gain, stages) = (run.gain.unwrap_or(Settings::default().gain), run.baseline.stages());
        let settings = Settings { seed: run.seed, gain, stages, only, missions };
        let owned = long(py, move || Owned::try_new(site, |site| site.evaluator(settings)))?;
        Ok(Self(owned.into()))
    }

    /// Drives the whole evaluation with a `Policy`, a callable, or the name of a built-in policy.
    #[pyo3(signature = (policy, *, threads=None))]
    fn evaluate(
        &self,
        policy: Bound<PyAny>,
        #[pyo3(from_py_with = integer)] threads: Option<NonZero<u8>>,
    ) -> Result<Evaluation> {
        let (name, found) = self.drive(policy, threads, |evaluator, policy| {
            Ok((policy.0.name(), evaluator.evaluate(policy, |_, _| ())?))
        })?;
        Ok(self.evaluation(name, found))
    }

    /// Drives one part, such as "1/4", and gives a text for `merge`.
    #[pyo3(signature = (policy, shard, *, threads=None))]
    fn shard(
        &self,
        policy: Bound<PyAny>,
        shard: &str,
        #[pyo3(from_py_with = integer)] threads: Option<NonZero<u8>>,
    ) -> Result<String> {
        let shard = shard.parse().map_err(anyhow::Error::msg)?;
        self.drive(policy, threads, |evaluator, policy| {
            shards::drive(evaluator, policy, &policy.0.name(), shard)
        })
    }

    /// What `evaluate` gives, from each shard of an evaluator with the same arguments.
    fn merge(&self, py: Python, shards: Vec<String>) -> Result<Evaluation> {
        let owned = self.0.clone();
        let (name, found) = long(py, move || shards::merge(owned.borrow_dependent(), &shards))?;
        Ok(self.evaluation(name, found))
    }
}

impl Evaluator {
    fn drive<T: Send>(
        &self,
        policy: Bound<PyAny>,
        threads: Option<NonZero<u8>>,
        work: impl FnOnce(&Borrowing, &Stoppable) -> anyhow::Result<T> + Send,
    ) -> Result<T> {
        let (py, policy) = (policy.py(), AnyPolicy::new(policy, &self.0.borrow_owner().params)?);
        stoppable(py, threads, |caller| {
            let mut evaluator = self.0.borrow_dependent().clone();
            evaluator.fleet.threads = rayon::current_num_threads().try_into()?;
            evaluator.fleet.slots = policy.slots();
            work(&evaluator, &Stoppable(&policy, caller))
        })
    }

    fn evaluation(&self, policy: String, found: evaluation::Evaluation) -> Evaluation {
        Evaluation { site: self.0.borrow_owner().clone(), policy, found }
    }
}

#[pymethods]
impl Evaluation {
    /// All figures, as `fieldproof evaluate --json` gives them.
    fn report<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        to_python(py, &self.as_report())
    }

    /// The report as one HTML page, with plots and driven tracks.
    fn html(&self, py: Python) -> String {
        py.detach(|| self.as_report().html())
    }
}

impl Evaluation {
    fn as_report(&self) -> Report<'_> {
        Report::new(&self.site.map, self.site.farm.file.is_none(), &self.policy, &self.found)
    }
}
