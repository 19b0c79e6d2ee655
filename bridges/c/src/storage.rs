//! The memory behind a result's pointers.

use std::any::Any;
use std::ffi::c_char;

/// Private to the library.
#[derive(Default)]
pub struct LazuliStorage(Vec<Box<dyn Any>>);

impl LazuliStorage {
    pub(crate) fn list<T: 'static>(&mut self, items: Vec<T>) -> (*const T, usize) {
        let parts = (items.as_ptr(), items.len());
        self.0.push(Box::new(items));
        parts
    }

    /// A NUL in the text would cut it short, so it is spelled out.
    pub(crate) fn text(&mut self, text: &str) -> *const c_char {
        let mut bytes = text.replace('\0', "\\0").into_bytes();
        bytes.push(0);
        self.list(bytes).0.cast()
    }
}
