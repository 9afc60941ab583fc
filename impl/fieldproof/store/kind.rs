//! The kinds of output, and how each knows its earlier ones.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{checksum, layout, released};
use crate::farm::route_file::Format;

/// Enough for the start of each layout.
const HEAD_BYTES: u64 = 1 << 16;
/// No output that is judged whole is larger.
const MOST_BYTES: u64 = 512 << 20;

/// What an output is. It may replace only an earlier one of its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The GeoJSON of a map.
    Map,
    /// The GeoJSON of a plan.
    Plan,
    /// A route for another tool.
    Route(Format),
    /// The SVG of any command.
    Picture,
    /// The CSV of drives on a farm.
    Trace,
    /// The CSV of a drive in an orchard.
    OrchardTrace,
    /// An MCAP log.
    Log,
    /// The page of an audit.
    Audit,
    /// The page of an evaluation.
    Evaluation,
    /// A saved scenario.
    Scenario,
    /// The parameters beside a saved scenario.
    ScenarioParams,
    /// The image of a mask for Nav2.
    MaskImage,
    /// The YAML that places it.
    MaskYaml,
    /// The drawn cases of a function.
    Golden,
    /// Cases that were pinned or saved.
    SavedCases,
    /// The pinned statements.
    Statements,
    /// An input of a fuzz target. Its bytes give its name, so no other bytes are an earlier one.
    Seed,
}

/// A file that a command will write.
pub type Output<'a> = (Kind, &'a PathBuf);

impl Kind {
    /// The output of this kind, if a file is named.
    pub fn at(self, path: &Option<PathBuf>) -> impl Iterator<Item = Output<'_>> {
        path.iter().map(move |path| (self, path))
    }

    /// What messages call it. It is part of a checksum, and so never changes.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Map => "map export",
            Self::Plan => "plan export",
            Self::Route(Format::Csv) => "CSV route",
            Self::Route(Format::Gpx) => "GPX route",
            Self::Route(Format::QGroundControl) => "QGroundControl route",
            Self::Route(Format::Nav2) => "Nav2 route",
            Self::Picture => "picture",
            Self::Trace => "trace",
            Self::OrchardTrace => "orchard trace",
            Self::Log => "log",
            Self::Audit => "audit page",
            Self::Evaluation => "evaluation page",
            Self::Scenario => "saved scenario",
            Self::ScenarioParams => "saved vehicle",
            Self::MaskImage => "mask image",
            Self::MaskYaml => "mask description",
            Self::Golden => "golden file",
            Self::SavedCases => "file of cases",
            Self::Statements => "file of statements",
            Self::Seed => "seed",
        }
    }

    /// Why a file must be kept, unless it is an earlier output of this kind.
    pub(super) fn objection(self, path: &Path) -> io::Result<Option<String>> {
        let head = read(path, HEAD_BYTES)?;
        let (start, whole) = (String::from_utf8_lossy(&head), || read(path, MOST_BYTES));
        let is_earlier = match self {
            Self::Picture => layout::is_picture(&start),
            Self::Trace => layout::is_trace(&start),
            Self::OrchardTrace => start.starts_with(crate::orchard::trace::HEADER),
            Self::Log => layout::is_log(&head),
            Self::Audit => layout::is_audit(&start),
            Self::Evaluation => layout::is_evaluation(&start),
            Self::Statements => start.starts_with(crate::statements::HEADER),
            Self::Golden => layout::are_cases(&whole()?, &["fn", "in", "id"]),
            Self::SavedCases => layout::are_cases(&whole()?, &["fn", "in"]),
            Self::Seed => false,
            Self::MaskImage => {
                let (image, yaml) = (whole()?, read(&path.with_extension("yaml"), HEAD_BYTES)?);
                let yaml = String::from_utf8_lossy(&yaml);
                yaml.contains(&checksum::of(self, &[&image]))
                    || released::is_mask_yaml(&yaml) && released::is_mask_image(&image)
            }
            _ => {
                let bytes = whole()?;
                let text = String::from_utf8_lossy(&bytes);
                match (checksum::holds(self, &text), self) {
                    (Some(true), _) => true,
                    (Some(false), _) => {
                        return Ok(Some(format!("is a {} that has been edited", self.name())));
                    }
                    (None, Self::Map) => released::is_map(&text),
                    (None, Self::Plan) => released::is_plan(&text),
                    (None, Self::Scenario) => released::is_scenario(&text),
                    (None, Self::MaskYaml) => released::is_mask_yaml(&text),
                    (None, _) => false,
                }
            }
        };
        Ok((!is_earlier).then(|| format!("is not an earlier {} of fieldproof", self.name())))
    }
}

/// Anything but a regular file reads as empty, since opening a pipe would wait.
fn read(path: &Path, most_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if path.is_file() {
        File::open(path)?.take(most_bytes).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}
