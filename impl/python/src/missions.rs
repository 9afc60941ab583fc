//! The fields and the plans of missions, as Python gives them.

use fieldproof::description::Cost;
use fieldproof::drive::Request;
use fieldproof::farm::{self, plan_file};
use fieldproof::map::Map;
use fieldproof::prepared::PreparedRun;
use fieldproof::world::Site;
use pyo3::prelude::*;

use crate::calls::long;
use crate::errors::Result;
use crate::keywords::Keywords;
use crate::values;

/// The name of a field, or the names of some.
#[derive(FromPyObject)]
pub enum Fields {
    One(String),
    Many(Vec<String>),
}

impl Fields {
    /// The indices of the fields on a map. An empty list is no field.
    pub fn indices(&self, map: &Map) -> anyhow::Result<Vec<usize>> {
        match self {
            Self::One(name) => Ok(vec![farm::field(map, name)?]),
            Self::Many(names) if names.is_empty() => Ok(Vec::new()),
            Self::Many(names) => farm::fields(map, names),
        }
    }
}

/// The visits of a `Plan`, or a list of dicts in the same form.
pub fn visits(plan: &Bound<PyAny>) -> Result<Vec<plan_file::NamedVisit>> {
    values::from_python("plan", &plan.getattr_opt("visits")?.unwrap_or_else(|| plan.clone()))
}

/// A mission to some fields: by default those of its plan, or else all.
pub fn request(map: &Map, fields: Option<Fields>, plan: Option<Bound<PyAny>>) -> Result<Request> {
    let resolve = |plan| -> Result<_> { Ok(plan_file::resolve(&visits(&plan)?, map)?) };
    let visits = plan.map(resolve).transpose()?;
    Ok(match fields {
        Some(fields) => Request { fields: fields.indices(map)?, visits },
        None => Request::new(map, &[], visits)?,
    })
}

/// The run of some fields and keywords, with the edge costs of its conditions.
pub fn prepare(
    py: Python,
    site: Site,
    fields: Option<Fields>,
    keywords: Keywords,
) -> Result<PreparedRun> {
    let Keywords { run: options, conditions, plan, scenario, each_field, .. } = keywords;
    let is_whole_farm = fields.is_none() && plan.is_none();
    let requests = request(&site.map, fields, plan)?.missions(each_field)?;
    let (objects, seed) = (options.objects(scenario)?, options.seed);
    let world = long(py, move || site.under(conditions, seed, Cost::Energy))?.into();
    Ok(PreparedRun { world, options, requests, objects, is_whole_farm })
}
