//! The option `--route`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use fieldproof::farm::route_file::{self, Format};
use fieldproof::map::Map;
use fieldproof::route::Path;
use fieldproof::store::Output;

use crate::output;

#[derive(Args)]
pub struct Routes {
    /// Write the route as .csv, .gpx, .plan (QGroundControl) or .yaml (Nav2); may be repeated
    #[arg(long, value_name = "FILE", value_parser = with_format)]
    route: Vec<(Format, PathBuf)>,
}

fn with_format(file: &str) -> Result<(Format, PathBuf)> {
    Ok((Format::of(file.as_ref())?, file.into()))
}

impl Routes {
    pub fn outputs(&self) -> impl Iterator<Item = Output<'_>> {
        self.route.iter().map(|(format, file)| (format.kind(), file))
    }

    /// Each file with its text. Their notes go to the terminal.
    pub fn files(&self, map: &Map, path: &Path) -> Result<Vec<(PathBuf, String)>> {
        let render = |(format, file): &(Format, PathBuf)| {
            let route = route_file::render(map, path, *format);
            let route = route.with_context(|| file.display().to_string())?;
            route.notes.iter().for_each(|note| output::note(&format!("Note: {note}")));
            Ok((file.clone(), route.text))
        };
        self.route.iter().map(render).collect()
    }
}
