//! Opens the farm that a user names, and finds its fields by name.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use fieldproof_files::Output;
use fieldproof_import as import;
use fieldproof_map::survey::{self, Roads};
use fieldproof_map::{Geometry, Map, Survey, Turning};
use fieldproof_route::MAX_FIELDS;
use fieldproof_synthetic as synthetic;
use serde::{Deserialize, Serialize};

/// Which farm to open, and what a user says of it beside its file. The default is the built-in farm.
#[derive(Clone, Debug, Default, PartialEq, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Farm {
    /// The farm: GeoJSON, KML, a Shapefile, a GeoPackage, ISOXML and more [default: the built-in synthetic farm]
    #[arg(id = "map", long = "map", value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// The seed of the built-in synthetic farm, which is used if no file is given
    #[arg(long, value_name = "S", conflicts_with = "map")]
    pub farm_seed: Option<u64>,
    /// Where missions start and end, in degrees. The bearing is clockwise from north
    #[arg(long, value_name = "LON,LAT[,BEARING]", allow_hyphen_values = true)]
    pub home: Option<Home>,
    /// What the vehicle may do on public roads: closed, cross or use [default: closed]
    #[arg(long, value_name = "HOW")]
    pub roads: Option<Roads>,
    /// A GeoTIFF of the heights. Without it the farm of a file is level
    #[arg(long, value_name = "FILE", requires = "map")]
    pub dem: Option<PathBuf>,
    /// Let routes for a real vehicle run over ground that the map does not show
    #[arg(long)]
    pub accept_assumed: bool,
    /// Whether only the routes of scenarios are driven. The map then has the default vehicle's lines,
    /// so that an attack finds the same ground whichever vehicle it is replayed on.
    #[arg(skip)]
    #[serde(skip)]
    pub for_scenario_routes: bool,
}

/// The place on the Earth where missions start and end.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Home {
    /// Degrees east.
    pub lon: f64,
    /// Degrees north.
    pub lat: f64,
    /// Degrees clockwise from north.
    pub bearing: Option<f64>,
}

impl std::str::FromStr for Home {
    type Err = anyhow::Error;

    /// Reads `LON,LAT` or `LON,LAT,BEARING`.
    fn from_str(text: &str) -> Result<Self> {
        let parts = text.split([',', ';', ' ']).filter(|part| !part.is_empty());
        let number = |part: &str| part.parse().ok().filter(|number: &f64| number.is_finite());
        let (lon, lat, bearing) = match parts.map(number).collect::<Option<Vec<f64>>>().as_deref() {
            Some(&[lon, lat]) => (lon, lat, None),
            Some(&[lon, lat, bearing]) => (lon, lat, Some(bearing)),
            _ => {
                bail!("expected LON,LAT or LON,LAT,BEARING in decimal degrees, such as 11.58,49.97")
            }
        };
        ensure!(
            lon.abs() <= 180.0 && lat.abs() <= 90.0,
            "a longitude is within ±180 and a latitude within ±90, in that order"
        );
        Ok(Self { lon, lat, bearing })
    }
}

impl Home {
    /// The longitude, the latitude and any bearing.
    pub fn numbers(self) -> Vec<f64> {
        [self.lon, self.lat].into_iter().chain(self.bearing).collect()
    }
}

impl Farm {
    /// The farm of a file, with no further options.
    pub fn of_file(file: impl Into<PathBuf>) -> Self {
        Self { file: Some(file.into()), ..Self::default() }
    }

    /// The seed of the synthetic farm, unless the farm is that of a file.
    pub fn synthetic_seed(&self) -> Option<u64> {
        self.file.is_none().then(|| self.farm_seed.unwrap_or(synthetic::DEFAULT_SEED))
    }

    /// Reads or generates the farm, and derives nothing from it.
    pub fn survey(&self) -> Result<Survey> {
        let mut survey = match (&self.file, self.farm_seed) {
            (Some(path), None) => import::read(path)?,
            (None, seed) => synthetic::farm(seed.unwrap_or(synthetic::DEFAULT_SEED)),
            _ => bail!("a seed is for the built-in farm, not for a file"),
        };
        if let Some(Home { lon, lat, bearing }) = self.home {
            let at = survey.frame.to_map(lon, lat);
            let yaw = bearing.map(|bearing| survey.frame.north_yaw(at) - bearing.to_radians());
            survey.home = Some(survey::Home { at, yaw });
        }
        survey.roads = self.roads.unwrap_or_default();
        survey.accepts_assumed |= self.accept_assumed;
        if let Some(dem) = &self.dem {
            survey.terrain = import::read_terrain(dem, &survey)?;
        }
        Ok(survey)
    }

    /// Builds the map of the farm for a vehicle.
    pub fn map(&self, turning: Turning) -> Result<Map> {
        self.build(self.survey()?, turning)
    }

    /// Builds the map for one mission to so many fields, or with 0 to all. Too many are refused
    /// before the slow part of the work.
    pub fn map_for_mission(&self, turning: Turning, fields: usize) -> Result<Map> {
        let survey = self.survey()?;
        check_mission_size(if fields == 0 { survey.fields.len() } else { fields })?;
        self.build(survey, turning)
    }

    fn build(&self, survey: Survey, turning: Turning) -> Result<Map> {
        let usual = Geometry { max_slope: turning.vehicle.max_slope, ..Geometry::DEFAULT };
        let turning = if self.for_scenario_routes { Turning::of(usual) } else { turning };
        Map::build(survey, turning).with_context(|| match self.synthetic_seed() {
            Some(seed) => format!("the synthetic farm of seed {seed}"),
            None => self.file.clone().unwrap_or_default().display().to_string(),
        })
    }

    /// [`fieldproof_files::check_outputs`] with the farm's own files among the inputs, of which a
    /// folder or a Shapefile consists of several.
    pub fn check_outputs<'a>(
        &self,
        other_inputs: &[&Option<PathBuf>],
        outputs: impl IntoIterator<Item = Output<'a>>,
        force: bool,
    ) -> Result<()> {
        let inputs = [&[&self.file, &self.dem], other_inputs].concat();
        let outputs = Vec::from_iter(outputs);
        for (_, path) in &outputs {
            ensure!(
                !inputs.iter().copied().flatten().any(|input| belongs_to(path, input)),
                "{} belongs to the input, and writing it would lose what it holds",
                path.display()
            );
        }
        fieldproof_files::check_outputs(&inputs, outputs, force)
    }
}

/// Refuses one mission to more fields than a plan can have.
pub fn check_mission_size(fields: usize) -> Result<()> {
    ensure!(fields <= MAX_FIELDS, fieldproof_route::Error::TooManyFields(fields));
    Ok(())
}

/// Whether a file is there, and may belong to an input that is a folder or one file of a Shapefile.
fn belongs_to(file: &Path, input: &Path) -> bool {
    let (Ok(file), Ok(input)) = (file.canonicalize(), input.canonicalize()) else { return false };
    let name = file.to_string_lossy();
    if input.is_dir() {
        return import::has_map_extension(&name) && file.starts_with(input);
    }
    let [one, other] = [&file, &input].map(|it| it.with_extension("").into_os_string());
    import::is_of_shapefile(&name) && one.eq_ignore_ascii_case(other)
}

/// The index of a field, or an error that says why the map does not offer it.
pub fn field(map: &Map, name: &str) -> Result<usize> {
    map.find_field(name).map_err(anyhow::Error::msg)
}

/// The indices of some fields, or of all if none is named.
pub fn fields(map: &Map, names: &[String]) -> Result<Vec<usize>> {
    let named = |name: &String| match field(map, name) {
        Err(_) if import::has_map_extension(name) => {
            bail!("{name} is no field; give the file of a farm as the map (--map)")
        }
        found => found,
    };
    match names {
        [] => Ok((0..map.fields.len()).collect()),
        names => names.iter().map(named).collect(),
    }
}
