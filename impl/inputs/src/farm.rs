//! Opens the farm that a user names, and finds its fields by name.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use fieldproof_import as import;
use fieldproof_map::survey::{Home, Roads};
use fieldproof_map::{Geometry, Map, Survey, Turning};
use fieldproof_route::MOST_FIELDS;
use fieldproof_synthetic as synthetic;

/// Where a farm comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// The built-in farm of a seed.
    Synthetic(u64),
    /// A boundary file.
    File(PathBuf),
}

/// What a user says of a farm beside its file. A home alone converts to it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// It replaces the farm's own.
    pub home: Option<GivenHome>,
    /// What the vehicle may do on public roads.
    pub roads: Roads,
    /// Whether a real vehicle may drive on ground that is only assumed to be open.
    pub accept_assumed: bool,
    /// A GeoTIFF of the heights.
    pub dem: Option<PathBuf>,
    /// Whether only the routes of scenarios are driven. The map then has the default lines, so
    /// that an attack finds the same ground whichever vehicle it is replayed on.
    pub for_scenario_routes: bool,
}

impl From<Option<GivenHome>> for Options {
    fn from(home: Option<GivenHome>) -> Self {
        Self { home, ..Self::default() }
    }
}

/// A home as a user gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GivenHome {
    /// Degrees east.
    pub lon: f64,
    /// Degrees north.
    pub lat: f64,
    /// Degrees clockwise from north.
    pub bearing: Option<f64>,
}

impl std::str::FromStr for GivenHome {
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

impl Source {
    /// The farm before anything is derived from it.
    pub fn survey(&self, options: impl Into<Options>) -> Result<Survey> {
        let Options { home, roads, accept_assumed, dem, .. } = options.into();
        let mut survey = match self {
            Self::Synthetic(seed) => synthetic::farm(*seed),
            Self::File(path) => import::read(path)?,
        };
        if let Some(GivenHome { lon, lat, bearing }) = home {
            let at = survey.frame.to_map(lon, lat);
            let yaw = bearing.map(|bearing| survey.frame.north_yaw(at) - bearing.to_radians());
            survey.home = Some(Home { at, yaw });
        }
        survey.roads = roads;
        survey.accepts_assumed |= accept_assumed;
        if let Some(dem) = dem {
            survey.terrain = import::read_terrain(&dem, &survey)?;
        }
        Ok(survey)
    }

    /// The map of the farm.
    pub fn map(&self, options: impl Into<Options>, turning: Turning) -> Result<Map> {
        self.map_unless(options.into(), turning, |_| Ok(()))
    }

    /// The same, unless a check of the survey spares the work.
    pub fn map_unless(
        &self,
        options: Options,
        turning: Turning,
        check: impl FnOnce(&Survey) -> Result<()>,
    ) -> Result<Map> {
        let usual = Geometry { max_slope: turning.vehicle.max_slope, ..Geometry::DEFAULT };
        let turning = if options.for_scenario_routes { Turning::of(usual) } else { turning };
        let survey = self.survey(options)?;
        check(&survey)?;
        Map::build(survey, turning).with_context(|| match self {
            Self::Synthetic(seed) => format!("the synthetic farm of seed {seed}"),
            Self::File(path) => path.display().to_string(),
        })
    }
}

/// Refuses one mission to more fields than a plan can have.
pub fn check_mission_size(fields: usize) -> Result<()> {
    if fields <= MOST_FIELDS {
        Ok(())
    } else {
        Err(fieldproof_route::Error::TooManyFields(fields).into())
    }
}

/// Whether a file is there, and may belong to an input that is a folder or one file of a Shapefile.
pub fn belongs_to(file: &Path, input: &Path) -> bool {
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
