//! Work that can be stopped, and that needs the thread which called it.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Instant;

use anyhow::anyhow;
use pyo3::prelude::*;

use crate::calls::SIGNAL_INTERVAL;
use crate::errors::Result;

type Callback = Box<dyn FnOnce(Python) -> Result<()> + Send>;

/// The Python thread that waits for some work.
pub struct Caller<'a> {
    /// Set once it has an exception to raise.
    pub stop: &'a AtomicBool,
    callbacks: Sender<Callback>,
}

impl Caller<'_> {
    pub fn has_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// Runs some Python on the calling thread. There is no answer once that, or anything else, has raised.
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

/// Does some work on threads of its own, without the GIL. Ctrl-C, or an exception in what the work
/// asks for, is raised when the work has stopped. So its files are closed by then.
pub fn attended<T: Send>(
    py: Python,
    threads: Option<NonZero<u8>>,
    work: impl FnOnce(&Caller) -> anyhow::Result<T> + Send,
) -> Result<T> {
    let threads = threads.map_or(0, |count| count.get().into());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let (stop, (callbacks, receiver)) = (&AtomicBool::new(false), mpsc::channel());
    py.detach(move || {
        std::thread::scope(|scope| {
            let work = move || pool.install(|| work(&Caller { stop, callbacks }));
            let worker = std::thread::Builder::new().spawn_scoped(scope, work)?;
            let served = serve(receiver).inspect_err(|_| stop.store(true, Ordering::Relaxed));
            let result = worker.join().unwrap_or_else(|_| Err(anyhow!("fieldproof panicked")));
            served.and_then(|()| Ok(result?))
        })
    })
}

/// Runs callbacks and looks for signals, until the work is over.
fn serve(callbacks: Receiver<Callback>) -> Result<()> {
    let mut looked = Instant::now();
    loop {
        match callbacks.recv_timeout(SIGNAL_INTERVAL) {
            Ok(callback) => Python::attach(callback)?,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
        if looked.elapsed() >= SIGNAL_INTERVAL {
            Python::attach(|py| py.check_signals())?;
            looked = Instant::now();
        }
    }
}
