//! Opens a farm, and reports on its map and its plans.

pub mod map_report;
pub mod plan_file;
pub mod plan_report;
pub mod route_file;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use fieldproof_map::survey::Home;
use fieldproof_map::{Map, Survey, Turning, import, synthetic};

/// The version of the JSON reports of maps and plans.
pub const FORMAT: u32 = 1;

/// Where a farm comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// The built-in farm of a seed.
    Synthetic(u64),
    /// A boundary file.
    File(PathBuf),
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
    /// The farm before anything is derived from it. A given home replaces the farm's own.
    pub fn survey(&self, home: Option<GivenHome>) -> Result<Survey> {
        let mut survey = match self {
            Self::Synthetic(seed) => synthetic::farm(*seed),
            Self::File(path) => import::read(path)?,
        };
        if let Some(GivenHome { lon, lat, bearing }) = home {
            let yaw = bearing.map(|bearing| (90.0 - bearing).to_radians());
            survey.home = Some(Home { at: survey.frame.to_map(lon, lat), yaw });
        }
        Ok(survey)
    }

    /// The map of the farm.
    pub fn map(&self, home: Option<GivenHome>, turning: Turning) -> Result<Map> {
        Map::build(self.survey(home)?, turning).with_context(|| match self {
            Self::Synthetic(seed) => format!("the synthetic farm of seed {seed}"),
            Self::File(path) => path.display().to_string(),
        })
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
