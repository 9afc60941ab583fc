//! Long calls, during which Ctrl-C is heard.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::anyhow;
use pyo3::prelude::*;

use crate::errors::Result;

pub const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// Does some work without the GIL. Ctrl-C raises at once and sets the flag; work that does not read
/// the flag runs to its end unheard.
///
/// Each call has its own threads, since rayon's shared ones would be missing after a `fork`.
pub fn long<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(&AtomicBool) -> anyhow::Result<T> + Send + 'static,
) -> Result<T> {
    let (stop, (sender, receiver)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
    let (pool, flag) = (rayon::ThreadPoolBuilder::new().build()?, stop.clone());
    std::thread::Builder::new().spawn(move || _ = sender.send(pool.install(|| work(&flag))))?;
    py.detach(move || {
        loop {
            match receiver.recv_timeout(SIGNAL_INTERVAL) {
                Ok(result) => return Ok(result?),
                Err(RecvTimeoutError::Disconnected) => Err(anyhow!("fieldproof panicked"))?,
                Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())
                    .inspect_err(|_| stop.store(true, Ordering::Relaxed))?,
            }
        }
    })
}
