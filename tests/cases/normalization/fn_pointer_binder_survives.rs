//@ edition: 2021
// One `Deref` step leaves the bound lifetime in place, so the type is not equal
// to the pointer type that takes a `'static` reference.
use std::ops::Deref;

pub fn forth(p: *mut fn(&'static ())) -> *mut for<'a> fn(<Box<&'a ()> as Deref>::Target) {
    p //~ E0308
}
