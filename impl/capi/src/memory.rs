//! What crosses the boundary: texts, lists and results. Only this file reads raw pointers.

use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::path::PathBuf;

use anyhow::Result;

use crate::errors::{FpStatus, bad_argument, c_string, guard, need};

/// UTF-8 that ends in a zero.
#[repr(transparent)]
pub struct FpText(*const c_char);

impl FpText {
    pub fn optional(&self, name: &str) -> Result<Option<&str>> {
        // SAFETY: only a caller makes an `FpText`, of a string that it lends for the call.
        let text = (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_str());
        text.transpose().map_err(|_| bad_argument(format!("{name} is not UTF-8")))
    }

    pub fn path(&self, name: &str) -> Result<Option<PathBuf>> {
        Ok(self.optional(name)?.map(PathBuf::from))
    }

    pub fn read(&self, name: &str) -> Result<&str> {
        need(self.optional(name)?, name)
    }
}

/// An array of `count` items. With a count of 0 the pointer may be NULL.
#[repr(C)]
pub struct FpList<T> {
    items: *const T,
    count: usize,
}

impl<T> FpList<T> {
    /// A list for the caller, which must not be read here once its items are gone.
    pub fn lend(items: &[T]) -> Self {
        Self { items: items.as_ptr(), count: items.len() }
    }

    #[inline]
    pub fn read(&self, name: &str, max_count: usize) -> Result<&[T]> {
        if !self.holds_any(name, max_count)? {
            return Ok(&[]);
        }
        // SAFETY: the caller lends so many items for the call.
        Ok(unsafe { std::slice::from_raw_parts(self.items, self.count) })
    }

    /// The bound also catches a negative count, and most that were never set.
    #[inline]
    fn holds_any(&self, name: &str, max_count: usize) -> Result<bool> {
        let &Self { items, count } = self;
        let problem = match count {
            0 => return Ok(false),
            _ if count > max_count => format!("has {count} items, and may have {max_count}"),
            _ if items.is_null() => format!("is NULL, with a count of {count}"),
            _ if !items.is_aligned() => "is not aligned".into(),
            _ => return Ok(true),
        };
        Err(bad_argument(format!("{name} {problem}")))
    }
}

impl<T> Default for FpList<T> {
    fn default() -> Self {
        Self { items: std::ptr::null(), count: 0 }
    }
}

/// A buffer of `count` floats, which a call fills.
#[repr(C)]
pub struct FpRoom {
    items: *mut f32,
    count: usize,
}

impl FpRoom {
    pub fn zeroed(&mut self, name: &str, max_count: usize) -> Result<&mut [f32]> {
        let &mut Self { items, count } = self;
        if !(FpList { items, count }).holds_any(name, max_count)? {
            return Ok(&mut []);
        }
        // SAFETY: the caller lends room for so many for the call, and they are set before any is read.
        Ok(unsafe {
            items.write_bytes(0, count);
            std::slice::from_raw_parts_mut(items, count)
        })
    }
}

/// Frees a text that a call has given through a `char **`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fp_text_free(text: *mut c_char) {
    if !text.is_null() {
        // SAFETY: it came from `give_text`, and its first zero is its last byte.
        drop(unsafe { CString::from_raw(text) });
    }
}

/// Does the work of a call with a result, which is its default unless the work succeeds.
#[inline]
pub fn give<T: Default>(
    out: Option<&mut MaybeUninit<T>>,
    work: impl FnOnce() -> Result<T>,
) -> FpStatus {
    guard(|| {
        let out = need(out, "the place for the result")?.write(T::default());
        *out = work()?;
        Ok(())
    })
}

/// Does the work of a call whose result is a new handle.
pub fn give_handle<T: Send + Sync>(
    out: Option<&mut MaybeUninit<*mut T>>,
    work: impl FnOnce() -> Result<T>,
) -> FpStatus {
    give(out, || Ok(Box::into_raw(Box::new(work()?))))
}

/// Does the work of a call whose result is a new text.
pub fn give_text(
    out: Option<&mut MaybeUninit<*mut c_char>>,
    work: impl FnOnce() -> Result<String>,
) -> FpStatus {
    give(out, || Ok(c_string(&work()?).into_raw()))
}

pub fn free<T>(handle: Option<Box<T>>) {
    guard(|| {
        drop(handle);
        Ok(())
    });
}
