//! The implementation under test.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;

use crate::campaign::BLOCK_CASES;
use crate::port::{BATCH_CASES, Port};
use crate::{Answer, Case, Error};

/// What is compared with Lean.
#[derive(Clone)]
pub enum Subject {
    /// The crate `fieldproof-checked`.
    Rust,
    /// Another program.
    Port(Port),
}

impl Subject {
    /// `rust`, or the port's command.
    pub fn name(&self) -> &str {
        match self {
            Self::Rust => "rust",
            Self::Port(port) => port.command(),
        }
    }

    /// How many cases it is best given at once.
    pub(crate) fn batch_cases(&self) -> usize {
        match self {
            Self::Rust => BLOCK_CASES,
            Self::Port(_) => BATCH_CASES,
        }
    }

    /// The answers to the cases, in order. A port's answers end early at its first crash, and when
    /// it is told to stop.
    pub fn answers(&self, cases: &[Case]) -> Result<Vec<Answer>, Error> {
        match self {
            Self::Rust => Ok(cases.iter().map(rust_answer).collect()),
            Self::Port(port) => port.answers(cases),
        }
    }

    /// A shell command that compares this subject on one line of a golden file.
    pub(crate) fn replay_command(&self, line: &str) -> String {
        // Someone who ran `cargo run` has no `fieldproof` on the path.
        let called =
            std::env::args_os().next().map(|program| program.to_string_lossy().into_owned());
        let called = called.filter(|program| Path::new(program).ends_with("fieldproof"));
        let mut words = vec![called.as_deref().unwrap_or("fieldproof"), "check", "--file", "-"];
        if let Self::Port(port) = self {
            words.extend(["--against", port.command()]);
        }
        let quote = |words: &[&str]| shlex::try_join(words.iter().copied()).unwrap_or_default();
        format!("{} | {}", quote(&["echo", line]), quote(&words))
    }
}

/// The answer of the Rust mirror.
pub fn rust_answer(case: &Case) -> Answer {
    match quietly(|| case.function.call(&case.params, &case.input)) {
        Ok(Ok(output)) => Answer::Output(output),
        Ok(Err(refusal)) => Answer::Refusal(refusal.reason().into()),
        Err(message) => Answer::Crash(format!("it panicked: {message}")),
    }
}

/// Turns a panic into its message. It is not printed: a campaign may meet millions.
pub(crate) fn quietly<T>(work: impl FnOnce() -> T) -> Result<T, String> {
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
