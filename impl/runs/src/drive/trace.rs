//! The CSV of a run, with a row for each control step.
//!
//! Missions are driven at the same time, so the rows of each wait in a spool. They are joined in
//! the order of the missions, and the whole moves into place at the end.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use fieldproof_checked::automaton::State;
use fieldproof_files::{Block, Draft, Kind, Spool};
use fieldproof_fleet::{Course, DriveObserver, Hindrance, Observer, Step, orchard, time_of};
use fieldproof_map::Map;

const HEADER: &str = "mission,t,x,y,yaw,speed,lon,lat,curvature,base_curvature,base_speed,\
                      command_curvature,command_speed,obstacle_distance,cross_track,progress,slip,\
                      fuel_j,reward,violated,leg,hindrance\n";
const ORCHARD_HEADER: &str = "mission,t,x,y,yaw,speed,along,across,curvature,\
    command_curvature,command_speed,obstacle_distance,violated,contact\n";
/// A mission's rows go to disk when they take this much.
const BUFFER_BYTES: usize = 1 << 16;

/// The kind of a farm's trace. In 0.1.0 its last column is `leg`, and later versions only add more.
pub const TRACE: Kind = Kind::by_start("trace", |start| {
    start.split_once('\n').is_some_and(|(header, _)| {
        let added = HEADER.strip_prefix(header);
        header.contains(",leg") && added.is_some_and(|it| it.starts_with([',', '\n']))
    })
});

/// The kind of an orchard's trace.
pub(crate) const ORCHARD_TRACE: Kind =
    Kind::by_start("orchard trace", |it| it.starts_with(ORCHARD_HEADER));

/// A trace that is being written. If it is dropped, nothing of it stays.
pub struct Trace {
    whole: Draft,
    spool: Arc<Spool>,
}

/// The rows of one mission.
pub struct MissionRows<'a> {
    ground: Ground<'a>,
    mission: usize,
    /// The name of each field, as it stands between quotes.
    names: Vec<String>,
    spool: Arc<Spool>,
    spooled: Vec<Block>,
    rows: Vec<u8>,
    written: io::Result<()>,
}

/// Where a vehicle drives, which decides the columns.
#[derive(Clone, Copy)]
pub enum Ground<'a> {
    /// On a farm, with its longitudes, latitudes and fields.
    Farm(&'a Map),
    /// In an orchard, with its rows.
    Orchard(&'a orchard::Block),
}

impl Trace {
    /// Starts a trace beside the file that it will replace.
    pub fn new(path: &Path, ground: Ground) -> Result<Self> {
        let header = if let Ground::Farm(_) = ground { HEADER } else { ORCHARD_HEADER };
        let whole = Draft::new(path, header.as_bytes())?;
        Ok(Self { whole, spool: Spool::beside(path)?.into() })
    }

    /// Moves the trace into place.
    pub fn finish(self) -> Result<()> {
        self.whole.place()
    }

    /// The observer that writes the rows of a mission.
    pub fn part<'a>(&self, ground: Ground<'a>, mission: usize) -> MissionRows<'a> {
        let (spool, (names, spooled, rows)) = (Arc::clone(&self.spool), Default::default());
        MissionRows { ground, mission, names, spool, spooled, rows, written: Ok(()) }
    }

    /// Appends the rows of the next mission.
    pub fn append(&self, MissionRows { spooled, rows, written, .. }: MissionRows) -> Result<()> {
        let mut whole = self.whole.file();
        let mut blocks = spooled.into_iter().map(|block| self.spool.take(block)).chain([Ok(rows)]);
        let copied = written.and_then(|()| blocks.try_for_each(|rows| whole.write_all(&rows?)));
        copied.with_context(|| self.whole.failure())
    }
}

impl MissionRows<'_> {
    fn flush(&mut self) {
        if self.written.is_ok() {
            self.written = self.spool.put(&self.rows).map(|block| self.spooled.push(block));
        }
        self.rows.clear();
    }

    fn write_row(&mut self, step: &Step) -> io::Result<()> {
        let Step { base, decision, report, progress, .. } = step;
        let (row, pose, command) = (&mut self.rows, report.pose, decision.command);
        write!(row, "{}", self.mission)?;
        let mut put = |numbers: &[f64]| numbers.iter().try_for_each(|it| write!(row, ",{it:?}"));
        put(&[time_of(step.number), pose.x, pose.y, pose.yaw, report.speed_mps])?;
        let commanded = [command.curvature, command.speed, decision.input.obstacle_distance];
        let map = match self.ground {
            Ground::Farm(map) => map,
            Ground::Orchard(block) => {
                let in_rows = block.to_rows(pose.at());
                put(&[in_rows.x, in_rows.y, report.curvature])?;
                put(&commanded)?;
                return writeln!(row, ",{},{}", decision.safe.violated, u8::from(report.contact));
            }
        };
        put(&map.survey.frame.to_wgs84(pose.at()))?;
        put(&[report.curvature, base.command.curvature, base.command.speed])?;
        put(&commanded)?;
        put(&[progress.projection.cross_track_m, progress.furthest[1].arc_m, report.slip])?;
        put(&[report.energy.fuel_j, step.reward.map_or(f64::NAN, |reward| reward.total)])?;
        write!(row, ",{},", decision.safe.violated)?;
        // After a word, no spreadsheet takes a name for a formula, a number or a date.
        match progress.phase {
            State::Goto(field) => write!(row, "\"goto {}\"", self.names[field as usize]),
            State::Scout(field) => write!(row, "\"scout {}\"", self.names[field as usize]),
            _ => write!(row, "return"),
        }?;
        writeln!(row, ",{}", decision.hindrance().map_or("", Hindrance::name))
    }
}

impl Observer for MissionRows<'_> {
    fn course(&mut self, course: &Course) {
        let Ground::Farm(map) = self.ground else { return };
        let name = |&field: &usize| map.fields[field].name.replace('"', "\"\"");
        self.names = course.fields.iter().map(name).collect();
    }
}

impl DriveObserver for MissionRows<'_> {
    #[inline]
    fn controller(&mut self) -> impl Observer {
        self
    }

    fn step(&mut self, step: &Step) {
        // Writing to memory cannot fail.
        let _ = self.write_row(step);
        if self.rows.len() >= BUFFER_BYTES {
            self.flush();
        }
        // Many missions may wait for their turn, and need not hold a buffer meanwhile.
        if step.progress.ending.is_some()
            && !matches!(step.progress.phase, State::Done | State::Failed)
        {
            self.flush();
            self.rows = Vec::new();
        }
    }
}
