//@ rustc: differs, it normalizes a struct's last field even where `?Sized` is enough
pub trait Lend { type Item<'a>; }
pub struct Tail<T: Lend>(T, T::Item<'static>);

pub trait Any {}
impl<T: ?Sized> Any for Box<T> {}

// `Tail<&'a u8>` is ill-formed, but no one checks that under a binder.
pub trait Goal where for<'a> Box<Tail<&'a u8>>: Any {}
impl Goal for () {}

// To normalize the field would take the binding, and so need `'a: 'static`.
pub fn f<'a, T: Lend<Item<'a> = u8>>() where Tail<T>: Any {}

// Or it would have two bindings to choose from.
pub fn g<T: Lend<Item<'static> = u8> + Lend<Item<'static> = u16>>() where Tail<T>: Any {}
