//! The native models, loaded into this process.

use std::ffi::{CStr, c_char, c_void};
use std::path::{Path, PathBuf};
use std::slice;
use std::sync::OnceLock;

use libloading::Library;

use crate::error::Error;

type Receive = unsafe extern "C" fn(*mut c_void, *const f64, usize);
type Answer = unsafe extern "C" fn(usize, bool, bool, *const f64, usize, Receive, *mut c_void);

/// The models recurse once for each item of a list. This is more than a frame takes.
const STACK_BYTES_PER_DOUBLE: usize = 128;

/// Which arithmetic a model runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubles {
    /// The processor's floating-point arithmetic.
    Hardware,
    /// Lean's `Float.Model`, which the theorems are about. It is far slower.
    Software,
}

/// The entry points of the Lean models. Any thread may call them.
#[derive(Clone, Copy)]
pub struct Model {
    loaded: &'static Loaded,
    doubles: Doubles,
}

struct Loaded {
    path: PathBuf,
    names: Vec<String>,
    answer: Answer,
    enter_thread: unsafe extern "C" fn(),
    leave_thread: unsafe extern "C" fn(),
}

/// Gives a thread's Lean heap back when the thread ends.
struct Thread(&'static Loaded);

impl Drop for Thread {
    fn drop(&mut self) {
        // SAFETY: this thread was entered once, and makes no call after this.
        unsafe { (self.0.leave_thread)() }
    }
}

thread_local! {
    static THREAD: std::cell::OnceCell<Thread> = const { std::cell::OnceCell::new() };
}

impl Model {
    /// Lean's runtime starts once and never stops, so a process holds one build of the models.
    pub(crate) fn load(path: &Path) -> Result<Self, Error> {
        static LOADED: OnceLock<Result<Loaded, String>> = OnceLock::new();
        let loaded = LOADED.get_or_init(|| {
            // SAFETY: the library was linked from `shim.c`, whose signatures `start` repeats.
            unsafe { start(path) }
                .map_err(|cause| format!("cannot load {}: {cause}", path.display()))
        });
        match loaded {
            Ok(loaded) if loaded.path == path => Ok(Self { loaded, doubles: Doubles::Hardware }),
            Ok(_) => Err(Error::Model("this process has loaded other models already".into())),
            Err(cause) => Err(Error::Model(cause.clone())),
        }
    }

    /// The same models on other arithmetic.
    pub fn on(self, doubles: Doubles) -> Self {
        Self { doubles, ..self }
    }

    /// The names of the entry points.
    pub fn names(&self) -> &'static [String] {
        &self.loaded.names
    }

    /// Sends a request to the entry point at an index of [`Self::names`], and puts its reply into
    /// `reply`. `Bridge/Entry.lean` has the layout of both.
    pub fn answer(&self, entry: usize, explain: bool, request: &[f64], reply: &mut Vec<f64>) {
        unsafe extern "C" fn receive(reply: *mut c_void, doubles: *const f64, length: usize) {
            // SAFETY: `reply` is the vector passed below, and the shim lends `length` doubles.
            let (reply, doubles) =
                unsafe { (&mut *reply.cast::<Vec<f64>>(), slice::from_raw_parts(doubles, length)) };
            reply.extend_from_slice(doubles);
        }

        THREAD.with(|thread| {
            thread.get_or_init(|| {
                // SAFETY: the runtime has started, and this runs once on a thread.
                unsafe { (self.loaded.enter_thread)() };
                Thread(self.loaded)
            });
        });
        reply.clear();
        let software = self.doubles == Doubles::Software;
        let receiver = std::ptr::from_mut(reply).cast();
        let (doubles, length) = (request.as_ptr(), request.len());
        let stack = (256 << 10) + STACK_BYTES_PER_DOUBLE * length;
        // SAFETY: the thread is entered, and the shim copies the request before Lean reads it.
        stacker::maybe_grow(stack, stack, || unsafe {
            (self.loaded.answer)(entry, software, explain, doubles, length, receive, receiver);
        });
    }
}

unsafe fn start(path: &Path) -> Result<Loaded, Box<dyn std::error::Error>> {
    // SAFETY: the caller vouches for the library. It is leaked, so its symbols stay valid.
    unsafe {
        let library = Box::leak(Box::new(Library::new(path)?));
        let names = library.get::<unsafe extern "C" fn() -> *const c_char>(b"fieldproof_start")?();
        if names.is_null() {
            return Err("the models failed to start".into());
        }
        Ok(Loaded {
            path: path.to_owned(),
            names: CStr::from_ptr(names).to_str()?.split(' ').map(String::from).collect(),
            answer: *library.get(b"fieldproof_answer")?,
            enter_thread: *library.get(b"lean_initialize_thread")?,
            leave_thread: *library.get(b"lean_finalize_thread")?,
        })
    }
}
