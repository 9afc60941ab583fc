//! A log that a thread of its own writes, so that a control step waits for no disk.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender, TryRecvError, TrySendError};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use crate::log::Log;
use crate::recorder::{Recorder, Sink};
use crate::records::Record;
use crate::setting::Setting;
use crate::writer::Writer;

/// A step blocks only if so many records are queued, which are those of seven minutes at 10 Hz.
const MAX_QUEUED: usize = 8192;
/// The thread looks for records this often, since to wake it would cost each step a system call.
const POLL_PERIOD: Duration = Duration::from_millis(20);

/// A log that a background thread writes, for a vehicle in real time. It has the bytes of a [`Log`].
pub type BackgroundLog = Recorder<WriterThread>;

/// The sink that queues records for the writing thread. Dropping it closes the log as interrupted.
pub struct WriterThread {
    sender: SyncSender<Queued>,
    thread: Option<JoinHandle<Result<()>>>,
    failure: Arc<OnceLock<String>>,
}

enum Queued {
    Record(f64, Record),
    Failure(anyhow::Error),
    End { interrupted: bool },
}

impl BackgroundLog {
    /// Creates the file as [`Log::create`] does, and starts the thread.
    pub fn spawn(path: &Path, setting: &Setting) -> Result<Self> {
        let (writer, failure) = (Log::create(path, setting)?.sink, Arc::default());
        let ((sender, receiver), shared) = (mpsc::sync_channel(MAX_QUEUED), Arc::clone(&failure));
        let thread = thread::Builder::new().name("fieldproof log".into());
        let thread = thread.spawn(move || write(writer, &receiver, &shared));
        let thread = Some(thread.context("cannot start the thread of the log")?);
        Ok(Self::new(WriterThread { sender, thread, failure }, 0))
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

fn write(mut writer: Writer, queue: &Receiver<Queued>, failure: &OnceLock<String>) -> Result<()> {
    loop {
        match queue.try_recv() {
            Ok(Queued::Record(time_s, record)) => writer.take(time_s, record),
            Ok(Queued::Failure(cause)) => writer.fail(cause),
            Ok(Queued::End { interrupted }) => return writer.close(interrupted),
            Err(TryRecvError::Disconnected) => return writer.close(true),
            Err(TryRecvError::Empty) => thread::park_timeout(POLL_PERIOD),
        }
        if failure.get().is_none()
            && let Err(cause) = writer.check()
        {
            failure.get_or_init(|| cause.to_string());
        }
    }
}

impl WriterThread {
    fn send(&self, item: Queued) {
        let is_sent = match self.sender.try_send(item) {
            Err(TrySendError::Full(item)) => {
                self.wake();
                self.sender.send(item).is_ok()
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
        self.send(Queued::End { interrupted });
        self.wake();
        let ended = self.thread.take().map_or(Ok(Ok(())), JoinHandle::join);
        ended.map_err(|_| anyhow!("the thread of the log has died"))?
    }
}

impl Drop for WriterThread {
    fn drop(&mut self) {
        if self.thread.is_some() {
            let _ = self.end(true);
        }
    }
}

impl Sink for WriterThread {
    fn take(&mut self, time_s: f64, record: Record) {
        self.send(Queued::Record(time_s, record));
    }

    fn fail(&mut self, cause: anyhow::Error) {
        self.send(Queued::Failure(cause));
    }
}
