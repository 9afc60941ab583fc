//! The options that the commands which drive on a farm have in common.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use fieldproof::drive::{TRACE, Trace};
use fieldproof::farm::PICTURE;
use fieldproof::fleet::{Params, Stages};
use fieldproof::log::{LOG, Setting};
use fieldproof::map::Map;
use fieldproof::map::picture::Picture;
use fieldproof::sim::params::ScanSource;
use fieldproof::store::{self, Output};

use crate::farm::Farm;
use crate::params::ParamsFile;

/// The farm and the vehicle.
#[derive(Args)]
pub struct Site {
    /// The farm: GeoJSON, KML, a Shapefile, a GeoPackage, ISOXML and more [default: the built-in synthetic farm]
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    #[command(flatten)]
    pub farm: Farm,
    #[command(flatten)]
    params: ParamsFile,
    /// What the shield sees by: `planar`, which sees no crop, or `sweep` for a spinning lidar
    /// [default: as in --params]
    #[arg(long, value_name = "SOURCE")]
    scan: Option<ScanSource>,
}

impl Site {
    /// [`fieldproof::farm::check_outputs`], with its own files among the inputs.
    pub fn check_outputs<'a>(
        &self,
        inputs: &[&Option<PathBuf>],
        outputs: impl IntoIterator<Item = Output<'a>>,
        force: bool,
    ) -> Result<()> {
        fieldproof::farm::check_outputs(
            &[&[&self.map, &self.params.path, &self.farm.dem], inputs].concat(),
            outputs,
            force,
        )
    }

    pub fn params(&self) -> Result<Params> {
        let mut params = self.params.read()?;
        let scanner = &mut params.vehicle.scan;
        match self.scan {
            Some(ScanSource::Planar) => *scanner = scanner.planar(),
            Some(source) => scanner.source = source,
            None => {}
        }
        Ok(params)
    }

    pub fn map(&self, params: &Params) -> Result<Map> {
        self.farm.map(self.map.clone(), params.turning())
    }

    /// See [`Farm::map_for_mission`].
    pub fn map_for_mission(&self, params: &Params, fields: usize) -> Result<Map> {
        self.farm.map_for_mission(self.map.clone(), params.turning(), fields)
    }

    /// The options that give the same farm again.
    pub fn farm_arguments(&self) -> Vec<String> {
        let map = self.map.iter().map(|path| format!("--map={}", path.display()));
        map.chain(self.farm.arguments()).collect()
    }

    pub fn is_synthetic(&self) -> bool {
        self.map.is_none()
    }

    /// What a log says of it.
    pub fn setting<'a>(&self, map: &Map, params: &'a Params) -> Setting<'a> {
        self.farm.setting(self.map.clone(), map, params)
    }
}

#[derive(Args)]
pub struct Shielding {
    /// Leave out the guard, as a baseline
    #[arg(long, conflicts_with = "unshielded")]
    unguarded: bool,
    /// Leave out the guard, the shield and the launch hold, as a baseline
    #[arg(long)]
    unshielded: bool,
}

impl Shielding {
    /// The option that was given.
    pub fn argument(&self) -> Option<&'static str> {
        self.unguarded.then_some("--unguarded").or(self.unshielded.then_some("--unshielded"))
    }

    pub fn stages(&self) -> Stages {
        match (self.unshielded, self.unguarded) {
            (true, _) => Stages::Unshielded,
            (_, true) => Stages::Unguarded,
            _ => Stages::Shielded,
        }
    }
}

/// The files that tell of a drive.
#[derive(Args)]
pub struct Records {
    /// Write a CSV with a row for each control step
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Write an MCAP log, for Foxglove and for `replay`
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
    /// Draw the path, the driven track, the objects and the shield's interventions
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Records {
    pub fn outputs(&self) -> impl Iterator<Item = Output<'_>> {
        TRACE.at(&self.trace).chain(LOG.at(&self.log)).chain(PICTURE.at(&self.svg))
    }

    pub fn trace(&self) -> Result<Option<Trace>> {
        self.trace.as_deref().map(Trace::new).transpose()
    }

    pub fn draws(&self) -> bool {
        self.svg.is_some()
    }

    pub fn draw(&self, picture: &Picture, map: &Map) -> Result<()> {
        let Some(path) = self.svg.clone() else { return Ok(()) };
        store::replace([(path, picture.svg(map).as_bytes())])
    }
}
