//! The evaluator, whole or in shards.

use std::num::NonZero;
use std::sync::Arc;

use anyhow::Context;
use fieldproof::evaluation::{Report, shards};
use fieldproof::fleet::evaluation::{self, Settings};
use fieldproof::world::Site;
use pyo3::prelude::*;

use crate::caller::attended;
use crate::calls::long;
use crate::errors::Result;
use crate::farm::Map;
use crate::keywords::{Given, Keywords, OF_CHAIN};
use crate::policy::{Attended, Chosen};
use crate::values::{plain, whole, word};

type Priced<'a> = evaluation::Evaluator<'a>;

self_cell::self_cell!(
    struct Owned {
        owner: Site,
        #[covariant]
        dependent: Priced,
    }
);

/// A priced farm on which policies are judged, as by `fieldproof evaluate`.
///
/// `gain` is the policy's in the suite and among objects; the protocol has its own. `only` is
/// "protocol", "suite" or "safety", and `missions` takes the first so many of each part. `params`,
/// `seed`, `unguarded_baseline` and `unshielded_baseline` are as for `run`.
#[pyclass(module = "fieldproof", frozen)]
pub struct Evaluator {
    priced: Arc<Owned>,
}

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
        #[pyo3(from_py_with = whole)] missions: Option<NonZero<usize>>,
        options: Option<Given>,
    ) -> Result<Self> {
        let Keywords { run, params, .. } =
            Keywords::read("Evaluator", options, &[OF_CHAIN, "seed"])?;
        let (site, only) = (map.site(params)?, only.map(|part| word("only", part)).transpose()?);
        let (gain, stages) = (run.gain.unwrap_or(Settings::default().gain), run.baseline.stages());
        let settings = Settings { seed: run.seed, gain, stages, only, missions };
        let priced = long(py, move |_| Owned::try_new(site, |site| site.evaluator(settings)))?;
        Ok(Self { priced: priced.into() })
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
        work: impl FnOnce(&Priced, &Attended) -> anyhow::Result<T> + Send,
    ) -> Result<T> {
        let (py, policy) = (policy.py(), Chosen::new(policy, &self.priced.borrow_owner().params)?);
        attended(py, threads, |caller| {
            let mut priced = self.priced.borrow_dependent().clone();
            priced.fleet.threads =
                NonZero::new(rayon::current_num_threads()).context("no thread")?;
            priced.fleet.slots = policy.slots();
            work(&priced, &Attended(&policy, caller))
        })
    }

    fn evaluation(&self, policy: String, found: evaluation::Evaluation) -> Evaluation {
        Evaluation { site: self.priced.borrow_owner().clone(), policy, found }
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
        Report::new(&self.site.map, self.site.farm.file.is_none(), &self.policy, &self.found)
    }
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Evaluator>()?;
    module.add_class::<Evaluation>()
}
