//! MCAP logs, which Foxglove shows and [`replay`] computes again. See `docs/reference/logs.md`.
//!
//! ```no_run
//! # use fieldproof::fleet::{Job, Params, Slot, Wish};
//! # fn drive(params: &Params, slot: Slot, job: Job) -> anyhow::Result<()> {
//! use fieldproof::log::{self, Log, Setting};
//!
//! let mut log = Log::create("drive.mcap".as_ref(), &Setting::new(params))?;
//! log.start_job(&job);
//! let mut drive = slot.start(job, &mut log)?;
//! while drive.step_with(&Wish::FOLLOW, &mut log).1.ending.is_none() {}
//! log.event(drive.time_s(), &serde_json::json!({ "event": "arrived" }));
//! log.finish()?;
//!
//! let report = log::replay(log::Reader::open("drive.mcap".as_ref())?, None)?;
//! assert!(report.ok);
//! # Ok(()) }
//! ```

mod background;
mod convert;
mod course;
mod fleet;
mod foxglove;
mod messages;
mod proto;
mod reader;
mod recorder;
pub mod records;
mod redrive;
mod replay;
mod report;
mod sequence;
mod views;
mod writer;

use std::num::NonZero;
use std::path::Path;

use anyhow::Result;
use fieldproof_fleet::Params;
use fieldproof_map::Map;
use fieldproof_map::frame::Frame;

pub use background::{BackgroundLog, Handover};
pub use fleet::{FleetLog, Part};
pub use reader::Reader;
pub use recorder::{Recorder, Sink};
pub use redrive::drive_again;
pub use replay::replay;
pub use report::{Difference, Divergence, Place, Replayed};
pub use writer::Writer;

use crate::drive::params;
use crate::farm::{GivenHome, Source};

/// What a log says of its vehicle and its farm.
#[derive(Clone, Debug)]
pub struct Setting<'a> {
    params: &'a Params,
    farm: Option<(Source, Option<GivenHome>)>,
    frame: Option<Frame>,
}

impl<'a> Setting<'a> {
    /// A vehicle with some parameters, anywhere.
    pub fn new(params: &'a Params) -> Self {
        Self { params, farm: None, frame: None }
    }

    /// On the map of a farm, which `replay --drive` can then find. An imported one gives `/gps`.
    pub fn on_farm(self, source: Source, home: Option<GivenHome>, map: &Map) -> Self {
        let frame = matches!(source, Source::File(_)).then(|| map.survey.frame.clone());
        Self { farm: Some((source, home)), frame, ..self }
    }

    /// With its metres in a frame on the Earth, which gives `/gps`.
    pub fn in_frame(self, frame: Frame) -> Self {
        Self { frame: Some(frame), ..self }
    }

    fn header(&self) -> Result<records::Header> {
        let mut header = records::Header {
            format: records::FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            params: params::to_toml(self.params),
            ..Default::default()
        };
        // A log whose parameters do not read back could never be replayed.
        params::parse("the parameters of the log", &header.params)?;
        let Some((source, home)) = &self.farm else { return Ok(header) };
        match source {
            Source::Synthetic(seed) => header.farm_seed = Some(*seed),
            Source::File(path) => header.farm_file = Some(path.display().to_string()),
        }
        if let Some(GivenHome { lon, lat, bearing }) = *home {
            header.home = [lon, lat].into_iter().chain(bearing).collect();
        }
        Ok(header)
    }
}

impl records::Header {
    /// The farm that the log names, if it names one.
    pub fn farm(&self) -> Option<Source> {
        let file = self.farm_file.as_ref().map(|file| Source::File(file.into()));
        file.or(self.farm_seed.map(Source::Synthetic))
    }

    /// The home that was given with it.
    pub fn home(&self) -> Option<GivenHome> {
        let &[lon, lat] = self.home.first_chunk()?;
        Some(GivenHome { lon, lat, bearing: self.home.get(2).copied() })
    }
}

/// The log of one vehicle, simulated or real. Pass it to each call that takes a `Watch`.
///
/// A control step never fails because of it: [`Log::check`] and [`Log::finish`] give its first error.
pub type Log = Recorder<Writer>;

impl Log {
    /// A log that writes after each tenth decision, and after each event. It replaces an earlier
    /// file only when it is closed, and grows beside it until then.
    pub fn create(path: &Path, setting: &Setting) -> Result<Self> {
        Ok(Self::new(Writer::new(path, setting, writer::Flush::Every(10))?, 0))
    }

    /// Writes to the file after another count of decisions. A kill loses fewer than that.
    pub fn flush_every(&mut self, decisions: NonZero<u64>) {
        self.sink.flush = writer::Flush::Every(decisions.get());
    }

    /// Writes all that is recorded to the file now.
    pub fn flush(&mut self) -> Result<()> {
        self.sink.flush_now();
        self.check()
    }

    /// An error if anything so far could not be written.
    pub fn check(&self) -> Result<()> {
        self.sink.check()
    }

    /// Closes the log. One that is dropped instead is marked as interrupted.
    pub fn finish(self) -> Result<()> {
        self.sink.finish(false)
    }
}
