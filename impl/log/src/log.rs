//! The log of one vehicle, which the caller's thread writes.

use std::num::NonZero;
use std::path::Path;

use anyhow::Result;

use crate::recorder::Recorder;
use crate::setting::Setting;
use crate::writer::{Flush, Writer};

/// The log of one vehicle, simulated or real. Pass it to each call that takes a `DriveObserver`.
///
/// A control step never fails because of it: [`Log::check`] and [`Log::finish`] give its first error.
pub type Log = Recorder<Writer>;

impl Log {
    /// A log that writes after each tenth decision, and after each event. It replaces an earlier
    /// file only when it is closed, and grows beside it until then.
    pub fn create(path: &Path, setting: &Setting) -> Result<Self> {
        Ok(Self::new(Writer::new(path, setting, Flush::Every(10))?, 0))
    }

    /// Writes to the file after another count of decisions. A kill loses fewer than that.
    pub fn flush_every(&mut self, decisions: NonZero<u64>) {
        self.sink.flush = Flush::Every(decisions.get());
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
    pub fn finish(mut self) -> Result<()> {
        self.sink.close(false)
    }
}
