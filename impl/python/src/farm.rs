//! Parameters and maps.

use std::path::PathBuf;

use anyhow::{anyhow, ensure};
use fieldproof::drive::params;
use fieldproof::farm::map_report::MapReport;
use fieldproof::farm::{self, Farm, Home, MAP_EXPORT};
use fieldproof::map::export::Features;
use fieldproof::route::Grip;
use fieldproof::world::Site;
use fieldproof::{fleet, map};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::calls::long;
use crate::errors::Result;
use crate::values::{self, NewArguments, Table, integer, to_python};

/// The parameters of the vehicle and the task, from a TOML `file` or from such a text in `toml`.
///
/// Each key is optional, so `Params()` has the defaults.
#[pyclass(module = "fieldproof", frozen, eq, from_py_object)]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Params(pub fleet::Params);

#[pymethods]
#[expect(clippy::wrong_self_convention, reason = "Python only lends its objects")]
impl Params {
    #[new]
    #[pyo3(signature = (file=None, *, toml=None))]
    fn new(file: Option<PathBuf>, toml: Option<&str>) -> Result<Self> {
        Ok(Self(match (file, toml) {
            (Some(file), None) => params::read(&file)?,
            (None, text) => params::parse("toml", text.unwrap_or_default())?,
            _ => Err(anyhow!("give a file or toml, not both"))?,
        }))
    }

    /// TOML that reads back to the same bits.
    fn to_toml(&self) -> String {
        params::to_toml(&self.0)
    }

    /// Each table with its keys and values.
    fn to_dict<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        to_python(py, &params::named(&self.0))
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<NewArguments<'py>> {
        Ok(((), [("toml", self.to_toml())].into_py_dict(py)?.into_any()))
    }
}

/// A farm with its loops and lanes, from a map `file`, or else the built-in one of a `seed`.
///
/// `home` is a longitude, a latitude and perhaps a bearing, in degrees. Its lines suit the vehicle
/// of `params`. `roads` is "closed", "cross" or "use", and `dem` a GeoTIFF of the heights. With
/// `accept_assumed`, a route file may run over ground that the map does not show.
///
/// A pickle holds these arguments, so the file is read again when it is loaded.
#[pyclass(module = "fieldproof", frozen)]
pub struct Map(pub Site);

#[pymethods]
impl Map {
    #[new]
    #[pyo3(signature = (file=None, *, seed=None, home=None, params=None, roads="closed", dem=None, accept_assumed=false))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        py: Python,
        file: Option<PathBuf>,
        #[pyo3(from_py_with = integer)] seed: Option<u64>,
        home: Option<Vec<f64>>,
        params: Option<Params>,
        roads: &str,
        dem: Option<PathBuf>,
        accept_assumed: bool,
    ) -> Result<Self> {
        let farm = Farm {
            file: file.map(std::path::absolute).transpose()?,
            farm_seed: seed,
            home: home.as_deref().map(parse_home).transpose()?,
            roads: Some(roads.parse().map_err(anyhow::Error::msg)?),
            dem: dem.map(std::path::absolute).transpose()?,
            accept_assumed,
            ..Farm::default()
        };
        Self::open(py, farm, params)
    }

    /// The name of each field that can be scouted.
    #[getter]
    fn fields(&self) -> Vec<&str> {
        self.0.map.fields.iter().map(|field| &*field.name).collect()
    }

    /// What was assumed of the farm, and what was mended.
    #[getter]
    fn notes(&self) -> Vec<String> {
        self.0.map.notes.clone()
    }

    /// The x, y and yaw at which missions start and end.
    #[getter]
    fn home(&self) -> (f64, f64, f64) {
        let map::Pose { x, y, yaw } = self.0.map.home.pose;
        (x, y, yaw)
    }

    /// A row of x, y, yaw and curvature for each point of a field's loop, anticlockwise.
    #[pyo3(name = "loop")]
    fn ring<'py>(&self, py: Python<'py>, field: &str) -> Result<Table<'py>> {
        let ring = &self.0.map.fields[farm::field(&self.0.map, field)?].scouting.ring;
        let row = |it: &map::line::Station| [it.at.x, it.at.y, it.pose().yaw, it.curvature];
        Ok(values::table(py, ring.iter().map(row)))
    }

    /// The x and y of the places that a field's loop has to cover.
    fn checkpoints<'py>(&self, py: Python<'py>, field: &str) -> Result<Table<'py>> {
        let points = &self.0.map.fields[farm::field(&self.0.map, field)?].scouting.checkpoints;
        Ok(values::table(py, points.iter().map(map::Point::to_array)))
    }

    /// The longitude and the latitude of each row of x and y.
    fn to_wgs84<'py>(&self, points: &Bound<'py, PyAny>) -> Result<Table<'py>> {
        let rows = values::rows::<2>("points", points)?.into_iter();
        Ok(values::table(points.py(), rows.map(|at| self.0.map.survey.frame.to_wgs84(at.into()))))
    }

    /// The x and y of each row of a longitude and a latitude.
    fn to_metres<'py>(&self, points: &Bound<'py, PyAny>) -> Result<Table<'py>> {
        let place = |[lon, lat]: [f64; 2]| self.0.map.survey.frame.to_map(lon, lat).to_array();
        Ok(values::table(points.py(), values::rows("points", points)?.into_iter().map(place)))
    }

    /// The figures of each field and the skipped fields, as `fieldproof map --json` gives them.
    fn report<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        to_python(py, &self.map_report(py)?)
    }

    /// A picture of the ground, the loops and the lanes.
    fn svg(&self, py: Python) -> Result<String> {
        let report = self.map_report(py)?;
        Ok(py.detach(|| report.picture().svg(&self.0.map)))
    }

    /// The ground, the loops and the lanes as GeoJSON, in longitude and latitude.
    fn geojson(&self, py: Python) -> String {
        py.detach(|| MAP_EXPORT.seal(Features::of_map(&self.0.map).finish()))
    }

    fn __repr__(&self) -> String {
        format!("<fieldproof.Map of {} fields>", self.0.map.fields.len())
    }

    /// A map never changes, so its copy is the map itself.
    fn __deepcopy__<'py>(this: Bound<'py, Self>, _memo: Bound<'py, PyAny>) -> Bound<'py, Self> {
        this
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<NewArguments<'py>> {
        let arguments = PyDict::new(py);
        let Site { farm, params, .. } = &self.0;
        arguments.set_item("file", &farm.file)?;
        arguments.set_item("seed", farm.synthetic_seed())?;
        arguments.set_item("home", farm.home.map(Home::numbers))?;
        arguments.set_item("roads", farm.roads.unwrap_or_default().word())?;
        arguments.set_item("dem", &farm.dem)?;
        arguments.set_item("accept_assumed", farm.accept_assumed)?;
        arguments.set_item("params", Params(*params))?;
        Ok(((), arguments.into_any()))
    }
}

impl Map {
    pub fn open(py: Python, farm: Farm, params: Option<Params>) -> Result<Self> {
        long(py, move || Site::open(farm, params.unwrap_or_default().0).map(Self))
    }

    /// The map with its own parameters, or with those of another vehicle that can follow its lines.
    pub fn site(&self, given: Option<Params>) -> anyhow::Result<Site> {
        let params = given.map_or(self.0.params, |Params(params)| params);
        let [own, made] = [params.turning(), self.0.map.turning];
        ensure!(
            own.vehicle.max_slope >= made.vehicle.max_slope.min(self.0.map.land.steepest()),
            "the map leaves ground open that is too steep for this vehicle: give these params to Map too"
        );
        ensure!(
            1.2 / own.vehicle.max_curvature <= made.transit_radius_m + 1e-9,
            "the map was made for another shield.max_curvature: give these params to Map too"
        );
        Ok(Site { params, ..self.0.clone() })
    }

    fn map_report(&self, py: Python) -> Result<MapReport> {
        let (map, limits) = (self.0.map.clone(), self.0.params.limits(Grip::Unknown));
        long(py, move || MapReport::new(&map, &limits))
    }
}

fn parse_home(numbers: &[f64]) -> anyhow::Result<Home> {
    let text = numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(",");
    text.parse().map_err(|cause: anyhow::Error| cause.context("home"))
}
