//! Tables of costs, and the tours through them.

use std::num::NonZero;
use std::sync::Arc;

use anyhow::{Context, anyhow};
use fieldproof::checked::WellFormed;
use fieldproof::checked::planner::{self, Costs, Stop};
use fieldproof::description::Cost;
use fieldproof::farm::plan_file::NamedVisit;
use fieldproof::farm::plan_report::PLANNERS;
use fieldproof::route::tour::{self, Planner, Search};
use fieldproof::route::{Mission, Start};
use fieldproof::world::{Site, World};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;

use crate::calls::long;
use crate::conditions::Conditions;
use crate::errors::Result;
use crate::farm::{Map, Params};
use crate::missions::{Fields, request};
use crate::values::{self, Table, integer, to_python};

type Column<'py> = Bound<'py, PyArray1<f64>>;

/// The cost of each option for visiting some fields, and of each transit between two options.
///
/// Option `i` visits field `option_fields[i]`, counting from 0, for `visit[i]`. `between[i, j]` leads
/// from option `i` to option `j`. No cost is negative, and `inf` is a transit that cannot be driven.
#[pyclass(module = "fieldproof", frozen)]
pub struct CostTable {
    costs: Arc<WellFormed<Costs>>,
    visits: Option<Vec<NamedVisit>>,
}

/// A tour that the proved checker accepted.
#[pyclass(module = "fieldproof", frozen, get_all)]
pub struct Tour {
    /// One option for each field, in the order of driving.
    options: Vec<usize>,
    /// The cost from home to home.
    cost: f64,
    /// A cost below which there is no tour.
    lower_bound: f64,
    /// Whether the tour is known to be the cheapest.
    exact: bool,
}

impl From<tour::Tour> for Tour {
    fn from(tour::Tour { options, cost, lower_bound, exact }: tour::Tour) -> Self {
        Self { options, cost, lower_bound, exact }
    }
}

#[pymethods]
impl Tour {
    fn __repr__(&self) -> String {
        format!("<fieldproof.Tour {:?} of cost {}>", self.options, self.cost)
    }
}

#[pymethods]
impl CostTable {
    #[new]
    #[pyo3(signature = (*, option_fields, from_home, between, visit, to_home))]
    fn new(
        #[pyo3(from_py_with = integer)] option_fields: Vec<u16>,
        from_home: Vec<f64>,
        between: &Bound<PyAny>,
        visit: Vec<f64>,
        to_home: Vec<f64>,
    ) -> Result<Self> {
        let ((shape, between), count) = (values::doubles("between", between)?, option_fields.len());
        if shape != [count; 2] && count + between.len() > 0 {
            Err(anyhow!("between must have the shape {:?}, not {shape:?}", [count; 2]))?;
        }
        let option_fields: Vec<usize> = option_fields.into_iter().map(Into::into).collect();
        let fields = option_fields.iter().max().map_or(0, |last| last + 1);
        let between = between.chunks(count.max(1)).map(Vec::from).collect();
        let costs = Costs { fields, option_fields, from_home, between, visit, to_home };
        Ok(Self { costs: planner::check(costs)?.into(), visits: None })
    }

    /// The table of a mission on a map. The arguments are those of `plan`.
    #[staticmethod]
    #[pyo3(signature = (map, fields=None, *, cost="energy", params=None, conditions=None, seed=0))]
    fn of(
        py: Python,
        map: &Map,
        fields: Option<Fields>,
        cost: &str,
        params: Option<Params>,
        conditions: Option<Conditions>,
        #[pyo3(from_py_with = integer)] seed: u64,
    ) -> Result<Self> {
        let fields = request(&map.0.map, fields, None)?.fields;
        let (site, cost) = (map.site(params)?, cost_kind(cost)?);
        long(py, move || {
            let World { site: Site { map, .. }, edge_costs, .. } =
                site.under(conditions.unwrap_or_default().0, seed, cost)?;
            let mission = Mission::new(&map, &edge_costs, &fields, &Start::Home)?;
            let visits = mission.options().iter().map(|&visit| NamedVisit::new(&map, visit));
            Ok(Self { costs: mission.costs().clone().into(), visits: Some(visits.collect()) })
        })
    }

    /// The field of each option.
    #[getter]
    fn option_fields(&self) -> Vec<usize> {
        self.costs.option_fields.clone()
    }

    /// The cost from home to each option.
    #[getter(from_home)]
    fn home_to_each<'py>(&self, py: Python<'py>) -> Column<'py> {
        PyArray1::from_slice(py, &self.costs.from_home)
    }

    /// The cost from each option to each other.
    #[getter]
    fn between<'py>(&self, py: Python<'py>) -> PyResult<Table<'py>> {
        PyArray1::from_vec(py, self.costs.between.concat()).reshape([self.costs.between.len(); 2])
    }

    /// The cost of each visit itself.
    #[getter]
    fn visit<'py>(&self, py: Python<'py>) -> Column<'py> {
        PyArray1::from_slice(py, &self.costs.visit)
    }

    /// The cost from each option home.
    #[getter]
    fn to_home<'py>(&self, py: Python<'py>) -> Column<'py> {
        PyArray1::from_slice(py, &self.costs.to_home)
    }

    /// In a table of a map, the visit that each option stands for. A list of these is a plan.
    #[getter]
    fn visits<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        to_python(py, &self.visits)
    }

    /// The best tour: exact for up to 20 fields, and beyond them from a search of some `seed` and
    /// `effort`. The planners "nearest-first" and "as-listed" are baselines.
    #[pyo3(signature = (*, planner="best", seed=0, effort=1))]
    fn solve(
        &self,
        py: Python,
        planner: &str,
        #[pyo3(from_py_with = integer)] seed: u64,
        #[pyo3(from_py_with = integer)] effort: u16,
    ) -> Result<Tour> {
        let (costs, (planner, search)) = (self.costs.clone(), search(planner, seed, effort)?);
        let preferred = vec![true; costs.option_fields.len()];
        long(py, move || Ok(tour::plan(&costs, planner, &preferred, &search)?.into()))
    }

    /// The tour through some options, unless the proved checker refuses it.
    fn judge(&self, #[pyo3(from_py_with = integer)] options: Vec<usize>) -> Result<Tour> {
        let fields = &self.costs.option_fields;
        let stop = |option: usize| {
            let field =
                *fields.get(option).with_context(|| format!("there is no option {option}"))?;
            Ok(Stop { field, choice: fields[..option].iter().filter(|&&it| it == field).count() })
        };
        let stops = options.into_iter().map(stop).collect::<anyhow::Result<Vec<_>>>()?;
        Ok(tour::judge(&self.costs, &stops)?.into())
    }
}

pub fn search(planner: &str, seed: u64, effort: u16) -> Result<(Planner, Search)> {
    let known = PLANNERS.iter().find(|known| known.0 == planner.replace('_', "-"));
    let names = || format!("planner must be one of {}", PLANNERS.map(|it| it.0).join(", "));
    let effort = NonZero::new(effort).context("effort is 1 or more")?.get().into();
    Ok((known.with_context(names)?.1, Search { seed, effort, time_limit: None }))
}

pub fn cost_kind(name: &str) -> Result<Cost> {
    match name {
        "energy" => Ok(Cost::Energy),
        "length" => Ok(Cost::Length),
        _ => Err(anyhow!("cost must be energy or length, not {name:?}"))?,
    }
}
