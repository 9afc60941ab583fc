//! The CSV of a run in an orchard, with a row for each control step.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use fieldproof_fleet::time_of;
use fieldproof_fleet::{Step, Watch};
use fieldproof_orchard::Block;

use fieldproof_files::Draft;

pub(crate) const HEADER: &str = "mission,t,x,y,yaw,speed,along,across,curvature,command_curvature,\
                      command_speed,obstacle_distance,violated,contact\n";

/// A trace that is being written. If it is dropped, nothing of it stays.
pub(super) struct Trace<'a> {
    block: &'a Block,
    draft: Draft,
    rows: BufWriter<File>,
    written: io::Result<()>,
}

impl<'a> Trace<'a> {
    pub fn new(path: &Path, block: &'a Block) -> Result<Self> {
        let draft = Draft::new(path, HEADER.as_bytes())?;
        let rows = BufWriter::new(draft.file().try_clone().with_context(|| draft.failure())?);
        Ok(Self { block, draft, rows, written: Ok(()) })
    }

    /// Moves the trace into place.
    pub fn finish(mut self) -> Result<()> {
        let written = self.written.and_then(|()| self.rows.flush());
        written.with_context(|| self.draft.failure())?;
        self.draft.place()
    }

    fn write_row(&mut self, Step { number, decision, report, .. }: &Step) -> io::Result<()> {
        let in_rows = self.block.to_rows(report.pose.at());
        let numbers = [
            time_of(*number),
            report.pose.x,
            report.pose.y,
            report.pose.yaw,
            report.speed_mps,
            in_rows.x,
            in_rows.y,
            report.curvature,
            decision.command.curvature,
            decision.command.speed,
            decision.input.obstacle_distance,
        ];
        write!(self.rows, "0")?;
        numbers.iter().try_for_each(|number| write!(self.rows, ",{number:?}"))?;
        writeln!(self.rows, ",{},{}", decision.safe.violated, u8::from(report.contact))
    }
}

impl Watch for Trace<'_> {
    fn step(&mut self, step: &Step) {
        if self.written.is_ok() {
            self.written = self.write_row(step);
        }
    }
}
