//! Writes a path for other tools: as CSV, as GPX, for QGroundControl and for Nav2.

mod csv;
mod geofence;
mod gpx;
mod nav2;
mod place;
mod qgroundcontrol;
mod speeds;
mod stretches;

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use fieldproof_files::{Kind, Placement};
use fieldproof_inputs::farm::Farm;
use fieldproof_map::Map;
use fieldproof_route::Path;

/// The format of a route file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A row for each point, with all that is known of it.
    Csv,
    /// A track.
    Gpx,
    /// A mission for a rover, with its geofence.
    QGroundControl,
    /// Waypoints for the GPS waypoint follower.
    Nav2,
}

impl Format {
    /// The format that a file's extension names, in any letter case.
    pub fn of(file: &std::path::Path) -> Result<Self> {
        Ok(match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("csv") => Self::Csv,
            Some("gpx") => Self::Gpx,
            Some("plan") => Self::QGroundControl,
            Some("yaml" | "yml") => Self::Nav2,
            _ => bail!("the route {} must end in .csv, .gpx, .plan, .yaml or .yml", file.display()),
        })
    }

    /// The kind of output that files of this format are.
    pub fn kind(self) -> Kind {
        let second_line_end = |text: &str| Some(text.match_indices('\n').nth(1)?.0);
        let last_column = Placement { offset: second_line_end, delimiters: ["", ""] };
        let xml_comment = Placement { delimiters: ["<!-- ", " -->\n"], ..Placement::COMMENT };
        let (name, placement) = match self {
            Self::Csv => ("CSV route", last_column),
            Self::Gpx => ("GPX route", xml_comment),
            Self::QGroundControl => ("QGroundControl route", Placement::JSON_MEMBER),
            Self::Nav2 => ("Nav2 route", Placement::COMMENT),
        };
        Kind::sealed(name, placement, |_| false)
    }
}

/// A route in some format.
#[derive(Clone, Debug)]
pub struct RouteFile {
    /// The whole file, with its checksum.
    pub text: String,
    /// What to check before the route is driven, a sentence each.
    pub notes: Vec<String>,
}

/// The file of a path that was planned on a map, unless it runs over ground that is only assumed.
pub fn render(map: &Map, path: &Path, format: Format) -> Result<RouteFile> {
    let path = &path.for_real_vehicle(map)?;
    let (text, note) = match format {
        Format::Csv => (csv::text(map, path), None),
        Format::Gpx => (gpx::text(map, path), None),
        Format::QGroundControl => qgroundcontrol::text_and_note(map, path)?,
        Format::Nav2 => (nav2::text(map, path), None),
    };
    Ok(RouteFile { text: format.kind().seal(text), notes: Vec::from_iter(note) })
}

/// Writes a route in the format of the file's extension, if [`Farm::check_outputs`] agrees, and gives
/// its notes.
pub fn write(
    map: &Map,
    path: &Path,
    file: &PathBuf,
    farm: &Farm,
    force: bool,
) -> Result<Vec<String>> {
    let format = Format::of(file)?;
    farm.check_outputs(&[], [(format.kind(), file)], force)?;
    let route = render(map, path, format).with_context(|| file.display().to_string())?;
    fieldproof_files::replace([(file.clone(), route.text.as_bytes())])?;
    Ok(route.notes)
}
