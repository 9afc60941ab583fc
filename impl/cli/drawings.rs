//! The options `--svg` and `--geojson` of maps and plans.

use std::path::PathBuf;

use clap::Args;
use fieldproof::farm::PICTURE;
use fieldproof::store::{Kind, Output};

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

    /// Each file that was asked for, with its text.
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
