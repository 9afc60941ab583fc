//! The options that describe an orchard and its machine. Each replaces the value of the file.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;
use fieldproof::names;
use fieldproof::orchard::{End, LongLine, Orchard, StrayTree, file};

#[derive(Args)]
#[command(next_help_heading = "The machine")]
pub struct MachineOptions {
    /// From the rear axle to the nose [default: 2.5]
    #[arg(long, value_name = "M")]
    front: Option<f64>,
    /// From the rear axle to the tail [default: 0.6]
    #[arg(long, value_name = "M")]
    rear: Option<f64>,
    /// Across the body [default: 0.9]
    #[arg(long, value_name = "M")]
    width: Option<f64>,
    /// Between the axles [default: 2.2]
    #[arg(long, value_name = "M")]
    wheelbase: Option<f64>,
    /// The angle of the front wheels at full lock [default: 0.7]
    #[arg(long, value_name = "RAD")]
    max_steer: Option<f64>,
}

#[derive(Args)]
#[command(next_help_heading = "The block")]
pub struct BlockOptions {
    /// The count of aisles [default: 18]
    #[arg(long, value_name = "N")]
    aisles: Option<usize>,
    /// Between the centres of two aisles [default: 3.5]
    #[arg(long, value_name = "M")]
    pitch: Option<f64>,
    /// From each end of the rows to the geofence [default: 10]
    #[arg(long, value_name = "M")]
    headland: Option<f64>,
    /// From the mouth of an aisle to its far end [default: 43]
    #[arg(long, value_name = "M")]
    row_length: Option<f64>,
    /// The centre of the mouth of aisle 0, in map metres [default: -63.25,42]
    #[arg(long, value_name = "X,Y", value_parser = origin, allow_hyphen_values = true)]
    origin: Option<[f64; 2]>,
    /// From the mouth into the rows, anticlockwise from the x axis [default: -90]
    #[arg(long, value_name = "DEG", allow_negative_numbers = true)]
    heading: Option<f64>,
}

#[derive(Args)]
#[command(next_help_heading = "What only the scan shows; each may be given many times")]
pub struct UnmappedOptions {
    /// A stray tree, in map metres, with a radius of 0.2 unless one is given
    #[arg(long, value_name = "X,Y[,R]", value_parser = stray, allow_hyphen_values = true)]
    stray: Vec<StrayTree>,
    /// The tree line after an aisle runs so far past the mouth, or past the end `far`
    #[arg(long, value_name = "AISLE,M[,END]", value_parser = long_line)]
    long_line: Vec<LongLine>,
}

/// The orchard of a file, or the surveyed one.
pub fn read(path: &Option<PathBuf>) -> Result<Orchard> {
    path.as_deref().map_or_else(|| Ok(Orchard::default()), file::read)
}

/// Names the file in an error of a check.
pub fn in_file<T>(
    path: &Option<PathBuf>,
    checked: Result<T, impl Into<anyhow::Error>>,
) -> Result<T> {
    checked.map_err(|error| match path {
        Some(path) => error.into().context(format!("{}, with the options", path.display())),
        None => error.into(),
    })
}

impl MachineOptions {
    pub fn apply(&self, Orchard { machine, .. }: &mut Orchard) {
        machine.front_m = self.front.unwrap_or(machine.front_m);
        machine.rear_m = self.rear.unwrap_or(machine.rear_m);
        machine.width_m = self.width.unwrap_or(machine.width_m);
        machine.wheelbase_m = self.wheelbase.unwrap_or(machine.wheelbase_m);
        machine.max_steer_rad = self.max_steer.unwrap_or(machine.max_steer_rad);
    }
}

impl BlockOptions {
    pub fn apply(&self, Orchard { block, .. }: &mut Orchard) {
        block.aisles = self.aisles.unwrap_or(block.aisles);
        block.pitch_m = self.pitch.unwrap_or(block.pitch_m);
        block.headland_m = self.headland.unwrap_or(block.headland_m);
        block.row_length_m = self.row_length.unwrap_or(block.row_length_m);
        block.origin = self.origin.unwrap_or(block.origin);
        block.heading_deg = self.heading.unwrap_or(block.heading_deg);
    }
}

impl UnmappedOptions {
    pub fn apply(&self, orchard: &mut Orchard) {
        orchard.stray_trees.extend(&self.stray);
        orchard.long_lines.extend(&self.long_line);
    }
}

fn numbers(text: &str) -> Result<Vec<f64>> {
    let number = |part: &str| part.trim().parse().with_context(|| format!("{part:?} is no number"));
    text.split(',').map(number).collect()
}

fn origin(text: &str) -> Result<[f64; 2]> {
    numbers(text)?.try_into().ok().context("expected two numbers, as in -63.25,42")
}

fn stray(text: &str) -> Result<StrayTree> {
    Ok(match numbers(text)?[..] {
        [x, y] => StrayTree { x, y, radius_m: StrayTree::usual_radius_m() },
        [x, y, radius_m] => StrayTree { x, y, radius_m },
        _ => bail!("expected two or three numbers, as in -9,45.5,0.3"),
    })
}

fn long_line(text: &str) -> Result<LongLine> {
    let (aisle, past, end) = match text.split(',').map(str::trim).collect::<Vec<_>>()[..] {
        [aisle, past] => (aisle, past, End::Mouth),
        [aisle, past, end] => (aisle, past, names::parse(end)?),
        _ => bail!("expected an aisle and a length, as in 15,1.5 or 15,1.5,far"),
    };
    Ok(LongLine { after_aisle: aisle.parse()?, end, past_m: past.parse()? })
}
