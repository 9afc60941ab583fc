//! The options of the commands that work on a farm.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use fieldproof::farm::{GivenHome, Options, PICTURE, Source, check_mission_size};
use fieldproof::fleet::Params;
use fieldproof::log::Setting;
use fieldproof::map::survey::Roads;
use fieldproof::map::{Map, Turning, synthetic};
use fieldproof::store::{Kind, Output};

#[derive(Args)]
pub struct Farm {
    /// The seed of the built-in synthetic farm, which is used if no file is given
    #[arg(long, value_name = "S", conflicts_with = "map")]
    farm_seed: Option<u64>,
    /// Where missions start and end, in degrees. The bearing is clockwise from north
    #[arg(long, value_name = "LON,LAT[,BEARING]", allow_hyphen_values = true)]
    home: Option<GivenHome>,
    /// What the vehicle may do on public roads: closed, cross or use [default: closed]
    #[arg(long, value_name = "HOW")]
    roads: Option<Roads>,
    /// A GeoTIFF of the heights. Without it the farm of a file is level
    #[arg(long, value_name = "FILE", requires = "map")]
    pub dem: Option<PathBuf>,
    /// Let routes for a real vehicle run over ground that the map does not show
    #[arg(long)]
    accept_assumed: bool,
    #[arg(skip)]
    pub for_scenario_routes: bool,
}

impl Farm {
    /// Whether any of these options is given.
    pub fn is_given(&self) -> bool {
        self.farm_seed.is_some() || self.home.is_some() || self.roads.is_some()
    }

    /// The options that were given.
    pub fn arguments(&self) -> impl Iterator<Item = String> {
        let home = self.home.map(|GivenHome { lon, lat, bearing }| {
            format!("--home={lon},{lat}{}", bearing.map_or(String::new(), |it| format!(",{it}")))
        });
        let seed = self.farm_seed.map(|seed| format!("--farm-seed={seed}"));
        let roads = self.roads.map(|roads| format!("--roads={}", roads.word()));
        let dem = self.dem.as_ref().map(|path| format!("--dem={}", path.display()));
        [seed, home, roads, dem].into_iter().flatten()
    }

    pub fn map(&self, file: Option<PathBuf>, turning: Turning) -> Result<Map> {
        self.source(file).map(self.options(), turning)
    }

    /// The same for one mission to so many fields, or with none to all. Too many are refused first.
    pub fn map_for_mission(
        &self,
        file: Option<PathBuf>,
        turning: Turning,
        fields: usize,
    ) -> Result<Map> {
        self.source(file).map_unless(self.options(), turning, |survey| {
            check_mission_size(if fields == 0 { survey.fields.len() } else { fields })
        })
    }

    fn options(&self) -> Options {
        let Self { home, accept_assumed, for_scenario_routes, .. } = *self;
        let (roads, dem) = (self.roads.unwrap_or_default(), self.dem.clone());
        Options { home, roads, accept_assumed, dem, for_scenario_routes }
    }

    /// What a log says of a vehicle on the map that [`Self::map`] made of the same file.
    pub fn setting<'a>(&self, file: Option<PathBuf>, map: &Map, params: &'a Params) -> Setting<'a> {
        Setting::new(params).on_farm(self.source(file), self.options(), map)
    }

    fn source(&self, file: Option<PathBuf>) -> Source {
        let synthetic = Source::Synthetic(self.farm_seed.unwrap_or(synthetic::DEFAULT_SEED));
        file.map_or(synthetic, Source::File)
    }
}

#[derive(Args)]
pub struct Drawings {
    /// Draw a picture
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write GeoJSON in WGS84
    #[arg(long, value_name = "FILE")]
    geojson: Option<PathBuf>,
}

impl Drawings {
    /// The files that were asked for, of which the GeoJSON is of some kind.
    pub fn outputs(&self, geojson: Kind) -> impl Iterator<Item = Output<'_>> {
        PICTURE.at(&self.svg).chain(geojson.at(&self.geojson))
    }

    /// Each with its text.
    pub fn files(
        &self,
        svg: impl FnOnce() -> String,
        geojson: impl FnOnce() -> String,
    ) -> Vec<(PathBuf, String)> {
        let svg = self.svg.clone().map(|path| (path, svg()));
        let geojson = self.geojson.clone().map(|path| (path, geojson()));
        svg.into_iter().chain(geojson).collect()
    }
}
