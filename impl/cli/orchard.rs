//! `fieldproof orchard`

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand};
use fieldproof::description::{ConditionOptions, Outputs, TimedFault};
use fieldproof::farm::PICTURE;
use fieldproof::orchard::report::{Ending, Leg};
use fieldproof::orchard::{self, RunReport, Trial};
use fieldproof::store;
use serde_json::json;

use crate::options::{Common, stop_flag};
use crate::orchard_options::{BlockOptions, MachineOptions, UnmappedOptions, in_file, read};
use crate::output::{self, Outcome, count};
use crate::shadow::{self, ShadowOptions};

#[derive(Subcommand)]
pub enum Command {
    /// Cover each aisle of a block in the simulator, or say why one cannot be
    Run(Box<Run>),
    /// Find the preferred turn that fits some room
    Turn(Turn),
    /// Write a block as keep-out and speed masks for Nav2
    Masks(Masks),
}

#[derive(Args)]
#[command(mut_arg("grip", |grip| grip.hide(true)))]
#[command(mut_arg("svg", |svg| svg.help("Draw the trees, the swept body and the reach of each turn")))]
pub struct Run {
    /// A TOML file with the block, the machine and stray trees [default: the surveyed block]
    file: Option<PathBuf>,
    #[command(flatten)]
    shadow: ShadowOptions,
    #[command(flatten)]
    conditions: ConditionOptions,
    /// From this time on: empty-scan, dead-scan, nan-scan, stale-scan, nan-pose, silent-controller
    /// or weak-brakes
    #[arg(long, value_name = "KIND@SECONDS")]
    fault: Option<TimedFault>,
    /// Decides the noise and the build of the machine
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    block: BlockOptions,
    #[command(flatten)]
    machine: MachineOptions,
    #[command(flatten)]
    unmapped: UnmappedOptions,
}

#[derive(Args)]
pub struct Turn {
    /// A TOML file with the machine [default: the 3.1 m machine]
    file: Option<PathBuf>,
    /// How far to the left the other aisle is
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    offset: f64,
    /// How far up the headland the body may get, from where the turn starts
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    room: f64,
    /// Between the rows that the turn is drawn among. It does not change the turn [default: 3.5]
    #[arg(long, value_name = "M")]
    pitch: Option<f64>,
    /// Draw the trees, the swept body and the reach
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    machine: MachineOptions,
}

#[derive(Args)]
pub struct Masks {
    /// A TOML file with the block [default: the surveyed block]
    file: Option<PathBuf>,
    /// The folder for the two images and their YAML
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    #[command(flatten)]
    block: BlockOptions,
}

impl Command {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        match self {
            Self::Run(command) => command.run(common),
            Self::Turn(command) => command.run(common),
            Self::Masks(command) => command.run(common),
        }
    }
}

impl Run {
    fn run(self, common: &Common) -> Result<Outcome> {
        orchard::check_outputs(&self.outputs, &self.file, common.force)?;
        let mut orchard = read(&self.file)?;
        self.block.apply(&mut orchard);
        self.machine.apply(&mut orchard);
        self.unmapped.apply(&mut orchard);
        in_file(&self.file, orchard.check())?;
        let settings = orchard::settings(self.conditions, self.fault, self.seed)?;
        let (lean, stop) = (self.shadow.load(common)?, stop_flag()?);

        let spinner = output::spinner("Driving");
        let mut run = orchard::run(&orchard, &settings, &self.outputs, lean.shadow(), &stop)?;
        drop(spinner);
        lean.save(&mut run.divergences);
        output::report(common.json, &run, || lines(&run, lean.shadow().is_some()))?;
        Ok(match run.report.ending {
            Ending::Interrupted => Outcome::Interrupted,
            _ => Outcome::success_if(run.ok),
        })
    }
}

fn lines(run: &RunReport, has_shadow: bool) -> Vec<String> {
    let (report, figures, mut lines) = (&run.report, &run.report.figures, Vec::new());
    for leg @ Leg { time_s, aisle, end, .. } in &report.legs {
        let refusals = leg.refusals.iter();
        lines.extend(refusals.map(|it| format!("{:10}not aisle {}: {it}", "", it.aisle)));
        let passage = if leg.is_passage { ", as a passage" } else { "" };
        let halt = leg.halted_by.as_ref().map_or(String::new(), |why| format!("; stopped: {why}"));
        lines
            .push(format!("{time_s:6.0} s  aisle {aisle}, {end}: {}{passage}{halt}", leg.approach));
    }
    lines.extend(report.refused.iter().map(|refused| {
        let (aisle, driven_m) = (refused.aisle, refused.driven_m);
        format!("Aisle {aisle} is not covered, with {driven_m:.1} m driven: {}.", refused.reason)
    }));
    if report.ending != Ending::Complete {
        lines.push(format!("Cut short: {}.", report.ending));
    }
    lines.extend(run.divergences.iter().map(|at| format!("Step {}: {}", at.step, at.divergence)));
    lines.extend(has_shadow.then(|| shadow::verdict(run.shadow_calls, run.divergences.len())));
    lines.push(format!(
        "Worst cross-track in the rows {:.3} m, largest step of steering {:.3} rad, least gap to \
         the geofence {:.2} m.",
        figures.worst_cross_track_m, figures.largest_steering_step_rad, figures.least_fence_gap_m
    ));
    lines.push(format!(
        "{} of {} covered, {}: {:.0} m in {:.0} s.",
        report.covered,
        count(report.aisles, "aisle"),
        count(figures.contacts, "contact"),
        figures.distance_m,
        report.time_s
    ));
    lines
}

impl Turn {
    fn run(self, common: &Common) -> Result<Outcome> {
        store::check_outputs(&[&self.file], PICTURE.at(&self.svg), common.force)?;
        let mut orchard = read(&self.file)?;
        self.machine.apply(&mut orchard);
        let pitch_m = self.pitch.unwrap_or(orchard.block.pitch_m);
        let trial =
            in_file(&self.file, Trial::new(&orchard.machine, self.offset, self.room, pitch_m))?;
        output::write_files(self.svg.map(|path| (path, trial.svg())))?;
        output::report(common.json, &trial, || vec![trial.to_string()])?;
        Ok(Outcome::Success)
    }
}

impl Masks {
    fn run(self, common: &Common) -> Result<Outcome> {
        let mut orchard = read(&self.file)?;
        self.block.apply(&mut orchard);
        in_file(&self.file, orchard.block.check())?;
        let paths = orchard::write_masks(&orchard.block, &self.out, &self.file, common.force)?;
        let names: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
        let free_m = orchard::masks::least_free_width_m(&orchard.block);
        let width_m = orchard.machine.width_m;
        let report = json!({ "files": names, "least_free_width_m": free_m });
        output::report(common.json, &report, || names.clone())?;
        if free_m < width_m {
            output::note(&format!(
                "Note: The pixels may leave only {free_m:.2} m of an aisle, and the machine is {width_m} m wide."
            ));
        }
        Ok(Outcome::Success)
    }
}
