//! Long calls, which release the GIL and answer Ctrl-C.
//!
//! Each call has its own threads, since rayon's shared ones would be missing after a `fork`.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::anyhow;
use pyo3::prelude::*;

use crate::errors::Result;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

type Callback = Box<dyn FnOnce(Python) -> Result<()> + Send>;

/// The Python thread that waits for some work.
pub struct Caller<'a> {
    /// Set once the calling thread has an exception to raise.
    pub stop: &'a AtomicBool,
    callbacks: Sender<Callback>,
}

impl Caller<'_> {
    pub fn has_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// Runs some Python on the calling thread. There is no answer once any exception is raised.
    pub fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(Python) -> Result<T> + Send + 'static,
    ) -> Option<T> {
        let (sender, receiver) = mpsc::channel();
        let callback = move |py: Python| question(py).map(|answer| _ = sender.send(answer));
        _ = self.callbacks.send(Box::new(callback));
        receiver.recv().inspect_err(|_| self.stop.store(true, Ordering::Relaxed)).ok()
    }
}

/// Does work that cannot be stopped. Ctrl-C raises at once, and the work ends in the background.
pub fn long<T: Send + 'static>(
    py: Python,
    work: impl FnOnce() -> anyhow::Result<T> + Send + 'static,
) -> Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().build()?;
    let (callbacks, receiver) = mpsc::channel();
    let worker = thread::Builder::new().spawn(move || {
        let _until_the_end = callbacks;
        pool.install(work)
    })?;
    py.detach(move || serve(receiver).and_then(|()| joined(worker.join())))
}

/// Does work that can be stopped. Ctrl-C, or an exception in a callback, is raised when the work has
/// stopped. So its files are closed by then.
pub fn stoppable<T: Send>(
    py: Python,
    threads: Option<NonZero<u8>>,
    work: impl FnOnce(&Caller) -> anyhow::Result<T> + Send,
) -> Result<T> {
    let threads = threads.map_or(0, |count| count.get().into());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let (stop, (callbacks, receiver)) = (&AtomicBool::new(false), mpsc::channel());
    py.detach(move || {
        thread::scope(|scope| {
            let work = move || pool.install(|| work(&Caller { stop, callbacks }));
            let worker = thread::Builder::new().spawn_scoped(scope, work)?;
            let served = serve(receiver).inspect_err(|_| stop.store(true, Ordering::Relaxed));
            served.and(joined(worker.join()))
        })
    })
}

fn joined<T>(result: thread::Result<anyhow::Result<T>>) -> Result<T> {
    Ok(result.unwrap_or_else(|_| Err(anyhow!("fieldproof panicked")))?)
}

/// Runs callbacks and checks for signals, until the work drops its sender.
fn serve(callbacks: Receiver<Callback>) -> Result<()> {
    let mut last_check = Instant::now();
    loop {
        match callbacks.recv_timeout(SIGNAL_INTERVAL) {
            Ok(callback) => Python::attach(callback)?,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
        if last_check.elapsed() >= SIGNAL_INTERVAL {
            Python::attach(|py| py.check_signals())?;
            last_check = Instant::now();
        }
    }
}
