// `Tail<&'a u8>` is ill-formed, but no one checks that under a binder.
//@ rustc: differs, it normalizes the struct's last field for the implicit bound on a `?Sized` parameter
pub trait Source { type Item; }
pub struct Tail<T: Source>(T, T::Item);

pub trait Any {}
impl<T: ?Sized> Any for Box<T> {}

pub trait Goal where for<'a> Box<Tail<&'a u8>>: Any {}
impl Goal for () {}
