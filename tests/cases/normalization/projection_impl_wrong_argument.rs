//@ edition: 2021
// The only impl is for a projection that normalizes to `()`. The error should be
// E0277 about `i32: A`, not a mismatch in the projection.
pub trait A {}
impl A for <Option<()> as IntoIterator>::Item {}

fn want<V: A>(_: V) {}

pub fn call() {
    want(7i32); //~ E0277
}
