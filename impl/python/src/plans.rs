//! Plans on a map.

use std::path::PathBuf;

use fieldproof::farm::plan_report::PlanReport;
use fieldproof::farm::route_file;
use fieldproof::map;
use fieldproof::route::{PathPoint, Start};
use fieldproof::world::Site;
use pyo3::prelude::*;

use crate::calls::long;
use crate::conditions::Conditions;
use crate::errors::Result;
use crate::farm::{Map, Params};
use crate::missions::{Fields, request};
use crate::tours::{cost_kind, search};
use crate::values::{self, Table, integer, to_python};

/// A mission's plan that the proved checker accepted, with its path. `plan` makes one.
#[pyclass(module = "fieldproof", frozen)]
pub struct Plan {
    site: Site,
    report: PlanReport,
}

#[pymethods]
impl Plan {
    /// The field, the entry and the direction of each visit, in the order of driving.
    #[getter]
    fn visits<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        to_python(py, &self.report.visits)
    }

    /// The cost from home to home, in joules or metres.
    #[getter]
    fn cost(&self) -> f64 {
        self.report.cost
    }

    /// A row for each point: x, y, yaw, the distance along the path, the curvature, and the speed of
    /// the profile, which is negative backwards.
    #[getter]
    fn path<'py>(&self, py: Python<'py>) -> Table<'py> {
        let rows = self.report.path.points.iter().map(|it| {
            let speed_mps = if it.backwards { -it.speed_mps } else { it.speed_mps };
            [it.at.x, it.at.y, map::geometry::angle(it.heading), it.arc_m, it.curvature, speed_mps]
        });
        values::table(py, rows)
    }

    /// For each point of `path`, what the shield reads there: the half widths to the left and to the
    /// right in the direction of travel, and the speed cap. Then the speed limit before braking.
    #[getter]
    fn corridor<'py>(&self, py: Python<'py>) -> Table<'py> {
        let row = |it: &PathPoint| {
            [it.half_width_left_m, it.half_width_right_m, it.cap_mps, it.limit_mps]
        };
        values::table(py, self.report.path.points.iter().map(row))
    }

    /// The first and the last row of `path` for each leg: to a field, round it, and at last home.
    #[getter]
    fn legs(&self) -> Vec<(usize, usize)> {
        self.report.path.legs.iter().map(|leg| leg.points.clone().into_inner()).collect()
    }

    /// The plan's figures, as `fieldproof plan --json` gives them. `run --plan` reads them.
    fn report<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        to_python(py, &self.report)
    }

    /// An SVG picture of the plan on its map.
    fn svg(&self, py: Python) -> String {
        py.detach(|| self.report.picture().svg(&self.site.map))
    }

    /// The plan's legs as GeoJSON, in longitude and latitude.
    fn geojson(&self) -> String {
        self.report.geojson(&self.site.map)
    }

    /// Writes the route as .csv, .gpx, .plan or .yaml, as `fieldproof plan --route` does, and gives
    /// the notes on that file.
    #[pyo3(signature = (file, *, force=false))]
    fn write_route(&self, py: Python, file: PathBuf, force: bool) -> Result<Vec<String>> {
        let Self { site, report } = self;
        Ok(py.detach(|| route_file::write(&site.map, &report.path, &file, &site.farm, force))?)
    }

    fn __repr__(&self) -> String {
        format!("<fieldproof.Plan of {}>", self.report.summary())
    }
}

/// The best plan for a mission to some fields, by default all.
///
/// `cost` is "energy", of simulated drives under some `conditions`, or "length". With `visits`, that
/// plan from elsewhere is judged instead. It begins at home, or at `start`: x, y and yaw. The other
/// arguments are those of `CostTable.solve`.
#[pyfunction]
#[pyo3(signature = (
    map, fields=None, *, visits=None, start=None, cost="energy", params=None, conditions=None, planner="best",
    seed=0, effort=1,
))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn plan(
    py: Python,
    map: &Map,
    fields: Option<Fields>,
    visits: Option<Bound<PyAny>>,
    start: Option<[f64; 3]>,
    cost: &str,
    params: Option<Params>,
    conditions: Option<Conditions>,
    planner: &str,
    #[pyo3(from_py_with = integer)] seed: u64,
    #[pyo3(from_py_with = integer)] effort: u16,
) -> Result<Plan> {
    let (request, site) = (request(&map.0.map, fields, visits)?, map.site(params)?);
    fieldproof::farm::check_mission_size(request.fields.len())?;
    let start = start.map(values::pose).transpose()?.map_or(Start::Home, Start::at);
    let ((planner, search), cost) = (search(planner, seed, effort)?, cost_kind(cost)?);
    long(py, move || {
        let world = site.under(conditions.unwrap_or_default().0, seed, cost)?;
        Ok(Plan { report: world.plan(&request, &start, planner, &search)?, site: world.site })
    })
}
