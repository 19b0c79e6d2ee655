//! Reading what C passes, and keeping panics from it.

use std::ffi::{CStr, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The error is a message for the caller.
pub type Fallible<T> = Result<T, String>;

pub fn guard<T>(work: impl FnOnce() -> Fallible<T>) -> Fallible<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err("lazuli has hit a bug of its own".into()))
}

pub unsafe fn text<'a>(pointer: *const c_char) -> Fallible<&'a str> {
    if pointer.is_null() {
        return Err("a string is null".into());
    }
    unsafe { CStr::from_ptr(pointer) }
        .to_str()
        .map_err(|error| format!("a string is not UTF-8: {error}"))
}

pub unsafe fn optional_text<'a>(pointer: *const c_char) -> Fallible<Option<&'a str>> {
    (!pointer.is_null()).then(|| unsafe { text(pointer) }).transpose()
}

pub unsafe fn list<'a, T>(pointer: *const T, count: usize) -> Fallible<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if pointer.is_null() => Err(format!("a list of {count} is null")),
        _ => Ok(unsafe { std::slice::from_raw_parts(pointer, count) }),
    }
}
