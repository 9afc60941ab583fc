//! `fieldproof params`, and the option that reads such a file.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use fieldproof::drive::params;
use fieldproof::fleet::Params;
use fieldproof::sim::params::ScanSource;

use crate::options::Common;
use crate::{Outcome, output};

#[derive(Args)]
pub struct ParamsFile {
    /// The parameters of the vehicle and the task, in TOML [default: what `params` prints]
    #[arg(id = "params", long = "params", value_name = "FILE")]
    pub path: Option<PathBuf>,
}

impl ParamsFile {
    pub fn read(&self) -> Result<Params> {
        self.path.as_deref().map_or_else(|| Ok(Params::default()), params::read)
    }
}

/// The parameters of a command that drives.
#[derive(Args)]
pub struct DrivingParams {
    #[command(flatten)]
    pub file: ParamsFile,
    /// What the shield sees by: `planar`, or `sweep` for a spinning lidar [default: as in --params]
    #[arg(long, value_name = "SOURCE")]
    scan: Option<ScanSource>,
}

impl DrivingParams {
    pub fn read(&self) -> Result<Params> {
        let mut params = self.file.read()?;
        params.vehicle.scan.source = self.scan.unwrap_or(params.vehicle.scan.source);
        Ok(params)
    }
}

#[derive(Args)]
pub struct Print {
    #[command(flatten)]
    file: ParamsFile,
}

impl Print {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let params = self.file.read()?;
        output::report(common.json, &params::named(&params), || {
            params::to_toml(&params).lines().map(String::from).collect()
        })?;
        Ok(Outcome::Well)
    }
}
