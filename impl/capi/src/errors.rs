//! Errors and panics as codes, each with a message.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, MutexGuard, TryLockError};

use anyhow::{Error, Result};
use fieldproof_checked::Refusal;
use fieldproof_fleet::controller::NotTaken;
use fieldproof_route as route;
use fieldproof_runs::drive::params;

/// How a call came out.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FpStatus {
    /// The call did its work.
    Ok,
    /// A null pointer, a wrong length, a text that is not UTF-8, or a number that names nothing.
    BadArgument,
    /// A file or a value cannot be used, or a file cannot be written.
    BadInput,
    /// A checked function, the planner or the controller said no.
    Refused,
    /// A control step met another thread's call on its controller.
    Busy,
    /// A fault of the library. A controller or a simulation that has had one can only be freed.
    Internal,
}

/// An error that knows its code.
#[derive(Debug, thiserror::Error)]
#[error("{1}")]
struct Coded(FpStatus, String);

thread_local!(static LAST_ERROR: RefCell<CString> = RefCell::default());

/// The cause of this thread's last error, or an empty text. It lasts until its next error.
#[unsafe(no_mangle)]
pub extern "C" fn fp_last_error() -> *const c_char {
    LAST_ERROR.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The version of the library, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn fp_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// A text for C, in which U+FFFD replaces each zero.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

fn coded(status: FpStatus, message: impl Into<String>) -> Error {
    Coded(status, message.into()).into()
}

pub fn bad_argument(message: impl Into<String>) -> Error {
    coded(FpStatus::BadArgument, message)
}

/// Refuses a null pointer.
#[inline]
pub fn need<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| bad_argument(format!("{name} is NULL")))
}

fn broken() -> Error {
    coded(FpStatus::Internal, "an earlier fault of the library has broken this handle")
}

/// Locks a handle, and waits for that if another thread has it.
pub fn lock<T>(state: &Mutex<T>) -> Result<MutexGuard<'_, T>> {
    state.lock().map_err(|_| broken())
}

/// Locks a handle only if it is free, since a control step must not wait.
#[inline]
pub fn lock_now<'a, T>(state: &'a Mutex<T>, name: &str) -> Result<MutexGuard<'a, T>> {
    state.try_lock().map_err(|cause| match cause {
        TryLockError::WouldBlock => coded(FpStatus::Busy, format!("another thread has the {name}")),
        TryLockError::Poisoned(_) => broken(),
    })
}

/// Does the work of a call. Each handle that a panic could leave half changed is behind a mutex,
/// which is then poisoned.
#[inline]
pub fn guard(work: impl FnOnce() -> Result<()>) -> FpStatus {
    let error = match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => return FpStatus::Ok,
        Ok(Err(error)) => error,
        Err(payload) => {
            let text = payload.downcast_ref::<String>().map(String::as_str);
            let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or_default();
            coded(FpStatus::Internal, format!("a fault of the library: {text}"))
        }
    };
    // A call from a thread's last destructors has nowhere to leave its message.
    let _ = LAST_ERROR.try_with(|message| message.replace(c_string(&format!("{error:#}"))));
    status_of(&error)
}

fn status_of(error: &Error) -> FpStatus {
    let is_refusal = error.is::<Refusal>()
        || error.is::<params::Refused>()
        || error.is::<route::Error>()
        || error.is::<NotTaken>();
    match error.downcast_ref() {
        Some(&Coded(status, _)) => status,
        None if is_refusal => FpStatus::Refused,
        None => FpStatus::BadInput,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_gives_the_status_internal_and_poisons_its_handle() {
        let state = Mutex::new(0);
        let status = guard(|| panic!("at {}\0", *lock(&state)?));
        assert_eq!(status, FpStatus::Internal);
        LAST_ERROR
            .with_borrow(|it| assert_eq!(it.to_str(), Ok("a fault of the library: at 0\u{fffd}")));
        assert_eq!(guard(|| lock(&state).map(drop)), FpStatus::Internal);
    }
}
