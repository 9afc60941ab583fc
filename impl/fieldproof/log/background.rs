//! A log that a thread of its own writes, so that a control step waits for no disk.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender, TryRecvError, TrySendError};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::records::Record;
use super::{Log, Recorder, Setting, Sink, Writer};

/// A step waits only if so many records do, which are those of seven minutes at 10 Hz.
const MOST_WAITING: usize = 8192;
/// The thread looks for records this often, since to wake it would cost each step a system call.
const NAP: Duration = Duration::from_millis(20);

/// A [`Log`] with the same bytes, for a vehicle that runs in real time.
pub type BackgroundLog = Recorder<Handover>;

/// The way to the thread. Dropping it closes the log as interrupted.
pub struct Handover {
    sender: SyncSender<Parcel>,
    thread: Option<JoinHandle<Result<()>>>,
    failure: Arc<OnceLock<String>>,
}

enum Parcel {
    Record(f64, Record),
    Failure(anyhow::Error),
    End { interrupted: bool },
}

impl BackgroundLog {
    /// As [`Log::create`].
    pub fn spawn(path: &Path, setting: &Setting) -> Result<Self> {
        let (writer, failure) = (Log::create(path, setting)?.sink, Arc::default());
        let ((sender, receiver), told) = (mpsc::sync_channel(MOST_WAITING), Arc::clone(&failure));
        let thread = thread::Builder::new().name("fieldproof log".into());
        let thread = thread.spawn(move || write(writer, &receiver, &told));
        let thread = Some(thread.context("cannot start the thread of the log")?);
        Ok(Self::new(Handover { sender, thread, failure }, 0))
    }

    /// The first error so far, after which nothing more is written.
    pub fn failure(&self) -> Option<&str> {
        self.sink.failure.get().map(String::as_str)
    }

    /// Writes what waits, and closes the log.
    pub fn close(mut self) -> Result<()> {
        self.sink.end(false)
    }
}

fn write(mut writer: Writer, parcels: &Receiver<Parcel>, failure: &OnceLock<String>) -> Result<()> {
    loop {
        match parcels.try_recv() {
            Ok(Parcel::Record(time_s, record)) => writer.take(time_s, record),
            Ok(Parcel::Failure(cause)) => writer.fail(cause),
            Ok(Parcel::End { interrupted }) => return writer.finish(interrupted),
            Err(TryRecvError::Disconnected) => return writer.finish(true),
            Err(TryRecvError::Empty) => thread::park_timeout(NAP),
        }
        if failure.get().is_none()
            && let Err(cause) = writer.check()
        {
            failure.get_or_init(|| cause.to_string());
        }
    }
}

impl Handover {
    fn send(&self, parcel: Parcel) {
        let is_sent = match self.sender.try_send(parcel) {
            Err(TrySendError::Full(parcel)) => {
                self.wake();
                self.sender.send(parcel).is_ok()
            }
            sent => sent.is_ok(),
        };
        if !is_sent {
            self.failure.get_or_init(|| "the thread of the log has died".into());
        }
    }

    fn wake(&self) {
        self.thread.iter().for_each(|thread| thread.thread().unpark());
    }

    fn end(&mut self, interrupted: bool) -> Result<()> {
        self.send(Parcel::End { interrupted });
        self.wake();
        let ended = self.thread.take().map_or(Ok(Ok(())), JoinHandle::join);
        ended.map_err(|_| anyhow!("the thread of the log has died"))?
    }
}

impl Drop for Handover {
    fn drop(&mut self) {
        if self.thread.is_some() {
            let _ = self.end(true);
        }
    }
}

impl Sink for Handover {
    fn take(&mut self, time_s: f64, record: Record) {
        self.send(Parcel::Record(time_s, record));
    }

    fn fail(&mut self, cause: anyhow::Error) {
        self.send(Parcel::Failure(cause));
    }
}
