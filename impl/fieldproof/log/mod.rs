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
mod entries;
mod fleet;
mod foxglove;
mod memory;
mod messages;
mod proto;
mod reader;
mod recorder;
pub mod records;
mod redrive;
mod replay;
mod report;
mod sequence;
mod setting;
mod topics;
mod views;
mod writer;

use std::num::NonZero;
use std::path::Path;

use anyhow::Result;

pub use background::{BackgroundLog, Handover};
pub use fleet::{FleetLog, Part};
pub use reader::Reader;
pub use recorder::{Recorder, Sink};
pub use redrive::drive_again;
pub use replay::replay;
pub use report::{Difference, Divergence, Place, Replayed};
pub use setting::Setting;
pub use writer::{LOG, Writer};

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
