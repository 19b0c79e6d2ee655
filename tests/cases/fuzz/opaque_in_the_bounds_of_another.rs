//@ rustc: differs, it wants `outer` to define `Inner` too (E0792)
#![feature(type_alias_impl_trait)]
pub type Inner<T> = impl Sized;
pub type Outer = impl Tr<Inner<u8>>;
pub trait Tr<T> {}
impl<T> Tr<T> for u8 {}

#[define_opaque(Inner)]
pub fn inner<T>() -> Inner<T> {}
#[define_opaque(Outer)]
pub fn outer() -> Outer { 0u8 }
