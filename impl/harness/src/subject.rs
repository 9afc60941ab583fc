//! The implementation under test.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use fieldproof_cases::{Answer, Case};

use crate::error::Error;
use crate::port::{BATCH_CASES, Port};

/// The cases that go to Lean at once. Their buffers stay in the processor's cache.
pub const BLOCK_CASES: usize = 256;

/// What is compared with Lean.
#[derive(Clone)]
pub enum Subject {
    /// The implementation that the registry holds for each function.
    Rust,
    /// An external program that answers cases.
    Port(Port),
}

impl Subject {
    /// The port's command, if the subject is a port.
    pub fn port(&self) -> Option<&str> {
        if let Self::Port(port) = self { Some(port.command()) } else { None }
    }

    /// `rust`, or the port's command.
    pub fn name(&self) -> &str {
        self.port().unwrap_or("rust")
    }

    /// How many cases the subject is best given at once.
    pub(crate) fn batch_cases(&self) -> usize {
        if self.port().is_some() { BATCH_CASES } else { BLOCK_CASES }
    }

    /// The answers to the cases, in order. A port's answers end early at its first crash, and when
    /// it is told to stop.
    pub fn answers(&self, cases: &[Case]) -> Result<Vec<Answer>, Error> {
        match self {
            Self::Rust => Ok(cases.iter().map(rust_answer).collect()),
            Self::Port(port) => port.answers(cases),
        }
    }
}

/// The answer of the function's own implementation. A panic is a crash.
pub fn rust_answer(case: &Case) -> Answer {
    catch_panic(|| case.call())
        .unwrap_or_else(|message| Answer::Crash(format!("it panicked: {message}")))
}

/// Turns a panic into its message. It is not printed: a campaign may meet millions.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    thread_local!(static QUIET: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !QUIET.get() {
                print(panic);
            }
        }));
    });
    let was_quiet = QUIET.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    QUIET.set(was_quiet);
    result.map_err(|payload| match payload.downcast::<String>() {
        Ok(message) => *message,
        Err(payload) => payload.downcast_ref::<&str>().unwrap_or(&"").to_string(),
    })
}
